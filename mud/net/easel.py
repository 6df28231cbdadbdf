"""When frames are painted: at most once a step for each player, and only while the game is as it was saved.

Frames take what the step leaves of a tick. Those that don't fit wait, first in line, for the next one. So a server
past its capacity drops frames, down to about one each in a second of game time, before it slows the world.
"""

import asyncio
import math
import time
from typing import Protocol

from mud.core.ticks import TICKS_PER_SECOND
from mud.host.loop import TICK_SECONDS, Loop

LEAST_SECONDS = TICK_SECONDS / 4  # For frames, however long the step took.
SPARE_SECONDS = TICK_SECONDS / 5  # For sending them, and for input.


class Sitter(Protocol):
    def paint(self) -> None: ...


class Easel:
    def __init__(self, loop: Loop) -> None:
        self.painted = self.skipped = 0
        self._loop, self._table = loop, loop.table
        self._waiting: dict[Sitter, None] = {}
        self._answering: dict[Sitter, None] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._ticking = False
        self._spent = 0.0
        loop.table.after_step.append(lambda step: self._after_step())

    def request(self, sitter: Sitter, delay: float = 0) -> None:
        self._waiting[sitter] = None
        if not self._timer:
            # While the world ticks, the next step will get there first.
            wait = 2 * TICK_SECONDS if self._ticking else delay
            self._timer = asyncio.get_running_loop().call_later(wait, self._table.soon, self._paint)

    def answer(self, sitter: Sitter) -> None:
        """For the frame after a key, which goes ahead of those that only show what others did."""
        self._answering[sitter] = None
        self.request(sitter)

    def _after_step(self) -> None:
        self._ticking = any(zone.place.live for zone in self._table.sim.awake_zones())
        # The last step's length includes its frames. What is left over is the best guess at this step's own cost.
        rest = self._loop.step_seconds[-1] - self._spent if self._loop.step_seconds else 0
        began = time.monotonic()
        self._paint(max(TICK_SECONDS - SPARE_SECONDS - rest, LEAST_SECONDS))
        self._spent = time.monotonic() - began

    def _paint(self, allowance: float = LEAST_SECONDS) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        line, answering, self._answering = list(self._waiting), self._answering, {}
        deadline, owed = time.monotonic() + allowance, line[: math.ceil(len(line) / TICKS_PER_SECOND)]
        order = list(dict.fromkeys([*owed, *answering, *line]))
        for done, sitter in enumerate(order):
            if done >= len(owed) and time.monotonic() > deadline:
                self.skipped += len(order) - done
                self._answering = {each: None for each in order[done:] if each in answering}
                self.request(sitter)
                break
            del self._waiting[sitter]
            sitter.paint()
