"""Turning Textual's key events into the key map's names for keys."""

import re

from textual import events
from textual.keys import key_to_character

# Under the Kitty keyboard protocol, Textual reports these by themselves: before every capital letter comes a Shift.
_NOT_A_KEY = re.compile(
    r"(left|right)_(shift|control|alt|super|hyper|meta)|iso_level\d_shift|(caps|scroll|num)_lock"
    r"|media_\w+|\w+_volume|print_screen|<ignore>"
)
# The numpad's middle key, which Textual takes for a character when a terminal sends it in the protocol's usual form.
_KITTY_PAD5 = chr(57427)


def key_name(event: events.Key) -> str | None:
    """Return the name of a key, or None for one that only modifies others or is meant for the desktop.

    A printable key is its own character, however the terminal reports Shift.
    """
    *modifiers, base = event.key.split("+")
    if _NOT_A_KEY.fullmatch(base):
        return None
    if base == _KITTY_PAD5:
        return "+".join([*modifiers, "kp_begin"])
    if set(modifiers) - {"shift", "alt"}:
        return event.key
    character = event.character if event.is_printable else None
    if not character and not event.character:  # Some terminals report the key without the text that it types.
        character = key_to_character(base)
        character = character.upper() if character and "shift" in modifiers else character
    if not character or not character.isprintable():
        return event.key
    return f"alt+{character}" if "alt" in modifiers else character
