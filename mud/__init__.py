"""Gloamdeep: a terminal roguelike and MUD.

The names in `__all__` are the public API, and stay working from release to release. Each is imported on first use,
so that the `mud` command does not pay for them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mud.api.creature import Creature, Hero
    from mud.api.errors import CommandError
    from mud.api.events import Event
    from mud.api.game import Game, assert_recording
    from mud.api.grid import Grid
    from mud.core.errors import MudError

__all__ = ["CommandError", "Creature", "Event", "Game", "Grid", "Hero", "MudError", "assert_recording"]
_HOMES = {
    "CommandError": "api.errors",
    "Creature": "api.creature",
    "Event": "api.events",
    "Game": "api.game",
    "Grid": "api.grid",
    "Hero": "api.creature",
    "MudError": "core.errors",
    "assert_recording": "api.game",
}

if not TYPE_CHECKING:  # Or a type checker would take any misspelled name for good.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'mud' has no attribute {name!r}")
        return getattr(import_module(f"mud.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
