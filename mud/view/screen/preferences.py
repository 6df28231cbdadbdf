"""Loading and saving what a player keeps from one game to the next: changed keys, and the hints already shown."""

from typing import Any, Protocol

from mud.view.screen.actions import ACTIONS
from mud.view.screen.keys.keymap import BadBinding, Keymap
from mud.view.screen.panes.hints import Hints

DEFAULT_KEYMAP = Keymap(ACTIONS, {})


class PreferenceStore(Protocol):
    """Somewhere to keep preferences as plain JSON values: local files, or an account. `save` may raise MudError."""

    def load(self) -> dict[str, Any]: ...

    def save(self, preferences: dict[str, Any]) -> None: ...


def load_preferences(store: PreferenceStore) -> tuple[Keymap, Hints]:
    saved = store.load()
    try:
        keymap = Keymap(ACTIONS, saved["keys"]) if saved.get("keys") else DEFAULT_KEYMAP
    except BadBinding:  # Saved by another version of the game.
        keymap = DEFAULT_KEYMAP
    return keymap, Hints(saved.get("hints", ()))


def save_preferences(store: PreferenceStore, keymap: Keymap, hints: Hints) -> None:
    store.save({"keys": keymap.changes(), "hints": sorted(hints.seen)})
