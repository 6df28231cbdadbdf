"""A real host on a real save, stepped by hand."""

import asyncio
import functools
import sqlite3
from contextlib import asynccontextmanager, closing

from mud.host.game_host import GameHost
from mud.host.loop import GameLoop
from mud.sim.changes import hash_of
from mud.sim.directives import Begin
from mud.sim.simulation import Simulation
from mud.store.rows import read_all
from mud.store.store import Store
from tests.stage import Notebook, world

ROOM = ("#######", "#@....#", "#.....#", "#....>#", "#######")


def async_test(test):
    """Let pytest run an async test."""

    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(test(**fixtures))

    return run


class SavedHost:
    def __init__(self, store, toml, server, check_hash):
        self.store, self._check_hash = store, check_hash
        self.host = GameHost(Simulation(*world(toml), store.step, store.hash, isolates_faults=server))
        self.sim = self.host.sim
        self.loop = GameLoop(self.host, store)

    async def settle(self):
        for _ in range(1000):
            if not self.host.has_work():
                assert self.store.hash == self.sim.hash
                assert not self._check_hash or hash_of(await self.rows()) == self.store.hash
                return
            await self.loop.step()
        raise AssertionError("the game never came to rest")

    async def join(self, name, kind="tester"):
        player = self.host.add_player(name, kind, Notebook())
        await self.settle()
        return player

    async def order(self, key, *commands):
        for command in commands:
            self.host.order(key, command)
            await self.settle()

    async def rows(self):
        return await self.store.database.call(read_all)


@asynccontextmanager
async def saved_host(path, toml="", server=False, picture=ROOM, *, check_hash=True, **legend):
    """Open a save. Turn `check_hash` off if it has damage that the game has yet to read."""
    store = await Store.open(path, is_server=server)
    try:
        game = SavedHost(store, toml, server, check_hash)
        await game.loop.load()
        await store.start_recording(game.sim.registry, game.sim.catalog)
        if not game.sim.roster.begun:
            await game.order("", Begin("1", False, server, 1, picture, tuple(legend.items())))
        yield game
    finally:
        await store.close()


def edit(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        assert db.execute(statement, values).rowcount > 0
