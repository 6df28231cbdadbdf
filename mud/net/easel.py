"""When frames are painted: at most once a step for each player, and only while the game is as it was saved.

Frames take what the step leaves of a tick. Those that don't fit wait, first in line, for the next one. So a server
past its capacity drops frames before it slows the world.
"""

import asyncio
import time
from typing import Protocol

from mud.host.loop import TICK_SECONDS
from mud.host.table import Table

LEAST_SECONDS = TICK_SECONDS / 4  # For frames, however long the step took.
SPARE_SECONDS = TICK_SECONDS / 5  # For sending them, and for input.


class Sitter(Protocol):
    def paint(self) -> None: ...


class Easel:
    def __init__(self, table: Table) -> None:
        self.painted = self.skipped = 0
        self._table = table
        self._waiting: dict[Sitter, None] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._ticking = False
        self._last_round = 0.0
        self._allowance = TICK_SECONDS
        table.after_step.append(lambda step: self._after_step())

    def request(self, sitter: Sitter, delay: float = 0) -> None:
        self._waiting[sitter] = None
        if not self._timer:
            # While the world ticks, the next step will get there first.
            wait = 2 * TICK_SECONDS if self._ticking else delay
            self._timer = asyncio.get_running_loop().call_later(wait, self._table.soon, self._paint)

    def _after_step(self) -> None:
        self._ticking = any(zone.place.live for zone in self._table.sim.awake_zones())
        now = time.monotonic()
        if self._ticking:
            late = now - self._last_round - TICK_SECONDS
            wanted = self._allowance - late / 2 if late > 0.002 else self._allowance + 0.001
            self._allowance = min(max(wanted, LEAST_SECONDS), TICK_SECONDS - SPARE_SECONDS)
        self._last_round = now
        self._paint()

    def _paint(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        deadline = time.monotonic() + self._allowance
        for sitter in list(self._waiting):
            if time.monotonic() > deadline:
                self.skipped += 1
                self.request(sitter)
            else:
                del self._waiting[sitter]
                sitter.paint()
