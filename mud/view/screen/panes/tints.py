"""Changing one cell of the map: drawing a figure on the ground, tinting it, or marking it for a blow."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mud.grid.blocks import Window
from mud.grid.geometry import Cell
from mud.grid.sight import Mask
from mud.view.display.cells import BOLD, CHAR_MASK, REVERSE, UNDERLINE, Rgb, cell_colours, shaded_background, style
from mud.view.screen.drawing.contrast import CLEAR, VITAL, legible
from mud.view.screen.drawing.theme import BAD, BRIGHT, NIGHT, ColourDepth, Display, mix

MARKED: Rgb = BAD  # The background of a marked cell. No ground is ever nearly as bright.
MARK_GLYPH = "×", "_"  # In Unicode and in ASCII. Nothing else on the map uses either.
FRIENDLY_MARK: Rgb = (50, 90, 150)
FRIENDLY_MARK_GLYPH = "○", "_"

_EMPHASIS = BOLD | UNDERLINE


class Tint(NamedTuple):
    """A colour laid over one cell of the map, as for a cursor or a flash."""

    cell: Cell
    colour: Rgb
    share: float  # Its opacity, from 0 to 1.
    glyph: str = ""  # Drawn where there is only plain ground.
    strong: bool = False  # A cursor: it is drawn over marked cells, and in reverse where there are few colours.


@dataclass(frozen=True, eq=False)
class Wash:
    """A faint colour laid over many cells of ground. It is equal only to itself, so keep one while it stays true."""

    window: Window  # Of the floor.
    mask: Mask  # The cells of the window to tint.
    colour: Rgb
    share: float


@lru_cache(maxsize=8192)
def over_ground(figure: int, ground: int, depth: ColourDepth, least_contrast: float = VITAL) -> int:
    """Return the canvas cell `figure`, with the background of the cell `ground`."""
    colour, background = cell_colours(figure)[0], cell_colours(ground)[1]
    colour = legible(colour, background, depth, least_contrast)
    return figure & (CHAR_MASK | _EMPHASIS | REVERSE) | style(colour, background)


@lru_cache(maxsize=8192)
def over_shadow(figure: int, ground: int, depth: ColourDepth) -> int:
    """Return a creature's cell on darkened ground, which makes it stand out from busy tiles."""
    return over_ground(figure, shaded_background(ground), depth)


@lru_cache(maxsize=4096)
def tinted(old: int, tint: Rgb, share: float, glyph: str, strong: bool, display: Display) -> int:
    """Return a canvas cell with a tint over it. A `glyph` replaces its character."""
    (colour, background), char, attributes = cell_colours(old), old & CHAR_MASK, old & _EMPHASIS
    if glyph:
        char, colour = ord(glyph), mix(tint, BRIGHT, 0.6)
    if display.has_shades:
        background = mix(background, tint, share)
        colour = legible(mix(colour, BRIGHT, share / 2), background, display.colours, CLEAR)
    elif strong:
        colour, attributes = tint, REVERSE
    return char | style(colour, background, attributes)


def washed(cells: list[int], tint: Rgb, share: float, display: Display) -> list[int]:
    """Return canvas cells with a wash over them."""
    return list(map(_washer(tint, share, display), cells))


@lru_cache(maxsize=32)
def _washer(tint: Rgb, share: float, display: Display) -> Callable[[int], int]:
    """Return the function that gives a canvas cell with a wash over it."""
    return lru_cache(maxsize=2048)(lambda old: tinted(old, tint, share, "", False, display))


def marked(old: int, glyph: str, display: Display) -> int:
    """Return a canvas cell marked for a blow: dark on bright, whatever was there. A `glyph` replaces its character."""
    figure = ord(glyph) | BOLD if glyph else old & (CHAR_MASK | _EMPHASIS)
    return figure | (style(NIGHT, MARKED) if display.has_shades else style(MARKED, NIGHT, REVERSE))
