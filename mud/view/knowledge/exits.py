"""The ways on from where a hero stands: known stairs, the doors about it, and the passages that lead out of sight."""

from typing import NamedTuple

import numpy as np

from mud.grid.geometry import Cell, heading, squared_distance
from mud.rules.activities.routes import remembered_cells, remembered_mask
from mud.view.view import View

MAX_DOORS = 6
PASSAGE, UNEXPLORED = "passage", "unexplored way"


class Exit(NamedTuple):
    name: str
    cell: Cell


def exits(view: View) -> list[Exit]:
    """Stairs first, and then the rest, nearest first."""
    zone, hero = view.zone, view.hero

    def named(cells: list[Cell]) -> list[Exit]:
        cells = sorted(cells, key=lambda cell: squared_distance(view.cell, cell))
        return [Exit(tile.name, cell) for cell in cells if (tile := view.tile(cell))]

    stairs = named(remembered_cells(zone, hero, lambda tile: tile.stairs))
    doors = remembered_cells(zone, hero, lambda tile: tile.opens_to or tile.closes_to)
    if view.place.safe:
        return stairs + named(doors)[:MAX_DOORS]
    ways = named([cell for cell in doors if cell in view.sight])[:MAX_DOORS]
    taken = {heading(view.cell, way.cell) for way in ways}
    ways += [way for step, way in _passages(view).items() if step not in taken]
    return stairs + sorted(ways, key=lambda way: squared_distance(view.cell, way.cell))


def _passages(view: View) -> dict[Cell, Exit]:
    """For each direction, where ground in sight goes on out of sight. Unexplored ways are preferred."""
    floor = remembered_mask(view.zone, view.hero, lambda tile: tile.is_safe)
    seen = np.zeros_like(floor)
    seen[view.sight.window] = view.sight.mask
    passages: dict[Cell, Exit] = {}
    for name, beyond in ((UNEXPLORED, view.memory == 0), (PASSAGE, floor & ~seen)):
        padded = np.pad(beyond, 1)
        ys, xs = (
            floor & seen & (padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:])
        ).nonzero()
        for cell in sorted(
            zip(xs.tolist(), ys.tolist(), strict=True), key=lambda cell: -squared_distance(view.cell, cell)
        ):
            if cell != view.cell:
                passages.setdefault(heading(view.cell, cell), Exit(name, cell))
    return passages
