"""`mud bench restart`: how long players wait for the world to come back, after `restart now` and after a kill.

A real `mud serve` has telnet players in the town, half of them in full screen. A wait ends when the last of them has
been shown that they are back. The baseline is a cold start on the same save, until it says that it is listening, with
nobody logged in. Each figure is a median.
"""

import asyncio
import os
import tempfile
from collections.abc import Callable
from statistics import median
from time import perf_counter

from mud.cli.benches.rigs.processes import NEEDS_LINUX, children, has_proc, running_mud
from mud.cli.benches.rigs.terminal import ScriptedTerminal

ROUNDS = 5
BACK = b"you are where you were"


def run(players: int = 50) -> dict[str, object]:
    if not has_proc():
        return dict(NEEDS_LINUX)
    with tempfile.TemporaryDirectory() as data:
        return asyncio.run(_run(data, players))


async def _run(data: str, count: int) -> dict[str, object]:
    serve = ("serve", "--port", 0, "--seed", 1, "--load-test", "--data", data)
    async with running_mud(*serve) as (pid, port):
        players = [await ScriptedTerminal.join(port, f"bot{n}", full_screen=n % 2 == 1) for n in range(count)]
        async with running_mud("account", "role", "bot0", "admin", "--data", data):
            await players[0].expect(b"Your role is now")
        restarts = [await _wait(players, lambda: players[0].transport.write(b"restart now\r\n")) for _ in range(ROUNDS)]
        kills = [await _wait(players, lambda: os.kill(children(pid)[0], 9)) for _ in range(ROUNDS)]
    for player in players:
        player.transport.close()
    starts = []
    for _ in range(ROUNDS):
        began = perf_counter()
        async with running_mud(*serve):
            starts.append(perf_counter() - began)
    seconds = {"restart": median(restarts), "kill": median(kills), "baseline_cold_start": median(starts)}
    ratios = {f"{name}_over_cold_start": round(seconds[name] / median(starts), 2) for name in ("restart", "kill")}
    return {"players": count, **{f"{name}_seconds": round(each, 2) for name, each in seconds.items()}, **ratios}


async def _wait(players: list[ScriptedTerminal], interrupt: Callable[[], None]) -> float:
    await asyncio.sleep(0.5)
    for player in players:
        player.forget()
    began = perf_counter()
    interrupt()
    await asyncio.gather(*(player.expect(BACK) for player in players))
    return perf_counter() - began
