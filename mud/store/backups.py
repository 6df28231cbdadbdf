"""Consistent copies of a save, made without its lock and without holding up the game that runs it."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from mud.store.database import connect, draft, failures


def backup_path(save: Path, reason: str) -> Path:
    """A fresh name in the `backups` folder beside the save. Names with the same reason sort by age."""
    folder = save.parent / "backups"
    with failures(folder):
        folder.mkdir(exist_ok=True)
    return folder / f"{save.stem}.{reason}.{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.bak"


def copy(save: Path, target: Path) -> None:
    """Writes the last committed step of `save` to one self-contained file, which appears whole or not at all."""
    with failures(target), draft(target) as new, closing(connect(save)) as db:
        db.execute("VACUUM INTO ?", (str(new),))
