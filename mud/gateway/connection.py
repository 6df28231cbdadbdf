"""A Link: one connection, whatever it runs over. It holds the limits on bytes, in both directions.

What is written in one turn of the event loop goes out together. A client that reads too slowly is `congested`, so
that frames skip it, and is dropped if that lasts or if too much piles up.
"""

import asyncio
import logging
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from mud.core.errors import MudError
from mud.core.rate_limits import RateLimiter, address_group
from mud.gateway.terminal.detection import TerminalInfo

if TYPE_CHECKING:
    from mud.server.server import Server
    from mud.server.session import ClientSession

log = logging.getLogger(__name__)

BURST_SECONDS = 8  # Each limit on input lets this many seconds' worth come at once, as a paste does.
CONGESTED_BYTES = 16 * 1024
PARTING_SECONDS = 2  # How long last words get to go out.
SILENT_SECONDS = 60  # A link is dead if it answers no probe for this long, or no output: so twice this at most.
_STALLED = "Your client stopped reading."


class Connection(ABC):
    kind: str
    echoes = False  # Whether the server must show the typist what is typed.

    def __init__(self, server: "Server") -> None:
        self.server, self.limits = server, server.settings.limits
        self.address = ""
        self.terminal = TerminalInfo()
        self.session: ClientSession | None = None
        self.closed = self.congested = False
        self._loop = asyncio.get_running_loop()
        self._flush_due = False
        self._stalled: asyncio.TimerHandle | None = None
        self._input = RateLimiter(
            self.limits.input_bytes_per_second, self.limits.input_bytes_per_second * BURST_SECONDS
        )

    @property
    def identified(self) -> bool:
        """Whether there is no more to wait for before choosing between the full screen and lines."""
        return True

    @property
    @abstractmethod
    def gives_keys(self) -> bool:
        """Whether it can send each key as it is pressed, as far as is known."""

    @property
    def hides_input(self) -> bool:
        return self.echoes

    @abstractmethod
    def write(self, data: bytes) -> None: ...

    @abstractmethod
    def _flush(self, *, last: bool) -> int:
        """Hands on what was written, and says how much is still unsent. After the `last`, it closes."""

    @abstractmethod
    def _abort(self) -> None: ...

    def end_prompt(self) -> None:  # noqa: B027
        pass

    def set_input(self, *, keys: bool, hidden: bool) -> None:  # noqa: B027
        pass

    @property
    def wants_gmcp(self) -> bool:
        return False

    def send_gmcp(self, package: str, value: object = None) -> None:  # noqa: B027
        pass

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._flush(last=True)
            self._loop.call_later(PARTING_SECONDS, self._abort)

    def drop(self, why: str) -> None:
        """For a client that is past a limit."""
        if not self.closed:
            self.server.limiter.note("dropped", self.address, why)
            self.session.end(why) if self.session else self.close()

    def guarded(self, action: Callable[..., object], *arguments: object) -> None:
        """A bug met while serving one client ends that link, and no other."""
        try:
            action(*arguments)
        except MudError as error:
            self.drop(str(error))
        except Exception:
            log.exception("Serving %s failed at %s", self.address, self.server.moment)
            self.drop("Something went wrong. The host has been told, and your hero is safe.")

    def pause_writing(self) -> None:
        self.congested = True
        self._stalled = self._loop.call_later(self.limits.stalled_seconds, self.drop, _STALLED)

    def resume_writing(self) -> None:
        self.congested = False
        if self._stalled:
            self._stalled.cancel()
        if self.session and self.session.frontend:
            self.session.frontend.ask_for_frame()

    def _admit(self, details: Callable[[str], Any]) -> str | None:
        """Takes a new connection's `get_extra_info`, and gives the reason to refuse it, if there is one."""
        if not (peer := details("peername")):
            return "The connection was lost."
        self.address = address_group(peer[0])
        _tune(details("socket"))
        return self.server.limiter.admit(self)

    def _count_input(self, size: int) -> None:
        if not self._input.take(time.monotonic(), size):
            raise MudError(f"Your client sent more than {self.limits.input_bytes_per_second} bytes a second.")

    def _count_unsent(self, size: int) -> None:
        if size > self.limits.unsent_bytes:
            raise MudError(_STALLED)

    def _flush_soon(self) -> None:
        if not self._flush_due:
            self._flush_due = True
            self._loop.call_soon(self._flush_now)

    def _flush_now(self) -> None:
        self._flush_due = False
        if not self.closed:
            self.guarded(self._count_unsent, self._flush(last=False))

    def _lost(self) -> None:
        self.closed = True
        self.server.limiter.release(self)
        if self._stalled:
            self._stalled.cancel()
        session, self.session = self.session, None
        if session:
            session.end("")


def _tune(connection: socket.socket) -> None:
    """Each system has some of these options."""
    idle = SILENT_SECONDS // 2
    options = [
        (socket.SOL_SOCKET, "SO_SNDBUF", 32 * 1024),  # Or the system would queue megabytes of stale frames.
        (socket.SOL_SOCKET, "SO_KEEPALIVE", 1),
        (socket.IPPROTO_TCP, "TCP_NODELAY", 1),
        (socket.IPPROTO_TCP, "TCP_KEEPIDLE", idle),
        (socket.IPPROTO_TCP, "TCP_KEEPALIVE", idle),
        (socket.IPPROTO_TCP, "TCP_KEEPINTVL", idle // 3),
        (socket.IPPROTO_TCP, "TCP_KEEPCNT", 3),
        (socket.IPPROTO_TCP, "TCP_USER_TIMEOUT", SILENT_SECONDS * 1000),
    ]
    for level, name, value in options:
        with suppress(AttributeError, OSError):
            connection.setsockopt(level, getattr(socket, name), value)
