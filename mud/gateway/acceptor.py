"""Accepts the connections of one listening socket.

asyncio's own server is not used: on Windows it closes the listener for good when a peer resets during an accept
(CPython issue 93821).
"""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress

log = logging.getLogger(__name__)

ACCEPTS_AT_ONCE = 32  # Then other work gets a turn.
RETRY_SECONDS = 0.5  # After the system has refused an accept, as it does when it is out of file handles.


class Acceptor:
    """A task that hands each new socket to `serve`, until it is closed. No failed connection stops it."""

    def __init__(self, listener: socket.socket, serve: Callable[[socket.socket], Awaitable[object]]) -> None:
        listener.setblocking(False)
        self._listener, self._serve = listener, serve
        self._starting: set[asyncio.Task[None]] = set()
        self._task = asyncio.create_task(self._accept_forever())

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
        self._listener.close()

    async def _accept_forever(self) -> None:
        while True:
            for _ in range(ACCEPTS_AT_ONCE):
                await self._accept()
            await asyncio.sleep(0)

    async def _accept(self) -> None:
        try:
            connection, _ = await asyncio.get_running_loop().sock_accept(self._listener)
        except ConnectionError:
            return  # The peer gave up first.
        except OSError as error:
            log.warning("A connection could not be accepted: %s", error)
            await asyncio.sleep(RETRY_SECONDS)
            return
        self._starting.add(task := asyncio.create_task(self._start(connection)))
        task.add_done_callback(self._starting.discard)

    async def _start(self, connection: socket.socket) -> None:
        with suppress(OSError):  # The peer has gone already.
            await self._serve(connection)
