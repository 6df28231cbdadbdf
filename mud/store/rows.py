"""The SQL of the game's state: its rows, and the step and hash that they stand at."""

import sqlite3
from collections.abc import Mapping, Sequence
from itertools import groupby

from mud.sim.changes import HASH_MASK, Row, format_hash, hash_of

_SELECT = "SELECT scope, entity, kind, CAST(data AS BLOB) FROM components"


def read_scope(db: sqlite3.Connection, scope: str) -> list[Row]:
    return list(map(Row._make, db.execute(f"{_SELECT} WHERE scope = ? ORDER BY entity, kind", (scope,))))


def read_verified_scope(db: sqlite3.Connection, scope: str) -> list[Row] | None:
    """Read a scope's rows. Return None if they don't add up to the hash that was saved with them."""
    rows, written = read_scope(db, scope), db.execute("SELECT hash FROM scopes WHERE scope = ?", (scope,)).fetchone()
    return rows if format_hash(hash_of(rows)) == (written[0] if written else format_hash(0)) else None


def read_all(db: sqlite3.Connection) -> list[Row]:
    return list(map(Row._make, db.execute(f"{_SELECT} ORDER BY scope, entity, kind")))


def write_rows(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    """Apply changed rows. Removals go first, so a row that is both removed and written stays."""
    db.executemany(
        "DELETE FROM components WHERE scope = ? AND entity = ? AND kind = ?",
        [row[:3] for row in rows if row.data is None],
    )
    db.executemany(
        "INSERT OR REPLACE INTO components VALUES (?, ?, ?, CAST(? AS TEXT))",
        [row for row in rows if row.data is not None],
    )


def read_progress(db: sqlite3.Connection) -> tuple[int, int]:
    """Return the last committed step, and the state hash after it."""
    step, hash = db.execute("SELECT step, hash FROM game").fetchone()
    return step, int(hash, 16)


def write_progress(db: sqlite3.Connection, step: int, hash: int) -> None:
    db.execute("UPDATE game SET step = ?, hash = ?", (step, format_hash(hash)))


def write_hashes(db: sqlite3.Connection, scopes: Mapping[str, int]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO scopes VALUES (?, ?)", [(name, format_hash(hash)) for name, hash in scopes.items()]
    )


def rehash(db: sqlite3.Connection) -> None:
    """Work out every hash again, after rows were changed by anything but a step."""
    scopes = {name: hash_of(rows) for name, rows in groupby(read_all(db), lambda row: row.scope)}
    db.execute("DELETE FROM scopes")
    write_hashes(db, scopes)
    db.execute("UPDATE game SET hash = ?", (format_hash(sum(scopes.values()) & HASH_MASK),))
