"""Changing the ground in play. Cells that one could walk between in safety always stay so, which keeps the way down."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Annotated, Literal

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.grid.geometry import Cell
from mud.rules.effects.base import Effect, Impact
from mud.rules.sides import Maker, spared
from mud.rules.space import change_tile, entities_at
from mud.rules.terrain.hazards import side_neighbours
from mud.rules.tiles import MAX_PALETTE, Tile, TileId
from mud.rules.turns import Ready
from mud.rules.zone import Zone

NO_ONE = Maker()


def flood_outward(zone: Zone, origin: Cell, through: Callable[[Cell], bool]) -> Iterator[tuple[Cell, int]]:
    """`origin` and the cells joined to it side by side, nearest first, each with its distance."""
    queue, seen = deque([(origin, 0)]), {origin}
    while queue:
        cell, distance = queue.popleft()
        yield cell, distance
        for side in side_neighbours(zone, cell):
            if side not in seen and through(side):
                seen.add(side)
                queue.append((side, distance + 1))


def flood_within(zone: Zone, origin: Cell, through: Callable[[Cell], bool], reach: int) -> list[Cell]:
    return [cell for cell, _ in takewhile(lambda found: found[1] <= reach, flood_outward(zone, origin, through))]


def reshape(zone: Zone, cell: Cell, tile: str, maker: Maker = NO_ONE) -> bool:
    """Changes a tile unless that would strand or bury something, and returns whether it did."""
    ground = zone.ground
    old, new = ground.tile(cell), zone.catalog.get(Tile, tile)
    on_edge = len(side_neighbours(zone, cell)) < 4
    if zone.place.safe or old.stairs or on_edge or len(ground.tiles) >= MAX_PALETTE:
        return False
    if not new.is_safe:
        # A creature may have the floor taken from under it, but not by another player; things never may.
        here = entities_at(zone, cell)
        if here and (not new.walkable or any(not zone.has(e, Ready) or spared(zone, maker, e) for e in here)):
            return False
        if old.is_safe and _is_needed(zone, cell):
            return False
    if new.walkable and not old.is_safe and not any(ground.tile(side).is_safe for side in side_neighbours(zone, cell)):
        return False
    change_tile(zone, cell, tile)
    return True


def _is_needed(zone: Zone, cell: Cell) -> bool:
    """Whether there is no other way between the cells round this one, or to something that stands in a wall."""

    def other_ground(other: Cell) -> bool:
        return other != cell and zone.ground.tile(other).is_safe

    sides = [side for side in side_neighbours(zone, cell) if other_ground(side)]
    if cell in (zone.place.start, zone.place.goal) or not sides:
        return True
    if any(zone.ground.tile(side).is_way and not other_ground(side) for side in side_neighbours(zone, cell)):
        return True
    unmet = set(sides)
    for reached, _ in flood_outward(zone, sides[0], other_ground):
        unmet.discard(reached)
        if not unmet:
            return False
    return True


class Reshape(Effect):
    """Changes tiles: floods, grows grass, opens a chasm, digs. It leaves alone any cell that the way on depends on."""

    key = "reshape"
    reach = "cells"
    tile: TileId
    """What they become."""
    radius: Annotated[int, Field(ge=0, le=8)] = 0
    """How many steps it spreads over the ground from each cell."""
    over: Literal["ground", "walls", "hazards"] = "ground"
    """What it replaces. Doors, gates and stairs are never replaced."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        def covers(cell: Cell) -> bool:
            tile = zone.ground.tile(cell)
            sort = "ground" if tile.is_safe else "hazards" if tile.walkable else "walls"
            return sort == self.over and not tile.is_way

        for cell in flood_within(zone, impact.cell, covers, self.radius):
            if covers(cell):
                reshape(zone, cell, self.tile, impact.maker)

    def describe(self, catalog: Catalog) -> str:
        return f"turns {self.over} to {catalog.get(Tile, self.tile).name}"


def register(registry: Registry) -> None:
    registry.strategy(Effect, Reshape)
