"""The colours of the interface, and what a terminal can show of them. No fact is ever told by colour alone."""

from functools import lru_cache
from typing import Literal, NamedTuple

from mud.view.display.cells import BOLD, Rgb, rgb, style

ColourDepth = Literal["true", "256", "16", "none"]

NIGHT: Rgb = (8, 8, 12)  # Behind the map and the log.
NO_BACKGROUND: Rgb = (0, 0, 0)  # For a creature or an item, which takes the background of the ground under it.
SLATE: Rgb = (18, 18, 26)  # Behind the panel and menus.
HIGHLIGHT: Rgb = (70, 52, 26)
RULE: Rgb = (66, 66, 84)  # Dividing lines.
FAINT: Rgb = (134, 134, 152)
TEXT: Rgb = (214, 208, 196)
BRIGHT: Rgb = (255, 246, 224)
LAMP: Rgb = (244, 190, 100)
GOOD: Rgb = (138, 208, 128)
BAD: Rgb = (250, 108, 96)
WARNING: Rgb = (255, 208, 84)
SPEECH: Rgb = (134, 204, 232)

TONE_COLOURS: dict[str, Rgb] = {
    "plain": TEXT,
    "faint": FAINT,
    "good": GOOD,
    "bad": BAD,
    "warning": WARNING,
    "speech": SPEECH,
}

# For drawing two rows on one line: the character for whether the upper and the lower row are filled.
HALF_BLOCKS = {(False, False): " ", (False, True): "▄", (True, False): "▀", (True, True): "█"}


class Display(NamedTuple):
    """What a terminal can show: its colour depth, and whether it has Unicode."""

    colours: ColourDepth = "true"
    unicode: bool = True

    @property
    def has_shades(self) -> bool:
        """Whether there are enough colours for gradients and tinted backgrounds."""
        return self.colours in ("true", "256")

    @property
    def highlight(self) -> Rgb:
        """The background of the highlighted line of a menu."""
        if self.colours == "true":
            return HIGHLIGHT
        return (60, 60, 60) if self.has_shades else SLATE

    def glyph(self, symbol: str, plain: str) -> str:
        """Choose between a Unicode symbol and its ASCII stand-in."""
        return symbol if self.unicode else plain


def mix(a: Rgb, b: Rgb, share: float) -> Rgb:
    """Return the colour that lies `share` (0 to 1) of the way from `a` to `b`."""
    return round(a[0] + (b[0] - a[0]) * share), round(a[1] + (b[1] - a[1]) * share), round(a[2] + (b[2] - a[2]) * share)


@lru_cache(maxsize=4096)
def text_style(colour: Rgb | str, background: Rgb = SLATE, bold: bool = False) -> int:
    """Return the style for a span of text. `colour` may be a pack's "#rrggbb"."""
    return style(rgb(colour) if isinstance(colour, str) else colour, background, BOLD if bold else 0)
