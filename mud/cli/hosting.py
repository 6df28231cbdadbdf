"""From settings to a running server: its ports, its certificate, its signals, and the order in which they start.

Whatever can be refused without touching the data folder, such as a port in use, is refused first.
"""

import asyncio
import errno
import gc
import logging
import os
import signal
import socket
import ssl
import sys
import warnings
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from mud.core.errors import MudError
from mud.gateway.telnet.connection import TelnetConnection
from mud.server import status
from mud.server.logs import server_logs
from mud.server.server import Server
from mud.server.settings import Settings, Tls, is_loopback
from mud.sim.features import load_world
from mud.store.paths import server_save
from mud.store.store import Store

log = logging.getLogger(__name__)

BACKLOG = 512
SPARE_FILES = 1024  # For the save, the logs, and a backlog of connections that are about to be refused.


class Certificate:
    """The host's TLS certificate. It is read again when its files change, so a renewal needs no restart."""

    def __init__(self, tls: Tls) -> None:
        self._tls = tls
        self._stamp = self._modified()
        self._context = self._load()

    def context(self) -> ssl.SSLContext:
        if (stamp := self._modified()) != self._stamp:
            self._stamp = stamp
            try:
                self._context = self._load()
            except MudError as error:
                log.error("The old certificate stays in use. %s", error)
        return self._context

    def _modified(self) -> list[int]:
        with suppress(OSError):
            return [path.stat().st_mtime_ns for path in (self._tls.certificate, self._tls.key) if path]
        return []

    def _load(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.options |= ssl.OP_NO_RENEGOTIATION
        try:
            context.load_cert_chain(self._tls.certificate, self._tls.key, password="")
        except OSError as error:
            files = " and ".join(str(path) for path in (self._tls.certificate, self._tls.key) if path)
            cause = "" if isinstance(error, ssl.SSLError) else f" ({error.strerror})"
            raise MudError(
                f"Cannot use {files} for TLS{cause}. They must hold a PEM certificate and its key, with no passphrase."
            ) from None
        return context


@asynccontextmanager
async def open_server(settings: Settings, data: Path, load_test: bool = False) -> AsyncIterator[Server]:
    """A server that is listening, and has yet to be `run`."""
    if load_test:
        settings = settings.for_load_test()
    if settings.ssh and not find_spec("asyncssh"):
        raise MudError("SSH needs an extra package. Run: pip install asyncssh")
    certificate = settings.tls and Certificate(settings.tls)
    async with AsyncExitStack() as held:
        sockets = {kind: held.enter_context(_bind(*place)) for kind, place in _places(settings).items()}
        registry, catalog = load_world(settings.worlds, settings.plugins)
        store = await Store.open(server_save(data), durable=settings.durable)
        held.push_async_callback(store.close)
        held.enter_context(server_logs(data))
        server = Server(settings, store, registry, catalog, load_test)
        server.ports = {kind: each.getsockname()[1] for kind, each in sockets.items()}
        await server.prepare()

        listen = partial(asyncio.get_running_loop().create_server, backlog=BACKLOG)
        held.callback((await listen(lambda: TelnetConnection(server), sock=sockets["telnet"])).close)
        if certificate:
            held.callback(
                (await listen(lambda: TelnetConnection(server, certificate.context()), sock=sockets["TLS"])).close
            )
        if settings.ssh:
            with warnings.catch_warnings(action="ignore"):  # Of old ciphers that asyncssh names and we don't use.
                from mud.gateway import ssh

            held.callback((await ssh.listen(server, sockets["SSH"], ssh.host_key(data))).close)
        if settings.metrics:
            answer = partial(status.serve_metrics, server)
            held.callback((await asyncio.start_server(answer, sock=sockets["metrics"], limit=status.MAX_REQUEST)).close)
        yield server


async def serve(settings: Settings, data: Path, load_test: bool) -> None:
    """Runs until a signal or an admin stops it."""
    async with open_server(settings, data, load_test) as server:
        loop = asyncio.get_running_loop()
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):  # As under nohup.
                try:
                    loop.add_signal_handler(number, server.stopping.set)
                except NotImplementedError:  # Windows.
                    signal.signal(number, lambda *_: loop.call_soon_threadsafe(server.stopping.set))
        raise_open_file_limit(settings.limits.connections)
        gc.freeze()  # What was made so far stays for good, so no collection need pause a tick to look at it.
        _say_where(server, data)
        await server.run()


def _places(settings: Settings) -> dict[str, tuple[str, int]]:
    places = {"telnet": (settings.host, settings.port)}
    places |= {kind: (settings.host, way.port) for kind, way in [("TLS", settings.tls), ("SSH", settings.ssh)] if way}
    return places | ({"metrics": (settings.metrics.host, settings.metrics.port)} if settings.metrics else {})


def _bind(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (OSError, TypeError, ValueError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise MudError(f"Port {port} is already in use. Stop what is using it, or choose another port.") from None
        cause = os.strerror(number) if number and number > 0 else "there is no such host"
        remedy = "Choose a port above 1023." if number == errno.EACCES else "Give one of this machine's addresses."
        raise MudError(f"Cannot listen on {host}:{port}: {cause}. {remedy}") from None


def raise_open_file_limit(connections: int) -> None:
    count = min(connections, 60_000) + SPARE_FILES
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(OSError, ValueError):
            wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _say_where(server: Server, data: Path) -> None:
    lines = []
    for kind, (host, _) in _places(server.settings).items():
        place = f"[{host}]" if ":" in host else host
        lines.append(f"{'listening' if kind == 'telnet' else kind} on {place}:{server.ports[kind]}")
    if is_loopback(host := server.settings.host):
        lines.append(f"To play: telnet {host} {server.ports['telnet']}")
        lines.append("Only this machine can connect. To let others in, add --host 0.0.0.0")
    print(*lines, f"The save and the logs are in {data}", sep="\n", flush=True)
    log.info("Started at %s, %s", server.moment, ", ".join(lines[: len(server.ports)]))
