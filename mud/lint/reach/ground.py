"""A drawn area's ground, divided into the pieces within which a hero can walk freely."""

from collections.abc import Collection, Iterable

from mud.content.catalog import Catalog
from mud.dungeon.validation import blocks
from mud.grid.geometry import STEPS, Cell, add
from mud.rules.areas import Area
from mud.rules.drawings import marked_cells
from mud.rules.kinds import Kind
from mud.rules.terrain.mechanisms import Lock
from mud.rules.terrain.secrets import Secret
from mud.rules.terrain.treading import Fall, Tread
from mud.rules.tiles import Tile

OPEN = ""  # In place of a mark: the pieces of open ground are made of any marks that can be walked on.


class DrawnGround:
    """The pieces of a drawn area, by number.

    Each piece is open ground, or else joined cells of one mark: a wall, a gate, or a door to another area.
    """

    def __init__(self, catalog: Catalog, area: Area, stairs: Collection[str], doors: Collection[str]) -> None:
        """`stairs` and `doors` are the marks that links make into stairs, and into ways that are walked into."""
        self._catalog, self._area, self.marks = catalog, area, marked_cells(area.map)
        self.tiles = {mark: catalog.get(Tile, area.legend[mark].tile) for mark in self.marks}
        self._walkable = {cell for mark, tile in self.tiles.items() if tile.walkable for cell in self.marks[mark]}
        self.piece_at: dict[Cell, int] = {}
        self.made_of: list[str] = []  # Each piece's mark, or OPEN.
        self.borders: set[tuple[int, int]] = set()  # Each pair of pieces that lie side by side, both ways round.
        is_open = {mark: mark not in doors and (mark in stairs or self._is_open(mark)) for mark in self.marks}
        self._divide({cell: OPEN if is_open[mark] else mark for mark, cells in self.marks.items() for cell in cells})

    def _is_open(self, mark: str) -> bool:
        """Return whether a hero can cross a mark's cells: it finds secret doors, and wades, but falls into a chasm."""
        tile, entry = self.tiles[mark], self._area.legend[mark]
        kind = self._catalog.get(Kind, entry.kind) if entry.kind else None
        if kind and blocks(kind) and not kind.part(Lock) and "health" not in kind.parts:
            return False
        tread = tile.part(Tread)
        if tread and not self._area.is_safe and any(isinstance(effect, Fall) for effect in tread.effects):
            return False
        return tile.walkable or tile.part(Secret) is not None

    def _divide(self, sorts: dict[Cell, str]) -> None:
        for first, sort in sorts.items():
            if first in self.piece_at:
                continue
            piece = self.piece_at[first] = len(self.made_of)
            self.made_of.append(sort)
            cells = [first]
            for x, y in cells:
                for beside in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)):
                    if (other := self.piece_at.get(beside)) is None and sorts.get(beside) == sort:
                        self.piece_at[beside] = piece
                        cells.append(beside)
                    elif other is not None and other != piece:
                        self.borders |= {(piece, other), (other, piece)}

    def pieces(self, cells: Iterable[Cell]) -> list[int]:
        return sorted({self.piece_at[cell] for cell in cells})

    def beside(self, cells: Iterable[Cell]) -> list[int]:
        """Return the pieces from which something in one of these cells is within reach."""
        near = (
            add(cell, (dx, dy))
            for cell in cells
            for dx, dy in ((0, 0), *STEPS)
            if not (dx and dy) or {add(cell, (dx, 0)), add(cell, (0, dy))} <= self._walkable
        )
        return self.pieces(cell for cell in near if cell in self.piece_at)
