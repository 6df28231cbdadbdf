"""How a fight with one foe would go: the odds both ways, what the foe resists, and what it can do."""

import math

from mud.rules.combat.health import Health
from mud.rules.effects.damage import Odds
from mud.view.knowledge.creatures import FoeStudy, Harm, study
from mud.view.messages import Message, capital, plain_messages
from mud.view.seen import SeenCreature
from mud.view.view import View

DEADLY_HITS = 3  # A foe that could kill the hero in so few plain hits is shown as a danger.


def describe_matchup(view: View, foe: SeenCreature) -> list[Message]:
    """Describe a fight with a foe in sight. The danger comes first, since a small screen shows only a few lines."""
    facts, theirs, mine = study(view, foe), view.odds(foe.id, view.hero), view.odds(view.hero, foe.id)
    lines = []
    if facts.hardest_blow and facts.hardest_blow.most > (theirs.most if theirs else 0):
        lines.append(_describe_hardest_blow(facts.hardest_blow, view.health))
    if theirs:
        deadly = DEADLY_HITS * theirs.most >= view.health.current
        lines.append(Message(f"It hits you {_format_odds(theirs, view.health, 'you')}", "bad" if deadly else "plain"))
    if mine and foe.health:
        if facts.ambush and facts.ambush.most:
            lines.append(_describe_ambush(facts.ambush, foe.health))
        lines.append(Message(f"You hit it {_format_odds(mine, foe.health, 'it')}"))
    lines += plain_messages(" ".join([*_pace(facts), *_defences(facts)]))
    attack = facts.attack
    attack_is_unusual = attack.shape.reach > 1 or attack.windup or len(attack.effects) > 1 or not theirs
    abilities = (attack, *facts.abilities) if attack_is_unusual else facts.abilities
    return lines + [Message(f"{capital(each.name)}: {' '.join(each.facts(view.catalog))}") for each in abilities]


def _describe_hardest_blow(harm: Harm, health: Health) -> Message:
    text = f"Its {harm.ability.name} hits you for {_format_range(harm.least, harm.most)}"
    if harm.most >= health.current:
        return Message(f"{text}, and could kill you outright.", "bad")
    return Message(f"{text}.")


def _describe_ambush(odds: Odds, health: Health) -> Message:
    text = f"Unawares, you would hit it for {_format_range(odds.least, odds.most)}"
    if odds.least >= health.current:
        text += ", and kill it"
    elif odds.most >= health.current:
        text += ", and might kill it"
    return Message(f"{text}.", "good")


def _format_odds(odds: Odds, health: Health, victim: str) -> str:
    """Return the end of a sentence that begins "It hits you" or "You hit it"."""
    if not odds.most:
        return "to no effect."
    fewest, most = (math.ceil(health.current / max(1, damage)) for damage in (odds.most, odds.least))
    hits = f"{_format_range(fewest, most)} {'hits' if most > 1 else 'hit'}"
    return f"{odds.chance}% of the time for {_format_range(odds.least, odds.most)}, and would kill {victim} in {hits}."


def _format_range(least: int, most: int) -> str:
    return str(least) if least == most else f"{least} to {most}"


def _pace(facts: FoeStudy) -> list[str]:
    if facts.pace == facts.hero_pace:
        return []
    if not facts.pace:
        return ["It moves not at all."]
    return ["It moves faster than you." if facts.pace > facts.hero_pace else "It moves slower than you."]


def _defences(facts: FoeStudy) -> list[str]:
    groups = {
        "It is unharmed by": [name for name, percent in facts.resistances if percent >= 100],
        "It resists": [name for name, percent in facts.resistances if 0 < percent < 100],
        "It is weak to": [name for name, percent in facts.resistances if percent < 0],
        "It is never": list(facts.immunities),
    }
    return [f"{opening} {', '.join(names)}." for opening, names in groups.items() if names]
