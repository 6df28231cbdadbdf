"""The town: one drawn map, the same for every seed, with marked spots that people and fixtures claim."""

from collections.abc import Iterator

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Glyph, Name, Text
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.dungeon.cellset import HEIGHT, WIDTH, first_cell, flood_rings, grown_straight
from mud.dungeon.draft import FloorDraft
from mud.dungeon.drawn_maps import DrawnMap, cells_by_mark, drawn_map_faults, rows_of
from mud.dungeon.plan import FloorPlan
from mud.rules.habitat import TownPart
from mud.rules.kinds import Identity, Kind
from mud.rules.save_hooks import REPAIR_TOWN
from mud.rules.space import spawn
from mud.rules.tiles import Tile, TileId
from mud.rules.zone import Zone

START = "@"


@known_as("town")
class Town(Definition):
    """The safe place above the dungeon. There is one; a pack changes it by writing to its id."""

    name: Name
    """As in "You are in NAME"."""
    description: Text = ""
    """What it is like."""
    map: DrawnMap
    """Rows of characters, walled all round. `@` is where heroes start."""
    legend: dict[Glyph, TileId]
    """The tile for each character."""
    spots: dict[Name, Glyph]
    """The places that a kind can claim with `town = { spot = NAME }`, and the character that marks each."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if (other := next(iter(catalog.all(Town)))) != self.id:
            yield (), f"there can be only one town, and [town.{other}] is another"
        if faults := list(drawn_map_faults(self.map, self.legend, WIDTH, HEIGHT)):
            yield from faults
            return
        rows = rows_of(self.map)
        tiles = {mark: catalog.get(Tile, self.legend[mark]) for mark in cells_by_mark(self.map)}
        for y, row in enumerate(rows):
            edge = row if y in (0, len(rows) - 1) else row[0] + row[-1]
            if " " in row or any(tiles[mark].walkable for mark in edge):
                yield ("map", y), "each row must be of full length, and the edge must be wall"
        if START not in tiles or not any(tile.stairs == "down" for tile in tiles.values()):
            yield ("map",), f'it needs an "{START}", where heroes start, and stairs down'
        for spot, mark in self.spots.items():
            if mark not in tiles:
                yield ("spots", spot), f'there is no "{mark}" on the map'


def plan_town(catalog: Catalog) -> FloorPlan:
    """Make the town's plan from its map, with each person and fixture on the free cell nearest to its spot."""
    [town] = catalog.all(Town).values()
    rows, marks = rows_of(town.map), cells_by_mark(town.map)
    draft = FloorDraft(catalog, Rng(0), 0, town.legend[rows[0][0]])
    for mark, area in marks.items():
        draft.paint(area, town.legend[mark])
        if catalog.get(Tile, town.legend[mark]).stairs == "down":
            draft.goal = first_cell(area)
    draft.start = first_cell(marks[START])
    doors = sum(area for mark, area in marks.items() if catalog.get(Tile, town.legend[mark]).is_way)
    for kind in catalog.all(Kind).values():
        if claim := kind.part(TownPart):
            vacant = draft.safe & ~(draft.occupied | draft.start | grown_straight(doors))
            rings = flood_rings(marks[town.spots[claim.spot]], draft.safe)
            draft.add_spawn(kind.id, next((first_cell(ring & vacant) for ring in rings if ring & vacant), 0))
    return draft.to_plan(town.name, town.id, len(rows[0]), len(rows))


def _add_newcomers(town: Zone) -> bool:
    """Spawn the people and fixtures that packs have put in the town since it was saved. Return whether any were."""
    if town.place.region not in town.catalog.all(Town):
        return False
    there = {identity.kind for identity in town.entities.table(Identity).values()}
    there |= {kind.id for kind in town.catalog.section(Kind, "item")}  # An item that is missing has been picked up.
    newcomers = [each for each in plan_town(town.catalog).spawns if each.kind not in there]
    for each in newcomers:
        # A pack may have drawn the town anew, while the save keeps the old map.
        spawn(town, each.kind, each.cell if town.ground.paths.is_open(each.cell) else town.place.start)
    return bool(newcomers)


def register(registry: Registry) -> None:
    registry.section("town", Town)
    registry.hook(REPAIR_TOWN, _add_newcomers)
