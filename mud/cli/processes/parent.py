"""The process that a host starts: a gateway, the parent of some realms, or both.

A gateway reaches its own children over their private sockets, and any other realm through the broker. So its players
cost the broker nothing, and play on without it. What can be refused without touching the data folder, such as a port in
use, is refused first.
"""

import asyncio
import gc
import logging
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from mud.cli.processes.broker import PrivateBroker
from mud.cli.processes.launch import Launch, RealmReady
from mud.cli.processes.signals import on_stop_signals
from mud.cli.processes.supervisor import Supervisor
from mud.core.errors import MudError
from mud.gateway.gateway import Gateway, addresses
from mud.link.calls import Handlers
from mud.link.control_messages import DIRECTORY
from mud.link.mesh import Mesh
from mud.link.process_link import ProcessLink
from mud.link.settings import GatewaySettings, is_loopback
from mud.server.monitoring.logs import server_logs

log = logging.getLogger(__name__)


def run_parent(launch: Launch, realms: dict[int, Path], *, has_gateway: bool) -> None:
    """Run until a signal or an admin stops the server. `realms` gives the data folder of each to run here."""
    launch = replace(launch, verbose=bool(sys.stderr and sys.stderr.isatty()))
    if status := asyncio.run(_Parent(launch, realms, has_gateway).run()):
        sys.exit(status)


class _Parent:
    def __init__(self, launch: Launch, realms: dict[int, Path], has_gateway: bool) -> None:
        self._settings = settings = launch.read_settings()
        self._broker = PrivateBroker() if len(realms) > 1 and not settings.broker.url else None
        if (settings.broker.url or self._broker) and not find_spec("nats"):
            raise MudError("More than one realm or gateway needs an extra package. Run: pip install nats-py")
        if settings.broker.url:
            settings.broker.check()
        elif DIRECTORY not in realms:
            raise MudError("Give the broker's address, with --broker or as `url` in [broker].")
        if self._broker:
            launch = replace(launch, private_broker=(self._broker.url, self._broker.secret))
        self._launch, self._realms = launch, realms
        self._gateway = Gateway(_gateway_settings(settings.model_dump_json()), launch.data) if has_gateway else None
        self._stopping = asyncio.Event()
        self._supervisors: dict[Supervisor, asyncio.Task[int]] = {}

    async def run(self) -> int:
        on_stop_signals(self._stopping.set)
        async with AsyncExitStack() as stack:
            if gateway := self._gateway:
                stack.push_async_callback(gateway.close)
                stack.callback(gateway.router.end_all, "The server is shutting down. All that you saw is saved.")
                gateway.bind()
            if self._broker:
                stack.push_async_callback(_cancel, asyncio.create_task(self._broker.run()))
            if gateway and self._settings.broker.url:
                await self._join_mesh(gateway, stack)
            stack.push_async_callback(self._stop_realms)
            # The directory comes first, since the others wait for it, and it is the likeliest to be refused.
            if await self._start_realms(list(self._realms)[:1]) and await self._start_realms(list(self._realms)[1:]):
                _make_folder(self._launch.data)
                stack.enter_context(server_logs(self._launch.data, self._launch.verbose))
                if gateway:
                    await gateway.listen()
                gc.freeze()
                self._print_addresses()
                await self._until(gateway.router.shut_down if gateway else self._stopping)
            return await self._stop_realms()

    async def _join_mesh(self, gateway: Gateway, stack: AsyncExitStack) -> None:
        from mud.link.nats_bus import open_bus  # It needs the optional nats-py.

        bus = await stack.enter_async_context(open_bus(self._settings.broker, "gateway"))
        mesh = await stack.enter_async_context(Mesh(bus, Handlers(), gateway.router.node))
        stack.callback(gateway.router.end_all, "This gateway is shutting down. All that you saw is saved.")
        mesh.keep_linked(lambda realm: realm not in self._realms, gateway.router.add_realm)

    async def _start_realms(self, numbers: Sequence[int]) -> bool:
        """Start some realms, and return whether they all became ready."""
        for number in numbers:
            launch = replace(self._launch, realm=number, data=self._realms[number])
            supervisor = Supervisor(launch, self._take_up, partial(self._explain_outage, number))
            self._supervisors[supervisor] = asyncio.create_task(supervisor.run())
        for supervisor in self._supervisors:
            await self._until(supervisor.started)
        return not self._stopping.is_set() and not any(task.done() for task in self._supervisors.values())

    async def _until(self, event: asyncio.Event) -> None:
        """Wait for an event, or until it is time to stop, or a realm has ended for good."""
        waits = [asyncio.create_task(each.wait()) for each in (event, self._stopping)]
        await asyncio.wait([*waits, *self._supervisors.values()], return_when=asyncio.FIRST_COMPLETED)
        for wait in waits:
            wait.cancel()

    async def _stop_realms(self) -> int:
        """Stop the realms, the directory last, since the others may have records to save. Return an exit status."""
        status = 0
        while self._supervisors:
            supervisor, task = self._supervisors.popitem()
            supervisor.stop()
            status = await task or status
        return status

    async def _take_up(self, link: ProcessLink, ready: RealmReady) -> None:
        if self._gateway and link.is_open:
            self._gateway.router.add_realm(link, ready.hello)
            if ready.hello.realm == DIRECTORY:
                await self._gateway.apply(_gateway_settings(ready.settings))

    def _explain_outage(self, realm: int, text: str) -> None:
        if self._gateway:
            self._gateway.router.explain_outage(realm, text)

    def _print_addresses(self) -> None:
        lines, data = [], self._launch.data
        if gateway := self._gateway:
            ports = gateway.router.ports
            for name, (host, _) in addresses(gateway.settings).items():
                shown_host = f"[{host}]" if ":" in host else host
                if name == "web":
                    shown_host = f"{'https' if gateway.settings.uses_https else 'http'}://{shown_host}"
                lines.append(f"{'listening' if name == 'telnet' else name} on {shown_host}:{ports[name]}")
            log.info("Started, %s", ", ".join(lines))
            if is_loopback(host := gateway.settings.host):
                lines.append(f"To play: telnet {host} {ports['telnet']}")
                lines.append("Only this machine can connect. To let others in, add --host 0.0.0.0")
        if self._realms.keys() - {DIRECTORY}:
            lines += [f"realm {number} is running" for number in self._realms]
        kept = "The save and the logs are" if self._realms else "The log is"
        print(*lines, f"{kept} in {data}", sep="\n", flush=True)


def _gateway_settings(json: str) -> GatewaySettings:
    return GatewaySettings.model_validate_json(json, extra="ignore")


def _make_folder(data: Path) -> None:
    try:
        data.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MudError(f"Cannot write to {data}: {error.strerror}. Choose another --data folder.") from None


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
