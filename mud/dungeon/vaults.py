"""Vaults: rooms that a pack draws as text, their checks, and their placing.

They are placed first and the floor is built round them, so the way down never leads through one. A `mark` is one
character of a vault's map, and a `porch` is the cell just outside an entrance.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Glyph, Model, Span
from mud.core.component import Word
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.dungeon.cellset import (
    HEIGHT,
    INSIDE,
    WIDTH,
    CellSet,
    box,
    cell_of,
    each_cell,
    first_cell,
    flood,
    grown,
    grown_straight,
    moved_to,
    placements,
    random_cell,
)
from mud.dungeon.draft import FloorDraft
from mud.dungeon.drawn_maps import DrawnMap, cells_by_mark, drawn_map_faults
from mud.dungeon.regions import Region, deepest
from mud.rules.items.stacks import PERSONAL
from mud.rules.kinds import Kind, KindId
from mud.rules.terrain.fire import Burns
from mud.rules.terrain.mechanisms import Lock, Wired, surely_opens
from mud.rules.terrain.secrets import Secret
from mud.rules.tiles import Tile, TileId

MAX_WIDTH, MAX_HEIGHT = 24, 14
_MARGIN = 1  # A vault is read this far from the origin, which leaves space for its porches.
_INLAND = box(8, 6, WIDTH - 16, HEIGHT - 12)  # A porch nearer the edge would need a long passage.


class LegendEntry(Model):
    """The meaning of one character of a vault's map."""

    tile: TileId = "floor"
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


@known_as("vault")
class Vault(Definition):
    """A room drawn as text. It may be placed mirrored or upside down."""

    map: DrawnMap
    """Rows of characters, walled all round but for its entrances. A space is outside it."""
    legend: dict[Glyph, LegendEntry]
    """What each character stands for."""
    depths: Span
    """The floors on which it may be."""
    weight: Annotated[int, Field(ge=1, le=1000)] = 10
    """How often it is chosen, against the other vaults of that depth."""
    shuffle: Word = ""
    """Characters that trade places at random, such as a true lever and two false ones."""

    def porches(self, catalog: Catalog, marks: Mapping[str, CellSet]) -> CellSet:
        """Return the cells just outside the entrances."""
        return grown_straight(self._cells_where(catalog, marks, _may_be_entered)) & ~sum(marks.values())

    def _cells_where(self, catalog: Catalog, marks: Mapping[str, CellSet], test: Callable[[Tile], bool]) -> CellSet:
        """Return the cells whose tile passes `test`."""
        return sum(area for mark, area in marks.items() if test(catalog.get(Tile, self.legend[mark].tile)))

    def _short_row_faults(self, catalog: Catalog, marks: Mapping[str, CellSet]) -> Iterator[Fault]:
        """Yield a fault for each row that is so short that it leaves a gap in the wall."""
        rows, floor = (
            self.map.split("\n"),
            self._cells_where(catalog, marks, lambda tile: tile.walkable and not tile.is_way),
        )
        width = max(map(len, rows))
        for y, row in enumerate(rows):
            if grown(box(len(row) + _MARGIN, y + _MARGIN, width - len(row), 1)) & floor:
                yield ("map", y), f"this row has {len(row)} cells and the longest has {width}, which breaks the wall"

    def _unreachable_faults(self, catalog: Catalog, marks: Mapping[str, CellSet]) -> Iterator[Fault]:
        """Yield a fault if some floor can't be reached, even by working each lever and lock that can be.

        Keys are put outside the vault, so every lock that is reached can be opened.
        """
        porches, floor = self.porches(catalog, marks), self._cells_where(catalog, marks, lambda tile: tile.is_safe)
        ways, before = floor | self._cells_where(catalog, marks, lambda tile: tile.part(Secret) is not None), 0
        while (reached := porches | flood(porches, ways)) != before:
            before = reached
            for mark, area in marks.items():
                if area & (reached | grown_straight(reached)):
                    ways |= self._opened_by(catalog, marks, self.legend[mark])
        for mark, area in marks.items():
            if cut_off := area & floor & ~reached:
                x, y = (each - _MARGIN for each in cell_of(first_cell(cut_off)))
                shut = self._cells_where(catalog, marks, _may_be_opened) & ~ways
                remedy = "; a gate needs a lever or a lock that can be reached first" if shut else ""
                yield ("map",), f'"{mark}" at {x},{y} can\'t be reached from an entrance{remedy}'
                return

    def _opened_by(self, catalog: Catalog, marks: Mapping[str, CellSet], mark: LegendEntry) -> CellSet:
        """Return the cells that a mark's fixture opens.

        What `any` will choose is not known yet, so it is taken on trust here, and checked with whole floors.
        """
        if mark.wire is None or mark.wire not in marks:
            return 0
        tile = catalog.get(Tile, self.legend[mark.wire].tile)
        return marks[mark.wire] if mark.any or (mark.kind and surely_opens(catalog.get(Kind, mark.kind), tile)) else 0

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if faults := list(drawn_map_faults(self.map, self.legend, MAX_WIDTH, MAX_HEIGHT)):
            yield from faults
            return
        marks = cells_by_mark(self.map, _MARGIN)
        if not self.porches(catalog, marks):
            yield ("map",), "it has no entrance; put a door, a gate or floor in its outer wall"
        else:
            yield from self._unreachable_faults(catalog, marks)
        yield from self._short_row_faults(catalog, marks)
        for mark in marks:
            if (wire := self.legend[mark].wire) and wire not in marks:
                yield ("map",), f'"{mark}" is wired to "{wire}", which is not on the map'
        if len(set(self.shuffle) & set(marks)) != len(self.shuffle):
            yield ("shuffle",), "name each character once, and only those on the map"


