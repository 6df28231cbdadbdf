"""Keeps the runs that have a player, and decides which of them are in memory."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from mud.core.errors import MudError
from mud.host.game_host import GameHost
from mud.host.player import HostCommand
from mud.host.social.channels import Channels
from mud.host.social.chat import ChatService
from mud.server.settings import Settings
from mud.server.solo.files import RunFiles
from mud.server.solo.ledger import Ticket
from mud.server.solo.run import HostedRun, RunSetting
from mud.server.solo.run_host import Pacer, RunHost
from mud.server.tasks import BackgroundTasks
from mud.sim.simulation import Simulation
from mud.view.messages import Message
from mud.view.verb import Verb

YIELDS_AFTER_SECONDS = 2  # At the limit, a run that has been idle for this long makes way for another.
PATIENCE_SECONDS = 3  # For room, before a player is told that there is none.
MAX_WAKING = 2  # At once. After a restart, every run wants to.
_POLL_SECONDS = 0.1


class NoRoom(MudError):
    """Raised when as many runs as are allowed are being played."""


@dataclass
class _Entry:
    run: HostedRun
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # Held while it wakes or falls asleep.
    users: int = 0  # Tasks that need it as it is.
    is_waking: bool = False  # For input that has come.
    timer: asyncio.TimerHandle | None = None


class OpenRuns:
    """The one HostedRun of each run that is in use. At most `open_runs` of them are awake."""

    def __init__(self, settings: Settings, shared: GameHost, files: RunFiles, tasks: BackgroundTasks) -> None:
        self.verbs: Callable[[], Iterable[Verb | HostCommand]] = tuple  # The line commands of a run.
        self.on_made: list[Callable[[HostedRun], None]] = []
        self.on_closed: list[Callable[[], None]] = []
        self._settings, self._shared, self._files, self._tasks = settings, shared, files, tasks
        self._entries: dict[str, _Entry] = {}
        self._in_memory: set[str] = set()  # Those that are awake, or waking.
        self._pacer, self._waking = Pacer(), asyncio.Semaphore(MAX_WAKING)

    @property
    def runs(self) -> list[HostedRun]:
        return [entry.run for entry in self._entries.values()]

    def get(self, run_id: str) -> HostedRun | None:
        return entry.run if (entry := self._entries.get(run_id)) else None

    @asynccontextmanager
    async def awake(self, ticket: Ticket) -> AsyncIterator[HostedRun]:
        """Yield a run that is awake. It is closed afterwards, unless it has been given a player."""
        entry = self._entries.get(ticket.id) or self._add(ticket)
        entry.users += 1
        try:
            async with entry.lock:
                if not entry.run.awake:
                    await self._wake(entry)
            yield entry.run
        finally:
            entry.users -= 1
            self._review(entry)

    async def close(self) -> None:
        """Close every save, as the realm stops."""
        for entry in list(self._entries.values()):
            async with entry.lock:
                await self._sleep(entry)

    def _add(self, ticket: Ticket) -> _Entry:
        shared = self._shared
        sim = Simulation(shared.sim.registry, shared.sim.catalog, isolates_faults=True)
        host = RunHost(sim, self.verbs(), self._pacer)
        host.scheduler.enforce_budgets(asyncio.get_running_loop().call_later)
        host.scheduler.shared_budget = shared.scheduler.shared_budget
        host.service(Channels).made = shared.service(Channels).made  # So that a channel's name is a command here too.
        host.service(ChatService).confirm = shared.service(ChatService).confirm
        setting = RunSetting(shared, self._files.save(ticket.id), self._settings.durable, self._tasks.start)
        entry = self._entries[ticket.id] = _Entry(HostedRun(ticket, host, setting))
        host.on_input, host.on_departure = partial(self._note_input, entry), partial(self._review, entry)
        for listener in self.on_made:
            listener(entry.run)
        return entry

    async def _wake(self, entry: _Entry) -> None:
        await self._make_room()
        self._in_memory.add(entry.run.ticket.id)
        try:
            async with self._waking:
                await entry.run.wake()
        except BaseException:
            self._in_memory.discard(entry.run.ticket.id)
            raise

    async def _make_room(self) -> None:
        limit, deadline = self._settings.solo.open_runs, time.monotonic() + PATIENCE_SECONDS
        while len(self._in_memory) >= limit:
            idle = [each for each in self._entries.values() if self._may_sleep(each, YIELDS_AFTER_SECONDS)]
            if idle:
                longest = min(idle, key=lambda each: each.run.last_used)
                async with longest.lock:
                    await self._sleep(longest)
            elif time.monotonic() > deadline:
                raise NoRoom(f"This server plays at most {limit} runs at once, and has no room just now.")
            else:
                await asyncio.sleep(_POLL_SECONDS)

    def _may_sleep(self, entry: _Entry, idle_seconds: float) -> bool:
        run = entry.run
        is_free = run.awake and not (entry.users or entry.lock.locked() or run.busy)
        return is_free and time.monotonic() >= run.last_used + idle_seconds

    async def _sleep(self, entry: _Entry) -> None:
        try:
            await entry.run.sleep()
        finally:
            self._in_memory.discard(entry.run.ticket.id)
        if entry.run.host.orders or any(player.queue for player in entry.run.host.players.values()):
            self._note_input(entry)  # It came as the run was closing.

    def _note_input(self, entry: _Entry) -> None:
        entry.run.last_used = time.monotonic()
        if entry.run.runner and not (entry.run.awake or entry.is_waking):
            entry.is_waking = True
            self._tasks.start(self._wake_for_input(entry))

    async def _wake_for_input(self, entry: _Entry) -> None:
        run, told = entry.run, False
        try:
            while run.runner:
                try:
                    async with self.awake(run.ticket):
                        for player in list(run.host.players.values()):
                            run.host.update_player(player)
                        return
                except NoRoom as error:
                    if not told and run.runner:
                        run.runner.tell(Message(f"{error} Yours goes on as soon as there is.", "warning"))
                    told = True
        except MudError as error:
            run.on_failure(error)
        finally:
            entry.is_waking = False

    def _review(self, entry: _Entry) -> None:
        """Close a run that has no player, put an idle one to sleep, or arrange to look again when it may be idle."""
        if entry.timer:
            entry.timer.cancel()
        run, seconds = entry.run, self._settings.solo.idle_seconds
        if not (run.host.players or entry.users) or self._may_sleep(entry, seconds):
            self._tasks.start(self._put_away(entry))
        elif run.awake:
            wait = max(run.last_used + seconds - time.monotonic(), min(seconds, 1))
            entry.timer = asyncio.get_running_loop().call_later(wait, self._review, entry)

    async def _put_away(self, entry: _Entry) -> None:
        run = entry.run
        async with entry.lock:
            if not entry.users:
                await self._sleep(entry)
        if not (run.host.players or entry.users or run.awake) and self._entries.get(run.ticket.id) is entry:
            del self._entries[run.ticket.id]
            for listener in self.on_closed:
                listener()
