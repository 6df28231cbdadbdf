"""Connections to a save, and the checks that a file passes before anything writes to it.

Only SQLite may open a save. On POSIX, closing any other handle to the file drops the locks of the whole process.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from pathlib import Path, PurePath
from typing import Concatenate, ParamSpec, TypeVar

import aiosqlite

from mud.core.errors import MudError

P = ParamSpec("P")
T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"Glom", "big")
HEADER_BYTES = 100
BUSY_SECONDS = 5  # How long a write waits for another process's write.
WAL_CHECKPOINT_PAGES = 4000  # Of 4 KiB. Each checkpoint waits for the disk, and a full server writes 200 pages a tick.
OLDEST_SQLITE = (3, 27)  # For VACUUM INTO.
RESTORE_ADVICE = "Bring back a backup with `mud restore`, or move the file away to start afresh."
# The errors of SQLite that say something of the disk or of permissions, and nothing of what is in the file.
_ACCESS_ERRORS = (
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PROTOCOL,
)


class SaveFailed(MudError):
    """Raised when the disk refuses a read or a write. Nothing was changed, and the same call can be tried again."""


class Database(aiosqlite.Connection):
    """A connection on its own thread. Each crossing to that thread costs more than a small write does.

    aiosqlite has no public way to run a function there, so this uses its `_execute` and `_conn`, and pyproject.toml
    admits only the versions that are known to have them.
    """

    def __init__(self, path: Path, durable: bool, *, checkpoints: bool = True) -> None:
        super().__init__(lambda: connect(path, durable, checkpoints=checkpoints), iter_chunk_size=64)
        self.path = path

    async def call(self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work(connection, ...)` on the connection's thread, in one crossing."""
        return await self._cross(partial(self._read, work, *args, **kwargs))

    async def write(
        self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run work that changes the file, as `call` does. A running game's connection checks its files first."""
        return await self._cross(partial(self._write, work, *args, **kwargs))

    async def _cross(self, job: Callable[[], T]) -> T:
        try:
            result: T = await self._execute(job)  # type: ignore[no-untyped-call]
        except Exception:
            with as_save_failed(self.path):
                raise
        return result

    def _read(self, work: Callable[..., T], /, *args: object, **kwargs: object) -> T:
        return work(self._conn, *args, **kwargs)

    def _write(self, work: Callable[..., T], /, *args: object, **kwargs: object) -> T:
        return work(self._conn, *args, **kwargs)


def is_corruption(error: Exception) -> bool:
    """Return whether an error from sqlite3 means that the file is damaged.

    Its message may quote a damaged schema, and sqlite3 then fails to decode the message instead.
    """
    return isinstance(error, UnicodeDecodeError) or _error_code(error) in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
    )


@contextmanager
def as_save_failed(path: Path) -> Iterator[None]:
    """Turn a failure of the disk into `SaveFailed`. A misuse of SQLite is a bug, and comes through."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError, OSError) as error:
        if is_corruption(error):
            raise SaveFailed(f"{path} is damaged. Stop the game. {RESTORE_ADVICE}") from error
        cause = error.strerror if isinstance(error, OSError) else error
        raise SaveFailed(f"Cannot save to {path}: {cause}. Check that its folder is writable and has room.") from error


def connect(path: Path, durable: bool = False, *, checkpoints: bool = True) -> sqlite3.Connection:
    """Open a file that exists. Every commit survives a killed process; a `durable` one, a power cut too.

    A second writer beside a running game must leave `checkpoints` to the game. Before SQLite 3.51.3, a checkpoint that
    begins on a fully checkpointed log can corrupt the file if another connection writes just then. The game's own
    always follow a commit of its own, so they never begin on such a log.
    """
    db = open_file(path, "mode=rw")
    try:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        db.execute(f"PRAGMA wal_autocheckpoint = {WAL_CHECKPOINT_PAGES if checkpoints else 0}")
        # On macOS a plain fsync stops at the drive's cache, so a power cut in a checkpoint could corrupt the file.
        db.execute(f"PRAGMA fullfsync = {durable}")
        db.execute("PRAGMA checkpoint_fullfsync = ON")
    except BaseException:
        db.close()
        raise
    return db


def wal_path(path: Path) -> Path:
    """Return the path of the write-ahead log, which holds the newest steps while a game runs and after a kill."""
    return Path(f"{path}-wal")


def shm_path(path: Path) -> Path:
    """Return the path of the log's index, which every connection to a running game's save shares."""
    return Path(f"{path}-shm")


@contextmanager
def open_read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a file without changing it, even on a read-only disk."""
    with ExitStack() as resources:
        has_log = wal_path(path).exists()
        if has_log and not shm_path(path).exists() and not os.access(path.parent, os.W_OK):
            # SQLite can't read a log without making its index. With no index, no game is running the save.
            folder = resources.enter_context(tempfile.TemporaryDirectory())
            shutil.copy(wal_path(path), folder)
            path = Path(shutil.copy(path, folder))
        yield resources.enter_context(closing(open_file(path, "mode=ro" if has_log else "mode=ro&immutable=1")))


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


def format_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def check_save_file(path: Path, newest: int, remedy: str = RESTORE_ADVICE, *, scan: bool = True) -> int:
    """Return the format version of a sound save. Refuse anything else by name, and leave it as it is.

    Without `scan`, only the header and the schema are read, and not every page.
    """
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
            if version < 1 or cut_off or (scan and db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok"):
                raise MudError(damaged)
            db.execute("SELECT 1 FROM sqlite_master")
            return version
    except OSError as error:
        raise MudError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if _error_code(error) == sqlite3.SQLITE_NOTADB:
            raise MudError(f"{path} is not a Gloamdeep save. {remedy}") from None
        if _error_code(error) in _ACCESS_ERRORS:
            raise MudError(f"Cannot read {path}: {error}. Check its permissions.") from None
        raise MudError(damaged) from None


def vacuum_into(db: sqlite3.Connection, empty: Path) -> None:
    """Copy a database into an empty file, whose path need not be UTF-8."""
    db.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(empty),))


def file_uri(path: PurePath) -> str:
    """Return the URI of an absolute path, as SQLite takes it. It refuses a host, so a UNC path's goes in the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else "file:////" + uri.removeprefix("file://")


def open_file(path: Path, options: str, *, any_thread: bool = False) -> sqlite3.Connection:
    """Open a file with these URI options, and nothing set up."""
    _require_sqlite()
    uri = f"{file_uri(path.absolute())}?{options}"
    db = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=BUSY_SECONDS, check_same_thread=not any_thread)
    db.text_factory = lambda text: text.decode(errors="replace")  # So that one damaged name fails no whole query.
    return db


def _require_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE or not _has_json_functions():
        raise MudError(
            f"Gloamdeep needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later with its JSON functions, and this"
            f" Python has {sqlite3.sqlite_version}. Use a newer Python, such as one from python.org."
        )


@cache
def _has_json_functions() -> bool:
    """Return whether SQLite was built with them. They were optional before 3.38."""
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("SELECT json_valid('1')")
        except sqlite3.OperationalError:
            return False
    return True


def _error_code(error: Exception) -> int:
    """Return SQLite's primary code for an error, or 0 for one that Python raised."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
