"""A server's logs: everything to `server.log`, trouble to standard error, and what staff did to `staff.log`.

Only a traceback can span lines, and it is indented, so no player's text can forge an entry.
"""

import io
import logging
import logging.handlers
import os
import sys
import textwrap
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from mud.core.errors import MudError
from mud.core.text import clean

MAX_BYTES, OLD_FILES = 5_000_000, 4


class _OneLineFormatter(logging.Formatter):
    """A formatter that cleans each message to one line, so that a player's text can't forge another."""

    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {clean(record.getMessage())}"
        if not record.exc_info:
            return line
        trace = "\n".join(map(clean, self.formatException(record.exc_info).split("\n")))
        return f"{line}\n{textwrap.indent(trace, '    ')}"


class _PrivateLogFile(logging.handlers.RotatingFileHandler):
    """A log that only its owner can read, after a rotation too, since it holds players' addresses.

    It is made again if it is deleted or moved, and a disk that fails costs the server only entries.
    """

    _has_failed = False

    def _open(self) -> io.TextIOWrapper:
        Path(self.baseFilename).touch(0o600)
        return super()._open()

    def shouldRollover(self, record: logging.LogRecord) -> int:
        # This is asked before each entry, and opens the file if it is not open.
        if self.stream and not self._is_at_its_path(self.stream):
            with suppress(OSError):
                self.stream.close()
            self.stream = None
        return super().shouldRollover(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """Report a failing disk once. A traceback for each entry would soon fill a pipe, and block the server."""
        if not isinstance(error := sys.exception(), OSError):
            super().handleError(record)
        elif not self._has_failed:
            self._has_failed = True
            with suppress(OSError):
                print(f"Cannot write {self.baseFilename}: {error.strerror}. It may lack entries.", file=sys.stderr)

    def close(self) -> None:
        with suppress(OSError):
            super().close()

    def _is_at_its_path(self, stream: io.TextIOWrapper) -> bool:
        try:
            return os.path.samestat(os.fstat(stream.fileno()), Path(self.baseFilename).stat())
        except OSError:
            return False


@contextmanager
def server_logs(data: Path, verbose: bool) -> Iterator[None]:
    """Write all three logs while the context lasts. Standard error gets only trouble, unless it is `verbose`.

    A gateway and its realm write the same files. Whichever finds one full rotates it, and the other follows.
    """
    console = logging.StreamHandler()
    console.setLevel(logging.INFO if verbose else logging.WARNING)
    with _to_file("", data / "server.log", MAX_BYTES), staff_log(data), _with_handler("", console):
        yield


def staff_log(data: Path) -> AbstractContextManager[None]:
    """Write `staff.log` while the context lasts. It is never rotated, and `mud account` appends to it too."""
    return _to_file("mud.staff", data / "staff.log", 0)


def _to_file(logger: str, path: Path, max_bytes: int) -> AbstractContextManager[None]:
    try:
        return _with_handler(logger, _PrivateLogFile(path, "a", max_bytes, OLD_FILES, "utf-8"))
    except OSError as error:
        raise MudError(f"Cannot write {path}: {error.strerror}. Check its permissions.") from None


@contextmanager
def _with_handler(logger: str, handler: logging.Handler) -> Iterator[None]:
    handler.setFormatter(_OneLineFormatter())
    logging.getLogger("mud").setLevel(logging.INFO)
    logging.getLogger(logger).addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger(logger).removeHandler(handler)
        handler.close()
