"""A scripted telnet player for benchmarks that see a server only from outside."""

import asyncio
from typing import cast

from mud.cli.benches.rigs.driver import TERMINAL_OPENING
from mud.core.errors import MudError
from mud.gateway.telnet import wire

ANSWER_SECONDS = 90
KEPT_BYTES = 64 * 1024
SCREEN_OPENS = b"\x1b[?1049h"


class ScriptedTerminal(asyncio.Protocol):
    """A client that says it is a terminal, keeps what it last heard, and counts what arrives."""

    def __init__(self) -> None:
        self.transport: asyncio.Transport
        self.packets = 0
        self._heard = b""
        self._arrived = asyncio.Event()

    @classmethod
    async def open(cls, port: int, *, full_screen: bool) -> "ScriptedTerminal":
        """Return a client that has yet to log in."""
        _, terminal = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        terminal.transport.write(TERMINAL_OPENING + (b"" if full_screen else b"lines\r\n"))
        return terminal

    @classmethod
    async def join(cls, port: int, name: str, *, full_screen: bool) -> "ScriptedTerminal":
        """Return a new hero's player, who is in the town."""
        terminal = await cls.open(port, full_screen=full_screen)
        await terminal.ask(f"create {name} bench-password", SCREEN_OPENS if full_screen else b"Exits:")
        return terminal

    async def ask(self, line: str, marker: bytes) -> None:
        self.forget()
        self.transport.write(f"{line}\r\n".encode())
        await self.expect(marker)

    def forget(self) -> None:
        self._heard = b""

    async def expect(self, marker: bytes) -> None:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                while marker not in self._heard:
                    self._arrived.clear()
                    await self._arrived.wait()
        except TimeoutError:
            raise MudError(f"The server did not send {marker!r}. It last sent {self._heard[-200:]!r}.") from None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self.packets += 1
        self._heard = self._heard[-KEPT_BYTES:] + data
        self._arrived.set()
        if wire.command(wire.WILL, wire.ECHO) in data:
            self.transport.write(wire.command(wire.DO, wire.SGA) + wire.command(wire.DO, wire.ECHO))
