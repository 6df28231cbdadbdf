"""Decides when frames are painted: at most once a step for each player, and only while the game is as it was saved.

A frame that answers a key is urgent, and goes first. Frames that only show what others did take what is left of the
tick, and those that don't fit wait, at the head of the queue, for the next one. So a server past its capacity drops
frames, down to one each in a second of game time, before it slows the world.
"""

import asyncio
import time
from itertools import takewhile
from typing import Protocol

from mud.core.ticks import TICKS_PER_SECOND
from mud.host.loop import TICK_SECONDS, GameLoop

URGENT_SECONDS = TICK_SECONDS / 2  # Even in a late tick. More would let fast typists slow the world.
SPARE_SECONDS = TICK_SECONDS / 5  # Left at the end of a tick, for sending and for input.


class Paintable(Protocol):
    """A client that the `FrameScheduler` can ask to paint a frame."""

    def paint(self) -> None: ...


class FrameScheduler:
    """The queue of clients that need a frame, and the share of each tick that painting may take."""

    def __init__(self, loop: GameLoop) -> None:
        self.painted = self.skipped = 0
        self._loop, self._host = loop, loop.host
        self._waiting: dict[Paintable, int] = {}  # The step since which each has waited, the longest first.
        self._urgent: dict[Paintable, None] = {}  # An ordered set.
        self._timer: asyncio.TimerHandle | None = None
        self.ticking = False  # Some zone is in live time, so steps come by themselves.
        loop.host.after_step.append(lambda step: self._after_step())

    def request(self, client: Paintable, delay: float = 0) -> None:
        """Queue a frame. If no step comes first, it is painted after `delay` seconds."""
        self._waiting.setdefault(client, self._host.sim.steps)
        if not self._timer:
            # While the world ticks, the next step will get there first.
            wait = 2 * TICK_SECONDS if self.ticking else delay
            self._timer = asyncio.get_running_loop().call_later(wait, self._host.when_committed, self._between_steps)

    def request_urgently(self, client: Paintable) -> None:
        """Queue the frame that answers a key, ahead of the others."""
        self._urgent[client] = None
        self.request(client)

    def _after_step(self) -> None:
        self.ticking = any(zone.place.live for zone in self._host.sim.awake_zones())
        self._paint(self._loop.due + TICK_SECONDS - SPARE_SECONDS)

    def _between_steps(self) -> None:
        self._host.scheduler.run()  # For keys that were left for a step which has not come.
        self._paint(time.monotonic() + URGENT_SECONDS)

    def _paint(self, until: float) -> None:
        """Paint the urgent frames, then those that are overdue, and then others until the time `until`."""
        if self._timer:
            self._timer.cancel()
            self._timer = None
        queue, a_second_ago = dict(self._waiting), self._host.sim.steps - TICKS_PER_SECOND
        overdue = list(takewhile(lambda client: queue[client] <= a_second_ago, queue))
        self._paint_some(list(self._urgent), queue, max(until, time.monotonic() + URGENT_SECONDS))
        self._paint_some(overdue, queue, float("inf"))
        self._paint_some(list(queue), queue, until)
        self.skipped += len(queue)
        if queue:
            self.request(next(iter(queue)))

    def _paint_some(self, clients: list[Paintable], queue: dict[Paintable, int], until: float) -> None:
        """Paint those of `clients` that are still in `queue`, and take them out of it.

        One that asks again while being painted is not put back in, and so waits for the next step.
        """
        for client in clients:
            if time.monotonic() > until:
                break
            if client in queue:
                del queue[client], self._waiting[client]
                self._urgent.pop(client, None)
                client.paint()
