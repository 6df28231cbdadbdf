"""Exploring: walking to the nearest item worth picking up, or else to the nearest cell that borders unseen ground."""

import numpy as np

from mud.core.component import Command, Entity, command, component
from mud.grid.geometry import Cell
from mud.grid.sight import Mask
from mud.rules.activities import routes
from mud.rules.activities.activity import Activity, Halt, activity_of, halt, start_activity, update_activity
from mud.rules.activities.caution import halt_if_threatened, name_and_bearing, require_no_threat
from mud.rules.activities.fetching import worth_fetching
from mud.rules.items.handling import would_pick_up
from mud.rules.items.stacks import Stack
from mud.rules.kinds import kind_of
from mud.rules.movement.interact import Interactable, is_spent
from mud.rules.perception.memory import Sightings, Spotted, remembered_tiles
from mud.rules.perception.phrases import bearing
from mud.rules.reports import tell
from mud.rules.space import Position
from mud.rules.tiles import Tile
from mud.rules.turns import foes_in_sight
from mud.rules.zone import Zone


@command(name="explore")
class Explore(Command):
    sure: bool = False  # Even with foes in sight.


@component(name="exploring")
class Exploring(Activity):
    tried: tuple[Entity, ...] = ()  # Items that the hero stood on and could not take. It won't go back for them.
    stairs: int = 0  # How many stairs down the hero knew of at the start. Finding more stops it.


def frontier(zone: Zone, hero: Entity) -> Mask:
    """Return the remembered cells that are safe to stand on and that touch an unseen one."""
    memory = remembered_tiles(zone, hero)
    unseen = np.zeros((memory.shape[0] + 2, memory.shape[1] + 2), bool)
    unseen[1:-1, 1:-1] = memory == 0
    # Spread the unseen cells by one in every direction: first up and down, then sideways.
    rows = unseen[:-2] | unseen[1:-1] | unseen[2:]
    near: Mask = rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]
    return near & routes.remembered_mask(zone, hero, _is_safe)


def explore(zone: Zone, hero: Entity, command: Explore) -> None:
    if not command.sure:
        require_no_threat(zone, hero)
    heeded = tuple(foes_in_sight(zone, hero)) if command.sure else ()
    start_activity(zone, hero, Exploring(zone.now, heeded, stairs=len(_stairs_down(zone, hero))))


def take_turn(zone: Zone, hero: Entity, activity: Exploring) -> None:
    halt_if_threatened(zone, hero, activity)
    here = zone.need(hero, Position).cell
    if len(stairs := _stairs_down(zone, hero)) > activity.stairs:
        raise Halt(f"You find stairs down, {bearing(here, stairs[0])}.", "found")
    if reached := _items_to_fetch(zone, hero, activity, here):
        update_activity(zone, hero, Exploring, tried=(*activity.tried, *reached))
    while True:
        goal = routes.destination(zone, hero)
        if goal is None or not (_borders_unseen(zone, hero, goal) or _items_to_fetch(zone, hero, activity, goal)):
            _plan_next_route(
                zone, hero, here, [cell for cell in _items_to_fetch(zone, hero, activity).values() if cell != here]
            )
        if routes.advance(zone, hero):
            return


def _plan_next_route(zone: Zone, hero: Entity, here: Cell, item_cells: list[Cell]) -> None:
    """Plan a route to an item or to the frontier, or raise `Halt` with the reason that there is none."""
    wanted = frontier(zone, hero)
    if wanted[here[1], here[0]]:
        raise Halt("You can't see well enough to explore.", "blocked")
    # Items come first, or each would need a long walk back.
    if (item_cells and routes.plan_route(zone, hero, routes.mask_of(zone, item_cells))) or routes.plan_route(
        zone, hero, wanted
    ):
        return
    if blocked := routes.what_blocks(zone, hero, wanted):
        raise Halt(f"You have explored all that you safely can. {bearing(here, blocked[0])}: {blocked[1]}", "blocked")
    raise Halt("You have explored all that you can reach." if wanted.any() else "You have explored all of this place.")


def _borders_unseen(zone: Zone, hero: Entity, cell: Cell) -> bool:
    x, y = cell
    # Unseen cells are zero bytes. For nine cells, searching bytes is quicker than a NumPy reduction.
    return b"\0" in remembered_tiles(zone, hero)[max(0, y - 1) : y + 2, max(0, x - 1) : x + 2].tobytes()


def _stairs_down(zone: Zone, hero: Entity) -> list[Cell]:
    return routes.remembered_cells(zone, hero, _leads_down)


def _is_safe(tile: Tile) -> bool:
    return tile.is_safe


def _leads_down(tile: Tile) -> bool:
    return tile.stairs == "down"


def _items_to_fetch(zone: Zone, hero: Entity, activity: Exploring, at: Cell | None = None) -> dict[Entity, Cell]:
    """Return the remembered items still worth walking to, with their cells. `at` keeps only those on one cell."""
    things = [thing for thing in zone.need(hero, Sightings).things if at is None or thing.cell == at]
    untried = (thing for thing in things if thing.entity not in activity.tried)
    return {thing.entity: thing.cell for thing in untried if worth_fetching(zone, hero, thing)}


def on_spotted(zone: Zone, spotted: Spotted) -> None:
    """React to a thing seen while exploring: fetch it, stop for it if it can be used, or just mention it."""
    hero, thing = spotted.hero, spotted.thing
    if not isinstance(activity_of(zone, hero), Exploring) or not (kind := kind_of(zone, thing)):
        return
    if zone.has(thing, Stack) and zone.has(thing, Position) and would_pick_up(zone, hero, thing):
        routes.drop_route(zone, hero)
    elif zone.has(thing, Interactable) and not is_spent(zone, hero, thing):
        halt(zone, hero, f"You find {name_and_bearing(zone, hero, thing)}.", "found")
    elif kind.section == "item":
        tell(zone, hero, f"You see {name_and_bearing(zone, hero, thing)}.")
