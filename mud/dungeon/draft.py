"""A Draft: a floor while it is being made."""

import numpy as np

from mud.content.catalog import Catalog
from mud.core.rng import Rng
from mud.dungeon.area import EVERYWHERE, HEIGHT, INSIDE, WIDTH, Area, as_mask, cell_of
from mud.dungeon.plan import Plan, Spawn
from mud.rules.tiles import Tile


class Draft:
    def __init__(self, catalog: Catalog, rng: Rng, depth: int, rock: str) -> None:
        self.catalog, self.rng, self.depth = catalog, rng, depth
        self.free = INSIDE  # What may still be dug or covered: all but the vaults and the stairs.
        self.safe: Area = 0  # What can be walked on without harm.
        self.taken: Area = 0  # Where something stands.
        self.start: Area = 0
        self.goal: Area = 0
        self.spawns: list[Spawn] = []
        self._layers = {rock: EVERYWHERE}

    def where(self, tile: str) -> Area:
        return self._layers.get(tile, 0)

    def paint(self, area: Area, tile: str) -> None:
        rest = ~area
        for id in self._layers:
            self._layers[id] &= rest
        self._layers[tile] = self.where(tile) | area
        self.safe = self.safe | area if self.catalog.get(Tile, tile).is_safe else self.safe & rest

    def put(self, kind: str, spot: Area, *tags: str) -> None:
        self.spawns.append(Spawn(kind, cell_of(spot), tags))
        self.taken |= spot

    def plan(self, name: str, region: str, width: int = WIDTH, height: int = HEIGHT) -> Plan:
        palette = tuple(sorted(tile for tile, area in self._layers.items() if area))
        cells = np.zeros((HEIGHT, WIDTH), np.uint8)
        for index, tile in enumerate(palette):
            cells[as_mask(self._layers[tile])] = index
        start, goal = cell_of(self.start), cell_of(self.goal)
        return Plan(name, region, palette, cells[:height, :width].copy(), start, goal, tuple(self.spawns))
