"""The shades in which the light in sight is drawn. They are finer than the levels that the rules know."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mud.grid.blocks import BLOCK_SIDE, Window, blocks_under
from mud.grid.geometry import Cell, within
from mud.grid.sight import MAX_SIGHT, Sight
from mud.rules.perception.lamps import lamp_reach, lighting_of, shining
from mud.rules.perception.light import Brightness, GlowPart, Light, LightIndex
from mud.rules.tiles import Tile
from mud.rules.zone import Zone
from mud.view.view import View

LEVELS = 8  # Of light. 0 is out of sight, and the last is beside a lamp.
DIM_SHADE = 4  # The most that a dim lamp gives.
FULL_FALLOFF = 9  # Cells over which the shades fall off round a hero who needs no lamp.

_BRIGHTEST = {"bright": LEVELS - 1, "dim": DIM_SHADE, "shut": 1}


def _moving_lights(view: View) -> list[Light]:
    """List the bright lights near the hero that are neither tiles nor heroes' lamps, such as flames and flares."""
    if not (others := view._zone.cache(LightIndex).refresh_others()):
        return []
    return [
        each
        for group in others.values()
        for each in group
        if each.level == Brightness.BRIGHT and within(view.cell, each.cell, MAX_SIGHT + each.radius)
    ]


class LightInSight(NamedTuple):
    """All that the shades in sight follow from, so that it serves as their stamp."""

    sight: Sight
    cell: Cell
    radius: int  # Of the light around the hero.
    brightest: int  # Its brightest shade.
    glow: object  # The stamp of the glowing tiles.
    moving: list[Light]


def glow_stamp(view: View) -> object:
    """Return the stamp of `glow_of_safe_place`."""
    return view._zone.cache(_GlowCache).refresh()


def light_in_sight(view: View) -> LightInSight:
    zone = view._zone
    if lighting_of(zone) == "lit":
        return LightInSight(view.sight, view.cell, FULL_FALLOFF, LEVELS - 1, glow_stamp(view), [])
    radius, brightest = max(1, lamp_reach(zone, view.hero)), _BRIGHTEST[shining(zone, view.hero)]
    return LightInSight(view.sight, view.cell, radius, brightest, glow_stamp(view), _moving_lights(view))


def shades_in_sight(view: View, light: LightInSight) -> NDArray[np.intp]:
    """Return the shade of each cell of `view.sight.window`: 0 where the hero can't see, and otherwise at least 1."""
    zone, sight = view._zone, light.sight
    halo = _halo_over(sight, light.cell, light.radius, light.brightest)
    shades = np.maximum(halo, zone.cache(_GlowCache).levels(sight.window))
    for each in light.moving:
        lit = zone.ground.sight_lines.sight(each.cell, each.radius)
        mine, theirs = sight.overlap(lit)
        shades[mine] = np.maximum(shades[mine], light_around(each.cell, max(1, each.radius), lit)[theirs])
    shades *= sight.mask
    return shades


def glow_of_safe_place(view: View, window: Window) -> NDArray[np.intp]:
    """Return the light of glowing tiles over any part of a safe place, all of which a hero knows."""
    if not view.place.safe:
        raise ValueError("Only a safe place is known whole. Use shades_in_sight.")
    return view._zone.cache(_GlowCache).levels(window)


def light_around(cell: Cell, radius: int, sight: Sight) -> NDArray[np.intp]:
    """Return the light of a lamp at `cell` over `sight.window`, with 0 wherever it can't be seen from there."""
    return _halo_over(sight, cell, radius, LEVELS - 1) * sight.mask


def _halo_over(sight: Sight, cell: Cell, radius: int, brightest: int) -> NDArray[np.intp]:
    top, left = sight.top - cell[1] + MAX_SIGHT, sight.left - cell[0] + MAX_SIGHT
    return _halo(radius, brightest)[top : top + sight.height, left : left + sight.width]


@cache
def _halo(radius: int, brightest: int) -> NDArray[np.intp]:
    """Return the levels around a lamp that stands at [MAX_SIGHT, MAX_SIGHT]. None is below 1."""
    y, x = np.ogrid[-MAX_SIGHT : MAX_SIGHT + 1, -MAX_SIGHT : MAX_SIGHT + 1]
    nearness = np.clip(1 - (np.hypot(x, y) - 1) / radius, 0, 1)
    levels: NDArray[np.intp] = np.minimum(1 + np.rint(nearness * (LEVELS - 2)).astype(np.intp), brightest)
    return levels


def _glow_of(tile: Tile) -> GlowPart | None:
    return tile.part(GlowPart)


class _GlowCache:
    """The light of one zone's glowing tiles, worked out block by block as it is asked for.

    All who are there share it, until a glowing tile or a line of sight changes.
    """

    def __init__(self, zone: Zone) -> None:
        self._ground, self._version = zone.ground, -1
        self._sources: object = None
        self._stamp = object()
        self._levels = np.zeros(zone.ground.cells.shape, np.intp)
        self._radii: dict[int, int] = {}  # Of the tiles that glow, by their index in the palette.
        self._lit: set[Cell] = set()  # The blocks whose tiles have cast their light.

    def refresh(self) -> object:
        """Forget the light if it may have changed, and return its stamp."""
        ground = self._ground
        if self._version != ground.version:
            self._version = ground.version
            glowing = np.frombuffer(ground.palette_flags(_glow_of), bool).take(ground.cells)
            sources = ground.sight_lines, glowing.tobytes(), ground.cells[glowing].tobytes()
            if sources != self._sources:
                self._sources, self._stamp, self._lit = sources, object(), set()
                glows = map(_glow_of, ground.tiles)
                self._radii = {index: glow.radius for index, glow in enumerate(glows) if glow}
                self._levels.fill(0)
        return self._stamp

    def levels(self, window: Window) -> NDArray[np.intp]:
        self.refresh()
        for block in blocks_under(window, max(self._radii.values())) if self._radii else ():
            if block not in self._lit:
                self._lit.add(block)
                self._cast_light(block)
        return self._levels[window]

    def _cast_light(self, block: Cell) -> None:
        ground, levels, left, top = self._ground, self._levels, block[0] * BLOCK_SIDE, block[1] * BLOCK_SIDE
        cells = ground.cells[top : top + BLOCK_SIDE, left : left + BLOCK_SIDE]
        codes, width = cells.tobytes(), cells.shape[1]
        for index, radius in self._radii.items():
            at = -1
            while (at := codes.find(index, at + 1)) >= 0:
                lamp = left + at % width, top + at // width
                sight = ground.sight_lines.sight(lamp, radius)
                levels[sight.window] = np.maximum(levels[sight.window], light_around(lamp, radius, sight))
