"""A `CellSet` is a set of cells of one frame of 64 by 32, held as the bits of an integer. The empty set is 0.

`a | b`, `a & b` and `a & ~b` are union, intersection and difference, and `sum` unites sets that don't overlap. A shift
moves a whole set, so one step of a flood fill is a handful of integer operations. Bit `y * WIDTH + x` is the cell (x,
y). A sideways shift would wrap round, so sets are kept `INSIDE` the outermost ring, which is always wall. A `spot` is a
set of one cell.
"""

from collections.abc import Iterator
from functools import lru_cache
from hashlib import shake_128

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
# For `random_cell`: half of the floor's bits, a quarter, and so on, each as (how many, a mask of that many).
_HALVES = [(1 << power, (1 << (1 << power)) - 1) for power in reversed(range((WIDTH * HEIGHT - 1).bit_length()))]
_FIRST_COLUMN = sum(1 << y * WIDTH for y in range(HEIGHT))


def single_cell(cell: Cell) -> CellSet:
    return 1 << cell[1] * WIDTH + cell[0]


def box(x: int, y: int, width: int, height: int) -> CellSet:
    """Return the rectangle whose top left is (x, y)."""
    column = _FIRST_COLUMN & ((1 << height * WIDTH) - 1)
    return ((column << width) - column) << y * WIDTH + x


@lru_cache(256)
def oval(x: int, y: int, width: int, height: int) -> CellSet:
    """Return the ellipse that fills `box(x, y, width, height)`."""
    area = 0
    for row in range(height):
        down = (2 * row + 1 - height) * width
        inset = next(i for i in range(width) if ((width - 1 - 2 * i) * height) ** 2 + down**2 <= (width * height) ** 2)
        area |= ((1 << width - 2 * inset) - 1) << (y + row) * WIDTH + x + inset
    return area


INSIDE = box(1, 1, WIDTH - 2, HEIGHT - 2)


def shifted(area: CellSet, offset: int) -> CellSet:
    """Return the area moved by an offset between bits, such as `NORTH` or `2 * EAST`."""
    return area << offset if offset >= 0 else area >> -offset


def moved_to(shape: CellSet, spot: CellSet) -> CellSet:
    """Return a shape drawn at (0, 0), moved so that its origin is at `spot`; 0 if `spot` is empty."""
    return shape * spot  # One cell is a power of two, so this is a shift.


def first_cell(area: CellSet) -> CellSet:
    """Return the area's first cell in reading order, as a set of one cell."""
    return area & -area


def cell_of(spot: CellSet) -> Cell:
    """Return the (x, y) of a set of one cell."""
    y, x = divmod(spot.bit_length() - 1, WIDTH)
    return x, y


def bounds(area: CellSet) -> tuple[int, int, int, int]:
    """Return the (x, y, width, height) of a rectangle, which may have holes that leave its corners."""
    (left, top), (right, bottom) = cell_of(first_cell(area)), cell_of(area)
    return left, top, right - left + 1, bottom - top + 1


def each_cell(area: CellSet) -> Iterator[CellSet]:
    """Yield the area's cells in reading order, each as a set of one cell."""
    while area:
        yield (spot := first_cell(area))
        area ^= spot


def random_cell(rng: Rng, area: CellSet) -> CellSet:
    """Return one of the area's cells as a set of one cell, or 0 if the area is empty."""
    if not area:
        return 0
    skip, index = rng.below(area.bit_count()), 0
    for half, mask in _HALVES:  # A binary search for the set bit that has `skip` others below it.
        low = area & mask
        if skip < (count := low.bit_count()):
            area = low
        else:
            area, skip, index = area >> half, skip - count, index + half
    return 1 << index


def grown_straight(area: CellSet) -> CellSet:
    """Return the area with the four side neighbours of each cell added."""
    return area | area << 1 | area >> 1 | area << WIDTH | area >> WIDTH


def grown(area: CellSet, times: int = 1) -> CellSet:
    """Return the area with the eight neighbours of each cell added, `times` over."""
    for _ in range(times):
        area &= INSIDE
        area |= area << 1 | area >> 1
        area |= area << WIDTH | area >> WIDTH
    return area


