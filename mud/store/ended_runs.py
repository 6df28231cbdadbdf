"""Makes room for a new hero of the same name, and keeps the run that has ended."""

from pathlib import Path

from mud.store.backups import copy_save, new_backup_path
from mud.store.database import as_save_failed, wal_path
from mud.store.lock import lock_save


def archive_ended_run(save: Path) -> None:
    """Move a save among the backups."""
    with lock_save(save):
        copy_save(save, new_backup_path(save, "ended"))
        with as_save_failed(save):
            save.unlink()
            wal_path(save).unlink(missing_ok=True)
