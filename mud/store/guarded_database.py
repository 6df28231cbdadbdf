"""The connection of a running game, which notices when its files are deleted or replaced, and writes them again.

On POSIX an open file outlives its name. SQLite goes on committing to one that nobody else can find, and it all vanishes
when the process ends. But until then the connection can still read everything, and so can copy it back.
"""

import os
import sqlite3
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.store import rows
from mud.store.backups import new_backup_path
from mud.store.database import Database, SaveFailed, connect, open_read_only, shm_path, vacuum_into, wal_path
from mud.store.lock import SaveLock
from mud.store.verify import find_damage

T = TypeVar("T")

_READ_ERRORS = (sqlite3.DatabaseError, OSError, ValueError)


class SaveLost(SaveFailed):
    """Raised when a save's files are no longer the game's own, and can't be made so. Saved steps may be lost."""


class _FileState(NamedTuple):
    """What `stat` says of a file, by which a replacement or another program's write is noticed."""

    identity: tuple[int, int] | None  # The device and inode, or None if there is no such file.
    size: int = 0
    modified: int = 0


def _state_of(path: str) -> _FileState:
    try:
        found = os.stat(path)  # noqa: PTH116 - It is done several times a step, and Path.stat is slower.
    except OSError:
        return _FileState(None)
    return _FileState((found.st_dev, found.st_ino), found.st_size, found.st_mtime_ns)


class GuardedDatabase(Database):
    """A Database that checks, before each write, that the files at its path are still the ones that it has open."""

    def __init__(self, path: Path, durable: bool, lock: SaveLock) -> None:
        super().__init__(path, durable)
        self.step = 0  # The last that was committed. A file that holds another is not this game's.
        self.warnings: deque[str] = deque()  # What has been put right, for the game to pass on.
        self._durable, self._lock = durable, lock
        # The four files are named by strings, since hashing a Path or passing it to the system is many times slower.
        self._main, self._wal, self._shm, self._lock_file = map(str, (path, wal_path(path), shm_path(path), lock.path))
        self._seen: dict[str, _FileState] = {}  # The files as this connection last left them.
        self._rescued: Path | None = None  # A copy of the game that is not yet in the save's place.
        self._is_closed = False  # Between closing the old files and opening the new.
        self._loss: SaveLost | None = None  # One that no retry can mend.

    def start_guarding(self) -> None:
        """Take the files as they are for this connection's own. Call it once it has read from them."""
        self._seen = {file: _state_of(file) for file in (self._main, self._wal, self._shm, self._lock_file)}

    def _read(self, work: Callable[..., T], /, *args: object, **kwargs: object) -> T:
        if self._is_closed:
            self._check_files()
        return work(self._conn, *args, **kwargs)

    def _write(self, work: Callable[..., T], /, *args: object, **kwargs: object) -> T:
        self._check_files()
        try:
            return work(self._conn, *args, **kwargs)
        finally:
            self._note_own_write()

    def _note_own_write(self) -> None:
        for file in (self._main, self._wal):
            if (now := _state_of(file)).identity == self._seen[file].identity:
                self._seen[file] = now

    def _check_files(self) -> None:
        """Make sure that what is written next will be found at the save's path. Raise `SaveLost` if it can't be."""
        if self._loss:
            raise self._loss
        seen = self._seen
        now = {file: _state_of(file) for file in seen}
        gone = [file for file in seen if now[file].identity != seen[file].identity]
        # Only this connection's checkpoints write to the main file, and the log never shrinks.
        rewritten = (self._main not in gone and now[self._main] != seen[self._main]) or (
            self._wal not in gone and now[self._wal].size < seen[self._wal].size
        )
        if not (gone or rewritten or self._is_closed):
            return
        names = ", ".join(Path(file).name for file in gone) or self.path.name
        what = f"{names} in {self.path.parent} was deleted or replaced while the game ran"
        try:
            lost_data = self._is_closed or any(file != self._lock_file for file in gone)
            if self._rescued and not self._is_closed and not self._rescued.exists():
                self._rescued = None  # The copy was deleted too, and the open files still hold everything.
            if lost_data and not self._rescued:
                self._rescue()
            elif rewritten and not self._rescued:
                self._examine_rewritten_file(what)
            if self._lock_file in gone:
                self._renew_lock(what)
            if self._rescued:
                self._install(self._rescued, keep_old=self._main in gone or rewritten)
        except SaveLost:
            raise
        except (MudError, *_READ_ERRORS) as error:
            copy = f"The game as it stands is in {self._rescued}." if self._rescued else "Do not stop the game yet."
            raise SaveLost(f"{what}, and it cannot be put back: {str(error).rstrip('.')}. {copy}") from error
        if gone or self._seen is not seen:
            self.warnings.append(f"{what}. It has been written again, and nothing is lost.")
        self.start_guarding()

    def _renew_lock(self, what: str) -> None:
        self._lock.acquire()
        self._seen[self._lock_file] = _state_of(self._lock_file)
        if not self._rescued and rows.read_progress(self._conn)[0] != self.step:
            self._loss = SaveLost(f"{what}, and another game has played it since. Start this one again.")
            raise self._loss

    def _rescue(self) -> None:
        """Copy all that the open files hold among the backups."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        target = new_backup_path(self.path, "rescued")
        with atomic_write(target) as new:
            vacuum_into(self._conn, new)
        self._rescued = target

    def _examine_rewritten_file(self, what: str) -> None:
        """Deal with a file that was written in place: harmlessly by another SQLite, or by `cp` over it."""
        damage, is_at_our_step = find_damage(self.path), self._holds_our_step(self.path)
        if not damage and is_at_our_step:
            self._conn.execute("PRAGMA shrink_memory")  # Its cached pages may not be those that were just verified.
            self.warnings.append(f"Another program wrote to {self.path} while the game ran. It still holds this game.")
            return
        with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
            self._rescue()  # A small save may be wholly in the log and in SQLite's cache.
        if self._rescued and not find_damage(self._rescued).scopes and self._holds_our_step(self._rescued):
            return
        if self._rescued:
            self._rescued.unlink()
            self._rescued = None
        if damage.unreadable or not is_at_our_step:  # Otherwise only rows are damaged, which is dealt with on reading.
            self._loss = SaveLost(f"{what}, and what it held is gone. Stop the game, and use `mud restore`.")
            raise self._loss

    def _holds_our_step(self, path: Path) -> bool:
        try:
            with open_read_only(path) as db:
                return rows.read_progress(db)[0] == self.step
        except _READ_ERRORS:
            return False

    def _install(self, rescued: Path, keep_old: bool) -> None:
        """Put the rescued copy in the save's place, and open it. A file that someone else put there is kept."""
        if not self._is_closed:
            if keep_old and self.path.exists():
                kept = new_backup_path(self.path, "replaced")
                self.path.replace(kept)
                if _state_of(self._wal).identity not in (None, self._seen[self._wal].identity):
                    Path(self._wal).replace(wal_path(kept))
                self.warnings.append(f"The file that had been put at {self.path} is kept as {kept}.")
            self._conn.close()  # If its file has been moved or deleted, SQLite touches nothing at the old path.
            self._is_closed = True
        if rescued.exists():
            Path(self._wal).unlink(missing_ok=True)
            Path(self._shm).unlink(missing_ok=True)
            rescued.replace(self.path)
        self._connection = connect(self.path, self._durable)
        self._rescued, self._is_closed = None, False
        rows.read_progress(self._conn)  # The first read makes the log.
        self.start_guarding()
