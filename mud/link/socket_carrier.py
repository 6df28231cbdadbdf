"""Carries a link over one of a pair of sockets. The pair has no name and no port, so no other process can reach it."""

import asyncio
import socket
from collections.abc import Callable
from typing import cast

from mud.link.calls import Handlers
from mud.link.process_link import ProcessLink

READ_BYTES = 64 * 1024
CLOSING_SECONDS = 5  # For the last messages to be read.


async def link_over(end: socket.socket, handlers: Handlers, prepare: Callable[[ProcessLink], None]) -> ProcessLink:
    """Return a link over a connected socket. `prepare` is given it first, before any message can come."""
    loop = asyncio.get_running_loop()
    _, protocol = await loop.connect_accepted_socket(lambda: _LinkProtocol(handlers, prepare), end)
    return protocol.link


class _LinkProtocol(asyncio.BufferedProtocol):
    link: ProcessLink

    def __init__(self, handlers: Handlers, prepare: Callable[[ProcessLink], None]) -> None:
        self._handlers, self._prepare = handlers, prepare
        self._buffer = memoryview(bytearray(READ_BYTES))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        stream = cast(asyncio.Transport, transport)

        def abort_if_unread() -> None:
            if stream.get_write_buffer_size():
                stream.abort()

        def on_close() -> None:
            asyncio.get_running_loop().call_later(CLOSING_SECONDS, abort_if_unread)

        self.link = ProcessLink(stream, self._handlers)
        self.link.on_close.append(on_close)
        self._prepare(self.link)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.link.receive(bytes(self._buffer[:nbytes]))

    def connection_lost(self, exc: Exception | None) -> None:
        self.link.close()
