"""Vaults: rooms drawn in a pack. They are placed first and the floor is built round them, so none lies on the way."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Glyph, Model, Span
from mud.core.component import Word
from mud.core.registry import Registry
from mud.dungeon.area import HEIGHT, INSIDE, WIDTH, Area, box, cell_of, fits, grown, pick, spots, spread
from mud.dungeon.draft import Draft
from mud.dungeon.drawing import drawing_faults, marks_of
from mud.dungeon.regions import Region, deepest
from mud.rules.items.handling import PERSONAL
from mud.rules.kinds import Kind, KindId
from mud.rules.terrain.fire import Burns
from mud.rules.terrain.mechanisms import Lock, Wired
from mud.rules.tiles import Tile, TileId

MAX_WIDTH, MAX_HEIGHT = 24, 14
_MARGIN = 1  # A vault is read this far from the origin, which leaves space for its porches.
_INLAND = box(8, 6, WIDTH - 16, HEIGHT - 12)  # A porch nearer the edge would need a long passage.


class Mark(Model):
    """What one character of a vault stands for."""

    tile: TileId = "floor"
    """The ground."""
    kind: KindId | None = None
    """What stands on it."""
    any: Literal["monster", "item", "fixture"] | None = None
    """Or: whatever is `found` at this depth. One mark's monsters are all of a kind."""
    tag: Word | None = None
    """Only the kinds with this tag. If there are none, the cell is left empty."""
    deeper: Annotated[int, Field(ge=0, le=10)] = 0
    """Chosen as if from this many floors down."""
    rare: bool = False
    """The rarest of three is taken."""
    wire: Glyph | None = None
    """The character of the cells that the fixture's `remote` effects work on."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.kind and self.any:
            yield ("any",), "give either a kind or any, not both"


class Vault(Definition):
    """A room drawn as text. It may be placed mirrored or upside down."""

    map: str
    """Rows of characters, walled all round but for its entrances. A space is outside it."""
    legend: dict[Glyph, Mark]
    """What each character stands for."""
    depths: Span
    """The floors on which it may be."""
    weight: Annotated[int, Field(ge=1, le=1000)] = 10
    """How often, against the other vaults of that depth."""
    shuffle: Word = ""
    """Characters that trade places at random, such as a true lever and two false ones."""

    def porches(self, catalog: Catalog, marks: Mapping[str, Area]) -> Area:
        """The cells outside its entrances."""
        tiles = ((catalog.get(Tile, self.legend[mark].tile), area) for mark, area in marks.items())
        ways = sum(area for tile, area in tiles if tile.walkable or tile.is_way or tile.part(Burns))
        return spread(ways) & ~sum(marks.values())

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if faults := list(drawing_faults(self.map, self.legend, MAX_WIDTH, MAX_HEIGHT)):
            yield from faults
            return
        marks = marks_of(self.map, _MARGIN)
        if not self.porches(catalog, marks):
            yield ("map",), "it has no entrance; put a door, a gate or floor in its outer wall"
        for mark in marks:
            if (wire := self.legend[mark].wire) and wire not in marks:
                yield ("map",), f'"{mark}" is wired to "{wire}", which is not on the map'
        if len(set(self.shuffle) & set(marks)) != len(self.shuffle):
            yield ("shuffle",), "name each character once, and only those on the map"


def place_vaults(draft: Draft, region: Region) -> None:
    options = [(v, v.weight) for v in draft.catalog.all(Vault).values() if v.depths[0] <= draft.depth <= v.depths[1]]
    for _ in range(min(len(options), draft.rng.between(*region.vaults))):
        vault = draft.rng.weighted(options)
        options = [option for option in options if option[0] is not vault]
        place_vault(draft, region, vault)


def place_vault(draft: Draft, region: Region, vault: Vault) -> None:
    rng = draft.rng
    drawn = marks_of(vault.map, _MARGIN, rng.chance(50), rng.chance(50))
    body, porches = sum(drawn.values()), vault.porches(draft.catalog, drawn)
    clear = box(2, 2, WIDTH - 4, HEIGHT - 4) & ~grown(INSIDE & ~draft.free, 4)
    if not (origin := pick(rng, fits(body, clear) & fits(porches, clear & _INLAND))):
        return
    marks = {mark: area * origin for mark, area in drawn.items()}  # Multiplying by a cell moves a shape there.
    marks |= zip(vault.shuffle, rng.shuffled(marks[mark] for mark in vault.shuffle), strict=True)
    draft.free &= ~(body * origin)
    draft.porches |= porches * origin
    for char, area in marks.items():
        mark = vault.legend[char]
        draft.paint(area, region.tiles.local(mark.tile))
        if mark.kind or mark.any:
            wiring = [Wired(tuple(map(cell_of, spots(marks[mark.wire]))))] if mark.wire else []
            _furnish(draft, mark, area, wiring)


def _furnish(draft: Draft, mark: Mark, area: Area, wiring: list[Wired]) -> None:
    kind = None
    for spot in spots(area):
        kind = kind if kind and kind.acts else _choose(draft, mark)
        if kind:
            draft.put(kind.id, spot, *wiring, tags=(PERSONAL,) if kind.section == "item" else ())
            draft.guards |= spot if kind.acts else 0
            if lock := kind.part(Lock):
                draft.keys.append(lock.key_from)


def _choose(draft: Draft, mark: Mark) -> Kind | None:
    if mark.kind:
        return draft.catalog.get(Kind, mark.kind)
    depth = min(draft.depth + mark.deeper, deepest(draft.catalog))
    kinds = draft.found(lambda kind: kind.section == mark.any and mark.tag in (None, *kind.tags), depth)
    if not kinds:
        return None
    draws = [draft.rng.weighted([(option, option[1]) for option in kinds]) for _ in range(3 if mark.rare else 1)]
    return min(draws, key=lambda option: option[1])[0]


def register(registry: Registry) -> None:
    registry.section("vault", Vault)
