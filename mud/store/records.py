"""Small JSON records by section and key, for what is outside the game's state: accounts, bans, scores, settings.

Each call is one transaction, so another process may use them while a server runs. A damaged record stays where it is,
and spoils only itself.
"""

import json
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, overload

from mud.core.errors import MudError
from mud.core.text import clean
from mud.store.database import RESTORE_ADVICE, Database, as_save_failed, transaction
from mud.store.lock import lock_save
from mud.store.migrate import check_save, create_or_upgrade, migrations
from mud.store.verify import DAMAGED_SECTION, PARSE_ERRORS

log = logging.getLogger(__name__)

T = TypeVar("T")


class DamagedRecord(MudError):
    """Raised for a record that is not JSON, or not of the expected shape. Its text gives the save's path."""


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

    def decode(self, section: str, key: str, data: bytes, parse: Callable[[Any], T]) -> T:
        """Parse a record. If it is damaged, tell the log the first time, and raise `DamagedRecord`."""
        try:
            return parse(json.loads(data.decode()))
        except PARSE_ERRORS:
            message = clean(f'The record "{key}" of {section} in {self._path} is damaged.')
            if (section, key, hash(data)) not in self._logged:
                self._logged.add((section, key, hash(data)))
                log.warning("%s It is passed over.", message)
            raise DamagedRecord(f"{message} {RESTORE_ADVICE}") from None


class Records:
    """The records of one save. See `RecordTable` for `parse`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.table = RecordTable(database.path)

    @overload
    async def get(self, section: str, key: str) -> Any: ...
    @overload
    async def get(self, section: str, key: str, parse: Callable[[Any], T]) -> T | None: ...
    async def get(self, section: str, key: str, parse: Callable[[Any], Any] = _unchanged) -> Any:
        """Return a record's value, or None if there is none. Raise `DamagedRecord` if it is damaged."""
        return await self._database.call(self.table.get, section, key, parse)

    @overload
    async def all(self, section: str) -> dict[str, Any]: ...
    @overload
    async def all(self, section: str, parse: Callable[[Any], T]) -> dict[str, T]: ...
    async def all(self, section: str, parse: Callable[[Any], Any] = _unchanged) -> dict[str, Any]:
        """Return a section's values by key, in key order, leaving out those that are damaged."""
        return await self._database.call(self.table.all, section, parse)

    async def keys(self, section: str) -> list[str]:
        """List a section's keys in order, those of damaged records included."""
        sql = "SELECT CAST(key AS TEXT) FROM records WHERE section = ? ORDER BY key"
        return await self._database.call(lambda db: [key for (key,) in db.execute(sql, (section,))])

    async def put(self, section: str, key: str, value: Any) -> None:
        await self._change("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", section, key, as_json(value))

    async def insert(self, section: str, key: str, value: Any) -> bool:
        """Add a record only if its key is free. Return whether it was."""
        return await self._change("INSERT OR IGNORE INTO records VALUES (?, ?, ?)", section, key, as_json(value))

    async def delete(self, section: str, key: str) -> bool:
        """Remove a record. Return whether there was one."""
        return await self._change("DELETE FROM records WHERE section = ? AND key = ?", section, key)

    async def set_aside(self, section: str, key: str) -> bool:
        """Move a damaged record to the section "damaged", which frees its key. Return whether there was one."""
        sql = "UPDATE OR REPLACE records SET section = ?, key = ? WHERE section = ? AND key = ?"
        return await self._change(sql, DAMAGED_SECTION, f"{section}/{key}", section, key)

    async def _change(self, sql: str, *values: str) -> bool:
        def change(db: sqlite3.Connection) -> bool:
            with transaction(db):
                return db.execute(sql, values).rowcount > 0

        return await self._database.write(change)


@asynccontextmanager
async def open_records(path: Path) -> AsyncIterator[Records]:
    """Open the records of a save that exists, whether or not a game is running it."""
    if check_save(path) < len(migrations()):
        with lock_save(path):
            create_or_upgrade(path)
    with as_save_failed(path):
        database = Database(path, durable=True, checkpoints=False)
        await database
    try:
        yield Records(database)
    finally:
        await database.close()


def as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)
