"""Areas: the places of the world as packs define them. One is either drawn as text, or generated in a region's style.

`movement.links` joins them, and `mud.dungeon` makes their floors.
"""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar, Literal, NamedTuple

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Glyph, Model, Name, Text
from mud.core.component import Ref
from mud.core.errors import MudError, suggest
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.grid.geometry import STEPS, Cell, add
from mud.rules.campaign import AreaId, campaign
from mud.rules.drawings import DrawnMap, Legend, drawn_map_faults, drawn_size, marked_cells, wire_faults
from mud.rules.tiles import MAX_PALETTE, Tile
from mud.rules.zone import COMMON_WORLD, MAX_DEPTH, Address, Zone

MAX_AREA_WIDTH, MAX_AREA_HEIGHT = 256, 128
MAX_FLOORS = 100  # Of one area, unless it is made of the regions that have depths.
MAX_TILES = MAX_PALETTE - 54  # In one drawn map. The rest of its palette is for what play makes, such as ash.
GENERATED_SIZE = 64, 32
MIN_GENERATED_WIDTH, MIN_GENERATED_HEIGHT = 40, 20
START_MARK = "@"

Depth = Annotated[int, Field(ge=0, le=MAX_DEPTH)]
Scenery = Annotated[dict[Name, Text], Field(max_length=50)]
Lighting = Literal["lit", "dark", "gloom"]
Borrowed = Literal["monster", "item", "fixture", "person", "vault"]


class Room(Model):
    """A named part of a drawn area: the ground that is nearest on foot to its marks, as far as the doors."""

    name: Name
    """As in "You are in NAME"."""
    description: Text = ""
    """What `look` says there."""
    marks: Name
    """The characters of the map from which it spreads."""
    scenery: Scenery = Field(default_factory=dict)
    """What can be examined there, by name, as in `scenery."stuffed pike" = "It looks surprised."`."""
    notice_board: bool = False
    """Whether players can read a server's notice board there. If no room has it, they can in any safe place."""


