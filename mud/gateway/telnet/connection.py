"""A telnet connection: the codec joined to a socket, plain or inside TLS."""

import asyncio
import ssl
import time
from dataclasses import replace
from functools import lru_cache
from typing import cast

from mud.core.errors import MudError
from mud.core.rate_limits import RateLimiter
from mud.gateway.client import TerminalClient
from mud.gateway.connection import CONGESTED_BYTES, Connection
from mud.gateway.limiter import ConnectionLimiter
from mud.gateway.telnet.codec import GmcpMessage, TelnetCodec
from mud.gateway.telnet.wire import GMCP, IAC, Data
from mud.link.interfaces import ServerLink, SessionLink
from mud.link.limits import BURST_SECONDS
from mud.link.values import SessionClaim, TerminalInfo

COMMANDS_PER_SECOND = 100  # Of telnet's own commands. Dragging a window's corner sends one for each frame.


@lru_cache(256)
def _with_options(terminal: TerminalInfo, identified: bool, gives_keys: bool, hides: bool, gmcp: bool) -> TerminalInfo:
    return replace(terminal, identified=identified, gives_keys=gives_keys, hides_input=hides, wants_gmcp=gmcp)


class TelnetConnection(Connection, asyncio.BufferedProtocol):
    """One client of the telnet port or, if it is given a `tls` context, of the TLS port."""

    def __init__(self, server: ServerLink, limiter: ConnectionLimiter, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(server, limiter)
        self.protocol = "TLS" if tls else "telnet"
        self._tls = tls
        self._handshake: asyncio.Task[None] | None = None
        self._codec = TelnetCodec(server.listing)
        self._transport: asyncio.Transport
        self._buffer = memoryview(bytearray(4096))  # Small, so that no client gets a long turn.
        self._early_input = b""  # What came with the end of the TLS handshake.
        self._command_rate = RateLimiter(COMMANDS_PER_SECOND, COMMANDS_PER_SECOND * BURST_SECONDS)

    @property
    def terminal(self) -> TerminalInfo:
        codec = self._codec
        negotiates = codec.negotiates
        # A peer that has typed its login without a byte of telnet is not going to send one.
        identified, gives_keys = codec.identified or not negotiates, negotiates and not codec.refuses_keys
        return _with_options(codec.terminal, identified, gives_keys, negotiates, GMCP in codec.ours)

    @property
    def named_encoding(self) -> str:
        return self._codec.terminal.encoding

    def write(self, data: bytes) -> None:
        self._codec.send(data)
        if not self._flush_due:
            self._flush_soon()

    def write_prompt(self, data: bytes) -> None:
        self._codec.send(data)
        self._codec.end_prompt()
        if not self._flush_due:
            self._flush_soon()

    def set_input(self, *, keys: bool, hidden: bool) -> None:
        self._codec.set_input(keys=keys, hidden=hidden)
        self._flush_soon()

    def send_gmcp(self, package: str, value: object = None) -> None:
        self._codec.send_gmcp(package, value)
        self._flush_soon()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if refusal := self._admit(transport.get_extra_info):
            self._transport.write(b"" if self._tls else f"{refusal}\r\n".encode())
            self._transport.close()
        elif self._tls:
            self._transport.pause_reading()
            self._handshake = asyncio.create_task(self._start_tls(self._tls))
        else:
            self._open_session()

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.guarded(self._receive, bytes(self._buffer[:nbytes]))

    def eof_received(self) -> bool:
        """Stay open, since a script may send all its lines and then wait for the answers. TLS can't be half closed."""
        if self.session and not self._tls:
            self.session.input_ended()
        return not self._tls

    def connection_lost(self, exc: Exception | None) -> None:
        self._socket_closed()

    async def _start_tls(self, context: ssl.SSLContext) -> None:
        if secured := await self._secure(self._transport, context):
            self._transport = secured
            self._open_session()
            self.guarded(self._receive, self._early_input)
        else:
            self._abort()
            self._socket_closed()

    def _open_session(self) -> None:
        self._transport.set_write_buffer_limits(CONGESTED_BYTES)
        self.session = self.server.open_session(TerminalClient(self), SessionClaim())

    def _receive(self, data: bytes) -> None:
        if self.closed:
            return
        self._check_input_rate(len(data))
        if not self.session:
            self._early_input += data
        elif self._codec.is_plain(data):
            self._add_input(data)
        else:
            self._receive_telnet(data, self.session)

    def _receive_telnet(self, data: bytes, session: SessionLink) -> None:
        negotiates = IAC in data
        for event in self._codec.receive(data):
            if negotiates or not isinstance(event, Data):
                session.terminal_changed()  # Before any input, so that a login finds out what its client is.
            if isinstance(event, Data):
                self._add_input(event.data)
            elif not self._command_rate.take(time.monotonic()):
                raise MudError(f"Your client sent more than {COMMANDS_PER_SECOND} telnet commands a second.")
            # Every package goes to every client that agrees to GMCP, so Core.Hello and Core.Supports need no answer.
            elif isinstance(event, GmcpMessage) and event.package == "core.ping":
                self.send_gmcp("Core.Ping")
        if negotiates:
            session.terminal_changed()
        if self._codec.has_output:
            self._flush_soon()

    def _flush(self, *, last: bool) -> int:
        if self._transport.is_closing():
            return 0
        if self.session or not self._tls:
            self._transport.write(self._codec.data_to_send(last=last))
        unsent = self._transport.get_write_buffer_size()
        if last:
            self._transport.close()
        return unsent

    def _abort(self) -> None:
        if self in self.limiter.connections:
            self._transport.abort()
