"""Turns change sets into the lines of a recording. `replays/recording.py` reads them, and docs/saves.md describes them.

A step gets a line if it has orders, and otherwise once in `STEPS_PER_CHECKPOINT`. The newest step always has one, so
that a recording ends where its game stands; that line gives way to the next if it is not otherwise needed.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from mud.content.catalog import Catalog
from mud.core.component import encode
from mud.core.registry import Registry
from mud.sim.changes import ChangeSet, Row, ZoneCheckpoint, format_hash
from mud.sim.rules_version import RULES_VERSION

STEPS_PER_CHECKPOINT = 20
ROWS_PER_LINE = 500


def encode_line(kind: str, **fields: object) -> bytes:
    return json.dumps({"line": kind, **fields}, separators=(",", ":")).encode()


def segment_line(catalog: Catalog, step: int, hash: int, **more: object) -> bytes:
    """Return the line that opens a segment, which starts after `step` and at `hash`."""
    return encode_line(
        "segment", rules=RULES_VERSION, content=catalog.digest, step=step, hash=format_hash(hash), **more
    )


def rehash_line(scope: str, hash: int) -> bytes:
    """Return the line that gives the game's new hash, after a scope was reconciled between two steps."""
    return encode_line("rows", scope=scope, rows=[], hash=format_hash(hash))


def row_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    """Yield the lines that hold these rows. Each row's JSON stays a string, since the hash is of its exact bytes."""
    for scope, group in groupby(rows, lambda row: row.scope):
        entries = ((entity, kind, data.decode(errors="replace")) for _, entity, kind, data in group if data)
        while batch := list(islice(entries, ROWS_PER_LINE)):
            yield encode_line("rows", scope=scope, rows=batch)


@dataclass(frozen=True, slots=True)
class StepLine:
    """The line for one step, with what is needed to replace it by the next."""

    line: bytes
    provisional: bool = False  # The next line takes its place.
    zones: tuple[ZoneCheckpoint, ...] = ()


NO_STEP_LINE = StepLine(b"")


def step_line(registry: Registry, changes: ChangeSet, previous: StepLine) -> StepLine:
    """Return a step's line. If the previous one was provisional, this one covers its zones too."""
    earlier = previous.zones if previous.provisional else ()
    zones = tuple(sorted({zone.scope: zone for zone in (*earlier, *changes.zones)}.values()))
    checkpoints = [(zone.scope, zone.tick, format_hash(zone.hash)) for zone in zones]
    head = encode_line("step", step=changes.step, hash=format_hash(changes.hash), zones=checkpoints)
    # Commands encode themselves as JSON, so they are spliced in as bytes.
    orders = b",".join(
        b'[%b,"%b",%b]' % (json.dumps(hero).encode(), registry.names[type(command)].encode(), encode(command))
        for hero, command in changes.orders
    )
    provisional = not orders and changes.step % STEPS_PER_CHECKPOINT != 0
    return StepLine(b'%b,"orders":[%b]}' % (head.removesuffix(b"}"), orders), provisional, zones)


class MemoryRecorder:
    """The recording of a game that is kept in memory. A saved game's is kept in its save."""

    def __init__(
        self, registry: Registry, catalog: Catalog, step: int = 0, hash: int = 0, rows: Iterable[Row] = ()
    ) -> None:
        self.lines = [segment_line(catalog, step, hash), *row_lines(rows)]
        self._registry = registry
        self._last = NO_STEP_LINE

    def add(self, changes: ChangeSet) -> None:
        if self._last.provisional:
            self.lines.pop()
        self._last = step_line(self._registry, changes, self._last)
        self.lines.append(self._last.line)
