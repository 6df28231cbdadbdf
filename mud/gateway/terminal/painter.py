"""Turns each `Canvas` into the bytes that change the last one sent into it.

This runs for every player on every frame. NumPy finds the changed cells, and each distinct cell is spelled once for
all players with the same kind of terminal. A skipped frame needs no care: the next is compared with what was sent.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from wcwidth import wcswidth

from mud.gateway.terminal import ansi
from mud.view.display import canvas as cells
from mud.view.display.ascii_text import to_ascii
from mud.view.display.canvas import Canvas
from mud.view.display.colours import stands_out
from mud.view.screen.drawing.theme import ColourDepth

# The alternate screen, no wrapping (so that the last cell can be drawn), marked pastes, and the numpad's own codes.
ENTER = b"\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b="
LEAVE = b"\x1b[0m\x1b[2J\x1b[H\x1b>\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
MAX_SPELLINGS = 20_000

_CLEAR, _SHOW_CURSOR, _HIDE_CURSOR = b"\x1b[0m\x1b[?25l\x1b[2J", b"\x1b[?25h", b"\x1b[?25l"
_ROW = 1024  # A place is y * _ROW + x, so the place after a row's last is never the next row's first.
_LOST = 1 << 20  # Added to the cursor's place when terminals disagree on how far a character moves it.
_ATTRIBUTES = {cells.BOLD: "1", cells.DIM: "2", cells.UNDERLINE: "4", cells.REVERSE: "7"}


class _Spelling(NamedTuple):
    paper: bytes  # Resets the pen, and sets attributes and background.
    ink: bytes  # Sets the foreground; empty if any will do.
    glyph: bytes
    advance: int


class _Moves(dict[int, bytes]):
    def __missing__(self, place: int) -> bytes:
        move = self[place] = b"\x1b[%d;%dH" % (place // _ROW + 1, place % _ROW + 1)
        return move


_MOVES = _Moves()


class Painter:
    def __init__(self, colours: ColourDepth, utf8: bool) -> None:
        self._colours, self._utf8 = colours, utf8
        self._spellings = _spellings(colours, utf8)
        self._sent: NDArray[np.int64] = np.empty((0, 0), np.int64)
        self._cursor: tuple[int, int] | None = None
        self._paper = self._ink = b""

    def paint(self, canvas: Canvas) -> bytes:
        out = []
        if self._sent.shape != canvas.cells.shape:
            self._sent, self._cursor, self._paper = np.full_like(canvas.cells, -1), None, b""
            out.append(_CLEAR)
        changed = (canvas.cells != self._sent).ravel().nonzero()[0]
        if len(changed):
            fresh = canvas.cells.take(changed)
            self._sent.put(changed, fresh)
            self._draw(canvas, _places(*canvas.cells.shape).take(changed).tolist(), fresh.tolist(), out)
        if canvas.cursor and (out or canvas.cursor != self._cursor):
            out.append(_MOVES[canvas.cursor[1] * _ROW + canvas.cursor[0]])
        if bool(canvas.cursor) != bool(self._cursor):
            out.append(_SHOW_CURSOR if canvas.cursor else _HIDE_CURSOR)
        self._cursor = canvas.cursor
        return b"".join(out)

    def _draw(self, canvas: Canvas, places: list[int], fresh: list[int], out: list[bytes]) -> None:
        known, write, at, held_paper, held_ink = self._spellings.get, out.append, -1, self._paper, self._ink
        for place, cell in zip(places, fresh, strict=True):
            paper, ink, glyph, advance = known(cell) or self._spell(canvas, cell)
            if not glyph:
                continue
            if place != at:
                write(_MOVES[place])
            if paper != held_paper:
                write(paper)
                held_paper, held_ink = paper, b""
            if ink and ink != held_ink:
                write(ink)
                held_ink = ink
            write(glyph)
            at = place + advance
        self._paper, self._ink = held_paper, held_ink

    def _spell(self, canvas: Canvas, cell: int) -> _Spelling:
        text = canvas.character(cell)
        width = wcswidth(text)
        if width < 0:  # A control character must never reach a terminal, whoever put it on the canvas.
            text, width = "?", 1
        if not self._utf8 and text:
            text = (to_ascii(text) + "?")[0].ljust(min(width, 2), "?")
        paper, ink = _pen(cell & ~cells.CHAR_MASK, self._colours)
        inkless = text == " " and not cell & (cells.REVERSE | cells.UNDERLINE)
        advance = 1 if len(text) == width == 1 else _LOST
        if len(self._spellings) >= MAX_SPELLINGS:
            self._spellings.clear()
        spelling = self._spellings[cell] = _Spelling(paper, b"" if inkless else ink, text.encode(), advance)
        return spelling


@cache
def _spellings(colours: ColourDepth, utf8: bool) -> dict[int, _Spelling]:
    return {}


@lru_cache(MAX_SPELLINGS)
def _pen(look: int, colours: ColourDepth) -> tuple[bytes, bytes]:
    front, back = cells.cell_colours(look)
    ink, paper = ansi.foreground(front, colours), ansi.background(back, colours)
    if colours == "none" and stands_out(back):
        look ^= cells.REVERSE
    elif colours == "16" and paper != "40" and (ink[1] == paper[1] or sum(front) < sum(back)):
        ink = "30" if sum(front) < sum(back) else "97"
    codes = ["0", *(code for bit, code in _ATTRIBUTES.items() if look & bit), paper]
    return f"\x1b[{';'.join(filter(None, codes))}m".encode(), f"\x1b[{ink}m".encode() if ink else b""


@lru_cache(64)
def _places(height: int, width: int) -> NDArray[np.int64]:
    return np.add.outer(np.arange(height) * _ROW, np.arange(width))
