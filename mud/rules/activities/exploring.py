"""Exploring: walking to items worth picking up, then to unseen ground, and last along the trail of a quest's target."""

import numpy as np

from mud.core.component import NOBODY, Command, Entity, command, component
from mud.grid.geometry import Cell, steps_between
from mud.grid.sight import Mask
from mud.rules.activities import routes, trails
from mud.rules.activities.activity import Activity, Halt, activity_of, halt, start_activity, update_activity
from mud.rules.activities.caution import halt_if_threatened, name_and_bearing, require_no_threat
from mud.rules.activities.fetching import fetchable_things, worth_fetching
from mud.rules.items.handling import would_pick_up
from mud.rules.items.stacks import Stack
from mud.rules.kinds import kind_of
from mud.rules.movement.interact import Interactable, is_spent
from mud.rules.movement.ways import remembered_ways
from mud.rules.perception.memory import MapMemory, Spotted, remembered_things, remembered_tiles
from mud.rules.perception.phrases import bearing
from mud.rules.perception.sight import sight_of
from mud.rules.reports import tell
from mud.rules.space import Position
from mud.rules.tiles import Tile
from mud.rules.turns import foes_in_sight
from mud.rules.zone import Zone


@command(name="explore")
class Explore(Command):
    """The command to start exploring the floor."""

    sure: bool = False  # Even with foes in sight.


@component(name="exploring")
class Exploring(Activity):
    """The activity of exploring the floor."""

    tried: tuple[Entity, ...] = ()  # Items that it could not take, and targets that it found. It won't go back.
    stairs: int = 0  # How many ways on the hero knew of at the start. Finding more stops it.
    on_trail: Entity = NOBODY  # The quest's target whose trail the hero was last told of.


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
    start_activity(zone, hero, Exploring(zone.now, heeded, stairs=len(_ways_on(zone, hero))))


def take_turn(zone: Zone, hero: Entity, activity: Exploring) -> None:
    halt_if_threatened(zone, hero, activity)
    here = zone.need(hero, Position).cell
    if len(ways := _ways_on(zone, hero)) > activity.stairs:
        found = max(ways, key=lambda cell: (cell in sight_of(zone, hero), steps_between(here, cell)))
        tile = zone.ground.tile(found)
        raise Halt(f"You find {'' if tile.stairs else 'the '}{tile.name}, {bearing(here, found)}.", "found")
    if reached := _items_to_fetch(zone, hero, activity, here):
        update_activity(zone, hero, Exploring, tried=(*activity.tried, *reached))
    while True:
        goal = routes.destination(zone, hero)
        if goal is None or not (_borders_unseen(zone, hero, goal) or _items_to_fetch(zone, hero, activity, goal)):
            _plan_next_route(zone, hero)
        if routes.advance(zone, hero):
            return


def _plan_next_route(zone: Zone, hero: Entity) -> None:
    """Plan a route to an item, the frontier or a quest's target, or raise `Halt` with the reason that there is none."""
    here, unexplored = zone.need(hero, Position).cell, frontier(zone, hero)
    if unexplored[here[1], here[0]]:
        raise Halt("You can't see well enough to explore.", "blocked")
    # Items come first, or each would need a long walk back.
    item_cells = [cell for cell in _items_to_fetch(zone, hero, zone.need(hero, Exploring)).values() if cell != here]
    if item_cells and routes.plan_route(zone, hero, routes.mask_of(zone, item_cells)):
        return
    if not routes.plan_route(zone, hero, unexplored) and not _plan_along_trail(zone, hero):
        raise _nothing_left(zone, hero, unexplored)


def _plan_along_trail(zone: Zone, hero: Entity) -> bool:
    """Plan a route toward a quest's target that the hero has yet to find, and return whether there is one."""
    activity = zone.need(hero, Exploring)
    targets = [target for target in trails.nearest_targets(zone, hero) if target not in activity.tried]
    if found := [target for target in targets if trails.is_found(zone, hero, target)]:
        update_activity(zone, hero, Exploring, tried=(*activity.tried, *found))
    sought = [target for target in targets if target not in found]
    if not sought or not (target := trails.plan_route_to_any(zone, hero, sought)):
        return False
    if target != activity.on_trail:
        tell(zone, hero, trails.describe_whereabouts(zone, hero, target))
        update_activity(zone, hero, Exploring, on_trail=target)
    return True


def _nothing_left(zone: Zone, hero: Entity, unexplored: Mask) -> Halt:
    """Return the halt that says why exploring is over, and where a quest's target still is."""
    targets = trails.nearest_targets(zone, hero)
    reminder = f" {trails.describe_whereabouts(zone, hero, targets[0])}" if targets else ""
    if blocked := routes.what_blocks(zone, hero, unexplored):
        where = bearing(zone.need(hero, Position).cell, blocked[0])
        return Halt(f"You have explored all that you safely can. {where}: {blocked[1]}{reminder}", "blocked")
    extent = "that you can reach" if unexplored.any() else "of this place"
    return Halt(f"You have explored all {extent}.{reminder}")


def _borders_unseen(zone: Zone, hero: Entity, cell: Cell) -> bool:
    (x, y), memory, width = cell, zone.need(hero, MapMemory).cells, zone.ground.width
    left, right, above = y * width + max(0, x - 1), y * width + min(width, x + 2), width if y else 0
    # Unseen cells are zero bytes. For nine cells, searching bytes is quicker than NumPy.
    return 0 in memory[left - above : right - above] + memory[left:right] + memory[left + width : right + width]


def _ways_on(zone: Zone, hero: Entity) -> list[Cell]:
    """Return the remembered ways out, but for the floor's own stairs up."""
    return [cell for cell, way in remembered_ways(zone, hero).items() if way.onward or not way.is_main]


def _is_safe(tile: Tile) -> bool:
    return tile.is_safe


def _items_to_fetch(zone: Zone, hero: Entity, activity: Exploring, at: Cell | None = None) -> dict[Entity, Cell]:
    """Return the remembered items still worth walking to, with their cells. `at` keeps only those on one cell."""
    things = remembered_things(zone, hero).by_cell.get(at, ()) if at else fetchable_things(zone, hero)
    items = {}
    for thing in things:
        if thing.entity not in activity.tried and worth_fetching(zone, hero, thing):
            items[thing.entity] = thing.cell
    return items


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
