"""Shortest paths, with a diagonal counted as √2 and never past a wall's corner.

A `DistanceField` is one A* search that starts at the goal and is taken up again for each cell that asks, so a crowd
with one target shares it. tcod supplies only exact distances; the choice between equal steps is ours, so it cannot
differ between tcod's versions, or with who asked first.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from mud.grid.geometry import STEPS, Cell, add, ray, squared_distance, steps_between
from mud.grid.sight import Mask

if TYPE_CHECKING:  # It is imported on first use, as in `sight`.
    from tcod.path import Pathfinder

STRAIGHT, DIAGONAL = 2378, 3363  # Their ratio is √2 to seven places.
FAR = 2**31 - 1
_MAX_AIMED_SEARCHES = (
    3  # After this many cells have asked, it is cheaper to finish the whole field than to aim at each.
)
_STEPS_CACHE_SIZE = 512
_BIT = {step: 1 << i for i, step in enumerate(STEPS)}  # A cell's legal steps are kept as one byte.
_STEPS_OF = [tuple(step for step, bit in _BIT.items() if exits & bit) for exits in range(256)]


def open_distance(a: Cell, b: Cell) -> int:
    """Return the distance between two cells with nothing in the way. No path is shorter."""
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    diagonals = across if across < down else down
    return DIAGONAL * diagonals + STRAIGHT * (across + down - 2 * diagonals)


@lru_cache(1024)
def _line(across: int, down: int) -> tuple[tuple[int, int, int], ...]:
    """Return the straight way to an offset, as each cell's (x, y) and the bit of the step that enters it."""
    cells = [(0, 0), *ray((0, 0), (across, down), steps_between((0, 0), (across, down)))]
    return tuple((x, y, _BIT[x - from_x, y - from_y]) for (from_x, from_y), (x, y) in pairwise(cells))


@lru_cache(4096)
def _around(cell: Cell, exits: int) -> tuple[Cell, ...]:
    """Return the neighbours of a cell to which the bits of `exits` lead."""
    x, y = cell
    return tuple([(x + dx, y + dy) for dx, dy in _STEPS_OF[exits]])


def _steps_from(exits: bytes, width: int, cell: Cell) -> tuple[Cell, ...]:
    """Return the open cells one legal step away, given each cell's legal steps."""
    return _around(cell, exits[cell[1] * width + cell[0]])


class StepGraph:
    """The legal steps of one map. Cells to `avoid` are never entered, but unlike walls their corners may be cut."""

    def __init__(self, walkable: Mask, avoid: Mask | None = None) -> None:
        import tcod.path

        self.height, self.width = map(int, walkable.shape)
        self._graph = tcod.path.CustomGraph(walkable.shape)
        cost = (walkable if avoid is None else walkable & ~avoid).astype(np.int8)
        padded = np.zeros((self.height + 2, self.width + 2), np.int8)
        padded[1:-1, 1:-1] = walkable
        exits = np.zeros(walkable.shape, np.uint8)
        for (dx, dy), bit in _BIT.items():
            legal = padded[1 + dy :, 1 + dx :][: self.height, : self.width]
            if dx and dy:
                sides = padded[1:-1, 1 + dx :][:, : self.width] & padded[1 + dy :, 1:-1][: self.height]
                self._graph.add_edge((dy, dx), DIAGONAL, cost=cost, condition=sides)
                legal = legal & sides
            else:
                self._graph.add_edge((dy, dx), STRAIGHT, cost=cost)
            exits[legal != 0] |= bit
        self._exits, self._enterable = exits.tobytes(), cost.tobytes()
        self.steps = lru_cache(_STEPS_CACHE_SIZE)(partial(_steps_from, self._exits, self.width))
        # A slight underestimate makes the search settle every cell of every shortest path before it stops.
        self._graph.set_heuristic(cardinal=STRAIGHT - 1, diagonal=DIAGONAL - 2)

    def exits(self, cell: Cell) -> tuple[Cell, ...]:
        """Return the directions of the legal steps from a cell."""
        return _STEPS_OF[self._exits[cell[1] * self.width + cell[0]]]

    def direct_step(self, start: Cell, goal: Cell) -> Cell | None:
        """Return the first step of the straight line, if all of it can be walked: a shortest path, with no search."""
        line, width = _line(goal[0] - start[0], goal[1] - start[1]), self.width
        here = origin = start[1] * width + start[0]
        for x, y, step in line:
            there = origin + y * width + x
            if not self._exits[here] & step or not self._enterable[there]:
                return None
            here = there
        return add(start, line[0][:2]) if line else None

    def distance_field(self, *goals: Cell) -> "DistanceField":
        import tcod.path

        return DistanceField(self, tcod.path.Pathfinder(self._graph), goals)


class DistanceField:
    """The distance from any cell to the nearest goal, computed only as far as it is asked for."""

    def __init__(self, graph: StepGraph, search: "Pathfinder", goals: Sequence[Cell]) -> None:
        self._graph, self._search = graph, search
        self._goal = goals[0] if len(goals) == 1 else None
        for x, y in goals:
            search.add_root((y, x))
        self._distances = search.distance.reshape(-1).data
        self._settled: set[Cell] = set()
        self._searches = 0

    def distance(self, cell: Cell) -> int:
        """Return a cell's distance, in which a straight step is `STRAIGHT`, or `FAR` if there is no way."""
        if self._searches <= _MAX_AIMED_SEARCHES and cell not in self._settled:
            self._searches += 1
            self._search.resolve((cell[1], cell[0]) if self._searches <= _MAX_AIMED_SEARCHES else None)
            self._settled.add(cell)
        distance: int = self._distances[cell[1] * self._graph.width + cell[0]]
        return distance

    def everywhere(self) -> NDArray[np.int32]:
        """Return the distance of every cell, indexed [y, x]."""
        if self._searches <= _MAX_AIMED_SEARCHES:
            self._searches = _MAX_AIMED_SEARCHES + 1
            self._search.resolve()
        return self._search.distance

    def step(self, cell: Cell) -> Cell | None:
        """Return the next cell of a shortest path, or None at a goal and where there is no way."""
        here = self.distance(cell)
        if here == 0:
            return None
        steps = self._graph.steps(cell)
        if here == FAR:  # It may be standing on a cell that paths avoid.
            best = min(steps, key=self.distance, default=None)
            return best if best and self.distance(best) < FAR else None
        width, distances = self._graph.width, self._distances
        shortest = [
            (x, y)
            for x, y in steps
            if distances[y * width + x] + (STRAIGHT if x == cell[0] or y == cell[1] else DIAGONAL) == here
        ]
        if not shortest:  # The goal is the next cell, and can't be stood on.
            return None
        goal = self._goal
        best = (
            shortest[0]
            if goal is None or len(shortest) == 1
            else min(shortest, key=lambda step: squared_distance(step, goal))
        )
        if self._searches <= _MAX_AIMED_SEARCHES:
            self._settled.add(best)
        return best

    def path(self, start: Cell) -> list[Cell]:
        """Return the cells after `start`, the goal included, or [] if there is no way."""
        path, cell = [], self.step(start)
        while cell is not None:
            path.append(cell)
            cell = self.step(cell)
        return path
