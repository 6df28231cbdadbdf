"""How a follower moves. It never steps into harm or onto a marked cell, and never takes a hero's place."""

import heapq
from collections.abc import Callable
from itertools import filterfalse

from mud.core.component import Entity
from mud.grid.geometry import Cell, squared_distance
from mud.rules.abilities.wind_ups import marked_cells, under_wind_up
from mud.rules.ai.mind import Thought
from mud.rules.ai.steering import step_to
from mud.rules.roles import STATS
from mud.rules.space import Occupancy, body_at, danger, suspect_cells
from mud.rules.stats import stat
from mud.rules.zone import Zone

SEARCH_CELLS = 60  # The most cells that it looks at for a way round bodies and harm.


def is_harmful(zone: Zone, follower: Entity, cell: Cell) -> bool:
    return under_wind_up(zone, follower, cell) or danger(zone, follower, cell) is not None


def approach(thought: Thought, goal: Cell, arrived: Callable[[Cell], bool], *, doors: bool) -> bool:
    """Take one step toward a cell near `goal` where it has `arrived`, and return whether the follower did.

    With `doors` it opens those in its way, as it does after its hero but not after a foe.
    """
    zone, me = thought.zone, thought.entity
    tile_at, doubtful = zone.ground.tile, suspect_cells(zone) | marked_cells(zone)
    occupied = zone.cache(Occupancy).cells

    def is_clear(cell: Cell) -> bool:
        tile = tile_at(cell)
        if tile.hazard or (tile.opens_to and not doors) or (cell in occupied and body_at(zone, cell)):
            return False
        return cell not in doubtful or not is_harmful(zone, me, cell)

    step = _first_step(thought, arrived, is_clear, goal)
    if step is None:  # It is a long way, or a crowded one.
        step = zone.ground.paths.step(thought.here, goal)
    return step is not None and is_clear(step) and _walk(thought, step)


def get_clear(thought: Thought, near: Cell) -> bool:
    """Take one step on the shortest way out of harm, keeping near a cell. Return whether the follower did."""
    zone, me = thought.zone, thought.entity

    def can_cross(cell: Cell) -> bool:
        tile = zone.ground.tile(cell)
        return tile.is_safe and not tile.opens_to and not body_at(zone, cell)

    step = _first_step(thought, lambda cell: not is_harmful(zone, me, cell), can_cross, near, aimed=False)
    return step is not None and _walk(thought, step)


def step_aside(thought: Thought, wanted: Callable[[Cell], bool], near: Cell) -> bool:
    """Step to the clear and `wanted` neighbouring cell that is nearest to `near`. Return whether there was one."""
    zone, me = thought.zone, thought.entity
    steps = [cell for cell in zone.ground.paths.graph.steps(thought.here) if wanted(cell) and not body_at(zone, cell)]
    clear = [cell for cell in steps if not zone.ground.tile(cell).opens_to and not is_harmful(zone, me, cell)]
    return bool(clear) and _walk(thought, min(clear, key=lambda cell: squared_distance(cell, near)))


def _walk(thought: Thought, step: Cell) -> bool:
    return bool(stat(thought.zone, thought.entity, STATS.move_speed)) and step_to(thought, step)


def _first_step(
    thought: Thought, arrived: Callable[[Cell], bool], passable: Callable[[Cell], bool], goal: Cell, aimed: bool = True
) -> Cell | None:
    """Search for the nearest cell where it has `arrived`, and return the first step there. Ties go toward `goal`.

    An `aimed` search is A*, and any other is breadth first.
    """
    steps, here = thought.zone.ground.paths.graph.steps, thought.here
    seen, frontier = {here}, [(0, 0, 0, here, here)]
    while frontier and len(seen) <= SEARCH_CELLS:
        _, _, length, cell, first = heapq.heappop(frontier)
        if cell != here and arrived(cell):
            return first
        for onward in filterfalse(seen.__contains__, steps(cell)):
            if passable(onward):
                seen.add(onward)
                across, down = abs(onward[0] - goal[0]), abs(onward[1] - goal[1])
                estimate = length + 1 + (max(across, down) if aimed else 0)
                start = onward if cell == here else first
                heapq.heappush(frontier, (estimate, across * across + down * down, length + 1, onward, start))
    return None
