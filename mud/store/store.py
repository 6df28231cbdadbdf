"""The save: one SQLite file, which always holds a whole step."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.sim.changes import ChangeSet, Row
from mud.sim.scopes import Scope
from mud.store import rows
from mud.store.backups import keep_last_good
from mud.store.database import SaveFailed, as_save_failed, transaction
from mud.store.guarded_database import GuardedDatabase, SaveLost
from mud.store.lock import lock_save
from mud.store.migrate import MIGRATIONS, create_or_upgrade
from mud.store.reconcile.by_scope import ReconcileOutcome, ScopeReconciler
from mud.store.reconcile.records import ReconcileRecords
from mud.store.reconcile.whole import reconcile_save
from mud.store.recorder import MAX_RECORDING_BYTES, SaveRecorder
from mud.store.records import SaveRecords

__all__ = ["SaveFailed", "SaveLost", "Store", "Writer"]

log = logging.getLogger(__name__)

# A server's save that is larger than this has its pages checked beside the running game, and not before it starts.
MAX_BYTES_SCANNED_AT_START = 8 * 2**20

Writer = Callable[[sqlite3.Connection], None]


class Store:
    """An open save, locked by this process. Make one with `Store.open`.

    Its state changes only on the database's thread, so that it stays true when a caller is cancelled.
    """

    def __init__(self, database: GuardedDatabase, resources: AsyncExitStack, hash: int, is_server: bool) -> None:
        self.path, self.database, self.is_server = database.path, database, is_server
        self.hash = hash  # As last committed.
        self.records = SaveRecords(database)
        # The game's scopes in memory. They are read only between steps, while the game waits for this store.
        self.loaded: Callable[[], Mapping[str, Scope]] = lambda: {}
        self._resources = resources
        self._recorder: SaveRecorder | None = None
        self._content: tuple[Registry, Catalog] | None = None
        self._by_scope: ScopeReconciler | None = None  # A server's, once it has content.
        self._background = ThreadPoolExecutor(1, "backups")

    @classmethod
    async def open(
        cls,
        path: Path,
        durable: bool = False,
        migrations: Path = MIGRATIONS,
        *,
        is_server: bool = False,
        checked: bool = False,
    ) -> Self:
        """Take the file's lock, and make or upgrade the file. A `durable` save survives a power cut too.

        A server's is reconciled and recorded a scope at a time, and its damage is set aside and logged. One that is
        `checked` has just been through `create_or_upgrade`, which a busy event loop leaves to a thread.
        """
        async with AsyncExitStack() as resources:
            lock = resources.enter_context(lock_save(path))
            is_large = path.exists() and path.stat().st_size > MAX_BYTES_SCANNED_AT_START
            if not checked:
                create_or_upgrade(path, migrations, scan=not (is_server and is_large))
            database = GuardedDatabase(path, durable, lock)
            with as_save_failed(path):
                await resources.enter_async_context(database)
            database.step, hash = await database.call(_read_or_rebuild_progress, database)
            database.start_guarding()
            return cls(database, resources.pop_all(), hash, is_server)

    @property
    def step(self) -> int:
        """The last step that was committed."""
        return self.database.step

    async def adopt_content(self, registry: Registry, catalog: Catalog) -> None:
        """Reconcile the save with this content, which may change the hash. If it raises, nothing has changed."""
        await self.database.write(self._adopt_content, registry, catalog, dict(self.loaded()))

    async def reconcile(self, scopes: Collection[str]) -> ReconcileOutcome:
        """Reconcile scopes that `read_verified` would not give, or that are damaged. The hash may change."""
        return await self.database.write(self._reconcile, scopes, dict(self.loaded()))

    async def start_recording(self, registry: Registry, catalog: Catalog, limit: int = MAX_RECORDING_BYTES) -> None:
        """Record every step from here on, keeping the newest `limit` bytes."""
        scopes: frozenset[str] | None = frozenset() if self.is_server else None
        recorder = SaveRecorder(registry, catalog, min(limit, MAX_RECORDING_BYTES), scopes=scopes)
        await self.database.write(self._start_recording, recorder, tuple(self.loaded()))

    async def read(self, scope: str) -> list[Row]:
        """Return a scope's rows unchecked, in order of entity and kind. An unknown scope has none."""
        return await self.database.call(rows.read_scope, scope)

    async def read_verified(self, scope: str) -> list[Row] | None:
        """Return a scope's rows for the game to load, or None if they must be reconciled first."""
        found = await self.database.call(self._read_verified, scope)
        if found is not None and self._recorder and self._recorder.lacks(scope):
            await self.database.write(self._record_scope, scope)
        return found

    async def commit(self, changes: ChangeSet, loaded: Collection[str] = (), also: Collection[Writer] = ()) -> None:
        """Write all of a step or none of it. After `SaveFailed`, the same change set can be tried again.

        `loaded` names the scopes that were in memory for the step, from which a server's recording may start afresh.
        Each of `also` writes records in the same transaction.
        """
        await self.database.write(self._commit, changes, loaded, also)

    async def check_files(self) -> None:
        """Make sure that the save is still at its path, writing it again if need be. Every write does this too."""
        await self.database.write(lambda db: None)

    async def close(self) -> None:
        await asyncio.to_thread(self._background.shutdown)
        await self._resources.aclose()

    def _adopt_content(
        self, db: sqlite3.Connection, registry: Registry, catalog: Catalog, loaded: Mapping[str, Scope]
    ) -> None:
        by_scope = ScopeReconciler(self.path, self.records.table, registry, catalog) if self.is_server else None
        recorder, outcome = self._recorder, ReconcileOutcome()
        with transaction(db):
            ReconcileRecords(db, self.records.table).claim_for_game(str(self.path), catalog)
            if by_scope:
                rows.write_progress(db, self.step, self.hash)
                outcome = by_scope.adopt_content(db, loaded)
            else:
                reconcile_save(db, self.path, registry, catalog)
            # The game reads each scope again after this, so it starts the segment with none loaded.
            recorder = recorder and replace(recorder, registry=registry, catalog=catalog).resume(db, ())
            _, hash = rows.read_progress(db)
        self.hash, self._recorder, self._content, self._by_scope = hash, recorder, (registry, catalog), by_scope
        self._follow_up(outcome)

    def _reconcile(
        self, db: sqlite3.Connection, scopes: Collection[str], loaded: Mapping[str, Scope]
    ) -> ReconcileOutcome:
        assert self._content, "adopt_content comes first"
        recorder = self._recorder
        with transaction(db):
            rows.write_progress(db, self.step, self.hash)  # Memory is the better witness, should that row be damaged.
            if self._by_scope:
                outcome = self._by_scope.reconcile(db, scopes, loaded)
            else:
                reconcile_save(db, self.path, *self._content, doubted=True)
                outcome = ReconcileOutcome(changed={*scopes, *loaded}, notified={""})
            _, hash = rows.read_progress(db)
            if recorder and (outcome.changed or hash != self.hash):
                recorder = recorder.add_reconciled(db, outcome.changed, loaded.keys())
        self.hash, self._recorder = hash, recorder
        self._follow_up(outcome)
        return outcome

    def _follow_up(self, outcome: ReconcileOutcome) -> None:
        for line in outcome.log_lines:
            log.warning("%s", line)
        if outcome.write_backup:
            self._background.submit(_log_failure, outcome.write_backup)
        if outcome.found_damage:
            self._background.submit(_log_failure, partial(keep_last_good, self.path))

    def _start_recording(self, db: sqlite3.Connection, recorder: SaveRecorder, loaded: Collection[str]) -> None:
        with transaction(db):
            resumed = recorder.resume(db, loaded)
        self._recorder = resumed

    def _read_verified(self, db: sqlite3.Connection, scope: str) -> list[Row] | None:
        if self._by_scope and not self._by_scope.is_current(db, scope):
            return None
        return rows.read_verified_scope(db, scope)

    def _record_scope(self, db: sqlite3.Connection, scope: str) -> None:
        with transaction(db):
            recorder = self._recorder and self._recorder.add_scope(db, scope)
        self._recorder = recorder

    def _commit(
        self, db: sqlite3.Connection, changes: ChangeSet, loaded: Collection[str], also: Collection[Writer]
    ) -> None:
        with transaction(db):
            for write in also:
                write(db)
            recorder = self._recorder and self._recorder.add(db, changes, loaded)
            rows.write_rows(db, changes.rows)
            rows.write_hashes(db, changes.scopes)
            rows.write_progress(db, changes.step, changes.hash)
        self.database.step, self.hash, self._recorder = changes.step, changes.hash, recorder


def _read_or_rebuild_progress(db: sqlite3.Connection, database: GuardedDatabase) -> tuple[int, int]:
    try:
        return rows.read_progress(db)
    except ValueError:
        with transaction(db):
            rows.rebuild_progress(db)
        database.warnings.append(f"The step and hash in {database.path} were damaged, and have been worked out again.")
        return rows.read_progress(db)


def _log_failure(job: Callable[[], None]) -> None:
    try:
        job()
    except SaveFailed as failure:
        log.warning("No backup was made. %s", failure)
