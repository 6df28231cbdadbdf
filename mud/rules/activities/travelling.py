"""Travelling to a known place, and perhaps doing something there."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from mud.core.component import Command, Entity, Word, command, component, decode, encode
from mud.core.errors import Refusal
from mud.grid.geometry import Cell, steps_between
from mud.rules.activities import routes
from mud.rules.activities.activity import Activity, Halt, end_activity, halt, start_activity
from mud.rules.activities.caution import halt_if_threatened, require_no_threat
from mud.rules.movement.ways import TakeStairs, go_through, is_walk_in, way_at
from mud.rules.perception.memory import remembered_tiles
from mud.rules.perception.phrases import bearing
from mud.rules.space import Position, Spot, touching
from mud.rules.turns import foes_in_sight, perform
from mud.rules.zone import Zone


@component
class DeferredCommand:
    """A command to perform on arrival, stored as its name and its JSON so that it can be saved."""

    name: Word
    fields: Annotated[str, Field(max_length=1000)]


@command(name="travel")
class Travel(Command):
    """The command to walk to a remembered cell, and perhaps `then` do something there."""

    cell: Spot
    beside: bool = False  # Within touch is near enough. It always is, for a cell that can't be stood on.
    then: DeferredCommand | None = None
    sure: bool = False  # Even with foes in sight.


@command(name="seek_stairs")
class SeekStairs(Command):
    """The command to walk to known stairs, and take them."""

    way: Literal["up", "down"]
    sure: bool = False


@component(name="travelling")
class Travelling(Activity):
    """The activity of carrying out a `Travel` command."""

    order: Travel = Field(default_factory=lambda: Travel((0, 0)))


def defer(zone: Zone, command: Command) -> DeferredCommand:
    return DeferredCommand(zone.registry.names[type(command)], encode(command).decode())


def approach(zone: Zone, hero: Entity, cell: Cell, then: Command, *, beside: bool = True) -> Command:
    """Return the command to walk up to a cell, or onto it, and `then` act. For a hero already there, it is `then`."""
    order = Travel(cell, beside, defer(zone, then))
    return then if _arrived(zone, hero, order) else order


def travel(zone: Zone, hero: Entity, order: Travel) -> None:
    x, y = cell = order.cell
    if not zone.ground.paths.contains(cell) or not (code := remembered_tiles(zone, hero)[y, x]):
        raise Refusal("You have not seen that place.")
    if not zone.ground.tiles[code - 1].is_safe or cell in routes.obstacles(zone, hero):
        order = replace(order, beside=True)
    if _arrived(zone, hero, order) and not order.then:
        raise Refusal("You are already there.")
    one_step_away = steps_between(zone.need(hero, Position).cell, cell) <= (2 if order.beside else 1)
    if not order.sure and not one_step_away:
        require_no_threat(zone, hero, replace(order, sure=True))
        heeded: tuple[Entity, ...] = ()
    else:
        heeded = tuple(foes_in_sight(zone, hero))
    start_activity(zone, hero, Travelling(zone.now, heeded, order))


def seek_stairs(zone: Zone, hero: Entity, order: SeekStairs) -> None:
    if not (stairs := routes.remembered_cells(zone, hero, lambda tile: tile.stairs == order.way)):
        if is_walk_in(zone, zone.need(hero, Position).cell):
            go_through(zone, hero)
            return
        advice = " Explore to find some." if order.way == "down" and not zone.place.safe else ""
        raise Refusal(f"You know of no stairs {order.way} here.{advice}")
    # The floor's own stairs come before those of a side way, unless the hero is standing on those.
    here = zone.need(hero, Position).cell
    if here not in stairs:
        stairs = [cell for cell in stairs if (way := way_at(zone, cell)) and way.is_main] or stairs
    path = routes.known_ways(zone, hero).path_to(routes.mask_of(zone, stairs)) if len(stairs) > 1 else []
    goal = path[-1] if path else stairs[-1]
    travel(zone, hero, Travel(goal, then=defer(zone, TakeStairs(order.way)), sure=order.sure))


def take_turn(zone: Zone, hero: Entity, activity: Travelling) -> None:
    order = activity.order
    if _arrived(zone, hero, order):
        if not order.then:
            raise Halt("You arrive.")
        end_activity(zone, hero)
        perform(zone, hero, _decode_deferred(zone, order.then))
        return
    halt_if_threatened(zone, hero, activity)
    while True:
        if not routes.destination(zone, hero):
            _plan(zone, hero, order)
        if routes.advance(zone, hero):
            break
    if not order.then and _arrived(zone, hero, order):
        halt(zone, hero, "You arrive.")


def _plan(zone: Zone, hero: Entity, order: Travel) -> None:
    wanted = routes.mask_of(zone, routes.cells_beside(zone, order.cell) if order.beside else [order.cell])
    if not routes.plan_route(zone, hero, wanted):
        if blocked := routes.what_blocks(zone, hero, wanted):
            where = bearing(zone.need(hero, Position).cell, blocked[0])
            raise Halt(f"You know no safe way there. {where}: {blocked[1]}", "blocked")
        raise Halt("You know no way there.", "blocked")


def _arrived(zone: Zone, hero: Entity, order: Travel) -> bool:
    here = zone.need(hero, Position).cell
    return touching(zone, here, order.cell) if order.beside else here == order.cell


def _decode_deferred(zone: Zone, deferred: DeferredCommand) -> Command:
    try:
        return decode(zone.registry.commands[deferred.name], deferred.fields)
    except (KeyError, ValidationError):  # The game was upgraded on the way.
        raise Refusal("You have forgotten what you came for.") from None
