"""What is kept for a player from one game to the next: its keys, and the hints that it has seen."""

from typing import Any, Protocol

from mud.view.screen.actions import ACTIONS
from mud.view.screen.keys.keymap import BadBinding, Keymap
from mud.view.screen.panes.hints import Hints

DEFAULT_KEYMAP = Keymap(ACTIONS, {})


class PreferenceStore(Protocol):
    """Where they are kept, as plain JSON values. `save` may raise MudError."""

    def load(self) -> dict[str, Any]: ...

    def save(self, preferences: dict[str, Any]) -> None: ...


def load_preferences(shelf: PreferenceStore) -> tuple[Keymap, Hints]:
    kept = shelf.load()
    try:
        keymap = Keymap(ACTIONS, kept["keys"]) if kept.get("keys") else DEFAULT_KEYMAP
    except BadBinding:  # Kept by another version of the game.
        keymap = DEFAULT_KEYMAP
    return keymap, Hints(kept.get("hints", ()))


def save_preferences(shelf: PreferenceStore, keymap: Keymap, hints: Hints) -> None:
    shelf.save({"keys": keymap.changes(), "hints": sorted(hints.seen)})
