"""Reconciles a local game: all of it at once, when it is opened. Damage is refused by name, and nothing changes."""

import sqlite3
from pathlib import Path

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.sim.changes import hash_of
from mud.sim.decoding import BadRow
from mud.sim.reconcile.reconciler import Reconciler
from mud.sim.reconcile.saved_game import SavedGame
from mud.store import rows
from mud.store.backups import copy_save, new_backup_path
from mud.store.database import RESTORE_ADVICE
from mud.store.reconcile.plugin_migrations import migrate_plugin_components
from mud.store.reconcile.records import CONTENT, GENERATIONS, ReconcileRecords
from mud.store.records import RecordTable


def reconcile_save(
    db: sqlite3.Connection, path: Path, registry: Registry, catalog: Catalog, *, doubted: bool = False
) -> None:
    """Bring a whole save into line with this content, inside the caller's transaction.

    If the content is the same and the rows add up to the hash, they are examined only if they are `doubted`.
    """
    records = ReconcileRecords(db, RecordTable(path))
    migrate_plugin_components(db, path, records, registry)
    before = rows.read_all(db)
    old_history = records.history()
    history = old_history.including(registry, catalog)
    is_current = records.is_sealed(catalog) and not records.generation()
    if doubted or not is_current or hash_of(before) != rows.read_progress(db)[1]:
        reconciler = Reconciler(SavedGame(registry, before), catalog, history)
        earlier = records.all_set_aside()
        try:
            reconciler.run_on_whole_save(earlier.values())
        except BadRow as bad:
            raise MudError(f"{path} is damaged {bad.fault}. {RESTORE_ADVICE}") from None
        if set(after := reconciler.game.rows()) != set(before):
            copy_save(path, new_backup_path(path, "refit"))
            db.execute("DELETE FROM components")
            rows.write_rows(db, after)
        rows.rehash(db)
        records.update_set_aside(earlier, reconciler.set_aside)
        for notice in reconciler.notices.all():
            records.add_notice("", notice)
        db.execute("DELETE FROM records WHERE section = ?", (GENERATIONS,))
        records.put(CONTENT, "generation", 0)
        records.seal(catalog)
    if history != old_history:
        records.put_history(history)
