"""The SQL of the game's state: its rows, and the step and hash that they stand at."""

import sqlite3
from collections.abc import Sequence

from mud.sim.changes import Row, hash_of, spell

_SELECT = "SELECT scope, entity, kind, CAST(data AS BLOB) FROM components"


def read_scope(db: sqlite3.Connection, scope: str) -> list[Row]:
    return list(map(Row._make, db.execute(f"{_SELECT} WHERE scope = ? ORDER BY entity, kind", (scope,))))


def read_all(db: sqlite3.Connection) -> list[Row]:
    return list(map(Row._make, db.execute(f"{_SELECT} ORDER BY scope, entity, kind")))


def write_rows(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    """Removals go first, so a row that is both removed and written stays."""
    db.executemany(
        "DELETE FROM components WHERE scope = ? AND entity = ? AND kind = ?",
        [row[:3] for row in rows if row.data is None],
    )
    db.executemany(
        "INSERT OR REPLACE INTO components VALUES (?, ?, ?, CAST(? AS TEXT))",
        [row for row in rows if row.data is not None],
    )


def read_progress(db: sqlite3.Connection) -> tuple[int, int]:
    step, hash = db.execute("SELECT step, hash FROM game").fetchone()
    return step, int(hash, 16)


def write_progress(db: sqlite3.Connection, step: int, hash: int) -> None:
    db.execute("UPDATE game SET step = ?, hash = ?", (step, spell(hash)))


def rehash(db: sqlite3.Connection) -> None:
    """For after rows were changed by anything but a step."""
    db.execute("UPDATE game SET hash = ?", (spell(hash_of(read_all(db))),))
