"""The ways on from where a hero stands: known stairs, the doors about it, and the passages that lead out of sight."""

from typing import NamedTuple

import numpy as np

from mud.grid.geometry import Cell, heading, squared_distance
from mud.grid.sight import Mask
from mud.rules.activities.routes import remembered_mask
from mud.view.view import View

MAX_DOORS = 6
PASSAGE, UNEXPLORED = "passage", "unexplored way"


class Exit(NamedTuple):
    """A way on. Its name is that of its tile, with where a link leads, or else PASSAGE or UNEXPLORED."""

    name: str
    cell: Cell


def exits(view: View) -> list[Exit]:
    """List the ways out of the floor, and then the other ways on, each nearest first."""
    stairs = _exits_at(view, view.way_cells)
    doors = view.remembered_cells(lambda tile: tile.opens_to or tile.closes_to)
    doors = [cell for cell in doors if cell not in view.ways]
    if view.place.safe:
        return stairs + _exits_at(view, doors)[:MAX_DOORS]
    ways = _exits_at(view, [cell for cell in doors if cell in view.sight])[:MAX_DOORS]
    door_directions = {heading(view.cell, way.cell) for way in ways}
    ways += [way for direction, way in _passages(view).items() if direction not in door_directions]
    return stairs + sorted(ways, key=lambda way: squared_distance(view.cell, way.cell))


def _exits_at(view: View, cells: list[Cell]) -> list[Exit]:
    cells = sorted(cells, key=lambda cell: squared_distance(view.cell, cell))
    return [Exit(view.way_name(cell), cell) for cell in cells]


def _passages(view: View) -> dict[Cell, Exit]:
    """Find, for each direction, the farthest cell in sight from which the floor goes on out of sight.

    A way into the unexplored is preferred to one that the hero has taken.
    """
    floor = remembered_mask(view._zone, view.hero, lambda tile: tile.is_safe)
    in_sight = np.zeros_like(floor)
    in_sight[view.sight.window] = view.sight.mask
    passages: dict[Cell, Exit] = {}
    for name, beyond in ((UNEXPLORED, view.memory == 0), (PASSAGE, floor & ~in_sight)):
        cells = [(x, y) for y, x in np.argwhere(floor & in_sight & _beside(beyond)).tolist()]
        for cell in sorted(cells, key=lambda cell: -squared_distance(view.cell, cell)):
            if cell != view.cell:
                passages.setdefault(heading(view.cell, cell), Exit(name, cell))
    return passages


def _beside(cells: Mask) -> Mask:
    """Return the cells that lie north, south, east or west of any of these."""
    padded = np.pad(cells, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
