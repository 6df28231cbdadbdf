"""A tiny save, for tests of the file that need no game in it."""

import asyncio

from mud.sim.changes import ChangeSet, Row
from mud.store.store import Store

ROWS = [Row("zone/town", 7, "health", b'{"hp":3}'), Row("zone/town", 7, "name", '{"text":"Zoë"}'.encode())]


def changes(step, rows):
    return ChangeSet(step, 2**64 - step, (), rows, [])


def with_store(path, work, **options):
    async def run():
        store = await Store.open(path, **options)
        try:
            return await work(store)
        finally:
            await store.close()

    return asyncio.run(run())
