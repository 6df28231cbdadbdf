"""The screen's own colours and glyphs. Whatever a colour tells, a glyph or a word tells too."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from mud.view.display.canvas import BOLD, Rgb, rgb, style

ColourDepth = Literal["true", "256", "16", "none"]

NIGHT: Rgb = (8, 8, 12)
NO_BACKGROUND: Rgb = (0, 0, 0)  # For a figure, which takes the background of the ground under it.
SLATE: Rgb = (18, 18, 26)  # Behind the panel and menus.
HIGHLIGHT: Rgb = (70, 52, 26)
RULE: Rgb = (66, 66, 84)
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


@dataclass(frozen=True)
class Display:
    """What the terminal can show."""

    colours: ColourDepth = "true"
    unicode: bool = True

    @property
    def has_shades(self) -> bool:
        """Whether it has enough colours for light to fall off."""
        return self.colours in ("true", "256")

    @property
    def highlight(self) -> Rgb:
        """Behind the highlighted line."""
        return HIGHLIGHT if self.colours == "true" else (60, 60, 60) if self.has_shades else SLATE

    def glyph(self, symbol: str, plain: str) -> str:
        return symbol if self.unicode else plain


def mix(a: Rgb, b: Rgb, share: float) -> Rgb:
    """`share` of the way from `a` to `b`."""
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


@lru_cache(maxsize=4096)
def text_style(colour: Rgb | str, paper: Rgb = SLATE, bold: bool = False) -> int:
    """The style of text. A pack's colour is given as "#rrggbb"."""
    return style(rgb(colour) if isinstance(colour, str) else colour, paper, BOLD if bold else 0)
