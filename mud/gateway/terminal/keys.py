"""Turns a terminal's bytes into keys, named as Textual names them. A printable key is its own character.

Both cursor modes are read, and the sequences of xterm, rxvt, PuTTY and the Linux console. An unknown sequence is
dropped whole, so that its letters do not act as keys. Esc alone looks like the start of a sequence: when it is
`held` for `ESCAPE_SECONDS`, the caller calls `expire`. A byte that is not in the encoding is the key `UNREADABLE`.
"""

import re

from mud.core.text import UNREADABLE
from mud.gateway.terminal.text_decoder import UNDECODABLE, TextDecoder

ESCAPE_SECONDS = 0.05
MAX_SEQUENCE = 32
PASTE_START, PASTE_END = "paste", "pasted"  # Not keys, but the marks round pasted text.

_TOKEN = re.compile(rf"\x1b\[\[[A-E]|\x1b\[(?!\[)[0-?]{{0,{MAX_SEQUENCE}}}[$@-~]|\x1bO\d?[@-~]|.", re.DOTALL)
_UNFINISHED = re.compile(rf"\x1b(?:\[\[|\[[0-?]{{0,{MAX_SEQUENCE}}}|O\d?)?")
_PARTS = re.compile(r"\x1b([\[O])(\d*)(?:;(\d+))?(.)")

_CONTROLS = {chr(code): f"ctrl+{chr(code + 96)}" for code in range(1, 27)} | {
    "\r": "enter",
    "\n": "enter",
    "\t": "tab",
    "\x08": "backspace",
    "\x7f": "backspace",
    "\x1b": "escape",
}
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_LETTERS = _ARROWS | {"H": "home", "F": "end", "E": "kp_begin", "P": "f1", "Q": "f2", "R": "f3", "S": "f4"}
_CSI = _LETTERS | {"G": "kp_begin", "Z": "shift+tab"} | {end.lower(): f"shift+{key}" for end, key in _ARROWS.items()}
# In application mode the numpad is told from the digits above the letters. It moves, so it takes its arrows' names.
_NUMPAD = ["insert", "end", "down", "pagedown", "left", "kp_begin", "right", "home", "up", "pageup"]
_SS3 = (
    _LETTERS
    | dict(zip("pqrstuvwxy", _NUMPAD, strict=True))
    | dict(zip("jklmnoX", "*+,-./=", strict=True))
    | {"M": "enter"}
    | {end.lower(): f"ctrl+{key}" for end, key in _ARROWS.items()}
)
_NUMBERED = dict(enumerate(["home", "insert", "delete", "end", "pageup", "pagedown", "home", "end"], 1)) | {
    code: f"f{number}" for number, code in enumerate([11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24], 1)
}
_NUMBERED_ENDS = {"~": "", "$": "shift+", "^": "ctrl+"}
_PASTE_MARKS = {"\x1b[200~": PASTE_START, "\x1b[201~": PASTE_END}
# Nearly all that a player sends is one of these, alone.
_COMMON_KEYS = {chr(code): chr(code) for code in range(ord(" "), ord("~") + 1)} | {"\t": "tab"}
_COMMON_KEYS |= {f"\x1b{opener}{end}": key for opener in "[O" for end, key in _ARROWS.items()}
_MODIFIERS = [(2, "alt+"), (4, "ctrl+"), (1, "shift+")]


class KeyDecoder:
    """An incremental decoder of keys: `feed` it bytes, and it returns the keys that they finish."""

    def __init__(self) -> None:
        self.after_cr = False  # So an LF that comes next is no second Enter.
        self.held = ""  # An Esc that may be the start of a sequence, with what has followed it.
        self.decoder = TextDecoder()

    def feed(self, data: bytes) -> list[str]:
        text, self.held = self.held + self.decoder.decode(data), ""
        if key := _COMMON_KEYS.get(text):
            self.after_cr = False
            return [key]
        text = UNDECODABLE.sub(UNREADABLE, text)
        last_escape = text.rfind("\x1b")
        if last_escape >= 0 and _UNFINISHED.fullmatch(text, last_escape):
            text, self.held = text[:last_escape], text[last_escape:]
        return self._decode_keys(text)

    def expire(self) -> list[str]:
        """Stop waiting for the rest of a sequence: return what is held as Esc and the keys typed after it."""
        text, self.held = self.held, ""
        return self._decode_keys(text)

    def _decode_keys(self, text: str) -> list[str]:
        keys = []
        for token in _TOKEN.findall(text):
            if (token != "\n" or not self.after_cr) and (key := _key_name(token)):
                keys.append(key)
            self.after_cr = token == "\r"
        return keys


def _key_name(token: str) -> str | None:
    """Return the key that one character or escape sequence stands for, or None."""
    if len(token) == 1:
        return token if token.isprintable() else _CONTROLS.get(token)
    if token in _PASTE_MARKS:
        return _PASTE_MARKS[token]
    if token.startswith("\x1b[["):
        return f"f{ord(token[-1]) - ord('A') + 1}"
    if not (parts := _PARTS.fullmatch(token)):
        return None
    opener, number, modifiers, end = parts.groups()
    if opener == "O":
        key, modifiers = _SS3.get(end), number
    elif end in _NUMBERED_ENDS and int(number or 0) in _NUMBERED:
        key = _NUMBERED_ENDS[end] + _NUMBERED[int(number)]
    else:
        key = _CSI.get(end) if number in ("", "1") else None
    held = max(int(modifiers or 1) - 1, 0)  # xterm sends 1 plus a bit for each modifier.
    return key and "".join(name for bit, name in _MODIFIERS if held & bit) + key
