"""Consistent copies of a save, made without its lock and without holding up the game that runs it."""

import asyncio
import logging
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from mud.store.database import SaveFailed, connect, draft, failures

log = logging.getLogger(__name__)

ROUTINE = "routine"
EVERY_SECONDS = 3600
KEEP = 6


def backups_of(save: Path, reason: str = "*") -> list[Path]:
    """Oldest first."""
    return sorted((save.parent / "backups").glob(f"{save.stem}.*.{reason}.bak"))


def backup_path(save: Path, reason: str) -> Path:
    """A fresh name in the `backups` folder beside the save."""
    folder = save.parent / "backups"
    with failures(folder):
        folder.mkdir(exist_ok=True)
    return folder / f"{save.stem}.{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.{reason}.bak"


def copy(save: Path, target: Path) -> None:
    """Writes the last committed step of `save` to one self-contained file, which appears whole or not at all."""
    with failures(target), draft(target) as new, closing(connect(save)) as db:
        db.execute("VACUUM INTO ?", (str(new),))


def rotate(save: Path, keep: int) -> None:
    """Adds a routine backup, and only then drops the oldest. Backups made for other reasons are never dropped."""
    copy(save, backup_path(save, ROUTINE))
    with failures(save):
        for old in backups_of(save, ROUTINE)[:-keep]:
            old.unlink()
        for half_made in (save.parent / "backups").glob(f".{save.stem}.*.{ROUTINE}.bak.*.part*"):  # Left by a kill.
            half_made.unlink()


async def keep_backups(save: Path, every: float = EVERY_SECONDS, keep: int = KEEP) -> None:
    """Runs until it is cancelled. Restarts don't hurry it, so a crash loop cannot push the good backups out."""
    if not keep:
        return
    made = backups_of(save, ROUTINE)
    age = time.time() - made[-1].stat().st_mtime if made else every
    await asyncio.sleep(every - max(age, 0))
    while True:
        try:
            await asyncio.to_thread(rotate, save, keep)
        except SaveFailed as failure:
            log.warning("No backup was made. %s", failure)
        await asyncio.sleep(every)
