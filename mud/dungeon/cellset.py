"""An Area: a set of cells of one floor, held as the bits of an integer.

`a | b`, `a & b` and `a & ~b` are union, intersection and difference, and a shift moves a whole area, so one step of a
flood fill over the floor is a handful of integer operations. Bit `y * WIDTH + x` is the cell (x, y). A sideways shift
would wrap round, so areas are kept `INSIDE` the outermost ring, which is always wall.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from hashlib import shake_128
from operator import or_

import numpy as np

from mud.core.rng import Rng
from mud.grid.geometry import Cell
from mud.grid.sight import Mask

CellSet = int

WIDTH, HEIGHT = 64, 32
_BYTES = WIDTH * HEIGHT // 8
MAX_LOBES = 150  # In one blob, which is enough for a quarter of the floor.
EAST, SOUTH, WEST, NORTH = 1, WIDTH, -1, -WIDTH  # As offsets between bits.
SIDES = (NORTH, EAST, SOUTH, WEST)
EVERYWHERE = (1 << WIDTH * HEIGHT) - 1
_HALVES = [(1 << power, (1 << (1 << power)) - 1) for power in reversed(range((WIDTH * HEIGHT - 1).bit_length()))]
_FIRST_COLUMN = sum(1 << y * WIDTH for y in range(HEIGHT))


def single_cell(cell: Cell) -> CellSet:
    return 1 << cell[1] * WIDTH + cell[0]


def box(x: int, y: int, width: int, height: int) -> CellSet:
    column = _FIRST_COLUMN & ((1 << height * WIDTH) - 1)
    return ((column << width) - column) << y * WIDTH + x


@lru_cache(256)
def oval(x: int, y: int, width: int, height: int) -> CellSet:
    """The ellipse that fills the same box."""
    area = 0
    for row in range(height):
        down = (2 * row + 1 - height) * width
        inset = next(i for i in range(width) if ((width - 1 - 2 * i) * height) ** 2 + down**2 <= (width * height) ** 2)
        area |= ((1 << width - 2 * inset) - 1) << (y + row) * WIDTH + x + inset
    return area


INSIDE = box(1, 1, WIDTH - 2, HEIGHT - 2)


def shifted(area: CellSet, offset: int) -> CellSet:
    return area << offset if offset >= 0 else area >> -offset


def first_cell(area: CellSet) -> CellSet:
    """Its first cell in reading order."""
    return area & -area


def cell_of(spot: CellSet) -> Cell:
    """The cell of an area of one cell."""
    y, x = divmod(spot.bit_length() - 1, WIDTH)
    return x, y


def each_cell(area: CellSet) -> Iterator[CellSet]:
    """Its cells in reading order, each as an area."""
    while area:
        yield (spot := first_cell(area))
        area ^= spot


def random_cell(rng: Rng, area: CellSet) -> CellSet:
    """One of its cells, or nothing if it is empty."""
    if not area:
        return 0
    skip, index = rng.below(area.bit_count()), 0
    for half, mask in _HALVES:
        low = area & mask
        if skip < (count := low.bit_count()):
            area = low
        else:
            area, skip, index = area >> half, skip - count, index + half
    return 1 << index


def grown_straight(area: CellSet) -> CellSet:
    """With the four neighbours of each cell."""
    return area | area << 1 | area >> 1 | area << WIDTH | area >> WIDTH


def grown(area: CellSet, times: int = 1) -> CellSet:
    """With the eight neighbours of each cell."""
    for _ in range(times):
        area &= INSIDE
        area |= area << 1 | area >> 1
        area |= area << WIDTH | area >> WIDTH
    return area


def shrunk(area: CellSet) -> CellSet:
    """The cells whose eight neighbours are all in it."""
    area &= area << 1 & area >> 1
    return area & area << WIDTH & area >> WIDTH


def flood_rings(start: CellSet, within: CellSet) -> Iterator[CellSet]:
    """`start`, then the cells one straight step further, and so on.

    No one steps diagonally past a wall's corner, so straight steps reach all that can be walked to.
    """
    within &= ~start
    while start:
        yield start
        start = grown_straight(start) & within
        within ^= start


def flood(start: CellSet, within: CellSet) -> CellSet:
    return reduce(or_, flood_rings(start, within), 0)


def within_steps(start: CellSet, within: CellSet, steps: int) -> CellSet:
    for _ in range(steps):
        start |= grown_straight(start) & within
    return start


def connected_parts(area: CellSet) -> list[CellSet]:
    """Its connected parts, largest first."""
    found = []
    while area:
        found.append(flood(first_cell(area), area))
        area ^= found[-1]
    return sorted(found, key=lambda piece: -piece.bit_count())


def noise(rng: Rng, sixteenths: int = 8) -> CellSet:
    """Each cell of the floor, with this chance."""
    data = shake_128(rng.bits().to_bytes(8, "little")).digest(4 * _BYTES)
    area = 0
    for digit in range(4):  # Each binary digit of the chance halves the odds so far, and a 1 adds a half.
        coin = int.from_bytes(data[digit * _BYTES : (digit + 1) * _BYTES], "little")
        area = area | coin if sixteenths >> digit & 1 else area & coin
    return area & INSIDE


def crowded(area: CellSet, least: int) -> CellSet:
    """The cells with at least this many of the nine around them, themselves included, in the area."""
    at_least = [INSIDE] + [0] * least
    for row in (area << WIDTH, area, area >> WIDTH):
        for neighbour in (row << 1, row, row >> 1):
            for count in range(least, 0, -1):
                at_least[count] |= at_least[count - 1] & neighbour
    return at_least[least]


def blob(rng: Rng, start: CellSet, within: CellSet, size: int) -> CellSet:
    """A patch of about `size` cells, made of overlapping lobes. They are wide, since a terminal's cells are tall."""
    area = start
    for _ in range(min(size, MAX_LOBES)):
        if not start or area.bit_count() >= size:
            break
        width, height = rng.choice(((3, 1), (3, 2), (4, 2)) if size < 20 else ((4, 2), (5, 3), (7, 3), (8, 4)))
        lobe = oval(0, 0, width, height) * random_cell(rng, area & ~shrunk(area)) >> height // 2 * WIDTH + width // 2
        area |= lobe & within
    return flood(start, area | crowded(area, 5) & within)


def placements(shape: CellSet, space: CellSet) -> CellSet:
    """Every cell on which a shape drawn at (0, 0) can have its origin and lie wholly in `space`."""
    origins = EVERYWHERE
    runs = [EVERYWHERE]  # By length: the cells at which a row of that many cells of space begins.
    while shape and origins:
        offset = first_cell(shape).bit_length() - 1
        length = first_cell((shape >> offset) + 1).bit_length() - 1
        while len(runs) <= length:
            runs.append(runs[-1] & space >> len(runs) - 1)
        origins &= runs[length] >> offset
        shape = shape >> offset + length << offset + length
    return origins


def as_mask(area: CellSet) -> Mask:
    bits = np.unpackbits(np.frombuffer(area.to_bytes(_BYTES, "little"), np.uint8), bitorder="little")
    return bits.view(np.bool_).reshape(HEIGHT, WIDTH)
