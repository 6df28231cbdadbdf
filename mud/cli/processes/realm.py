"""Opens a realm, and runs it in a process of its own."""

import asyncio
import gc
import logging
import secrets
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from mud.cli.processes.launch import WANTS_RESTART, Launch, RealmFailed, RealmReady, StopRealm
from mud.cli.processes.signals import on_stop_signals
from mud.core.errors import MudError
from mud.link.calls import Handlers
from mud.link.codec import LINK_VERSION
from mud.link.control_messages import DIRECTORY, Hello, describe_mismatch
from mud.link.mesh import Bus, Mesh
from mud.link.process_link import ProcessLink
from mud.link.socket_carrier import link_over
from mud.server.cluster.peers import Peers
from mud.server.monitoring.logs import server_logs
from mud.server.server import Server
from mud.server.settings import Settings
from mud.server.tasks import describe_moment, public_message
from mud.sim.features import load_world
from mud.store.migrate import upgrade_undone_on_failure
from mud.store.paths import server_save
from mud.store.store import Store

log = logging.getLogger(__name__)

ROLL_CALL_SECONDS = 0.3  # For a directory that is already running to answer.


@asynccontextmanager
async def open_realm(settings: Settings, launch: Launch, bus: Bus | None = None) -> AsyncIterator[Server]:
    """Yield a realm that has yet to be `run`. What can be refused without touching its save is refused first."""
    peers = Peers(launch.realm, secrets.token_hex(8), Handlers(public_message))
    registry, catalog = load_world(settings.worlds, settings.plugins)
    async with AsyncExitStack() as stack:
        links = await stack.enter_async_context(AsyncExitStack())
        mesh = await links.enter_async_context(Mesh(bus, peers.handlers, peers.hello.node)) if bus else None
        if mesh and peers.is_directory and not launch.private_broker:
            await _refuse_a_second_directory(mesh)
        if mesh:
            mesh.keep_linked(lambda realm: realm < peers.number, peers.add)
        with upgrade_undone_on_failure(save := server_save(launch.data)):
            async with AsyncExitStack() as starting:
                store = await Store.open(save, durable=settings.durable, is_server=True)
                starting.push_async_callback(store.close)
                starting.enter_context(server_logs(launch.data, launch.verbose))
                server = Server(settings, store, registry, catalog, peers, launch.load_test)
                await server.prepare(launch.dead_node)
                stack.push_async_exit(starting.pop_all())
        stack.push_async_callback(links.aclose)  # First, so that no other realm asks for a record of a closed save.
        if mesh:
            mesh.announce(peers.hello, server.accept)
        yield server


async def run_realm(end: socket.socket) -> int:
    """Serve as the child at one end of a link, and return the exit status."""
    first_words: asyncio.Queue[object] = asyncio.Queue()

    def prepare(link: ProcessLink) -> None:
        link.on_message = lambda value, number: first_words.put_nowait(value)

    parent = await link_over(end, Handlers(), prepare)
    try:
        hello = await first_words.get()
        assert isinstance(hello, Hello)
        if hello.link_version != LINK_VERSION:
            raise MudError(describe_mismatch(hello.realm, LINK_VERSION, hello.link_version))
        launch = await first_words.get()
        assert isinstance(launch, Launch)
        return await _serve(launch, parent)
    except MudError as error:
        if parent.is_open:
            parent.send(RealmFailed(str(error)))
        else:
            print(error, file=sys.stderr)
        return 1
    finally:
        parent.close()
        await asyncio.sleep(0)


async def _serve(launch: Launch, parent: ProcessLink) -> int:
    settings = launch.read_settings()
    async with AsyncExitStack() as stack:
        bus = None
        if settings.broker.url:
            from mud.link.nats_bus import open_bus  # It needs the optional nats-py.

            settings.broker.check()
            waits = bool(launch.dead_node or launch.private_broker)
            bus = await stack.enter_async_context(open_bus(settings.broker, f"realm {launch.realm}", waits=waits))
        server = await stack.enter_async_context(open_realm(settings, launch, bus))
        server.parent = parent
        server.accept(parent)
        server.peers.handlers.listen(StopRealm, lambda notice: server.lifecycle.stop("stop"))
        parent.on_close.append(partial(server.lifecycle.stop, "restart"))
        on_stop_signals(partial(server.lifecycle.stop, "restart"))
        gc.freeze()  # What was made so far stays for good, so no collection need pause a tick to look at it.
        log.info("Realm %d started at %s", launch.realm, describe_moment(server.host))
        parent.send(RealmReady(server.peers.hello, settings.model_dump_json(exclude={"broker"})))
        await server.run()
    return WANTS_RESTART if server.lifecycle.kind == "restart" else 0


async def _refuse_a_second_directory(mesh: Mesh) -> None:
    await asyncio.sleep(ROLL_CALL_SECONDS)
    if DIRECTORY in mesh.heard:
        raise MudError(
            f"Realm {DIRECTORY} is refused: it is already running on this broker. To add to that server, use "
            "`mud realm` or `mud gateway`. To run another, give it another `subject` in [broker]."
        )
