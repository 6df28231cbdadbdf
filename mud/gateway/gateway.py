"""The Gateway, which listens on the ports that the settings ask for."""

import asyncio
import logging
import socket
import ssl
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from mud.core.errors import MudError
from mud.gateway.acceptor import Acceptor
from mud.gateway.certificate import Certificate
from mud.gateway.connection import CLOSING_SECONDS
from mud.gateway.limiter import ConnectionLimiter
from mud.gateway.router import Router
from mud.gateway.sockets import bind, raise_open_file_limit
from mud.gateway.telnet.connection import TelnetConnection
from mud.link.settings import GatewaySettings

if TYPE_CHECKING:
    from mud.gateway.web.site import WebSite

log = logging.getLogger(__name__)

Serve = Callable[[socket.socket], Awaitable[object]]
SSH_HOST_KEY = "ssh_host_key"


@dataclass
class _Listener:
    address: tuple[str, int]  # As the settings give it, so the port may be 0.
    socket: socket.socket
    acceptor: Acceptor | None = None

    async def close(self) -> None:
        if self.acceptor:
            await self.acceptor.close()
        self.socket.close()


class Gateway:
    """The listeners and connections of one gateway. `bind` takes the ports, and `listen` starts to let clients in."""

    def __init__(self, settings: GatewaySettings, data: Path) -> None:
        _check_extras(settings)
        self.settings, self._data = settings, data
        self.router = Router(lambda: self.settings.limits.login_seconds)
        self._limiter = ConnectionLimiter(settings.limits, self.router)
        self._certificate = _certificate(settings)
        self._listeners: dict[str, _Listener] = {}
        self._site: WebSite | None = None  # Once made it is kept, for its connections outlast a listener.
        self._routine: asyncio.Task[None] | None = None

    def bind(self) -> None:
        """Take every port, or raise MudError. Until `listen`, clients wait in the system's backlog."""
        for name, address in addresses(self.settings).items():
            self._bind(name, address)

    async def listen(self) -> None:
        self._routine = asyncio.create_task(self.router.run())
        raise_open_file_limit(self.settings.limits.connections)
        for name, listener in self._listeners.items():
            listener.acceptor = Acceptor(listener.socket, await self._server_for(name))

    async def apply(self, settings: GatewaySettings) -> None:
        """Change to new settings, with no client dropped. A part that fails is logged, and stays as it was."""
        try:
            _check_extras(settings)
            self._certificate = _certificate(settings) or self._certificate
        except MudError as error:
            log.error("The gateway keeps its old settings. %s", error)
            return
        self.settings, wanted = settings, addresses(settings)
        self._limiter.set_limits(settings.limits)
        raise_open_file_limit(settings.limits.connections)
        for name in self._listeners.keys() - wanted.keys():
            await self._unbind(name)
        for name, address in wanted.items():
            if name not in self._listeners or self._listeners[name].address != address:
                await self._move(name, address)

    async def close(self) -> None:
        """Stop listening, end the connections that are left, and give their last output a moment to go out."""
        if self._routine:
            self._routine.cancel()
        for name in list(self._listeners):
            await self._unbind(name)
        for connection in list(self._limiter.connections):
            connection.end("")
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSING_SECONDS):
                while self._limiter.connections:
                    await asyncio.sleep(0.01)
        if self._site:
            await self._site.close()

    def _bind(self, name: str, address: tuple[str, int]) -> _Listener:
        listener = self._listeners[name] = _Listener(address, bind(*address))
        self.router.ports[name] = listener.socket.getsockname()[1]
        return listener

    async def _unbind(self, name: str) -> None:
        del self.router.ports[name]
        await self._listeners.pop(name).close()

    async def _move(self, name: str, address: tuple[str, int]) -> None:
        """Listen at a new address or, failing that, at the old one again."""
        choices = [address]
        if old := self._listeners.get(name):
            choices.append((old.address[0], self.router.ports[name]))
            await self._unbind(name)  # First, since the new address may have the same port.
        for choice in choices:
            try:
                serve = await self._server_for(name)
                listener = self._bind(name, choice)
            except MudError as error:
                log.error("The new settings for %s are not in effect. %s", name, error)
            else:
                listener.acceptor = Acceptor(listener.socket, serve)
                log.info("%s is on %s, port %d", name, choice[0], self.router.ports[name])
                return

    def _https_context(self) -> ssl.SSLContext | None:
        return self._certificate.context() if self._certificate and self.settings.uses_https else None

    async def _server_for(self, name: str) -> Serve:
        """Return the function that serves an accepted socket. A library is imported only if its port is open."""
        if name == "SSH":
            with warnings.catch_warnings(action="ignore"):  # Of old ciphers that asyncssh names and we don't use.
                from mud.gateway import ssh

            return ssh.socket_handler(self._data / SSH_HOST_KEY, self.router, self._limiter)
        if name == "metrics":
            from mud.gateway.metrics import MetricsPage

            return MetricsPage(self.router).serve

        if name == "web":
            from mud.gateway.web.site import WebSite

            self._site = self._site or WebSite(self.router, self._limiter, lambda: self.settings, self._https_context)
            return await self._site.start()

        def connect() -> TelnetConnection:
            tls = self._certificate.context() if name == "TLS" and self._certificate else None
            return TelnetConnection(self.router, self._limiter, tls)

        return partial(asyncio.get_running_loop().connect_accepted_socket, connect)


def addresses(settings: GatewaySettings) -> dict[str, tuple[str, int]]:
    """Return the host and port of each listener that the settings ask for."""
    wanted = {"telnet": (settings.host, settings.port)}
    if settings.tls:
        wanted["TLS"] = settings.host, settings.tls.port
    if settings.ssh:
        wanted["SSH"] = settings.host, settings.ssh.port
    if settings.web:
        wanted["web"] = settings.web.host or settings.host, settings.web.port
    if settings.metrics:
        wanted["metrics"] = settings.metrics.host, settings.metrics.port
    return wanted


def _certificate(settings: GatewaySettings) -> Certificate | None:
    return Certificate(settings.tls.certificate, settings.tls.key) if settings.tls else None


def _check_extras(settings: GatewaySettings) -> None:
    if settings.ssh and not find_spec("asyncssh"):
        raise MudError("SSH needs an extra package. Run: pip install asyncssh")
    if settings.web and not find_spec("aiohttp"):
        raise MudError("The browser's page needs an extra package, the `web` extra. Run: pip install aiohttp")
    if settings.uses_https and not settings.tls:
        raise MudError("`https` in [web] needs a certificate. Give one in [tls].")
