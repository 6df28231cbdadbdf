"""Cleans and compares text. A player's text is cleaned once, where it enters, and is only data after that."""

import re
import unicodedata

_ESCAPE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?|\x1b[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1bO.|\x1b")
_JOINERS = "\u200c\u200d"  # Invisible, but Persian and emoji need them.
UNREADABLE = "\ufffd"  # It stands for a byte that was not in the expected encoding.
MAX_LINE = 1000  # Characters in a line that a player types.
MAX_MARKS = 4  # Combining marks on one letter; more would spill into the lines around it.


def clean(text: str) -> str:
    """Return the text as one printable line, with no escape sequences, controls, line breaks or bidi overrides."""
    if text.isascii() and text.isprintable():
        return text
    kept, marks = [], 0
    for char in unicodedata.normalize("NFC", _ESCAPE.sub("", text)):
        category = unicodedata.category(char)
        if char in "\t\n\r" or category[0] == "Z":
            char = " "
        elif category == "Cs":
            char = UNREADABLE
        elif category in ("Cc", "Cf") and char not in _JOINERS:
            continue
        marks = marks + 1 if category[0] == "M" else 0
        if marks <= MAX_MARKS:
            kept.append(char)
    return "".join(kept)


def fold(name: str) -> str:
    """Return the form in which names are compared, which ignores case and Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
