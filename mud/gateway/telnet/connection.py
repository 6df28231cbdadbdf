"""Telnet over a socket, plain or inside TLS."""

import asyncio
import ssl
import time
from typing import TYPE_CHECKING, cast

from mud.core.errors import MudError
from mud.core.rate_limits import RateLimiter
from mud.gateway.connection import BURST_SECONDS, CONGESTED_BYTES, Connection
from mud.gateway.telnet.codec import GmcpMessage, TelnetCodec, TerminalChanged
from mud.gateway.telnet.wire import GMCP, Data
from mud.server import gmcp
from mud.server.session import ClientSession
from mud.server.status import mssp_variables

if TYPE_CHECKING:
    from mud.server.server import Server

HANDSHAKE_SECONDS = 10
COMMANDS_PER_SECOND = 100  # Of telnet's own. Dragging a window's corner sends one for each frame.


class TelnetConnection(Connection, asyncio.BufferedProtocol):
    def __init__(self, server: "Server", tls: ssl.SSLContext | None = None) -> None:
        super().__init__(server)
        self.kind = "TLS" if tls else "telnet"
        self._tls = tls
        self._peer = TelnetCodec(lambda: mssp_variables(server))
        self.terminal = self._peer.terminal
        self._transport: asyncio.Transport
        self._buffer = memoryview(bytearray(4096))  # Small, so that no client gets a long turn.
        self._early = b""  # What came with the end of the TLS handshake.
        self._commands = RateLimiter(COMMANDS_PER_SECOND, COMMANDS_PER_SECOND * BURST_SECONDS)

    @property
    def identified(self) -> bool:
        # A peer that has typed its login without a byte of telnet is not going to send one.
        return self._peer.identified or not self._peer.negotiates

    @property
    def gives_keys(self) -> bool:
        return self._peer.negotiates and not self._peer.refuses_keys

    @property
    def hides_input(self) -> bool:
        return self._peer.negotiates

    @property
    def wants_gmcp(self) -> bool:
        return GMCP in self._peer.ours

    def write(self, data: bytes) -> None:
        self._peer.send(data)
        self._flush_soon()

    def end_prompt(self) -> None:
        self._peer.end_prompt()
        self._flush_soon()

    def set_input(self, *, keys: bool, hidden: bool) -> None:
        self._peer.set_input(keys=keys, hidden=hidden)
        self._flush_soon()

    def send_gmcp(self, package: str, value: object = None) -> None:
        self._peer.send_gmcp(package, value)
        self._flush_soon()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if refusal := self._admit(transport.get_extra_info):
            self._transport.write(b"" if self._tls else f"{refusal}\r\n".encode())
            self._transport.close()
        elif self._tls:
            self._transport.pause_reading()
            self.server.tasks.start(self._shake_hands(self._tls))
        else:
            self._begin()

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.guarded(self._receive, bytes(self._buffer[:nbytes]))

    def eof_received(self) -> bool:
        """A script may send all its lines and then wait for the answers. TLS cannot be half closed."""
        if self.session and not self._tls:
            self.session.input_ended()
        return not self._tls

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost()

    async def _shake_hands(self, context: ssl.SSLContext) -> None:
        try:
            secured = await self._loop.start_tls(
                self._transport, self, context, server_side=True, ssl_handshake_timeout=HANDSHAKE_SECONDS
            )
        except (OSError, RuntimeError) as error:
            self.server.limiter.note("dropped", self.address, f"no TLS handshake ({error!r})")
            secured = None
        if secured and not self.closed:
            self._transport = secured
            self._begin()
            self.guarded(self._receive, self._early)
        else:
            self._abort()
            self._lost()

    def _begin(self) -> None:
        self._transport.set_write_buffer_limits(CONGESTED_BYTES)
        self.session = ClientSession(self)

    def _receive(self, data: bytes) -> None:
        if self.closed:
            return
        self._count_input(len(data))
        if not (session := self.session):
            self._early += data
            return
        negotiated = self._peer.negotiates
        for event in self._peer.receive(data):
            if isinstance(event, Data):
                session.receive(event.data)
            elif not self._commands.take(time.monotonic()):
                raise MudError(f"Your client sent more than {COMMANDS_PER_SECOND} telnet commands a second.")
            elif isinstance(event, GmcpMessage):
                gmcp.answer(self, event)
            elif isinstance(event, TerminalChanged):
                session.terminal_changed(first=not negotiated and self._peer.negotiates)
                negotiated = self._peer.negotiates
        if self._peer.has_output:
            self._flush_soon()

    def _flush(self, *, last: bool) -> int:
        if self._transport.is_closing():
            return 0
        if self.session or not self._tls:
            self._transport.write(self._peer.data_to_send(last=last))
        unsent = self._transport.get_write_buffer_size()
        if last:
            self._transport.close()
        return unsent

    def _abort(self) -> None:
        if self in self.server.limiter.connections:
            self._transport.abort()
