"""Events, and the queue that hands them to their handlers.

A handler that emits an event only queues it, so handlers never recurse, and a chain of events has a bound.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar, dataclass_transform, overload

from mud.core.component import Entity, with_value_methods
from mud.core.naming import known_as, stable_name

T = TypeVar("T")
Handler = Callable[[Any, Any], object]

MAX_CHAIN = 64  # An event caused by this many others in a row is dropped: two mirrors can't trade a blow for ever.
MAX_EVENTS = 100_000  # In one drain, which bounds a chain that branches.
_ALWAYS = (True,)
EVENT_CLASSES: dict[str, type] = {}  # Every event that has been declared, by name.


@overload
def event(cls: type[T], /) -> type[T]: ...
@overload
def event(*, name: str) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True)
def event(cls: type[T] | None = None, /, *, name: str | None = None) -> object:
    """Declare an event: a frozen value, one class for each thing that can happen. `Game.events` calls it `name`."""
    return _declare(cls, name) if cls else partial(_declare, name=name)


def _declare(cls: type[T], name: str | None) -> type[T]:
    declared = known_as(name)(with_value_methods(dataclass(frozen=True, slots=True, eq=False, repr=False)(cls)))
    EVENT_CLASSES[stable_name(declared)] = declared
    return declared


class Audience(NamedTuple):
    """Which events a handler hears, so that it is not called for the many that it would ignore.

    `members(context)` is asked once for each zone, and again if its `Place` changes. It returns a live collection, or
    None if the handler has nothing to do there. An event is heard if its `field` is in that collection when the
    handler's turn comes. With no `field`, every event is heard while the collection holds anything.
    """

    members: Callable[[Any], Collection[Any] | None]
    field: str = ""


class Listener(NamedTuple):
    """A handler, with its audience."""

    handler: Handler
    audience: Audience = Audience(lambda context: _ALWAYS)


class EventQueue:
    """The queue of one zone's events, which wait for their handlers. A handler is called with (context, event)."""

    def __init__(self, context: object, listeners: Mapping[type, Sequence[Listener]]) -> None:
        self.log: list[object] = []  # Everything emitted, until the step collects it.
        self._context = context
        self._listeners = listeners
        self._bound: dict[type, list[tuple[Handler, Collection[Any], str]]] = {}  # With their audiences' members.
        self._subscriptions: dict[type, list[tuple[Entity, Handler]]] = {}
        self.pending: deque[tuple[Any, int]] = deque()  # Each event that waits, and its depth in its chain.
        self._depth = 0
        self.drains = 0  # How many drains have begun, so that a handler can tell one chain of events from the next.

    def emit(self, event: object) -> None:
        """Log an event, and queue it for its handlers, which run at the next `drain`."""
        self.log.append(event)
        kind = type(event)
        if (kind in self._listeners or kind in self._subscriptions) and self._depth < MAX_CHAIN:
            self.pending.append((event, self._depth + 1))

    def take_log(self) -> list[object]:
        log, self.log = self.log, []
        return log

    def drain(self) -> None:
        """Run the handlers of every queued event, and of those that they cause. Inside a handler, do nothing."""
        if self._depth or not self.pending:
            return
        self.drains += 1
        context, pending = self._context, self.pending
        try:
            for _ in range(MAX_EVENTS):
                event, self._depth = pending.popleft()
                kind = type(event)
                for handler, members, field in self._bound[kind] if kind in self._bound else self._bind(kind):
                    if members and (not field or getattr(event, field) in members):
                        handler(context, event)
                if self._subscriptions:
                    for _owner, handler in self._subscriptions.get(kind, ()):
                        handler(context, event)
                if not pending:
                    break
        finally:
            self.pending.clear()
            self._depth = 0

    def forget_audiences(self) -> None:
        """Have each audience asked for its members again."""
        self._bound = {}

    def _bind(self, kind: type) -> list[tuple[Handler, Collection[Any], str]]:
        self._bound[kind] = [
            (handler, members, audience.field)
            for handler, audience in self._listeners.get(kind, ())
            if (members := audience.members(self._context)) is not None
        ]
        return self._bound[kind]

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Drop the events that are emitted inside the block, such as those caused by loading a zone."""
        logged, queued = len(self.log), len(self.pending)
        yield
        del self.log[logged:]
        while len(self.pending) > queued:
            self.pending.pop()

    @contextmanager
    def undone_on_error(self) -> Iterator[None]:
        """If the block raises, drop the events that it emitted, and queue again any earlier ones that it drained."""
        logged, queued = len(self.log), tuple(self.pending)
        try:
            yield
        except BaseException:
            del self.log[logged:]
            self.pending.clear()
            self.pending.extend(queued)
            raise

    def subscribe(self, owner: Entity, kind: type[T], handler: Callable[[Any, T], object]) -> None:
        """Call `handler` for as long as `owner` exists. This is not saved, so rules use `Registry.on` instead."""
        self._subscriptions[kind] = [*self._subscriptions.get(kind, ()), (owner, handler)]

    def unsubscribe(self, owner: Entity) -> None:
        for kind, entries in list(self._subscriptions.items()):
            if kept := [entry for entry in entries if entry[0] != owner]:
                self._subscriptions[kind] = kept
            else:
                del self._subscriptions[kind]
