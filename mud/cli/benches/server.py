"""`mud bench server`: a real server, with saving on, and full-screen players who are driven from another process.

Each first floor is kept at 10 heroes and 30 goblins. Each player presses a random direction twice a second, which
strikes a goblin if one is there. Nobody uses an ability or an item, talks or takes the stairs, and the hurt are healed.
The wait from key to screen ends when the client has the frame that follows the first step after its key was read.

With `--realms`, it runs the different load of `rigs/realm_layouts.py`.
"""

import asyncio
import gc
import json
import logging
import math
import random
import socket
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from mud.cli.benches.rigs import bare_crowd, driver, gateway_process, realm_layouts
from mud.cli.processes.launch import Launch
from mud.cli.processes.realm import open_realm
from mud.core.component import Entity
from mud.core.errors import MudError
from mud.core.memory import resident_bytes
from mud.gateway.sockets import raise_open_file_limit
from mud.grid.geometry import Cell
from mud.link.socket_carrier import link_over
from mud.link.values import ClientInput
from mud.rules.areas import find_floor
from mud.rules.combat.health import Health, alive
from mud.rules.heroes import heroes
from mud.rules.kinds import kind_of
from mud.rules.movement.travel import Destination
from mud.rules.space import Position, is_free, near
from mud.rules.zone import Zone
from mud.server.frontend.remote import RemoteFrontend, frontend_of
from mud.server.server import Server
from mud.server.settings import Backups, Settings
from mud.server.tasks import between_steps
from mud.sim.delves import OpenDelve, delves
from mud.sim.directives import Send, SetPace
from mud.sim.features import load_world
from mud.sim.staging import Affect, Conjure

PLAYERS = 500
HEROES, MONSTERS, MONSTER = 10, 30, "goblin"
KEEP_SECONDS, SETTLE_SECONDS, LOGIN_SECONDS = 0.25, 3, 120
_Usage = Callable[[], Awaitable[tuple[float, int]]]  # CPU seconds, and bytes of memory.
_HEAL = json.dumps({"do": "heal", "percent": 100})


def run(players: int = 0, seconds: float = 15, in_town: bool = False, realms: int = 1) -> dict[str, Any]:
    if sys.platform == "win32":
        return {"not_measured": "this benchmark passes a socket to a child as POSIX does"}
    players = players or (PLAYERS if realms == 1 else realm_layouts.PLAYERS)
    raise_open_file_limit(players)
    if realms > 1:
        return realm_layouts.compare(realms, players, seconds)
    logging.disable(logging.INFO)
    try:
        with tempfile.TemporaryDirectory() as data:
            figures = asyncio.run(_run(Path(data), players, seconds, in_town))
            floors = math.ceil(players / HEROES)
            crowd = (1, min(players, bare_crowd.MAX_BODIES), 0) if in_town else (floors, HEROES, MONSTERS)
            bare = bare_crowd.cpu_ms_per_tick(load_world()[1], Path(data), *crowd)
            return figures | {"baseline_cpu_ms_per_tick": round(bare, 2)}
    finally:
        logging.disable(logging.NOTSET)


