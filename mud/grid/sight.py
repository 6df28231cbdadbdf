"""Field of view: symmetric shadowcasting, on the window around the viewer."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache
from typing import TypeVar

import numpy as np
import tcod.constants
import tcod.map
from numpy.typing import NDArray

from mud.grid.blocks import Window
from mud.grid.geometry import Cell

T = TypeVar("T")
Mask = NDArray[np.bool_]  # Indexed [y, x].

MAX_SIGHT = 12  # tcod's shadowcasting is exactly symmetric this far; from 22 cells, rounding makes some pairs one-way.


@cache
def _disc(radius: int, margin: int) -> Mask:
    """Return the cells within `radius` of the middle of a square, which is at [margin, margin]."""
    y, x = np.ogrid[-margin : margin + 1, -margin : margin + 1]
    inside: Mask = x * x + y * y <= radius * (radius + 1)
    return inside


def shared_stretch(start: int, length: int, other_start: int, other_length: int) -> tuple[slice, slice]:
    """Return the part that two stretches of a line have in common, counted from the start of each."""
    begin = max(start, other_start)
    end = max(begin, min(start + length, other_start + other_length))
    return slice(begin - start, end - start), slice(begin - other_start, end - other_start)


class Sight:
    """The cells that can be seen from one cell. `mask` covers `window` of the whole grid."""

    __slots__ = ("_bytes", "_height", "_left", "_top", "_width", "mask", "window")

    def __init__(self, transparent: Mask, origin: Cell, radius: int) -> None:
        x, y = origin
        self._left, self._top = left, top = max(0, x - radius), max(0, y - radius)
        self.window = slice(top, y + radius + 1), slice(left, x + radius + 1)
        lit = tcod.map.compute_fov(
            transparent[self.window], (y - top, x - left), 0, algorithm=tcod.constants.FOV_SYMMETRIC_SHADOWCAST
        )
        self._height, self._width = lit.shape
        self.set_mask(lit & self._disc_about(origin, radius))

    def overlap(self, other: "Sight") -> tuple[Window, Window]:
        """Return the part that two windows have in common, as an index into this one's `mask` and into the other's."""
        rows = shared_stretch(self.window[0].start, self.mask.shape[0], other.window[0].start, other.mask.shape[0])
        columns = shared_stretch(self.window[1].start, self.mask.shape[1], other.window[1].start, other.mask.shape[1])
        return (rows[0], columns[0]), (rows[1], columns[1])

    def limited_to(self, others: Iterable["Sight"]) -> "Sight":
        """Return the part of this that lies in any of the others."""
        covered = np.zeros_like(self.mask)
        for other in others:
            mine, theirs = self.overlap(other)
            covered[mine] |= other.mask[theirs]
        part = copy(self)
        part.set_mask(self.mask & covered)
        return part

    def set_mask(self, mask: Mask) -> None:
        """Fill in a Sight that has just been made. Others share it from then on, so it never changes again."""
        self.mask, self._bytes = mask, mask.tobytes()

    def without(self, cells: Iterable[Cell]) -> "Sight":
        """Return a copy in which these visible cells can't be seen."""
        rest, mask = copy(self), self.mask.copy()
        for x, y in cells:
            mask[y - self._top, x - self._left] = False
        rest.set_mask(mask)
        return rest

    def __contains__(self, cell: Cell) -> bool:
        x, y = cell[0] - self._left, cell[1] - self._top
        return 0 <= x < self._width and 0 <= y < self._height and self._bytes[y * self._width + x] != 0

    def visible_cells(self, cells: Iterable[Cell]) -> list[Cell]:
        """Return those of the cells that can be seen. This is several times faster than asking for each."""
        left, top, width, seen = self._left, self._top, self._width, self._bytes
        right, bottom = left + width, top + self._height
        return [
            (x, y) for x, y in cells if left <= x < right and top <= y < bottom and seen[(y - top) * width + x - left]
        ]

    def visible_keys(self, places: Mapping[T, Cell]) -> list[T]:
        """Return the keys whose cells can be seen."""
        left, top, width, seen = self._left, self._top, self._width, self._bytes
        right, bottom = left + width, top + self._height
        return [
            key
            for key, (x, y) in places.items()
            if left <= x < right and top <= y < bottom and seen[(y - top) * width + x - left]
        ]

    def within(self, centre: Cell, radius: int) -> Mask:
        """Return the part of `mask` that is within `radius` of the viewer, who stands at `centre`."""
        return self.mask & self._disc_about(centre, radius)

    def _disc_about(self, centre: Cell, radius: int) -> Mask:
        margin = max(radius, MAX_SIGHT)
        top, left = self._top - centre[1] + margin, self._left - centre[0] + margin
        return _disc(radius, margin)[top : top + self._height, left : left + self._width]

    def cells(self) -> list[Cell]:
        """Return every cell that can be seen, row by row."""
        ys, xs = self.mask.nonzero()
        return list(zip((xs + self._left).tolist(), (ys + self._top).tolist(), strict=True))
