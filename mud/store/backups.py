"""Consistent copies of a save, made without its lock and without holding up the game that runs it."""

import asyncio
import logging
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from mud.store.database import SaveFailed, as_save_failed, atomic_write, connect

log = logging.getLogger(__name__)

ROUTINE = "routine"
EVERY_SECONDS = 3600
KEEP = 6


def backups_of(save: Path, reason: str = "*") -> list[Path]:
    """List a save's automatic backups, oldest first."""
    return sorted((save.parent / "backups").glob(f"{save.stem}.*.{reason}.bak"))


def new_backup_path(save: Path, reason: str) -> Path:
    """Return a fresh name in the `backups` folder beside the save, making the folder if need be."""
    folder = save.parent / "backups"
    with as_save_failed(folder):
        folder.mkdir(exist_ok=True)
    return folder / f"{save.stem}.{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.{reason}.bak"


def copy_save(save: Path, target: Path) -> None:
    """Write the last committed step of `save` to one self-contained file, which appears whole or not at all."""
    with as_save_failed(target), atomic_write(target) as new, closing(connect(save)) as db:
        db.execute("VACUUM INTO ?", (str(new),))


def make_routine_backup(save: Path, keep: int) -> None:
    """Add a routine backup, and only then drop the oldest. Backups made for other reasons are never dropped."""
    copy_save(save, new_backup_path(save, ROUTINE))
    with as_save_failed(save):
        for old in backups_of(save, ROUTINE)[:-keep]:
            old.unlink()
        for half_made in (save.parent / "backups").glob(f".{save.stem}.*.{ROUTINE}.bak.*.part*"):  # Left by a kill.
            half_made.unlink()


async def run_backup_schedule(save: Path, every: float = EVERY_SECONDS, keep: int = KEEP) -> None:
    """Make routine backups until cancelled. Restarts don't hurry it, so a crash loop can't push the good ones out."""
    if not keep:
        return
    made = backups_of(save, ROUTINE)
    age = time.time() - made[-1].stat().st_mtime if made else every
    await asyncio.sleep(every - max(age, 0))
    while True:
        try:
            await asyncio.to_thread(make_routine_backup, save, keep)
        except SaveFailed as failure:
            log.warning("No backup was made. %s", failure)
        await asyncio.sleep(every)
