"""`mud bench server --realms N`: one load on real servers of one realm and of N, with every process charged.

Parties of four explore and fight in live delves, in full screen, each player pressing two keys a second. The parties
are spread evenly over the realms. Nobody talks, logs in or changes realm while it is measured. There are three layouts:

- one realm, as plain `mud serve` runs it, which is the baseline;
- `mud serve --realms N`, whose gateway reaches its own realms without the broker;
- the same apart, as on several machines: every player comes through a `mud gateway` and so through the broker, and
  realm 1 holds no hero, so that what it uses is the directory's.
"""

import asyncio
import random
import re
import shutil
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

from mud.cli.benches.rigs.driver import KEY_SECONDS
from mud.cli.benches.rigs.processes import NEEDS_LINUX, cpu_seconds, family, has_proc, memory_mib, running_mud
from mud.cli.benches.rigs.terminal import SCREEN_OPENS, ScriptedTerminal
from mud.core.errors import MudError

PLAYERS, PARTY = 160, 4
KEYS = b"oo\t\t\t1hjkl"


def compare(realms: int, players: int, seconds: float) -> dict[str, Any]:
    if not has_proc():
        return dict(NEEDS_LINUX)
    if not shutil.which("nats-server"):
        raise MudError("This benchmark needs nats-server on the PATH. On Debian: apt install nats-server")
    parties = max(1, players // PARTY)
    one, several, apart = (
        asyncio.run(_measure(count, is_apart, parties, seconds))
        for count, is_apart in [(1, False), (realms, False), (realms, True)]
    )
    cost = "cpu_ms_per_player_second"
    busiest = max(cpu for name, cpu in several[cost].items() if name != "total")
    return {
        "players": parties * PARTY,
        "one_realm": one,
        f"{realms}_realms": several,
        f"{realms}_realms_apart": apart,
        "total_cpu_over_one_realm": round(several[cost]["total"] / one[cost]["total"], 2),
        "busiest_process_over_one_realm": round(busiest / one[cost]["realm 1"], 2),
    }


async def _measure(realms: int, is_apart: bool, parties: int, seconds: float) -> dict[str, Any]:
    async with _layout(realms, is_apart) as (port, processes):
        homes = range(2 if is_apart else 1, realms + 1)
        gathered = (_gather_party(port, n, homes[n % len(homes)] if realms > 1 else None) for n in range(parties))
        players = [player for party in await asyncio.gather(*gathered) for player in party]
        await asyncio.gather(*(player.ask("display screen", SCREEN_OPENS) for player in players))
        await asyncio.sleep(1)

        def counters() -> dict[str, float]:
            cpu = {name: cpu_seconds(pid) for name, pid in processes.items()}
            return cpu | {"time": perf_counter(), "packets": sum(player.packets for player in players)}

        before = counters()
        await asyncio.gather(*(_press_keys(player, random.Random(n), seconds) for n, player in enumerate(players)))
        used = {name: now - before[name] for name, now in counters().items()}
        mib = sum(map(memory_mib, processes.values()))
        for player in players:
            player.transport.close()
    played = used.pop("time") * len(players)
    frames = used.pop("packets") / played
    used["total"] = sum(used.values())
    return {
        "cpu_ms_per_player_second": {name: round(cpu * 1000 / played, 3) for name, cpu in used.items()},
        "frames_per_player_second": round(frames, 2),
        "mib": round(mib),
    }


@asynccontextmanager
async def _layout(realms: int, is_apart: bool) -> AsyncIterator[tuple[int, dict[str, int]]]:
    """Run a server. Yield the port for its players, and its processes by name."""
    async with AsyncExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        processes: dict[str, int] = {}
        options: list[object] = ["--port", 0, "--load-test"]
        if is_apart:
            processes["broker"], url = await stack.enter_async_context(_broker())
            options += ["--broker", url]
        serve = running_mud("serve", *options, "--seed", 1, "--realms", realms, "--data", data)
        parent, port = await stack.enter_async_context(serve)
        processes |= _children_by_name(parent)
        processes["idle gateway" if is_apart else "gateway"] = parent
        if is_apart:
            gateway = running_mud("gateway", *options, "--data", data / "gateway")
            processes["gateway"], port = await stack.enter_async_context(gateway)
        yield port, dict(sorted(processes.items()))


@asynccontextmanager
async def _broker() -> AsyncIterator[tuple[int, str]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(["nats-server", "-a", "127.0.0.1", "-p", str(port)], stderr=subprocess.PIPE) as process:
        try:
            if not any(b"Server is ready" in line for line in process.stderr or ()):
                raise MudError("nats-server did not start.")
            yield process.pid, f"nats://127.0.0.1:{port}"
        finally:
            process.kill()


def _children_by_name(parent: int) -> dict[str, int]:
    """Return a server's broker, and its realms, each of which is known by the save that it has open."""
    named = {}
    for pid in family(parent)[1:]:
        files = "\n".join(str(link.resolve()) for link in Path(f"/proc/{pid}/fd").iterdir())
        if Path(f"/proc/{pid}/comm").read_text() == "nats-server\n":
            named["broker"] = pid
        elif save := re.search(r"(?m)(?:/realms/(\d+))?/server\.db$", files):
            named[f"realm {save[1] or 1}"] = pid
    return named


async def _gather_party(port: int, number: int, realm: int | None) -> Sequence[ScriptedTerminal]:
    names = [f"bot{number:03}x{member}" for member in range(PARTY)]
    party = [await ScriptedTerminal.join(port, name, full_screen=False) for name in names]
    for player in party if realm else ():
        await player.ask(f"realm {realm}", f"in realm {realm}".encode())
    for player, name in zip(party[1:], names[1:], strict=True):
        await party[0].ask(f"invite {name}", name.encode())
        await player.ask(f"join {names[0]}", b"party")
    for player in party:
        await player.ask("delve", b"(depth 1)")
    for player in party:
        await player.ask("pace live", b"> ")
    return party


async def _press_keys(player: ScriptedTerminal, rng: random.Random, seconds: float) -> None:
    await asyncio.sleep(rng.random() * KEY_SECONDS)
    for _ in range(round(seconds / KEY_SECONDS)):
        player.transport.write(bytes([rng.choice(KEYS)]))
        await asyncio.sleep(KEY_SECONDS)
