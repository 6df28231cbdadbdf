"""Field of view: symmetric shadowcasting, on the window around the viewer."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TypeVar

import numpy as np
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

    __slots__ = ("_bytes", "height", "left", "mask", "top", "width", "window")

    def __init__(self, transparent: Mask, origin: Cell, radius: int) -> None:
        import tcod  # It takes 10 MiB, which a server that nobody has joined can do without.

        x, y = origin
        self.left, self.top = left, top = max(0, x - radius), max(0, y - radius)
        self.window = slice(top, y + radius + 1), slice(left, x + radius + 1)
        lit = tcod.map.compute_fov(
            transparent[self.window], (y - top, x - left), 0, algorithm=tcod.constants.FOV_SYMMETRIC_SHADOWCAST
        )
        self.height, self.width = lit.shape
        self.set_mask(lit & self._disc_about(origin, radius))

    def overlap(self, other: "Sight") -> tuple[Window, Window]:
        """Return the part that two windows have in common, as an index into this one's `mask` and into the other's."""
        rows = shared_stretch(self.top, self.height, other.top, other.height)
        columns = shared_stretch(self.left, self.width, other.left, other.width)
        return (rows[0], columns[0]), (rows[1], columns[1])

    def limited_to(self, others: Sequence["Sight"]) -> "Sight":
        """Return the part of this that lies in any of the others."""
        # The margin holds the whole of any other that overlaps this, so none has to be cut to fit.
        margin = max([max(other.mask.shape) for other in others], default=1)
        height, width = self.height + 2 * margin, self.width + 2 * margin
        covered = np.zeros((height, width), bool)
        for other in others:
            top, left = other.top - self.top + margin, other.left - self.left + margin
            bottom, right = top + other.height, left + other.width
            if top >= 0 and left >= 0 and bottom <= height and right <= width:
                part = covered[top:bottom, left:right]
                part |= other.mask
        return self._with_mask(self.mask & covered[margin:-margin, margin:-margin])

    def _with_mask(self, mask: Mask) -> "Sight":
        other = object.__new__(Sight)
        other.left, other.top, other.width, other.height = self.left, self.top, self.width, self.height
        other.window = self.window
        other.set_mask(mask)
        return other

    def set_mask(self, mask: Mask) -> None:
        """Fill in a Sight that has just been made. Others share it from then on, so it never changes again."""
        self.mask, self._bytes = mask, mask.tobytes()

    def without(self, cells: Iterable[Cell]) -> "Sight":
        """Return a copy in which these visible cells can't be seen."""
        mask = self.mask.copy()
        for x, y in cells:
            mask[y - self.top, x - self.left] = False
        return self._with_mask(mask)

    def __contains__(self, cell: Cell) -> bool:
        x, y = cell[0] - self.left, cell[1] - self.top
        return 0 <= x < self.width and 0 <= y < self.height and self._bytes[y * self.width + x] != 0

    def visible_cells(self, cells: Iterable[Cell]) -> list[Cell]:
        """Return those of the cells that can be seen. This is several times faster than asking for each."""
        left, top, width, seen = self.left, self.top, self.width, self._bytes
        right, bottom = left + width, top + self.height
        return [
            (x, y) for x, y in cells if left <= x < right and top <= y < bottom and seen[(y - top) * width + x - left]
        ]

    def visible_keys(self, places: Mapping[T, Cell]) -> list[T]:
        """Return the keys whose cells can be seen."""
        left, top, width, seen = self.left, self.top, self.width, self._bytes
        right, bottom = left + width, top + self.height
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
        top, left = self.top - centre[1] + margin, self.left - centre[0] + margin
        return _disc(radius, margin)[top : top + self.height, left : left + self.width]

    def cells(self) -> list[Cell]:
        """Return every cell that can be seen, row by row."""
        ys, xs = self.mask.nonzero()
        return list(zip((xs + self.left).tolist(), (ys + self.top).tolist(), strict=True))
