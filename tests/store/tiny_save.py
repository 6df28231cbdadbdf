"""A tiny save, for tests of the file that need no game in it."""

import asyncio

from mud.sim.changes import ChangeSet, Row, hash_of
from mud.store.rows import read_all
from mud.store.store import Store

ROWS = [Row("zone/town", 7, "health", b'{"hp":3}'), Row("zone/town", 7, "name", '{"text":"Zoë"}'.encode())]


def changes(step, rows):
    return ChangeSet(step, 2**64 - step, (), rows, [])


async def commit(store, step, rows):
    """Commit a step with its true hashes, as a save that is to pass verification needs."""
    after = {row[:3]: row for row in [*await store.database.call(read_all), *rows]}.values()
    scopes = {scope: hash_of(row for row in after if row.scope == scope) for scope in {row.scope for row in rows}}
    await store.commit(ChangeSet(step, hash_of(after), (), rows, [], scopes))


def with_store(path, work, **options):
    async def run():
        store = await Store.open(path, **options)
        try:
            return await work(store)
        finally:
            await store.close()

    return asyncio.run(run())
