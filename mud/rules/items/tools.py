"""Tools: items that hold an ability and some charges, and are worked straight from the pack.

A charge comes back with new ground, as vigour does, and never with time. So waiting gains nothing, and a hero who is
away from a server loses nothing.
"""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault, Text
from mud.core.component import NOBODY, Command, Count, Entity, command, component
from mud.core.errors import Refusal
from mud.grid.geometry import Cell
from mud.rules.abilities.caster import why_bad_aim
from mud.rules.abilities.casting import release_ability
from mud.rules.abilities.definition import Ability, AbilityId
from mud.rules.abilities.landing import landing_warning
from mud.rules.abilities.shapes import SingleTarget
from mud.rules.belongings import contents_with
from mud.rules.effects.base import Condition, Impact, all_hold
from mud.rules.items.equipment import require_carried
from mud.rules.items.stacks import Stack, kind_of_item
from mud.rules.kinds import KindPart, part_of
from mud.rules.movement.interact import KindUsed
from mud.rules.perception.memory import Discovered
from mud.rules.perception.sight import look_of, sees
from mud.rules.reports import tell
from mud.rules.sides import maker_of
from mud.rules.space import Position, Spot, cell_of, face
from mud.rules.states.machines import traits_of
from mud.rules.turns import NeedsConfirmation, spend
from mud.rules.zone import Zone

FASTER_PER_PLUS = 20  # What each improvement adds to the pace of recharging, per cent.
_CASTERS_KEYS = ("cost", "cooldown", "windup", "combo", "state")


