"""One process runs a save at a time, under a lock that dies with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from mud.core.errors import MudError


class SaveInUse(MudError):
    """Another process runs this save."""


@contextmanager
def lock_save(path: Path) -> Iterator[None]:
    """Makes the save's folder if need be, and holds the lock."""
    lock = filelock.FileLock(f"{path}.lock", timeout=0, thread_local=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise SaveInUse(f"{path} is in use by another game. Quit that one, or choose another --data folder.") from None
    except OSError as error:
        raise MudError(f"Cannot write to {path.parent}: {error.strerror}. Choose another --data folder.") from None
    try:
        yield
    finally:
        lock.release()
