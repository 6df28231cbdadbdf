"""The record of what has happened in a Game, as plain values."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import takewhile
from typing import Any

from mud.content.model import Definition
from mud.core.component import Entity
from mud.core.entities import ComponentAdded, ComponentRemoved, Created, Destroyed, TagAdded, TagRemoved
from mud.core.naming import stable_name
from mud.grid.geometry import Cell
from mud.rules.reports import Report
from mud.rules.sides import Maker
from mud.rules.space import Moved
from mud.rules.states.definition import MovementMachine, StateChanged
from mud.rules.stats import StatsChanged
from mud.sim.simulation import Step

MAX_EVENTS = 100_000  # Older ones are forgotten.
MAX_STATES = 1000  # For each creature.
_BOOKKEEPING = (Report, StatsChanged, Created, Destroyed, ComponentAdded, ComponentRemoved, TagAdded, TagRemoved)


@dataclass(frozen=True)
class Event:
    """One thing that happened, seen by a hero or not. `event["amount"]` reads a field."""

    name: str
    step: int
    fields: Mapping[str, Any]

    def __getitem__(self, field: str) -> Any:
        return self.fields[field]

    def __str__(self) -> str:
        return f"step {self.step}: {self.name} " + " ".join(f"{key}={value!r}" for key, value in self.fields.items())


class EventHistory:
    """The latest events of a Game, with where each creature was and which states it went through."""

    def __init__(self) -> None:
        self.cells: dict[Entity, Cell] = {}  # Where each entity last moved to, which outlasts it.
        self.states: dict[Entity, deque[str]] = {}
        self._events: deque[tuple[int, Any]] = deque(maxlen=MAX_EVENTS)

    def add(self, step: Step) -> None:
        for event in (event for events in step.events.values() for event in events):
            if isinstance(event, Moved):
                self.cells[event.entity] = event.cell
            elif isinstance(event, StateChanged) and event.machine is MovementMachine:
                states = self.states.setdefault(event.entity, deque(maxlen=MAX_STATES))
                if event.how == "start":  # Each creature's first machine gives way to its own at once.
                    states.clear()
                if not states or states[-1] != event.after:
                    states.append(event.after)
            if not isinstance(event, _BOOKKEEPING):
                self._events.append((step.changes.step, event))

    def events(self, name: str | None, since: int) -> list[Event]:
        """Return the events after step `since`, oldest first: those of one name, or all."""
        recent = list(takewhile(lambda entry: entry[0] > since, reversed(self._events)))
        names = {kind: stable_name(kind) for kind in {type(event) for _, event in recent}}
        return [
            Event(names[type(event)], step, {field.name: _plain(getattr(event, field.name)) for field in fields(event)})
            for step, event in reversed(recent)
            if name in (None, names[type(event)])
        ]


def _plain(value: object) -> object:
    """Return an event's field as a test would write it: an id or a name, in place of an inner object."""
    match value:
        case Definition():
            return value.id
        case Maker():
            return value.entity
        case type():
            return stable_name(value)
    return value
