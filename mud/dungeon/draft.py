"""The working state that the stages of floor generation share."""

import numpy as np

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.rng import Rng
from mud.dungeon.cellset import EVERYWHERE, HEIGHT, WIDTH, CellSet, as_mask, grown_straight
from mud.dungeon.plan import FloorPlan, Spawn
from mud.dungeon.sectors import Sector
from mud.rules.areas import Floor
from mud.rules.tiles import Tile


class FloorDraft:
    """A sector while it is being made: its tiles and spawns so far, and the sets of cells that later stages need."""

    def __init__(self, catalog: Catalog, rng: Rng, floor: Floor, rock: str, sector: Sector) -> None:
        self.catalog, self.rng, self.floor, self.depth = catalog, rng, floor, floor.depth
        self.sector = sector
        self.editable = sector.inset(1, 1)  # What may still be dug or covered: all but the vaults and the stairs.
        # The cells inside the ports and outside the vaults' entrances, which must stay joined to the rest.
        self.porches = grown_straight(sector.ports) & self.editable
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

    def roll(self, budget: tuple[int, int]) -> int:
        """Roll how many of something this sector gets."""
        return self.sector.share(self.rng.between(*budget))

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
        self.spawns.append(Spawn(kind, self.sector.on_floor(spot), tags, components))
        self.occupied |= spot

    def to_plan(self, spare: CellSet) -> FloorPlan:
        """Return the finished sector. `spare` is where links may go."""
        sector, floor = self.sector, self.floor
        window = slice(sector.first_row, sector.first_row + sector.height), slice(sector.width)
        palette = tuple(sorted(tile for tile, area in self._layers.items() if area))
        cells = np.zeros((HEIGHT, WIDTH), np.uint8)
        for index, tile in enumerate(palette):
            cells[as_mask(self._layers[tile])] = index
        start, goal = sector.on_floor(self.start), sector.on_floor(self.goal)
        ys, xs = as_mask(spare)[window].nonzero()
        room = tuple(zip((xs + sector.left).tolist(), (ys + sector.top).tolist(), strict=True))
        return FloorPlan(floor.name, floor.region, palette, cells[window], start, goal, tuple(self.spawns), spare=room)
