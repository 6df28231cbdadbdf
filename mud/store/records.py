"""Small JSON records by section and key, for what is outside the game's state: accounts, bans, scores, settings.

Each call is one transaction, so another process may use them while a server runs.
"""

import json
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from mud.core.errors import MudError
from mud.store.database import RESTORE_ADVICE, Database, as_save_failed, check_save_file, transaction
from mud.store.lock import lock_save
from mud.store.migrate import create_or_upgrade, migrations


class Records:
    """The `records` table of one save."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, section: str, key: str) -> Any:
        """Return a record's value, or None if there is none."""
        found = await self._database.call(
            _fetch, "SELECT value FROM records WHERE section = ? AND key = ?", section, key
        )
        return self._parse(section, key, found[0][0]) if found else None

    async def all(self, section: str) -> dict[str, Any]:
        """Return a section's values by key, in key order. A damaged record is left out here, and refused in `get`."""
        sql = "SELECT key, value FROM records WHERE section = ? AND json_valid(value) ORDER BY key"
        return {key: json.loads(value) for key, value in await self._database.call(_fetch, sql, section)}

    async def put(self, section: str, key: str, value: Any) -> None:
        await self._database.call(
            _change, "INSERT OR REPLACE INTO records VALUES (?, ?, ?)", section, key, as_json(value)
        )

    async def insert(self, section: str, key: str, value: Any) -> bool:
        """Add a record only if its key is free. Return whether it was."""
        sql = "INSERT OR IGNORE INTO records VALUES (?, ?, ?)"
        return await self._database.call(_change, sql, section, key, as_json(value))

    async def delete(self, section: str, key: str) -> bool:
        """Remove a record. Return whether there was one."""
        return await self._database.call(_change, "DELETE FROM records WHERE section = ? AND key = ?", section, key)

    def _parse(self, section: str, key: str, value: str) -> Any:
        try:
            return json.loads(value)
        except ValueError:
            raise MudError(
                f'The record "{key}" of {section} in {self._database.path} is damaged. {RESTORE_ADVICE}'
            ) from None


@asynccontextmanager
async def open_records(path: Path) -> AsyncIterator[Records]:
    """Open the records of a save that exists, whether or not a game is running it."""
    newest = len(migrations())
    if check_save_file(path, newest) < newest:
        with lock_save(path):
            create_or_upgrade(path)
    with as_save_failed(path):
        database = Database(path, durable=True)
        await database
    try:
        yield Records(database)
    finally:
        await database.close()


def as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _fetch(db: sqlite3.Connection, sql: str, *values: str) -> list[Any]:
    return db.execute(sql, values).fetchall()


def _change(db: sqlite3.Connection, sql: str, *values: str) -> bool:
    with transaction(db):
        return db.execute(sql, values).rowcount > 0
