"""The validator for a finished `FloorPlan`. It searches as heroes explore, and uses nothing that the generator knew."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from mud.content.catalog import Catalog
from mud.dungeon.floors import plan_floor
from mud.dungeon.plan import FloorPlan, Spawn
from mud.dungeon.population import QUIET_RADIUS
from mud.grid.flood import FloodFill
from mud.grid.geometry import STEPS, Cell, add, steps_between
from mud.grid.sight import Mask
from mud.rules.areas import Floor, describe_floor, every_floor, floors_of
from mud.rules.habitat import bosses_at, counts_as
from mud.rules.kinds import Kind
from mud.rules.terrain.mechanisms import Lock, Trap, Wired, surely_opens
from mud.rules.terrain.secrets import Secret
from mud.rules.tiles import Tile


def dungeon_faults(catalog: Catalog, seed: str) -> Iterator[str]:
    """Yield a sentence for each thing that is wrong with any generated floor of one seed."""
    for floor in every_floor(catalog):
        for fault in () if floor.area.map else floor_faults(catalog, plan_floor(catalog, seed, floor), floor):
            yield f"seed {seed}, {describe_floor(catalog, floor)}: {fault}"


def floor_faults(catalog: Catalog, plan: FloorPlan, planned: Floor) -> Iterator[str]:
    """Yield a sentence for each thing on a floor that is misplaced or can't be reached."""
    floor = _PlannedFloor(catalog, plan)
    yield from _placement_faults(floor, planned)

    reached_plainly = floor.reach(avoid=[spawn.cell for spawn, kind in floor.things if kind.part(Trap) or blocks(kind)])
    if not _is_set(reached_plainly, plan.goal):
        yield "the goal can't be reached without a secret door, a gate, a trap or a hazard"
    for site in plan.sites:
        if not _is_set(reached_plainly, site.cells[0]):
            yield f"the link {site.name} can't be reached without a secret door, a gate, a trap or a hazard"
    for boss in bosses_at(catalog, planned):
        if not any(counts_as(kind) == boss.id and _is_set(reached_plainly, spawn.cell) for spawn, kind in floor.things):
            yield f"the boss {boss.id} can't be reached"

    reached = floor.open_all()
    for spawn, kind in floor.things:
        if not floor.can_touch(reached, spawn.cell):
            yield f"{kind.id} at {_format_cell(spawn.cell)} can't be reached"
        elif kind.part(Lock) and not _is_set(floor.walkable, spawn.cell):
            yield f"the key to {kind.id} at {_format_cell(spawn.cell)} does not lie before it"
    if (cut_off := np.argwhere(floor.walkable & ~floor.avoided & ~reached)).size:
        yield f"the ground at {cut_off[0][1]},{cut_off[0][0]} can't be reached"


def _placement_faults(floor: "_PlannedFloor", planned: Floor) -> Iterator[str]:
    plan = floor.plan
    if floor.walkable[[0, -1]].any() or floor.walkable[:, [0, -1]].any():
        yield "the edge of the map is open"
    if planned.number > 1 and floor.tile(plan.start).stairs != "up":
        yield "there are no stairs up at the start"
    if planned.number < len(floors_of(floor.catalog, planned.area.id)) and floor.tile(plan.goal).stairs != "down":
        yield "there must be stairs down at the goal of every floor but the last"
    for cell, count in Counter(spawn.cell for spawn in plan.spawns).items():
        if count > 1:
            yield f"{count} things stand at {_format_cell(cell)}"
    for spawn, kind in floor.things:
        tile = floor.tile(spawn.cell)
        if (not tile.is_safe or tile.is_way) and not (kind.part(Lock) and tile.is_way):
            yield f"{kind.id} stands in the {tile.name} at {_format_cell(spawn.cell)}"
        if not planned.area.map and kind.fights and steps_between(spawn.cell, plan.start) <= QUIET_RADIUS:
            yield f"{kind.id} starts within {QUIET_RADIUS} cells of the stairs up"


class _PlannedFloor:
    """A plan with masks of where one can walk, which `open_all` changes as it opens gates."""

    def __init__(self, catalog: Catalog, plan: FloorPlan) -> None:
        self.catalog, self.plan = catalog, plan
        self.tiles = [catalog.get(Tile, id) for id in plan.palette]
        self.things = [(spawn, catalog.get(Kind, spawn.kind)) for spawn in plan.spawns]
        self.walkable: Mask = np.array([tile.walkable for tile in self.tiles])[plan.cells]
        self.avoided: Mask = np.array([bool(tile.hazard) for tile in self.tiles])[plan.cells]

    def tile(self, cell: Cell) -> Tile:
        return self.tiles[int(self.plan.cells[cell[1], cell[0]])]

    def reach(self, avoid: list[Cell]) -> Mask:
        """Return the cells that can be walked to from the start, keeping off hazards and `avoid`."""
        avoided = self.avoided.copy()
        for x, y in avoid:
            avoided[y, x] = True
        return FloodFill(self.walkable, avoided, self.plan.start).everywhere()

    def can_touch(self, reached: Mask, cell: Cell) -> bool:
        return _is_set(reached, cell) or any(_is_set(reached, add(cell, step)) for step in STEPS[:4])

    def open_all(self) -> Mask:
        """Find every secret door, work each lever and lock that comes within reach, and return all that is reached."""
        self.walkable |= np.array([tile.part(Secret) is not None for tile in self.tiles])[self.plan.cells]
        fixed = [spawn.cell for spawn, kind in self.things if blocks(kind) and not kind.part(Lock)]
        self.avoided[[y for _, y in fixed], [x for x, _ in fixed]] = True
        unworked = [(spawn, kind) for spawn, kind in self.things if spawn.components]
        keys_spent: Counter[str] = Counter()
        while True:
            reached = self.reach(avoid=[])
            open_before = int(self.walkable.sum())
            keys = Counter(kind.id for spawn, kind in self.things if self.can_touch(reached, spawn.cell))
            for spawn, kind in [thing for thing in unworked if self.can_touch(reached, thing[0].cell)]:
                if lock := kind.part(Lock):
                    if keys_spent[lock.key_from] == keys[lock.key_from]:
                        continue
                    keys_spent[lock.key_from] += 1
                unworked.remove((spawn, kind))
                self._work(spawn, kind)
            if self.walkable.sum() == open_before:
                return reached

    def _work(self, spawn: Spawn, kind: Kind) -> None:
        """Open the cells that a lever or a lock is wired to."""
        for x, y in [cell for wired in spawn.components if isinstance(wired, Wired) for cell in wired.cells]:
            self.walkable[y, x] |= surely_opens(kind, self.tile((x, y)))


def blocks(kind: Kind) -> bool:
    """Return whether a kind fills its cell and never moves."""
    return not kind.acts and (kind.solid if kind.solid is not None else kind.section == "person")


def _is_set(mask: Mask, cell: Cell) -> bool:
    return bool(mask[cell[1], cell[0]])


def _format_cell(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"
