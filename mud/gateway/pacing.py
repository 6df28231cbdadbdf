"""The event loop of a gateway's process, which wakes only so often.

Waking a process costs more than passing a line on, and each trip over the link wakes a realm too. So a busy gateway
lets input gather for a moment and handles it together, as a network card does. A quiet one never waits.
"""

import asyncio
import selectors
import sys
import time

WAKE_SECONDS = 0.002  # Between wakes, in the long run. It is also the most that this can delay anything.
BURST_WAKES = 25  # So many may come with no pause, after a quiet spell.


class PacedSelector(selectors.DefaultSelector):
    """A selector that pauses before it looks for more to do, if it has been woken too often of late."""

    _next_wake = float("-inf")

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is not None and timeout <= 0:  # The loop has work in hand.
            return super().select(0)
        now = time.monotonic()
        if (pause := self._next_wake - now) > 0:
            pause = pause if timeout is None else min(pause, timeout)
            time.sleep(pause)
            timeout = None if timeout is None else timeout - pause
            self._next_wake = now + pause + WAKE_SECONDS
        else:
            self._next_wake = max(self._next_wake, now - BURST_WAKES * WAKE_SECONDS) + WAKE_SECONDS
        return super().select(timeout)


def new_gateway_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":  # Only its own kind of loop can start a process.
        return asyncio.new_event_loop()
    return asyncio.SelectorEventLoop(PacedSelector())
