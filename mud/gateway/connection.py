"""The base class of a telnet, TLS or SSH connection, with the limits on its bytes in both directions.

What is written in one turn of the event loop goes out together. A client that reads too slowly is `congested`, so
that frames skip it, and is dropped if that lasts or if too much piles up.
"""

import asyncio
import logging
import socket
import ssl
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from mud.core.errors import MudError
from mud.core.rate_limits import RateLimiter, address_group
from mud.gateway.limiter import ConnectionLimiter
from mud.link.interfaces import ServerLink, SessionLink
from mud.link.limits import BURST_SECONDS
from mud.link.process_link import SERVING_FAILED
from mud.link.values import TerminalInfo

log = logging.getLogger(__name__)

MAX_UNREAD = 64 * 1024
CONGESTED_BYTES = 16 * 1024
HANDSHAKE_SECONDS = 10  # For TLS, or for a proxy to say whose connection this is.
CLOSING_SECONDS = 2  # How long the last output gets to go out.
SILENT_SECONDS = 60  # A peer is dead if it answers no probe for this long, or no output: so twice this at most.
_STALLED = "Your client stopped reading."


class _Flusher:
    """The connections that have output, to be flushed in one callback. A callback for each costs as much as a line."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._due: list[Callable[[], None]] = []

    def add(self, flush: Callable[[], None]) -> None:
        if not self._due:
            self._loop.call_soon(self._flush_all)
        self._due.append(flush)

    def _flush_all(self) -> None:
        due, self._due = self._due, []
        for flush in due:
            try:
                flush()
            except Exception:
                log.exception("Writing to a connection failed")


_flusher_of = lru_cache(1)(_Flusher)


class Connection(ABC):
    """One client's stream of bytes. A subclass supplies the protocol, and opens the session."""

    protocol: str
    echoes = False  # Whether our side must show the typist what is typed.

    def __init__(self, server: ServerLink, limiter: ConnectionLimiter) -> None:
        self.server, self.limiter, self.limits = server, limiter, limiter.limits
        self.address = ""
        self.session: SessionLink | None = None
        self.unread = bytearray()  # What was typed, without the protocol's framing, until the session asks for it.
        self.closed = self.congested = False
        self._loop = asyncio.get_running_loop()
        self._flusher, self._flush_due = _flusher_of(self._loop), False
        self._stall_timer: asyncio.TimerHandle | None = None
        rate = self.limits.input_bytes_per_second
        self._input_rate = RateLimiter(rate, rate * BURST_SECONDS)

    @property
    @abstractmethod
    def terminal(self) -> TerminalInfo: ...

    @abstractmethod
    def write(self, data: bytes) -> None: ...

    @abstractmethod
    def _flush(self, *, last: bool) -> int:
        """Pass what was written to the socket, and return how many bytes are unsent. After the `last`, close it."""

    @abstractmethod
    def _abort(self) -> None:
        """Close the socket at once, whatever is unsent."""

    @property
    def named_encoding(self) -> str:
        """The `terminal`'s encoding, which is asked for with each piece of input."""
        return self.terminal.encoding

    def write_prompt(self, data: bytes) -> None:
        self.write(data)

    # Only telnet has these two.

    def set_input(self, *, keys: bool, hidden: bool) -> None:  # noqa: B027
        pass

    def send_gmcp(self, package: str, value: object = None) -> None:  # noqa: B027
        pass

    def write_at_once(self, data: bytes) -> None:
        """Write something that nothing is likely to follow, such as a frame. It saves a turn of the event loop."""
        self._flush_due = True
        self.write(data)
        self._flush_now()

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self.unread.clear()
            self._flush(last=True)
            self._loop.call_later(CLOSING_SECONDS, self._abort)

    def end(self, farewell: str) -> None:
        """Close the connection, through its session if it has one."""
        if self.session:
            self.session.end(farewell)
        else:
            self.close()

    def drop(self, reason: str) -> None:
        """End a connection that is past a limit, and report it."""
        if not self.closed:
            self.limiter.report("dropped", self.address, reason)
            self.end(reason)

    def guarded(self, action: Callable[..., object], *arguments: object) -> None:
        """Call `action`. If it passes a limit or meets a bug, drop this connection and no other."""
        try:
            action(*arguments)
        except MudError as error:
            self.drop(str(error))
        except Exception:
            log.exception("The connection of %s failed", self.address)
            self.drop(SERVING_FAILED)

    # asyncio and asyncssh call these two as the send buffer fills and drains.

    def pause_writing(self) -> None:
        self.congested = True
        self._stall_timer = self._loop.call_later(self.limits.stalled_seconds, self.drop, _STALLED)

    def resume_writing(self) -> None:
        self.congested = False
        if self._stall_timer:
            self._stall_timer.cancel()
        if self.session:
            self.session.output_drained()

    def _admit(self, get_extra_info: Callable[[str], Any]) -> str | None:
        """Ask the limiter to let this new connection in. Return the reason to refuse it, if there is one."""
        if not (peer := get_extra_info("peername")):
            return "The connection was lost."
        self.address = address_group(peer[0])
        set_socket_options(get_extra_info("socket"))
        return self.limiter.admit(self)

    async def _secure(self, plain: asyncio.Transport, context: ssl.SSLContext) -> asyncio.Transport | None:
        """Make the TLS handshake, and return the transport inside it. Return None if it fails, or comes too late."""
        try:
            secured = await self._loop.start_tls(
                plain, plain.get_protocol(), context, server_side=True, ssl_handshake_timeout=HANDSHAKE_SECONDS
            )
        except (OSError, RuntimeError) as error:
            self.limiter.report("dropped", self.address, f"no TLS handshake ({error!r})")
            return None
        return None if self.closed else secured

    def _add_input(self, data: bytes) -> None:
        if self.closed or not self.session:
            return
        self.unread += data
        if len(self.unread) > MAX_UNREAD:
            raise MudError("Your client sent too much at once.")
        self.session.input_arrived()

    def _check_input_rate(self, size: int) -> None:
        if not self._input_rate.take(time.monotonic(), size):
            raise MudError(f"Your client sent more than {self.limits.input_bytes_per_second} bytes a second.")

    def _check_unsent(self, size: int) -> None:
        if size > self.limits.unsent_bytes:
            raise MudError(_STALLED)

    def _flush_soon(self) -> None:
        if not self._flush_due:
            self._flush_due = True
            self._flusher.add(self._flush_now)

    def _flush_now(self) -> None:
        self._flush_due = False
        if not self.closed and self._flush(last=False) > self.limits.unsent_bytes:
            self.drop(_STALLED)

    def _socket_closed(self) -> None:
        self.closed = True
        self.unread.clear()
        self.limiter.release(self)
        if self._stall_timer:
            self._stall_timer.cancel()
        session, self.session = self.session, None
        if session:
            session.end("")


def set_socket_options(connection: socket.socket) -> None:
    """Keep the send buffer small, and probe a silent peer. An option that this system lacks is skipped."""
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
