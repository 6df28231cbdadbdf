"""The picture on the title screen: the game's name, lit by a hanging lantern."""

from math import hypot

from mud.view.display.canvas import Canvas, Rgb, style
from mud.view.screen.drawing.theme import BRIGHT, HALF_BLOCKS, LAMP, NIGHT, TEXT, Display, mix

BANNER_HEIGHT = 12
MOTTO = "The lamps are going out. Someone has to go down and see why."

_NAME = (
    " ####  ##      ####    ###   ##   ## #####  ##### ##### ##### ",
    "##  ## ##     ##  ##  ## ##  ### ### ##  ## ##    ##    ##  ##",
    "##     ##     ##  ## ##   ## ####### ##  ## ##    ##    ##  ##",
    "## ### ##     ##  ## ##   ## ## # ## ##  ## ####  ####  ##### ",
    "##  ## ##     ##  ## ####### ##   ## ##  ## ##    ##    ##    ",
    "##  ## ##     ##  ## ##   ## ##   ## ##  ## ##    ##    ##    ",
    " ##### ######  ####  ##   ## ##   ## #####  ##### ##### ##    ",
    "                                                              ",
)
LANTERN = (("│", "|"), ("╭┴╮", ".^."), ("│♦│", "|*|"), ("╰─╯", "'-'"))  # Each row, in Unicode and in ASCII.
GLOW: Rgb = (96, 60, 18)  # The background beside a flame.
_UNLIT: Rgb = (74, 84, 132)  # Letters far from the flame.


def draw_banner(width: int, height: int, display: Display) -> Canvas:
    """Draw the banner at the bottom of a new canvas. The lantern's chain fills any height to spare."""
    canvas, middle, top = Canvas(width, height), width // 2, height - BANNER_HEIGHT + 1
    flame_y = top + 2

    def light(x: int, y: int) -> float:
        return max(0.0, 1 - hypot((x - middle) / 40, (y - flame_y) / (height - flame_y)))

    def write_centred(y: int, text: str, colour: Rgb | None = None) -> None:
        for x, char in enumerate(text, middle - len(text) // 2):
            lit = mix(_UNLIT, LAMP, min(1, light(x, y) * 1.9)) if display.has_shades else LAMP
            background = mix(NIGHT, GLOW, light(x, y) ** 2) if display.colours == "true" else NIGHT
            canvas.write(x, y, char, style(colour or lit, background))

    for y in range(height):
        write_centred(y, " " * width, TEXT)
    for y, row in enumerate((LANTERN[0],) * top + LANTERN):
        write_centred(y, display.glyph(*row), LAMP if y > top else mix(NIGHT, LAMP, 0.6))
    write_centred(flame_y, display.glyph("♦", "*"), BRIGHT)
    if display.unicode and width >= len(_NAME[0]):
        for y, (upper, lower) in enumerate(zip(_NAME[::2], _NAME[1::2], strict=True), top + 5):
            write_centred(y, "".join(HALF_BLOCKS[a == "#", b == "#"] for a, b in zip(upper, lower, strict=True)))
    else:
        write_centred(top + 6, "G L O A M D E E P", LAMP)
    write_centred(height - 1, MOTTO, TEXT)
    return canvas
