"""Small JSON records by section and key, for what is outside the game's state: accounts, bans, scores, settings.

Each call is one transaction, so another process may use them while a server runs. A damaged record stays where it is,
and spoils only itself.
"""

import json
import logging
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar, overload

from mud.core.errors import MudError
from mud.core.text import clean
from mud.store.database import RESTORE_ADVICE, Database, as_save_failed, transaction
from mud.store.lock import lock_save
from mud.store.migrate import check_save, create_or_upgrade, migrations
from mud.store.verify import DAMAGED_SECTION, PARSE_ERRORS

log = logging.getLogger(__name__)

T = TypeVar("T")
LAST_CHARACTER = "\U0010ffff"


class DamagedRecord(MudError):
    """Raised for a record that is not JSON, or not of the expected shape. Its text gives the save's path."""

    def __init__(self, message: str, section: str) -> None:
        super().__init__(message)
        self.section = section


def _unchanged(value: Any) -> Any:
    return value


class RecordTable:
    """The `records` table, for code that is already on the connection's thread and inside a transaction.

    `parse` checks and converts a record's value, and raises `ValueError`, `TypeError` or `LookupError` for a bad one.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._logged: set[tuple[str, str, int]] = set()  # Some sections are read every second.

    def get(self, db: sqlite3.Connection, section: str, key: str, parse: Callable[[Any], T]) -> T | None:
        sql = "SELECT CAST(value AS BLOB) FROM records WHERE section = ? AND key = ?"
        found = db.execute(sql, (section, key)).fetchone()
        return self.decode(section, key, found[0], parse) if found else None

    def get_or(self, db: sqlite3.Connection, section: str, key: str, parse: Callable[[Any], T], default: T) -> T:
        """Return a record's value, or the default if it is absent or damaged."""
        with suppress(DamagedRecord):
            if (value := self.get(db, section, key, parse)) is not None:
                return value
        return default

    def all(self, db: sqlite3.Connection, section: str, parse: Callable[[Any], T]) -> dict[str, T]:
        values = {}
        sql = "SELECT CAST(key AS TEXT), CAST(value AS BLOB) FROM records WHERE section = ? ORDER BY key"
        for key, data in db.execute(sql, (section,)).fetchall():
            with suppress(DamagedRecord):
                values[key] = self.decode(section, key, data, parse)
        return values

    def put(self, db: sqlite3.Connection, section: str, key: str, value: object) -> None:
        db.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", (section, key, as_json(value)))

    def delete(self, db: sqlite3.Connection, section: str, key: str) -> None:
        db.execute("DELETE FROM records WHERE section = ? AND key = ?", (section, key))

    def decode(self, section: str, key: str, data: bytes, parse: Callable[[Any], T]) -> T:
        """Parse a record. If it is damaged, tell the log the first time, and raise `DamagedRecord`."""
        try:
            return parse(json.loads(data.decode()))
        except PARSE_ERRORS:
            message = clean(f'The record "{key}" of {section} in {self._path} is damaged.')
            if (section, key, hash(data)) not in self._logged:
                self._logged.add((section, key, hash(data)))
                log.warning("%s It is passed over.", message)
            raise DamagedRecord(f"{message} {RESTORE_ADVICE}", section) from None


class RecordChange(NamedTuple):
    """One change to one record.

    An "insert" fails if its key is taken, and a "delete" or "set aside" if it is not. A "delete if same" never fails,
    and leaves a record whose value is not the one given.
    """

    action: Literal["put", "insert", "delete", "delete if same", "set aside"]
    section: str
    key: str
    value: Any = None


def removals(section: str, *keys: str) -> list[RecordChange]:
    """Return changes that remove records, and that don't fail for one which is gone already."""
    return [RecordChange(action, section, key, "") for key in keys for action in ("put", "delete")]


class RecordQuery(NamedTuple):
    """Which records of a section to read, in the order of their keys."""

    section: str
    first: str | None = None  # The lowest and the highest key, or None for the whole section.
    last: str | None = None
    limit: int = -1  # For no limit.
    backwards: bool = False
    keys_only: bool = False


