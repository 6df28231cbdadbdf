"""Paints a Canvas through Textual's Line API. Only the cells that changed are sent to the terminal."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from mud.view.display.canvas import BOLD, CHAR_MASK, DIM, REVERSE, UNDERLINE, Canvas, Rgb, cell_colours
from mud.view.display.colours import background_of_16, foreground_of_16, nearest_of_256
from mud.view.screen.drawing.theme import ColourDepth

# The colours by which Rich knows the sixteen: a bit each for red, green and blue, and a fourth for brightness.
_SIXTEEN: list[Rgb] = [
    (170 * (i & 1) + 85 * (i >> 3), 170 * (i >> 1 & 1) + 85 * (i >> 3), 170 * (i >> 2 & 1) + 85 * (i >> 3))
    for i in range(16)
]
_SIXTEEN[3] = (170, 85, 0)


def _nearest(colour: Rgb, depth: ColourDepth, of_16: Callable[[Rgb], int]) -> Rgb:
    """Left to itself, Rich would turn dim warm colours into reds, and green into grey."""
    if depth == "256":
        return Color.from_ansi(nearest_of_256(colour)).get_truecolor()
    return _SIXTEEN[of_16(colour)] if depth == "16" else colour


@lru_cache(maxsize=8192)
def _style(look: int, depth: ColourDepth) -> Style:
    front, back = cell_colours(look)
    front, back = _nearest(front, depth, foreground_of_16), _nearest(back, depth, background_of_16)
    return Style(
        color=Color.from_rgb(*front),
        bgcolor=Color.from_rgb(*back),
        bold=bool(look & BOLD) or None,
        dim=bool(look & DIM) or None,
        reverse=bool(look & REVERSE) or None,
        underline=bool(look & UNDERLINE) or None,
    )


class CanvasWidget(Widget):
    ALLOW_SELECT = False

    def __init__(self, depth: ColourDepth) -> None:
        super().__init__()
        self._cells: NDArray[np.int64] = np.empty((0, 0), np.int64)
        self._strips: list[Strip] = []
        self._depth_of_colour = depth

    def show(self, canvas: Canvas) -> None:
        cells = canvas.cells.copy()
        if canvas.cursor:
            cells[canvas.cursor[1], canvas.cursor[0]] ^= REVERSE
        if cells.shape != self._cells.shape:
            self._cells, self._strips = cells, [self._strip(canvas, row) for row in cells.tolist()]
            self.refresh()
            return
        changed, regions = cells != self._cells, []
        for y in changed.any(axis=1).nonzero()[0].tolist():
            self._strips[y] = self._strip(canvas, cells[y].tolist())
            if all(segment.text.isascii() or segment.cell_length == len(segment.text) for segment in self._strips[y]):
                first, last = changed[y].nonzero()[0][[0, -1]].tolist()
                regions.append(Region(first, y, last - first + 1, 1))
            else:  # A cut could fall within a wide character.
                regions.append(Region(0, y, canvas.width, 1))
        self._cells = cells
        if regions:
            self.refresh(*regions)

    def render_line(self, y: int) -> Strip:
        strip = self._strips[y] if y < len(self._strips) else Strip([], 0)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def _strip(self, canvas: Canvas, row: list[int]) -> Strip:
        runs, depth = groupby(row, (~CHAR_MASK).__and__), self._depth_of_colour
        return Strip(
            [Segment("".join(map(canvas.character, run)), _style(look, depth)) for look, run in runs], len(row)
        )
