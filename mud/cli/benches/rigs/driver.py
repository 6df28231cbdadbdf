"""The players of the server benchmarks: a process of its own, which holds their sockets and presses their keys.

Its arguments are a loopback port and a count. A line on standard input starts the timing afresh. At the end of input
it prints the waits, in seconds, and exits.
"""

import asyncio
import json
import random
import sys
import time
from typing import cast

from mud.gateway.telnet import wire

SIZE = (100, 35)
KEY_SECONDS = 0.5
ANSWERED = b"\0"  # The benchmark's server sends it after the frame that answers a key.
TERMINAL_OPENING = b"".join(
    [
        *(wire.command(wire.WILL, option) for option in (wire.TTYPE, wire.NAWS)),
        wire.subnegotiation(wire.TTYPE, b"\0xterm-256color"),
        wire.subnegotiation(wire.NAWS, SIZE[0].to_bytes(2) + SIZE[1].to_bytes(2)),
    ]
)


class ScriptedClient(asyncio.Protocol):
    """A telnet client that makes a hero, presses keys, and times each answer."""

    def __init__(self, number: int, waits: list[float]) -> None:
        self._number, self._waits = number, waits
        self._random = random.Random(number)
        self._transport: asyncio.Transport
        self._tail = b""
        self.pressed: float | None = None  # When the oldest key that has no answer was sent.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.write(TERMINAL_OPENING + f"create bot{self._number} bench-password\r\n".encode())

    def data_received(self, data: bytes) -> None:
        data, self._tail = self._tail + data, data[-2:].replace(ANSWERED, b" ")
        if self.pressed and ANSWERED in data:
            self._waits.append(time.perf_counter() - self.pressed)
            self.pressed = None
        if wire.command(wire.WILL, wire.ECHO) in data:
            self._transport.write(wire.command(wire.DO, wire.SGA) + wire.command(wire.DO, wire.ECHO))
            asyncio.get_running_loop().call_later(self._random.random() * KEY_SECONDS, self._press)

    def _press(self) -> None:
        if not self._transport.is_closing():
            self.pressed = self.pressed or time.perf_counter()
            self._transport.write(bytes([self._random.choice(b"hjklyubn")]))
            asyncio.get_running_loop().call_later(KEY_SECONDS, self._press)


async def drive(port: int, count: int) -> None:
    loop, players = asyncio.get_running_loop(), []
    waits: list[float] = []
    for number in range(count):
        players.append(player := ScriptedClient(number, waits))
        await loop.create_connection(lambda: player, "127.0.0.1", port)
        await asyncio.sleep(0.02)
    while await asyncio.to_thread(sys.stdin.readline):
        waits.clear()
    # A key that is still unanswered has waited at least this long.
    late = [time.perf_counter() - player.pressed for player in players if player.pressed]
    print(json.dumps(waits + [wait for wait in late if wait > KEY_SECONDS]))


if __name__ == "__main__":
    asyncio.run(drive(int(sys.argv[1]), int(sys.argv[2])))
