"""The Gateway, which accepts connections on the sockets that it is given."""

import asyncio
import socket
from contextlib import suppress
from functools import partial
from pathlib import Path

from mud.gateway.acceptor import Acceptor
from mud.gateway.certificate import Certificate
from mud.gateway.connection import CLOSING_SECONDS
from mud.gateway.limiter import ConnectionLimiter
from mud.gateway.telnet.connection import TelnetConnection
from mud.link.interfaces import ServerLink
from mud.link.limits import ConnectionLimits


class Gateway:
    """The listeners and connections of one server."""

    def __init__(self, server: ServerLink, limits: ConnectionLimits) -> None:
        self._server = server
        self._limiter = ConnectionLimiter(limits, server)
        self._acceptors: list[Acceptor] = []

    def listen_telnet(self, listener: socket.socket, certificate: Certificate | None = None) -> None:
        """Serve telnet on a socket, inside TLS if there is a certificate."""

        def connect() -> TelnetConnection:
            return TelnetConnection(self._server, self._limiter, certificate.context() if certificate else None)

        serve = partial(asyncio.get_running_loop().connect_accepted_socket, connect)
        self._acceptors.append(Acceptor(listener, serve))

    def listen_ssh(self, listener: socket.socket, host_key: Path) -> None:
        from mud.gateway import ssh  # It needs the optional asyncssh.

        self._acceptors.append(Acceptor(listener, ssh.socket_handler(host_key, self._server, self._limiter)))

    async def close(self) -> None:
        """Stop listening, end the connections that are left, and give their last output a moment to go out."""
        for acceptor in self._acceptors:
            await acceptor.close()
        for connection in list(self._limiter.connections):
            connection.end("")
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSING_SECONDS):
                while self._limiter.connections:
                    await asyncio.sleep(0.01)