def _may_be_opened(tile: Tile) -> bool:
    return not tile.walkable and (tile.is_way or tile.part(Burns) is not None)


def _may_be_entered(tile: Tile) -> bool:
    return tile.walkable or _may_be_opened(tile)


def place_vaults(draft: FloorDraft, region: Region) -> None:
    """Place a random number of different vaults, of those that belong at this depth."""
    options = [(v, v.weight) for v in draft.catalog.all(Vault).values() if v.depths[0] <= draft.depth <= v.depths[1]]
    for _ in range(min(len(options), draft.rng.between(*region.vaults))):
        vault = draft.rng.weighted(options)
        options = [option for option in options if option[0] is not vault]
        place_vault(draft, region, vault)


def place_vault(draft: FloorDraft, region: Region, vault: Vault) -> None:
    """Draw a vault at a random free place, perhaps mirrored or flipped. Do nothing if it fits nowhere."""
    rng = draft.rng
    drawn = cells_by_mark(vault.map, _MARGIN, rng.chance(50), rng.chance(50))
    body, porches = sum(drawn.values()), vault.porches(draft.catalog, drawn)
    clear = box(2, 2, WIDTH - 4, HEIGHT - 4) & ~grown(INSIDE & ~draft.editable, 4)
    if not (origin := random_cell(rng, placements(body, clear) & placements(porches, clear & _INLAND))):
        return
    marks = {mark: moved_to(area, origin) for mark, area in drawn.items()}
    marks |= zip(vault.shuffle, rng.shuffled(marks[mark] for mark in vault.shuffle), strict=True)
    draft.editable &= ~moved_to(body, origin)
    draft.porches |= moved_to(porches, origin)
    for char, area in marks.items():
        mark = vault.legend[char]
        draft.paint(area, region.tiles.substitute(mark.tile))
        if mark.kind or mark.any:
            wiring = [Wired(tuple(map(cell_of, each_cell(marks[mark.wire]))))] if mark.wire else []
            _furnish(draft, mark, area, wiring)


def _furnish(draft: FloorDraft, mark: LegendEntry, area: CellSet, wiring: list[Wired]) -> None:
    """Spawn what a mark stands for in each of its cells. Monsters are all of one kind, and other things each chosen."""
    kind = None
    for spot in each_cell(area):
        if kind is None or not kind.fights:
            kind = _choose_kind(draft, mark)
        if kind:
            draft.add_spawn(kind.id, spot, *wiring, tags=(PERSONAL,) if kind.section == "item" else ())
            if kind.fights:
                draft.guards |= spot
            if lock := kind.part(Lock):
                draft.keys.append(lock.key_from)


def _choose_kind(draft: FloorDraft, mark: LegendEntry) -> Kind | None:
    """Choose the kind that a mark stands for, or None if no kind fits."""
    if mark.kind:
        return draft.catalog.get(Kind, mark.kind)
    depth = min(draft.depth + mark.deeper, deepest(draft.catalog))
    kinds = draft.kinds_found(lambda kind: kind.section == mark.any and mark.tag in (None, *kind.tags), depth)
    if not kinds:
        return None
    draws = [draft.rng.weighted([(option, option[1]) for option in kinds]) for _ in range(3 if mark.rare else 1)]
    return min(draws, key=lambda option: option[1])[0]


def register(registry: Registry) -> None:
    registry.section("vault", Vault)
