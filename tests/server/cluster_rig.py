"""Several realms and a gateway on one thread of this process, joined by a broker that is only in memory."""

import asyncio
import threading
from collections import defaultdict
from contextlib import AsyncExitStack

from mud.cli.processes.launch import Launch
from mud.cli.processes.realm import open_realm
from mud.gateway.gateway import Gateway
from mud.link.calls import Handlers
from mud.link.mesh import Mesh
from mud.server.cluster.placement import HOMES
from mud.server.settings import Settings
from mud.server.tasks import between_steps
from tests.server.rig import TIMEOUT, ServerThread, eventually, hash_cheaply


class MemoryBus:
    """One process's connection to a broker, whose `subjects` all share. While it `is_cut`, nothing passes."""

    unsent_bytes = 0

    def __init__(self, subjects):
        self._subjects, self.is_cut = subjects, False

    def publish(self, subject, packet):
        for bus, receive in () if self.is_cut else self._subjects[subject]:
            if not bus.is_cut:
                asyncio.get_running_loop().call_soon(receive, packet)

    async def subscribe(self, subject, receive):
        self._subjects[subject].append((self, receive))


class ClusterThread(ServerThread):
    """A `ServerThread` with several realms, of which `server` is the first. A realm that stops stays stopped."""

    def __init__(self, data, realms=2, **settings):
        self.data, self.clients = data, []
        self.settings = Settings.model_validate({"port": 0, "seed": 1, "backups": {"keep": 0}} | settings)
        self.realms, self.buses, self._runs = {}, {}, {}
        self._subjects, self._stack = defaultdict(list), AsyncExitStack()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        try:
            self.run(self._open_gateway())
            for number in range(1, realms + 1):
                self.start_realm(number)
        except BaseException:
            self.stop()
            raise

    @property
    def server(self):
        return self.realms[1]

    def folder(self, number):
        return self.data if number == 1 else self.data / "realms" / str(number)

    def start_realm(self, number, data=None, **settings):
        """Start a realm, and wait until all who run can reach one another."""
        launch = Launch(data or self.folder(number), realm=number, private_broker=("", ""))
        self.run(self._start_realm(self.settings.model_copy(update=settings), launch))
        self.settle()

    def stop_realm(self, number, *, abruptly=False):
        """Stop a realm. If `abruptly`, nobody is told, as if it had been killed."""

        async def stop():
            self.buses[number].is_cut |= abruptly
            self.realms.pop(number).lifecycle.stop("restart")
            await self._runs.pop(number)

        self.run(stop())

    def settle(self):
        running = sorted(number for number in self.realms if not self.buses[number].is_cut)
        for number in running:
            eventually(lambda number=number: set(running) <= set(self.realms[number].peers.reachable))
            eventually(lambda number=number: self.router.nodes.get(number) == self.realms[number].peers.hello.node)

    def player(self, name, verb="create", role=None, realm=None, **options):
        """Return a client in line mode. A new hero is made in `realm`, if that is given."""
        if realm:
            self.run(self.server.records.put(HOMES, name.lower(), realm))
        return super().player(name, verb, role, **options)

    def realm_of(self, name):
        return next(realm for realm in self.realms.values() if name.lower() in realm.host.players)

    def call_in(self, number, action):
        async def call_between_steps():
            await between_steps(self.realms[number].host)
            return action(self.realms[number])

        return self.run(call_between_steps())

    def stop(self):
        for client in self.clients:
            client.socket.close()
        if self._thread.is_alive():
            for number in sorted(self.realms, reverse=True):
                self.stop_realm(number)
            self.run(self._stack.aclose())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join(TIMEOUT)
            self._loop.close()

    async def _open_gateway(self):
        self.gateway = Gateway(self.settings, self.data)
        self.router, self.buses["gateway"] = self.gateway.router, MemoryBus(self._subjects)
        self._stack.push_async_callback(self.gateway.close)
        self.gateway.bind()
        mesh = await self._stack.enter_async_context(Mesh(self.buses["gateway"], Handlers(), self.router.node))
        mesh.keep_linked(lambda realm: True, self.router.add_realm)
        await self.gateway.listen()
        self.port = self.router.ports["telnet"]

    async def _start_realm(self, settings, launch):
        stack, bus = AsyncExitStack(), MemoryBus(self._subjects)
        server = await stack.enter_async_context(open_realm(settings, launch, bus))
        hash_cheaply(server)

        async def run():
            async with stack:
                await server.run()

        self.realms[launch.realm], self.buses[launch.realm] = server, bus
        self._runs[launch.realm] = asyncio.create_task(run())
