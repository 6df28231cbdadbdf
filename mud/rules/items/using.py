"""Drinking, reading and throwing. Whoever tries an unknown item, or sees it break, learns what it was."""

from typing import Annotated

from pydantic import Field

from mud.content.model import Name, Text
from mud.core.component import NOBODY, Entity, Percent, command, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.grid.geometry import Cell
from mud.rules.abilities.casting import release
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.projectiles import Landed
from mud.rules.abilities.shapes import blast
from mud.rules.belongings import Held, destroy
from mud.rules.effects.base import Condition, Effect, all_hold, apply_effects
from mud.rules.heroes import heroes
from mud.rules.hitbox import caught
from mud.rules.items.equipment import in_pack
from mud.rules.items.handling import lift
from mud.rules.items.lore import identify, knows
from mud.rules.items.stacks import items_in, kind_of_item, put_down
from mud.rules.kinds import KindPart, part_of
from mud.rules.reports import Deed, report
from mud.rules.sides import Hits, Maker, maker_of
from mud.rules.sight import sees, sight_of
from mud.rules.space import Position, Spot, cell_of, face
from mud.rules.turns import spend
from mud.rules.zone import Zone

THROW = "throw"  # The attack that carries whatever is thrown. Every item flies alike, so its flight gives nothing away.

_Radius = Annotated[int, Field(ge=0, le=9)]


class Consumable(KindPart):
    """It is used up, to some effect."""

    key = "consume"
    verb: Name = "use"
    """Such as "drink". It takes an "s" for others."""
    effects: tuple[Effect, ...]
    """Applied to the user."""
    radius: _Radius = 0
    """With any, the effects fall on the foes and the ground this near, and not on the user."""
    when: tuple[Condition, ...] = ()
    """What must be true of the user."""
    refusal: Text = "This is not the moment."
    """What a user is told when `when` does not hold."""


class Missile(KindPart):
    """It can be thrown."""

    key = "throw"
    effects: tuple[Effect, ...] | None = None
    """If not the same as when it is consumed."""
    radius: _Radius = 0
    """Of the splash where it lands."""
    hits: Hits = "all"
    """Whom it catches."""
    breaks: Percent = 100
    """The chance that it can't be picked up again."""


@component(name="thrown")
class Thrown:
    by: Maker


@command(name="use")
class Use:
    item: Entity


@command(name="throw")
class Throw:
    item: Entity
    aim: Spot
    target: Entity = NOBODY  # If it is in sight, the aim is wherever it stands now.


@event(name="handled")
class Handled(Deed):
    actor: Entity
    thing: Entity
    verb: str

    def wording(self) -> str:
        return f"$actor [{self.verb}|{self.verb}s] $thing."


@event(name="shattered")
class Shattered(Deed):
    words = "$thing bursts."
    thing: Entity
    at: Cell


def can_consume(zone: Zone, hero: Entity, item: Entity) -> str | None:
    if not (use := part_of(zone, item, Consumable)):
        return "You can't think what to do with that."
    return None if all_hold(zone, use.when, hero, item) else use.refusal


def consume(zone: Zone, hero: Entity, command: Use) -> None:
    in_pack(zone, hero, command.item)
    if reason := can_consume(zone, hero, command.item):
        raise Refusal(reason)
    item = lift(zone, command.item, 1)
    kind = kind_of_item(zone, item)
    use, maker, here = kind.parts[Consumable.key], maker_of(zone, hero), zone.need(hero, Position).cell
    spend(zone, hero)
    report(zone, Handled(hero, item, use.verb))
    destroy(zone, item)
    identify(zone, hero, kind)
    cells = blast(zone, here, use.radius)
    targets = caught(zone, maker, cells, "foes") if use.radius else [hero]
    apply_effects(zone, use.effects, maker, targets, cells, here)


def can_throw(zone: Zone, hero: Entity, item: Entity) -> str | None:
    if not part_of(zone, item, Missile):
        return "That is not made for throwing."
    return "There is no throwing things here." if zone.place.safe else None


def throw(zone: Zone, hero: Entity, command: Throw) -> None:
    in_pack(zone, hero, command.item)
    if reason := can_throw(zone, hero, command.item):
        raise Refusal(reason)
    here, flight = zone.need(hero, Position).cell, zone.catalog.get(Ability, THROW)
    aim = (cell_of(zone, command.target) if sees(zone, hero, command.target) else None) or command.aim
    if aim == here:
        raise Refusal("Aim away from yourself.")
    if not zone.ground.paths.contains(aim) or not flight.shape.reaches(zone, here, aim):
        raise Refusal("You can't throw it there.")
    item, maker = lift(zone, command.item, 1), maker_of(zone, hero)
    spend(zone, hero)
    face(zone, hero, aim)
    report(zone, Handled(hero, item, "throw"))
    zone.set(item, Thrown(maker))
    zone.set(item, Held(release(zone, maker, flight, here, aim)))


def thrown_effects(missile: Missile, use: Consumable | None) -> tuple[Effect, ...]:
    return missile.effects if missile.effects is not None else use.effects if use else ()


def on_landing(zone: Zone, landed: Landed) -> None:
    for item in items_in(zone, landed.thing):
        maker, kind = zone.need(item, Thrown).by, kind_of_item(zone, item)
        zone.remove(item, Thrown)
        missile = kind.part(Missile) or Missile(breaks=0)
        cell = next((cell for cell in reversed(landed.route) if zone.ground.paths.is_open(cell)), landed.at)
        if missile.breaks == 100:
            report(zone, Shattered(item, cell))
            for hero in heroes(zone):
                if not knows(zone, hero, kind) and (hero == maker.entity or cell in sight_of(zone, hero)):
                    identify(zone, hero, kind)
        cells = blast(zone, cell, missile.radius) if missile.radius else landed.cells
        targets = caught(zone, maker, cells, missile.hits)
        apply_effects(zone, thrown_effects(missile, kind.part(Consumable)), maker, targets, cells, cell)
        if missile.breaks < 100 and not (targets and zone.rng.chance(missile.breaks)):
            put_down(zone, item, cell, maker.entity)
