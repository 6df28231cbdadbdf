"""The HostedRun: one classic game on a server, which is in memory only while it is being played."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mud.core.errors import MudError
from mud.core.text import fold
from mud.host.game_host import GameHost
from mud.host.local import LAST_MESSAGES
from mud.host.player import Player
from mud.server.frontend.frames import FrameScheduler
from mud.server.solo.ledger import Ticket
from mud.server.solo.run_host import RunHost, RunLoop, Spectator
from mud.sim.directives import Begin, Join
from mud.sim.simulation import Step
from mud.store.migrate import create_or_upgrade
from mud.store.store import Store
from mud.view.messages import sentence
from mud.view.view import View

log = logging.getLogger(__name__)

HALT_SECONDS = 10
RECORDING_BYTES = 64 * 2**20  # The most of a run's recording that its save keeps. A whole game takes about one.


class RunUnplayable(MudError):
    """Raised when a run's save is missing or damaged, or can't be written. The log has the cause."""

    def __init__(self, ticket: Ticket) -> None:
        super().__init__(
            "That run can't be played just now: its save is damaged, or can't be written. The host has been told. "
            f"Try again later, or give it up with: {ticket.slot} abandon"
        )


@dataclass(frozen=True)
class RunSetting:
    """What a run needs of the server around it."""

    shared: GameHost  # Whose content it plays.
    path: Path
    durable: bool
    start_task: Callable[[Coroutine[object, None, None]], "asyncio.Task[None]"]


class HostedRun:
    """One run, awake or asleep. Asleep, it has no zone, thread, file or task, and its players' input waits."""

    def __init__(self, ticket: Ticket, host: RunHost, setting: RunSetting) -> None:
        self.ticket, self.host, self._setting = ticket, host, setting
        self.key = fold(ticket.hero)
        self.is_scored = False  # Its ending has been noticed.
        self.last_messages: deque[str] = deque(maxlen=LAST_MESSAGES)
        self.last_used = time.monotonic()
        self.on_failure: Callable[[MudError], None] = lambda error: None  # Its loop has stopped by itself.
        self.frames: FrameScheduler  # There is one from the first waking.
        self._loop: RunLoop | None = None
        self._running: asyncio.Task[None] | None = None
        host.after_step.append(self._after_step)

    @property
    def awake(self) -> bool:
        return self._running is not None

    @property
    def busy(self) -> bool:
        """Whether it has steps to run or input to handle, so that it can't sleep."""
        has_input = any(player.queue or player.held for player in self.host.players.values())
        return has_input or not (self._loop and self._loop.idle.is_set())

    @property
    def runner(self) -> Player | None:
        return self.host.players.get(self.key)

    @property
    def spectators(self) -> list[Spectator]:
        return [player for player in self.host.players.values() if isinstance(player, Spectator)]

    def view(self) -> View | None:
        here = self.host.sim.find_hero(self.key) if self.host.sim.scopes else None
        return View(*here) if here else None

    async def wake(self) -> None:
        """Open the save, making it for a new run, and start the loop. Raise `RunUnplayable` if that fails."""
        store, path = None, self._setting.path
        try:
            await asyncio.to_thread(self._prepare_save)
            store = await Store.open(path, self._setting.durable, checked=True)
            loop = await self._load(store)
        except BaseException as error:
            self._forget_zones()
            if store:
                await store.close()
            if not isinstance(error, Exception):
                raise
            raise self._unplayable(error) from None
        self.last_used = time.monotonic()
        loop.idle.clear()
        self._running = self._setting.start_task(self._run(loop))

    async def halt(self) -> None:
        """Take no more orders, and let what the hero is doing come to an end, so that the run can be scored."""
        self.host.takes_orders = False
        if self._loop:
            with suppress(TimeoutError):  # Its save can't be written, and so will not change.
                await asyncio.wait_for(self._loop.idle.wait(), HALT_SECONDS)

    async def sleep(self) -> None:
        """Stop the loop, close the save, and drop the zones from memory."""
        if not (self._running and self._loop):
            return
        self._loop.stop()
        try:
            await self._running
        finally:
            self._running = None
            self._forget_zones()
            await self._loop.store.close()

    def _prepare_save(self) -> None:
        path = self._setting.path
        if self.ticket.begun and not path.exists():  # To make it again would be a second try at its seed.
            raise MudError(f"There is no save at {path}.")
        path.parent.mkdir(parents=True, exist_ok=True)
        create_or_upgrade(path)

    async def _load(self, store: Store) -> RunLoop:
        content = self._setting.shared.sim.registry, self._setting.shared.sim.catalog
        if not self._loop:
            self._loop = RunLoop(self.host, store)
            self.frames = FrameScheduler(self._loop)
        await self._loop.reopen(store, *content)
        await store.start_recording(*content, RECORDING_BYTES)
        if not self.host.sim.roster.begun:
            self.host.order("", Begin(self.ticket.seed))
            self.host.order(self.key, Join(self.ticket.hero, self.ticket.class_id))
            await self._loop.step()
        while self.host.sim.roster.in_transit:  # So that a run which is awake has a hero to show.
            await self._loop.step()
        return self._loop

    async def _run(self, loop: RunLoop) -> None:
        try:
            await loop.run()
        except Exception as error:
            self.host.orders.clear()
            self._forget_zones()  # They may be ahead of the save.
            self.host.release_input()
            self.on_failure(self._unplayable(error))

    def _unplayable(self, error: Exception) -> RunUnplayable:
        trace = None if isinstance(error, MudError) else error
        log.error("The run %s of %s can't be played: %s", self.ticket.id, self.ticket.hero, error, exc_info=trace)
        return RunUnplayable(self.ticket)

    def _forget_zones(self) -> None:
        """Keep only the roster, by which the hero is then between places."""
        self.host.sim.drop_zones()
        for player in self.host.players.values():
            player.forget_view()

    def _after_step(self, step: Step) -> None:
        self.last_used = time.monotonic()
        self.last_messages.extend(message.text for report in step.reports if (message := sentence(report)))
