"""Maps that a pack draws as text: the town and the vaults."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from mud.content.model import Fault
from mud.dungeon.cellset import CellSet, single_cell

DrawnMap = Annotated[str, AfterValidator(lambda map: "\n".join(row.rstrip() for row in map.split("\n")).strip("\n"))]


def rows_of(map: str) -> list[str]:
    """Padded with spaces to one length."""
    rows = map.split("\n")
    width = max(len(row) for row in rows)
    return [row.ljust(width) for row in rows]


@lru_cache(512)
def cells_by_mark(map: str, origin: int = 0, mirror: bool = False, flip: bool = False) -> Mapping[str, CellSet]:
    """Where each character but the space is, in order of character, with the top left at (origin, origin)."""
    marks: dict[str, CellSet] = {}
    for y, row in enumerate(rows_of(map)[:: -1 if flip else 1]):
        for x, mark in enumerate(row[:: -1 if mirror else 1]):
            marks[mark] = marks.get(mark, 0) | single_cell((x + origin, y + origin))
    return {mark: marks[mark] for mark in sorted(marks) if mark != " "}


def drawn_map_faults(map: str, legend: Collection[str], width: int, height: int) -> Iterator[Fault]:
    rows = rows_of(map)
    if not 0 < len(rows[0]) <= width or len(rows) > height:
        yield ("map",), f"it is {len(rows[0])} by {len(rows)}; draw it from 1 by 1 to {width} by {height}"
    for y, row in enumerate(rows):
        for mark in sorted(set(row) - set(legend) - {" "}):
            yield ("map", y), f'"{mark}" is not in the legend'
