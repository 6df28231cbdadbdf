"""The maps that a pack draws as text, for areas and for vaults, and their legends.

A `mark` is one character of such a map.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mud.content.catalog import Catalog
from mud.content.model import Fault, Glyph, Model
from mud.core.component import Word
from mud.grid.geometry import Cell
from mud.rules.kinds import KindId
from mud.rules.roles import TILES
from mud.rules.tiles import TileId


def _trim(map: str) -> str:
    """Drop trailing spaces, and blank lines at the top and the bottom."""
    return "\n".join(row.rstrip() for row in map.split("\n")).strip("\n")


DrawnMap = Annotated[str, AfterValidator(_trim)]


class LegendEntry(Model):
    """The meaning of one character of a drawn map. A tile's id by itself will do."""

    tile: TileId = TILES.floor
    """The ground."""
    kind: KindId | None = None
    """What stands on it."""
    any: Literal["monster", "item", "fixture"] | None = None
    """In place of `kind`: any of these that is `found` at this depth. One mark's monsters are all of a kind."""
    tag: Word | None = None
    """Only the kinds with this tag. If there are none, the cell is left empty."""
    deeper: Annotated[int, Field(ge=0, le=10)] = 0
    """Chosen as if from this many floors down."""
    rare: bool = False
    """Three kinds are drawn, and the rarest is taken."""
    wire: Glyph | None = None
    """The character of the cells that the fixture's `remote` effects work on."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.kind and self.any:
            yield ("any",), "give either a kind or any, not both"


def _tile_alone(value: Any) -> Any:
    return {"tile": value} if isinstance(value, str) else value


Legend = dict[Glyph, Annotated[LegendEntry, BeforeValidator(_tile_alone, LegendEntry | TileId)]]


def rows_of(map: str) -> list[str]:
    """Return a map's rows, padded with spaces to one length."""
    rows = map.split("\n")
    width = max(len(row) for row in rows)
    return [row.ljust(width) for row in rows]


@lru_cache(256)
def drawn_size(map: str) -> tuple[int, int]:
    """Return a map's width and height."""
    rows = rows_of(map)
    return len(rows[0]), len(rows)


@lru_cache(256)
def marked_cells(map: str) -> Mapping[str, tuple[Cell, ...]]:
    """Return the cells of each character but the space. The characters are sorted, and the cells in reading order."""
    marks: dict[str, list[Cell]] = {}
    for y, row in enumerate(map.split("\n")):
        for x, mark in enumerate(row):
            marks.setdefault(mark, []).append((x, y))
    return {mark: tuple(marks[mark]) for mark in sorted(marks) if mark != " "}


def drawn_map_faults(map: str, legend: Collection[str], width: int, height: int) -> Iterator[Fault]:
    """Yield a fault if a map is too large or empty, and for each character that its legend lacks."""
    rows = rows_of(map)
    if not 0 < len(rows[0]) <= width or len(rows) > height:
        yield ("map",), f"it is {len(rows[0])} by {len(rows)}; draw it from 1 by 1 to {width} by {height}"
    if {"#", "."} <= set(map) - set(legend):
        yield ("map",), 'its legend lacks "#" and "."; an area gets the usual characters from inherit = "drawn"'
        return
    for y, row in enumerate(rows):
        for mark in sorted(set(row) - set(legend) - {" "}):
            yield ("map", y), f'"{mark}" is not in the legend'


def wire_faults(map: str, legend: Mapping[str, LegendEntry]) -> Iterator[Fault]:
    """Yield a fault for each character of a map that is wired to one that is not there."""
    marks = marked_cells(map)
    for mark in marks:
        if (wire := legend[mark].wire) and wire not in marks:
            yield ("map",), f'"{mark}" is wired to "{wire}", which is not on the map'
