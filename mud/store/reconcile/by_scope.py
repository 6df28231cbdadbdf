"""Reconciles a server's save a few scopes at a time, so that neither a start nor a reload grows with the save.

Each change of content begins a new generation, and reconciles only the world and the scopes that heroes are in. Any
other scope is reconciled when it is next read, if it was last reconciled in an older generation, or if its rows do not
add up to their hash. Damage is set aside.
"""

import json
import sqlite3
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mud.content.catalog import Catalog
from mud.core.component import Entity
from mud.core.registry import Registry
from mud.sim.changes import HASH_MASK, WORLD, Row, hash_of
from mud.sim.reconcile.history import ContentHistory
from mud.sim.reconcile.reconciler import Reconciler
from mud.sim.reconcile.related_scopes import related_scopes, safe_scope
from mud.sim.reconcile.saved_game import SavedGame
from mud.sim.scopes import Scope
from mud.store import rows
from mud.store.backups import snapshot_for_backup
from mud.store.reconcile.plugin_migrations import migrate_plugin_components
from mud.store.reconcile.records import CONTENT, GENERATIONS, ReconcileRecords
from mud.store.records import RecordTable


@dataclass
class ReconcileOutcome:
    """What one transaction of reconciling did, and what is left to do once it is committed."""

    changed: set[str] = field(default_factory=set)  # The scopes whose rows changed.
    notified: set[str] = field(default_factory=set)  # The keys of the heroes who have new notices.
    log_lines: list[str] = field(default_factory=list)
    found_damage: bool = False
    write_backup: Callable[[], None] | None = None  # Slow. It copies the save as it was before the transaction.


