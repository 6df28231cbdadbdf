"""How light colours the map: warm near a lamp, and cold where the ground is only remembered.

Each tile's look at each level of light is worked out once, so painting the ground is one look-up in a table.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mud.rules.tiles import Tile
from mud.view.display.cells import DIM, Rgb, rgb, style
from mud.view.knowledge.light import LEVELS
from mud.view.screen.drawing.contrast import CLEAR, DIMMED, VITAL, dimmed_to, legible
from mud.view.screen.drawing.theme import NIGHT, Display, mix

UNSEEN = ord(" ") | style(NIGHT, NIGHT)
MAX_GROUND_LUMINANCE = 0.068  # Behind any tile that can be walked on, so that a marked cell stands out from it.

# What the red, green and blue of a colour are multiplied by, at the edge of the light and beside the lamp.
_GAIN_FAR, _GAIN_NEAR = (0.80, 0.78, 0.80), (1.50, 1.30, 1.00)
_HAZE_FAR, _HAZE_NEAR = (6, 5, 6), (44, 28, 6)  # Added to backgrounds: the glow of the light itself.
_COLD, _DUSK = (0.46, 0.54, 0.80), (6, 7, 14)  # The gain and the haze of remembered ground.

_COLD_OF_256, _WATER_OF_256 = (95, 95, 135), (0, 0, 95)  # The nearest that a 256-colour terminal has.
_COLD_OF_16 = (90, 90, 110)


class TilePaint(NamedTuple):
    """How a tile looks before it is lit."""

    char: str
    colour: Rgb
    background: Rgb
    fading: float  # How much of its colour it loses when it is only remembered, from 0 to 1.
    walkable: bool
    hazard: bool


def paint_of(tile: Tile, display: Display) -> TilePaint:
    # These are what a player looks for on the remembered map, so they keep more of their colour.
    if tile.stairs:
        fading = 0.15
    elif tile.hazard:
        fading = 0.4
    elif tile.opens_to or tile.closes_to:
        fading = 0.6
    else:
        fading = 1
    char = display.glyph(tile.symbol or tile.glyph, tile.glyph)
    return TilePaint(char, rgb(tile.colour), rgb(tile.background), fading, tile.walkable, bool(tile.hazard))


def _lit(colour: Rgb, level: int, hazy: bool) -> Rgb:
    near = (level - 1) / (LEVELS - 2)
    haze = mix(_HAZE_FAR, _HAZE_NEAR, near * near) if hazy else (0, 0, 0)
    gains = [far + (close - far) * near for far, close in zip(_GAIN_FAR, _GAIN_NEAR, strict=True)]
    red, green, blue = (min(255, round(c * g + h)) for c, g, h in zip(colour, gains, haze, strict=True))
    return red, green, blue


def faded(colour: Rgb, fading: float) -> Rgb:
    """Return a colour as it is remembered: greyer, darker and bluer."""
    grey = sum(colour) / 3
    red, green, blue = (round((grey * 0.65 + c * 0.35) * k + d) for c, k, d in zip(colour, _COLD, _DUSK, strict=True))
    return mix(colour, (red, green, blue), fading)


def _cell(paint: TilePaint, level: int, display: Display) -> int:
    """Return the canvas cell of a tile at a level of light, where 0 means that it is only remembered."""
    colour, background = _shaded(paint, level, display) if display.has_shades else (_unshaded(paint, level), NIGHT)
    in_sight, remembered = (VITAL, CLEAR) if paint.fading < 1 else (CLEAR, DIMMED)
    colour = legible(colour, background, display.colours, in_sight if level else remembered)
    is_dim = display.colours == "none" and not level and paint.fading >= 0.5
    return ord(paint.char) | style(colour, background, DIM if is_dim else 0)


def _unshaded(paint: TilePaint, level: int) -> Rgb:
    return paint.colour if level or paint.fading < 0.5 else _COLD_OF_16


def _shaded(paint: TilePaint, level: int, display: Display) -> tuple[Rgb, Rgb]:
    """Return the colours of a tile's glyph and of its background."""
    if level:
        # No glow lies on a hazard, so a chasm stays a black hole in the lit floor.
        colour, background = _lit(paint.colour, level, hazy=False), _lit(paint.background, level, not paint.hazard)
    else:
        colour, background = faded(paint.colour, paint.fading), faded(paint.background, paint.fading)
    if paint.walkable:
        background = dimmed_to(background, MAX_GROUND_LUMINANCE)
    if display.colours == "256":
        # That palette's only dark warm colour is a red, which would look like danger. So backgrounds are grey, or blue.
        is_water = paint.background[2] > paint.background[0] + 32 and (paint.fading == 1 or paint.hazard)
        background = _WATER_OF_256 if level and is_water else _grey(background)
        colour = colour if level or paint.fading < 1 else _COLD_OF_256
    return colour, background


def _grey(colour: Rgb) -> Rgb:
    level = sum(colour) // 4 + 4
    return level, level, level


@lru_cache(maxsize=2048)
def _cells_by_level(paint: TilePaint, display: Display) -> list[int]:
    """Return a tile's cell at each level of light. It is cached because floors share the same few tiles."""
    return [_cell(paint, level, display) for level in range(LEVELS)]


@lru_cache(maxsize=128)
def cell_table(paints: tuple[TilePaint, ...], display: Display) -> NDArray[np.int64]:
    """Return the canvas cell for each tile in each light, at index `256 * level + value in View.memory`."""
    cells = np.full((LEVELS, 256), UNSEEN, np.int64)
    for index, paint in enumerate(paints, 1):
        cells[:, index] = _cells_by_level(paint, display)
    return cells.ravel()
