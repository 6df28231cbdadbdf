"""`mud bench bystander`: how long one player waits for an answer while another floods the server.

A real `mud serve` runs in its own process, with saving on, and with `--load-test`, which lifts the limits on rates and
leaves only the budget of work. A hundred players stand in the town in line mode. One of them asks `where` 20 times a
second. Each flood comes from a new client, which repeats one piece of input 20 times a second and reads all that it is
sent. The baseline has no flood. Nobody fights, and passwords are hashed cheaply.
"""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from statistics import median
from time import perf_counter
from typing import NamedTuple

from mud.cli.benches.rigs.driver import TERMINAL_OPENING
from mud.cli.benches.rigs.processes import running_mud
from mud.core.errors import MudError
from mud.gateway.sockets import raise_open_file_limit
from mud.gateway.telnet import wire

SECONDS, INTERVAL, MAX_WAIT = 3, 0.05, 60


class Flood(NamedTuple):
    """What one client sends: `setup` once, and then `repeated`."""

    repeated: bytes
    setup: bytes = b""
    full_screen: bool = False


def _line_of(command: bytes) -> bytes:
    return b";".join([command] * (990 // (len(command) + 1))) + b"\n"


def _resize(width: int, height: int) -> bytes:
    return wire.subnegotiation(wire.NAWS, width.to_bytes(2) + height.to_bytes(2))


FLOODS = {
    "baseline_no_flood": Flood(b""),
    "aliases_of_who": Flood(b"w;" * 400 + b"\n", b"alias w " + b"who;" * 50 + b"\n"),
    "long_answers": Flood(_line_of(b"help;map all;look;skills")),
    "shouting": Flood(b"chat " + b"la " * 130 + b"\n"),
    "unknown_words": Flood(_line_of(b"xyzzyplugh")),
    "stairs": Flood(_line_of(b"down;up")),
    "new_delves": Flood(b"delve new\nup\n"),
    "solo_run": Flood(_line_of(b"down;up"), b"solo 1\n"),
    "new_solo_runs": Flood(b"solo\ndown\nsolo abandon\n"),
    "menus_and_resizing": Flood(b"?\x1bi\x1bm\x1b" * 8 + _resize(250, 100) + _resize(249, 99), full_screen=True),
}


def run(players: int = 100) -> dict[str, object]:
    raise_open_file_limit(players)
    with tempfile.TemporaryDirectory() as data:
        return asyncio.run(_run(data, players))


def _close_all(clients: list["_Client"]) -> None:
    for client in clients:
        client.transport.close()


async def _run(data: str, players: int) -> dict[str, object]:
    clients: list[_Client] = []
    async with AsyncExitStack() as stack:
        stack.callback(_close_all, clients)
        _, port = await stack.enter_async_context(
            running_mud("serve", "--port", 0, "--seed", 1, "--load-test", "--data", data)
        )
        for number in range(players):
            clients.append(await _Client.join(port, f"bot{number}"))
        figures: dict[str, object] = {}
        for number, (name, flood) in enumerate(FLOODS.items()):
            clients.append(await _Client.join(port, f"flood{number}", full_screen=flood.full_screen))
            figures[name] = await _measure(clients[0], clients[-1], flood)
        return figures


async def _measure(bystander: "_Client", flooder: "_Client", flood: Flood) -> dict[str, object]:
    async def keep_flooding() -> None:
        flooder.transport.write(flood.setup)
        while not flooder.transport.is_closing():
            flooder.transport.write(flood.repeated)
            await asyncio.sleep(INTERVAL)

    flooding, waits, end = asyncio.create_task(keep_flooding()), [], perf_counter() + SECONDS
    while (began := perf_counter()) < end:
        await bystander.ask(b"where\n", b"You are at")
        waits.append(1000 * (perf_counter() - began))
        await asyncio.sleep(INTERVAL)
    flooding.cancel()
    was_dropped = flooder.transport.is_closing()
    flooder.transport.abort()
    return {"median_ms": round(median(waits), 1), "worst_ms": round(max(waits), 1), "flooder_dropped": was_dropped}


class _Client(asyncio.Protocol):
    """A player who reads all that comes, and can wait for one answer."""

    def __init__(self) -> None:
        self.transport: asyncio.Transport
        self._wanted = self._tail = b""
        self._answered = asyncio.Event()

    @classmethod
    async def join(cls, port: int, name: str, *, full_screen: bool = False) -> "_Client":
        transport, client = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        client.transport = transport
        login = f"create {name} bench-password\n".encode()
        await (client.ask(TERMINAL_OPENING + login, b"@") if full_screen else client.ask(login, b"Exits:"))
        return client

    async def ask(self, data: bytes, answer: bytes) -> None:
        self._wanted, self._tail = answer, b""
        self._answered.clear()
        self.transport.write(data)
        try:
            await asyncio.wait_for(self._answered.wait(), MAX_WAIT)
        except TimeoutError:
            raise MudError(f"The server gave no answer in {MAX_WAIT} seconds.") from None

    def data_received(self, data: bytes) -> None:
        if self._wanted and self._wanted in self._tail + data:
            self._wanted = b""
            self._answered.set()
        self._tail = data[-len(self._wanted) :]
