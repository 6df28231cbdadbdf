"""Reading and checking the maps that a pack draws as text: the town's and the vaults'."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from mud.content.model import Fault
from mud.dungeon.cellset import CellSet, single_cell


def _trim(map: str) -> str:
    """Drop trailing spaces, and blank lines at the top and the bottom."""
    return "\n".join(row.rstrip() for row in map.split("\n")).strip("\n")


DrawnMap = Annotated[str, AfterValidator(_trim)]


def rows_of(map: str) -> list[str]:
    """Return a map's rows, padded with spaces to one length."""
    rows = map.split("\n")
    width = max(len(row) for row in rows)
    return [row.ljust(width) for row in rows]


@lru_cache(512)
def cells_by_mark(map: str, origin: int = 0, mirror: bool = False, flip: bool = False) -> Mapping[str, CellSet]:
    """Return the cells of each character but the space, sorted by character, with the top left at (origin, origin)."""
    marks: dict[str, CellSet] = {}
    for y, row in enumerate(rows_of(map)[:: -1 if flip else 1]):
        for x, mark in enumerate(row[:: -1 if mirror else 1]):
            marks[mark] = marks.get(mark, 0) | single_cell((x + origin, y + origin))
    return {mark: marks[mark] for mark in sorted(marks) if mark != " "}


def drawn_map_faults(map: str, legend: Collection[str], width: int, height: int) -> Iterator[Fault]:
    """Yield a fault if a map is too large or empty, and for each character that its legend lacks."""
    rows = rows_of(map)
    if not 0 < len(rows[0]) <= width or len(rows) > height:
        yield ("map",), f"it is {len(rows[0])} by {len(rows)}; draw it from 1 by 1 to {width} by {height}"
    for y, row in enumerate(rows):
        for mark in sorted(set(row) - set(legend) - {" "}):
            yield ("map", y), f'"{mark}" is not in the legend'