async def _run(data: Path, players: int, seconds: float, in_town: bool) -> dict[str, Any]:
    settings = Settings(seed=1, backups=Backups(keep=0)).for_load_test()
    async with open_realm(settings, Launch(data, load_test=True)) as server, _gateway_for(server) as (port, usage):
        gc.freeze()
        running, (_, idle_bytes) = asyncio.create_task(server.run()), await usage()
        arguments = ("-m", driver.__name__, str(port), str(players))
        pipe = asyncio.subprocess.PIPE
        clients = await asyncio.create_subprocess_exec(sys.executable, *arguments, stdin=pipe, stdout=pipe)
        assert clients.stdin
        try:
            keeper = _LoadKeeper(server, in_town)
            deadline = time.monotonic() + LOGIN_SECONDS
            while await keeper.keep(KEEP_SECONDS) < players:
                if time.monotonic() > deadline:
                    raise MudError(f"This machine did not seat {players} players in time. Try fewer, with --players.")
            await keeper.keep(min(SETTLE_SECONDS, seconds))
            clients.stdin.write(b"\n")
            figures = await _measure(server, keeper, seconds, usage)
            figures["kib_per_player"] = round(((await usage())[1] - idle_bytes) / 1024 / players)
        finally:
            clients.stdin.close()
            printed, _ = await clients.communicate()
            server.lifecycle.stop("stop")
            await running
    waits = sorted(json.loads(printed))
    at = {name: round(waits[len(waits) * share // 100] * 1000, 1) for name, share in [("p50_ms", 50), ("p99_ms", 99)]}
    return figures | at | {"keys": len(waits), "idle_mib": round(idle_bytes / 2**20)}


@asynccontextmanager
async def _gateway_for(server: Server) -> AsyncIterator[tuple[int, _Usage]]:
    """Run a gateway in its own process. Yield its port, and a way to ask what it and this process have used."""
    ours, theirs = socket.socketpair()
    with theirs:
        arguments, pipe = ("-m", gateway_process.__name__, str(theirs.fileno())), asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            sys.executable, *arguments, stdin=pipe, stdout=pipe, pass_fds=[theirs.fileno()]
        )
    questions, answers = process.stdin, process.stdout
    assert questions and answers

    async def usage() -> tuple[float, int]:
        questions.write(b"\n")
        seconds, memory = (await answers.readline()).split()
        return float(seconds) + time.process_time(), int(memory) + resident_bytes()

    try:
        await link_over(ours, server.peers.handlers, server.accept)
        yield int(await answers.readline()), usage
    finally:
        questions.close()
        await process.wait()


async def _measure(server: Server, keeper: "_LoadKeeper", seconds: float, usage: _Usage) -> dict[str, Any]:
    async def counters() -> list[float]:
        return [(await usage())[0], time.process_time(), time.monotonic(), server.host.sim.steps, server.frames.painted]

    before = await counters()
    await keeper.keep(seconds)
    cpu, realm_cpu, elapsed, ticks, painted = (now - then for now, then in zip(await counters(), before, strict=True))
    await between_steps(server.host)
    zones = server.host.sim.awake_zones()
    return {
        "players": sum(frontend_of(player).full_screen for player in server.host.players.values()),
        "zones": len(zones),
        "monsters": sum(map(_monsters, zones)),
        "beside_a_goblin_at_the_end": sum(map(_heroes_beside_monsters, zones)),
        "ticks_per_second": round(ticks / elapsed, 1),
        "cpu_ms_per_tick": round(cpu / ticks * 1000, 2),
        "of_which_the_gateway": round((cpu - realm_cpu) / ticks * 1000, 2),
        "frames_per_tick": round(painted / ticks, 1),
        "faults": server.status.faults,
    }


class _LoadKeeper:
    """Puts the heroes on their floors, and heals them and adds monsters so that the load stays steady."""

    def __init__(self, server: Server, in_town: bool) -> None:
        self._server, self._host, self._in_town = server, server.host, in_town
        self._random = random.Random(1)
        self._markers: dict[str, _AnswerMarker] = {}
        self._pressed: list[_AnswerMarker] = []
        self._opened: set[str] = set()
        self._host.after_step.insert(0, lambda step: self._answer())

    async def keep(self, seconds: float) -> int:
        """Keep the load up for this long. Return how many heroes are where they should be."""
        end, placed = time.monotonic() + seconds, 0
        while time.monotonic() < end:
            await asyncio.sleep(KEEP_SECONDS)
            await between_steps(self._host)
            floors = {delve.owner: id for id, delve in delves(self._host.sim).items()}
            placed = sum(self._place(key, floors) for key in self._host.players)
            for zone in self._host.sim.awake_zones():
                self._stock(zone)
        return placed

    def _place(self, key: str, floors: dict[str, str]) -> bool:
        host, leader = self._host, f"bot{int(key.removeprefix('bot')) // HEROES * HEROES}"
        if not (here := host.sim.find_hero(key)):
            return False
        zone, hero = here
        if key not in self._markers:
            self._markers[key] = _AnswerMarker(frontend_of(host.players[key]), self._pressed.append)
            if self._in_town:
                host.order(key, Send(Destination(zone.place.address, self._free_cell(zone))))
        if self._in_town or not zone.place.safe:
            if (health := zone.need(hero, Health)).current * 2 < health.maximum:
                host.order("", Affect(hero, _HEAL, zone.scope))
            return True
        if key == leader and key not in self._opened:
            self._opened.add(key)
            host.order(key, OpenDelve(key, chosen=False))
        elif (there := host.sim.find_hero(leader)) and not there[0].place.safe:
            host.order(key, Send(Destination(there[0].place.address, self._free_cell(there[0]))))
        elif leader in floors:
            host.order(key, Send(Destination(find_floor(zone.catalog, None, 1).address(floors[leader]))))
        return False

    def _stock(self, zone: Zone) -> None:
        if zone.place.safe:
            return
        if not zone.place.live:
            self._host.order("", SetPace(zone.place.address.instance, live=True))
        for _ in range(MONSTERS - _monsters(zone)):
            self._host.order("", Conjure(MONSTER, self._free_cell(zone), zone.scope))

    def _free_cell(self, zone: Zone) -> Cell:
        while True:
            cell = self._random.randrange(zone.ground.width), self._random.randrange(zone.ground.height)
            if is_free(zone, cell):
                return cell

    def _answer(self) -> None:
        for marker in self._pressed:
            self._server.frames.request_urgently(marker)
        self._pressed.clear()


class _AnswerMarker:
    """A marker that queues behind a player's frame, and then tells the client that its key has been answered."""

    def __init__(self, frontend: RemoteFrontend, on_press: Callable[["_AnswerMarker"], None]) -> None:
        self._client, handle_input = frontend.client, frontend.handle_input

        def timed(typed: ClientInput) -> None:
            handle_input(typed)
            on_press(self)

        frontend.handle_input = timed  # type: ignore[method-assign]

    def paint(self) -> None:
        self._client.send_verbatim(driver.ANSWERED.decode())


def _monsters(zone: Zone) -> int:
    return sum(_is_monster(zone, entity) for entity in zone.entities.query(Health))


def _heroes_beside_monsters(zone: Zone) -> int:
    cells = (zone.need(hero, Position).cell for hero in heroes(zone))
    return sum(any(_is_monster(zone, other) for other in near(zone, cell, 1)) for cell in cells)


def _is_monster(zone: Zone, entity: Entity) -> bool:
    return alive(zone, entity) and (kind := kind_of(zone, entity)) is not None and kind.section == "monster"
