"""Regions: runs of floors that share a layout, a palette and budgets."""

from typing import ClassVar, NamedTuple

from mud.content.catalog import Catalog
from mud.content.model import Definition, Model, Name, Span, Strategy, Text
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.dungeon.area import Area
from mud.rules.tiles import TileId


class Sketch(NamedTuple):
    """Bare architecture. Its parts need not be joined yet."""

    floor: Area
    doors: Area = 0


class Layout(Strategy):
    chosen_by: ClassVar[str] = "style"

    def sketch(self, rng: Rng, space: Area) -> Sketch:
        """Draws a floor that lies within `space`."""
        raise NotImplementedError


class Palette(Model):
    floor: TileId = "floor"
    wall: TileId = "wall"
    door: TileId = "door"
    stairs_up: TileId = "stairs_up"
    stairs_down: TileId = "stairs_down"


class Region(Definition):
    name: Name
    """As in "You are in NAME"."""
    description: Text = ""
    depths: Span
    layout: Layout
    tiles: Palette = Palette()
    monsters: Span = (8, 11)
    """How many on each floor, not counting those of vaults."""
    items: Span = (4, 6)
    fixtures: Span = (3, 5)
    """How many traps, chests and the like."""


def region_at(catalog: Catalog, depth: int) -> Region:
    for region in catalog.all(Region).values():
        if region.depths[0] <= depth <= region.depths[1]:
            return region
    raise MudError(f"There is no depth {depth}. Choose from 0 (the town) to {deepest(catalog)}.")


def deepest(catalog: Catalog) -> int:
    return max((region.depths[1] for region in catalog.all(Region).values()), default=0)


def register(registry: Registry) -> None:
    registry.section("region", Region)
