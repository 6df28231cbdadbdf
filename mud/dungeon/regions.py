"""Regions as packs define them: styles of floor, each a layout, its tiles, and numbers of things to place."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, NamedTuple

from pydantic import AfterValidator, Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Model, Name, Span, Strategy, Text
from mud.core.component import Percent
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.dungeon.cellset import CellSet
from mud.rules.areas import Lighting
from mud.rules.roles import TILES
from mud.rules.tiles import Tile, TileId
from mud.rules.zone import MAX_DEPTH

MAX_BUDGET = 100


def _within_budget(span: tuple[int, int]) -> tuple[int, int]:
    if span[1] > MAX_BUDGET:
        raise ValueError(f"a floor holds at most {MAX_BUDGET} of these")
    return span


Budget = Annotated[Span, AfterValidator(_within_budget)]  # How many of something one floor gets.


class Sketch(NamedTuple):
    """The bare architecture that a layout draws. Its parts need not be joined yet."""

    floor: CellSet
    doors: CellSet = 0
    heart: CellSet = 0  # Its grandest place, if it has one. A region's last floor has its goal there.


@known_as("layout")
class Layout(Strategy):
    """The base of the styles of architecture that a region can choose."""

    chosen_by: ClassVar[str] = "style"

    def sketch(self, rng: Rng, space: CellSet) -> Sketch:
        """Draw a floor that lies within `space`."""
        raise NotImplementedError


class Palette(Model):
    """The tiles that a region is built of. A vault that names one of these tiles gets the region's in its place."""

    floor: TileId = TILES.floor
    """Open ground."""
    wall: TileId = TILES.wall
    """Whatever is not dug."""
    door: TileId = TILES.door
    """Between rooms."""
    secret_door: TileId = TILES.secret_door
    """It should look just like the wall."""
    stairs_up: TileId = TILES.stairs_up
    """Where heroes arrive."""
    stairs_down: TileId = TILES.stairs_down
    """The way on."""

    def substitute(self, tile: str) -> str:
        """Return the region's own version of a tile such as "wall", or any other tile as it is."""
        role = _ROLES_BY_TILE.get(tile)
        return str(getattr(self, role)) if role else tile

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        for key, tile in self:
            must_block = Palette.model_fields[key].default in (TILES.wall, TILES.secret_door)
            if catalog.get(Tile, tile).is_safe == must_block:
                yield (key,), f'"{tile}" {"must not" if must_block else "must"} be safe to walk on'


_ROLES_BY_TILE = {field.default: role for role, field in Palette.model_fields.items()}


class Patch(Model):
    """A patch laid over the architecture. Grass covers floor, a kind of wall covers wall, and a lake covers both."""

    tile: TileId
    """What it is made of."""
    count: Budget = (1, 1)
    """How many on each floor."""
    size: Span = (20, 40)
    """About how many cells each covers."""
    rim: TileId | None = None
    """What the floor round it becomes."""
    bridge: TileId = TILES.bridge
    """What crosses it, where it would cut the way or make it long."""
    inset: bool = False
    """It fills one room to within a cell of the walls, like a carpet. `size` is then the sizes that will do."""
    depths: Span = (0, MAX_DEPTH)
    """The depths at which it is laid, if not all of the region's."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        for key, tile in (("rim", self.rim), ("bridge", self.bridge)):
            if tile and not catalog.get(Tile, tile).is_safe:
                yield (key,), f'"{tile}" must be safe to walk on'


@known_as("region")
class Region(Definition):
    """A style of generated floors. An area chooses one, or it is a stretch of the main descent, by its `depths`."""

    name: Name
    """As in "You are in NAME"."""
    description: Text = ""
    """What `look` says there."""
    depths: Span | None = None
    """Its first depth and its last in the main descent. Together, these must cover each from 1 to the last, once."""
    light: Lighting = "lit"
    """Whether all of it is lit, or only what shines. In gloom, lamps reach half as far."""
    layout: Layout
    """Its architecture."""
    tiles: Palette = Palette()
    """The tiles that it is built of."""
    doors: Percent = 80
    """How many of its doorways have a door."""
    patches: Annotated[tuple[Patch, ...], Field(max_length=30)] = ()
    """Lakes, grass and the like, laid in this order."""
    vaults: Budget = (1, 2)
    """How many on each floor, if there is room."""
    secret_doors: Budget = (0, 1)
    """How many, not counting those of vaults. They are only ever short cuts."""
    monsters: Budget = (8, 11)
    """How many on each floor, not counting those of vaults."""
    items: Budget = (4, 6)
    """How many on each floor, not counting those of vaults."""
    traps: Budget = (1, 3)
    """How many on each floor, not counting those of vaults."""
    fixtures: Budget = (0, 2)
    """How many other fixtures, such as chests and shrines."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.depths is None:
            return
        top, bottom = self.depths
        others = {each.id: each.depths for each in catalog.all(Region).values() if each.depths and each is not self}
        if top < 1 or bottom > MAX_DEPTH:
            yield ("depths",), f"depths go from 1 to {MAX_DEPTH}"
        elif clash := [id for id, depths in others.items() if depths[0] <= top <= depths[1]]:
            yield ("depths",), f'depth {top} is also in the region "{clash[0]}"; change one of them'
        elif top > 1 and not any(depths[1] == top - 1 for depths in others.values()):
            yield ("depths",), f"no region ends at depth {top - 1}, so this one can't be reached"


def register(registry: Registry) -> None:
    registry.section("region", Region)
