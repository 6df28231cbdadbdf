"""Plays a recording again, a line at a time, and compares each checkpoint with the game."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from mud.content.catalog import Catalog
from mud.core.component import decode
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.core.text import clean
from mud.sim.changes import Order, Row, format_hash
from mud.sim.memory_store import MemoryStore
from mud.sim.recording_lines import STEPS_PER_CHECKPOINT
from mud.sim.replays.recording import CheckpointLine, DamagedRecording, RecordingLine, RowsLine, SegmentLine, read
from mud.sim.rules_version import RULES_VERSION
from mud.sim.simulation import Simulation, Step

MAX_SLEEPING_BYTES = 2**30
MAX_ZONES_AWAKE = 2000
MAX_ORDERS = 10_000  # In one step.
STEPS_BETWEEN_SWEEPS = 200

Watcher = Callable[[Simulation, Step], None]


@dataclass(frozen=True)
class ReplayResult:
    """How much of a recording was played, and whether it matched."""

    ticks: int
    steps: int
    hash: str  # Of the game as it was played again, as far as that went.
    problem: str | None  # The first difference, or why a part could not be checked.


class Replay:
    """A player of recordings: `feed` it each line, then ask for the `result`. `watcher` sees every step."""

    def __init__(self, registry: Registry, catalog: Catalog, watcher: Watcher = lambda *_: None) -> None:
        self._registry, self._catalog, self._watcher = registry, catalog, watcher
        self._sim: Simulation | None = None  # None while the segment can't be played.
        self._sleeping = MemoryStore()
        self._clocks: dict[str, int] = {}
        self._changed: dict[str, tuple[int, str]] = {}  # The tick and hash of each zone changed since the checkpoint.
        self._segments = self._ticks = self._steps = self._hash = 0
        self._difference: str | None = None
        self._unchecked: list[str] = []

    def feed(self, line: RecordingLine) -> None:
        if isinstance(line, SegmentLine):
            self._begin_segment(line)
        elif isinstance(line, RowsLine) and self._sim:
            self._sleeping.add(Row(line.scope, entity, kind, data.encode()) for entity, kind, data in line.rows)
            if line.hash:
                self._sim.hash = self._hash = int(line.hash, 16)
        elif isinstance(line, CheckpointLine) and self._sim:
            try:
                self._play(self._sim, line)
            except DamagedRecording:
                raise
            except Exception as error:  # A stranger's rows and orders can hold what no rule expects.
                raise DamagedRecording(f"step {line.step} cannot be played ({clean(repr(error)[:200])})") from error
        if self._sleeping.size > MAX_SLEEPING_BYTES:
            raise MudError(
                f"The recording needs over {MAX_SLEEPING_BYTES // 2**20} MB of memory, so it was not played."
            )

    def result(self) -> ReplayResult:
        if not self._segments:
            raise DamagedRecording("it holds no game")
        problem = self._difference or next(iter(self._unchecked), None)
        if not self._difference and 0 < len(self._unchecked) < self._segments:
            problem = f"{problem} That holds for {len(self._unchecked)} of its {self._segments} parts; the rest match."
        return ReplayResult(self._ticks, self._steps, format_hash(self._hash), problem)

    def _begin_segment(self, segment: SegmentLine) -> None:
        self._segments += 1
        self._sim, self._sleeping, self._clocks, self._changed = None, MemoryStore(), {}, {}
        if segment.rules != RULES_VERSION:
            self._unchecked.append(
                f"The recording was made under version {segment.rules} of the rules"
                f" and this game has version {RULES_VERSION},"
                " so it cannot be checked. It can still be watched with --watch."
            )
        elif segment.content != self._catalog.digest:
            self._unchecked.append(
                "The recording was made with other content, so it cannot be checked. Give the --world and --plugin"
                " options that it was played with, or watch it with --watch."
            )
        elif not self._difference:
            self._hash = int(segment.hash, 16)
            # A server undoes a fault and plays on, and so must its recording.
            guard = self._registry.guard
            guard.on_fault = guard.on_fault or (lambda fault: None)
            self._sim = Simulation(
                self._registry,
                self._catalog,
                segment.step,
                self._hash,
                isolates_faults=True,
                read_scope=self._sleeping.take,
            )

    def _play(self, sim: Simulation, check: CheckpointLine) -> None:
        if not 0 < check.step - sim.steps <= STEPS_PER_CHECKPOINT or len(check.orders) > MAX_ORDERS:
            raise DamagedRecording(f"step {check.step} does not follow step {sim.steps}")
        orders = [
            Order(hero, decode(self._registry.commands[name], json.dumps(fields)))
            for hero, name, fields in check.orders
        ]
        for number in range(sim.steps + 1, check.step + 1):
            self._step(sim, orders if number == check.step else [])
        self._hash = sim.hash
        recorded = {scope: (tick, hash) for scope, tick, hash in check.zones}
        if (sim.steps, format_hash(sim.hash), self._changed) != (check.step, check.hash, recorded):
            self._difference, self._sim = self._describe_difference(sim, check, recorded), None
        self._changed = {}

    def _step(self, sim: Simulation, orders: list[Order]) -> None:
        loaded_before = set(sim.scopes)
        sim.load_missing(orders)
        for name in sim.scopes.keys() - loaded_before:
            if zone := sim.scopes[name].zone:
                self._clocks[name] = zone.now
        if len(sim.roster.awake) + len(sim.roster.in_transit) > MAX_ZONES_AWAKE:
            raise DamagedRecording(f"it has over {MAX_ZONES_AWAKE} zones awake at once")
        if step := sim.step(orders):
            marks = step.changes.zones
            self._steps += 1
            self._ticks += max((mark.tick - self._clocks.get(mark.scope, 0) for mark in marks), default=0)
            self._clocks |= {mark.scope: mark.tick for mark in marks}
            self._changed |= {mark.scope: (mark.tick, format_hash(mark.hash)) for mark in marks}
            self._watcher(sim, step)
            if sim.steps % STEPS_BETWEEN_SWEEPS == 0:
                self._sleeping.unload_sleeping(sim)

    def _describe_difference(self, sim: Simulation, check: CheckpointLine, recorded: dict[str, tuple[int, str]]) -> str:
        zones = {scope: (tick, "") for scope, tick in self._clocks.items()} | self._changed | recorded
        differing = [scope for scope in sorted(zones) if recorded.get(scope) != self._changed.get(scope)]
        scope = next(iter(differing or sorted(recorded) or sorted(zones)), None)  # The one that best places it.
        where = f"in {clean(scope)} at tick {zones[scope][0]}" if scope else "before any zone's first tick"
        if scope and differing:
            was = recorded[scope][1] if scope in recorded else "unchanged"
            now = self._changed[scope][1] if scope in self._changed else "unchanged"
            difference = f"the zone was {was}, and is now {now}"
        else:
            difference = f"the game was {check.hash}, and is now {format_hash(sim.hash)}"
        return f"Play first differs at step {check.step}, {where}: {difference}."


def can_replay(segment: SegmentLine, catalog: Catalog) -> bool:
    """Return whether a segment can be played again, and so checked and filmed."""
    return (segment.rules, segment.content) == (RULES_VERSION, catalog.digest)


def check_lines(
    lines: Iterable[RecordingLine], registry: Registry, catalog: Catalog, watcher: Watcher = lambda *_: None
) -> ReplayResult:
    replay = Replay(registry, catalog, watcher)
    for line in lines:
        replay.feed(line)
    return replay.result()


def check_file(path: Path, registry: Registry, catalog: Catalog, watcher: Watcher = lambda *_: None) -> ReplayResult:
    return check_lines(read(path), registry, catalog, watcher)
