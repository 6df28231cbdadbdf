"""The SQL of the game's state: its rows, and the step and hash that they stand at."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from mud.core.component import Entity
from mud.core.entities import COUNTER_BITS
from mud.sim.changes import HASH_MASK, Row, format_hash, hash_of

MAX_STEP = 2**62
_SELECT = "SELECT CAST(scope AS TEXT), entity, CAST(kind AS TEXT), CAST(data AS BLOB) FROM components"


def read_scope(db: sqlite3.Connection, scope: str) -> list[Row]:
    return list(map(Row._make, db.execute(f"{_SELECT} WHERE scope = ? ORDER BY entity, components.kind", (scope,))))


def read_kind(db: sqlite3.Connection, kind: str) -> list[Row]:
    """Read one component's rows from every scope. It scans the whole save."""
    return list(map(Row._make, db.execute(f"{_SELECT} WHERE kind = ? ORDER BY components.scope, entity", (kind,))))


def read_verified_scope(db: sqlite3.Connection, scope: str) -> list[Row] | None:
    """Read a scope's rows. Return None if they don't add up to the hash that was saved with them."""
    rows = read_scope(db, scope)
    return rows if hash_of(rows) == read_scope_hash(db, scope) else None


def read_scope_hash(db: sqlite3.Connection, scope: str) -> int | None:
    """Return the hash that was saved with a scope: 0 if it has never had rows, and None if the hash is unreadable."""
    found = db.execute("SELECT hash FROM scopes WHERE scope = ?", (scope,)).fetchone()
    return parse_hash(found[0]) if found else 0


def parse_hash(text: object) -> int | None:
    return int(text, 16) if isinstance(text, str) and re.fullmatch("[0-9a-f]{16}", text) else None


def iterate_all(db: sqlite3.Connection) -> Iterator[Row]:
    return map(Row._make, db.execute(f"{_SELECT} ORDER BY components.scope, entity, components.kind"))


def read_all(db: sqlite3.Connection) -> list[Row]:
    return list(iterate_all(db))


def hash_every_scope(db: sqlite3.Connection) -> dict[str, int]:
    """Work out each scope's hash from its rows."""
    return {name: hash_of(rows) for name, rows in groupby(iterate_all(db), lambda row: row.scope)}


def replace_scope(db: sqlite3.Connection, scope: str, rows: Sequence[Row]) -> None:
    """Write a whole scope and its hash, whatever was there. The game's hash is left to the caller."""
    db.execute("DELETE FROM components WHERE scope = ?", (scope,))
    write_rows(db, rows)
    write_hashes(db, {scope: hash_of(rows)})


def sum_scope_hashes(db: sqlite3.Connection) -> int:
    """Return the game's hash as the sum of its scopes' saved hashes, leaving out any that is unreadable."""
    return sum(parse_hash(hash) or 0 for (hash,) in db.execute("SELECT hash FROM scopes")) & HASH_MASK


def write_rows(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    """Apply changed rows. Removals go first, so a row that is both removed and written stays."""
    removed, written = [], []
    for scope, entity, kind, data in rows:
        if data is None:
            removed.append((scope, entity, kind))
        else:  # sqlite3 binds a bytearray at once, and bytes only after a search for an adapter.
            written.append((scope, entity, kind, bytearray(data)))
    if removed:
        db.executemany("DELETE FROM components WHERE scope = ? AND entity = ? AND kind = ?", removed)
    db.executemany("INSERT OR REPLACE INTO components VALUES (?, ?, ?, CAST(? AS TEXT))", written)


def read_progress(db: sqlite3.Connection) -> tuple[int, int]:
    """Return the last committed step, and the state hash after it. Raise `ValueError` if they are damaged."""
    step, hash = db.execute("SELECT step, hash FROM game").fetchone() or (None, None)
    if not isinstance(step, int) or not 0 <= step < MAX_STEP or (number := parse_hash(hash)) is None:
        raise ValueError("the step and hash cannot be read")
    return step, number


def rebuild_progress(db: sqlite3.Connection) -> None:
    """Write the `game` row again. Nothing is lost with it: the hash is a sum, and the step only a count."""
    found = db.execute("SELECT step FROM game WHERE typeof(step) = 'integer' AND step BETWEEN 0 AND ?", (MAX_STEP - 1,))
    [step] = found.fetchone() or [0]
    db.execute("DELETE FROM game")
    db.execute("INSERT INTO game VALUES (1, ?, ?)", (step, format_hash(sum_scope_hashes(db))))


def write_progress(db: sqlite3.Connection, step: int, hash: int) -> None:
    db.execute("INSERT OR REPLACE INTO game VALUES (1, ?, ?)", (step, format_hash(hash)))


def write_hashes(db: sqlite3.Connection, scopes: Mapping[str, int]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO scopes VALUES (?, ?)", [(name, format_hash(hash)) for name, hash in scopes.items()]
    )


def hash_errors(db: sqlite3.Connection) -> dict[str, int]:
    """Return how far each damaged scope's saved hash is from that of its rows."""
    actual = hash_every_scope(db)
    saved = {str(scope): parse_hash(hash) or 0 for scope, hash in db.execute("SELECT scope, hash FROM scopes")}
    errors = {scope: saved.get(scope, 0) - actual.get(scope, 0) for scope in actual | saved}
    return {scope: error for scope, error in errors.items() if error}


def rehash(db: sqlite3.Connection, kept_errors: Mapping[str, int] | None = None) -> None:
    """Work out every hash again, after rows were changed by anything but a step.

    A scope in `kept_errors`, from `hash_errors`, stays as far out as it was, so that its damage is still found.
    """
    scopes = hash_every_scope(db)
    for scope, error in (kept_errors or {}).items():
        scopes[scope] = (scopes.get(scope, 0) + error) & HASH_MASK
    db.execute("DELETE FROM scopes")
    write_hashes(db, scopes)
    db.execute("UPDATE game SET hash = ?", (format_hash(sum(scopes.values()) & HASH_MASK),))


def scopes_in_use(db: sqlite3.Connection, prefix: str) -> list[str]:
    """Name the scopes that start with `prefix` and have rows."""
    sql = "SELECT scope FROM scopes WHERE scope > ?1 AND scope < ?1 || char(1114111) AND hash != ?2"
    return [str(scope) for (scope,) in db.execute(sql, (prefix, format_hash(0)))]


def read_entities(db: sqlite3.Connection, prefix: str, entities: Collection[Entity]) -> list[Row]:
    """Read some entities from the zones whose scopes start with `prefix`. Each one's zone must be among them."""
    by_serial = {serial: list(ids) for serial, ids in groupby(sorted(entities), lambda id: id >> COUNTER_BITS)}
    zones = json.dumps([serial << COUNTER_BITS for serial in by_serial])
    these = "WHERE scope = ? AND entity IN (SELECT atom FROM json_each(?))"
    found: list[Row] = []
    for scope in scopes_in_use(db, prefix) if entities else ():
        for (zone,) in db.execute(
            f"SELECT entity FROM components {these} AND kind = 'place'", (scope, zones)
        ).fetchall():
            found += map(
                Row._make, db.execute(f"{_SELECT} {these}", (scope, json.dumps(by_serial[zone >> COUNTER_BITS])))
            )
    return found
