"""Changing tiles in play, without ever cutting a safe route between two cells. So the way down always stays open."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import Annotated, Literal

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.grid.geometry import Cell
from mud.rules.effects.base import Effect, Impact
from mud.rules.movement.ways import way_at
from mud.rules.sides import Maker, spared
from mud.rules.space import change_tile, entities_at
from mud.rules.terrain.hazards import side_neighbours
from mud.rules.tiles import MAX_PALETTE, Tile, TileId
from mud.rules.turns import Ready
from mud.rules.zone import Zone

NO_ONE = Maker()


def flood_outward(zone: Zone, origin: Cell, through: Callable[[Cell], bool]) -> Iterator[tuple[Cell, int]]:
    """Yield `origin`, then each cell joined to it by straight steps that `through` allows, with its distance."""
    queue, seen = deque([(origin, 0)]), {origin}
    while queue:
        cell, distance = queue.popleft()
        yield cell, distance
        for side in side_neighbours(zone, cell):
            if side not in seen and through(side):
                seen.add(side)
                queue.append((side, distance + 1))


def flood_within(zone: Zone, origin: Cell, through: Callable[[Cell], bool], reach: int) -> list[Cell]:
    """Return the cells of `flood_outward` that are at most `reach` steps away."""
    if reach == 0:
        return [origin]
    return [cell for cell, _ in takewhile(lambda found: found[1] <= reach, flood_outward(zone, origin, through))]


def reshape(zone: Zone, cell: Cell, tile: str, maker: Maker = NO_ONE) -> bool:
    """Change a tile, unless that would strand or bury something. Return whether it was changed."""
    if allowed := _can_reshape(zone, cell, tile, maker):
        change_tile(zone, cell, tile)
    return allowed


def _can_reshape(zone: Zone, cell: Cell, tile: str, maker: Maker) -> bool:
    ground = zone.ground
    old, new = ground.tile(cell), zone.catalog.get(Tile, tile)
    on_edge = len(side_neighbours(zone, cell)) < 4
    if zone.place.safe or old.stairs or way_at(zone, cell) or on_edge or len(ground.tiles) >= MAX_PALETTE:
        return False
    if not new.is_safe:
        # A pit may open under a creature, unless its maker spares that creature. Nothing else may be covered.
        here = entities_at(zone, cell)
        if here and (not new.walkable or any(not zone.has(e, Ready) or spared(zone, maker, e) for e in here)):
            return False
        if old.is_safe and _is_only_route(zone, cell):
            return False
    if new.walkable and not old.is_safe:
        return any(ground.tile(side).is_safe for side in side_neighbours(zone, cell))
    return True


def _is_only_route(zone: Zone, cell: Cell) -> bool:
    """Return whether losing this cell would part its neighbours, or cut off a door, the start or the goal."""

    def is_other_ground(other: Cell) -> bool:
        return other != cell and zone.ground.tile(other).is_safe

    sides = [side for side in side_neighbours(zone, cell) if is_other_ground(side)]
    if cell in (zone.place.start, zone.place.goal) or not sides:
        return True
    if any(zone.ground.tile(side).is_way and not is_other_ground(side) for side in side_neighbours(zone, cell)):
        return True
    unreached = set(sides)
    for reached, _ in flood_outward(zone, sides[0], is_other_ground):
        unreached.discard(reached)
        if not unreached:
            return False
    return True


class Reshape(Effect):
    """An effect that changes tiles: it floods, grows grass, opens a chasm or digs. It never cuts a route."""

    key = "reshape"
    reach = "cells"
    tile: TileId
    """What they become."""
    radius: Annotated[int, Field(ge=0, le=8)] = 0
    """How many steps it spreads over the ground from each cell."""
    over: Literal["ground", "walls", "hazards"] = "ground"
    """What it replaces. Doors, gates and stairs are never replaced."""

    def _covers(self, zone: Zone, cell: Cell) -> bool:
        tile = zone.ground.tile(cell)
        if tile.is_way:
            return False
        if tile.is_safe:
            return self.over == "ground"
        return self.over == ("hazards" if tile.walkable else "walls")

    def apply(self, zone: Zone, impact: Impact) -> None:
        for cell in flood_within(zone, impact.cell, partial(self._covers, zone), self.radius):
            if self._covers(zone, cell):
                reshape(zone, cell, self.tile, impact.maker)

    def is_futile(self, zone: Zone, impact: Impact) -> bool:
        return not (self._covers(zone, impact.cell) and _can_reshape(zone, impact.cell, self.tile, impact.maker))

    def describe(self, catalog: Catalog) -> str:
        return f"turns {self.over} to {catalog.get(Tile, self.tile).name}"


def register(registry: Registry) -> None:
    registry.strategy(Effect, Reshape)