class Records(ABC):
    """The records of one save, which may be another process's. See `RecordTable` for `parse`."""

    def __init__(self, path: Path) -> None:
        self.table = RecordTable(path)

    @abstractmethod
    async def read(self, query: RecordQuery) -> list[tuple[str, bytes]]:
        """Return keys, and values as they are stored."""

    @abstractmethod
    async def change(self, *changes: RecordChange) -> bool:
        """Make all of these changes in one transaction. If one fails, make none and return False."""

    @overload
    async def get(self, section: str, key: str) -> Any: ...
    @overload
    async def get(self, section: str, key: str, parse: Callable[[Any], T]) -> T | None: ...
    async def get(self, section: str, key: str, parse: Callable[[Any], Any] = _unchanged) -> Any:
        """Return a record's value, or None if there is none. Raise `DamagedRecord` if it is damaged."""
        found = await self.read(RecordQuery(section, key, key))
        return self.table.decode(section, key, found[0][1], parse) if found else None

    @overload
    async def all(self, section: str) -> dict[str, Any]: ...
    @overload
    async def all(self, section: str, parse: Callable[[Any], T]) -> dict[str, T]: ...
    async def all(self, section: str, parse: Callable[[Any], Any] = _unchanged) -> dict[str, Any]:
        """Return a section's values by key, in key order, leaving out those that are damaged."""
        return self._decode_sound(section, await self.read(RecordQuery(section)), parse)

    async def starting_with(
        self, section: str, prefix: str, parse: Callable[[Any], T], limit: int = -1, *, backwards: bool = False
    ) -> dict[str, T]:
        """Return what `all` does, for the keys with this prefix. It uses the index, however large the section."""
        query = RecordQuery(section, prefix, prefix + LAST_CHARACTER, limit, backwards)
        return self._decode_sound(section, await self.read(query), parse)

    async def keys(self, section: str, prefix: str | None = None) -> list[str]:
        """List a section's keys in order, those of damaged records included."""
        last = None if prefix is None else prefix + LAST_CHARACTER
        return [key for key, _ in await self.read(RecordQuery(section, prefix, last, keys_only=True))]

    async def put(self, section: str, key: str, value: Any) -> None:
        await self.change(RecordChange("put", section, key, value))

    async def insert(self, section: str, key: str, value: Any) -> bool:
        """Add a record only if its key is free. Return whether it was."""
        return await self.change(RecordChange("insert", section, key, value))

    async def delete(self, section: str, key: str) -> bool:
        """Remove a record. Return whether there was one."""
        return await self.change(RecordChange("delete", section, key))

    async def set_aside(self, section: str, key: str) -> bool:
        """Move a damaged record to the section "damaged", which frees its key. Return whether there was one."""
        return await self.change(RecordChange("set aside", section, key))

    def _decode_sound(self, section: str, found: list[tuple[str, bytes]], parse: Callable[[Any], T]) -> dict[str, T]:
        values = {}
        for key, data in found:
            with suppress(DamagedRecord):
                values[key] = self.table.decode(section, key, data, parse)
        return values


class SaveRecords(Records):
    """The records of a save that this process has open."""

    def __init__(self, database: Database) -> None:
        super().__init__(database.path)
        self.database = database

    async def read(self, query: RecordQuery) -> list[tuple[str, bytes]]:
        value, order = "x''" if query.keys_only else "CAST(value AS BLOB)", "DESC" if query.backwards else "ASC"
        bounds = "" if query.first is None else "AND key BETWEEN :first AND :last"
        sql = f"""SELECT CAST(key AS TEXT), {value} FROM records WHERE section = :section {bounds}
            ORDER BY records.key {order} LIMIT :limit"""
        return await self.database.call(lambda db: db.execute(sql, query._asdict()).fetchall())

    async def change(self, *changes: RecordChange) -> bool:
        statements = [(*_statement(change), change.action == "delete if same") for change in changes]

        def change_all(db: sqlite3.Connection) -> bool:
            with suppress(_Unchanged), transaction(db):
                if not all(db.execute(sql, values).rowcount > 0 or optional for sql, values, optional in statements):
                    raise _Unchanged
                return True
            return False

        return await self.database.write(change_all)


class _Unchanged(Exception):
    """Raised to roll back a transaction, one of whose changes had no effect."""


def _statement(change: RecordChange) -> tuple[str, tuple[str, ...]]:
    action, section, key, value = change
    if action == "delete":
        return "DELETE FROM records WHERE section = ? AND key = ?", (section, key)
    if action == "delete if same":
        return "DELETE FROM records WHERE section = ? AND key = ? AND value = ?", (section, key, as_json(value))
    if action == "set aside":
        sql = "UPDATE OR REPLACE records SET section = ?, key = ? WHERE section = ? AND key = ?"
        return sql, (DAMAGED_SECTION, f"{section}/{key}", section, key)
    conflict = "REPLACE" if action == "put" else "IGNORE"
    return f"INSERT OR {conflict} INTO records VALUES (?, ?, ?)", (section, key, as_json(value))


@asynccontextmanager
async def open_records(path: Path) -> AsyncIterator[SaveRecords]:
    """Open the records of a save that exists, whether or not a game is running it."""
    if check_save(path) < len(migrations()):
        with lock_save(path):
            create_or_upgrade(path)
    with as_save_failed(path):
        database = Database(path, durable=True, checkpoints=False)
        await database
    try:
        yield SaveRecords(database)
    finally:
        await database.close()


def as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)