class ToolPart(KindPart):
    """The part that makes an item a tool. Each improvement fills it, adds a charge, and recharges it a fifth faster."""

    key = "tool"
    ability: AbilityId
    """What one charge does. It can have no `cost`, `cooldown`, `windup`, `combo` or `state`."""
    charges: Annotated[int, Field(ge=1, le=9)] = 1
    """How many it holds."""
    recharge: Annotated[int, Field(ge=0, le=100_000)] = 0
    """The cells of new ground that its carrier must see to get one charge back. With 0, none comes back."""
    stronger: Annotated[int, Field(ge=0, le=200)] = 0
    """What each improvement adds to the power of its effects, per cent."""
    when: tuple[Condition, ...] = ()
    """What must be true of the user."""
    refusal: Text = "This is not the moment."
    """What a user is told when `when` does not hold."""

    def capacity(self, plus: int) -> int:
        return self.charges + plus

    def cells_per_charge(self, plus: int) -> int:
        """Return the cells of new ground that bring one charge back, or 0 if none do."""
        return -(-self.recharge * 100 // (100 + FASTER_PER_PLUS * plus))

    def power(self, plus: int) -> int:
        return 100 + self.stronger * plus

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        ability = catalog.get(Ability, self.ability)
        for key in (key for key in _CASTERS_KEYS if getattr(ability, key)):
            yield ("ability",), f'"{ability.id}" has a `{key}`, but a tool works at once and costs only a charge'


@component(name="mud.spent_charges")
class SpentCharges:
    """What a tool lacks. A full one has no such component."""

    count: Annotated[int, Field(ge=1, le=100)]
    cells: Count = 0  # The new ground that has been seen toward the next charge.


class Charges(NamedTuple):
    """How full a tool is."""

    left: int
    most: int
    cells_to_next: int  # It is 0 if the tool is full, or does not recharge.


@command(name="mud.work_tool")
class WorkTool(Command):
    """The command to spend one charge of a carried tool."""

    item: Entity
    aim: Spot | None = None
    target: Entity = NOBODY  # If it is in sight, the aim is wherever it stands now.
    sure: bool = False  # Even if it would move the hero into known harm.


def charges_of(zone: Zone, item: Entity, tool: ToolPart) -> Charges:
    plus, spent = (zone.get(item, Stack) or Stack()).plus, zone.get(item, SpentCharges)
    most = tool.capacity(plus)
    if spent is None:
        return Charges(most, most, 0)
    to_next = max(1, tool.cells_per_charge(plus) - spent.cells) if tool.recharge else 0
    return Charges(max(0, most - spent.count), most, to_next)


def why_not_work(zone: Zone, hero: Entity, item: Entity, aim: Cell | None = None) -> str | None:
    """Return why the hero can't work a tool now, or None. Silence is no bar. With no `aim`, the aim is not checked."""
    if not (tool := part_of(zone, item, ToolPart)):
        return "That is not a tool."
    ability, charges = zone.catalog.get(Ability, tool.ability), charges_of(zone, item, tool)
    if zone.place.safe:
        return "There is no call for that here."
    if (refusal := traits_of(zone, hero).attack_refusal) and ability.hits != "allies":
        return refusal
    if not charges.left:
        remedy = f"{charges.cells_to_next} more cells of new ground" if tool.recharge else "an improvement"
        return f"Your {look_of(zone, hero, item).name} is spent. It needs {remedy}."
    if not all_hold(zone, tool.when, hero, item):
        return tool.refusal
    if aim is None:
        return None
    return why_bad_aim(zone, hero, ability, aim) or _why_futile(zone, hero, ability, aim)


def _why_futile(zone: Zone, hero: Entity, ability: Ability, aim: Cell) -> str | None:
    """Return why a tool that works on one cell would be wasted on this one, as a drill is on open ground."""
    impact = Impact(maker_of(zone, hero), NOBODY, aim)
    is_futile = isinstance(ability.shape, SingleTarget) and ability.effects[0].is_futile(zone, impact)
    return "It would do nothing there." if is_futile else None


def work_tool(zone: Zone, hero: Entity, command: WorkTool) -> None:
    require_carried(zone, hero, item := command.item)
    aim = cell_of(zone, command.target) if command.target and sees(zone, hero, command.target) else command.aim
    if reason := why_not_work(zone, hero, item, aim):
        raise Refusal(reason)
    kind, here = kind_of_item(zone, item), zone.need(hero, Position).cell
    tool: ToolPart = kind.parts[ToolPart.key]
    ability = zone.catalog.get(Ability, tool.ability)
    if not ability.shape.reach:
        aim = here
    elif aim is None:
        raise Refusal("You have lost sight of your target." if command.target else "That needs a target.")
    if not command.sure and (warning := landing_warning(zone, hero, ability, aim)):
        raise NeedsConfirmation(warning, WorkTool(item, aim, sure=True))
    spent = zone.get(item, SpentCharges)
    zone.set(item, SpentCharges(spent.count + 1, spent.cells) if spent else SpentCharges(1))
    spend(zone, hero, ability.recovery)
    face(zone, hero, aim)
    power = tool.power(zone.need(item, Stack).plus)
    release_ability(zone, maker_of(zone, hero), ability, here, aim, power, deliberate=True)
    zone.emit(KindUsed(hero, item, kind.id))
    _tell_charges(zone, hero, item, tool)


def _tell_charges(zone: Zone, hero: Entity, item: Entity, tool: ToolPart) -> None:
    left, most, _ = charges_of(zone, item, tool)
    noun = "charge" if most == 1 else "charges"
    tell(zone, hero, f"Your {look_of(zone, hero, item).name} has {left} of {most} {noun}.", "faint")


def recharge_on_discovery(zone: Zone, found: Discovered) -> None:
    """Count new ground toward the next charge of each tool in the hero's pack. One in a bag gains nothing."""
    for item in contents_with(zone, found.hero, SpentCharges):
        spent = zone.need(item, SpentCharges)
        if (tool := part_of(zone, item, ToolPart)) and tool.recharge:
            gained, cells = divmod(spent.cells + found.cells, tool.cells_per_charge(zone.need(item, Stack).plus))
            if gained < spent.count:
                zone.set(item, SpentCharges(spent.count - gained, cells))
            else:
                zone.remove(item, SpentCharges)
            if gained:
                _tell_charges(zone, found.hero, item, tool)
