"""What the app needs of a real terminal that Textual does not provide: Ctrl+Z, and outliving a closed window."""

import asyncio
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType
from typing import Any

HANG_UP_CHECK_SECONDS = 1
_Handler = Callable[[int, FrameType | None], object] | signal.Handlers


@contextmanager
def _handling(number: int, handler: _Handler) -> Iterator[None]:
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)


@contextmanager
def on_signal_to_end(callback: Callable[[], object]) -> Iterator[None]:
    """Call `callback`, instead of dying, on SIGTERM, SIGINT or SIGHUP.

    SIGHUP stays ignored afterwards. Closing a window sends it more than once, and the game has yet to be put away.
    """
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    with ExitStack() as handlers:
        for name in ("SIGTERM", "SIGINT", "SIGHUP"):
            if number := getattr(signal, name, None):  # Windows has no SIGHUP.
                handlers.enter_context(_handling(number, lambda number, frame: callback()))
        yield


async def watch_for_hang_up(callback: Callable[[], object]) -> None:
    """Call `callback` once the terminal has closed. Only its first process is sent SIGHUP, and `make` keeps that."""
    if sys.stdin.isatty():
        while sys.stdin.isatty():
            await asyncio.sleep(HANG_UP_CHECK_SECONDS)
        callback()


class _ForgivingOutput(io.FileIO):
    """A file descriptor that swallows what can't be written to it, and reports that to `on_error`."""

    def __init__(self, descriptor: int, on_error: Callable[[], object]) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._on_error = on_error

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            self._on_error()
            return len(data)


@contextmanager
def on_terminal_closed(callback: Callable[[], object]) -> Iterator[None]:
    """Call `callback`, from any thread, when Textual's output can't be written.

    Textual draws on `sys.__stderr__` from a thread, which an error would end. The app would then wait for ever on that
    thread's full queue.
    """
    original = sys.__stderr__
    if sys.platform == "win32" or original is None:
        yield
        return
    output = io.BufferedWriter(_ForgivingOutput(original.fileno(), callback))
    sys.__stderr__ = io.TextIOWrapper(output, original.encoding, original.errors)  # type: ignore[misc, unused-ignore]
    try:
        yield
    finally:
        sys.__stderr__ = original  # type: ignore[misc, unused-ignore]


def stop_until_foreground() -> bool:
    """Stop this job, as Ctrl+Z does in a shell, until `fg`. Return False at once if no shell could resume it.

    Textual's own way sends SIGSTOP to this process alone. That hangs under a launcher such as `make`, and for good
    where there is no shell. The system ignores SIGTSTP in that case.
    """
    if sys.platform == "win32":
        return False
    import termios

    resumed: list[int] = []
    with _handling(signal.SIGTSTP, signal.SIG_DFL), _handling(signal.SIGCONT, lambda number, _: resumed.append(number)):
        os.killpg(os.getpgrp(), signal.SIGTSTP)
        stopped = bool(resumed)
        # After `bg`, touching the terminal stops the job again.
        with _handling(signal.SIGCONT, signal.SIG_DFL), suppress(termios.error):
            termios.tcdrain(sys.stdin.fileno())
    return stopped
