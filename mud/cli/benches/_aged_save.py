"""Makes the save of a server that many heroes have played on and left."""

from pathlib import Path

from mud.host.game_host import GameHost
from mud.host.loop import GameLoop
from mud.sim.delves import OpenDelve
from mud.sim.directives import Begin, Join, Leave
from mud.sim.features import load_world
from mud.sim.simulation import Simulation
from mud.store.store import Store


async def fill_with_offline_heroes(save: Path, heroes: int) -> None:
    """Make a save with the accounts and heroes `hero0`, `hero1` and so on. Every tenth has left a delve asleep."""
    store = await Store.open(save, is_server=True)
    host = GameHost(Simulation(*load_world(), isolates_faults=True))
    loop = GameLoop(host, store)
    try:
        host.order("", Begin("1", live=True, shared=True))
        await loop.step()
        for number in range(heroes):
            key = f"hero{number}"
            await store.records.put("accounts", key, {"name": key, "password": "x" * 100})
            delve = [OpenDelve(key, chosen=False)] if number % 10 == 0 else []
            for command in (Join(key, ""), *delve, Leave()):
                host.order(key, command)
                await loop.step()
                await loop.step()  # A traveller arrives in the next.
    finally:
        await store.close()
