"""A lock for each key, which exists only while it is held or awaited."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class KeyLocks:
    """Lets one thing at a time be done for each key."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._running: set[asyncio.Task[Any]] = set()

    def __getitem__(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    async def run(self, key: str, work: Callable[[], Awaitable[T]]) -> T:
        """Do some work under a key's lock. Once begun it is finished, even if the caller is cancelled."""
        lock = self[key]

        def finished(task: asyncio.Task[T]) -> None:
            lock.release()
            self._running.discard(task)
            if not task.cancelled():
                task.exception()  # Its caller may have gone.

        await lock.acquire()
        self._running.add(task := asyncio.ensure_future(work()))
        task.add_done_callback(finished)
        return await asyncio.shield(task)
