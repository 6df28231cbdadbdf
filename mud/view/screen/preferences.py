"""What is kept for a player from one game to the next: its keys, and the hints that it has seen."""

from typing import Any, Protocol

from mud.view.screen.actions import ACTIONS
from mud.view.screen.hints import Hints
from mud.view.screen.keymap import BadBinding, Keymap

DEFAULT_KEYS = Keymap(ACTIONS, {})


class Shelf(Protocol):
    """Where they are kept, as plain JSON values. `save` may raise MudError."""

    def load(self) -> dict[str, Any]: ...

    def save(self, preferences: dict[str, Any]) -> None: ...


def recall(shelf: Shelf) -> tuple[Keymap, Hints]:
    kept = shelf.load()
    try:
        keymap = Keymap(ACTIONS, kept["keys"]) if kept.get("keys") else DEFAULT_KEYS
    except BadBinding:  # Kept by another version of the game.
        keymap = DEFAULT_KEYS
    return keymap, Hints(kept.get("hints", ()))


def keep(shelf: Shelf, keymap: Keymap, hints: Hints) -> None:
    shelf.save({"keys": keymap.changes(), "hints": sorted(hints.seen)})
