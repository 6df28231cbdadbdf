"""Reads TOML as people really save it. Packs, settings and key maps all come through here.

A byte-order mark, UTF-16, CRLF and the two ways to store an accent make no difference. Whatever would need a guess is
refused, as `FILE:LINE: message`.
"""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from mud.content.line_numbers import KeyPath, key_lines
from mud.content.problems import Problem, Problems

MAX_FILE_BYTES = 1024 * 1024
MAX_NESTING = 32
MAX_MARKS_IN_A_ROW = 500  # Composing accents takes time that grows with the square of their number.

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LONG_KEY = re.compile(r"""[\n\[{,](?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){200}""")
_MAYBE_MARKS = re.compile("[^\x00-\u02ff]{32,}")  # The first combining mark is U+0300.
_TOO_DEEP = f"tables and lists may nest {MAX_NESTING} deep at most"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # A terminal would obey these.
_LOOK_ALIKES = {
    "“”‘’": "a curly quote; TOML needs straight ones",
    "\u00a0\u202f\u3000": "a space that is not a plain one; type it again",
    "\u200b\ufeff": "an invisible character; type the line again",
    "`": "a backtick; if this was copied from a page, leave out the lines of ```",
    "−–": "a dash that is not a plain minus; type it again",
}


@dataclass(frozen=True, eq=False)
class Source:
    """One parsed TOML file. `data` is cached and shared between readers, so it must not be changed."""

    name: str
    text: str
    data: dict[str, Any]

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        return key_lines(self.text)

    def problem(self, keys: Sequence[str | int], message: str) -> Problem:
        """Make a problem at the line of the value that `keys` lead to, or of the nearest table around it."""
        paths = (tuple(keys[:length]) for length in range(len(keys), 0, -1))
        return Problem(self.name, next((self._lines[path] for path in paths if path in self._lines), 1), message)


def read_source(path: Path) -> Source:
    return parse_source(str(path), read_text(path))


@lru_cache(512)
def parse_source(name: str, text: str) -> Source:
    return Source(name, text, _parse(name, text))


def read_text(path: Path) -> str:
    """Read a text file, with plain line ends and composed accents. Raise `Problems` if that is impossible."""
    name = str(path)
    try:
        if path.exists() and not path.is_file():
            raise _refusal(name, 1, "this is not an ordinary file")
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise _refusal(name, 1, f"cannot read it: {error.strerror}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise _refusal(name, 1, f"a file may hold {MAX_FILE_BYTES // 1024} KiB at most; split it")
    text = _decode(name, raw).replace("\r\n", "\n").replace("\r", "\n")
    if (start := _find_pile_of_marks(text)) is not None:
        message = f"a letter may carry {MAX_MARKS_IN_A_ROW} combining marks at most; type this text again"
        raise _refusal(name, text.count("\n", 0, start) + 1, message)
    return unicodedata.normalize("NFC", text)


def _find_pile_of_marks(text: str) -> int | None:
    """Return where a stretch of text begins that has too many combining marks in a row, or None."""
    if len(text.encode(errors="replace")) - len(text) <= MAX_MARKS_IN_A_ROW:  # Each mark takes two bytes or more.
        return None
    for stretch in _MAYBE_MARKS.finditer(text):
        major_categories = "".join([unicodedata.category(char)[0] for char in stretch[0]])
        if "M" * (MAX_MARKS_IN_A_ROW + 1) in major_categories:
            return stretch.start()
    return None


def _decode(name: str, raw: bytes) -> str:
    encoding = next((encoding for mark, encoding in _BYTE_ORDER_MARKS if raw.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in raw:
        raise _refusal(name, 1, "it holds zero bytes, as UTF-16 with no byte-order mark does; save it as UTF-8")
    try:
        return raw.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = raw[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = f"this is not {encoding.upper()}: it is cut short, or in another encoding such as Windows-1252"
        raise _refusal(name, line, f"{cause}; save it as UTF-8") from None


def _parse(name: str, text: str) -> dict[str, Any]:
    if long_key := _LONG_KEY.search("\n" + text):  # The parser's time on a key grows with its length squared.
        raise _refusal(name, text.count("\n", 0, long_key.start()) + 1, _TOO_DEEP)
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise _refusal(name, 1, _TOO_DEEP) from None
    except ValueError as error:
        raise _refusal(name, *_syntax_error(str(error), text)) from None
    if unfit := list(_unusable_values(data, ())):
        source = Source(name, text, data)
        raise Problems(source.problem(*fault) for fault in unfit)
    return data


def _syntax_error(message: str, text: str) -> tuple[int, str]:
    """Turn the parser's message into a line number and a plainer message."""
    lines = text.rstrip("\n").split("\n")
    place = re.search(r" \(at line (\d+), column (\d+)\)", message)
    if not place:
        return len(lines), f"not valid TOML: {message}"
    number, column = min(int(place[1]), len(lines)), int(place[2])
    char = lines[number - 1][column - 1 : column]
    cause = next((cause for chars, cause in _LOOK_ALIKES.items() if char and char in chars), message[: place.start()])
    if cause == "Invalid value":
        cause += "; text needs quotes, and true and false are in lower case"
    return number, f"not valid TOML at column {column}: {cause}"


def _unusable_values(value: object, keys: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """Yield the values that are valid TOML but of no use here: dates, control characters and deep nesting."""
    if isinstance(value, str):
        if control := _CONTROL.search(value):
            yield keys, f"text cannot hold the control character U+{ord(control[0]):04X}; for a backslash, write two"
    elif isinstance(value, dict | list):
        if len(keys) >= MAX_NESTING:
            yield keys, _TOO_DEEP
            return
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            for part in (key, inner):
                if not (isinstance(part, int) or (isinstance(part, str) and part.isprintable())):  # As most are.
                    yield from _unusable_values(part, (*keys, key))
    elif not isinstance(value, int | float):
        yield keys, f"{value} is read as a date or a time; put it in quotes"


def _refusal(name: str, line: int, message: str) -> Problems:
    return Problems([Problem(name, line, message)])
