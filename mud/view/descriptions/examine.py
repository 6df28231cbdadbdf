"""All that a hero can tell about one thing or one cell."""

from collections.abc import Iterable

from mud.core.component import Entity
from mud.core.ticks import format_turns
from mud.grid.geometry import Cell
from mud.rules.abilities.caster import Caster, attack_of
from mud.rules.abilities.definition import Ability
from mud.rules.combat.health import Health
from mud.rules.combat.hurtbox import DamageType
from mud.rules.effects.damage import DamageEffect, Odds, StrikeEffect
from mud.rules.effects.statuses import Immune, Status
from mud.rules.items.stacks import Stack
from mud.rules.kinds import part_of
from mud.rules.perception.phrases import bearing
from mud.rules.states.machines import traits_of
from mud.rules.stats import stat
from mud.view.descriptions.surroundings import condition_note
from mud.view.knowledge.items import KnownItem, item_facts, item_of
from mud.view.messages import Message, capital
from mud.view.seen import AbilitySlot, KnownThing, SeenCreature
from mud.view.view import View


def describe_cell(view: View, cell: Cell, only: SeenCreature | None = None) -> list[Message]:
    """Whatever is in a cell, and then the ground. In the town, many heroes may stand in one."""
    among = (only,) if only else (view.me, *view.creatures)
    lines = [line for each in among if each.cell == cell for line in describe_creature(view, each)]
    lines += [line for thing in view.things if thing.cell == cell for line in describe_thing(view, thing)]
    for overlay in view.overlays:
        lines += [Message(f"{capital(overlay.name)}. {overlay.description}".strip())] * (overlay.cell == cell)
    for blow in view.wind_ups:
        lands = f"{capital(blow.name)} lands here in {format_turns(blow.ticks_left)}."
        lines += [Message(lands, "warning")] * (cell in blow.cells)
    if not (tile := view.tile(cell)):
        return lines or [Message("You have not seen that place.", "faint")]
    if not lines or tile.description or tile.stairs:
        remembered = "" if cell in view.sight else ", as you remember it"
        lines.append(Message(f"{capital(tile.name)}, {bearing(view.cell, cell)}{remembered}."))
        lines += _told([tile.description], faint=True)
    return lines + [Message(harm, "warning") for harm in [view.danger(cell)] if harm]


def describe_thing(view: View, thing: KnownThing) -> list[Message]:
    where = bearing(view.cell, thing.cell) + ("" if thing.in_sight else ", as you remember it")
    title = Message(f"{capital(thing.look.name)}, {where}.")
    if view.zone.has(thing.id, Stack):
        return [title, *item_facts(view, item_of(view, thing.id))]
    return [title, *_told([thing.look.description], faint=True), *_told([thing.prompt and f"You can {thing.prompt}."])]


def describe_creature(view: View, creature: SeenCreature) -> list[Message]:
    catalog, health = view.zone.catalog, creature.health
    lines = [Message(f"{capital(creature.look.name)}, {bearing(view.cell, creature.cell)}{condition_note(creature)}.")]
    lines += _told([creature.look.description], faint=True)
    lines += _told([f"Health {health.current}/{health.maximum}." if health else ""])
    for ailment in creature.statuses:
        does = ailment.status.describe(catalog) or ailment.status.description.rstrip(".")
        lasting = f"{capital(ailment.status.name)} for {format_turns(ailment.ticks_left)}"
        lines.append(Message(f"{lasting}: {does}." if does else f"{lasting}."))
    if creature.hostile:
        lines += _matchup(view, creature)
    return lines


def describe_item(view: View, item: KnownItem) -> list[Message]:
    return [
        Message(f"{capital(item.name)}, which you {'have equipped' if item.worn else 'carry'}."),
        *item_facts(view, item),
    ]


def describe_ability(view: View, slot: AbilitySlot) -> list[Message]:
    ability = slot.ability
    cost = f"Costs {ability.cost} {view.energy.name}." if ability.cost and view.energy else ""
    title = capital(ability.name) + (f", rank {slot.rank}." if slot.rank > 1 else ".")
    does = " ".join([*ability.facts(view.zone.catalog), cost]).strip()
    return [Message(title), *_told([ability.description], faint=True), *_told([does, slot.refusal])]


