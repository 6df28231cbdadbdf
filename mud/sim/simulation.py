"""The Simulation: every zone, and what spans them. It does no I/O, and the same orders always give the same state.

A step loads the scopes that it needs, and then takes, in turn: directives, arrivals, each awake zone (its heroes'
commands, then its ticks), and the messages that the zones sent.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Command, Entity
from mud.core.entities import Entities
from mud.core.errors import Refusal
from mud.core.registry import Hook, Registry
from mud.rules.perception.memory import update_memory
from mud.rules.reports import ObservableEvent, Report
from mud.rules.turns import Refused, perform_order
from mud.rules.zone import Zone
from mud.sim import pace
from mud.sim.changes import HASH_MASK, WORLD, ChangeSet, Order, Row, ZoneCheckpoint
from mud.sim.roster import Roster
from mud.sim.scopes import Scope

ARRIVE: Hook[Callable[["Simulation", str], None]] = Hook("put a hero who is in transit into its zone")

_HERO = attrgetter("hero")
_new_checkpoint = partial(tuple.__new__, ZoneCheckpoint)  # It takes half the time of `ZoneCheckpoint(...)`.

INTERNAL_ERROR_MESSAGE = "Something went wrong, so that was not done. The host has been told."


class Directive(Command):
    """A command for the Simulation and not for a zone. It is performed as `perform(sim, hero's key, command)`."""

    __slots__ = ()

    def needed_scopes(self, sim: "Simulation", key: str) -> Iterable[str]:
        """Name the scopes that must be loaded for this directive, besides the world and the awake zones."""
        return ()


class Fault(NamedTuple):
    """A bug that was undone, for the host to log."""

    scope: str
    tick: int
    error: Exception


@dataclass(slots=True)
class Step:
    """The result of one step: what to save, what happened, what each hero is told, and any bugs that were undone."""

    changes: ChangeSet
    events: dict[str, list[object]] = field(default_factory=dict)  # By scope.
    reports: list[Report] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


class Simulation:
    """A whole game. It holds in memory only the scopes that are in use, and the hash of them all."""

    def __init__(
        self,
        registry: Registry,
        catalog: Catalog,
        step: int = 0,
        hash: int = 0,
        *,
        isolates_faults: bool = False,
        read_scope: Callable[[str], Iterable[Row]] = lambda scope: (),
    ) -> None:
        """Start with no scope loaded, at a saved `step` and `hash`.

        With `isolates_faults`, work that raises an exception is undone and the step goes on. `read_scope` gives the
        rows of a scope that is not in memory; the default suits a new game that never drops one.
        """
        self.registry, self.catalog = registry, catalog
        self.steps, self.hash = step, hash
        self.isolates_faults = isolates_faults
        self.read_scope = read_scope
        self.scopes: dict[str, Scope] = {}
        self._roster: Roster | None = None
        self._touched: dict[str, Scope] = {}
        self._reports: list[Report] = []
        self._written: list[str] = []  # The scope of each batch of rows in the step under way.

    @property
    def roster(self) -> Roster:
        entities = self.scopes[WORLD].entities
        if self._roster is None or self._roster.entities is not entities:
            self._roster = Roster(entities)
        return self._roster

    def missing_scopes(self, orders: Sequence[Order] = ()) -> list[str]:
        """Name the scopes to `load` before a step. Loading them may reveal more, so ask until there are none."""
        if WORLD not in self.scopes:
            return [WORLD]
        needed = self._in_use()
        for key, command in orders:
            if isinstance(command, Directive):
                needed.update(command.needed_scopes(self, key))
        return sorted(needed - self.scopes.keys())

    def load(self, scope: str, rows: Iterable[Row] = ()) -> None:
        """Put a scope into memory, in place of any that has its name."""
        loaded = Scope(scope, self.registry, self.catalog, rows, self._world)
        if scope in self.scopes:
            self.scopes[scope].close()
        self.scopes[scope] = loaded

    def load_missing(self, orders: Sequence[Order] = ()) -> None:
        """Load, from `read_scope`, all that a step with these orders needs."""
        while missing := self.missing_scopes(orders):
            for scope in missing:
                self.load(scope, self.read_scope(scope))

    def drop_sleeping(self) -> None:
        """Forget the scopes that no hero is in. Call it only once their rows are kept elsewhere."""
        for name in self.scopes.keys() - self._in_use():
            self.scopes.pop(name).close()

    def drop_zones(self) -> None:
        """Forget every scope but the roster's, whoever is in it. Call it only once their rows are kept elsewhere."""
        self._touched = {}
        for name in self.scopes.keys() - {WORLD}:
            self.scopes.pop(name).close()

    def swap_content(self, registry: Registry, catalog: Catalog) -> None:
        """Swap the content between two steps. If a scope can't be read with it, this raises and nothing changes."""
        scopes = {
            name: Scope(name, registry, catalog, scope.rows(), self._world) for name, scope in self.scopes.items()
        }
        for scope in self.scopes.values():
            scope.close()
        self.registry, self.catalog, self.scopes = registry, catalog, scopes

    def rows(self) -> list[Row]:
        """Return the rows of every scope in memory."""
        return [row for name in sorted(self.scopes) for row in self.scopes[name].rows()]

    def find_hero(self, key: str) -> tuple[Zone, Entity] | None:
        """Return a hero's zone and entity, for reading only. Return None if it is absent or in transit."""
        presence = self.roster.present.get(key)
        zone = self.scopes[presence.scope].zone if presence and presence.scope in self.scopes else None
        return (zone, presence.hero) if zone and presence else None

    def awake_zones(self) -> list[Zone]:
        return [zone for name in sorted(self.roster.awake) if name in self.scopes and (zone := self.scopes[name].zone)]

    def has_live_zone(self) -> bool:
        """Return whether any hero is in a zone that runs in live time."""
        return any(zone.place.live for zone in self._each_awake_zone())

    def has_work(self) -> bool:
        """Return whether a step with no orders would do anything."""
        return bool(self.roster.in_transit) or any(map(pace.is_running, self._each_awake_zone()))

    def touch(self, scope: str) -> Scope:
        """Return a scope, and mark it so that its changes are saved, or undone, with the work under way.

        A directive, or the handler of a zone's message, must touch each scope before it changes it. The world's scope
        is always touched.
        """
        self._touched[scope] = self.scopes[scope]
        return self.scopes[scope]

    def tell(self, key: str, event: ObservableEvent) -> None:
        """Report an event to one hero, who need not be in a zone."""
        self._reports.append(Report(key, NOBODY, event, {}))

    def step(self, orders: Sequence[Order] = ()) -> Step | None:
        """Load what the step needs, and run it. Return None if there was nothing to do."""
        self.load_missing(orders)
        if not orders and not self.has_work():
            return None
        step = Step(ChangeSet(self.steps + 1, 0, tuple(orders), [], []))
        self._written = []
        roster = self.roster
        bound = {key: roster.present[key].bound for key in sorted(roster.in_transit)}
        for_zones = []
        for order in orders:
            if isinstance(order.command, Directive):
                self._run_atomically(step, WORLD, [order.hero], self._perform_directive, *order)
            else:
                for_zones.append(order)
        for key, destination in bound.items():
            if key in self.roster.in_transit and self.roster.present[key].bound == destination:
                for arrive in self.registry.answers(ARRIVE):
                    self._run_atomically(step, _destination(self, key), [key], arrive, self, key)
        self._run_zones(step, for_zones)

        hashes = {name: self.scopes[name].hash for name in sorted(set(self._written))}
        checkpoints = [
            _new_checkpoint((name, zone.now, hash)) for name, hash in hashes.items() if (zone := self.scopes[name].zone)
        ]
        rows = step.changes.rows
        if len(self._written) > len(hashes):  # A row may have been written twice; only its last value is kept.
            rows = list({row[:3]: row for row in rows}.values())
        self.steps += 1
        step.changes = ChangeSet(self.steps, self.hash, tuple(orders), rows, checkpoints, hashes)
        return step

    def _run_zones(self, step: Step, orders: list[Order]) -> None:
        commands: dict[str, list[Order]] = {name: [] for name in sorted(self.roster.awake)}
        for each in orders:
            if (presence := self.roster.present.get(each.hero)) and not presence.bound:
                commands[presence.scope].append(each)
            else:
                step.reports.append(Report(each.hero, NOBODY, Refused(NOBODY, "You are between places."), {}))
        for name, own in commands.items():
            zone = self.scopes[name].zone
            if zone and (own or pace.is_running(zone)):
                self._run_atomically(step, name, map(_HERO, own), self._run_zone, name, own)
        for name in commands:
            while (zone := self.scopes[name].zone) and zone.outbox:
                message = zone.outbox.pop(0)
                for handler in self.registry.message_handlers.get(type(message), ()):
                    self._run_atomically(step, name, [], handler, self, message)

    def _perform_directive(self, key: str, command: Directive) -> None:
        try:
            self.registry.performers[type(command)](self, key, command)
        except Refusal as refusal:
            self.tell(key, Refused(NOBODY, str(refusal)))

    def _run_zone(self, name: str, orders: list[Order]) -> None:
        zone = self.touch(name).zone
        assert zone
        for key, command in orders:
            perform_order(zone, self.roster.present[key].hero, command)
        pace.run_ticks(zone)

    def _run_atomically(
        self, step: Step, scope: str, heroes: Iterable[str], work: Callable[..., object], *arguments: object
    ) -> None:
        """Do one piece of work, all of which joins the step or none of which does.

        If it fails, `scope` is blamed and `heroes` are told.
        """
        self._touched = {WORLD: self.scopes[WORLD]}
        self._reports = []
        try:
            work(*arguments)
            for touched in list(self._touched.values()):
                if touched.zone and touched.zone.events.pending:
                    touched.zone.events.drain()
                    update_memory(touched.zone)
                if self.isolates_faults and touched.entities.journal:
                    touched.check_registered()
        except Exception as error:
            if not self.isolates_faults:
                raise
            zone = self.scopes[scope].zone if scope in self.scopes else None
            step.faults.append(Fault(scope, zone.now if zone else 0, error))
            step.reports += [Report(key, NOBODY, Refused(NOBODY, INTERNAL_ERROR_MESSAGE), {}) for key in heroes]
            for touched in self._touched.values():
                touched.undo()
            return
        step.reports += self._reports
        for touched in self._touched.values():
            if touched.zone or touched.entities.journal:  # Most work leaves the world's scope alone.
                self._collect(step, touched)

    def _collect(self, step: Step, scope: Scope) -> None:
        """Add a scope's changes, events and reports to the step."""
        before = scope.hash
        if rows := scope.take_changes():
            step.changes.rows.extend(rows)
            self._written.append(scope.name)
            self.hash = (self.hash + scope.hash - before) & HASH_MASK
        if scope.zone and scope.zone.events.log:
            events = scope.zone.events.take_log()
            step.events.setdefault(scope.name, []).extend(events)
            step.reports += [event for event in events if type(event) is Report]

    def _each_awake_zone(self) -> Iterator[Zone]:
        """Yield the awake zones, in no fixed order."""
        for name in self.roster.awake:
            if name in self.scopes and (zone := self.scopes[name].zone):
                yield zone

    def _world(self) -> Entities:
        return self.scopes[WORLD].entities

    def _in_use(self) -> set[str]:
        """Name the scopes that every step needs: the world, the awake zones, and both ends of each journey."""
        roster = self.roster
        needed = {WORLD, *roster.awake}
        for key in roster.in_transit:
            needed |= {roster.present[key].scope, _destination(self, key)}
        return needed


def _destination(sim: Simulation, key: str) -> str:
    bound = sim.roster.present[key].bound
    assert bound
    return bound.address.scope
