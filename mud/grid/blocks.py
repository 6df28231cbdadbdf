"""Blocks: the squares into which a map is cut, so that work about one place need not go over the whole map."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

from mud.grid.geometry import Cell

T = TypeVar("T")
Window = tuple[slice, slice]  # Rows, then columns. It may reach beyond the map.

BLOCK_SIDE = 16


def blocks_under(window: Window, margin: int = 0) -> tuple[Cell, ...]:
    """Return the blocks that have a cell in a window, or within `margin` cells of it."""
    rows, columns = window
    left, right = (columns.start - margin) // BLOCK_SIDE, (columns.stop + margin - 1) // BLOCK_SIDE
    top, bottom = (rows.start - margin) // BLOCK_SIDE, (rows.stop + margin - 1) // BLOCK_SIDE
    return _blocks_between(left, right, top, bottom)


def blocks_about(cell: Cell, radius: int) -> tuple[Cell, ...]:
    """Return the blocks that have a cell within `radius` steps of this one."""
    (x, y), side = cell, BLOCK_SIDE
    return _blocks_between((x - radius) // side, (x + radius) // side, (y - radius) // side, (y + radius) // side)


@lru_cache(1024)
def _blocks_between(left: int, right: int, top: int, bottom: int) -> tuple[Cell, ...]:
    return tuple((x, y) for y in range(max(0, top), bottom + 1) for x in range(max(0, left), right + 1))


class SpatialIndex(Generic[T]):
    """The cell of each of many keys, arranged by block."""

    def __init__(self) -> None:
        self._blocks: defaultdict[Cell, dict[T, Cell]] = defaultdict(dict)
        self._homes: dict[T, dict[T, Cell]] = {}  # The entry of `_blocks` that holds each key.

    def put(self, key: T, cell: Cell) -> None:
        """Add a key, or move it."""
        block = self._blocks[cell[0] // BLOCK_SIDE, cell[1] // BLOCK_SIDE]
        if self._homes.get(key) is not block:
            self.discard(key)
            self._homes[key] = block
        block[key] = cell

    def discard(self, key: T) -> None:
        if block := self._homes.pop(key, None):
            del block[key]

    def within(self, blocks: Iterable[Cell]) -> dict[T, Cell]:
        """Return the keys in these blocks, with their cells. Don't rely on their order."""
        found: dict[T, Cell] = {}
        for keys in map(self._blocks.get, blocks):
            if keys:
                found |= keys
        return found
