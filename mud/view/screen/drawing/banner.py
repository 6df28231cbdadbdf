"""The picture on the title screen: the game's name, lit from above."""

from math import hypot
from typing import NamedTuple

from mud.view.display.canvas import Canvas
from mud.view.display.cells import Rgb, style
from mud.view.display.columns import text_width
from mud.view.screen.drawing.theme import BRIGHT, HALF_BLOCKS, LAMP, NIGHT, TEXT, Display, mix

BANNER_HEIGHT = 12
LANTERN = (("│", "|"), ("╭┴╮", ".^."), ("│♦│", "|*|"), ("╰─╯", "'-'"))  # Each row, in Unicode and in ASCII.
GLOW: Rgb = (96, 60, 18)  # The background beside a flame.
_UNLIT: Rgb = (74, 84, 132)  # Letters far from the flame.


class Banner(NamedTuple):
    """What the title screen shows of a game. The fields are keys of its `[game]` table."""

    title: str = ""
    motto: str = ""
    logo: str = ""
    lanterns: bool = False


def draw_banner(banner: Banner, width: int, height: int, display: Display) -> Canvas:
    """Draw the banner at the bottom of a new canvas. A lantern's chain fills any height to spare."""
    canvas, middle, top = Canvas(width, height), width // 2, height - BANNER_HEIGHT + 1
    flame_y = top + 2

    def light(x: int, y: int) -> float:
        return max(0.0, 1 - hypot((x - middle) / 40, (y - flame_y) / (height - flame_y)))

    def write_centred(y: int, text: str, colour: Rgb | None = None) -> None:
        x = max(0, middle - text_width(text) // 2)
        for char in text:
            lit = mix(_UNLIT, LAMP, min(1, light(x, y) * 1.9)) if display.has_shades else LAMP
            background = mix(NIGHT, GLOW, light(x, y) ** 2) if display.colours == "true" else NIGHT
            canvas.write(x, y, char, style(colour or lit, background))
            x += text_width(char)

    for y in range(height):
        write_centred(y, " " * width, TEXT)
    if banner.lanterns:
        for y, row in enumerate((LANTERN[0],) * top + LANTERN):
            write_centred(y, display.glyph(*row), LAMP if y > top else mix(NIGHT, LAMP, 0.6))
        write_centred(flame_y, display.glyph("♦", "*"), BRIGHT)
    logo_width = max(map(len, banner.logo.splitlines()), default=0)
    if display.unicode and 0 < logo_width <= width:
        rows = [row.ljust(logo_width) for row in (*banner.logo.splitlines(), "")]
        for y, (upper, lower) in enumerate(zip(rows[::2], rows[1::2], strict=False), top + 5):
            write_centred(y, "".join(HALF_BLOCKS[a == "#", b == "#"] for a, b in zip(upper, lower, strict=True)))
    else:
        spaced = " ".join(banner.title.upper())
        write_centred(top + 6, spaced if text_width(spaced) <= width else banner.title, LAMP)
    write_centred(height - 1, banner.motto, TEXT)
    return canvas
