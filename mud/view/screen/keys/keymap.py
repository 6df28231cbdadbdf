"""Which key does what. Only what differs from the defaults is kept, so new defaults reach old players."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mud.core.errors import MudError, suggest

if TYPE_CHECKING:
    from mud.view.screen.actions import KeyAction

MAX_KEYS = 6  # For one action.

_NAMED = re.compile(
    r"(alt\+)?(ctrl\+)?(shift\+)?(up|down|left|right|home|end|pageup|pagedown|insert|delete|enter|tab|backspace"
    r"|kp_begin|f[1-9]|f1[0-2])|(alt|ctrl)\+[a-z]"
)
_LABELS = {" ": "Space", "pageup": "PgUp", "pagedown": "PgDn", "kp_begin": "Pad5", "escape": "Esc"}


def is_bindable(key: str) -> bool:
    return (len(key) == 1 and key.isprintable()) or bool(_NAMED.fullmatch(key))


def key_label(key: str) -> str:
    """As it is shown to people."""
    return _LABELS.get(key) or (key if len(key) == 1 else "+".join(_LABELS.get(p, p.title()) for p in key.split("+")))


class BadBinding(MudError):
    def __init__(self, action: str, message: str) -> None:
        super().__init__(message)
        self.action = action


class Keymap:
    def __init__(self, actions: Sequence["KeyAction"], changes: Mapping[str, Sequence[str]]) -> None:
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

    def action_for(self, key: str) -> "KeyAction | None":
        return self._bound.get(key)

    def main_key(self, name: str) -> str:
        """The label of an action's main key; empty if it has none."""
        return key_label(self.keys[name][0]) if self.keys[name] else ""

    def changes(self) -> dict[str, list[str]]:
        return {name: list(keys) for name, keys in self.keys.items() if keys != self.actions[name].keys}

    def rebound(self, name: str, keys: Sequence[str]) -> "Keymap":
        """A map in which an action has just these keys, whoever had them before."""
        others = {other: [key for key in held if key not in keys] for other, held in self.changes().items()}
        return Keymap(list(self.actions.values()), others | {name: list(keys)[:MAX_KEYS]})
