"""Plays a recording again, a line at a time, and holds each checkpoint against the game."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from mud.content.catalog import Catalog
from mud.core.component import decode
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.core.text import clean
from mud.sim.changes import Order, Row, spell
from mud.sim.replays.recording import Checkpoint, Damaged, Line, Rows, Segment, read
from mud.sim.replays.shelf import Shelf
from mud.sim.rules_version import RULES
from mud.sim.simulation import Simulation, Step
from mud.sim.tape import CHECK_EVERY

MAX_SHELF_BYTES = 2**30
MAX_ZONES_AWAKE = 2000
MAX_ORDERS = 10_000  # In one step.
STEPS_BETWEEN_SWEEPS = 200


@dataclass(frozen=True)
class Verdict:
    ticks: int
    steps: int
    hash: str  # Of the game as it was played again, as far as that went.
    problem: str | None  # The first difference, or why a part could not be checked.


class Replay:
    def __init__(
        self, registry: Registry, catalog: Catalog, watcher: Callable[[Simulation, Step], None] = lambda *_: None
    ) -> None:
        self._registry, self._catalog, self._watcher = registry, catalog, watcher
        self._sim: Simulation | None = None  # None while the segment can't be played.
        self._shelf = Shelf()
        self._clocks: dict[str, int] = {}
        self._changed: dict[str, tuple[int, str]] = {}  # The tick and hash of each zone changed since the checkpoint.
        self._segments = self._ticks = self._steps = self._hash = 0
        self._difference: str | None = None
        self._unchecked: list[str] = []

    def take(self, line: Line) -> None:
        if isinstance(line, Segment):
            self._open(line)
        elif isinstance(line, Rows) and self._sim:
            self._shelf.add(Row(line.scope, entity, kind, data.encode()) for entity, kind, data in line.rows)
        elif isinstance(line, Checkpoint) and self._sim:
            try:
                self._play(self._sim, line)
            except Damaged:
                raise
            except Exception as error:  # A stranger's rows and orders can hold what no rule expects.
                raise Damaged(f"step {line.step} cannot be played ({clean(repr(error)[:200])})") from error
        if self._shelf.size > MAX_SHELF_BYTES:
            raise MudError(f"The recording needs over {MAX_SHELF_BYTES // 2**20} MB of memory, so it was not played.")

    def verdict(self) -> Verdict:
        if not self._segments:
            raise Damaged("it holds no game")
        problem = self._difference or next(iter(self._unchecked), None)
        if not self._difference and 0 < len(self._unchecked) < self._segments:
            problem = f"{problem} That holds for {len(self._unchecked)} of its {self._segments} parts; the rest match."
        return Verdict(self._ticks, self._steps, spell(self._hash), problem)

    def _open(self, segment: Segment) -> None:
        self._segments += 1
        self._sim, self._shelf, self._clocks, self._changed = None, Shelf(), {}, {}
        if segment.rules != RULES:
            self._unchecked.append(
                f"The recording was made under version {segment.rules} of the rules and this game has version {RULES},"
                " so it cannot be checked. It can still be watched with --watch."
            )
        elif segment.content != self._catalog.digest:
            self._unchecked.append(
                "The recording was made with other content, so it cannot be checked. Give the --world and --plugin"
                " options that it was played with, or watch it with --watch."
            )
        elif not self._difference:
            # Forgiving, because a server undoes a fault and plays on, and so must its recording.
            self._hash = int(segment.hash, 16)
            self._sim = Simulation(self._registry, self._catalog, segment.step, self._hash, forgiving=True)

    def _play(self, sim: Simulation, check: Checkpoint) -> None:
        if not 0 < check.step - sim.steps <= CHECK_EVERY or len(check.orders) > MAX_ORDERS:
            raise Damaged(f"step {check.step} does not follow step {sim.steps}")
        orders = [
            Order(hero, decode(self._registry.commands[name], json.dumps(fields)))
            for hero, name, fields in check.orders
        ]
        for number in range(sim.steps + 1, check.step + 1):
            self._step(sim, orders if number == check.step else [])
        self._hash = sim.hash
        recorded = {scope: (tick, hash) for scope, tick, hash in check.zones}
        if (sim.steps, spell(sim.hash), self._changed) != (check.step, check.hash, recorded):
            self._difference, self._sim = self._describe(sim, check, recorded), None
        self._changed = {}

    def _step(self, sim: Simulation, orders: list[Order]) -> None:
        for name in self._shelf.supply(sim, orders):
            if zone := sim.scopes[name].zone:
                self._clocks[name] = zone.now
        if len(sim.roster.awake) + len(sim.roster.in_transit) > MAX_ZONES_AWAKE:
            raise Damaged(f"it has over {MAX_ZONES_AWAKE} zones awake at once")
        if step := sim.step(orders):
            marks = step.changes.zones
            self._steps += 1
            self._ticks += max((mark.tick - self._clocks.get(mark.scope, 0) for mark in marks), default=0)
            self._clocks |= {mark.scope: mark.tick for mark in marks}
            self._changed |= {mark.scope: (mark.tick, spell(mark.hash)) for mark in marks}
            self._watcher(sim, step)
            if sim.steps % STEPS_BETWEEN_SWEEPS == 0:
                self._shelf.sweep(sim)

    def _describe(self, sim: Simulation, check: Checkpoint, recorded: dict[str, tuple[int, str]]) -> str:
        zones = {scope: (tick, "") for scope, tick in self._clocks.items()} | self._changed | recorded
        differing = [scope for scope in sorted(zones) if recorded.get(scope) != self._changed.get(scope)]
        scope = next(iter(differing or sorted(recorded) or sorted(zones)), None)
        where = f", in {clean(scope)} at tick {zones[scope][0]}" if scope else ", before any zone's first tick"
        if scope and differing:
            was, now = (marks[scope][1] if scope in marks else "unchanged" for marks in (recorded, self._changed))
            return f"Play first differs at step {check.step}{where}: the zone was {was}, and is now {now}."
        return (
            f"Play first differs at step {check.step}{where}: the game was {check.hash}, and is now {spell(sim.hash)}."
        )


def is_current(segment: Segment, catalog: Catalog) -> bool:
    """Whether it can be played again, and so checked and filmed."""
    return (segment.rules, segment.content) == (RULES, catalog.digest)


def check(lines: Iterable[Line], registry: Registry, catalog: Catalog) -> Verdict:
    replay = Replay(registry, catalog)
    for line in lines:
        replay.take(line)
    return replay.verdict()


def check_file(path: Path, registry: Registry, catalog: Catalog) -> Verdict:
    return check(read(path), registry, catalog)
