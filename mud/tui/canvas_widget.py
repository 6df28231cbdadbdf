"""The widget that shows a Canvas, through Textual's Line API."""

from functools import lru_cache
from itertools import islice, pairwise, repeat

import numpy as np
from numpy.typing import NDArray
from rich.color import Color, ColorType
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from mud.view.display.canvas import Canvas
from mud.view.display.cells import BOLD, CHAR_MASK, DIM, FILLER, REVERSE, UNDERLINE, cell_colours
from mud.view.display.colours import nearest_of_256
from mud.view.screen.drawing.contrast import as_shown
from mud.view.screen.drawing.theme import ColourDepth, Display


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

    def __init__(self, display: Display) -> None:
        super().__init__()
        self._cells: NDArray[np.int64] = np.empty((0, 0), np.int64)
        self._strips: list[Strip] = []
        self._colour_depth = display.colours
        self._needs_filters = display.colours == "none" or not display.unicode

    def show(self, canvas: Canvas) -> None:
        cells = canvas.cells.copy()
        if canvas.cursor:
            cells[canvas.cursor[1], canvas.cursor[0]] ^= REVERSE
        if cells.shape != self._cells.shape:
            self._cells, self._strips = cells, self._strips_of(canvas, cells)
            self.refresh()
            return
        changed, regions = cells != self._cells, []
        rows = changed.any(axis=1).nonzero()[0]
        firsts, ends = changed[rows].argmax(axis=1), canvas.width - changed[rows, ::-1].argmax(axis=1)
        for y, first, end, strip in zip(
            rows.tolist(), firsts.tolist(), ends.tolist(), self._strips_of(canvas, cells[rows]), strict=True
        ):
            self._strips[y] = strip
            is_narrow = len(strip.text) == canvas.width and not canvas.clusters  # Or a cut could split a character.
            regions.append(Region(first, y, end - first, 1) if is_narrow else Region(0, y, canvas.width, 1))
        self._cells = cells
        if regions:
            self.refresh(*regions)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Return whole rows as they are. Textual's slower way is needed only to filter, frame or pad them."""
        height, width = self._cells.shape
        if self._needs_filters or any(self.styles.gutter) or crop.x or crop.width != width or crop.bottom > height:
            return super().render_lines(crop)
        return self._strips[crop.y : crop.bottom]

    def render_line(self, y: int) -> Strip:
        strip = self._strips[y] if y < len(self._strips) else Strip([], 0)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def _strips_of(self, canvas: Canvas, rows: NDArray[np.int64]) -> list[Strip]:
        """Make a Strip of each row, with a Segment for each run of one style."""
        styles, codes, width = rows & ~CHAR_MASK, rows & CHAR_MASK, canvas.width
        begins_run = np.ones(rows.shape, bool)
        begins_run[:, 1:] = styles[:, 1:] != styles[:, :-1]
        starts = np.flatnonzero(begins_run).tolist()
        runs = pairwise([*starts, rows.size])
        if canvas.clusters or (codes == FILLER).any():
            characters = list(map(canvas.character, codes.ravel().tolist()))
            texts = ["".join(characters[start:end]) for start, end in runs]
        else:
            text = codes.astype("<u4").tobytes().decode("utf-32-le", "replace")
            texts = [text[start:end] for start, end in runs]
        segments = map(Segment, texts, map(_rich_style, styles[begins_run].tolist(), repeat(self._colour_depth)))
        return [Strip(list(islice(segments, count)), width) for count in begins_run.sum(axis=1).tolist()]
