"""Runs plugins' migrations over a whole save, when it is first opened with a new version of one of their components.

A server's sleeping floors and offline heroes are migrated then too. So a migration that fails stops the start, with
nothing changed, and never a running game.
"""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from mud.core.component import encode
from mud.core.migrations import MigrationFailed, split_version
from mud.core.registry import Registry
from mud.sim.changes import HASH_MASK, Row, hash_of
from mud.sim.reconcile.set_aside import SetAside, SetAsideEntity
from mud.store import rows
from mud.store.backups import copy_save, new_backup_path
from mud.store.reconcile.records import SET_ASIDE, ReconcileRecords


def migrate_plugin_components(
    db: sqlite3.Connection, path: Path, records: ReconcileRecords, registry: Registry
) -> None:
    """Bring every saved component of a plugin up to its class's version, inside the caller's transaction."""
    names = sorted(each.saved_name for each in registry.plugin_components.values())
    if (records.plugin_components() or []) == names:
        return
    try:
        changes = [(row, _migrate_row(db, registry, row)) for row in _outdated_rows(db, registry)]
        earlier = records.all_set_aside()
        aside = {key: new for key, old in earlier.items() if (new := migrate_set_aside(registry, old)) != old}
    except MigrationFailed as failure:
        remedy = "Run it with a version of the plugin that can read it."
        raise MigrationFailed(f"{failure} Nothing in {path} was changed. {remedy}") from failure.__cause__
    if changes or aside:
        copy_save(path, new_backup_path(path, "refit"))
        _replace_rows(db, changes)
    for key, new in aside.items():
        records.put(SET_ASIDE, key, new.model_dump())
    records.put_plugin_components(names)
    records.unseal()  # What is set aside may be able to return, or what is there may have to go.


def _is_outdated(registry: Registry, kind: str) -> bool:
    return kind not in registry.components and split_version(kind)[0] in registry.plugin_components


def _outdated_rows(db: sqlite3.Connection, registry: Registry) -> Iterator[Row]:
    kinds = db.execute("SELECT DISTINCT kind FROM components WHERE typeof(kind) = 'text'").fetchall()
    for (kind,) in kinds:
        if _is_outdated(registry, kind):
            yield from rows.read_kind(db, kind)


def migrate_component(registry: Registry, kind: str, data: bytes, *, damaged: bool = False) -> tuple[str, bytes]:
    """Return a component's saved name and JSON for today. What is `damaged` stays as it is, if it can't be read."""
    if not _is_outdated(registry, kind):
        return kind, data
    versioned = registry.plugin_components[split_version(kind)[0]]
    try:
        return versioned.saved_name, encode(versioned.read(kind, data))
    except MigrationFailed:
        if damaged:
            return kind, data
        raise


def _migrate_row(db: sqlite3.Connection, registry: Registry, row: Row) -> Row:
    try:
        return Row(row.scope, row.entity, *migrate_component(registry, row.kind, row.data or b""))
    except MigrationFailed as failure:
        if rows.read_verified_scope(db, row.scope) is None:  # The plugin is not to blame for a damaged scope.
            return row
        raise MigrationFailed(f"{failure} It is in {row.scope}, entity {row.entity}.") from failure.__cause__


def migrate_set_aside(registry: Registry, aside: SetAside) -> SetAside:
    def migrate(kind: str, text: str, *, damaged: bool) -> tuple[str, str]:
        kind, data = migrate_component(registry, kind, text.encode(errors="surrogateescape"), damaged=damaged)
        return kind, data.decode(errors="surrogateescape")

    if isinstance(aside, SetAsideEntity):
        migrated = [(id, *migrate(kind, text, damaged=aside.damaged)) for id, kind, text in aside.rows]
        return aside.model_copy(update={"rows": migrated})
    if aside.path:  # One value from inside a component is nothing that a migration can take.
        return aside
    kind, text = migrate(aside.kind, str(aside.value), damaged=not _is_json(str(aside.value)))
    return aside if kind == aside.kind else aside.model_copy(update={"kind": kind, "value": text})


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _replace_rows(db: sqlite3.Connection, changes: list[tuple[Row, Row]]) -> None:
    """Swap each row for its new one. The hashes move by the difference, so that damage is still found."""
    step, hash = rows.read_progress(db)
    for old, new in changes:
        difference = hash_of([new]) - hash_of([old])
        hash += difference
        rows.write_rows(db, [old._replace(data=None), new])
        if (scope_hash := rows.read_scope_hash(db, old.scope)) is not None:
            rows.write_hashes(db, {old.scope: (scope_hash + difference) & HASH_MASK})
    rows.write_progress(db, step, hash & HASH_MASK)
