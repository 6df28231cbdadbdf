"""A browser's TCP connection: the limits of any `Connection`, put between the socket and aiohttp."""

import asyncio
import ssl
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

from aiohttp import web

from mud.core.rate_limits import RateLimiter, address_group
from mud.gateway.connection import CONGESTED_BYTES, HANDSHAKE_SECONDS, Connection, set_socket_options
from mud.gateway.limiter import ConnectionLimiter
from mud.link.interfaces import ServerLink
from mud.link.limits import BURST_SECONDS
from mud.link.values import TerminalInfo

REFUSAL_SECONDS = 0.5  # A socket that is closed with a request unread is reset, and the browser never sees the reason.
MAX_UNCOUNTED = 256  # Connections that are being refused, or whose proxy has yet to name its client.
_REFUSAL = "HTTP/1.1 503 Refused\r\nContent-Type: text/plain; charset=utf-8\r\nConnection: close\r\n\r\n"


class WebConnection(Connection, asyncio.BufferedProtocol):
    """One connection to the web port. It carries a few requests, or else becomes the page's WebSocket.

    One from a proxy is counted only once its request names the client, and carries that request alone.
    """

    protocol = "web"

    def __init__(
        self,
        server: ServerLink,
        limiter: ConnectionLimiter,
        http: asyncio.Protocol,
        tls: ssl.SSLContext | None,
        is_proxy: Callable[[str], bool],
        uncounted: set["WebConnection"],
    ) -> None:
        """`http` is aiohttp's protocol for this connection. All connections share the set `uncounted`."""
        super().__init__(server, limiter)
        self.is_proxied = False
        self.shown_as = TerminalInfo()
        self._http, self._tls, self._is_proxy, self._uncounted = http, tls, is_proxy, uncounted
        self._transport: asyncio.Transport
        self._buffer = memoryview(bytearray(4096))  # Small, so that no client gets a long turn.
        self._early_input = b""  # What came with the end of the TLS handshake.
        self._is_serving = False
        self._task: asyncio.Task[None] | None = None  # The TLS handshake, and later the WebSocket's writer.
        self._deadline: asyncio.TimerHandle | None = None
        self._unsent: list[bytes] = []
        self._unsent_size = 0
        self._has_output = asyncio.Event()
        rate = self.limits.lines_per_second
        self._request_rate = RateLimiter(rate, rate * BURST_SECONDS)

    @property
    def terminal(self) -> TerminalInfo:
        return self.shown_as

    def admit_request(self, forwarded_address: str | None) -> str | None:
        """Count a request, and a proxy's connection with it. Return the reason to refuse it, if there is one."""
        if self.is_proxied:
            if self not in self._uncounted:
                return "A proxy's connection carries one request."
            self._uncounted.remove(self)
            self.address = address_group(forwarded_address) if forwarded_address else self.address
            self._close_after(self.limits.login_seconds)
            return self.limiter.admit(self)
        if not self._request_rate.take(time.monotonic()):
            reason = f"Your browser sent more than {self.limits.lines_per_second} requests a second."
            self.limiter.report("dropped", self.address, reason)
            return reason
        return None

    def become_socket(self, socket: web.WebSocketResponse) -> None:
        """Send what is written through this WebSocket from now on."""
        self._task = asyncio.create_task(self._write_messages(socket.send_str, socket.close))

    async def wait_until_sent(self) -> None:
        """Wait for the last messages to go out, once the connection is closed."""
        if self._task:
            await asyncio.wait([self._task])

    def keep_open(self) -> None:
        """Lift the limit on how long the connection may last without a session."""
        if self._deadline:
            self._deadline.cancel()

    def write(self, data: bytes) -> None:
        """Queue one JSON message. Those of one turn of the event loop go out together, as an array."""
        if not self.closed:
            self._unsent.append(data)
            self._unsent_size += len(data)
            self._flush_soon()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        peer = transport.get_extra_info("peername")
        self.is_proxied = bool(peer) and self._is_proxy(peer[0])
        if self.is_proxied:
            self.address = address_group(peer[0])
            set_socket_options(transport.get_extra_info("socket"))
            if not self._wait_uncounted(HANDSHAKE_SECONDS):
                return
        elif refusal := self._admit(transport.get_extra_info):
            self.closed = True
            self._transport.write(b"" if self._tls else f"{_REFUSAL}{refusal}\n".encode())
            self._wait_uncounted(0 if self._tls else REFUSAL_SECONDS)
            return
        else:
            self._close_after(self.limits.login_seconds)
        if self._tls:
            self._transport.pause_reading()
            self._task = asyncio.create_task(self._start_tls(self._tls))
        else:
            self._serve()

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.guarded(self._receive, bytes(self._buffer[:nbytes]))

    def pause_writing(self) -> None:
        super().pause_writing()
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._uncounted.discard(self)
        self.keep_open()
        self._socket_closed()
        if self._is_serving:
            self._is_serving = False
            self._http.connection_lost(exc)
            if self._task:
                self._task.cancel()

    def _wait_uncounted(self, seconds: float) -> bool:
        """Keep the connection for a moment outside the limiter's count, if there is room. Return whether there is."""
        if has_room := len(self._uncounted) < MAX_UNCOUNTED:
            self._uncounted.add(self)
            self._close_after(seconds)
        else:
            self._transport.close()
        return has_room

    def _close_after(self, seconds: float) -> None:
        self.keep_open()
        self._deadline = self._loop.call_later(seconds, self._abort)

    async def _start_tls(self, context: ssl.SSLContext) -> None:
        secured = await self._secure(self._transport, context)
        self._task = None
        if secured:
            self._transport = secured
            self._serve()
            self.guarded(self._receive, self._early_input)
        else:
            self._abort()
            self.connection_lost(None)

    def _serve(self) -> None:
        self._is_serving = True
        self._transport.set_write_buffer_limits(CONGESTED_BYTES)
        self._http.connection_made(self._transport)

    def _receive(self, data: bytes) -> None:
        if self.closed:
            return
        self._check_input_rate(len(data))
        if not self._is_serving:
            self._early_input += data
        elif data:
            self._http.data_received(data)

    async def _write_messages(
        self, send: Callable[[str], Awaitable[None]], close: Callable[[], Awaitable[object]]
    ) -> None:
        with suppress(OSError):
            while self._unsent or not self.closed:
                await self._has_output.wait()
                self._has_output.clear()
                batch, self._unsent, self._unsent_size = self._unsent, [], 0
                if batch:
                    await send(f"[{b','.join(batch).decode()}]")
            await close()

    def _flush(self, *, last: bool) -> int:
        self._has_output.set()
        if last and not (self._task and self._is_serving):
            self._transport.close()
        # One whole frame may be larger than the limit, and is no sign of a client that has stopped reading.
        return self._unsent_size if self.congested else 0

    def _abort(self) -> None:
        if self in self.limiter.connections or self in self._uncounted or self._is_serving:
            self._transport.abort()


def connection_of(request: web.BaseRequest) -> WebConnection:
    """Return the connection that a request came by. Raise ConnectionResetError if it has gone."""
    if not request.transport or not isinstance(connection := request.transport.get_protocol(), WebConnection):
        raise ConnectionResetError
    return connection
