"""The lock that lets one process run a save at a time. It dies with the process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from mud.core.errors import MudError


class SaveInUse(MudError):
    """Raised when another process runs this save."""


@contextmanager
def lock_save(path: Path) -> Iterator[None]:
    """Hold a save's lock, making its folder if need be."""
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
