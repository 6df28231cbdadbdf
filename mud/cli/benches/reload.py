"""`mud bench reload`: how long a server's game stands still for `reload`, as its offline heroes grow in number.

The real loop and save take changed packs between two steps, with some heroes online in the town. The baseline is the
same with nobody offline. An offline hero is reconciled when it returns, so that login is timed too, beside one that
has no change to catch up with. Reading the packs is left out, since the game plays on meanwhile; so are sockets.
"""

import asyncio
import tempfile
from collections.abc import Awaitable
from pathlib import Path
from statistics import median
from time import perf_counter

from mud.cli.benches.population import fill_with_offline_heroes
from mud.core.component import Command
from mud.host.game_host import GameHost
from mud.host.loop import GameLoop
from mud.sim.directives import Join, Leave
from mud.sim.features import load_world
from mud.sim.simulation import Simulation
from mud.store.paths import server_save
from mud.store.store import Store

OFFLINE = {"baseline_nobody_offline": 0, "200_offline": 200, "2000_offline": 2000}
ONLINE, RELOADS = 20, 5


def run() -> dict[str, object]:
    return {name: asyncio.run(measure(heroes)) for name, heroes in OFFLINE.items()}


async def measure(offline: int) -> dict[str, float]:
    """Return the median times on a save with this many offline heroes, beside the one that logs in."""
    with tempfile.TemporaryDirectory() as data:
        await fill_with_offline_heroes(save := server_save(Path(data)), offline + 1)
        store = await Store.open(save, is_server=True)
        try:
            sim = Simulation(*load_world(), store.step, store.hash, isolates_faults=True)
            return await _reload_and_log_in(GameLoop(GameHost(sim), store))
        finally:
            await store.close()


async def _reload_and_log_in(loop: GameLoop) -> dict[str, float]:
    for number in range(ONLINE):
        await _order(loop, f"online{number}", Join(f"online{number}", ""))
    times: dict[str, list[float]] = {"reload_ms": [], "first_login_after_ms": [], "second_login_after_ms": []}
    for number in range(RELOADS):
        changed = load_world(text=f'[item.bench_{number}]\nname = "pebble {number}"\nglyph = "*"')
        times["reload_ms"].append(await _milliseconds(loop.swap_content(*changed)))
        for login in ("first_login_after_ms", "second_login_after_ms"):
            times[login].append(await _milliseconds(_order(loop, "hero0", Join("hero0", ""))))
            await _order(loop, "hero0", Leave())
            loop.host.sim.drop_sleeping()
    return {name: round(median(each), 1) for name, each in times.items()}


async def _order(loop: GameLoop, key: str, command: Command) -> None:
    loop.host.order(key, command)
    await loop.step()
    await loop.step()  # A traveller arrives in the next.


async def _milliseconds(work: Awaitable[None]) -> float:
    began = perf_counter()
    await work
    return 1000 * (perf_counter() - began)
