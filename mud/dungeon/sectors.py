"""Sectors: the parts, each at most 64 by 32, in which a floor is made, and the stitching of them into one plan.

Each is drafted by itself, in a window of the frame that `cellset` works in, and walled all round. A `port` is a gap in
that wall, which meets one in its neighbour's. The cell inside a port is kept joined to the rest, as a vault's porch is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mud.core.rng import Rng
from mud.dungeon.cellset import HEIGHT, WIDTH, CellSet, box, cell_of, single_cell
from mud.dungeon.plan import FloorPlan
from mud.grid.geometry import Cell

PORT_SPACING = 24  # A border between two sectors has a port for about this many cells of its length.
PORT_MARGIN = 3  # From the ends of a port's stretch of border.
HEADROOM = 5  # The rows left above a low window, since a layout's rooms are drawn that far from the frame's top.


@dataclass(frozen=True)
class Sector:
    """One part of a floor. Its sets of cells are in the frame, and its `left` and `top` on the floor."""

    left: int = 0
    top: int = 0
    width: int = WIDTH
    height: int = HEIGHT
    ports: CellSet = 0
    seams: CellSet = 0  # The sides of its wall that it has in common with other sectors.
    has_start: bool = True
    has_goal: bool = True

    @property
    def stream(self) -> tuple[int, ...]:
        """What sets its random streams apart from those of the floor's other sectors."""
        return (self.left, self.top) if self.seams else ()

    @property
    def first_row(self) -> int:
        """The row of the frame at which its window begins."""
        return min(HEIGHT - self.height, HEADROOM)

    def inset(self, columns: int, rows: int) -> CellSet:
        """Return its window, less this many columns at each side and rows at the top and the bottom."""
        return box(columns, self.first_row + rows, self.width - 2 * columns, self.height - 2 * rows)

    def on_floor(self, spot: CellSet) -> Cell:
        """Return where on the floor one cell of the frame is."""
        x, y = cell_of(spot)
        return x + self.left, y - self.first_row + self.top

    def share(self, amount: int) -> int:
        """Return its part, rounded up, of an amount that is meant for a whole frame."""
        return -(-amount * self.width * self.height // (WIDTH * HEIGHT))


def divide(rng: Rng, width: int, height: int) -> list[Sector]:
    """Return a floor's sectors in reading order. Each opens on all its neighbours.

    The start is in a corner, and the goal in the opposite one.
    """
    columns, rows = _cuts(width, WIDTH), _cuts(height, HEIGHT)
    sectors = {
        (column, row): Sector(left, top, right - left, bottom - top)
        for row, (top, bottom) in enumerate(rows)
        for column, (left, right) in enumerate(columns)
    }
    for column, row in sectors:
        for beyond in ((column + 1, row), (column, row + 1)):
            if beyond in sectors:
                sectors[column, row], sectors[beyond] = _joined(rng, sectors[column, row], sectors[beyond])
    start = rng.choice((0, len(columns) - 1)), rng.choice((0, len(rows) - 1))
    goal = len(columns) - 1 - start[0], len(rows) - 1 - start[1]
    return [replace(sector, has_start=at == start, has_goal=at == goal) for at, sector in sectors.items()]


def _cuts(length: int, longest: int) -> list[tuple[int, int]]:
    """Cut a length into as few equal stretches as will do, and return where each begins and ends."""
    count = -(-length // longest)
    return list(pairwise(length * index // count for index in range(count + 1)))


def _joined(rng: Rng, first: Sector, second: Sector) -> tuple[Sector, Sector]:
    """Return two sectors with ports between them. The second lies east or south of the first."""
    is_beside = first.top == second.top
    stretches = _cuts(first.height if is_beside else first.width, PORT_SPACING)
    places = [rng.between(begin + PORT_MARGIN, end - 1 - PORT_MARGIN) for begin, end in stretches]

    def opened(sector: Sector, edge: int) -> Sector:
        top = sector.first_row
        ports = sum(single_cell((edge, top + along) if is_beside else (along, top + edge)) for along in places)
        seam = box(edge, top, 1, sector.height) if is_beside else box(0, top + edge, sector.width, 1)
        return replace(sector, ports=sector.ports | ports, seams=sector.seams | seam)

    return opened(first, (first.width if is_beside else first.height) - 1), opened(second, 0)


def stitch(parts: Sequence[tuple[Sector, FloorPlan]]) -> FloorPlan:
    """Return the plan of a whole floor, from those of its sectors in reading order."""
    last = parts[-1][0]
    palette = tuple(sorted({tile for _, plan in parts for tile in plan.palette}))
    cells = np.zeros((last.top + last.height, last.left + last.width), np.uint8)
    for sector, plan in parts:
        codes = np.array([palette.index(tile) for tile in plan.palette], np.uint8)
        cells[sector.top :, sector.left :][: sector.height, : sector.width] = codes[plan.cells]
    return replace(
        next(plan for sector, plan in parts if sector.has_start),
        palette=palette,
        cells=cells,
        goal=next(plan.goal for sector, plan in parts if sector.has_goal),
        spawns=tuple(spawn for _, plan in parts for spawn in plan.spawns),
        spare=tuple(cell for _, plan in parts for cell in plan.spare),
    )
