"""`Grid`: the game's paths and sight, on a map of your own."""

import textwrap
from collections.abc import Iterator
from typing import Self

import numpy as np

from mud.core.errors import MudError
from mud.grid.geometry import MAX_SIDE, Cell, squared_distance
from mud.grid.grid import Paths
from mud.grid.sight import MAX_SIGHT, Mask, Sight


def rows_of(text: str, ragged: bool = False) -> list[str]:
    """Return the rows of a map, which may be indented and have blank lines around it."""
    trimmed = "\n".join(row.rstrip() for row in text.lstrip("\ufeff").splitlines())
    rows = textwrap.dedent(trimmed).strip("\n").split("\n")
    if not rows[0] or max(len(rows), *map(len, rows)) > MAX_SIDE:
        raise MudError(f"A map must be from 1 to {MAX_SIDE} cells each way.")
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]) and not ragged:
            raise MudError(f"Row {y} of the map has {len(row)} cells, and row 0 has {len(rows[0])}. Make them equal.")
    return rows


class Grid:
    """A map of floor and walls. A cell is (x, y), and (0, 0) is the top left. Make one with `from_text`."""

    def __init__(self, floor: Mask) -> None:
        self._paths = Paths(floor)
        self.width, self.height = self._paths.width, self._paths.height

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Make a grid from a drawing, in which `.` is floor and `#` is wall."""
        rows = rows_of(text)
        for y, row in enumerate(rows):
            if other := row.strip(".#"):
                raise MudError(
                    f"The map has {other[0]!r} at {row.index(other[0])},{y}. Use . for floor and # for wall."
                )
        return cls(np.array([[char == "." for char in row] for row in rows]))

    def path(self, start: Cell, goal: Cell) -> list[Cell]:
        """Return the cells after `start` on a shortest way, or [] if there is none.

        A diagonal counts as √2, and never passes a wall's corner.
        """
        return self._paths.path(self._inside(start), self._inside(goal))

    def visible(self, origin: Cell, radius: int = 8) -> set[Cell]:
        """Return the cells in sight, walls included, that are at most `radius` away. If A sees B, B sees A."""
        origin = self._inside(origin)
        if not isinstance(radius, int) or radius < 0:
            raise MudError(f"A radius is a whole number of cells, 0 or more, not {radius!r}.")
        if self._paths.is_open(origin):
            return self._seen(origin, radius)
        # Shadowcasting is symmetric only between floor cells, so a wall asks who can see it.
        floor = ((int(x), int(y)) for y, x in np.argwhere(self._paths.walkable))
        near = (cell for cell in floor if squared_distance(cell, origin) <= radius * radius)
        return {origin, *(cell for cell in near if origin in self._seen(cell, radius))}

    def _seen(self, origin: Cell, radius: int) -> set[Cell]:
        lit = Sight(self._paths.walkable, origin, min(radius, MAX_SIGHT)).cells()
        if radius > MAX_SIGHT:
            lit += (
                cell
                for cell in self._shadowcast(origin, radius)
                if squared_distance(cell, origin) > MAX_SIGHT * MAX_SIGHT
            )
        return {cell for cell in lit if squared_distance(cell, origin) <= radius * radius}

    def _shadowcast(self, origin: Cell, radius: int) -> Iterator[Cell]:
        """Yield the cells in sight, by the game's shadowcasting but with its slopes as exact fractions.

        That is slower, and symmetric however far it goes. A slope is a pair: (numerator, denominator).
        """
        for dx, dy in ((0, -1), (1, 0), (0, 1), (-1, 0)):
            rows = [(1, (-1, 1), (1, 1))]  # A distance, and the two slopes between which light reaches it.
            while rows:
                depth, low, high = rows.pop()
                first = (2 * depth * low[0] + low[1]) // (2 * low[1])
                last = -((high[1] - 2 * depth * high[0]) // (2 * high[1]))
                was_open = None
                for across in range(first, last + 1) if depth <= radius else ():
                    cell = origin[0] + dx * depth + dy * across, origin[1] + dy * depth + dx * across
                    is_open, edge = self._paths.is_open(cell), (2 * across - 1, 2 * depth)
                    centre_lit = across * low[1] >= depth * low[0] and across * high[1] <= depth * high[0]
                    if self._paths.contains(cell) and (centre_lit or not is_open):
                        yield cell
                    if is_open and was_open is False:
                        low = edge
                    elif was_open and not is_open:
                        rows.append((depth + 1, low, edge))
                    was_open = is_open
                if was_open:
                    rows.append((depth + 1, low, high))

    def _inside(self, cell: Cell) -> Cell:
        x, y = cell
        if not self._paths.contains((x, y)):
            raise MudError(f"{x},{y} is outside the map, which runs from 0,0 to {self.width - 1},{self.height - 1}.")
        return int(x), int(y)
