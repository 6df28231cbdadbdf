"""All that a plugin imports. docs/plugins.md is its manual.

The names in `__all__`, and those of their members that the manual lists, keep working from release to release.
"""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from mud.content.catalog import Catalog
from mud.content.model import Definition, Duration, Fault, Model
from mud.core.component import NOBODY, Command, Count, Entity, Ref, Word, command, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.migrations import Migration
from mud.core.registry import Hook
from mud.core.systems import System
from mud.core.ticks import Tick
from mud.grid.geometry import Cell
from mud.host.plugins.sessions import CHAT, LOGIN, LOGOUT, Chat, Session
from mud.host.plugins.verbs import SESSION_VERBS, SessionVerb
from mud.rules.belongings import destroy
from mud.rules.combat.health import Died, alive
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Condition, Effect, Impact, affect
from mud.rules.heroes import heroes
from mud.rules.kinds import KindPart, Spawned, kind_of, part_of
from mud.rules.movement.interact import Interacted
from mud.rules.movement.travel import Arrived
from mud.rules.reports import Narrated, report, tell
from mud.rules.sides import maker_of
from mud.rules.space import Moved, cell_of, near, spawn
from mud.rules.turns import FreeCommand, spend
from mud.rules.zone import Zone
from mud.view.knowledge.plugins import EXAMINE, perceive
from mud.view.menus.additions import MENU_ROWS
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message
from mud.view.parsing.targets import find_target
from mud.view.verb import VERBS, Verb
from mud.view.view import View

__all__ = [
    "CHAT",
    "EXAMINE",
    "LOGIN",
    "LOGOUT",
    "MENU_ROWS",
    "NOBODY",
    "SESSION_VERBS",
    "VERBS",
    "Arrived",
    "Catalog",
    "Cell",
    "Chat",
    "Choice",
    "Command",
    "Condition",
    "Count",
    "Definition",
    "Died",
    "Duration",
    "Effect",
    "Entity",
    "Fault",
    "FreeCommand",
    "Hurt",
    "Impact",
    "Interacted",
    "KindPart",
    "Menu",
    "Message",
    "Model",
    "Moved",
    "Narrated",
    "Ref",
    "Refusal",
    "Registry",
    "Session",
    "SessionVerb",
    "ShowMenu",
    "Spawned",
    "System",
    "Tick",
    "Verb",
    "View",
    "Word",
    "Zone",
    "affect",
    "alive",
    "cell_of",
    "command",
    "component",
    "destroy",
    "event",
    "find_target",
    "heroes",
    "kind_of",
    "maker_of",
    "near",
    "part_of",
    "perceive",
    "report",
    "spawn",
    "spend",
    "tell",
]

_T = TypeVar("_T")


class PluginRegistry(Protocol):
    """What a plugin's `register` function is given, to add itself to one game."""

    def component(self, *kinds: type, migrations: Sequence[Migration] = ()) -> None:
        """Let entities hold and save these `@component` classes. `migrations` lead up to one, oldest first."""

    def account_data(self, kind: type, *, migrations: Sequence[Migration] = ()) -> None:
        """Let each account keep one value of this `@component` class, for `Session.get` and `Session.set`."""

    def command(self, kind: type[_T], perform: Callable[[Zone, Entity, _T], None]) -> None:
        """Add a command. `perform(zone, actor, command)` does it, or raises `Refusal` before changing anything."""

    def on(self, kind: type[_T], handler: Callable[[Zone, _T], object], priority: int = 0) -> None:
        """Call `handler(zone, event)` for each event of exactly this class, lowest priority first."""

    def timer(
        self, kind: type[_T], due: Callable[[_T], int | None], fire: Callable[[Zone, Entity], None], priority: int
    ) -> None:
        """Call `fire(zone, entity)` at each tick from `due(component)` on, until the component goes or changes."""

    def system(self, system: System) -> None:
        """Add a system that runs at a fixed period."""

    def section(self, name: str, model: type[Definition]) -> None:
        """Let packs write `[name.ID]` tables."""

    def strategy(self, family: type[Model], *members: type[Model]) -> None:
        """Let packs name these subclasses of `Effect`, `Condition` or `KindPart` by their `key`."""

    def hook(self, hook: Hook[_T], answer: _T, priority: int = 0) -> None:
        """Add a function to a hook, such as `VERBS` or `LOGIN`. They are called lowest priority first."""


Registry = PluginRegistry  # The part of the game's own Registry that is kept, typed for plugins.
