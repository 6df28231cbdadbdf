"""Turns change sets into the lines of a recording. `recording.py` reads them, and docs/saves.md describes them.

A step gets a line if it has orders, and otherwise once in `CHECK_EVERY`. The newest step always has one, so that a tape
ends where its game stands; that line gives way to the next if it is not otherwise needed.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from mud.content.catalog import Catalog
from mud.core.component import encode
from mud.core.registry import Registry
from mud.sim.changes import ChangeSet, Row, ZoneMark, spell
from mud.sim.rules_version import RULES

CHECK_EVERY = 20
ROWS_A_LINE = 500


def line(kind: str, **fields: object) -> bytes:
    return json.dumps({"line": kind, **fields}, separators=(",", ":")).encode()


def segment_line(catalog: Catalog, step: int, hash: int) -> bytes:
    return line("segment", rules=RULES, content=catalog.digest, step=step, hash=spell(hash))


def start_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    """A row's JSON is held as a string, since the hash is of its very bytes."""
    for scope, group in groupby(rows, lambda row: row.scope):
        held = ((entity, kind, data.decode(errors="replace")) for _, entity, kind, data in group if data)
        while batch := list(islice(held, ROWS_A_LINE)):
            yield line("rows", scope=scope, rows=batch)


@dataclass(frozen=True, slots=True)
class Entry:
    line: bytes
    passing: bool = False  # The next entry takes its place.
    zones: tuple[ZoneMark, ...] = ()


NO_ENTRY = Entry(b"")


def entry_for(registry: Registry, changes: ChangeSet, previous: Entry) -> Entry:
    marks = {mark.scope: mark for mark in (*(previous.zones if previous.passing else ()), *changes.zones)}
    zones = tuple(sorted(marks.values()))
    check = line("step", step=changes.step, hash=spell(changes.hash), zones=[(*z[:2], spell(z.hash)) for z in zones])
    orders = b",".join(
        b'[%b,"%b",%b]' % (json.dumps(hero).encode(), registry.names[type(command)].encode(), encode(command))
        for hero, command in changes.orders
    )
    passing = not orders and changes.step % CHECK_EVERY != 0
    return Entry(b'%b,"orders":[%b]}' % (check[:-1], orders), passing, zones)


class Tape:
    """The recording of a game that is kept in memory. A saved game's is kept in its save."""

    def __init__(
        self, registry: Registry, catalog: Catalog, step: int = 0, hash: int = 0, rows: Iterable[Row] = ()
    ) -> None:
        self.lines = [segment_line(catalog, step, hash), *start_lines(rows)]
        self._registry = registry
        self._last = NO_ENTRY

    def add(self, changes: ChangeSet) -> None:
        if self._last.passing:
            self.lines.pop()
        self._last = entry_for(self._registry, changes, self._last)
        self.lines.append(self._last.line)
