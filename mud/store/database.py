"""Connections to a save, and the checks that a file passes before anything writes to it.

Only SQLite may open a save. On POSIX, closing any other handle to the file drops the locks of the whole process.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import aiosqlite

from mud.core.errors import MudError

P = ParamSpec("P")
T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"Glom", "big")
HEADER_BYTES = 100
BUSY_SECONDS = 5  # How long a write waits for another process's write.
WAL_CHECKPOINT_PAGES = 4000  # Of 4 KiB. Each checkpoint waits for the disk, and a full server writes 200 pages a tick.
RESTORE_ADVICE = "Bring back a backup with `mud restore`, or move the file away to start afresh."


class SaveFailed(MudError):
    """Raised when the disk refuses a read or a write. Nothing was changed, and the same call can be tried again."""


class Database(aiosqlite.Connection):
    """A connection on its own thread. Each crossing to that thread costs more than a small write does."""

    def __init__(self, path: Path, durable: bool) -> None:
        super().__init__(lambda: connect(path, durable), iter_chunk_size=64)
        self.path = path

    async def call(self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work(connection, ...)` on the connection's thread, in one crossing."""
        with as_save_failed(self.path):
            result: T = await self._execute(work, self._conn, *args, **kwargs)  # type: ignore[no-untyped-call]
        return result


@contextmanager
def as_save_failed(path: Path) -> Iterator[None]:
    """Turn a failure of the disk into `SaveFailed`. A misuse of SQLite is a bug, and comes through."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except (sqlite3.DatabaseError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise SaveFailed(f"Cannot save to {path}: {cause}. Check that its folder is writable and has room.") from error


def connect(path: Path, durable: bool = False) -> sqlite3.Connection:
    """Open a file that exists. Every commit survives a killed process; a `durable` one, a power cut too."""
    db = _connect(path, "mode=rw")
    try:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        db.execute(f"PRAGMA wal_autocheckpoint = {WAL_CHECKPOINT_PAGES}")
        db.execute(f"PRAGMA fullfsync = {durable}")  # On macOS a plain fsync stops at the drive's cache.
    except sqlite3.Error:
        db.close()
        raise
    return db


def wal_path(path: Path) -> Path:
    """Return the path of the write-ahead log, which holds the newest steps while a game runs and after a kill."""
    return Path(f"{path}-wal")


def open_read_only(path: Path) -> closing[sqlite3.Connection]:
    """Open a file so that neither it nor its folder changes."""
    return closing(_connect(path, "mode=ro" if wal_path(path).exists() else "mode=ro&immutable=1"))


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Commit all that is done inside it, or none of it."""
    db.rollback()  # In case the disk failed the last one's rollback too.
    try:
        db.execute("BEGIN IMMEDIATE")
        yield
        db.execute("COMMIT")
    finally:
        db.rollback()


@contextmanager
def atomic_write(path: Path, mode: int = 0o600) -> Iterator[Path]:
    """Yield an empty file that becomes `path` only once it is whole and on the disk. By default it is private."""
    new = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    new.touch(mode, exist_ok=False)
    try:
        yield new
        with new.open("rb+") as file:
            os.fsync(file.fileno())
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)


def format_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def check_save_file(path: Path, newest: int, remedy: str = RESTORE_ADVICE) -> int:
    """Return the format version of a sound save. Refuse anything else by name, and leave it as it is."""
    if not path.is_file():
        raise MudError(f"There is no save at {path}.")
    damaged = f"{path} is cut off or damaged. {remedy}"
    if (size := path.stat().st_size) < HEADER_BYTES:
        raise MudError(f"{path} is cut off, or is not a Gloamdeep save. {remedy}")
    try:
        with open_read_only(path) as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise MudError(f"{path} is another program's database. Move it away, or choose another --data folder.")
            version = format_version(db)
            if version > newest:
                raise MudError(
                    f"{path} was saved by a newer version of Gloamdeep (format {version}; this one reads up to"
                    f" {newest}). Upgrade to play it."
                )
            # A full disk can leave half a page, and then the log still has the whole of it.
            cut_off = size % db.execute("PRAGMA page_size").fetchone()[0] and not wal_path(path).exists()
            if version < 1 or cut_off or db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise MudError(damaged)
            return version
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise MudError(f"{path} is not a Gloamdeep save. {remedy}") from None
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_CORRUPT:
            raise MudError(damaged) from None
        raise MudError(f"Cannot read {path}: {error}. Check its permissions.") from None


def _connect(path: Path, options: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?{options}"
    return sqlite3.connect(uri, uri=True, isolation_level=None, timeout=BUSY_SECONDS)
