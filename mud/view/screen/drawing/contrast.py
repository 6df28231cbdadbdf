"""Keeping glyphs legible, whatever colours a pack chose and however few of them the terminal has.

Contrast is the ratio that WCAG 2 defines: 1 for two equal colours, and 21 for white on black.
"""

from collections.abc import Iterator
from functools import lru_cache

from mud.view.display.cells import Rgb, as_stored
from mud.view.display.colours import background_of_16, foreground_of_16, nearest_of_256
from mud.view.screen.drawing.theme import ColourDepth, mix

# The least contrast of a glyph with its background.
VITAL = 4.0  # Creatures, and the items, hazards, doors and stairs in sight.
CLEAR = 3.0  # Other ground in sight, and what was vital but is only remembered.
DIMMED = 2.0  # Other remembered ground.

_BLACK: Rgb = (0, 0, 0)
_WHITE: Rgb = (255, 255, 255)
_GLARE = 0.05
_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
# The light that each level of a channel gives, from 0 to 1.
_LINEAR: list[float] = [c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in range(256)]
# The sixteen ANSI colours as a VGA text screen has them. Each terminal has its own, and most are no darker.
_ANSI_COLOURS: tuple[Rgb, ...] = (
    *((0, 0, 0), (170, 0, 0), (0, 170, 0), (170, 85, 0), (0, 0, 170), (170, 0, 170), (0, 170, 170), (170, 170, 170)),
    *((85, 85, 85), (255, 85, 85), (85, 255, 85), (255, 255, 85)),
    *((85, 85, 255), (255, 85, 255), (85, 255, 255), (255, 255, 255)),
)


def as_shown(foreground: Rgb, background: Rgb, depth: ColourDepth) -> tuple[Rgb, Rgb]:
    """Return the colours that a terminal of this depth shows for a cell."""
    if depth == "256":
        return _as_one_of_256(foreground), _as_one_of_256(background)
    if depth == "16":
        return _ANSI_COLOURS[foreground_of_16(foreground)], _ANSI_COLOURS[background_of_16(background)]
    return foreground, background


@lru_cache(maxsize=8192)
def _as_one_of_256(colour: Rgb) -> Rgb:
    index = nearest_of_256(colour)
    if index >= 232:
        grey = 8 + 10 * (index - 232)
        return grey, grey, grey
    red, green, blue = (_CUBE_LEVELS[(index - 16) // place % 6] for place in (36, 6, 1))
    return red, green, blue


def luminance(colour: Rgb) -> float:
    """Return how bright a colour looks, from 0 to 1."""
    return 0.2126 * _LINEAR[colour[0]] + 0.7152 * _LINEAR[colour[1]] + 0.0722 * _LINEAR[colour[2]]


@lru_cache(maxsize=8192)
def legible(colour: Rgb, background: Rgb, depth: ColourDepth, least: float = VITAL) -> Rgb:
    """Return `colour`, lightened just enough to have the `least` contrast. Where even white is too faint, black."""
    if depth == "none":
        return colour
    behind = _luminance_behind(background, depth)
    if not behind / least < _luminance_in_front(colour, depth) < behind * least:
        return colour
    if _luminance_in_front(_WHITE, depth) < behind * least:
        return _BLACK
    return next(each for each in _ever_lighter(colour) if _luminance_in_front(each, depth) >= behind * least)


@lru_cache(maxsize=4096)
def _luminance_in_front(colour: Rgb, depth: ColourDepth) -> float:
    """Return how bright a glyph is once a canvas and a terminal round its colour, with WCAG's allowance for glare."""
    return luminance(as_shown(as_stored(colour), _BLACK, depth)[0]) + _GLARE


@lru_cache(maxsize=4096)
def _luminance_behind(colour: Rgb, depth: ColourDepth) -> float:
    """Return the same for a background."""
    return luminance(as_shown(_BLACK, as_stored(colour), depth)[1]) + _GLARE


def _ever_lighter(colour: Rgb) -> Iterator[Rgb]:
    """Yield brighter colours of the same hue, and then paler ones up to white."""
    peak = max(*colour, 1)
    red, green, blue = (level * 255 // peak for level in colour)
    brightest = red, green, blue
    yield from (mix(colour, brightest, step / 12) for step in range(1, 12))
    yield from (mix(brightest, _WHITE, step / 8) for step in range(9))


def dimmed_to(colour: Rgb, most_luminance: float) -> Rgb:
    """Return a colour of the same hue that is no brighter than `most_luminance`."""
    while luminance(colour) > most_luminance:
        colour = mix(colour, _BLACK, 0.05)
    return colour