def shrunk(area: CellSet) -> CellSet:
    """Return the cells of the area whose eight neighbours are all in it."""
    area &= area << 1 & area >> 1
    return area & area << WIDTH & area >> WIDTH


def flood_rings(start: CellSet, within: CellSet) -> Iterator[CellSet]:
    """Yield `start`, then the cells of `within` that are one straight step further, and so on.

    No one steps diagonally past a wall's corner, so straight steps reach all that can be walked to.
    """
    within &= ~start
    while start:
        yield start
        start = (start << 1 | start >> 1 | start << WIDTH | start >> WIDTH) & within
        within ^= start


def flood(start: CellSet, within: CellSet) -> CellSet:
    """Return `start` and all the cells of `within` that are joined to it."""
    return within_steps(start, within, WIDTH * HEIGHT)


def within_steps(start: CellSet, within: CellSet, steps: int) -> CellSet:
    """Return `start` and the cells of `within` that are at most `steps` straight steps from it."""
    ring, unreached = start, within & ~start
    for _ in range(steps):
        if not (ring := (ring << 1 | ring >> 1 | ring << WIDTH | ring >> WIDTH) & unreached):
            break
        unreached ^= ring
    return start | within ^ unreached


def connected_parts(area: CellSet) -> list[CellSet]:
    """Return the area's connected parts, largest first."""
    found = []
    while area:
        found.append(flood(first_cell(area), area))
        area ^= found[-1]
    return sorted(found, key=lambda piece: -piece.bit_count())


def noise(rng: Rng, sixteenths: int = 8) -> CellSet:
    """Return a random set that holds each cell of the floor with a chance of `sixteenths` in 16."""
    data = shake_128(rng.bits().to_bytes(8, "little")).digest(4 * _BYTES)
    area = 0
    for digit in range(4):  # Each binary digit of the chance halves the odds so far, and a 1 adds a half.
        coin = int.from_bytes(data[digit * _BYTES : (digit + 1) * _BYTES], "little")
        area = area | coin if sixteenths >> digit & 1 else area & coin
    return area & INSIDE


def crowded(area: CellSet, least: int) -> CellSet:
    """Return the cells whose 3 by 3 square has at least `least` cells in the area."""
    at_least = [INSIDE] + [0] * least
    for row in (area << WIDTH, area, area >> WIDTH):
        for neighbour in (row << 1, row, row >> 1):
            for count in range(least, 0, -1):
                at_least[count] |= at_least[count - 1] & neighbour
    return at_least[least]


def blob(rng: Rng, start: CellSet, within: CellSet, size: int) -> CellSet:
    """Grow a random patch of about `size` cells from `start`, by adding ovals along its edge.

    The ovals are wide, since a terminal's cells are tall.
    """
    area = start
    for _ in range(min(size, MAX_LOBES)):
        if not start or area.bit_count() >= size:
            break
        width, height = rng.choice(((3, 1), (3, 2), (4, 2)) if size < 20 else ((4, 2), (5, 3), (7, 3), (8, 4)))
        centre = random_cell(rng, area & ~shrunk(area))
        lobe = moved_to(oval(0, 0, width, height), centre) >> (height // 2 * WIDTH + width // 2)
        area |= lobe & within
    return flood(start, area | crowded(area, 5) & within)


def placements(shape: CellSet, space: CellSet) -> CellSet:
    """Return every cell to which a shape drawn at (0, 0) can be `moved_to` and lie wholly in `space`."""
    origins = EVERYWHERE
    runs = [EVERYWHERE]  # By length: the cells at which a row of that many cells of space begins.
    while shape and origins:  # Each pass takes one horizontal run of cells off the shape.
        offset = first_cell(shape).bit_length() - 1
        length = first_cell((shape >> offset) + 1).bit_length() - 1
        while len(runs) <= length:
            runs.append(runs[-1] & space >> len(runs) - 1)
        origins &= runs[length] >> offset
        shape = shape >> offset + length << offset + length
    return origins


def as_mask(area: CellSet) -> Mask:
    """Return the area as a NumPy array of booleans, indexed [y, x]."""
    bits = np.unpackbits(np.frombuffer(area.to_bytes(_BYTES, "little"), np.uint8), bitorder="little")
    return bits.view(np.bool_).reshape(HEIGHT, WIDTH)
