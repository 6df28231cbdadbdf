"""Lamplight: warm near the hero, falling off into the cold of memory. It is worked out once, as look-up tables."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mud.grid.geometry import Cell
from mud.grid.sight import MAX_SIGHT, Sight
from mud.rules.terrain.glow import GlowPart
from mud.rules.tiles import Tile
from mud.rules.zone import Zone
from mud.view.display.canvas import DIM, Rgb, rgb, style
from mud.view.screen.drawing.theme import NIGHT, Display, mix

LEVELS = 8  # 0 is memory, and the last is beside the lamp.
UNSEEN = ord(" ") | style(NIGHT, NIGHT)

_GAIN_FAR, _GAIN_NEAR = (0.80, 0.78, 0.80), (1.50, 1.30, 1.00)
_HAZE_FAR, _HAZE_NEAR = (6, 5, 6), (44, 28, 6)  # The light itself, on the ground.
_COLD, _DUSK = (0.46, 0.54, 0.80), (6, 7, 14)

_COLD_OF_256, _WATER_OF_256 = (95, 95, 135), (0, 0, 95)


class TilePaint(NamedTuple):
    char: str
    colour: Rgb
    background: Rgb
    fades: float  # How far it sinks into memory.


def paint_of(tile: Tile, display: Display) -> TilePaint:
    """Stairs and doors are what a player looks for on the remembered map, so they keep more of their colour."""
    fades = 0.15 if tile.stairs else 0.6 if tile.opens_to or tile.closes_to else 1
    return TilePaint(
        display.glyph(tile.symbol or tile.glyph, tile.glyph), rgb(tile.colour), rgb(tile.background), fades
    )


def _lit(colour: Rgb, level: int, hazy: bool) -> Rgb:
    near = (level - 1) / (LEVELS - 2)
    haze = mix(_HAZE_FAR, _HAZE_NEAR, near * near) if hazy else (0, 0, 0)
    gains = [far + (close - far) * near for far, close in zip(_GAIN_FAR, _GAIN_NEAR, strict=True)]
    # A tile's own colour must still show, so the ground takes less of the lamp's than what is drawn on it.
    red, green, blue = (min(255, round(c * g + h)) for c, g, h in zip(colour, gains, haze, strict=True))
    return red, green, blue


def faded(colour: Rgb, fades: float) -> Rgb:
    grey = sum(colour) / 3
    red, green, blue = (round((grey * 0.65 + c * 0.35) * k + d) for c, k, d in zip(colour, _COLD, _DUSK, strict=True))
    return mix(colour, (red, green, blue), fades)


def _cell(paint: TilePaint, level: int, display: Display) -> int:
    char, colour, background = ord(paint.char), paint.colour, paint.background
    if not display.has_shades:
        return char | (
            style(colour, NIGHT)
            if level or paint.fades < 0.5
            else style((90, 90, 110), NIGHT, DIM * (display.colours == "none"))
        )
    if level:
        colour, paper = _lit(colour, level, False), _lit(background, level, True)
    else:
        colour, paper = faded(colour, paint.fades), faded(background, paint.fades)
    if display.colours == "256":
        # Its only dark warm colour is a red, which must mean a blow. So there the glyphs carry the warmth.
        paper = _WATER_OF_256 if level and background[2] > background[0] + 32 and paint.fades == 1 else _grey(paper)
        colour = colour if level or paint.fades < 1 else _COLD_OF_256
    return char | style(colour, paper)


def _grey(colour: Rgb) -> Rgb:
    level = sum(colour) // 4 + 4
    return level, level, level


@lru_cache(maxsize=2048)
def _in_every_light(paint: TilePaint, display: Display) -> list[int]:
    """Each floor has a palette of its own, but they are made of the same few tiles."""
    return [_cell(paint, level, display) for level in range(LEVELS)]


@lru_cache(maxsize=128)
def cell_table(paints: tuple[TilePaint, ...], display: Display) -> NDArray[np.int64]:
    """Cells, indexed by 256 times the level of light plus a value from the hero's memory."""
    cells = np.full((LEVELS, 256), UNSEEN, np.int64)
    for index, paint in enumerate(paints, 1):
        cells[:, index] = _in_every_light(paint, display)
    return cells.ravel()


@cache
def halo(radius: int) -> NDArray[np.intp]:
    """The level of light around a lamp that stands at [MAX_SIGHT, MAX_SIGHT]. It is never below 1."""
    y, x = np.ogrid[-MAX_SIGHT : MAX_SIGHT + 1, -MAX_SIGHT : MAX_SIGHT + 1]
    near = np.clip(1 - (np.hypot(x, y) - 1) / radius, 0, 1)
    levels: NDArray[np.intp] = 1 + np.rint(near * (LEVELS - 2)).astype(np.intp)
    return levels


def light_around(cell: Cell, radius: int, sight: Sight) -> NDArray[np.intp]:
    """A lamp's light over the window of what can be seen from it, and 0 where that is hidden."""
    (rows, across), (height, width) = sight.window, sight.mask.shape
    glow = halo(radius)[rows.start - cell[1] + MAX_SIGHT :, across.start - cell[0] + MAX_SIGHT :]
    return glow[:height, :width] * sight.mask


class LampLight:
    """The light of a zone's glowing tiles. It is a cache, shared by all who are there."""

    def __init__(self, zone: Zone) -> None:
        self._ground, self._version = zone.ground, -1
        self._levels = np.zeros(zone.ground.cells.shape, np.intp)

    def levels(self) -> NDArray[np.intp]:
        ground, levels = self._ground, self._levels
        if self._version != ground.version:
            self._version = ground.version
            levels.fill(0)
            for index, tile in enumerate(ground.tiles):
                if glow := tile.part(GlowPart):
                    for y, x in np.argwhere(ground.cells == index).tolist():
                        sight = ground.optics.sight((x, y), glow.radius)
                        levels[sight.window] = np.maximum(
                            levels[sight.window], light_around((x, y), glow.radius, sight)
                        )
        return levels
