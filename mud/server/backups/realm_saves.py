"""Finds the saves of a server's realms, reads what each says of itself, and restores one."""

import json
import sqlite3
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mud.core.errors import MudError
from mud.link.control_messages import DIRECTORY
from mud.server.backups.hosted_runs import drop_run_files, extract_run_files
from mud.server.cluster.realm_list import CLUSTER, REALM_STATES, REALMS, RESTORED
from mud.server.settings import realm_folder
from mud.server.solo.files import RunFiles
from mud.store.backups import new_backup_path
from mud.store.database import as_save_failed, open_read_only, transaction
from mud.store.paths import server_save
from mud.store.records import as_json
from mud.store.restore import restore


def realm_of_save(save: Path) -> int | None:
    """Return the number of the realm whose save or backup this is, or None if it is missing or can't be read."""
    cluster = _read_section(save, CLUSTER)
    if cluster is None:
        return None
    return number if isinstance(number := cluster.get("number"), int) else DIRECTORY


def local_saves(data: Path) -> dict[int, Path]:
    """Return the saves in a data folder, by realm: its own, and those that `mud serve --realms` keeps in it."""
    folders = (each.name for each in data.glob("realms/*"))
    further = {int(name): server_save(realm_folder(data, int(name))) for name in folders if name.isdecimal()}
    saves = further | {realm_of_save(server_save(data)) or DIRECTORY: server_save(data)}
    return {realm: save for realm, save in sorted(saves.items()) if save.exists()}


def realms_in_service(directory_save: Path) -> set[int]:
    """Return the realms that may hold heroes, as realm 1's save has them."""
    states = _read_section(directory_save, REALM_STATES) or {}
    numbers = [number for number in _read_section(directory_save, REALMS) or () if number.isdecimal()]
    return {DIRECTORY, *(int(number) for number in numbers if states.get(number) not in ("retired", "lost"))}


def place_for(data: Path, realm: int) -> Path:
    """Return where a realm's save belongs in a data folder. Raise MudError if that is another realm's folder."""
    own = realm_of_save(server_save(data))
    if own not in (None, DIRECTORY, realm):
        raise MudError(f"{data} is realm {own}'s folder, and that is a backup of realm {realm}. Nothing was changed.")
    has_several = own == DIRECTORY or (own is None and (data / "realms").exists())
    return server_save(realm_folder(data, realm) if has_several else data)


def restore_realm(backup: Path, save: Path) -> Path | None:
    """Restore a realm's save as `restore` does, marked so that its heroes will be compared with the others'.

    The hosted runs are restored too, if the backup has them. An automatic one does not.
    """
    saved, replaced = _read_section(backup, CLUSTER) or {}, _read_section(save, CLUSTER) or {}
    # A directory must not forget a realm that joined after its backup was made, since heroes may have gone there.
    is_same_server = "save" in replaced and saved.get("save") in (None, replaced["save"])
    later = (_read_section(save, REALMS) or {}) if is_same_server else {}
    added = [(REALMS, number, id) for number, id in later.items()]
    if later:
        added.append((CLUSTER, "save", replaced["save"]))
    if later or saved:
        added.append((CLUSTER, RESTORED, True))

    def amend(db: sqlite3.Connection) -> None:
        drop_run_files(db)
        with transaction(db):
            for section, key, value in added:
                db.execute("INSERT OR IGNORE INTO records VALUES (?, ?, ?)", (section, key, as_json(value)))

    runs = RunFiles.beside(save).folder
    with as_save_failed(save):
        save.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".solo-", dir=save.parent) as scratch:
            has_runs = extract_run_files(backup, extracted := Path(scratch, runs.name))
            kept = restore(backup, save, amend)
            if has_runs:
                if runs.exists():
                    runs.rename(kept_runs(kept or new_backup_path(save, "replaced")))
                extracted.rename(runs)
    return kept


def kept_runs(kept_save: Path) -> Path:
    """Return where a restore keeps the folder of runs that it replaces, beside the save that it has kept."""
    return kept_save.with_suffix(".solo")


def _read_section(save: Path, section: str) -> dict[str, Any] | None:
    with suppress(sqlite3.DatabaseError, OSError, TypeError, ValueError, RecursionError), open_read_only(save) as db:
        found = db.execute("SELECT CAST(key AS TEXT), value FROM records WHERE section = ?", (section,)).fetchall()
        return {key: json.loads(value) for key, value in found}
    return None
