"""The Keymap: which key runs which action. Only changes from the defaults are saved, so new defaults reach everyone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from mud.core.errors import MudError, suggest
from mud.grid.geometry import Cell
from mud.view.screen.keys.names import BadKey, is_from_another_alphabet, key_label, parse_key

MAX_KEYS = 6  # For one action.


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


def action_name(written: str) -> str:
    """Return an action's name as the code has it: "run_north" for "Run North" or "run-north"."""
    return re.sub(r"[\s-]+", "_", written.strip().lower())


class Keymap:
    """The keys of every action: the defaults, with a player's changes applied. It is never changed once made."""

    def __init__(self, actions: Sequence[Bindable], changes: Mapping[str, Sequence[str]]) -> None:
        """`changes` may spell names as people do. A key in it is taken from the action that has it by default."""
        self.actions = {action.name: action for action in actions}
        changed = self._checked(changes)
        taken = {key for keys in changed.values() for key in keys}
        self.keys = {
            action.name: changed.get(action.name, tuple(key for key in action.keys if key not in taken))
            for action in actions
        }
        self._bound = {key: self.actions[name] for name, keys in self.keys.items() for key in keys}

    def _checked(self, changes: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
        """Return the changes under the code's names for actions and keys, or raise BadBinding."""
        checked: dict[str, tuple[str, ...]] = {}
        owners: dict[str, str] = {}
        for written, written_keys in changes.items():
            name = action_name(written)
            if name not in self.actions:
                raise BadBinding(written, f'there is no action "{written}".{suggest(name, self.actions)}')
            if name in checked:
                raise BadBinding(written, f'"{name}" is listed twice. Put all its keys in one list.')
            try:
                checked[name] = tuple(dict.fromkeys(map(parse_key, written_keys)))
            except BadKey as error:
                raise BadBinding(written, str(error)) from None
            if len(checked[name]) > MAX_KEYS:
                raise BadBinding(written, f'"{name}" can have at most {MAX_KEYS} keys.')
            for key in checked[name]:
                if owners.setdefault(key, name) != name:
                    both = f'both "{owners[key]}" and "{name}"'
                    raise BadBinding(written, f'"{key_label(key)}" is given to {both}. Take it from one.')
        return checked

    def action_for(self, key: str) -> Bindable | None:
        return self._bound.get(key)

    def main_key(self, name: str) -> str:
        """Return the label of an action's first key, or an empty string if it has none."""
        return key_label(self.keys[name][0]) if self.keys[name] else ""

    def explain_unused(self, key: str, in_mode: bool) -> str:
        """Say, in under 60 columns, that a key did nothing, and what is likely to help."""
        label = key_label(key)
        if key == "ctrl+z":
            quit_key = self.main_key("quit")
            advice = f" {quit_key} saves and quits." if quit_key and not in_mode else ""
            return f"{label} can't suspend the game here.{advice}"
        if is_from_another_alphabet(key):
            return f"{label} does nothing. Switch your keyboard to Latin letters."
        if in_mode:
            return f"{label} does nothing here. Esc closes this."
        if len(key) == 1 and key.lower() in self._bound:
            return f"{label} does nothing. Is Caps Lock on?"
        help_key = self.main_key("help")
        return f"{label} does nothing. {help_key} lists the keys." if help_key else f"{label} does nothing."

    def changes(self) -> dict[str, list[str]]:
        """Return the keys of each action that does not have its defaults."""
        return {name: list(keys) for name, keys in self.keys.items() if keys != self.actions[name].keys}

    def rebound(self, name: str, keys: Sequence[str]) -> "Keymap":
        """Return a copy in which an action has exactly these keys, taken from any action that had them."""
        others = {other: [key for key in held if key not in keys] for other, held in self.changes().items()}
        return Keymap(list(self.actions.values()), others | {name: list(keys)[:MAX_KEYS]})
