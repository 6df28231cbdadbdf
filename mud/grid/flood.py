"""A breadth-first search for maps that change between searches, such as what a hero remembers of a floor.

A tcod graph takes longer to build than such a search takes to run. Here a set of cells is the bits of one integer, so
each ring of the flood is a few shifts, and it spreads only as far as it is asked to.
"""

from collections.abc import Iterator
from functools import cache, lru_cache, reduce
from operator import or_

import numpy as np

from mud.grid.geometry import STEPS, Cell, squared_distance
from mud.grid.sight import Mask

_HEAD_START = 6  # In steps. Most goals are found by then, with no need to search back from them.


def _bits(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


@cache
def _cells_with_neighbours(height: int, width: int) -> tuple[int, int]:
    """Return the cells that have a neighbour to the west, and those that have one to the east."""
    has_west = sum((1 << width) - 2 << y * width for y in range(height))
    return has_west, has_west >> 1


@lru_cache(1024)
def _steps_into(ring: int, is_open: int, width: int, at_west_edge: bool, at_east_edge: bool) -> tuple[Cell, ...]:
    """Return the legal steps into `ring` from the middle of a 3 by 3 square, whose northwest cell is bit 0."""
    middle = width + 1
    return tuple(
        (dx, dy)
        for dx, dy in STEPS
        if not (at_west_edge and dx < 0) and not (at_east_edge and dx > 0) and ring >> middle + dy * width + dx & 1
        if dx == 0 or dy == 0 or is_open >> middle + dx & is_open >> middle + dy * width & 1
    )


class FloodFill:
    """A search outward from one cell, by fewest steps.

    Cells to `avoid` are never entered, but unlike walls their corners may be cut.
    """

    def __init__(self, walkable: Mask, avoid: Mask, start: Cell) -> None:
        self._height, self._width = map(int, walkable.shape)
        self._start, self._open = start, _bits(walkable)
        has_west, has_east = _cells_with_neighbours(self._height, self._width)
        self._open_from_west, self._open_from_east = self._open & has_west, self._open & has_east
        self._rings = [self._bit(start)]
        self._enterable = _bits(walkable & ~avoid)
        self._unreached = self._enterable ^ (self._enterable & self._rings[0])

    def reaches(self, cell: Cell, steps: int) -> bool:
        """Return whether a cell is at most `steps` steps from the start."""
        bit = self._bit(cell)
        return any(ring & bit for _, ring in zip(range(steps + 1), self._each_ring(), strict=False))

    def everywhere(self) -> Mask:
        """Return all the cells that can be reached, with the start."""
        size = self._height * self._width
        packed = np.frombuffer(reduce(or_, self._each_ring()).to_bytes(-(-size // 8), "little"), np.uint8)
        return np.unpackbits(packed, count=size, bitorder="little").view(bool).reshape(self._height, self._width)

    def path_to(self, wanted: Mask) -> list[Cell]:
        """Return the straightest shortest path to the nearest wanted cell, with both ends, or [] if there is none."""
        goals = _bits(wanted)
        way_back = self._search_back(goals)
        for steps, ring in enumerate(self._each_ring()):
            if reached := ring & goals:
                way = [min(self._cells(reached), key=lambda cell: squared_distance(cell, self._start))]
                for earlier in reversed(self._rings[:steps]):
                    way.append(self._step_back(way[-1], earlier))
                return way[::-1]
            if steps >= _HEAD_START and not next(way_back, True):
                break
        return []

    def _search_back(self, goals: int) -> Iterator[bool]:
        """Spread from the goals until the flood is met. After each ring, yield whether there may still be a way.

        A goal that is shut in a small room is thus given up without flooding the whole map.
        """
        ring = goals & self._enterable
        unreached = self._enterable ^ ring
        while ring & self._unreached == ring:
            yield ring != 0
            ring = self._spread(ring) & unreached
            unreached ^= ring

    def _each_ring(self) -> Iterator[int]:
        """Yield the cells at 0 steps, at 1 step, and so on. Each ring is computed once, and kept."""
        yield from self._rings
        while ring := self._rings[-1]:
            ring = self._spread(ring) & self._unreached
            self._unreached ^= ring
            self._rings.append(ring)
            yield ring

    def _spread(self, cells: int) -> int:
        """Return the cells that are one legal step from any of these."""
        width, is_open = self._width, self._open
        east, west = cells << 1 & self._open_from_west, cells >> 1 & self._open_from_east
        north, south = cells >> width & is_open, cells << width & is_open
        # A diagonal step is legal where it can be made both ways round.
        eastward = east >> width & north << 1 | east << width & south << 1
        westward = west >> width & north >> 1 | west << width & south >> 1
        return east | west | north | south | eastward | westward

    def _step_back(self, cell: Cell, ring: int) -> Cell:
        """Return the cell of `ring` that is one legal step from `cell`, and nearest to the start."""
        (x, y), width = cell, self._width
        # Only the nine cells about this one matter, and the same few patterns of them come again and again.
        corner, nine = (y - 1) * width + x - 1, 0o7 | 0o7 << width | 0o7 << 2 * width
        if corner >= 0:
            ring, is_open = ring >> corner & nine, self._open >> corner & nine
        else:
            ring, is_open = ring << -corner & nine, self._open << -corner & nine
        steps = _steps_into(ring, is_open, width, x == 0, x == width - 1)
        if len(steps) == 1:
            return x + steps[0][0], y + steps[0][1]
        across, down = x - self._start[0], y - self._start[1]
        dx, dy = min(steps, key=lambda step: (across + step[0]) ** 2 + (down + step[1]) ** 2)
        return x + dx, y + dy

    def _bit(self, cell: Cell) -> int:
        return 1 << cell[1] * self._width + cell[0]

    def _cells(self, cells: int) -> Iterator[Cell]:
        while cells:
            y, x = divmod((cells & -cells).bit_length() - 1, self._width)
            yield x, y
            cells &= cells - 1
