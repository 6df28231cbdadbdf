"""Backing up and restoring on request. Neither ever destroys a save."""

import shutil
from pathlib import Path

from mud.core.errors import MudError
from mud.store.backups import backup_path, copy
from mud.store.database import HEADER_BYTES, connect, draft, failures, inspect, log_of, peek
from mud.store.lock import locked
from mud.store.migrate import migrations


def back_up(save: Path, target: Path) -> None:
    """Copies a sound save. It may replace an earlier backup, and nothing else."""
    inspect(save, len(migrations()))
    if target.exists() and not _is_backup(target):
        raise MudError(f"{target} exists and is not a backup, so it was left alone. Choose another name.")
    copy(save, target)


def restore(backup: Path, save: Path) -> Path | None:
    """Puts a copy of `backup` in the place of `save`, and returns where the save that was there is now kept."""
    inspect(backup, len(migrations()), remedy="Choose another backup; `mud restore` lists them.")
    if save.exists() and save.samefile(backup):
        raise MudError(f"{backup} is the save itself. Name a backup of it.")
    with locked(save), failures(save), draft(save) as new:
        with peek(backup) as db:
            db.execute("VACUUM INTO ?", (str(new),))
        connect(new).close()  # Into WAL mode, which tells a save from a backup.
        kept = _keep(save) if save.exists() else None
        log_of(save).unlink(missing_ok=True)
    return kept


def _keep(save: Path) -> Path:
    kept = backup_path(save, "replaced")
    try:
        inspect(save, len(migrations()))
    except MudError:  # Damaged or newer: kept byte for byte, for whoever can read it.
        for source, target in ((save, kept), (log_of(save), log_of(kept))):
            if source.exists():
                with draft(target) as new:
                    shutil.copyfile(source, new)
    else:
        copy(save, kept)
    return kept


def _is_backup(path: Path) -> bool:
    """A file that a game has run is in WAL mode, which byte 18 of its header shows; a backup is not."""
    try:
        inspect(path, len(migrations()))
    except MudError:
        return path.is_file() and path.stat().st_size == 0
    with path.open("rb") as file:  # Safe: the process that makes a backup on request runs no save.
        return file.read(HEADER_BYTES)[18] == 1
