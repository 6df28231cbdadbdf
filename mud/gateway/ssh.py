"""The SSH port. A connection gets one session, which is the game and nothing else.

A user name that is an account needs its password. Any other, such as "new", gets the login prompt that telnet has.
Commands, subsystems and every kind of forwarding are refused.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import asyncssh

from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.core.text import clean
from mud.gateway.client import TerminalClient
from mud.gateway.connection import CONGESTED_BYTES, Connection
from mud.gateway.limiter import ConnectionLimiter
from mud.gateway.terminal.detection import with_name, with_size
from mud.link.control_messages import HasAccount, LogIn
from mud.link.interfaces import ServerLink
from mud.link.limits import MAX_PASSWORD_TRIES
from mud.link.values import SessionClaim, TerminalInfo

_BANNER = 'New here, or using a screen reader? Log in as "new", which needs no password.\n'


def _read_or_make_host_key(path: Path) -> asyncssh.SSHKey:
    """Return the host's key. It is made once and kept, since clients refuse a host whose key has changed."""
    try:
        if not path.exists():
            with atomic_write(path) as new:
                asyncssh.generate_private_key("ssh-ed25519").write_private_key(new)
        return asyncssh.read_private_key(path)
    except (OSError, asyncssh.KeyImportError) as error:
        raise MudError(f"Cannot read the SSH host key {path}: {error}. Restore it, or remove it.") from None


def socket_handler(
    host_key: Path, server: ServerLink, limiter: ConnectionLimiter
) -> Callable[[socket.socket], Awaitable[None]]:
    """Return the function that serves SSH on an accepted socket."""
    key = _read_or_make_host_key(host_key)
    asyncssh.set_log_level("ERROR")
    options = asyncssh.SSHServerConnectionOptions(
        config=None,
        server_factory=lambda: _SshLogin(SshConnection(server, limiter)),
        server_host_keys=[key],
        login_timeout=limiter.limits.login_seconds,
        encoding=None,
        line_editor=False,
        agent_forwarding=False,
        x11_forwarding=False,
        gss_host=None,
        kex_algs="-diffie-hellman*,rsa*",  # These take long enough to hold up a tick.
        compression_algs=["none"],  # A small packet must not unpack into a huge one.
        window=32 * 1024,
    )

    async def serve(connection: socket.socket) -> None:
        with suppress(asyncssh.Error):  # It left, or was refused, before it had logged in.
            await asyncssh.run_server(connection, config=None, options=options)

    return serve


class SshConnection(Connection, asyncssh.SSHServerSession[bytes]):
    """One client of the SSH port, and the one channel that it may open."""

    protocol = "SSH"

    def __init__(self, server: ServerLink, limiter: ConnectionLimiter) -> None:
        super().__init__(server, limiter)
        self.account: str | None = None  # The name of the account whose password it gave.
        self._terminal = TerminalInfo(identified=True)
        self._connection: asyncssh.SSHServerConnection
        self._transport: asyncio.Transport
        self._channel: asyncssh.SSHServerChannel[bytes] | None = None
        self._output: list[bytes] = []
        self._login_timer: asyncio.TimerHandle | None = None

    def connected(self, connection: asyncssh.SSHServerConnection) -> None:
        self._connection = connection
        # asyncssh has no public way to its socket, and limits neither what comes in on it nor what waits to go out.
        self._transport = cast(asyncio.Transport, connection._transport)  # noqa: SLF001
        self._transport.set_protocol(_InputTap(connection, lambda data: self.guarded(self._receive_packets, data)))
        if refusal := self._admit(connection.get_extra_info):
            connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, refusal)
        else:
            self._login_timer = self._loop.call_later(self.limits.login_seconds, self.drop, "No session was opened.")

    def disconnected(self) -> None:
        if self._login_timer:
            self._login_timer.cancel()
        self._socket_closed()

    @property
    def terminal(self) -> TerminalInfo:
        return self._terminal

    def write(self, data: bytes) -> None:
        self._output.append(data)
        self._flush_soon()

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(CONGESTED_BYTES)

    def pty_requested(self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Any) -> bool:
        self.echoes = True
        named = with_name(self._terminal, clean(term_type[:40]) or "unknown")
        self._terminal = replace(with_size(named, *term_size[:2]), gives_keys=True, hides_input=True)
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._terminal = with_size(self._terminal, width, height)
        if self.session:
            self.guarded(self.session.terminal_changed)

    def shell_requested(self) -> bool:
        return self.session is None and not self.closed

    def session_started(self) -> None:
        assert self._channel and self._login_timer
        self._login_timer.cancel()
        if self._channel.get_environment().get("COLORTERM") in ("truecolor", "24bit"):
            self._terminal = replace(self._terminal, colours="true")
        self.session = self.server.open_session(TerminalClient(self), SessionClaim(self.account))

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self.guarded(self._add_input, data)

    def eof_received(self) -> bool:
        if self.session:
            self.session.input_ended()
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.end("")

    def _receive_packets(self, data: bytes) -> None:
        try:
            self._check_input_rate(len(data))
            self._check_unsent(self._transport.get_write_buffer_size())
        except MudError:
            self._transport.pause_reading()
            raise
        self._connection.data_received(data)

    def _flush(self, *, last: bool) -> int:
        data, channel = b"".join(self._output), self._channel
        self._output.clear()
        if not channel or channel.is_closing():
            return 0
        channel.write(data)
        if last:
            channel.exit(0)
        return channel.get_write_buffer_size() + self._transport.get_write_buffer_size()

    def _abort(self) -> None:
        self._transport.abort()


class _InputTap(asyncio.Protocol):
    """A protocol that stands between the socket and asyncssh, so that incoming bytes can be counted first."""

    def __init__(self, connection: asyncio.Protocol, receive: Callable[[bytes], None]) -> None:
        self._connection, self._receive = connection, receive

    def data_received(self, data: bytes) -> None:
        self._receive(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connection.connection_lost(exc)


class _SshLogin(asyncssh.SSHServer):
    """The part of an SSH connection that checks the password, and grants one session."""

    def __init__(self, connection: SshConnection) -> None:
        self._client = connection
        self._connection: asyncssh.SSHServerConnection
        self._tries = 0
        self._has_session = False

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._client.connected(conn)

    def connection_lost(self, exc: Exception | None) -> None:
        self._client.disconnected()

    async def begin_auth(self, username: str) -> bool:
        """Return whether this user name needs a password."""
        self._client.account = None
        known = await self._client.server.ask(HasAccount(clean(username[:100])))
        if known:
            self._connection.send_auth_banner(_BANNER)
        return known

    def password_auth_supported(self) -> bool:
        return True

    def kbdint_auth_supported(self) -> bool:
        return False

    async def validate_password(self, username: str, password: str) -> bool:
        client = self._client
        self._tries += 1
        if self._tries > MAX_PASSWORD_TRIES:
            self._connection.disconnect(asyncssh.DISC_NO_MORE_AUTH_METHODS_AVAILABLE, "Too many wrong passwords.")
            return False
        try:
            client.account = await client.server.ask(LogIn(clean(username[:100]), client.address, password[:1000]))
        except MudError as error:
            self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, str(error))
            return False
        return client.account is not None

    def session_requested(self) -> SshConnection | bool:
        if self._has_session:
            return False
        self._has_session = True
        return self._client
