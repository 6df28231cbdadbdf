"""Treasuries: fixtures that show several things, and let each hero take one.

What is on show is rolled once, from the fixture's own seed, and stays there. A hero takes a copy, so on a server all
are shown the same things and each has its own choice.
"""

from mud.core.component import Command, Entity, command
from mud.core.errors import Refusal
from mud.core.rng import Rng
from mud.rules.belongings import Held
from mud.rules.heroes import PlayerHero
from mud.rules.items.handling import OUT_OF_REACH, PACK_FULL, take_into_pack, within_reach
from mud.rules.items.identification import identify_silently
from mud.rules.items.loot import Loot, LootSeed, roll_loot
from mud.rules.items.marks import make_known
from mud.rules.items.stacks import copy_item, fits, items_in, kind_of_item
from mud.rules.kinds import ValuePart, part_of
from mud.rules.movement.interact import Interacted, record_use, why_not_interact
from mud.rules.reports import MenuRequested, report
from mud.rules.turns import spend
from mud.rules.zone import Zone


class Treasury(ValuePart):
    """Makes a fixture a treasury. Using it shows a roll of its `loot`, all different, and each hero may take one."""

    key = "take_one"
    value: bool


@command(name="mud.choose_treasure")
class ChooseTreasure(Command):
    """The command to take one of the things that a treasury shows, and give up the rest."""

    treasury: Entity
    item: Entity


def _is_treasury(zone: Zone, thing: Entity) -> bool:
    part = part_of(zone, thing, Treasury)
    return part is not None and part.value


def why_no_choice(zone: Zone, hero: Entity, treasury: Entity) -> str | None:
    """Return why the hero can't choose from a treasury now, or None."""
    if not _is_treasury(zone, treasury) or not within_reach(zone, hero, treasury):
        return OUT_OF_REACH
    return why_not_interact(zone, hero, treasury)


def show_treasures(zone: Zone, used: Interacted) -> None:
    """Show a hero what a treasury holds, stocking it first if nobody has looked yet."""
    hero, treasury = used.actor, used.thing
    if not _is_treasury(zone, treasury) or not zone.has(hero, PlayerHero):
        return
    if (seed := zone.get(treasury, LootSeed)) and (loot := part_of(zone, treasury, Loot)):
        zone.remove(treasury, LootSeed)
        for item in roll_loot(zone, loot.value, Rng(seed.dice), all_different=True):
            make_known(zone, item)
            zone.set(item, Held(treasury))
    for item in items_in(zone, treasury):
        identify_silently(zone, hero, kind_of_item(zone, item))
    report(zone, MenuRequested(hero, "treasures", treasury))


def choose_treasure(zone: Zone, hero: Entity, command: ChooseTreasure) -> None:
    if reason := why_no_choice(zone, hero, command.treasury):
        raise Refusal(reason)
    if command.item not in items_in(zone, command.treasury):
        raise Refusal("That is not on show.")
    if not fits(zone, hero, command.item):
        raise Refusal(PACK_FULL)
    spend(zone, hero)
    record_use(zone, hero, command.treasury)
    take_into_pack(zone, hero, copy_item(zone, command.item))