@known_as("area")
class Area(Definition):
    """A place. With a `map` it is drawn, and with a `region` it is generated. `[town.ID]` is one that is safe."""

    can_be_renamed: ClassVar[bool] = False

    name: Name
    """As in "You are in NAME"."""
    description: Text = ""
    """What `look` says, outside any room. A generated area with none has its region's."""
    scenery: Scenery = Field(default_factory=dict)
    """What can be examined from anywhere in it, by name."""
    safe: bool | None = None
    """Whether nothing can be harmed here. Heroes then know the whole map, rest freely and pass through each other."""
    depth: Depth | None = None
    """How dangerous its first floor is. Each floor below is one deeper. By default 0 if it is safe, and otherwise 1."""
    light: Lighting | None = None
    """Whether all is lit, or only what shines. In gloom, lamps reach half as far. By default, its region's."""
    refuge: bool = False
    """A hero who outlives its death wakes in the last refuge that it visited, or else at the start."""
    private: bool | None = None
    """Whether each delve has its own copy of it. By default it has, unless it is safe."""
    restocks: bool = True
    """Whether a server fills it up again. A safe place, and a delve's copy, never are."""
    borrows: tuple[Borrowed, ...] = ("monster", "item", "fixture", "person", "vault")
    """What is found here too, of all that is found at the same depth with no area named."""

    map: DrawnMap = ""
    """Rows of characters, walled all round. `@` is where heroes arrive, and a space is outside it."""
    legend: Legend = Field(default_factory=dict)
    """What each character stands for. `inherit = "drawn"` gives the usual ones."""
    spots: dict[Name, Glyph] = Field(default_factory=dict)
    """Names for characters of the map, by which links, people and `goto` refer to them."""
    rooms: Annotated[dict[Name, Room], Field(max_length=200)] = Field(default_factory=dict)
    """Its named parts."""

    region: Annotated[str, Ref("region")] | None = None
    """The style of its floors. The main descent may have none, and is then made of the regions that have `depths`."""
    floors: Annotated[int, Field(ge=1, le=MAX_FLOORS)] = 1
    """How many it has in that style, joined by stairs."""
    size: tuple[int, int] = GENERATED_SIZE
    """The width and the height of each, from 40 by 20 to 256 by 128. The region's numbers are for each 64 by 32."""

    @property
    def is_safe(self) -> bool:
        return self.section == "town" if self.safe is None else self.safe

    @property
    def is_private(self) -> bool:
        return not self.is_safe if self.private is None else self.private

    @property
    def first_depth(self) -> int:
        return int(not self.is_safe) if self.depth is None else self.depth

    @property
    def dimensions(self) -> tuple[int, int]:
        """The width and the height of each of its floors."""
        return drawn_size(self.map) if self.map else self.size

    def cells_of(self, spot: str) -> tuple[Cell, ...]:
        """Return the cells of one of its spots, in reading order."""
        return marked_cells(self.map)[self.spots[spot]]

    def why_no_spot(self, spot: str) -> str | None:
        """Return a sentence that says that it has no such spot, or None if it has."""
        if spot in self.spots:
            return None
        known = f" Its spots are {', '.join(self.spots)}." if self.spots else ""
        return f'"{self.id}" has no spot "{spot}".{suggest(spot, self.spots) or known}'

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        game = campaign(catalog)
        if self.map and self.region:
            yield ("region",), "give either a map or a region, not both"
        elif self.map:
            yield from self._drawing_faults(catalog)
        elif not self.region and self.id != game.descent:
            yield (), "it needs a `map`, to be drawn, or a `region`, to be generated"
        elif self.spots or self.rooms:
            yield ("spots" if self.spots else "rooms",), "only an area with a `map` can have these"
        elif not floors_of(catalog, self.id):
            yield (), "no region has `depths`, so it has no floors; give it a `region`"
        if self.floors > 1 and not self.region:
            yield ("floors",), "only an area with a `region` has several; join drawn areas with links"
        width, height = self.size
        if self.map and self.size != GENERATED_SIZE:
            yield ("size",), "a drawn area is the size of its `map`"
        elif not (MIN_GENERATED_WIDTH <= width <= MAX_AREA_WIDTH and MIN_GENERATED_HEIGHT <= height <= MAX_AREA_HEIGHT):
            least, most = [MIN_GENERATED_WIDTH, MIN_GENERATED_HEIGHT], [MAX_AREA_WIDTH, MAX_AREA_HEIGHT]
            yield ("size",), f"give a width and a height, from {least} to {most}"
        if self.first_depth + self.floors - 1 > MAX_DEPTH:
            yield ("floors",), f"its last floor would lie below depth {MAX_DEPTH}"
        if self.id == game.descent and (self.map or self.first_depth != 1):
            yield (), "it is the game's `descent`, so it must be generated, and begin at depth 1"

    def _drawing_faults(self, catalog: Catalog) -> Iterator[Fault]:
        if faults := list(drawn_map_faults(self.map, self.legend, MAX_AREA_WIDTH, MAX_AREA_HEIGHT)):
            yield from faults
            return
        marks = marked_cells(self.map)
        tiles = {mark: catalog.get(Tile, self.legend[mark].tile) for mark in marks}
        drawn = {cell for cells in marks.values() for cell in cells}
        inner = marks.keys() - {START_MARK, *self.spots.values()}  # Those may be in the outer wall, as a link's door.
        floor = (cell for mark in inner if tiles[mark].walkable for cell in marks[mark])
        for y in sorted({cell[1] for cell in floor if any(add(cell, step) not in drawn for step in STEPS[:4])}):
            yield ("map", y), "the edge must be wall all round, and this row leaves a gap in it"
        if len({tile.id for tile in tiles.values()}) > MAX_TILES:
            yield ("legend",), f"one map may use {MAX_TILES} different tiles at most"
        if START_MARK not in tiles:
            yield ("map",), f'it needs an "{START_MARK}", where heroes arrive'
        for spot, mark in self.spots.items():
            if mark not in marks:
                yield ("spots", spot), f'there is no "{mark}" on the map'
        yield from wire_faults(self.map, self.legend)


class Floor(NamedTuple):
    """One floor of an area, as the packs describe it. A drawn area has one."""

    area: Area
    number: int  # Counted from 1 within its area.
    depth: int
    region: str  # The id of its style. For a drawn area, that of the area.
    name: str
    description: str
    light: Lighting

    def address(self, instance: str = COMMON_WORLD) -> Address:
        """Return where it is for someone who comes from `instance`. All delves share an area that is not private."""
        return Address(instance if self.area.is_private else COMMON_WORLD, self.area.id, self.number)


