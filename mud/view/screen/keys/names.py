"""The names of keys: as the code holds them ("ctrl+e"), as they are shown ("Ctrl+E"), and as people write them.

In the code, a printable key is its own character. Any other has Textual's name for it, after any of "alt+", "ctrl+"
and "shift+" in that order.
"""

import re
import unicodedata

from mud.core.errors import MudError, suggest

_NAMED_KEYS = (
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown", "kp_begin"),
    *("insert", "delete", "enter", "tab", "backspace"),
    *(f"f{number}" for number in range(1, 13)),
)
_MODIFIERS = ("alt", "ctrl", "shift")
_BINDABLE = re.compile(rf"(alt\+)?(ctrl\+)?(shift\+)?({'|'.join(_NAMED_KEYS)})|(alt|ctrl)\+[a-z]")
_LABELS = {" ": "Space", "pageup": "PgUp", "pagedown": "PgDn", "kp_begin": "Pad5", "escape": "Esc"}

_NUMPAD = ("insert", "end", "down", "pagedown", "left", "kp_begin", "right", "home", "up", "pageup")  # From 0 to 9.
_ARROWS = {"↑": "up", "↓": "down", "←": "left", "→": "right"}
# Other ways to write a key, in lower case and with no spaces, hyphens or underscores.
_SPELLINGS = {
    **dict.fromkeys(("space", "spacebar"), " "),
    **{"pgup": "pageup", "pgdn": "pagedown", "pgdown": "pagedown", "kpbegin": "kp_begin"},
    **{"return": "enter", "del": "delete", "ins": "insert", "esc": "escape"},
    **{f"{pad}{digit}": key for pad in ("pad", "numpad", "kp", "num") for digit, key in enumerate(_NUMPAD)},
    **{spelling: key for key in _ARROWS.values() for spelling in (f"{key}arrow", f"arrow{key}")},
}
_MODIFIER_SPELLINGS = {"control": "ctrl", "ctrl": "ctrl", "option": "alt", "alt": "alt", "shift": "shift"}
_LEADING_MODIFIER = re.compile(rf"({'|'.join(_MODIFIER_SPELLINGS)})(?:\s*[-+]\s*|\s+)(?=\S)", re.IGNORECASE | re.ASCII)


class BadKey(MudError):
    """Text that names no key that can be bound."""


def is_bindable(key: str) -> bool:
    return (len(key) == 1 and key.isprintable()) or bool(_BINDABLE.fullmatch(key))


def key_label(key: str) -> str:
    """Return a key's name as the screen and the manual show it: "Ctrl+F" for "ctrl+f"."""
    if len(key) == 1:
        return _LABELS.get(key, key)
    return "+".join(_LABELS.get(part, part.title()) for part in key.split("+"))


def parse_key(written: str) -> str:
    """Return the code's name for a key as a person wrote it, or raise BadKey. Case matters only in a lone letter."""
    rest, modifiers = written.strip() or written[:1], set()
    while match := _LEADING_MODIFIER.match(rest):
        modifiers.add(_MODIFIER_SPELLINGS[match[1].lower()])
        rest = rest[match.end() :]
    if len(rest) == 1:
        base = _ARROWS.get(rest, rest)
    else:
        squeezed = re.sub(r"[\s_-]", "", rest.lower())
        base = _SPELLINGS.get(squeezed, squeezed if len(squeezed) > 1 else rest)
    if len(base) == 1 and base.isalpha() and modifiers == {"shift"}:
        key = base.upper()
    elif modifiers:
        key = "+".join([*(modifier for modifier in _MODIFIERS if modifier in modifiers), base.lower()])
    else:
        key = base
    if not is_bindable(key):
        raise BadKey(f"{written[:40]!r} can't be bound. {_why_unbindable(base, modifiers)}")
    return key


def _why_unbindable(base: str, modifiers: set[str]) -> str:
    if base == "escape":
        return "Esc always closes what is open."
    if len(base) == 1 and modifiers == {"shift"} and base != " ":
        return 'Write the character that it types, such as "!".'
    if len(base) == 1 and modifiers:
        return "A character takes one of Ctrl, Alt and Shift, and only if it is a letter from A to Z."
    nearest = suggest(base, [*_NAMED_KEYS, "space", "pad5"])
    return f'Write one character, or a name like "Tab" or "Ctrl+F".{nearest}'


def is_from_another_alphabet(key: str) -> bool:
    """Return whether a key is a letter that no Latin keyboard layout has, with or without modifiers."""
    letter = key.rpartition("+")[2]
    return len(letter) == 1 and letter.isalpha() and not unicodedata.name(letter, "").startswith("LATIN")
