"""Joins a server to a gateway, and runs the two: their ports, their signals, and the order in which they start.

Whatever can be refused without touching the data folder, such as a port in use, is refused first.
"""

import asyncio
import gc
import logging
import signal
import socket
import warnings
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from mud.core.errors import MudError
from mud.gateway.acceptor import Acceptor
from mud.gateway.certificate import Certificate
from mud.gateway.gateway import Gateway
from mud.gateway.sockets import bind, raise_open_file_limit
from mud.server.monitoring.logs import server_logs
from mud.server.monitoring.metrics import serve_metrics
from mud.server.server import Server
from mud.server.settings import Settings, is_loopback
from mud.server.tasks import describe_moment
from mud.sim.features import load_world
from mud.store.database import as_save_failed, atomic_write
from mud.store.paths import server_save
from mud.store.store import Store

log = logging.getLogger(__name__)

SSH_HOST_KEY = "ssh_host_key"


@asynccontextmanager
async def open_server(settings: Settings, data: Path, load_test: bool = False) -> AsyncIterator[Server]:
    """Yield a server that is listening, and has yet to be `run`."""
    if load_test:
        settings = settings.for_load_test()
    if settings.ssh and not find_spec("asyncssh"):
        raise MudError("SSH needs an extra package. Run: pip install asyncssh")
    certificate = Certificate(settings.tls.certificate, settings.tls.key) if settings.tls else None
    async with AsyncExitStack() as stack:
        sockets = {name: stack.enter_context(bind(*address)) for name, address in _addresses(settings).items()}
        registry, catalog = load_world(settings.worlds, settings.plugins)
        store = await Store.open(server_save(data), durable=settings.durable, is_server=True)
        stack.push_async_callback(store.close)
        stack.enter_context(server_logs(data))
        server = Server(settings, store, registry, catalog, load_test)
        server.status.ports = {name: listener.getsockname()[1] for name, listener in sockets.items()}
        await server.prepare()

        gateway = Gateway(server.sessions, settings.limits)
        stack.push_async_callback(gateway.close)
        gateway.listen_telnet(sockets["telnet"])
        if certificate:
            gateway.listen_telnet(sockets["TLS"], certificate)
        if settings.ssh:
            _listen_ssh(gateway, sockets["SSH"], data / SSH_HOST_KEY)
        if settings.metrics:
            answer = partial(serve_metrics, server.status, server.frames)
            stack.push_async_callback(Acceptor(sockets["metrics"], answer).close)
        yield server


async def serve(settings: Settings, data: Path, load_test: bool) -> None:
    """Run a server until a signal or an admin stops it."""
    async with open_server(settings, data, load_test) as server:
        _stop_on_signals(server)
        raise_open_file_limit(settings.limits.connections)
        gc.freeze()  # What was made so far stays for good, so no collection need pause a tick to look at it.
        _print_addresses(server, data)
        await server.run()


def _addresses(settings: Settings) -> dict[str, tuple[str, int]]:
    """Return the host and port of each listener that the settings ask for."""
    addresses = {"telnet": (settings.host, settings.port)}
    if settings.tls:
        addresses["TLS"] = settings.host, settings.tls.port
    if settings.ssh:
        addresses["SSH"] = settings.host, settings.ssh.port
    if settings.metrics:
        addresses["metrics"] = settings.metrics.host, settings.metrics.port
    return addresses


def _listen_ssh(gateway: Gateway, listener: socket.socket, host_key: Path) -> None:
    with warnings.catch_warnings(action="ignore"):  # Of old ciphers that asyncssh names and we don't use.
        from mud.gateway import ssh  # It needs the optional asyncssh.

    if not host_key.exists():  # It is made once and kept, since clients refuse a host whose key has changed.
        with as_save_failed(host_key), atomic_write(host_key) as new:
            ssh.write_new_host_key(new)
    gateway.listen_ssh(listener, host_key)


def _stop_on_signals(server: Server) -> None:
    loop = asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if not number or (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):  # Ignored under nohup.
            continue
        try:
            loop.add_signal_handler(number, server.stopping.set)
        except NotImplementedError:  # Windows.
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(server.stopping.set))


def _print_addresses(server: Server, data: Path) -> None:
    ports, lines = server.status.ports, []
    for name, (host, _) in _addresses(server.settings).items():
        shown_host = f"[{host}]" if ":" in host else host
        lines.append(f"{'listening' if name == 'telnet' else name} on {shown_host}:{ports[name]}")
    if is_loopback(host := server.settings.host):
        lines.append(f"To play: telnet {host} {ports['telnet']}")
        lines.append("Only this machine can connect. To let others in, add --host 0.0.0.0")
    print(*lines, f"The save and the logs are in {data}", sep="\n", flush=True)
    log.info("Started at %s, %s", describe_moment(server.host), ", ".join(lines[: len(ports)]))
