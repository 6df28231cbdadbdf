"""The save: one SQLite file, which always holds a whole step."""

import sqlite3
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Self

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.sim.changes import ChangeSet, Row
from mud.store import fitting, rows
from mud.store.database import RESTORE, Database, SaveFailed, failures, transaction
from mud.store.lock import locked
from mud.store.migrate import MIGRATIONS, prepare
from mud.store.recorder import MAX_TAPE_BYTES, Recorder
from mud.store.records import Records

__all__ = ["SaveFailed", "Store"]


class Store:
    def __init__(self, database: Database, held: AsyncExitStack, step: int, hash: int) -> None:
        self.path = database.path
        self.step = step  # As last committed.
        self.hash = hash
        self.records = Records(database)
        self.database = database
        self._held = held
        self._recorder: Recorder | None = None

    @classmethod
    async def open(cls, path: Path, durable: bool = False, migrations: Path = MIGRATIONS) -> Self:
        """Takes the file's lock, and makes or upgrades the file. A `durable` save survives a power cut too."""
        async with AsyncExitStack() as held:
            held.enter_context(locked(path))
            prepare(path, migrations)
            database = Database(path, durable)
            with failures(path):
                await held.enter_async_context(database)
            try:
                step, hash = await database.run(rows.read_progress)
            except (SaveFailed, TypeError, ValueError):
                raise MudError(f"{path} is damaged: its step and hash cannot be read. {RESTORE}") from None
            return cls(database, held.pop_all(), step, hash)

    async def fit(self, registry: Registry, catalog: Catalog, forgiving: bool, doubted: bool = False) -> None:
        """Fits the rows to this content, which may change the hash. If it raises, nothing has changed."""
        await self.database.run(self._fit, registry, catalog, forgiving, doubted)

    async def record(self, registry: Registry, catalog: Catalog, limit: int = MAX_TAPE_BYTES) -> None:
        """Records every step from here on, keeping the newest `limit` bytes."""
        await self.database.run(self._record, Recorder(registry, catalog, min(limit, MAX_TAPE_BYTES)))

    async def read(self, scope: str) -> list[Row]:
        """In order of entity and kind; empty for an unknown scope."""
        return await self.database.run(rows.read_scope, scope)

    async def read_if_sound(self, scope: str) -> list[Row] | None:
        """None if something other than a step has changed it."""
        return await self.database.run(rows.read_sound_scope, scope)

    async def commit(self, changes: ChangeSet) -> None:
        """Writes all of a step or none of it. After `SaveFailed`, the same change set can be tried again."""
        await self.database.run(self._commit, changes)

    async def close(self) -> None:
        await self._held.aclose()

    def _fit(
        self, db: sqlite3.Connection, registry: Registry, catalog: Catalog, forgiving: bool, doubted: bool
    ) -> None:
        recorder = self._recorder
        with transaction(db):
            fitting.fit(db, self.path, registry, catalog, forgiving, doubted)
            recorder = recorder and Recorder(registry, catalog, recorder.limit).resume(db)
            _, hash = rows.read_progress(db)
        self.hash, self._recorder = hash, recorder

    def _record(self, db: sqlite3.Connection, recorder: Recorder) -> None:
        with transaction(db):
            resumed = recorder.resume(db)
        self._recorder = resumed

    def _commit(self, db: sqlite3.Connection, changes: ChangeSet) -> None:
        with transaction(db):
            recorder = self._recorder and self._recorder.add(db, changes)
            rows.write_rows(db, changes.rows)
            rows.write_hashes(db, changes.scopes)
            rows.write_progress(db, changes.step, changes.hash)
        # Set here, on the database's thread, so that they stay true when the caller is cancelled.
        self.step, self.hash, self._recorder = changes.step, changes.hash, recorder
