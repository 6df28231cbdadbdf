"""A gateway and a realm in one process, joined by a real link, for tests that look inside them."""

import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from mud.cli.processes.launch import Launch
from mud.cli.processes.realm import open_realm
from mud.gateway.gateway import Gateway
from mud.link.calls import Handlers
from mud.link.socket_carrier import link_over
from mud.server.server import Server
from mud.server.settings import Settings


@asynccontextmanager
async def open_server(settings: Settings, data: Path, load_test: bool = False) -> AsyncIterator[tuple[Server, Gateway]]:
    """Yield a realm that has yet to be `run`, and a gateway that is listening."""
    settings = settings.for_load_test() if load_test else settings
    gateway = Gateway(settings, data)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(gateway.close)
        gateway.bind()
        server = await stack.enter_async_context(open_realm(settings, Launch(data, load_test=load_test)))
        await join_by_sockets(server, gateway)
        await gateway.listen()
        yield server, gateway


async def join_by_sockets(server: Server, gateway: Gateway) -> None:
    realm_end, gateway_end = socket.socketpair()
    server.parent = await link_over(realm_end, server.peers.handlers, server.accept)
    await link_over(gateway_end, Handlers(), lambda link: gateway.router.add_realm(link, server.peers.hello))
