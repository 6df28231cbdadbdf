"""The Canvas: a screenful of cells, which the local full screen and a server's terminals are both painted from.

A cell is one integer, so that finding what changed between two frames is one array comparison. From the lowest bit: the
character (21 bits), foreground and background (18 bits each, 6 to a channel), then the attributes.
"""

import numpy as np
from numpy.typing import NDArray
from wcwidth import wcwidth

CHAR_MASK = 2**21 - 1
COLOUR_MASK = 2**18 - 1
FOREGROUND_SHIFT, BACKGROUND_SHIFT = 21, 39
BACKGROUND_MASK = COLOUR_MASK << BACKGROUND_SHIFT
BOLD, REVERSE, UNDERLINE, DIM = (1 << bit for bit in range(57, 61))

FILLER = 0  # The character of the cell that a wide character spills into.
_FIRST_CLUSTER = 0x110000  # Codes past Unicode's stand for a letter with its combining marks.
_CLUSTER_CODES = 983_017  # Nearly as many codes as are left under CHAR_MASK.

Rgb = tuple[int, int, int]


def rgb(colour: str) -> Rgb:
    """Parse a colour that is written "#rrggbb"."""
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)


def style(foreground: Rgb, background: Rgb = (0, 0, 0), attributes: int = 0) -> int:
    """Pack all of a cell but its character. `cell & ~CHAR_MASK` gives a cell's style back."""
    return _pack(foreground) << FOREGROUND_SHIFT | _pack(background) << BACKGROUND_SHIFT | attributes


def cell_colours(cell: int) -> tuple[Rgb, Rgb]:
    """Return the foreground and background of a cell or a style."""
    return _unpack(cell >> FOREGROUND_SHIFT), _unpack(cell >> BACKGROUND_SHIFT)


def shaded_background(cell: int) -> int:
    """Return only the background bits of a cell, at half the brightness."""
    low_five_bits = 0b011111_011111_011111  # Of each channel, so that the shift carries nothing into the next.
    return (cell >> 1) & (low_five_bits << BACKGROUND_SHIFT)


def _pack(colour: Rgb) -> int:
    return (colour[0] >> 2) << 12 | (colour[1] >> 2) << 6 | colour[2] >> 2


def _unpack(bits: int) -> Rgb:
    red, green, blue = (((bits >> shift) & 63) * 255 // 63 for shift in (12, 6, 0))
    return red, green, blue


BLANK = ord(" ") | style((200, 200, 200))


class Canvas:
    """A rectangle of cells to write text on. It knows that some characters are two columns wide, and some none."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.cells: NDArray[np.int64] = np.full((height, width), BLANK, np.int64)
        self.cursor: tuple[int, int] | None = None  # Where the terminal's cursor shows, if it does.
        self.clusters: dict[int, str] = {}  # Each letter with combining marks, by the code that stands for it.

    def character(self, cell: int) -> str:
        """Return what to print for a cell, which for a filler is nothing."""
        code = cell & CHAR_MASK
        if code == FILLER:
            return ""
        return self.clusters[code] if code >= _FIRST_CLUSTER else chr(code)

    def write(self, x: int, y: int, text: str, text_style: int, limit: int | None = None) -> int:
        """Write at most `limit` columns of text that has no control characters, and return the column after it."""
        end = self.width if limit is None else min(self.width, x + limit)
        codes = self._codes(text)
        room = max(0, end - x)
        if len(codes) > room:
            cuts_wide_character = codes[room] == FILLER
            codes = codes[:room]
            if cuts_wide_character:
                codes[-1] = ord(" ")
        if not codes or x < 0 or not 0 <= y < self.height:
            return x
        row, after = self.cells[y], x + len(codes)
        # Half of a wide character can't be shown, so one that is half overwritten becomes a space.
        if x and row[x] & CHAR_MASK == FILLER:
            row[x - 1] = row[x - 1] & ~CHAR_MASK | ord(" ")
        if after < self.width and row[after] & CHAR_MASK == FILLER:
            row[after] |= ord(" ")
        row[x:after] = [code | text_style for code in codes]
        return after

    def stamp(self, x: int, y: int, other: "Canvas") -> None:
        """Copy the whole of another canvas, which must fit, onto this one."""
        self.cells[y : y + other.height, x : x + other.width] = other.cells
        self.clusters |= other.clusters

    def fitted(self, width: int, height: int, lines: int) -> "Canvas":
        """Return this canvas's first `lines` lines on one of another size, centred or cut."""
        other, part = Canvas(width, height), self.cells[: min(lines, height), :width]
        top, left = (height - len(part)) // 2, (width - part.shape[1]) // 2
        other.cells[top : top + len(part), left : left + part.shape[1]] = part
        other.clusters = dict(self.clusters)
        return other

    def lines(self) -> list[str]:
        """Return the text of each row, without its styles."""
        return ["".join(map(self.character, row)).rstrip() for row in self.cells.tolist()]

    def _codes(self, text: str) -> list[int]:
        """Return the character code for each column that a text takes up."""
        if text.isascii():
            return list(text.encode())
        codes: list[int] = []
        for char in text:
            width = wcwidth(char)
            if width > 0:
                codes += [ord(char), FILLER][:width]
            elif width == 0 and codes:
                base = -2 if codes[-1] == FILLER else -1
                codes[base] = self._cluster(self.character(codes[base]) + char)
        return codes

    def _cluster(self, letters: str) -> int:
        """Return the code for a letter with combining marks. It is a hash, so that it is the same in every frame."""
        code = _FIRST_CLUSTER + int.from_bytes(letters.encode(), "big") % _CLUSTER_CODES
        self.clusters[code] = letters
        return code
