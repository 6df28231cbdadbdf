"""The working state that the stages of floor generation share."""

from dataclasses import replace

import numpy as np

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.rng import Rng
from mud.dungeon.cellset import EVERYWHERE, HEIGHT, INSIDE, WIDTH, CellSet, as_mask, cell_of
from mud.dungeon.plan import FloorPlan, Spawn
from mud.rules.areas import Floor
from mud.rules.tiles import Tile


class FloorDraft:
    """A floor while it is being made: its tiles and spawns so far, and the sets of cells that later stages need."""

    def __init__(self, catalog: Catalog, rng: Rng, floor: Floor, rock: str) -> None:
        self.catalog, self.rng, self.floor, self.depth = catalog, rng, floor, floor.depth
        self.editable = INSIDE  # What may still be dug or covered: all but the vaults and the stairs.
        self.porches: CellSet = 0  # The cells outside the vaults' entrances, which must stay joined to the rest.
        self.arena: CellSet = 0  # Open ground round a boss, which no lake may cover.
        self.safe: CellSet = 0  # What can be walked on without harm.
        self.hazards: CellSet = 0  # What can be walked on, but not without harm.
        self.guards: CellSet = 0  # Where the vaults' monsters are.
        self.keys: list[str] = []  # The fixtures that the vaults' locks call for.
        self.occupied: CellSet = 0  # Where something stands.
        self.start: CellSet = 0
        self.goal: CellSet = 0
        self.spawns: list[Spawn] = []
        self._layers = {rock: EVERYWHERE}  # The cells of each tile, by its id.

    @property
    def ground(self) -> CellSet:
        """The safe cells outside the vaults."""
        return self.safe & self.editable

    def cells_of(self, tile: str) -> CellSet:
        return self._layers.get(tile, 0)

    def paint(self, area: CellSet, tile: str) -> None:
        """Set every cell of an area to a tile."""
        rest = EVERYWHERE ^ area
        for id in self._layers:
            self._layers[id] &= rest
        self._layers[tile] = self.cells_of(tile) | area
        made_of = self.catalog.get(Tile, tile)
        self.safe = self.safe | area if made_of.is_safe else self.safe & rest
        self.hazards = self.hazards | area if made_of.hazard else self.hazards & rest

    def add_spawn(self, kind: str, spot: CellSet, *components: object, tags: tuple[str, ...] = ()) -> None:
        if not spot:
            raise MudError(f"There is no room for {kind} at depth {self.depth}. Put fewer things there.")
        self.spawns.append(Spawn(kind, cell_of(spot), tags, components))
        self.occupied |= spot

    def to_plan(self, spare: CellSet) -> FloorPlan:
        """Return the finished floor. `spare` is where links may go."""
        palette = tuple(sorted(tile for tile, area in self._layers.items() if area))
        cells = np.zeros((HEIGHT, WIDTH), np.uint8)
        for index, tile in enumerate(palette):
            cells[as_mask(self._layers[tile])] = index
        plan = FloorPlan(
            self.floor.name, self.floor.region, palette, cells, cell_of(self.start), cell_of(self.goal), ()
        )
        return replace(
            plan, spawns=tuple(self.spawns), spare=tuple((x, y) for y, x in np.argwhere(as_mask(spare)).tolist())
        )
