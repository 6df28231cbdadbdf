"""Measures, cuts and wraps plain text by the columns that it takes on a screen."""

import re
from functools import lru_cache

# Latin and Greek letters, punctuation, arrows, mathematics, boxes and shapes. So a start does without wcwidth's tables.
_NARROW = re.compile("[ -~\xa0-\xac\xae-\u02ff\u0391-\u03c9\u2010-\u2027\u2190-\u22ff\u2500-\u25fc]")


def printed_width(text: str) -> int:
    """Return the columns that a text takes in a terminal, or -1 if it has a control character."""
    from wcwidth import wcswidth  # Its tables are large, and an idle server measures no text.

    return wcswidth(text)


@lru_cache(maxsize=4096)
def char_width(char: str) -> int:
    """Return the same for one code point. A combining mark takes none."""
    if _NARROW.match(char):
        return 1
    from wcwidth import wcwidth

    return wcwidth(char)


def text_width(text: str) -> int:
    """Count the columns that text takes in a terminal."""
    return len(text) if text.isascii() else sum(max(0, char_width(char)) for char in text)


def truncate(text: str, width: int) -> str:
    """Return as much of the start of the text as fits in `width` columns."""
    if text.isascii():
        return text[: max(0, width)]
    used = 0
    for i, char in enumerate(text):
        used += max(0, char_width(char))
        if used > width:
            return text[:i]
    return text


def shorten(text: str, width: int) -> str:
    """Cut text that is too wide, and end it with two dots."""
    return text if text_width(text) <= width else truncate(text, width - 2).rstrip() + ".."[: max(0, width)]


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Break text into lines, between words where possible. Spaces within a line are kept."""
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
