"""The host and the loop of one run. They differ from a local game's only in sharing a process, and having watchers."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager

from mud.core.component import Command
from mud.host.dispatch.scheduler import MAX_CHARGE_SECONDS, WorkBudget
from mud.host.game_host import GameHost
from mud.host.loop import GameLoop
from mud.host.player import HostCommand, Player
from mud.host.social.chat import ChatService
from mud.sim.simulation import Simulation, Step
from mud.store.store import Store
from mud.view.verb import Verb

STEP_SHARE, STEP_BURST_SECONDS = 0.5, 0.02  # Of the realm's time, for the steps of all runs together.
LONGEST_TURN_SECONDS = 0.1  # A run whose save is slow, or can't be written, holds up the others no longer.


class Pacer:
    """The queue in which runs take turns to step. It leaves the shared world its share of the time."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()  # First come, first served.
        self._budget = WorkBudget(STEP_SHARE, STEP_BURST_SECONDS)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait for a turn. It covers the saving too, since many saves' threads at once would starve the world's."""
        await self._turn.acquire()
        is_over = False

        def end() -> None:
            nonlocal is_over
            if not is_over:
                is_over = True
                self._turn.release()

        try:
            await asyncio.sleep(max(0.0, self._budget.available_at - time.monotonic()))
            limit = asyncio.get_running_loop().call_later(LONGEST_TURN_SECONDS, end)
            yield
            limit.cancel()
        finally:
            end()

    @contextmanager
    def charging(self) -> Iterator[None]:
        began = time.thread_time()
        yield
        self._budget.spend(min(time.thread_time() - began, MAX_CHARGE_SECONDS), time.monotonic())


class Spectator(Player):
    """A player who has no hero in a run, and only sees through its hero's eyes. They can give no order."""

    on_stop: Callable[[str], None]  # Takes them out of the run, with the reason.

    @property
    def may_look_away(self) -> bool:
        return True

    @property
    def on_a_server(self) -> bool:
        return True  # So that talking and looking go ahead of the queue, and don't end the watch.

    def send(self, command: Command) -> None:
        self.stop_watching()

    def stop_watching(self) -> None:
        self.on_stop("You stop watching.")

    def lose_watched_player(self) -> None:
        self.on_stop("You can watch no longer.")


class RunHost(GameHost):
    """The GameHost of a run, which says when its players have input, and when one has gone."""

    def __init__(self, sim: Simulation, verbs: Iterable[Verb | HostCommand], pacer: Pacer) -> None:
        super().__init__(sim)
        self.verbs, self.pacer = list(verbs), pacer
        self.takes_orders = True
        self.service(ChatService).on_public_chat = lambda *_: None  # A plugin's Sessions are of the shared world.
        self.on_input: Callable[[], None] = lambda: None
        self.on_departure: Callable[[], None] = lambda: None

    def order(self, key: str, command: Command) -> None:
        if self.takes_orders:
            super().order(key, command)

    def update_player(self, player: Player, *, redraw: bool = True) -> None:
        self.on_input()
        super().update_player(player, redraw=redraw)

    def remove_player(self, player: Player, *, leaves: bool = True) -> None:
        super().remove_player(player, leaves=False)  # Leaving is only a save, as in a local game.
        self.on_departure()

    def step(self) -> Step | None:
        with self.pacer.charging():
            return super().step()

    def deliver(self, step: Step) -> None:
        with self.pacer.charging():
            super().deliver(step)


class RunLoop(GameLoop):
    """The GameLoop of a run, which waits for its turn before each step."""

    def __init__(self, host: RunHost, store: Store) -> None:
        super().__init__(host, store)
        self.has_strangers, self._pacer = True, host.pacer

    async def step(self) -> None:
        async with self._pacer.turn():
            await super().step()
