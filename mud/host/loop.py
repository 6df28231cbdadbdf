"""The fixed-step loop: step, commit, then show. So a killed process loses nothing that anyone saw."""

import asyncio
import logging
import time
from collections import deque

from mud.core.ticks import TICKS_PER_SECOND
from mud.host.table import Table
from mud.sim.changes import ChangeSet
from mud.store.store import SaveFailed, Store
from mud.view.prose import Message

log = logging.getLogger("mud.host")

TICK_SECONDS = 1 / TICKS_PER_SECOND
MAX_CATCH_UP = 5  # Ticks. A loop that is later than this lets the world run slow instead.
RETRY_SECONDS = 1.0
STEPS_BETWEEN_SWEEPS = 200  # Of sleeping zones out of memory. One that is soon re-entered need not be read again.


class Loop:
    def __init__(self, table: Table, store: Store, breath: float = 0.0) -> None:
        """`breath` is the pause between steps while nothing is live, so that a long walk can be watched."""
        self.table, self.store, self.breath = table, store, breath
        self.step_seconds: deque[float] = deque(maxlen=10 * TICKS_PER_SECOND)  # The last steps' lengths.
        self.idle = asyncio.Event()  # Set while there is nothing to do.
        self._work = asyncio.Event()
        self._stopping = False
        table.on_work = self._wake

    async def load(self) -> None:
        """Reads what the next step needs. Call it once before looking at the game."""
        while wanted := self.table.wants():
            for scope in wanted:
                self.table.sim.load(scope, await self.store.read(scope))

    async def run(self) -> None:
        """Until `stop`."""
        await self.load()
        due = time.monotonic()
        while not self._stopping:
            if not self.table.has_work():
                self.table.sim.drop_sleeping()
                self._work.clear()
                self.idle.set()
                await self._work.wait()
                due = max(due, time.monotonic())
                continue
            await self.step()
            if any(zone.place.live for zone in self.table.sim.awake_zones()):
                due = max(due + TICK_SECONDS, time.monotonic() - MAX_CATCH_UP * TICK_SECONDS)
                await asyncio.sleep(max(0.0, due - time.monotonic()))
            else:
                await asyncio.sleep(self.breath if self.table.sim.has_work() else 0)
                due = time.monotonic()
        if self.table.orders:
            await self.step()

    def stop(self) -> None:
        """Ends `run`, once the orders already given have been stepped and saved."""
        self._stopping = True
        self._wake()

    async def step(self) -> None:
        began = time.perf_counter()
        await self.load()
        if step := self.table.step():
            await self._commit(step.changes)
            self.table.deliver(step)
            if step.changes.step % STEPS_BETWEEN_SWEEPS == 0:
                self.table.sim.drop_sleeping()
            self.step_seconds.append(time.perf_counter() - began)

    def _wake(self) -> None:
        self.idle.clear()
        self._work.set()

    async def _commit(self, changes: ChangeSet) -> None:
        paused = False
        while True:
            try:
                await self.store.commit(changes)
                break
            except SaveFailed as failure:
                if self._stopping:
                    raise
                if not paused:
                    log.error("The world is paused: %s", failure)
                    self._announce(Message("The game can't be saved, so it is paused. Nothing is lost.", "warning"))
                paused = True
                await asyncio.sleep(RETRY_SECONDS)
        if paused:
            log.info("Saving works again")
            self._announce(Message("The game is saved, and goes on.", "good"))

    def _announce(self, message: Message) -> None:
        for player in list(self.table.players.values()):
            player.tell(message)
