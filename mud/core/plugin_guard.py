"""The PluginGuard, through which all of a plugin's code is called, so that its bugs cost a server only that call.

Undoing a whole zone's step, as is done for the game's own bugs, would not do. A rule that always fails would stop time
there, and a handler that fails on an arrival would keep that hero out for good.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, Protocol, TypeVar

from mud.core.errors import Refusal

T = TypeVar("T")

PLUGIN_ERROR_MESSAGE = "Something went wrong in a plugin, so that was not done. The host has been told."


class Undoable(Protocol):
    """What a rule changes, which is a zone."""

    def undone_on_error(self) -> AbstractContextManager[None]: ...


class PluginFault(NamedTuple):
    """An exception that a plugin raised."""

    plugin: str
    error: BaseException
    zone: Any  # The zone in which the call was undone, or None if it was given none.


class PluginGuard:
    """The caller of one game's plugins. Their exceptions come through until `on_fault` is set, as a server sets it."""

    def __init__(self) -> None:
        self.on_fault: Callable[[PluginFault], None] | None = None

    def call(self, plugin: str, work: Callable[..., T], *arguments: object, zone: Undoable | None = None) -> T | None:
        """Call a plugin's function. If it raises, undo what it did to `zone`, report that, and return None."""
        if self.on_fault is None:
            return work(*arguments)
        try:
            with zone.undone_on_error() if zone else nullcontext():
                return work(*arguments)
        except (Exception, SystemExit) as error:
            self.on_fault(PluginFault(plugin, error, zone))
            return None

    def call_or_refuse(
        self, plugin: str, work: Callable[..., T], *arguments: object, zone: Undoable | None = None
    ) -> T:
        """Call a function that a player is waiting on, and which may raise `Refusal`. A fault becomes a refusal."""

        def attempt() -> tuple[T] | Refusal:
            try:
                return (work(*arguments),)
            except Refusal as refusal:
                return refusal

        outcome = self.call(plugin, attempt, zone=zone) or Refusal(PLUGIN_ERROR_MESSAGE)
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome[0]

    def as_rule(self, plugin: str, rule: Callable[..., object]) -> Callable[..., None]:
        """Wrap a function whose first argument is a zone."""

        def guarded(zone: Undoable, *arguments: object) -> None:
            self.call(plugin, rule, zone, *arguments, zone=zone)

        return guarded

    def as_command(self, plugin: str, perform: Callable[..., None]) -> Callable[..., None]:
        """Wrap the function that performs a command in a zone."""
        return lambda zone, actor, command: self.call_or_refuse(plugin, perform, zone, actor, command, zone=zone)

    def as_deadline(self, plugin: str, due: Callable[[Any], int | None]) -> Callable[[Any], int | None]:
        """Wrap a timer's `due`. A component for which it fails is never due."""

        def checked(value: object) -> int | None:
            if not isinstance(moment := due(value), int | None):
                raise TypeError(f"A timer's `due` must return a tick or None, and gave {moment!r:.100}")
            return moment

        return lambda value: self.call(plugin, checked, value)
