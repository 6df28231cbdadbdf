"""Turns each `Frame` into the bytes that draw it on a terminal.

This runs for every player on every frame, so each distinct cell is encoded once for all players with the same kind of
terminal.
"""

from functools import cache, lru_cache

from mud.gateway.terminal import ansi
from mud.link.encodings import UTF8
from mud.link.values import FRAME_ROW, Frame
from mud.view.display import cells
from mud.view.display.ascii_text import fit_encoding
from mud.view.display.colours import stands_out
from mud.view.display.columns import char_width, printed_width
from mud.view.screen.drawing.theme import ColourDepth

# The alternate screen, no wrapping (so that the last cell can be drawn), marked pastes, and the numpad's own codes.
ENTER = b"\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b="
LEAVE = b"\x1b[0m\x1b[2J\x1b[H\x1b>\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
MAX_CACHED_CELLS = 20_000

_CLEAR, _SHOW_CURSOR, _HIDE_CURSOR = b"\x1b[0m\x1b[?25l\x1b[2J", b"\x1b[?25h", b"\x1b[?25l"
_UNKNOWN_ADVANCE = 1 << 20  # Added to the cursor's position when terminals disagree on how far a character moves it.
_ATTRIBUTES = {cells.BOLD: "1", cells.DIM: "2", cells.UNDERLINE: "4", cells.REVERSE: "7"}


# What resets the style and sets the attributes and the background; and what sets the foreground, or nothing if any will
# do. Equal ones are the same object, so that they compare at once.
_Codes = tuple[bytes, bytes]
# How to draw one cell on one kind of terminal: its codes, or None for a filler; its glyph; and how far that moves the
# cursor. It is a plain tuple, which unpacks faster than a named one.
_EncodedCell = tuple[_Codes | None, bytes, int]


class _CursorMoves(dict[int, bytes]):
    """A cache of the sequence that moves the cursor to each position."""

    def __missing__(self, position: int) -> bytes:
        move = self[position] = b"\x1b[%d;%dH" % (position // FRAME_ROW + 1, position % FRAME_ROW + 1)
        return move


_CURSOR_MOVES = _CursorMoves()


class Painter:
    """The encoder of one client's frames, which remembers the colours and the cursor that it has set."""

    def __init__(self, colours: ColourDepth, encoding: str = UTF8) -> None:
        self._colours, self._encoding = colours, encoding
        self._encoded_cells = _encoded_cells(colours, encoding)
        self._cursor: tuple[int, int] | None = None
        self._background = self._foreground = b""

    def paint(self, frame: Frame) -> bytes:
        """Return the bytes that draw a frame over the last."""
        out = []
        if frame.whole:
            self._cursor, self._background = None, b""
            out.append(_CLEAR)
        self._draw(frame, out)
        if frame.cursor:
            out.append(_CURSOR_MOVES[frame.cursor[1] * FRAME_ROW + frame.cursor[0]])
        if bool(frame.cursor) != bool(self._cursor):
            out.append(_SHOW_CURSOR if frame.cursor else _HIDE_CURSOR)
        self._cursor = frame.cursor
        return b"".join(out)

    def _draw(self, frame: Frame, out: list[bytes]) -> None:
        # This loop is the hottest in a gateway, so it uses only locals.
        encoded, cursor, last_codes = self._encoded_cells, -1, None
        current_background, current_foreground = self._background, self._foreground
        for position, cell in frame.changes():
            try:
                codes, glyph, advance = encoded[cell]
            except KeyError:
                codes, glyph, advance = self._encode(frame, cell)
            if position != cursor or codes is not last_codes:  # Most cells go on from the last, in its colours.
                if codes is None:
                    continue
                if position != cursor:
                    out.append(_CURSOR_MOVES[position])
                background, foreground = last_codes = codes
                if background != current_background:
                    out.append(background)
                    current_background, current_foreground = background, b""
                if foreground and foreground != current_foreground:
                    out.append(foreground)
                    current_foreground = foreground
            out.append(glyph)
            cursor = position + advance
        self._background, self._foreground = current_background, current_foreground

    def _encode(self, frame: Frame, cell: int) -> _EncodedCell:
        text = cells.cell_text(cell, frame.clusters)
        width = char_width(text) if len(text) == 1 else printed_width(text)
        if width < 0:  # A control character must never reach a terminal, whoever put it on the canvas.
            text, width = "?", 1
        if (fitted := fit_encoding(text, self._encoding)) != text:
            text = (fitted + "?")[0].ljust(min(width, 2), "?")
        background, foreground = _colour_codes(cell & ~cells.CHAR_MASK, self._colours)
        is_blank = text == " " and not cell & (cells.REVERSE | cells.UNDERLINE)
        advance = 1 if len(text) == width == 1 else _UNKNOWN_ADVANCE
        if len(self._encoded_cells) >= MAX_CACHED_CELLS:
            self._encoded_cells.clear()
        codes = _shared(background, b"" if is_blank else foreground) if text else None
        encoded = codes, text.encode(self._encoding), advance
        self._encoded_cells[cell] = encoded
        return encoded


@cache
def _encoded_cells(colours: ColourDepth, encoding: str) -> dict[int, _EncodedCell]:
    """Return the cache that all painters for this kind of terminal share."""
    return {}


@lru_cache(MAX_CACHED_CELLS)
def _shared(background: bytes, foreground: bytes) -> _Codes:
    return background, foreground


@lru_cache(MAX_CACHED_CELLS)
def _colour_codes(style: int, colours: ColourDepth) -> tuple[bytes, bytes]:
    """Return the sequences that set a style's background and its foreground, kept legible in few colours."""
    front, back = cells.cell_colours(style)
    foreground, background = ansi.foreground(front, colours), ansi.background(back, colours)
    if colours == "none" and stands_out(back):
        style ^= cells.REVERSE
    elif colours == "16" and background != "40" and (foreground[1] == background[1] or sum(front) < sum(back)):
        foreground = "30" if sum(front) < sum(back) else "97"
    codes = ["0", *(code for bit, code in _ATTRIBUTES.items() if style & bit), background]
    return f"\x1b[{';'.join(filter(None, codes))}m".encode(), f"\x1b[{foreground}m".encode() if foreground else b""
