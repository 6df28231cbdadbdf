"""The fixed-step loop: step, commit, then show. So a killed process loses nothing that anyone saw."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from typing import TypeVar

from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.core.ticks import TICKS_PER_SECOND
from mud.host.game_host import GameHost
from mud.host.player import Player
from mud.sim.changes import ChangeSet, Row
from mud.sim.simulation import Simulation
from mud.store.reconcile import NOTICES
from mud.store.store import SaveFailed, Store
from mud.view.messages import Message

T = TypeVar("T")

log = logging.getLogger("mud.host")

TICK_SECONDS = 1 / TICKS_PER_SECOND
MAX_CATCH_UP = 5  # Ticks. A loop that is later than this lets the world run slow instead.
RETRY_SECONDS = 1.0
STEPS_BETWEEN_SWEEPS = 200  # A sweep drops sleeping zones from memory. One soon re-entered is not read again.


def _never_read(scope: str) -> list[Row]:
    """Stand in for `Simulation.read_scope`, whose default would take a saved scope for an empty one."""
    raise RuntimeError(f"{scope} was not read from the save before the step")


class GameLoop:
    """The asyncio task that steps a GameHost, and commits each step to a Store before it is delivered."""

    def __init__(self, host: GameHost, store: Store, step_delay: float = 0.0, *, is_server: bool = False) -> None:
        """`step_delay` is the pause between steps while nothing is live, so that a long walk can be watched."""
        self.host, self.store, self.step_delay = host, store, step_delay
        self.is_server = is_server
        self.step_seconds: deque[float] = deque(maxlen=10 * TICKS_PER_SECOND)  # The last steps' lengths.
        self.idle = asyncio.Event()  # Set while there is nothing to do.
        self.due = time.monotonic()  # When the step under way should have begun.
        self._work = asyncio.Event()
        self._stepping = asyncio.Lock()
        self._notices: dict[str, list[str]] = {}
        self._stopping = False
        host.on_work = self._wake
        host.sim.read_scope = _never_read

    @property
    def paused(self) -> Message | None:
        """The reason for the pause, while the save can't be written or read."""
        return self.host.pause_reason

    async def load(self) -> None:
        """Read what the next step needs. Call it once before looking at the game."""
        sim = self.host.sim
        if not sim.scopes:
            await self._reconcile(sim.registry, sim.catalog)
            sim.hash = self.store.hash
        while wanted := sim.missing_scopes(self.host.orders):
            for scope in wanted:
                if (rows := await self._retrying(partial(self.store.read_verified, scope))) is None:
                    log.warning("%s is not as it was saved, so the whole save is being examined", scope)
                    await self._retrying(partial(self._reconcile, sim.registry, sim.catalog, doubted=True))
                    self._adopt(await self._read_saved_game(sim.registry, sim.catalog))
                    break
                sim.load(scope, rows)

    async def run(self) -> None:
        """Step the game whenever it has work, until `stop`."""
        await self.load()
        self.due = time.monotonic()
        while not self._stopping:
            if not self.host.has_work():
                self.host.sim.drop_sleeping()
                self._work.clear()
                self.idle.set()
                await self._work.wait()
                self.due = max(self.due, time.monotonic())
                continue
            await self.step()
            if any(zone.place.live for zone in self.host.sim.awake_zones()):
                self.due = max(self.due + TICK_SECONDS, time.monotonic() - MAX_CATCH_UP * TICK_SECONDS)
                await asyncio.sleep(max(0.0, self.due - time.monotonic()))
            else:
                await asyncio.sleep(self.step_delay if self.host.sim.has_work() else 0)
                self.due = time.monotonic()
        if self.host.orders:
            await self.step()

    def stop(self) -> None:
        """End `run`, once the orders already given have been stepped and saved."""
        self._stopping = True
        self._wake()

    async def step(self) -> None:
        async with self._stepping:
            began = time.perf_counter()
            await self.load()
            if step := self.host.step():
                await self._commit(step.changes)
                self.host.deliver(step)
                if step.changes.step % STEPS_BETWEEN_SWEEPS == 0:
                    self.host.sim.drop_sleeping()
                self.step_seconds.append(time.perf_counter() - began)
                if self._notices:
                    await self._pass_on_notices()

    async def swap_content(self, registry: Registry, catalog: Catalog) -> None:
        """Swap the content between two steps. If the save can't be reconciled, this raises and nothing changes."""
        async with self._stepping:
            await self._reconcile(registry, catalog)
            self._adopt(await self._read_saved_game(registry, catalog))
            await self._pass_on_notices()

    def _wake(self) -> None:
        self.idle.clear()
        self._work.set()

    async def _reconcile(self, registry: Registry, catalog: Catalog, doubted: bool = False) -> None:
        await self.store.reconcile(registry, catalog, self.is_server, doubted)
        self._notices = await self.store.records.all(NOTICES)

    async def _pass_on_notices(self) -> None:
        """Tell players what became of their things when the save was reconciled with new content."""
        for player in list(self.host.players.values()):
            key = player.key if self.is_server else ""
            if key in self._notices and player.view:
                player.frontend.tell([Message(text, "warning") for text in self._notices.pop(key)])
                with suppress(SaveFailed):  # They are then told again after a restart.
                    await self.store.records.delete(NOTICES, key)

    async def _commit(self, changes: ChangeSet) -> None:
        """Save a step. While that fails, players are shown the game as it was before, and can still talk or quit."""
        try:
            await self.store.commit(changes)
        except SaveFailed as failure:
            sim = self.host.sim
            ahead = copy(sim)
            self._adopt(await self._read_saved_game(sim.registry, sim.catalog))
            self.host.release_input()
            await self._pause_until_it_works(partial(self.store.commit, changes), failure)
            self._adopt(ahead)

    async def _read_saved_game(self, registry: Registry, catalog: Catalog) -> Simulation:
        sim = Simulation(registry, catalog, self.store.step, self.store.hash)
        while wanted := sim.missing_scopes():
            for scope in wanted:
                sim.load(scope, await self._retrying(partial(self.store.read, scope)))
        return sim

    def _adopt(self, other: Simulation) -> None:
        """Give the host's Simulation the state of another, since players and commands hold on to the first."""
        sim = self.host.sim
        sim.registry, sim.catalog, sim.scopes = other.registry, other.catalog, other.scopes
        sim.steps, sim.hash = other.steps, other.hash

    async def _retrying(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Make an attempt on the save. If it fails, pause the world until it works."""
        try:
            return await attempt()
        except SaveFailed as failure:
            return await self._pause_until_it_works(attempt, failure)

    async def _pause_until_it_works(self, attempt: Callable[[], Awaitable[T]], failure: SaveFailed) -> T:
        """Pause the world until the attempt works. If the loop is stopped first, the last failure comes through."""
        # A server's paths are for its log, and no business of its players. A local game has only the player to tell.
        server = self.is_server
        cause = "" if server else f" {failure}"
        log.log(logging.ERROR if server else logging.INFO, "The world is paused: %s", failure)
        self.host.pause_reason = why = Message(
            f"The game can't be saved, so it is paused. Nothing is lost.{cause}", "warning"
        )
        told: list[Player] = []
        try:
            while True:
                for player in self._announce(why, but=told):
                    told.append(player)
                    self.host.when_committed(partial(self.host.serve, player))  # A quit may be in its queue.
                await asyncio.sleep(0 if self._stopping else RETRY_SECONDS)
                try:
                    result = await attempt()
                except SaveFailed:
                    if self._stopping:
                        raise
                else:
                    log.log(logging.WARNING if server else logging.INFO, "Saving works again, and the world goes on")
                    self._announce(Message("The game is saved, and goes on.", "good"))
                    return result
        finally:
            self.host.pause_reason = None

    def _announce(self, message: Message, but: Sequence[Player] = ()) -> list[Player]:
        players = [player for player in self.host.players.values() if player not in but]
        for player in players:
            player.tell(message)
        return players
