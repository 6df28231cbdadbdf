"""The Canvas: a screenful of cells, which the local full screen and a server's terminals are both painted from.

A cell is one integer (see `cells`), so that finding what changed between two frames is one array comparison.
"""

import numpy as np
from numpy.typing import NDArray

from mud.view.display.cells import BLANK, CHAR_MASK, CLUSTER_CODES, FILLER, FIRST_CLUSTER, cell_text
from mud.view.display.columns import char_width


class Canvas:
    """A rectangle of cells to write text on. It knows that some characters are two columns wide, and some none."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.cells: NDArray[np.int64] = np.full((height, width), BLANK, np.int64)
        self.cursor: tuple[int, int] | None = None  # Where the terminal's cursor shows, if it does.
        self.clusters: dict[int, str] = {}  # Each letter with combining marks, by the code that stands for it.

    def character(self, cell: int) -> str:
        """Return what to print for a cell, which for a filler is nothing."""
        return cell_text(cell, self.clusters)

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
        if other.clusters:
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
            width = char_width(char)
            if width > 0:
                codes += [ord(char), FILLER][:width]
            elif width == 0 and codes:
                base = -2 if codes[-1] == FILLER else -1
                codes[base] = self._cluster(self.character(codes[base]) + char)
        return codes

    def _cluster(self, letters: str) -> int:
        """Return the code for a letter with combining marks. It is a hash, so that it is the same in every frame."""
        code = FIRST_CLUSTER + int.from_bytes(letters.encode(), "big") % CLUSTER_CODES
        self.clusters[code] = letters
        return code
