"""Lines of styled text, measured in columns. Text is only ever put into cells, never parsed."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wcwidth import wcwidth

from mud.view.display.canvas import Canvas

Span = tuple[str, int]  # Text and its style.
TextLine = tuple[Span, ...]


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)


def text_width(text: str) -> int:
    return len(text) if text.isascii() else sum(max(0, wcwidth(char)) for char in text)


def line_width(line: Iterable[Span]) -> int:
    return sum(text_width(text) for text, _ in line)


def truncate(text: str, width: int) -> str:
    """As much of its start as fits."""
    if text.isascii():
        return text[: max(0, width)]
    used = 0
    for i, char in enumerate(text):
        used += max(0, wcwidth(char))
        if used > width:
            return text[:i]
    return text


def shorten(text: str, width: int) -> str:
    return text if text_width(text) <= width else truncate(text, width - 2).rstrip() + ".."[: max(0, width)]


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Breaks between words where it can. Spaces within a line are kept."""
    if text_width(text) <= width:
        return [text]
    lines, line, width = [], "", max(width, len(indent) + 2)
    for word in re.findall(r" *[^ ]+", text):
        if line.strip() and text_width(line + word) > width:
            lines.append(line)
            line, word = indent, word.lstrip()
        line += word
        while text_width(line) > width:
            lines.append(truncate(line, width))
            line = indent + line[len(lines[-1]) :]
    return [*lines, line]


def justify(left: TextLine, right: TextLine, width: int) -> TextLine:
    """One at each end of a line. The last span on the left is shortened to make room."""
    *start, (last, look) = left
    room = width - line_width(start) - line_width(right)
    last = shorten(last, room - bool(line_width(right)))
    return (*start, (last + " " * (room - text_width(last)), look), *right)


@lru_cache(maxsize=4096)
def _typeset(line: TextLine, width: int, paper: int) -> Canvas:
    """Lines recur, as the log scrolls and as players see the same things."""
    strip, x = Canvas(width, 1), 0
    strip.cells.fill(ord(" ") | paper)
    for text, look in line:
        x = strip.write(x, 0, text, look)
    return strip


def draw_line(canvas: Canvas, x: int, y: int, line: TextLine, width: int, paper: int) -> None:
    """Writes a line, and fills the rest of `width` in the style `paper`. It must lie within the canvas."""
    canvas.stamp(x, y, _typeset(line, width, paper))


class TextBox:
    """A box of lines on a canvas. Only the lines that differ from the last time are written."""

    def __init__(self, canvas: Canvas, box: Box, paper: int) -> None:
        self.canvas, self.box, self.paper = canvas, box, paper
        self._shown: list[TextLine | None] = [None] * box.height

    def show(self, lines: list[TextLine]) -> None:
        x, y, width, height = self.box
        wanted: list[TextLine] = lines[:height] + [()] * (height - len(lines))
        if wanted != self._shown:
            for row, (line, old) in enumerate(zip(wanted, self._shown, strict=True)):
                if line != old:
                    draw_line(self.canvas, x, y + row, line, width, self.paper)
            self._shown = [*wanted]
