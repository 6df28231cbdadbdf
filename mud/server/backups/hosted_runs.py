"""Carries the files of hosted runs inside a backup of realm 1's save, and puts them back.

They are rows of the table `sqlar`, so the backup is still a save, and `sqlite3 FILE -Ax` extracts them too.
"""

import logging
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.link.run_messages import RUN_ID
from mud.server.solo.files import RunFiles
from mud.store.backups import write_copy
from mud.store.database import connect, is_corruption, open_file, open_read_only, transaction

log = logging.getLogger(__name__)

_NAME = re.compile(rf"playing/{RUN_ID}\.db|finished/{RUN_ID}\.(?:story|rec)")
_CREATE = "CREATE TABLE sqlar (name TEXT PRIMARY KEY, mode INT, mtime INT, sz INT, data BLOB)"
_PRIVATE_FILE = 0o100600


def add_run_files(save: Path, backup: Path) -> None:
    """Add to a new backup the files of the runs that are beside its save, if there are any."""
    files = RunFiles.beside(save)
    if not files.folder.exists():
        return
    with closing(open_file(backup, "mode=rw")) as db, transaction(db):
        db.execute("DROP TABLE IF EXISTS sqlar")  # A save has one if it is a backup that was copied into place.
        db.execute(_CREATE)
        for name, data in _read_runs(files, scratch=backup.with_name(f"{backup.name}.run")):
            db.execute(
                "INSERT INTO sqlar VALUES (?, ?, ?, ?, ?)", (name, _PRIVATE_FILE, int(time.time()), len(data), data)
            )


def extract_run_files(backup: Path, folder: Path) -> bool:
    """Write a backup's files of runs into a new folder. Return False, with no folder, if it was made without them."""
    try:
        with open_read_only(backup) as db:
            if not _has_run_files(db):
                return False
            folder.mkdir()
            for name, data in db.execute("SELECT CAST(name AS TEXT), CAST(data AS BLOB) FROM sqlar"):
                if name and data and _NAME.fullmatch(name):
                    _write_file(folder / name, data)
    except sqlite3.DatabaseError as error:
        if is_corruption(error):
            raise MudError(f"{backup} is damaged ({error}). Nothing was changed. Choose another backup.") from None
        raise
    return True


def drop_run_files(db: sqlite3.Connection) -> None:
    """Take the files of runs out of a copy that is to become the save."""
    if _has_run_files(db):
        db.execute("DROP TABLE sqlar")
        db.execute("VACUUM")


def _has_run_files(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlar'").fetchone())


def _read_runs(files: RunFiles, scratch: Path) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and bytes. Saves come first, since a run that ends swaps its save for a recording."""
    for folder in (files.playing, files.finished):
        for path in sorted(folder.glob("*")):
            if _NAME.fullmatch(name := f"{folder.name}/{path.name}"):
                with suppress(FileNotFoundError):  # It has been deleted meanwhile.
                    yield name, _read_save(path, scratch) if folder == files.playing else path.read_bytes()


def _read_save(path: Path, scratch: Path) -> bytes:
    """Return a run's save as of its last step, though it may be in play. One that is damaged is read as it is."""
    scratch.touch(0o600, exist_ok=False)
    try:
        write_copy(path, scratch)
        return scratch.read_bytes()
    except MudError:
        data = path.read_bytes()
        log.warning("%s is damaged, and is in the backup as it is.", path)
        return data
    finally:
        scratch.unlink()


def _write_file(path: Path, data: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    with atomic_write(path) as new:
        new.write_bytes(data)
        if path.suffix == ".db":
            with suppress(sqlite3.DatabaseError):  # A damaged one goes back as it is.
                connect(new).close()  # Into WAL mode, which tells a save from a backup.
