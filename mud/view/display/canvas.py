"""A screenful of cells, which both full-screen faces paint from.

A cell is one integer, so that finding what changed between two frames is one array comparison. From the lowest bit:
the character (21 bits), foreground and background (18 bits each, 6 to a channel), then the attributes.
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

Rgb = tuple[int, int, int]


def rgb(colour: str) -> Rgb:
    """From "#rrggbb"."""
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)


def style(foreground: Rgb, background: Rgb = (0, 0, 0), attributes: int = 0) -> int:
    """All of a cell but its character. `cell & ~CHAR_MASK` gives it back."""
    return _pack(foreground) << FOREGROUND_SHIFT | _pack(background) << BACKGROUND_SHIFT | attributes


def cell_colours(cell: int) -> tuple[Rgb, Rgb]:
    """The foreground and background of a cell or a style."""
    return _unpack(cell >> FOREGROUND_SHIFT), _unpack(cell >> BACKGROUND_SHIFT)


def shaded_background(cell: int) -> int:
    """Just its background, at half the brightness."""
    return cell >> 1 & 0b011111_011111_011111 << BACKGROUND_SHIFT


def _pack(colour: Rgb) -> int:
    return (colour[0] >> 2) << 12 | (colour[1] >> 2) << 6 | colour[2] >> 2


def _unpack(bits: int) -> Rgb:
    red, green, blue = (((bits >> shift) & 63) * 255 // 63 for shift in (12, 6, 0))
    return red, green, blue


BLANK = ord(" ") | style((200, 200, 200))


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.cells: NDArray[np.int64] = np.full((height, width), BLANK, np.int64)
        self.cursor: tuple[int, int] | None = None  # Where the terminal's cursor shows, if it does.
        self._clusters: dict[int, str] = {}

    def character(self, cell: int) -> str:
        """What to print for a cell; nothing for a filler."""
        code = cell & CHAR_MASK
        return self._clusters[code] if code >= _FIRST_CLUSTER else chr(code) if code != FILLER else ""

    def write(self, x: int, y: int, text: str, look: int, limit: int | None = None) -> int:
        """Writes at most `limit` columns of clean text in the style `look`, and returns the column after it."""
        end = self.width if limit is None else min(self.width, x + limit)
        codes = self._codes(text)
        room = max(0, end - x)
        if len(codes) > room:
            codes = codes[:room] if codes[room] != FILLER else [*codes[: room - 1], ord(" ")][:room]
        if not codes or x < 0 or not 0 <= y < self.height:
            return x
        row, after = self.cells[y], x + len(codes)
        # Half of a wide character can't be shown.
        if x and row[x] & CHAR_MASK == FILLER:
            row[x - 1] = row[x - 1] & ~CHAR_MASK | ord(" ")
        if after < self.width and row[after] & CHAR_MASK == FILLER:
            row[after] |= ord(" ")
        row[x:after] = [code | look for code in codes]
        return after

    def stamp(self, x: int, y: int, other: "Canvas") -> None:
        """Copies in the whole of a canvas that fits."""
        self.cells[y : y + other.height, x : x + other.width] = other.cells
        if other._clusters:
            self._clusters |= other._clusters

    def fitted(self, width: int, height: int, lines: int) -> "Canvas":
        """Its first `lines` lines on a canvas of another size, centred or cut."""
        other, part = Canvas(width, height), self.cells[: min(lines, height), :width]
        top, left = (height - len(part)) // 2, (width - part.shape[1]) // 2
        other.cells[top : top + len(part), left : left + part.shape[1]] = part
        other._clusters = dict(self._clusters)
        return other

    def lines(self) -> list[str]:
        return ["".join(map(self.character, row)).rstrip() for row in self.cells.tolist()]

    def _codes(self, text: str) -> list[int]:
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
        # Made from the letters, so that a cluster has the same code in every frame.
        number = int.from_bytes(letters.encode(), "big") % 983_017
        self._clusters[_FIRST_CLUSTER + number] = letters
        return _FIRST_CLUSTER + number
