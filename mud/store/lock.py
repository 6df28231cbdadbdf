"""The lock that lets one process run a save at a time. It dies with the process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import filelock

from mud.core.errors import MudError
from mud.store.database import open_file, wal_path


class SaveInUse(MudError):
    """Raised when another process runs this save."""

    def __init__(self, save: Path) -> None:
        super().__init__(f"{save} is in use by another game. Quit that one, or choose another --data folder.")


class SaveLock:
    """A lock on the file `SAVE.lock`. It guards nothing once that file is deleted, so its holder renews it."""

    def __init__(self, save: Path) -> None:
        self._save = save
        self.path = Path(f"{save}.lock")
        self._held: filelock.BaseFileLock | None = None

    def acquire(self) -> None:
        """Lock the file that is at the path now, making it and its folder if need be, and let go of any earlier one."""
        lock = filelock.FileLock(self.path, timeout=0, thread_local=False)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise SaveInUse(self._save) from None
        except OSError as error:
            folder = self.path.parent
            raise MudError(f"Cannot write to {folder}: {error.strerror}. Choose another --data folder.") from None
        self.release()
        self._held = lock

    def release(self) -> None:
        if self._held:
            self._held.release()
        self._held = None


@contextmanager
def lock_save(path: Path) -> Iterator[SaveLock]:
    """Hold a save's lock, making its folder if need be."""
    lock = SaveLock(path)
    had_lock_file = lock.path.exists()
    lock.acquire()
    try:
        # A running game may not yet have noticed that its lock file was deleted.
        if not had_lock_file and _is_open_elsewhere(path):
            with suppress(OSError):
                lock.path.unlink()  # So that the next to try looks again.
            raise SaveInUse(path)
        yield lock
    finally:
        lock.release()


def _is_open_elsewhere(save: Path) -> bool:
    """Ask SQLite, each of whose connections in WAL mode holds a shared lock on the save itself."""
    if not wal_path(save).exists():
        return False
    try:
        with closing(open_file(save, "mode=rw")) as db:
            db.execute("PRAGMA busy_timeout = 0")
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.execute("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