def _floors_by_area(catalog: Catalog) -> Mapping[str, tuple[Floor, ...]]:
    regions = {region.id: region for region in catalog.section_by_name("region")}
    ranked = sorted((region for region in regions.values() if region.depths), key=lambda region: region.depths)

    def floors(area: Area) -> Iterator[Floor]:
        if area.map:
            yield Floor(area, 1, area.first_depth, area.id, area.name, area.description, area.light or "lit")
        elif area.region:
            style = regions[area.region]
            description, light = area.description or style.description, area.light or style.light
            for above in range(area.floors):
                yield Floor(area, above + 1, area.first_depth + above, area.region, area.name, description, light)
        else:
            for region in ranked:
                for depth in range(region.depths[0], min(region.depths[1], MAX_DEPTH) + 1):
                    light = area.light or region.light
                    yield Floor(area, depth, depth, region.id, region.name, region.description, light)

    # Asked for by section, so that the checks which need a faulty area are skipped, and don't call it missing.
    areas = [*catalog.section_by_name("area"), *catalog.section_by_name("town")]
    return {area.id: tuple(floors(area)) for area in sorted(areas, key=lambda area: area.id)}


def floors_of(catalog: Catalog, area: str | None) -> tuple[Floor, ...]:
    """Return an area's floors from the top, or none if there is no such area."""
    return catalog.derived(_floors_by_area).get(area or "", ())


def every_floor(catalog: Catalog) -> list[Floor]:
    """Return the floors of every area, in the order of the areas' ids."""
    return [floor for floors in catalog.derived(_floors_by_area).values() for floor in floors]


def floor_at(catalog: Catalog, address: Address) -> Floor | None:
    """Return the floor that an address names, or None if the packs no longer have it."""
    floors = floors_of(catalog, address.area)
    return floors[address.floor - 1] if address.floor <= len(floors) else None


def floor_of(zone: Zone) -> Floor:
    """Return the floor that a zone is. One that has heroes in it always exists."""
    return floors_of(zone.catalog, zone.place.address.area)[zone.place.address.floor - 1]


def starting_floor(catalog: Catalog) -> Floor:
    return floors_of(catalog, campaign(catalog).start)[0]


def deepest(catalog: Catalog) -> int:
    """Return the depth of the main descent's last floor, or 0 if the game has no main descent."""
    return len(floors_of(catalog, campaign(catalog).descent))


def is_descent(catalog: Catalog, area: str) -> bool:
    return area == campaign(catalog).descent


def find_floor(catalog: Catalog, area: str | None, depth: int | None, *, last: bool = False) -> Floor:
    """Return the floor that a pack or a command names, or raise `MudError` with the reason that there is none.

    With no area it is one of the main descent, or the start for depth 0. With no depth it is the first, or the `last`.
    """
    if area is None and depth == 0:
        return starting_floor(catalog)
    if area is None and not campaign(catalog).descent:
        raise MudError("This game has no main descent, so name an area.")
    if not (floors := floors_of(catalog, area or campaign(catalog).descent)):
        raise MudError(f'There is no area "{area}".{suggest(area or "", catalog.all(Area))}')
    top, bottom = floors[0].depth, floors[-1].depth
    if depth is None:
        return floors[-1 if last else 0]
    if top <= depth <= bottom:
        return floors[depth - top]
    if area is None:
        raise MudError(f"There is no depth {depth}. The main descent goes from 1 to {bottom}.")
    span = f"Choose from {top} to {bottom}." if top < bottom else f"Its one floor is at depth {top}."
    raise MudError(f'"{area}" has no depth {depth}. {span}')


def floor_name_faults(catalog: Catalog, area: str | None, depth: int | None) -> Iterator[Fault]:
    """Yield a fault if a table's `area` and `depth` name no floor."""
    if area is None and depth is None:
        yield (), "give a `depth` of the main descent, or an `area`"
        return
    if area:
        catalog.get(Area, area)  # It raises if the area is unknown or unsound, which is reported in its own place.
    try:
        find_floor(catalog, area, depth)
    except MudError as error:
        yield ("depth",), str(error)


def describe_floor(catalog: Catalog, floor: Floor) -> str:
    """Return a floor's name for players: "depth 3", "the crypt, depth 3", or the name of an area of one floor."""
    if is_descent(catalog, floor.area.id):
        return f"depth {floor.depth}"
    return f"{floor.name}, depth {floor.depth}" if floor.area.floors > 1 else floor.name


def locate_floor(catalog: Catalog, floor: Floor) -> str:
    """Return a phrase such as "on depth 3" or "in the crypt, depth 3"."""
    return f"{'on' if is_descent(catalog, floor.area.id) else 'in'} {describe_floor(catalog, floor)}"


def belongs_on(catalog: Catalog, floor: Floor, what: str, area: AreaId | None) -> bool:
    """Return whether a kind or a vault that names `area` may be in this floor's area. `what` is its section."""
    if area:
        return area == floor.area.id
    return is_descent(catalog, floor.area.id) or what in floor.area.borrows


def register(registry: Registry) -> None:
    registry.section("area", Area)
    registry.section("town", Area)
