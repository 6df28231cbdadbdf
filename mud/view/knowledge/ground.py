"""The ground in sight that makes a difference to a step or a spell: what burns, soaks, harms or bars the way."""

from typing import NamedTuple

import numpy as np

from mud.grid.geometry import Cell, squared_distance
from mud.rules.perception.light import GlowPart
from mud.rules.terrain.fire import Burns
from mud.rules.tiles import Tile
from mud.view.view import View


class GroundInSight(NamedTuple):
    """All the cells in sight that hold one sort of ground, flame or gas."""

    name: str
    cells: list[Cell]  # Nearest first.
    harmful: bool
    burns: bool = False


def matters(tile: Tile) -> bool:
    """Return whether a tile behaves as anything but a floor, a wall, a door or stairs."""
    if tile.stairs or tile.opens_to or tile.closes_to:
        return False
    is_obstacle = tile.transparent and not tile.walkable
    hides = tile.walkable and not tile.transparent
    return bool(tile.hazard or is_obstacle or hides or tile.parts.keys() - {GlowPart.key})


def notable_tile(view: View, cell: Cell) -> Tile | None:
    """Return the tile that the hero knows a cell to have, if it `matters`."""
    tile = view.tile(cell)
    return tile if tile and matters(tile) else None


def patches(view: View, *, plain_too: bool = False) -> list[GroundInSight]:
    """List the flames, gases and notable ground in sight, nearest first. `plain_too` adds floors, walls and so on."""
    found: dict[str, GroundInSight] = {}
    for overlay in view.overlays:
        found.setdefault(overlay.name, GroundInSight(overlay.name, [], overlay.harmful)).cells.append(overlay.cell)
    rows, columns = view.sight.window
    codes = np.where(view.sight.mask, view.memory[rows, columns], 0)
    for code in sorted(set(codes[codes > 0].tolist())):
        tile = view.palette[code - 1]
        if plain_too or matters(tile):
            patch = found.setdefault(
                tile.name, GroundInSight(tile.name, [], bool(tile.hazard), tile.part(Burns) is not None)
            )
            patch.cells.extend((columns.start + x, rows.start + y) for y, x in np.argwhere(codes == code).tolist())
    for patch in found.values():
        patch.cells.sort(key=lambda cell: squared_distance(view.cell, cell))
    return sorted(found.values(), key=lambda patch: squared_distance(view.cell, patch.cells[0]))
