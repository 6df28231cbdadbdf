"""Paints a Canvas through Textual's Line API. Only the cells that changed are sent to the terminal."""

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

from mud.view.canvas import BOLD, CHAR_MASK, DIM, REVERSE, UNDERLINE, Canvas, Rgb, colours
from mud.view.colours import nearest_of_256
from mud.view.screen.theme import Colours


def _nearest(colour: Rgb) -> Rgb:
    return Color.from_ansi(nearest_of_256(colour)).get_truecolor()


@lru_cache(maxsize=8192)
def _style(look: int, few: bool) -> Style:
    """Left to itself, Rich would turn dim warm colours into reds on a terminal with 256."""
    front, back = (_nearest(colour) if few else colour for colour in colours(look))
    return Style(
        color=Color.from_rgb(*front),
        bgcolor=Color.from_rgb(*back),
        bold=bool(look & BOLD) or None,
        dim=bool(look & DIM) or None,
        reverse=bool(look & REVERSE) or None,
        underline=bool(look & UNDERLINE) or None,
    )


class Easel(Widget):
    ALLOW_SELECT = False

    def __init__(self, colours: Colours) -> None:
        super().__init__()
        self._cells: NDArray[np.int64] = np.empty((0, 0), np.int64)
        self._strips: list[Strip] = []
        self._few_colours = colours == "256"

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
        runs, few = groupby(row, (~CHAR_MASK).__and__), self._few_colours
        return Strip([Segment("".join(map(canvas.character, run)), _style(look, few)) for look, run in runs], len(row))
