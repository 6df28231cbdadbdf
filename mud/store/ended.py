"""Makes room for a new hero of the same name, and keeps the run that has ended."""

from pathlib import Path

from mud.store.backups import backup_path, copy
from mud.store.database import failures, log_of
from mud.store.lock import locked


def put_away(save: Path) -> None:
    with locked(save):
        copy(save, backup_path(save, "ended"))
        with failures(save):
            save.unlink()
            log_of(save).unlink(missing_ok=True)
