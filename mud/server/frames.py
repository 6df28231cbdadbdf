"""When frames are painted: at most once a step for each player, and only while the game is as it was saved.

The answers to keys go first. Frames that only show what others did take what is left of the tick, and those that don't
fit wait, first in line, for the next one. So a server past its capacity drops frames, down to one each in a second of
game time, before it slows the world.
"""

import asyncio
import time
from itertools import takewhile
from typing import Protocol

from mud.core.ticks import TICKS_PER_SECOND
from mud.host.loop import TICK_SECONDS, GameLoop

ANSWER_SECONDS = TICK_SECONDS / 2  # For answers, however late the tick is. More would let fast typists slow the world.
SPARE_SECONDS = TICK_SECONDS / 5  # Left at the end of a tick, for sending and for input.


class Paintable(Protocol):
    def paint(self) -> None: ...


class FrameScheduler:
    def __init__(self, loop: GameLoop) -> None:
        self.painted = self.skipped = 0
        self._loop, self._host = loop, loop.host
        self._waiting: dict[Paintable, int] = {}  # Since which step, the longest first.
        self._answering: dict[Paintable, None] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._ticking = False
        loop.host.after_step.append(lambda step: self._after_step())

    def request(self, sitter: Paintable, delay: float = 0) -> None:
        self._waiting.setdefault(sitter, self._host.sim.steps)
        if not self._timer:
            # While the world ticks, the next step will get there first.
            wait = 2 * TICK_SECONDS if self._ticking else delay
            self._timer = asyncio.get_running_loop().call_later(wait, self._host.when_committed, self._between_steps)

    def answer(self, sitter: Paintable) -> None:
        """For the frame after a key."""
        self._answering[sitter] = None
        self.request(sitter)

    def _after_step(self) -> None:
        self._ticking = any(zone.place.live for zone in self._host.sim.awake_zones())
        self._paint(self._loop.due + TICK_SECONDS - SPARE_SECONDS)

    def _between_steps(self) -> None:
        self._paint(time.monotonic() + ANSWER_SECONDS)

    def _paint(self, until: float) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        line, overdue = dict(self._waiting), self._host.sim.steps - TICKS_PER_SECOND
        owed = list(takewhile(lambda sitter: line[sitter] <= overdue, line))
        self._paint_some(list(self._answering), line, max(until, time.monotonic() + ANSWER_SECONDS))
        self._paint_some(owed, line, float("inf"))
        self._paint_some(list(line), line, until)
        self.skipped += len(line)
        if line:
            self.request(next(iter(line)))

    def _paint_some(self, sitters: list[Paintable], line: dict[Paintable, int], until: float) -> None:
        """A sitter who asks again while being painted is no longer in this step's `line`, and so waits for the next."""
        for sitter in sitters:
            if time.monotonic() > until:
                break
            if sitter in line:
                del line[sitter], self._waiting[sitter]
                self._answering.pop(sitter, None)
                sitter.paint()
