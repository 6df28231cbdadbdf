"""The save: one SQLite file, which always holds a whole step."""

import sqlite3
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Self

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.sim.changes import ChangeSet, Row
from mud.store import rows
from mud.store.database import RESTORE_ADVICE, Database, SaveFailed, as_save_failed, transaction
from mud.store.lock import lock_save
from mud.store.migrate import MIGRATIONS, create_or_upgrade
from mud.store.reconcile import reconcile_save
from mud.store.recorder import MAX_RECORDING_BYTES, SaveRecorder
from mud.store.records import Records

__all__ = ["SaveFailed", "Store"]


class Store:
    """An open save, locked by this process. Make one with `Store.open`."""

    def __init__(self, database: Database, resources: AsyncExitStack, step: int, hash: int) -> None:
        self.path = database.path
        self.step = step  # As last committed.
        self.hash = hash
        self.records = Records(database)
        self.database = database
        self._resources = resources
        self._recorder: SaveRecorder | None = None

    @classmethod
    async def open(cls, path: Path, durable: bool = False, migrations: Path = MIGRATIONS) -> Self:
        """Take the file's lock, and make or upgrade the file. A `durable` save survives a power cut too."""
        async with AsyncExitStack() as resources:
            resources.enter_context(lock_save(path))
            create_or_upgrade(path, migrations)
            database = Database(path, durable)
            with as_save_failed(path):
                await resources.enter_async_context(database)
            try:
                step, hash = await database.call(rows.read_progress)
            except (SaveFailed, TypeError, ValueError):
                raise MudError(f"{path} is damaged: its step and hash cannot be read. {RESTORE_ADVICE}") from None
            return cls(database, resources.pop_all(), step, hash)

    async def reconcile(self, registry: Registry, catalog: Catalog, is_server: bool, doubted: bool = False) -> None:
        """Bring the rows into line with this content, which may change the hash. If it raises, nothing has changed."""
        await self.database.call(self._reconcile, registry, catalog, is_server, doubted)

    async def start_recording(self, registry: Registry, catalog: Catalog, limit: int = MAX_RECORDING_BYTES) -> None:
        """Record every step from here on, keeping the newest `limit` bytes."""
        await self.database.call(self._record, SaveRecorder(registry, catalog, min(limit, MAX_RECORDING_BYTES)))

    async def read(self, scope: str) -> list[Row]:
        """Return a scope's rows, in order of entity and kind. An unknown scope has none."""
        return await self.database.call(rows.read_scope, scope)

    async def read_verified(self, scope: str) -> list[Row] | None:
        """Return a scope's rows, or None if something other than a step has changed them."""
        return await self.database.call(rows.read_verified_scope, scope)

    async def commit(self, changes: ChangeSet) -> None:
        """Write all of a step or none of it. After `SaveFailed`, the same change set can be tried again."""
        await self.database.call(self._commit, changes)

    async def close(self) -> None:
        await self._resources.aclose()

    def _reconcile(
        self, db: sqlite3.Connection, registry: Registry, catalog: Catalog, is_server: bool, doubted: bool
    ) -> None:
        recorder = self._recorder
        with transaction(db):
            reconcile_save(db, self.path, registry, catalog, is_server, doubted)
            recorder = recorder and SaveRecorder(registry, catalog, recorder.limit).resume(db)
            _, hash = rows.read_progress(db)
        self.hash, self._recorder = hash, recorder

    def _record(self, db: sqlite3.Connection, recorder: SaveRecorder) -> None:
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
