"""Field of view: symmetric shadowcasting, on the window around the viewer."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mud.grid.blocks import Window, blocks_about
from mud.grid.geometry import Cell

T = TypeVar("T")
Mask = NDArray[np.bool_]  # Indexed [y, x].

MAX_SIGHT = 12  # tcod's shadowcasting is exactly symmetric this far; from 22 cells, rounding makes some pairs one-way.

# Some cells of one Sight's window, as the bits of an integer, which combine far faster than small masks do. Bit
# `y * _ROW_BITS + x` is the window's cell (x, y). It serves for radii up to `MAX_SIGHT`.
Bits = int
_WIDEST = 2 * MAX_SIGHT + 1
_ROW_BITS = 56  # Whole bytes, with room for two windows side by side.


@cache
def _disc(radius: int, margin: int) -> Mask:
    """Return the cells within `radius` of the middle of a square, which is at [margin, margin]."""
    y, x = np.ogrid[-margin : margin + 1, -margin : margin + 1]
    inside: Mask = x * x + y * y <= radius * (radius + 1)
    return inside


def _pack(mask: Mask) -> Bits:
    height, width = mask.shape
    rows = np.zeros((height, _ROW_BITS), bool)
    rows[:, :width] = mask
    return int.from_bytes(np.packbits(rows, bitorder="little").tobytes(), "little")


@cache
def _packed_disc(radius: int) -> Bits:
    return _pack(_disc(radius, radius))


def _placed(square: Bits, left: int, top: int) -> Bits:
    """Shift a square so that its corner lies at this cell of a window."""
    if not -_WIDEST < left < _WIDEST:  # It is clear of the window, and might wrap round into it.
        return 0
    shift = top * _ROW_BITS + left
    return square << shift if shift >= 0 else square >> -shift


@lru_cache(2048)
def _placed_disc(radius: int, left: int, top: int) -> Bits:
    return _placed(_packed_disc(radius), left, top)


def shared_stretch(start: int, length: int, other_start: int, other_length: int) -> tuple[slice, slice]:
    """Return the part that two stretches of a line have in common, counted from the start of each."""
    begin = max(start, other_start)
    end = max(begin, min(start + length, other_start + other_length))
    return slice(begin - start, end - start), slice(begin - other_start, end - other_start)


class Sight:
    """The cells that can be seen from one cell. `mask` covers `window` of the whole grid, which lies on `blocks`."""

    __slots__ = ("_bits", "_bytes", "blocks", "height", "left", "mask", "top", "width", "window")
    _bits: Bits | None

    def __init__(self, transparent: Mask, origin: Cell, radius: int) -> None:
        import tcod  # It takes 10 MiB, which a server that nobody has joined can do without.

        x, y = origin
        self.left, self.top = left, top = max(0, x - radius), max(0, y - radius)
        self.window = slice(top, y + radius + 1), slice(left, x + radius + 1)
        self.blocks = blocks_about(origin, radius)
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

    @property
    def bits(self) -> Bits:
        """The visible cells."""
        if self._bits is None:
            self._bits = _pack(self.mask)
        return self._bits

    def bits_of(self, other: "Sight") -> Bits:
        """Return the cells of another field of view that could be in this one's window."""
        return _placed(other.bits, other.left - self.left, other.top - self.top)

    def disc_bits(self, centre: Cell, radius: int) -> Bits:
        """Return the cells within `radius` of a cell, walls or no walls, that could be in this one's window."""
        return _placed_disc(radius, centre[0] - radius - self.left, centre[1] - radius - self.top)

    def without_bits(self, cells: Bits) -> "Sight":
        """Return a copy in which these visible cells can't be seen, or this very one if there are none."""
        if not cells:
            return self
        packed = np.frombuffer(cells.to_bytes(self.height * _ROW_BITS // 8, "little"), np.uint8)
        rows = np.unpackbits(packed, bitorder="little").view(bool).reshape(self.height, _ROW_BITS)
        return self._with_mask(self.mask ^ rows[:, : self.width])

    def _with_mask(self, mask: Mask) -> "Sight":
        other = object.__new__(Sight)
        other.left, other.top, other.width, other.height = self.left, self.top, self.width, self.height
        other.window, other.blocks = self.window, self.blocks
        other.set_mask(mask)
        return other

    def set_mask(self, mask: Mask) -> None:
        """Fill in a Sight that has just been made. Others share it from then on, so it never changes again."""
        self.mask, self._bytes = mask, mask.tobytes()
        self._bits = None

    def without(self, cells: Iterable[Cell]) -> "Sight":
        """Return a copy in which these visible cells can't be seen."""
        mask = self.mask.copy()
        for x, y in cells:
            mask[y - self.top, x - self.left] = False
        return self._with_mask(mask)

    def __contains__(self, cell: Cell) -> bool:
        x, y = cell[0] - self.left, cell[1] - self.top
        return 0 <= x < self.width and 0 <= y < self.height and self._bytes[y * self.width + x] != 0

    def shows_any(self, cells: Iterable[Cell]) -> bool:
        """Return whether any of the cells can be seen."""
        left, top, width, height = self.left, self.top, self.width, self.height
        for x, y in cells:
            if 0 <= x - left < width and 0 <= y - top < height and self._bytes[(y - top) * width + x - left]:
                return True
        return False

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
