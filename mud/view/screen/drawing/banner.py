"""The title's picture: the game's name under one lamp, in the dark."""

from math import hypot

from mud.view.display.canvas import Canvas, Rgb, style
from mud.view.screen.drawing.theme import BRIGHT, LAMP, NIGHT, TEXT, Display, mix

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
LANTERN = (("│", "|"), ("╭┴╮", ".^."), ("│♦│", "|*|"), ("╰─╯", "'-'"))
GLOW, _GLOAM = (96, 60, 18), (74, 84, 132)


def draw_banner(width: int, height: int, display: Display) -> Canvas:
    canvas, middle, top = Canvas(width, height), width // 2, height - BANNER_HEIGHT + 1
    flame = top + 2

    def near(x: int, y: float) -> float:
        return max(0.0, 1 - hypot((x - middle) / 40, (y - flame) / (height - flame)))

    def paper(x: int, y: int) -> Rgb:
        return mix(NIGHT, GLOW, near(x, y) ** 2) if display.colours == "true" else NIGHT

    def write(y: int, text: str, colour: Rgb | None = None) -> None:
        for x, char in enumerate(text, middle - len(text) // 2):
            lit = colour or (mix(_GLOAM, LAMP, min(1, near(x, y) * 1.9)) if display.has_shades else LAMP)
            canvas.write(x, y, char, style(lit, paper(x, y)))

    for y in range(height):
        write(y, " " * width, TEXT)
    for y, part in enumerate((LANTERN[0],) * top + LANTERN):
        write(y, display.glyph(*part), LAMP if y > top else mix(NIGHT, LAMP, 0.6))
    write(flame, display.glyph("♦", "*"), BRIGHT)
    if display.unicode and width >= len(_NAME[0]):
        for y, (upper, lower) in enumerate(zip(_NAME[::2], _NAME[1::2], strict=True), top + 5):
            write(y, "".join(" ▄▀█"[2 * (a == "#") + (b == "#")] for a, b in zip(upper, lower, strict=True)))
    else:
        write(top + 6, "G L O A M D E E P", LAMP)
    write(height - 1, MOTTO, TEXT)
    return canvas
