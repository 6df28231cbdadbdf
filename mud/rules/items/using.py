"""Consuming and throwing items. A hero who tries an unknown item, or sees one break, identifies it."""

from typing import Annotated

from pydantic import Field

from mud.content.model import Name, Text
from mud.core.component import NOBODY, Command, Entity, Percent, command, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.grid.geometry import Cell
from mud.rules.abilities.attack_results import land_attack
from mud.rules.abilities.casting import release_ability
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.projectiles import Landed
from mud.rules.abilities.shapes import blast_cells
from mud.rules.belongings import Held, destroy
from mud.rules.effects.base import Condition, Effect, affect, all_hold
from mud.rules.heroes import heroes
from mud.rules.items.equipment import require_loose
from mud.rules.items.handling import remove_from_pack
from mud.rules.items.identification import identify, is_identified
from mud.rules.items.piles import is_floor_full, put_down
from mud.rules.items.stacks import Stacking, items_in, kind_of_item
from mud.rules.kinds import KindPart, part_of
from mud.rules.movement.interact import KindUsed
from mud.rules.perception.sight import look_of, sees, sight_of
from mud.rules.reports import ObservableEvent, report
from mud.rules.roles import DEFAULTS
from mud.rules.sides import Hits, Maker, maker_of
from mud.rules.space import Position, Spot, cell_of, face
from mud.rules.turns import spend
from mud.rules.zone import Zone

_Radius = Annotated[int, Field(ge=0, le=9)]


class Consumable(KindPart):
    """The part that lets an item be used up for its effects, as a potion is drunk."""

    key = "consume"
    verb: Name = "use"
    """The word for using it, such as "drink". Onlookers read it with an "s" added."""
    effects: tuple[Effect, ...]
    """Applied to the user."""
    radius: _Radius = 0
    """Above 0, the effects fall on the foes and the ground this near, and not on the user."""
    when: tuple[Condition, ...] = ()
    """What must be true of the user."""
    refusal: Text = "This is not the moment."
    """What a user is told when `when` does not hold."""


class Missile(KindPart):
    """The part that lets an item be thrown."""

    key = "throw"
    effects: tuple[Effect, ...] | None = None
    """Applied where it lands. With none given, those of `consume` are."""
    radius: _Radius = 0
    """The radius of the splash where it lands."""
    hits: Hits = "all"
    """Whom it catches."""
    breaks: Percent = 100
    """The chance that it can't be picked up again."""


@component(name="thrown")
class Thrown:
    """The mark of an item in flight, which its projectile holds until it lands."""

    by: Maker


@command(name="use")
class Use(Command):
    """A command to consume one of a stack."""

    item: Entity


@command(name="throw")
class Throw(Command):
    """The command to throw one of a stack at a cell or a creature."""

    item: Entity
    aim: Spot
    target: Entity = NOBODY  # If it is in sight, the aim is wherever it stands now.


@event(name="handled")
class ItemUsed(ObservableEvent):
    """A hero consumed or threw an item."""

    actor: Entity
    thing: Entity
    verb: str

    def wording(self) -> str:
        return f"$actor [{self.verb}|{self.verb}s] $thing."


@event(name="shattered")
class Shattered(ObservableEvent):
    """A thrown item burst where it landed."""

    words = "$thing bursts."
    thing: Entity
    at: Cell


def why_not_consume(zone: Zone, hero: Entity, item: Entity) -> str | None:
    if not (use := part_of(zone, item, Consumable)):
        return "You can't think what to do with that."
    return None if all_hold(zone, use.when, hero, item) else use.refusal


def consume(zone: Zone, hero: Entity, command: Use) -> None:
    require_loose(zone, hero, command.item)
    if reason := why_not_consume(zone, hero, command.item):
        raise Refusal(reason)
    item = remove_from_pack(zone, command.item, 1)
    kind = kind_of_item(zone, item)
    use = kind.parts[Consumable.key]
    maker, here = maker_of(zone, hero), zone.need(hero, Position).cell
    spend(zone, hero)
    report(zone, ItemUsed(hero, item, use.verb))
    zone.emit(KindUsed(hero, item, kind.id))
    destroy(zone, item)
    identify(zone, hero, kind)
    if use.radius:
        land_attack(zone, maker, kind.name, use.effects, "foes", blast_cells(zone, here, use.radius), here)
    else:
        affect(zone, use.effects, maker, hero)


def why_not_throw(zone: Zone, hero: Entity, item: Entity) -> str | None:
    if not (missile := part_of(zone, item, Missile)):
        return "That is not made for throwing."
    if zone.place.safe:
        return "There is no throwing things here."
    # What stacks can join a pile, however full the floor is.
    if missile.breaks < 100 and not part_of(zone, item, Stacking) and is_floor_full(zone):
        return "So much lies on this floor that it would have nowhere to land."
    return None


def throw(zone: Zone, hero: Entity, command: Throw) -> None:
    require_loose(zone, hero, command.item)
    if reason := why_not_throw(zone, hero, command.item):
        raise Refusal(reason)
    here, flight = zone.need(hero, Position).cell, zone.catalog.get(Ability, DEFAULTS.throw)
    aim = (cell_of(zone, command.target) if sees(zone, hero, command.target) else None) or command.aim
    if aim == here:
        raise Refusal("Aim away from yourself.")
    if not zone.ground.paths.contains(aim) or not flight.shape.reaches(zone, here, aim):
        raise Refusal("You can't throw it there.")
    item, maker = remove_from_pack(zone, command.item, 1), maker_of(zone, hero)
    spend(zone, hero)
    face(zone, hero, aim)
    report(zone, ItemUsed(hero, item, "throw"))
    zone.set(item, Thrown(maker))
    projectile = release_ability(zone, maker, flight, here, aim)
    zone.set(item, Held(projectile))


def thrown_effects(missile: Missile, use: Consumable | None) -> tuple[Effect, ...]:
    """Return what an item does where it lands: its own `throw` effects, or else those of consuming it."""
    if missile.effects is not None:
        return missile.effects
    return use.effects if use else ()


def land_thrown_items(zone: Zone, landed: Landed) -> None:
    """Apply the effects of the item that a landed projectile holds, and put it down unless it breaks."""
    for item in items_in(zone, landed.thing):
        maker, kind = zone.need(item, Thrown).by, kind_of_item(zone, item)
        zone.remove(item, Thrown)
        missile = kind.part(Missile) or Missile(breaks=0)
        cell = next((cell for cell in reversed(landed.route) if zone.ground.paths.is_open(cell)), landed.at)
        if missile.breaks == 100:
            report(zone, Shattered(item, cell))
            for hero in heroes(zone):
                if not is_identified(zone, hero, kind) and (hero == maker.entity or cell in sight_of(zone, hero)):
                    identify(zone, hero, kind)
        cells = blast_cells(zone, cell, missile.radius) if missile.radius else landed.cells
        effects, name = thrown_effects(missile, kind.part(Consumable)), look_of(zone, maker.entity, item).name
        targets = land_attack(zone, maker, name, effects, missile.hits, cells, cell)
        if missile.breaks < 100 and not (targets and zone.rng.chance(missile.breaks)):
            put_down(zone, item, cell, maker.entity)
