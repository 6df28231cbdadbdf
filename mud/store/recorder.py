"""Keeps a game's recording in its save, in the same transaction as each step, within a size limit.

A resumed game carries its segment on. A new segment, which starts with a copy of every row, begins only when the rules
or the content changed, when steps went unrecorded, or when the segment has filled half of the limit.
"""

import json
import logging
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.sim.changes import ChangeSet
from mud.sim.recording_lines import NO_STEP_LINE, StepLine, row_lines, segment_line, step_line
from mud.store import rows
from mud.store.database import as_save_failed, check_save_file, open_read_only
from mud.store.migrate import migrations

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

    def resume(self, db: sqlite3.Connection) -> "SaveRecorder | None":
        """Carry on the last segment, or begin one. Return None if the game has outgrown the limit."""
        newest = db.execute("SELECT id, segment, line FROM tape ORDER BY id DESC LIMIT 1").fetchone()
        if not newest:
            return self._begin(db)
        last_id, segment, last = newest
        head, size = db.execute(
            "SELECT (SELECT line FROM tape WHERE id = ?1), sum(length(CAST(line AS BLOB))) FROM tape WHERE id >= ?1",
            (segment,),
        ).fetchone()
        wanted = json.loads(segment_line(self.catalog, *rows.read_progress(db)))
        if _segment_end(head, last) == wanted:
            return replace(self, segment=segment, size=size, last_id=last_id)
        return self._begin(db)

    def add(self, db: sqlite3.Connection, changes: ChangeSet) -> "SaveRecorder | None":
        """Record a step. Call it before the step's rows are written."""
        entry = step_line(self.registry, changes, self.last)
        if self.size + len(entry.line) > self.limit // 2:
            fresh = self._begin(db)
            return fresh and fresh._append(db, step_line(self.registry, changes, fresh.last))  # noqa: SLF001
        return self._append(db, entry)

    def _append(self, db: sqlite3.Connection, entry: StepLine) -> "SaveRecorder":
        id, freed = (self.last_id, len(self.last.line)) if self.last.provisional else (self.last_id + 1, 0)
        db.execute("INSERT OR REPLACE INTO tape VALUES (?, ?, CAST(? AS TEXT))", (id, self.segment, entry.line))
        return replace(self, size=self.size + len(entry.line) - freed, last_id=id, last=entry)

    def _begin(self, db: sqlite3.Connection) -> "SaveRecorder | None":
        lines = [segment_line(self.catalog, *rows.read_progress(db)), *row_lines(rows.read_all(db))]
        size = sum(map(len, lines))
        if size > self.limit // 4:
            log.warning("Recording has stopped: this game needs a limit of at least %d MB.", 4 * size // 2**20 + 1)
            return None
        kept = 0
        sizes = "SELECT segment, sum(length(CAST(line AS BLOB))) FROM tape GROUP BY segment ORDER BY segment DESC"
        for old, old_size in db.execute(sizes).fetchall():
            if (kept := kept + old_size) > self.limit // 2:
                db.execute("DELETE FROM tape WHERE segment <= ?", (old,))
                break
        [segment] = db.execute("SELECT coalesce(max(id), 0) + 1 FROM tape").fetchone()
        db.executemany(
            "INSERT INTO tape VALUES (?, ?, CAST(? AS TEXT))",
            [(id, segment, line) for id, line in enumerate(lines, segment)],
        )
        return replace(self, segment=segment, size=size, last_id=segment + len(lines) - 1, last=NO_STEP_LINE)


def _segment_end(head: str | None, last: str) -> dict[str, object] | None:
    """Return a segment's opening line, but with the step and hash at which it ends; None if it is damaged."""
    try:
        opening, newest = json.loads(head or ""), json.loads(last)
        end = newest if newest["line"] == "step" else opening
        return {**opening, "step": end["step"], "hash": end["hash"]}
    except (ValueError, KeyError, TypeError):
        return None


def recorded_lines(save: Path) -> Iterator[bytes]:
    """Yield the lines of a save's recording, as of one moment, whether or not a game is running it."""
    check_save_file(save, len(migrations()))
    with as_save_failed(save), open_read_only(save) as db:
        for (line,) in db.execute("SELECT CAST(line AS BLOB) FROM tape ORDER BY id"):
            yield line
