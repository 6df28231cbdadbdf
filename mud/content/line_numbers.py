"""Finds the line of each value in TOML that is known to be valid, since no parser for Python reports it."""

import re
import tomllib
from collections import deque
from collections.abc import Sequence

KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:[^"\\]|\\.)*+"'
    r"|'[^']*'"
    r"|#[^\n]*"
    r"|[][{}=,.\n]"
    r"""|[^][{}=,.\s#"']+""",
    re.S,
)


def format_key_path(keys: Sequence[str | int]) -> str:
    """Format the path to a value for a message, as in `attack.effects[2]`. Places in a list count from 1."""
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")


def key_lines(text: str) -> dict[KeyPath, int]:
    """Return the line of each value, by its path. The rows of a multi-line string are numbered like a list."""
    return _Scanner(text).document()


class _Scanner:
    """A recursive-descent reader of valid TOML, which keeps only the line numbers."""

    def __init__(self, text: str) -> None:
        self._tokens: deque[tuple[str, int]] = deque()
        self._lines: dict[KeyPath, int] = {}
        self._last_table: dict[KeyPath, int] = {}  # The newest index of each `[[list.of.tables]]`.
        line = 1
        for token in _TOKEN.findall(text + "\n"):
            if not token.startswith("#"):
                self._tokens.append((token, line))
            line += token.count("\n")

    def document(self) -> dict[KeyPath, int]:
        table: KeyPath = ()
        while self._tokens:
            if self._take("["):
                table = self._header()
            elif not self._take("\n"):
                self._pair(table)
        return self._lines

    def _take(self, *tokens: str) -> bool:
        return self._tokens[0][0] in tokens and bool(self._tokens.popleft())

    def _header(self) -> KeyPath:
        listed, line = self._take("["), self._tokens[0][1]
        keys = self._key(())
        if listed:
            self._last_table[keys] = self._last_table.get(keys, -1) + 1
            keys = (*keys, self._last_table[keys])
        self._lines[keys] = line
        while self._take("]"):
            pass
        return keys

    def _key(self, keys: KeyPath) -> KeyPath:
        while True:
            token, line = self._tokens.popleft()
            keys = (*keys, tomllib.loads(f"key = {token}")["key"] if token[0] in "\"'" else token)
            self._lines.setdefault(keys, line)
            if not self._take("."):
                return keys
            if keys in self._last_table:
                keys = (*keys, self._last_table[keys])

    def _pair(self, table: KeyPath) -> None:
        keys = self._key(table)
        self._take("=")
        self._value(keys)

    def _value(self, keys: KeyPath) -> None:
        token, line = self._tokens.popleft()
        self._lines.setdefault(keys, line)
        if token == "[":
            index = 0
            while not self._take("]"):
                if not self._take(",", "\n"):
                    self._value((*keys, index))
                    index += 1
        elif token == "{":
            while not self._take("}"):
                if not self._take(",", "\n"):
                    self._pair(keys)
        elif "\n" in token:
            first = line + 1 if token[3] == "\n" else line  # TOML drops a line break that follows the opening quotes.
            rows = range(first, line + token.count("\n") + 1)
            self._lines.update(((*keys, index), row) for index, row in enumerate(rows))
        else:
            while self._tokens[0][0] not in (",", "]", "}", "\n"):  # The rest of a decimal or a date.
                self._tokens.popleft()
