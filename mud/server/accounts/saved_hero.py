"""Finds and changes what one save holds of a hero whose account is being renamed or deleted."""

import sqlite3
from pathlib import Path
from typing import Any

from mud.core.text import fold
from mud.rules.multiplayer.lost_packs import pack_name
from mud.server.accounts.stored_section import NameChange
from mud.sim.changes import WORLD
from mud.sim.moving.renaming import as_json_text, renamed_rows, with_hero_renamed
from mud.sim.scopes import hero_scope
from mud.store import rows
from mud.store.database import as_save_failed, open_read_only
from mud.store.reconcile.records import GENERATIONS, ReconcileRecords
from mud.store.records import RecordTable


def zones_with_packs(save: Path, name: str) -> list[str]:
    """List the zones in which a hero has lost a pack. It reads every zone of the save, so use a thread."""
    sql = "SELECT DISTINCT scope FROM components WHERE scope GLOB 'zone/*' AND kind = 'identity' AND instr(data, ?)"
    with as_save_failed(save), open_read_only(save) as db:
        return sorted(scope for (scope,) in db.execute(sql, (as_json_text(pack_name(name)),)))


def has_old_name(db: sqlite3.Connection, change: NameChange) -> bool:
    """Return whether the hero's own scope, or a delve, has yet to be changed."""
    own = rows.read_scope(db, hero_scope(change.old_key))
    if own and change.old_key != change.new_key:
        return True
    saved = [*own, *rows.read_scope(db, WORLD)]
    changed = renamed_rows(saved, "", change.old_name, change.new_name or "")
    return [row.data for row in saved] != [row.data for row in changed]


def drop_set_aside(db: sqlite3.Connection, table: RecordTable, key: str) -> None:
    """Remove what changed packs have set aside from a hero who is about to be deleted."""
    records, scope = ReconcileRecords(db, table), hero_scope(key)
    entities = {row.entity for row in rows.read_scope(db, scope)}
    records.update_set_aside(records.set_aside_concerning([scope], entities), [])


def forget_empty_scope(db: sqlite3.Connection, table: RecordTable, key: str) -> None:
    """Remove the save's notes on a hero's scope, if that is empty."""
    if not rows.read_scope(db, scope := hero_scope(key)):
        db.execute("DELETE FROM scopes WHERE scope = ?", (scope,))
        table.delete(db, GENERATIONS, scope)


def change_stopped_save(db: sqlite3.Connection, table: RecordTable, change: NameChange, zones: list[str]) -> bool:
    """Do to a save that no server is running what the directive `RenameHero` does. The caller holds a transaction.

    Return False, with nothing changed, if that needs the packs: the save is damaged, or the hero was in play.
    """
    old_name, new_name, own = change.old_name, change.new_name or "", hero_scope(change.old_key)
    scopes = {name: rows.read_verified_scope(db, name) for name in (WORLD, *zones, own)}
    in_play = f'"key":{as_json_text(change.old_key)}'.encode()
    if None in scopes.values() or any(in_play in (row.data or b"") for row in scopes[WORLD] or ()):
        return False
    if not new_name:
        drop_set_aside(db, table, change.old_key)
    own_rows = scopes.pop(own)
    for name, saved in scopes.items():
        rows.replace_scope(db, name, renamed_rows(saved or (), name, old_name, new_name))
    rows.replace_scope(db, own, [])
    if new_name and own_rows:
        new_scope = hero_scope(fold(new_name))
        rows.replace_scope(db, new_scope, renamed_rows(own_rows, new_scope, old_name, new_name))
        table.delete(db, GENERATIONS, new_scope)  # So it is checked against the packs when it is next read.
    forget_empty_scope(db, table, change.old_key)
    rows.rebuild_progress(db)
    return True


def rewrite_parcel(parcel: dict[str, Any], change: NameChange) -> dict[str, Any]:
    luggage = parcel["luggage"]
    set_aside = [renamed for each in luggage["set_aside"] if (renamed := rewrite_set_aside(each, change))]
    renamed_luggage = with_hero_renamed(luggage["rows"], change.old_name, change.new_name or "")
    return parcel | {"luggage": luggage | {"rows": renamed_luggage, "set_aside": set_aside}}


def rewrite_set_aside(record: dict[str, Any], change: NameChange) -> dict[str, Any] | None:
    if record["what"] != "thing":
        return record
    named = {"scope": hero_scope(change.new_key or "")} if record["scope"] == hero_scope(change.old_key) else {}
    named |= {"hero": change.new_key or ""} if record["hero"] == change.old_key else {}
    kept = with_hero_renamed(record["rows"], change.old_name, change.new_name or "")
    return record | named | {"rows": kept} if kept and (change.new_name or not named) else None
