"""Numpad support. Unaided, Textual reads the numpad as digits, which use abilities, and drops its middle key."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from typing import Any, cast

from textual import _ansi_sequences
from textual.keys import Keys


class _ExtraKeys(Enum):
    """The keys that Textual has no name for."""

    MIDDLE = "kp_begin"


_APPLICATION_MODE, _NUMERIC_MODE = "\x1b=", "\x1b>"
_PAD = (Keys.End, Keys.Down, Keys.PageDown, Keys.Left, _ExtraKeys.MIDDLE, Keys.Right, Keys.Home, Keys.Up, Keys.PageUp)
_SEQUENCES = {f"\x1bO{letter}": (key,) for letter, key in zip("qrstuvwxy", _PAD, strict=True)}
_SEQUENCES |= dict.fromkeys(("\x1b[E", "\x1b[G", "\x1bOE"), (_ExtraKeys.MIDDLE,))


@contextmanager
def numpad_mode() -> Iterator[None]:
    """Put the terminal's numpad in application mode for a while, and teach Textual the sequences that it then sends."""
    # Textual has no public way to add a sequence.
    cast(dict[str, Any], _ansi_sequences.ANSI_SEQUENCES_KEYS).update(_SEQUENCES)
    _send(_APPLICATION_MODE)
    try:
        yield
    finally:
        _send(_NUMERIC_MODE)


@contextmanager
def plain_numpad() -> Iterator[None]:
    """Undo `numpad_mode` for a while, for the sake of another program."""
    _send(_NUMERIC_MODE)
    try:
        yield
    finally:
        _send(_APPLICATION_MODE)


def _send(sequence: str) -> None:
    with suppress(OSError):  # The terminal may have hung up.
        if sys.platform != "win32" and sys.stdout.isatty():
            print(sequence, end="", flush=True)
