"""How brightly each cell in sight is lit, by the hero's lamp and by glowing tiles. Only drawing depends on it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from mud.grid.geometry import Cell
from mud.grid.sight import MAX_SIGHT, Sight
from mud.rules.terrain.glow import GlowPart
from mud.rules.zone import Zone
from mud.view.view import View

LEVELS = 8  # Of light. 0 is out of sight, and the last is beside a lamp.


def glow_in_sight(view: View) -> NDArray[np.intp]:
    """Return the light of glowing tiles over `view.sight.window`, with 0 wherever the hero can't see."""
    sight = view.sight
    return np.where(sight.mask, view._zone.cache(_GlowCache).levels()[sight.window], 0)


def glow_of_safe_place(view: View) -> NDArray[np.intp]:
    """Return the light of glowing tiles over the whole map of a safe place, all of which a hero knows."""
    if not view.place.safe:
        raise ValueError("Only a safe place is known whole. Use glow_in_sight.")
    return view._zone.cache(_GlowCache).levels()


def light_around(cell: Cell, radius: int, sight: Sight) -> NDArray[np.intp]:
    """Return the light of a lamp at `cell` over `sight.window`, with 0 wherever it can't be seen from there."""
    (rows, columns), (height, width) = sight.window, sight.mask.shape
    glow = _halo(radius)[rows.start - cell[1] + MAX_SIGHT :, columns.start - cell[0] + MAX_SIGHT :]
    return np.where(sight.mask, glow[:height, :width], 0)


@cache
def _halo(radius: int) -> NDArray[np.intp]:
    """Return the levels around a lamp that stands at [MAX_SIGHT, MAX_SIGHT]. None is below 1."""
    y, x = np.ogrid[-MAX_SIGHT : MAX_SIGHT + 1, -MAX_SIGHT : MAX_SIGHT + 1]
    nearness = np.clip(1 - (np.hypot(x, y) - 1) / radius, 0, 1)
    levels: NDArray[np.intp] = 1 + np.rint(nearness * (LEVELS - 2)).astype(np.intp)
    return levels


class _GlowCache:
    """The light of one zone's glowing tiles. All who are there share it, until the ground changes."""

    def __init__(self, zone: Zone) -> None:
        self._ground, self._version = zone.ground, -1
        self._levels = np.zeros(zone.ground.cells.shape, np.intp)

    def levels(self) -> NDArray[np.intp]:
        if self._version != self._ground.version:
            self._version = self._ground.version
            self._relight()
        return self._levels

    def _relight(self) -> None:
        ground, levels = self._ground, self._levels
        levels.fill(0)
        for index, tile in enumerate(ground.tiles):
            if glow := tile.part(GlowPart):
                for y, x in np.argwhere(ground.cells == index).tolist():
                    sight = ground.sight_lines.sight((x, y), glow.radius)
                    levels[sight.window] = np.maximum(levels[sight.window], light_around((x, y), glow.radius, sight))
