"""Keeps a game's recording in its save, in the same transaction as each step, within a size limit.

A local game's segment starts with a copy of every row, and is carried on when the game is resumed. A server's starts
with only the scopes in memory, and takes in each other scope when it is first read, so that it costs nothing for
heroes who stay away. A new segment begins when the rules or the content changed, when steps went unrecorded, when the
segment has filled half of the limit, and when a server starts.
"""

import json
import logging
import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.sim.changes import WORLD, ChangeSet
from mud.sim.recording_lines import NO_STEP_LINE, StepLine, rehash_line, row_lines, segment_line, step_line
from mud.store import rows
from mud.store.database import as_save_failed, open_read_only
from mud.store.migrate import check_save

log = logging.getLogger(__name__)

MAX_RECORDING_BYTES = 256 * 2**20


@dataclass(frozen=True)
class SaveRecorder:
    """The writer of a save's `tape` table. Each write returns a new one, so a failed transaction changes none."""

    registry: Registry
    catalog: Catalog
    limit: int
    segment: int = 0
    size: int = 0  # Of this segment.
    last_id: int = 0
    last: StepLine = NO_STEP_LINE
    scopes: frozenset[str] | None = None  # Those that a server's segment holds so far. None stands for all.
    # The size of each earlier segment, oldest first, once they have been measured: that reads the whole table.
    earlier: tuple[tuple[int, int], ...] | None = None

    def resume(self, db: sqlite3.Connection, loaded: Collection[str]) -> "SaveRecorder | None":
        """Carry on the last segment, or begin one. Return None if the game has outgrown the limit.

        Here and below, `loaded` names the scopes that the game has in memory.
        """
        newest = db.execute("SELECT id, segment, line FROM tape ORDER BY id DESC LIMIT 1").fetchone()
        if not newest or self.scopes is not None:
            return self._begin(db, loaded)
        last_id, segment, last = newest
        head, size = db.execute(
            "SELECT (SELECT line FROM tape WHERE id = ?1), sum(length(CAST(line AS BLOB))) FROM tape WHERE id >= ?1",
            (segment,),
        ).fetchone()
        wanted = json.loads(segment_line(self.catalog, *rows.read_progress(db)))
        if _segment_end(head, last) == wanted:
            return replace(self, segment=segment, size=size, last_id=last_id, last=NO_STEP_LINE)
        return self._begin(db, loaded)

    def add(self, db: sqlite3.Connection, changes: ChangeSet, loaded: Collection[str]) -> "SaveRecorder | None":
        """Record a step. Call it before the step's rows are written."""
        entry = step_line(self.registry, changes, self.last)
        if self.size + len(entry.line) <= self.limit // 2:
            return self.append_step(db, entry).with_scopes(changes.scopes)
        fresh = self._begin(db, loaded)
        return fresh and fresh.append_step(db, step_line(self.registry, changes, fresh.last))

    def lacks(self, scope: str) -> bool:
        return self.scopes is not None and scope not in self.scopes

    def add_scope(self, db: sqlite3.Connection, scope: str) -> "SaveRecorder":
        """Record the rows of a scope that the segment lacks."""
        return self.append_lines(db, list(row_lines(rows.read_scope(db, scope)))).with_scopes([scope])

    def add_reconciled(
        self, db: sqlite3.Connection, changed: Collection[str], loaded: Collection[str]
    ) -> "SaveRecorder | None":
        """Record that these scopes, and so the game's hash, were changed between two steps."""
        if not all(self.lacks(scope) for scope in changed):
            return self._begin(db, loaded)
        _, hash = rows.read_progress(db)
        return self.append_lines(db, [rehash_line(min(changed, default=WORLD), hash)])

    def with_scopes(self, scopes: Collection[str]) -> "SaveRecorder":
        if self.scopes is None or self.scopes.issuperset(scopes):
            return self
        return replace(self, scopes=self.scopes.union(scopes))

    def append_step(self, db: sqlite3.Connection, entry: StepLine) -> "SaveRecorder":
        id, freed = (self.last_id, len(self.last.line)) if self.last.provisional else (self.last_id + 1, 0)
        db.execute("INSERT OR REPLACE INTO tape VALUES (?, ?, CAST(? AS TEXT))", (id, self.segment, entry.line))
        return replace(self, size=self.size + len(entry.line) - freed, last_id=id, last=entry)

    def append_lines(self, db: sqlite3.Connection, lines: list[bytes]) -> "SaveRecorder":
        if not lines:
            return self
        db.executemany(
            "INSERT OR REPLACE INTO tape VALUES (?, ?, CAST(? AS TEXT))",
            [(id, self.segment, line) for id, line in enumerate(lines, self.last_id + 1)],
        )
        size = self.size + sum(map(len, lines))
        return replace(self, size=size, last_id=self.last_id + len(lines), last=NO_STEP_LINE)

    def _begin(self, db: sqlite3.Connection, loaded: Collection[str]) -> "SaveRecorder | None":
        step, hash = rows.read_progress(db)
        if self.scopes is None:
            scopes = None
            lines = [segment_line(self.catalog, step, hash), *row_lines(rows.read_all(db))]
        else:
            scopes = frozenset(loaded)
            start = (row for scope in sorted(scopes) for row in rows.read_scope(db, scope))
            lines = [segment_line(self.catalog, step, hash, partial=True), *row_lines(start)]
        size = sum(map(len, lines))
        if size > self.limit // 4:
            log.warning("Recording has stopped: this game needs a limit of at least %d MB.", 4 * size // 2**20 + 1)
            return None
        earlier = self._drop_oldest(db)
        [segment] = db.execute("SELECT coalesce(max(id), 0) + 1 FROM tape").fetchone()
        fresh = replace(self, segment=segment, size=0, last_id=segment - 1, scopes=scopes, earlier=earlier)
        return fresh.append_lines(db, lines)

    def _drop_oldest(self, db: sqlite3.Connection) -> tuple[tuple[int, int], ...]:
        """Delete old segments until the rest fit in half of the limit. Return the first id and size of each kept."""
        if self.earlier is None:
            sql = "SELECT min(id), sum(length(CAST(line AS BLOB))) FROM tape GROUP BY segment ORDER BY 1"
            segments = db.execute(sql).fetchall()
        else:
            segments = [*self.earlier, (self.segment, self.size)]
        total = sum(size for _, size in segments)
        while total > self.limit // 2:
            total -= segments.pop(0)[1]
        if segments:
            db.execute("DELETE FROM tape WHERE id < ?", (segments[0][0],))
        else:
            db.execute("DELETE FROM tape")
        return tuple(segments)


def _segment_end(head: str | None, last: str) -> dict[str, object] | None:
    """Return a segment's opening line, but with the step and hash at which it ends; None if it is damaged."""
    try:
        opening, newest = json.loads(head or ""), json.loads(last)
        end = newest if newest["line"] == "step" else opening
        return {**opening, "step": end["step"], "hash": end["hash"]}
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def recorded_lines(save: Path) -> Iterator[bytes]:
    """Yield the lines of a save's recording, as of one moment, whether or not a game is running it."""
    check_save(save)
    with as_save_failed(save), open_read_only(save) as db:
        for (line,) in db.execute("SELECT CAST(line AS BLOB) FROM tape ORDER BY id"):
            yield line