def _matchup(view: View, foe: SeenCreature) -> list[Message]:
    """The danger comes first, since a short view has room for only a few lines."""
    zone, theirs = view.zone, view.odds(foe.id, view.hero)
    abilities = [zone.catalog.get(Ability, known.ability) for known in zone.need(foe.id, Caster).known]
    lines = _worst(view, foe.id, abilities, theirs.most if theirs else 0)
    if theirs:
        deadly = 3 * theirs.most >= view.health.current
        lines.append(Message(f"It hits you {_blows(theirs, view.health, 'you')}", "bad" if deadly else "plain"))
    if (mine := view.odds(view.hero, foe.id)) and foe.health:
        lines += [*_ambush(view, foe.id, foe.health), Message(f"You hit it {_blows(mine, foe.health, 'it')}")]
    lines += _told(_nature(view, foe.id))
    attack = attack_of(zone, foe.id)
    if attack.shape.reach > 1 or attack.windup or len(attack.effects) > 1 or not theirs:
        abilities.insert(0, attack)
    return lines + [Message(f"{capital(each.name)}: {' '.join(each.facts(zone.catalog))}") for each in abilities]


def _ambush(view: View, foe: Entity, health: Health) -> list[Message]:
    strike = next((effect for effect in view.attack.effects if isinstance(effect, StrikeEffect)), None)
    if not strike or not traits_of(view.zone, foe).unaware:
        return []
    _, least, most = strike.sneak_odds(view.zone, view.hero, foe)
    kills = ", and kill it" if least >= health.current else ", and might kill it" if most >= health.current else ""
    return [Message(f"Unawares, you would hit it for {_span(least, most)}{kills}.", "good")] if most else []


def _worst(view: View, foe: Entity, abilities: list[Ability], plain: int) -> list[Message]:
    """Its hardest blow, if that is not its plain attack."""

    def harm(ability: Ability) -> tuple[int, int]:
        blows = (
            each for each in ability.effects if isinstance(each, StrikeEffect | DamageEffect) and each.on == "target"
        )
        odds = [blow.odds(view.zone, foe, view.hero) for blow in blows if ability.hits != "allies"]
        return sum(each.most for each in odds), sum(each.least for each in odds)

    if not abilities or (span := harm(worst := max(abilities, key=harm)))[0] <= plain:
        return []
    deadly = span[0] >= view.health.current
    text = f"Its {worst.name} hits you for {_span(span[1], span[0])}{', and could kill you outright' * deadly}."
    return [Message(text, "bad" if deadly else "plain")]


def _blows(odds: Odds, health: Health, victim: str) -> str:
    if not odds.most:
        return "to no effect."
    fewest, most = (-(-health.current // max(1, damage)) for damage in (odds.most, odds.least))
    hits = f"{_span(fewest, most)} hit{'s' * (most > 1)}"
    return f"{odds.chance}% of the time for {_span(odds.least, odds.most)}, and would kill {victim} in {hits}."


def _span(least: int, most: int) -> str:
    return str(least) if least == most else f"{least} to {most}"


def _nature(view: View, foe: Entity) -> list[str]:
    zone = view.zone
    speed, own = (stat(zone, each, "speed") * stat(zone, each, "move_speed") for each in (foe, view.hero))
    pace = "faster than you" if speed > own else "slower than you" if speed else "not at all"
    resistances = {
        t.name: stat(zone, foe, t.resisted_by) for t in zone.catalog.all(DamageType).values() if t.resisted_by
    }
    immune = part_of(zone, foe, Immune)
    lists = {
        "It is unharmed by": [name for name, percent in resistances.items() if percent >= 100],
        "It resists": [name for name, percent in resistances.items() if 0 < percent < 100],
        "It is weak to": [name for name, percent in resistances.items() if percent < 0],
        "It is never": [zone.catalog.get(Status, id).name for id in (immune.value if immune else ())],
    }
    traits = [f"{opening} {', '.join(names)}." for opening, names in lists.items() if names]
    return [" ".join([f"It moves {pace}."] * (speed != own) + traits)]


def _told(texts: Iterable[str | None], *, faint: bool = False) -> list[Message]:
    return [Message(text, "faint" if faint else "plain") for text in texts if text]
