"""Tiles, which say what a cell is made of, and the grid of them that is a zone's ground."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from mud.content.catalog import Catalog
from mud.content.model import Colour, Composite, Glyph, Name, Part, Text
from mud.core.component import Ref, component
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.grid.geometry import MAX_SIDE, Cell
from mud.grid.grid import Paths, SightLines
from mud.grid.sight import Mask

TileId = Annotated[str, Ref("tile")]


class TilePart(Part):
    """A key that a feature adds to tiles."""

    is_way: ClassVar[bool] = False  # It makes the tile a way through, though perhaps a shut one.


@known_as("tile")
class Tile(Composite):
    """A sort of ground or wall."""

    family: ClassVar[type[Part]] = TilePart

    name: Name
    """Its name, in lower case and with no article."""
    description: Text = ""
    """Shown when it is examined."""
    glyph: Annotated[str, Field(pattern=r"^[ -~]$")]
    """Its ASCII character."""
    symbol: Glyph | None = None
    """A better character, where the terminal has Unicode."""
    colour: Colour = "#a0a0a0"
    """The colour of its glyph."""
    background: Colour = "#000000"
    """The colour of its cell."""
    walkable: bool = True
    """Whether it can be walked on. A closed door can: paths lead through it, and walking into it opens it."""
    transparent: bool = True
    """Whether sight passes through it."""
    opens_to: TileId | None = None
    """For a closed door: what it becomes when it is opened."""
    closes_to: TileId | None = None
    """For an open door: what it becomes when it is closed."""
    stairs: Literal["up", "down"] | None = None
    """Makes it a stairway."""
    hazard: Text = ""
    """What stepping here does, such as "You would fall." Paths avoid it, and a hero is asked first."""

    @property
    def is_safe(self) -> bool:
        return self.walkable and not self.hazard

    @property
    def is_way(self) -> bool:
        """Whether it is stairs, or a door or gate of any sort."""
        return bool(self.stairs or self.opens_to or self.closes_to) or any(p.is_way for p in self.parts.values())


MAX_PALETTE = 254  # A hero's memory keeps 0 for "unseen" and a tile's index plus one, in a byte.


@component(name="terrain")
class Terrain:
    """The saved form of a zone's ground. Rules read `zone.ground`, the working copy."""

    width: Annotated[int, Field(ge=1, le=MAX_SIDE)]
    palette: Annotated[tuple[TileId, ...], Field(min_length=1, max_length=MAX_PALETTE)]  # Only ever added to.
    cells: bytes  # Indexes into the palette, row by row.

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        unknown = self.cells.translate(None, delete=bytes(range(len(self.palette))))
        if not self.cells or len(self.cells) % self.width or unknown:
            raise ValueError("the cells do not fit the width and the palette")
        return self


def paths_over(tiles: Sequence[Tile], cells: NDArray[np.uint8]) -> Paths:
    """Build the pathfinder for a grid whose cells are indexes into `tiles`."""
    return Paths(np.array([t.walkable for t in tiles])[cells], np.array([bool(t.hazard) for t in tiles])[cells])


def mask_where(codes: bytes | bytearray, flags: bytes, width: int) -> Mask:
    """Return a grid of booleans, by looking each cell's code up in `flags`. This is faster than indexing an array."""
    return np.frombuffer(bytearray(codes).translate(flags.ljust(256, b"\0")), bool).reshape(-1, width)


def _is_transparent(tile: Tile) -> bool:
    return tile.transparent


class Ground:
    """The working copy of a zone's `Terrain`, with its pathfinder (`paths`) and lines of sight (`sight_lines`)."""

    def __init__(self, catalog: Catalog, terrain: Terrain) -> None:
        self._catalog = catalog
        self._bytes = bytearray(terrain.cells)
        self.replaced: list[tuple[Cell, str]] = []  # Each change since `take_changes`: its cell, and the old tile.
        self.tiles = [catalog.get(Tile, id) for id in terrain.palette]
        self._indexes = {id: index for index, id in enumerate(terrain.palette)}
        self.cells = np.frombuffer(self._bytes, np.uint8).reshape(-1, terrain.width)
        self.height, self.width = self.cells.shape
        self.palette_flags = lru_cache(32)(self._palette_flags)
        self.version = 0  # Grows with each change, for caches. It is not saved.
        self.paths = paths_over(self.tiles, self.cells)
        self._haze: frozenset[Cell] = frozenset()
        self.sight_lines = self._build_sight_lines()

    def _build_sight_lines(self) -> SightLines:
        return SightLines(mask_where(self._bytes, self.palette_flags(_is_transparent), self.width), self._haze)

    def set_haze(self, cells: frozenset[Cell]) -> None:
        """Say which cells block sight besides the opaque tiles. This is not saved: its caller works it out again."""
        if cells != self._haze:
            self._haze = cells
            self.sight_lines = self._build_sight_lines()
            self.version += 1

    def tile(self, cell: Cell) -> Tile:
        return self.tiles[self._bytes[cell[1] * self.width + cell[0]]]

    def _palette_flags(self, test: Callable[[Tile], object]) -> bytes:
        """Return one byte for each tile of the palette: 1 if it passes the test, and otherwise 0."""
        return bytes(bool(test(tile)) for tile in self.tiles)

    def change(self, cell: Cell, id: str) -> None:
        """Change one cell's tile. Rules call `space.change_tile` instead, which also emits the event."""
        old, new = self.tile(cell), self._catalog.get(Tile, id)
        if id not in self._indexes:
            self._indexes[id] = len(self.tiles)
            self.tiles.append(new)
            self.palette_flags.cache_clear()
        self.cells[cell[1], cell[0]] = self._indexes[id]
        self.replaced.append((cell, old.id))
        self.version += 1
        if (old.walkable, bool(old.hazard)) != (new.walkable, bool(new.hazard)):
            self.paths = paths_over(self.tiles, self.cells)
        if old.transparent != new.transparent:
            self.sight_lines = self._build_sight_lines()

    @contextmanager
    def undone_on_error(self) -> Iterator[None]:
        """Put the tiles back if the block raises."""
        changes, palette_size = len(self.replaced), len(self.tiles)
        try:
            yield
        except BaseException:
            for cell, id in reversed(self.replaced[changes:]):
                self.change(cell, id)
            del self.replaced[changes:]
            while len(self.tiles) > palette_size:
                del self._indexes[self.tiles.pop().id]
                self.palette_flags.cache_clear()
            raise

    def take_changes(self) -> Terrain:
        """Return the Terrain to save, and start to note changes afresh."""
        self.replaced = []
        return Terrain(self.width, tuple([tile.id for tile in self.tiles]), bytes(self._bytes))


def register(registry: Registry) -> None:
    registry.component(Terrain)
    registry.section("tile", Tile)
