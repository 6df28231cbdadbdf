"""Vaults: rooms that a pack draws as text, their checks, and their placing.

They are placed first and the floor is built round them, so the way down never leads through one. A `mark` is one
character of a vault's map, and a `porch` is the cell just outside an entrance.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Span
from mud.core.component import Word
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.dungeon.cellset import (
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
    single_cell,
)
from mud.dungeon.draft import FloorDraft
from mud.dungeon.regions import Region
from mud.rules.areas import Floor, belongs_on, deepest, floors_of
from mud.rules.campaign import AreaId
from mud.rules.drawings import DrawnMap, Legend, LegendEntry, drawn_map_faults, rows_of, wire_faults
from mud.rules.habitat import EVERY_DEPTH, found_at
from mud.rules.items.stacks import PERSONAL
from mud.rules.kinds import Kind
from mud.rules.terrain.fire import Burns
from mud.rules.terrain.mechanisms import Lock, Wired, surely_opens
from mud.rules.terrain.secrets import Secret
from mud.rules.tiles import Tile

MAX_WIDTH, MAX_HEIGHT = 24, 14
_MARGIN = 1  # A vault is read this far from the origin, which leaves space for its porches.
_INLAND = 8, 6  # In columns and rows. A porch nearer the edge would need a long passage.


@lru_cache(512)
def cells_by_mark(map: str, origin: int = 0, mirror: bool = False, flip: bool = False) -> Mapping[str, CellSet]:
    """Return the cells of each character but the space, sorted by character, with the top left at (origin, origin)."""
    marks: dict[str, CellSet] = {}
    for y, row in enumerate(rows_of(map)[:: -1 if flip else 1]):
        for x, mark in enumerate(row[:: -1 if mirror else 1]):
            marks[mark] = marks.get(mark, 0) | single_cell((x + origin, y + origin))
    return {mark: marks[mark] for mark in sorted(marks) if mark != " "}


@known_as("vault")
class Vault(Definition):
    """A room drawn as text. It may be placed mirrored or upside down."""

    map: DrawnMap
    """Rows of characters, walled all round but for its entrances. A space is outside it."""
    legend: Legend
    """What each character stands for."""
    depths: Span = EVERY_DEPTH
    """The depths at which it may be. It may be left out if an area is named."""
    area: AreaId | None = None
    """The only area in which it may be. With none, it is in the main descent and in areas that borrow vaults."""
    weight: Annotated[int, Field(ge=1, le=1000)] = 10
    """How often it is chosen, against the other vaults of that depth."""
    always: bool = False
    """It is on every floor where it may be and where there is room, besides the region's number of others."""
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
        yield from wire_faults(self.map, self.legend)
        if not self.area and "depths" not in self.model_fields_set:
            yield (), "say where it may be, with `depths` or an `area`"
        if len(set(self.shuffle) & set(marks)) != len(self.shuffle):
            yield ("shuffle",), "name each character once, and only those on the map"


def _may_be_opened(tile: Tile) -> bool:
    return not tile.walkable and (tile.is_way or tile.part(Burns) is not None)


def _may_be_entered(tile: Tile) -> bool:
    return tile.walkable or _may_be_opened(tile)


def vaults_of(catalog: Catalog, floor: Floor) -> list[Vault]:
    """Return the vaults that a generated floor may have."""
    at_depth = (vault for vault in catalog.all(Vault).values() if vault.depths[0] <= floor.depth <= vault.depths[1])
    return [vault for vault in at_depth if belongs_on(catalog, floor, "vault", vault.area)]


def place_vaults(draft: FloorDraft, region: Region) -> None:
    """Place the vaults that this floor always has, and a random number of others that belong at this depth."""
    vaults = vaults_of(draft.catalog, draft.floor)
    for vault in vaults:
        if vault.always:
            place_vault(draft, region, vault)
    options = [(vault, vault.weight) for vault in vaults if not vault.always]
    for _ in range(min(len(options), draft.roll(region.vaults))):
        vault = draft.rng.weighted(options)
        options = [option for option in options if option[0] is not vault]
        place_vault(draft, region, vault)


def place_vault(draft: FloorDraft, region: Region, vault: Vault) -> None:
    """Draw a vault at a random free place, perhaps mirrored or flipped. Do nothing if it fits nowhere."""
    rng = draft.rng
    drawn = cells_by_mark(vault.map, _MARGIN, rng.chance(50), rng.chance(50))
    body, porches = sum(drawn.values()), vault.porches(draft.catalog, drawn)
    sector = draft.sector
    clear = sector.inset(2, 2) & ~grown(sector.inset(1, 1) & ~draft.editable, 4)
    clear &= ~grown(grown_straight(sector.ports) & draft.editable, 2)
    if not (origin := random_cell(rng, placements(body, clear) & placements(porches, clear & sector.inset(*_INLAND)))):
        return
    marks = {mark: moved_to(area, origin) for mark, area in drawn.items()}
    marks |= zip(vault.shuffle, rng.shuffled(marks[mark] for mark in vault.shuffle), strict=True)
    draft.editable &= ~moved_to(body, origin)
    draft.porches |= moved_to(porches, origin)
    for char, area in marks.items():
        mark = vault.legend[char]
        draft.paint(area, region.tiles.substitute(mark.tile))
        if mark.kind or mark.any:
            wiring = [Wired(tuple(map(sector.on_floor, each_cell(marks[mark.wire]))))] if mark.wire else []
            _furnish(draft, mark, area, wiring)


def _furnish(draft: FloorDraft, mark: LegendEntry, area: CellSet, wiring: list[Wired]) -> None:
    """Spawn what a mark stands for in each of its cells. Monsters are all of one kind, and other things each chosen."""
    kind = None
    for spot in each_cell(area):
        if kind is None or not kind.fights:
            kind = choose_kind(draft.catalog, draft.rng, draft.floor, mark)
        if kind:
            draft.add_spawn(kind.id, spot, *wiring, tags=(PERSONAL,) if kind.section == "item" else ())
            if kind.fights:
                draft.guards |= spot
            if lock := kind.part(Lock):
                draft.keys.append(lock.key_from)


def kind_choices(catalog: Catalog, floor: Floor, mark: LegendEntry) -> list[tuple[Kind, int]]:
    """Return the kinds that a mark can stand for on a floor, with their weights."""
    if not mark.any:
        return [(catalog.get(Kind, mark.kind), 1)] if mark.kind else []
    lowest = max(deepest(catalog), floors_of(catalog, floor.area.id)[-1].depth)
    deeper = floor._replace(depth=min(max(1, floor.depth) + mark.deeper, max(1, lowest)))
    return found_at(catalog, deeper, lambda kind: kind.section == mark.any and mark.tag in (None, *kind.tags))


def choose_kind(catalog: Catalog, rng: Rng, floor: Floor, mark: LegendEntry) -> Kind | None:
    """Choose the kind that a mark stands for, or None if no kind fits."""
    if mark.kind:
        return catalog.get(Kind, mark.kind)
    if not (kinds := kind_choices(catalog, floor, mark)):
        return None
    draws = [rng.weighted([(option, option[1]) for option in kinds]) for _ in range(3 if mark.rare else 1)]
    return min(draws, key=lambda option: option[1])[0]


def register(registry: Registry) -> None:
    registry.section("vault", Vault)
