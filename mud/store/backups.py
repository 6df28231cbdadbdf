"""Consistent copies of a save, made without its lock and without holding up the game that runs it."""

import asyncio
import logging
import shutil
import sqlite3
import time
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from mud.core.files import atomic_write
from mud.store.database import (
    RESTORE_ADVICE,
    SaveFailed,
    as_save_failed,
    is_corruption,
    open_file,
    open_read_only,
    vacuum_into,
)
from mud.store.verify import Damage, RecordParsers, find_damage

log = logging.getLogger(__name__)

# The reasons for a backup that are part of the rotation. Each is in its file's name.
ROUTINE = "routine"  # It was verified.
DAMAGED = "damaged"  # It failed verification. These rotate among themselves, and never push out a routine one.
LAST_GOOD = "last-good"  # The newest routine one when damage was found. It is never dropped.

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


def write_copy(save: Path, empty: Path) -> None:
    """Fill an empty file with the last committed step of `save`, which is only read.

    A fault in reading raises `SaveFailed`, naming the save. A fault in writing is left for the caller to name.
    """
    is_open = False
    try:
        with open_read_only(save) as db:
            db.execute("SELECT 1 FROM sqlite_master")
            is_open = True
            vacuum_into(db, empty)
    except (sqlite3.DatabaseError, UnicodeDecodeError, OSError) as error:
        if is_corruption(error):
            raise SaveFailed(f"{save} is damaged, and cannot be copied. {RESTORE_ADVICE}") from error
        if not is_open:
            raise SaveFailed(f"Cannot read {save}: {error}. Check that it is there, and its permissions.") from error
        raise


def copy_save(save: Path, target: Path) -> None:
    """Write the last committed step of `save` to one self-contained file, which appears whole or not at all."""
    with as_save_failed(target), atomic_write(target) as new:
        write_copy(save, new)


@contextmanager
def hold_snapshot(save: Path) -> Iterator[Callable[[Path], None]]:
    """Hold a save as it is at this moment. Yield the slow job, for any thread, that copies that moment to a file."""

    def write(target: Path) -> None:
        with as_save_failed(target), atomic_write(target) as new, closing(open_file(new, "mode=rw")) as copy:
            source.backup(copy)  # VACUUM INTO would not keep to the snapshot.
            copy.execute("PRAGMA journal_mode = DELETE")

    with closing(open_file(save, "mode=ro", any_thread=True)) as source:
        source.execute("BEGIN")
        source.execute("SELECT 1 FROM game").fetchall()
        yield write


def snapshot_for_backup(save: Path, reason: str) -> Callable[[], None]:
    """Hold a running save as it is at this moment. Return the slow job, for any thread, that backs that moment up."""
    held = ExitStack()
    write_to = held.enter_context(hold_snapshot(save))

    def write() -> None:
        with held:
            write_to(new_backup_path(save, reason))

    return write


def keep_last_good(save: Path) -> None:
    """Copy the newest good backup out of the rotation. Once damage is set aside, later ones lack what it hit."""
    for newest in reversed(backups_of(save, ROUTINE)):
        kept = _with_reason(newest, LAST_GOOD)
        if kept.exists():
            return
        if not find_damage(newest):  # Version 0.1.0 did not verify its backups.
            with as_save_failed(kept), atomic_write(kept) as new:
                shutil.copyfile(newest, new)
            log.warning("The last backup from before the damage was found is kept as %s", kept)
            return


def make_routine_backup(save: Path, keep: int, parsers: RecordParsers | None = None) -> Damage:
    """Make a backup and verify it, and only then drop the oldest of its sort. Return what is wrong with it."""
    unverified = new_backup_path(save, DAMAGED)  # So that a kill before the verdict leaves nothing that looks good.
    copy_save(save, unverified)
    damage = find_damage(unverified, parsers)
    with as_save_failed(unverified.parent):
        if not damage:
            unverified.replace(_with_reason(unverified, ROUTINE))
        for old in backups_of(save, DAMAGED if damage else ROUTINE)[:-keep]:
            old.unlink()
        for reason in (ROUTINE, DAMAGED):
            for half_made in unverified.parent.glob(f".{save.stem}.*.{reason}.bak.*.part*"):  # Left by a kill.
                half_made.unlink()
    return damage


async def run_backup_schedule(
    save: Path,
    every: float = EVERY_SECONDS,
    keep: int = KEEP,
    on_damage: Callable[[Collection[str]], Awaitable[None]] | None = None,
    parsers: RecordParsers | None = None,
) -> None:
    """Make verified backups until cancelled, and pass the names of damaged scopes to `on_damage`.

    Restarts don't hurry it, so a crash loop can't push the good backups out. If none is due at the start, the save
    itself is verified then, since opening it read only what the first step needed.
    """

    async def report(damage: Damage) -> None:
        if damage:
            log.error("%s is damaged (%s). No good backup will be dropped while that lasts.", save, damage)
        if on_damage and (damage.scopes or damage.wrong_total):
            await on_damage(damage.scopes)

    made = sorted(backups_of(save, ROUTINE) + backups_of(save, DAMAGED))
    age = max(0, time.time() - made[-1].stat().st_mtime) if made else every
    if not keep or age < every:
        await report(await asyncio.to_thread(find_damage, save, parsers))
    if not keep:
        return
    await asyncio.sleep(every - age)
    while True:
        try:
            await report(await asyncio.to_thread(make_routine_backup, save, keep, parsers))
        except SaveFailed as failure:
            log.warning("No backup was made. %s", failure)
        await asyncio.sleep(every)


def _with_reason(backup: Path, reason: str) -> Path:
    return backup.with_suffix("").with_suffix(f".{reason}.bak")
