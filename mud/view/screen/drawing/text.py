"""Lines of styled text, measured in columns. Text is only ever put into cells, never parsed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from operator import ne
from typing import NamedTuple

from mud.view.display.canvas import Canvas
from mud.view.display.columns import shorten, text_width

Span = tuple[str, int]  # Some text, and its style as `text_style` gives it.
TextLine = tuple[Span, ...]


class Box(NamedTuple):
    """A rectangle on the screen, in columns and lines."""

    x: int
    y: int
    width: int
    height: int

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        """The index of this box in a canvas's cells."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)


def line_width(line: Iterable[Span]) -> int:
    return sum(text_width(text) for text, _ in line)


def justify(left: TextLine, right: TextLine, width: int) -> TextLine:
    """Put `left` and `right` at the two ends of a line. The last span of `left` is shortened to make room."""
    *start, (last, style) = left
    room = width - line_width(start) - line_width(right)
    gap = 1 if line_width(right) else 0
    last = shorten(last, room - gap)
    return (*start, (last + " " * (room - text_width(last)), style), *right)


@lru_cache(maxsize=4096)
def _render_line(line: TextLine, width: int, blank_style: int) -> Canvas:
    """Turn a line into cells. It is cached because lines recur, as the log scrolls and among players."""
    strip, x = Canvas(width, 1), 0
    strip.cells.fill(ord(" ") | blank_style)
    for text, style in line:
        x = strip.write(x, 0, text, style)
    return strip


def draw_line(canvas: Canvas, x: int, y: int, line: TextLine, width: int, blank_style: int) -> None:
    """Write a line, padded to `width` with spaces in `blank_style`. It must lie within the canvas."""
    canvas.stamp(x, y, _render_line(line, width, blank_style))


class TextBox:
    """A box of lines on a canvas. Only the lines that differ from the last time are written."""

    def __init__(self, canvas: Canvas, box: Box, blank_style: int) -> None:
        self.canvas, self.box, self.blank_style = canvas, box, blank_style
        self._cells = canvas.cells[box.slices]
        self._given: list[TextLine] | None = None
        self._shown: Sequence[TextLine | None] = [None] * box.height

    def show(self, lines: list[TextLine]) -> None:
        if lines == self._given:
            return
        self._given = [*lines]
        _, _, width, height = self.box
        wanted: list[TextLine] = lines[:height] + [()] * (height - len(lines))
        for row in compress(range(height), map(ne, wanted, self._shown)):
            strip = _render_line(wanted[row], width, self.blank_style)
            self._cells[row] = strip.cells
            if strip.clusters:
                self.canvas.clusters |= strip.clusters
        self._shown = wanted
