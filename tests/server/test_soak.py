"""Honest players beside clients that flood, stall, send junk and vanish. It is all on loopback, and bounded."""

import asyncio
import random
import re
import socket
import struct
import time
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import pytest

from mud.gateway.telnet import wire
from tests.server.rig import PASSWORD, serving

# Every client here has the same address. The limits on each connection stay as they ship.
SETTINGS = """
[metrics]
port = 0
[limits]
connections_per_address = 1000
connections_per_address_per_minute = 100000
new_accounts_per_address_per_hour = 1000
"""
TERMINAL = wire.command(wire.WILL, wire.TTYPE) + wire.subnegotiation(wire.TTYPE, b"\0xterm-256color")
LINES = [*"nsew", "sw", "look", "explore", "attack", "down", "up", "rest", "inventory", "who", "map", "say hello"]
KEYS = [*"hjklyubn" * 3, *"o\t>.g", "i\x1b", "\x1b[A"]
ANSWER_SECONDS = 60


class Soak:
    def __init__(self, port, metrics_port):
        self.port, self.metrics_port = port, metrics_port
        self.done = Counter()

    async def login(self, name, opening=b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**24)
        try:
            writer.write(opening + f"{'connect' if self.done[name] else 'create'} {name} {PASSWORD}\r\n".encode())
            await asyncio.wait_for(reader.readuntil(b"@" if opening else b"Exits:"), ANSWER_SECONDS)
        except BaseException:
            writer.transport.abort()
            raise
        self.done[name] += 1
        return reader, writer

    async def play(self, number, seated, over):
        """Raises if it is dropped. Every other one is in full screen."""
        dice, in_full = random.Random(number), number % 2
        await asyncio.sleep(number * 0.05)
        reader, writer = await self.login(f"bot{number}", TERMINAL * in_full)
        seated.release()
        writer.write(b">" if in_full else b"down\r\n")
        while not over.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(dice.uniform(0.3, 1.7)):
                    while True:
                        assert await reader.read(65536), f"bot{number} was dropped"
            writer.write((dice.choice(KEYS) if in_full else dice.choice(LINES) + "\r\n").encode())
        writer.write(b"\x1b\x1b\x1b\rdisplay lines\r" if in_full else b"stop\r\nstatus\r\n")
        await asyncio.wait_for(reader.readuntil(b"Display: " if in_full else b"Uptime: "), ANSWER_SECONDS)
        writer.close()

    async def flood(self, dice):
        _, writer = await self.login("flooder")
        for _ in range(100):
            writer.write(dice.choice([b"look\n", b"say spam\n", b"x" * 50, wire.command(wire.DO, wire.MSSP)]) * 500)
            await writer.drain()
            await asyncio.sleep(0.01)
        return writer

    async def stall(self, dice):
        _, writer = await self.login("staller", TERMINAL)
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        writer.transport.pause_reading()
        for _ in range(900 if self.done["stall"] % 2 else 20):
            writer.write(b"\x0c")
            await writer.drain()
            await asyncio.sleep(0.1)
        return writer

    async def junk(self, dice):
        _, writer = await (
            self.login("junker") if dice.randrange(2) else asyncio.open_connection("127.0.0.1", self.port)
        )
        writer.write(dice.randbytes(dice.randrange(1, 20_000)))
        await asyncio.sleep(0.2)
        return writer

    async def vanish(self, dice):
        _, writer = await self.login("ghost", TERMINAL)
        writer.write(b">\x1b[")
        await asyncio.sleep(dice.random())
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        return writer

    async def misbehave(self, way):
        dice = random.Random(way.__name__)
        while True:
            with suppress(OSError, asyncio.IncompleteReadError):
                (await way(dice)).transport.abort()
            self.done[way.__name__] += 1
            await asyncio.sleep(0.5)

    async def metrics(self):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.metrics_port)
        writer.write(b"GET /metrics HTTP/1.0\r\n\r\n")
        text = (await reader.read()).decode()
        writer.close()
        return {name: float(n) for name, n in re.findall(r"(?m)^(\S+) ([\d.e-]+)$", text)} | {"at": time.monotonic()}

    async def run(self, bots, seconds):
        """Gives the server's metrics at each tenth of the way."""
        seated, over = asyncio.Semaphore(0), asyncio.Event()
        ways = [self.flood, self.stall, self.junk, self.vanish]
        async with asyncio.timeout(seconds + 5 * ANSWER_SECONDS), asyncio.TaskGroup() as group:
            for number in range(bots):
                group.create_task(self.play(number, seated, over))
            for _ in range(bots):
                await seated.acquire()
            pests = [group.create_task(self.misbehave(way)) for way in ways]
            samples = [await self.metrics()]
            while len(samples) <= 10 or not all(self.done[way.__name__] for way in ways):
                await asyncio.sleep(seconds / 10)
                samples.append(await self.metrics())
            over.set()
            for pest in pests:
                pest.cancel()
        return samples


def soak(folder, bots, seconds):
    (folder / "server.toml").write_text(SETTINGS)
    with serving(folder / "data", "--seed", 1, "--config", folder / "server.toml") as process:
        metrics_port = int(process.stdout.readline().rpartition(":")[2])
        samples = asyncio.run(Soak(process.port, metrics_port).run(bots, seconds))
    assert "Traceback" not in (folder / "data" / "server.log").read_text(encoding="utf-8")
    assert samples[-1]['gloamdeep_connections_total{fate="dropped"}'] > 0
    assert samples[-1]["gloamdeep_open_connections"] <= bots + 10
    return samples


@pytest.mark.slow
def test_no_honest_player_is_dropped(tmp_path):
    soak(tmp_path, bots=12, seconds=3)


@pytest.mark.soak
def test_for_ten_minutes_memory_levels_off_and_the_tick_keeps_time(tmp_path):
    samples = soak(tmp_path, bots=200, seconds=600)
    memory = [round(sample["process_resident_memory_bytes"] / 2**20) for sample in samples]
    ticks, cpu = (
        [round((after[name] - before[name]) / (after["at"] - before["at"]), 2) for before, after in pairwise(samples)]
        for name in ("gloamdeep_steps_total", "process_cpu_seconds_total")
    )
    print(f"MiB each minute: {memory}\nTicks a second: {ticks}\nShare of a core: {cpu}")
    assert memory[-1] <= memory[5] * 1.1
    assert min(ticks) >= 19.5
