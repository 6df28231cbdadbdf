"""Turns bytes into clean lines of text, wherever the packets were cut.

A line ends in CR, LF, CR LF or CR NUL. Some clients send editing keys raw, so Backspace, Ctrl-U, Ctrl-W and Ctrl-C
are obeyed here. Escape sequences and other controls are dropped.
"""

import re
from dataclasses import dataclass

from mud.core.text import MAX_LINE, clean
from mud.gateway.terminal.text_decoder import UNDECODABLE, TextDecoder
from mud.link.values import UndecodableInput

_PLAIN_LINE = re.compile(rb"([ -~]{1,%d})\r?\n" % MAX_LINE)  # As most come: whole, and with nothing to clean.
_CONTROL = re.compile(r"([\r\n\x00\x08\x7f\x03\x15\x17])")


@dataclass(frozen=True, slots=True)
class TooLong:
    """The stand-in for a line over `MAX_LINE`. None of it is kept, since half a command may mean something else."""


class LineReader:
    """An incremental decoder of lines: `feed` it bytes, and it returns the lines that they finish."""

    def __init__(self) -> None:
        self.typed = ""  # The unfinished line, not yet cleaned.
        self.after_cr = False  # So an LF that comes next ends no second line.
        self._too_long = False
        self.decoder = TextDecoder()

    def take_plain_line(self, unread: bytearray) -> str | None:
        """Take a whole line of printable ASCII from the start of `unread`, and return it as `feed` would have."""
        if self.typed or self._too_long or self.decoder.may_be_midway or not (plain := _PLAIN_LINE.match(unread)):
            return None
        line, self.after_cr = plain[1].decode(), False
        del unread[: plain.end()]
        return line

    def feed(self, data: bytes) -> list[str | TooLong | UndecodableInput]:
        lines: list[str | TooLong | UndecodableInput] = []
        for piece in _CONTROL.split(self.decoder.decode(data)):
            if not piece:
                continue
            if piece == "\r" or (piece == "\n" and not self.after_cr):
                lines.append(self._finished_line())
                self.typed, self._too_long = "", False
            elif piece in ("\x08", "\x7f"):
                self.typed = self.typed[:-1]
            elif piece == "\x17":
                self.typed = self.typed[: self.typed.rstrip().rfind(" ") + 1]
            elif piece in ("\x03", "\x15"):
                self.typed, self._too_long = "", False
            elif piece not in ("\n", "\x00"):
                self.typed += piece
                if len(self.typed) > MAX_LINE:
                    self.typed, self._too_long = "", True
            self.after_cr = piece == "\r"
        return lines

    def _finished_line(self) -> str | TooLong | UndecodableInput:
        if self._too_long:
            return TooLong()
        return UndecodableInput() if UNDECODABLE.search(self.typed) else clean(self.typed)
