"""What a terminal shows of a Canvas, read back from the bytes that a server's painter or Textual sends it."""

from functools import cache
from typing import NamedTuple

import pyte
from rich.console import Console
from rich.terminal_theme import MONOKAI
from textual.color import BLACK
from textual.filter import ANSIToTruecolor

from mud.gateway.terminal.painter import ENTER
from mud.tui.canvas_widget import CanvasWidget
from mud.view.display.canvas import Canvas
from mud.view.screen.drawing.theme import Display
from tests.canvas_painter import CanvasPainter

SENDERS = ("server", "textual")
COLOUR_DEPTHS = ("true", "256", "16")

_RICH_SYSTEMS = {"true": "truecolor", "256": "256", "16": "standard"}
# pyte's names for the sixteen colours, as a VGA screen has them. It misspells one, and has two names for another.
_VGA = {
    **{"black": "000000", "red": "aa0000", "green": "00aa00", "brown": "aa5500", "blue": "0000aa"},
    **{"magenta": "aa00aa", "cyan": "00aaaa", "white": "aaaaaa", "brightblack": "555555", "brightred": "ff5555"},
    **{"brightgreen": "55ff55", "brightbrown": "ffff55", "brightyellow": "ffff55", "brightblue": "5555ff"},
    **{"brightmagenta": "ff55ff", "bfightmagenta": "ff55ff", "brightcyan": "55ffff", "brightwhite": "ffffff"},
}


class Shown(NamedTuple):
    """One cell of a terminal. Its colours are in hex, with any reversal applied."""

    char: str
    ink: str
    paper: str
    bold: bool
    underlined: bool

    @property
    def contrast(self):
        return contrast(self.ink, self.paper)


@cache
def contrast(a, b):
    """Return WCAG 2's contrast ratio. It is worked out apart from the game's own, so as to check that too."""

    def luminance(colour):
        levels = [level / 255 for level in bytes.fromhex(colour)]
        red, green, blue = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    return max(luminance(a), luminance(b)) / min(luminance(a), luminance(b))


def shown(canvas, depth, sender="server"):
    """Return the rows of cells that a terminal shows for a canvas."""
    terminal = pyte.Screen(canvas.width, canvas.height)
    data = CanvasPainter(depth).paint(canvas) if sender == "server" else _from_textual(canvas, depth)
    pyte.ByteStream(terminal).feed(ENTER + data)
    return [[_read(terminal.buffer[y][x]) for x in range(canvas.width)] for y in range(canvas.height)]


def shown_cells(cells, depth, sender):
    """Return what a terminal shows for each of some canvas cells."""
    canvas = Canvas(200, len(cells) // 200 + 1)
    canvas.cells.flat[: len(cells)] = cells
    return [cell for row in shown(canvas, depth, sender) for cell in row][: len(cells)]


def _from_textual(canvas, depth):
    widget, console = CanvasWidget(Display(depth)), Console(color_system=_RICH_SYSTEMS[depth], force_terminal=True)
    every_apps_filter = ANSIToTruecolor(MONOKAI)
    strips = (strip.apply_filter(every_apps_filter, BLACK) for strip in widget._strips_of(canvas, canvas.cells))
    return "".join(f"\x1b[{y}H{strip.render(console)}" for y, strip in enumerate(strips, 1)).encode()


def _read(cell):
    ink, paper = cell.fg.replace("default", "white"), cell.bg.replace("default", "black")
    if cell.reverse:
        ink, paper = paper, ink
    return Shown(cell.data, _VGA.get(ink, ink), _VGA.get(paper, paper), cell.bold, cell.underscore)
