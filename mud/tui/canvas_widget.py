"""The widget that shows a Canvas, through Textual's Line API."""

from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rich.color import Color, ColorType
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from mud.view.display.canvas import Canvas
from mud.view.display.cells import BOLD, CHAR_MASK, DIM, REVERSE, UNDERLINE, cell_colours
from mud.view.display.colours import nearest_of_256
from mud.view.screen.drawing.contrast import as_shown
from mud.view.screen.drawing.theme import ColourDepth


def _rich_colours(cell_style: int, depth: ColourDepth) -> tuple[Color, Color]:
    """Return a cell's colours, as a server would choose them. Rich turns dim warm ones red, and darkens light greys."""
    wanted = cell_colours(cell_style)
    colours = [Color.from_rgb(*colour) for colour in as_shown(*wanted, depth)]
    if depth == "256":  # Each keeps its triplet, or Textual would turn it back into true colour.
        colours = [
            colour._replace(type=ColorType.EIGHT_BIT, number=nearest_of_256(exact))
            for colour, exact in zip(colours, wanted, strict=True)
        ]
    return colours[0], colours[1]


@lru_cache(maxsize=8192)
def _rich_style(cell_style: int, depth: ColourDepth) -> Style:
    foreground, background = _rich_colours(cell_style, depth)
    return Style(
        color=foreground,
        bgcolor=background,
        bold=bool(cell_style & BOLD) or None,
        dim=bool(cell_style & DIM) or None,
        reverse=bool(cell_style & REVERSE) or None,
        underline=bool(cell_style & UNDERLINE) or None,
    )


class CanvasWidget(Widget):
    """A widget that shows a Canvas, and sends the terminal only the cells that changed."""

    ALLOW_SELECT = False

    def __init__(self, depth: ColourDepth) -> None:
        super().__init__()
        self._cells: NDArray[np.int64] = np.empty((0, 0), np.int64)
        self._strips: list[Strip] = []
        self._colour_depth = depth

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
        runs, depth = groupby(row, (~CHAR_MASK).__and__), self._colour_depth
        return Strip(
            [Segment("".join(map(canvas.character, run)), _rich_style(cell_style, depth)) for cell_style, run in runs],
            len(row),
        )