class ScopeReconciler:
    """The reconciling of one server's save with one set of content. The caller holds a transaction for any change."""

    def __init__(self, path: Path, table: RecordTable, registry: Registry, catalog: Catalog) -> None:
        self._path, self._table, self._registry, self._catalog = path, table, registry, catalog
        self._generation, self._history = 0, ContentHistory()  # Until `adopt_content`.

    def adopt_content(self, db: sqlite3.Connection, loaded: Mapping[str, Scope]) -> ReconcileOutcome:
        """Begin a new generation if this content is new to the save, and reconcile the scopes that are in use."""
        records = ReconcileRecords(db, self._table)
        migrate_plugin_components(db, self._path, records, self._registry)
        old_history = records.history()
        self._history = old_history.including(self._registry, self._catalog)
        if self._history != old_history:
            records.put_history(self._history)
        self._generation = records.generation()
        if records.is_sealed(self._catalog):
            return ReconcileOutcome()
        if self._generation <= 0:  # It is absent or damaged, so no scope's can be compared with it.
            db.execute("DELETE FROM records WHERE section = ?", (GENERATIONS,))
        has_rows = db.execute("SELECT 1 FROM components").fetchone()
        self._generation = max(self._generation, 0) + 1 if has_rows else 0
        records.put(CONTENT, "generation", self._generation)
        outcome = self.reconcile(db, [WORLD], loaded) if has_rows else ReconcileOutcome()
        records.seal(self._catalog)
        return outcome

    def is_current(self, db: sqlite3.Connection, scope: str) -> bool:
        """Return whether a scope has been reconciled with this content."""
        return not self._generation or ReconcileRecords(db, self._table).number(GENERATIONS, scope) == self._generation

    def reconcile(
        self, db: sqlite3.Connection, targets: Collection[str], loaded: Mapping[str, Scope]
    ) -> ReconcileOutcome:
        """Reconcile these scopes, and any that must be seen with them. `loaded` is what the game has in memory."""
        records, outcome = ReconcileRecords(db, self._table), ReconcileOutcome()
        before, altered = self._read_with_related(db, targets, loaded, outcome)
        stale = {scope for scope in before if not self.is_current(db, scope)}
        trusted = [] if WORLD in {*targets, *altered, *stale} else [WORLD]
        game = SavedGame(self._registry, (row for scope in sorted(before) for row in before[scope]), trusted)
        earlier = records.set_aside_concerning(before.keys() - trusted, (saved.entity for saved in game.to_examine()))
        reconciler = Reconciler(game, self._catalog, self._history)
        reconciler.run_on_scopes(earlier.values(), before.keys(), altered, _RestOfSave(db))

        after: dict[str, list[Row]] = {scope: [] for scope in before}
        for row in game.rows():
            after.setdefault(row.scope, []).append(row)
        outcome.changed |= {
            scope for scope in after if scope in altered or set(after[scope]) != set(before.get(scope, ()))
        }
        if (outcome.changed & stale) - altered and records.number(CONTENT, "backed up") != self._generation:
            outcome.write_backup = snapshot_for_backup(self._path, "refit")
            records.put(CONTENT, "backed up", self._generation)
        self._write(db, {scope: after[scope] for scope in outcome.changed}, outcome.found_damage or not targets)
        for scope in stale:
            records.put(GENERATIONS, scope, self._generation)
        records.update_set_aside(earlier, reconciler.set_aside)
        for notice in reconciler.notices.all():
            outcome.log_lines.append(f"{notice.hero}: {notice.for_log}" if notice.hero else notice.for_log)
            if notice.hero:
                records.add_notice(notice.hero, notice)
                outcome.notified.add(notice.hero)
        return outcome

    def _read_with_related(
        self, db: sqlite3.Connection, targets: Collection[str], loaded: Mapping[str, Scope], outcome: ReconcileOutcome
    ) -> tuple[dict[str, list[Row]], set[str]]:
        """Return the rows of each scope to reconcile, and the names of those that don't add up to their hash."""
        found: dict[str, list[Row]] = {}
        altered: set[str] = set()

        def read(scope: str) -> None:
            if scope in found:
                return
            found[scope] = rows.read_scope(db, scope)
            if hash_of(found[scope]) == rows.read_scope_hash(db, scope):
                return
            outcome.found_damage = True
            if scope in loaded:
                found[scope] = loaded[scope].rows()
                rows.replace_scope(db, scope, found[scope])
                outcome.changed.add(scope)  # A row that an older version wrote comes out in today's form.
                outcome.log_lines.append(f"{scope} was damaged on the disk, and has been written again from memory.")
            else:
                altered.add(scope)
                outcome.log_lines.append(f"{scope} is not as it was saved, so each of its rows is being examined.")

        for scope in (WORLD, *targets):
            read(scope)
        if WORLD in altered:  # The roster may have lost track of a hero.
            sql = "SELECT DISTINCT scope FROM components WHERE kind = 'hero' AND scope GLOB 'zone/*'"
            for (scope,) in db.execute(sql).fetchall():
                read(scope)
        everyone = WORLD in targets or WORLD in altered
        for scope in related_scopes(self._registry, found[WORLD], targets, everyone=everyone):
            read(scope)
        if altered or any(self.is_current(db, scope) for scope in targets):  # If so, it is here for its damage.
            read(safe_scope(self._catalog))
        return found, altered

    def _write(self, db: sqlite3.Connection, scopes: Mapping[str, list[Row]], recount: bool) -> None:
        """Replace these scopes, and bring the game's hash up to date: by their difference, or else counted afresh."""
        step, hash = rows.read_progress(db)
        for scope, new_rows in scopes.items():
            hash += hash_of(new_rows) - (rows.read_scope_hash(db, scope) or 0)
            rows.replace_scope(db, scope, new_rows)
        rows.write_progress(db, step, rows.sum_scope_hashes(db) if recount else hash & HASH_MASK)


class _RestOfSave:
    """The Reconciler's way to ask about scopes that were not read. Each answer scans the save, so few are asked."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._keys: dict[Entity, str] = {}

    def hero_key(self, hero: Entity) -> str:
        if hero not in self._keys:
            found = self._db.execute(
                "SELECT data FROM components WHERE entity = ? AND kind = 'hero'", (hero,)
            ).fetchone()
            try:
                self._keys[hero] = str(json.loads(found[0])["key"])
            except (TypeError, ValueError, LookupError):
                self._keys[hero] = ""
        return self._keys[hero]

    def highest_entity(self) -> Entity:
        sql = "SELECT max(entity) FROM components WHERE kind IN ('place', 'hero') AND typeof(entity) = 'integer'"
        return int(self._db.execute(sql).fetchone()[0] or 0)
