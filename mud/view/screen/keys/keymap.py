"""The Keymap: which key runs which action. Only changes from the defaults are saved, so new defaults reach everyone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from mud.core.errors import MudError, suggest
from mud.grid.geometry import Cell

MAX_KEYS = 6  # For one action.

_NAMED = re.compile(
    r"(alt\+)?(ctrl\+)?(shift\+)?(up|down|left|right|home|end|pageup|pagedown|insert|delete|enter|tab|backspace"
    r"|kp_begin|f[1-9]|f1[0-2])|(alt|ctrl)\+[a-z]"
)
_LABELS = {" ": "Space", "pageup": "PgUp", "pagedown": "PgDn", "kp_begin": "Pad5", "escape": "Esc"}


def is_bindable(key: str) -> bool:
    return (len(key) == 1 and key.isprintable()) or bool(_NAMED.fullmatch(key))


def key_label(key: str) -> str:
    """Return a key's name as the screen and the manual show it: "Ctrl+F" for "ctrl+f"."""
    if len(key) == 1:
        return _LABELS.get(key, key)
    return "+".join(_LABELS.get(part, part.title()) for part in key.split("+"))


@dataclass(frozen=True)
class Bindable:
    """An action as the key map and the help page know it: its name and default keys, but not what it does."""

    name: str  # As it is written in keys.toml.
    keys: tuple[str, ...]
    help: str
    topic: str  # Its heading on the help page.
    _: KW_ONLY
    step: Cell | None = None  # The direction of a step or a run. Cursors move by the same keys as the hero.
    runs: bool = False


class BadBinding(MudError):
    """A mistake in a player's keys. `action` names the entry that has it."""

    def __init__(self, action: str, message: str) -> None:
        super().__init__(message)
        self.action = action


class Keymap:
    """The keys of every action: the defaults, with a player's changes applied. It is never changed once made."""

    def __init__(self, actions: Sequence[Bindable], changes: Mapping[str, Sequence[str]]) -> None:
        """A key named in `changes` is taken from the action that has it by default."""
        self.actions = {action.name: action for action in actions}
        taken: dict[str, str] = {}
        for name, keys in changes.items():
            if name not in self.actions:
                raise BadBinding(name, f'there is no action "{name}".{suggest(name, self.actions)}')
            if len(keys) > MAX_KEYS:
                raise BadBinding(name, f'"{name}" can have at most {MAX_KEYS} keys.')
            for key in keys:
                if not is_bindable(key):
                    raise BadBinding(name, f'{key!r} can\'t be bound. Write one character, or a name like "ctrl+f".')
                if taken.setdefault(key, name) != name:
                    raise BadBinding(name, f'"{key}" is given to both "{taken[key]}" and "{name}". Take it from one.')
        self.keys = {
            action.name: tuple(changes.get(action.name, [key for key in action.keys if key not in taken]))
            for action in actions
        }
        self._bound = {key: self.actions[name] for name, keys in self.keys.items() for key in keys}

    def action_for(self, key: str) -> Bindable | None:
        return self._bound.get(key)

    def main_key(self, name: str) -> str:
        """Return the label of an action's first key, or an empty string if it has none."""
        return key_label(self.keys[name][0]) if self.keys[name] else ""

    def changes(self) -> dict[str, list[str]]:
        """Return the keys of each action that does not have its defaults."""
        return {name: list(keys) for name, keys in self.keys.items() if keys != self.actions[name].keys}

    def rebound(self, name: str, keys: Sequence[str]) -> "Keymap":
        """Return a copy in which an action has exactly these keys, taken from any action that had them."""
        others = {other: [key for key in held if key not in keys] for other, held in self.changes().items()}
        return Keymap(list(self.actions.values()), others | {name: list(keys)[:MAX_KEYS]})
