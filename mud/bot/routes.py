"""The bot's choices of route: which branches to enter, how to behave under their rules, and which bargains to take."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mud.bot.worth import OTHER_WORTH, PERCENT_WORTH, STAT_WORTH
from mud.core.component import Command, Entity
from mud.grid.geometry import steps_between
from mud.rules.abilities.triggers import Trigger
from mud.rules.activities.exploring import Explore
from mud.rules.activities.travelling import Travel
from mud.rules.areas import Floor
from mud.rules.campaign import campaign
from mud.rules.effects.damage import DamageEffect
from mud.rules.lighting.shutter import IsLit
from mud.rules.movement.interact import InteractAnyway
from mud.rules.perception.lamps import Shutter
from mud.rules.progression.area_rules import rules_of
from mud.rules.progression.bargains import Bargain, StrikeBargain
from mud.rules.progression.traits import Term
from mud.rules.roles import STATS
from mud.view.knowledge.character import bosses_beaten
from mud.view.knowledge.lamp import own_lamp
from mud.view.knowledge.traits import bargains_on_offer, rules_here
from mud.view.seen import SeenCreature
from mud.view.view import View

OIL_FOR_A_BRANCH = 25  # Per cent of a lamp.
HOPELESS = 3  # On the way out, it walks away from a foe that has this many times its own health.
WORTH_STRIKING = 2.0  # The `bargain_value` above which it agrees.
TRIGGER_WORTH = 12  # It can't judge what a trigger does, so it takes each for a fair gain, or a fair price.
GLOW_WORTH = -3  # On the scale of `STAT_WORTH`. A hero who shines is always noticed.


def declines(view: View, floor: Floor) -> bool:
    """Return whether a floor is in another area that has a rule of its own, and the hero has too little oil for it."""
    lamp = own_lamp(view)
    is_branch = floor.area.id != view.floor.area.id and bool(rules_of(view.catalog, floor.area.id))
    return is_branch and lamp is not None and lamp.percent < OIL_FOR_A_BRANCH


def shutter_under_rules(view: View, wanted: Shutter) -> Shutter:
    """Return how to set the lamp where light is a danger: if it harms a hero who moves, or helps a foe each turn."""
    is_engaged = any(steps_between(view.cell, foe.cell) == 1 for foe in view.foes)
    for rule in rules_here(view):
        if is_engaged and _needs_light(rule.monsters.triggers, "turn"):
            return "shut"
        if _needs_light(rule.heroes.triggers, "step") and wanted == "bright":
            return "dim"
    return wanted


def _needs_light(triggers: Sequence[Trigger], moment: str) -> bool:
    conditions = (condition for trigger in triggers if trigger.on == moment for condition in trigger.when)
    return any(isinstance(condition, IsLit) and not condition.unless for condition in conditions)


def _is_on_the_way_out(view: View) -> bool:
    """Return whether the hero is on the game's last stage, where only getting out counts."""
    finale = campaign(view.catalog).finale
    return bool(finale and rules_here(view) and view.floor.area.map and finale.boss in bosses_beaten(view))


def is_hopeless(view: View, foe: SeenCreature) -> bool:
    return _is_on_the_way_out(view) and foe.health is not None and foe.health.maximum > HOPELESS * view.health.maximum


def press_on(view: View) -> Iterator[Command]:
    """On the way out, yield commands to work each fixture and to explore, with no rest and whatever is following."""
    if not _is_on_the_way_out(view):
        return
    for thing in view.things:
        if thing.prompt and thing.section == "fixture":
            command = view.approach(thing.cell, InteractAnyway(thing.id))
            yield replace(command, sure=True) if isinstance(command, Travel) else command
    yield Explore(sure=True)


def strike_bargain(view: View, altar: Entity) -> Iterator[Command]:
    """Yield the command to take the best of an altar's offers, if any is worth its price to this hero."""
    offers = sorted(bargains_on_offer(view, altar), key=lambda bargain: -bargain_value(view, bargain))
    yield from (StrikeBargain(altar, each.id) for each in offers if bargain_value(view, each) > WORTH_STRIKING)


def bargain_value(view: View, bargain: Bargain) -> float:
    triggers = TRIGGER_WORTH * (len(bargain.gain.triggers) - len(bargain.price.triggers))
    return _modifiers_value(view, bargain.gain) + _modifiers_value(view, bargain.price) + triggers


def _modifiers_value(view: View, term: Term) -> float:
    """Value a term's modifiers. Power counts for a hero who has abilities that use it, and oil for one who is short."""
    spells = sum(any(isinstance(each, DamageEffect) for each in slot.ability.effects) for slot in view.abilities)
    lamp = own_lamp(view)
    thirst = -(110 - lamp.percent) / 300 if lamp else 0.0
    flat = {**STAT_WORTH, STATS.glow: GLOW_WORTH, STATS.power: 0.25 * min(spells, 3), STATS.oil_use: thirst}
    percent = {**PERCENT_WORTH, STATS.oil_use: thirst}
    return sum(
        flat.get(stat, OTHER_WORTH) * change
        if isinstance(change, int)
        else percent.get(stat, OTHER_WORTH) * int(change[:-1])
        for stat, change in term.modifiers.items()
    )
