"""An event loop and a database with no clock and no thread, so that a seed decides everything that happens."""

import asyncio
import selectors
from contextvars import ContextVar
from types import SimpleNamespace

from mud.store.database import Database

OWNER = ContextVar("owner", default=None)  # The simulated process whose code is running.


class VirtualLoop(asyncio.SelectorEventLoop):
    """A loop whose clock jumps to the next timer. It adds each task to the `tasks` of its `OWNER`."""

    def __init__(self):
        self.now = 0.0
        super().__init__(selector := selectors.SelectSelector())
        selector.select = self._skip
        self.set_task_factory(self._make_task)

    def time(self):
        return self.now

    def _skip(self, seconds):
        assert seconds is not None, "every task waits for another"
        self.now += seconds
        return []

    def _make_task(self, loop, coroutine, context=None):
        task = asyncio.Task(coroutine, loop=loop, context=context)
        if owner := (context.get(OWNER) if context else OWNER.get()):
            owner.tasks[task] = None
            task.add_done_callback(owner.tasks.pop)
        return task


class _WatchedConnection:
    """A connection that has its owner make each commit, and tells it what was written."""

    def __init__(self, connection, owner):
        self._connection, self._owner, self._statements = connection, owner, []

    def __getattr__(self, name):
        return getattr(self._connection, name)

    def execute(self, sql, values=()):
        if sql == "COMMIT":
            return self._owner.commit(self._statements, self._connection.commit)
        if sql.startswith("BEGIN"):
            self._statements = []
        self._statements.append((sql, values))
        return self._connection.execute(sql, values)


def use_virtual_time(monkeypatch):
    """Have the game loop read the event loop's clock, and each `Database` work on the event loop's thread."""

    async def connect(database):
        database._connection = _WatchedConnection(database._connector(), OWNER.get())
        return database

    async def execute(database, work):
        await OWNER.get().wait_for_disk()
        result = work()
        await OWNER.get().wait_for_disk()
        return result

    async def close(database):
        database._connection.close()
        database._connection = None

    def clock():
        return asyncio.get_running_loop().time()

    monkeypatch.setattr(Database, "__await__", lambda database: connect(database).__await__())
    monkeypatch.setattr(Database, "_execute", execute)
    monkeypatch.setattr(Database, "close", close)
    monkeypatch.setattr("mud.host.loop.time", SimpleNamespace(monotonic=clock, perf_counter=clock))
