"""SSH, with the same accounts and screens. A connection gets one session, which is the game and nothing else.

A user name that is an account needs its password. Any other, such as "new", gets the login prompt that telnet has.
Commands, subsystems and every kind of forwarding are refused.
"""

import asyncio
import socket
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import asyncssh

from mud.core.errors import MudError
from mud.core.text import clean
from mud.gateway.connection import CONGESTED_BYTES, Connection
from mud.server.accounts import Account
from mud.server.authenticator import WrongPassword
from mud.server.login import MAX_TRIES
from mud.server.session import ClientSession
from mud.server.tasks import public_message
from mud.store.database import as_save_failed, atomic_write

if TYPE_CHECKING:
    from mud.server.server import Server

HOST_KEY = "ssh_host_key"
_BANNER = 'New here, or using a screen reader? Log in as "new", which needs no password.\n'


def host_key(data: Path) -> asyncssh.SSHKey:
    """Made once and kept, since clients refuse a host whose key has changed."""
    path = data / HOST_KEY
    if not path.exists():
        with as_save_failed(path), atomic_write(path) as new:
            asyncssh.generate_private_key("ssh-ed25519").write_private_key(new)
    try:
        return asyncssh.read_private_key(path)
    except (OSError, asyncssh.KeyImportError) as error:
        raise MudError(f"Cannot read the SSH host key {path}: {error}. Restore it, or remove it.") from None


async def listen(server: "Server", listener: socket.socket, key: asyncssh.SSHKey) -> asyncssh.SSHAcceptor:
    asyncssh.set_log_level("ERROR")
    return await asyncssh.listen(
        sock=listener,
        config=None,
        server_factory=lambda: _SshLogin(SshConnection(server)),
        server_host_keys=[key],
        login_timeout=server.settings.limits.login_seconds,
        encoding=None,
        line_editor=False,
        agent_forwarding=False,
        x11_forwarding=False,
        gss_host=None,
        kex_algs="-diffie-hellman*,rsa*",  # These take long enough to hold up a tick.
        compression_algs=["none"],  # A small packet must not unpack into a huge one.
        window=32 * 1024,
    )


class SshConnection(Connection, asyncssh.SSHServerSession[bytes]):
    kind = "SSH"

    def __init__(self, server: "Server") -> None:
        super().__init__(server)
        self.account: Account | None = None
        self._connection: asyncssh.SSHServerConnection
        self._transport: asyncio.Transport
        self._channel: asyncssh.SSHServerChannel[bytes] | None = None
        self._output: list[bytes] = []
        self._deadline: asyncio.TimerHandle | None = None

    def connected(self, connection: asyncssh.SSHServerConnection) -> None:
        self._connection = connection
        # asyncssh has no public way to its socket, and limits neither what comes in on it nor what waits to go out.
        self._transport = cast(asyncio.Transport, connection._transport)  # noqa: SLF001
        self._transport.set_protocol(_Meter(connection, lambda data: self.guarded(self._take_packets, data)))
        if refusal := self._admit(connection.get_extra_info):
            connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, refusal)
        else:
            self._deadline = self._loop.call_later(self.limits.login_seconds, self.drop, "No session was opened.")

    def disconnected(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._lost()

    @property
    def gives_keys(self) -> bool:
        return self.echoes

    def write(self, data: bytes) -> None:
        self._output.append(data)
        self._flush_soon()

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(CONGESTED_BYTES)

    def pty_requested(self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Any) -> bool:
        self.echoes = True
        self.terminal.learn(clean(term_type[:40]) or "unknown")
        self.terminal.resize(*term_size[:2])
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self.terminal.resize(width, height)
        if self.session:
            self.guarded(self.session.terminal_changed)

    def shell_requested(self) -> bool:
        return self.session is None and not self.closed

    def session_started(self) -> None:
        assert self._channel and self._deadline
        self._deadline.cancel()
        if self._channel.get_environment().get("COLORTERM") in ("truecolor", "24bit"):
            self.terminal.colours = "true"
        self.session = ClientSession(self, self.account)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        if self.session:
            self.guarded(self.session.receive, data)

    def eof_received(self) -> bool:
        if self.session:
            self.session.input_ended()
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        if self.session:
            self.session.end("")
        self.close()

    def _take_packets(self, data: bytes) -> None:
        try:
            self._count_input(len(data))
            self._count_unsent(self._transport.get_write_buffer_size())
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


class _Meter(asyncio.Protocol):
    """Stands between the socket and asyncssh."""

    def __init__(self, connection: asyncio.Protocol, receive: Callable[[bytes], None]) -> None:
        self._connection, self._receive = connection, receive

    def data_received(self, data: bytes) -> None:
        self._receive(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connection.connection_lost(exc)


class _SshLogin(asyncssh.SSHServer):
    def __init__(self, connection: SshConnection) -> None:
        self._link = connection
        self._connection: asyncssh.SSHServerConnection
        self._tries = 0
        self._has_session = False

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._link.connected(conn)

    def connection_lost(self, exc: Exception | None) -> None:
        self._link.disconnected()

    async def begin_auth(self, username: str) -> bool:
        self._link.account = None
        known = await self._link.server.accounts.find(clean(username[:100])) is not None
        if known:
            self._connection.send_auth_banner(_BANNER)
        return known

    def password_auth_supported(self) -> bool:
        return True

    def kbdint_auth_supported(self) -> bool:
        return False

    async def validate_password(self, username: str, password: str) -> bool:
        connection = self._link
        self._tries += 1
        if self._tries > MAX_TRIES:
            self._connection.disconnect(asyncssh.DISC_NO_MORE_AUTH_METHODS_AVAILABLE, "Too many wrong passwords.")
            return False
        try:
            connection.account = await connection.server.authenticator.login(
                clean(username[:100]), password[:1000], connection.address
            )
        except WrongPassword:
            return False
        except MudError as error:
            self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, public_message(error))
            return False
        return True

    def session_requested(self) -> SshConnection | bool:
        first, self._has_session = not self._has_session, True
        return first and self._link
