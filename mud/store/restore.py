"""Backing up and restoring on request. Neither ever destroys a save."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.store.backups import copy_save, new_backup_path, write_copy
from mud.store.database import HEADER_BYTES, as_save_failed, connect, wal_path
from mud.store.lock import lock_save
from mud.store.migrate import check_save
from mud.store.verify import RecordParsers, find_damage


def back_up(
    save: Path, target: Path, parsers: RecordParsers | None = None, add_to: Callable[[Path], None] = lambda copy: None
) -> None:
    """Copy a save, and verify the copy. It may replace an earlier backup and nothing else, and only if it is sound.

    `add_to` may put more in the copy before it is verified.
    """
    check_save(save)
    replaces = target.exists()
    if replaces and not is_backup(target):
        raise MudError(f"{target} exists and is not a backup, so it was left alone. Choose another name.")
    with as_save_failed(target), atomic_write(target) as new:
        write_copy(save, new)
        add_to(new)
        damage = find_damage(new, parsers)
        if damage and replaces:
            raise MudError(
                f"{save} is damaged ({damage}), so the backup at {target} was left alone. Choose another name."
            )
    if damage:
        raise MudError(f"{save} is damaged ({damage}). It was copied to {target} as it is, so keep your older backups.")


def restore(backup: Path, save: Path, amend: Callable[[sqlite3.Connection], None] = lambda db: None) -> Path | None:
    """Put a copy of `backup` in the place of `save`. Return where the save that was there is now kept.

    `amend` may change the copy before it takes that place.
    """
    check_backup(backup)
    if save.exists() and save.samefile(backup):
        raise MudError(f"{backup} is the save itself. Name a backup of it.")
    with lock_save(save), as_save_failed(save), atomic_write(save) as new:
        write_copy(backup, new)
        with closing(connect(new)) as db:  # Into WAL mode, which tells a save from a backup.
            amend(db)
        kept = _keep_replaced(save) if save.exists() else None
        wal_path(save).unlink(missing_ok=True)
    return kept


def check_backup(backup: Path) -> None:
    check_save(backup, remedy="Choose another backup; `mud restore` lists them.")


def _keep_replaced(save: Path) -> Path:
    kept = new_backup_path(save, "replaced")
    try:
        check_save(save)
    except MudError:  # Damaged or newer: kept byte for byte, for whoever can read it.
        for source, target in ((save, kept), (wal_path(save), wal_path(kept))):
            if source.exists():
                with atomic_write(target) as new:
                    shutil.copyfile(source, new)
    else:
        copy_save(save, kept)
    return kept


def is_backup(path: Path) -> bool:
    """Tell a backup from a save: a file that a game has run is in WAL mode, which byte 18 of its header shows."""
    try:
        check_save(path)
    except MudError:
        return path.is_file() and path.stat().st_size == 0
    with path.open("rb") as file:  # Safe: the process that makes a backup on request runs no save.
        return file.read(HEADER_BYTES)[18] == 1
