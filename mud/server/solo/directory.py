"""The RunDirectory: realm 1's side of hosted runs, from a ticket to a place in the tables."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial

from mud.core.errors import MudError
from mud.core.text import fold
from mud.host import local_choice
from mud.host.game_host import GameHost
from mud.host.player import Player
from mud.host.social.chat import ChatService
from mud.link.calls import Call, Handlers
from mud.link.codec import message
from mud.server.frontend.remote import frontend_of
from mud.server.settings import Settings
from mud.server.solo import ledger
from mud.server.solo.archive import Archive
from mud.server.solo.files import RunFiles
from mud.server.solo.ledger import FinishedRun, Slot, Ticket
from mud.server.solo.open_runs import OpenRuns
from mud.server.solo.registrar import Registrar, is_overdue, seconds_left_today
from mud.server.solo.run import HostedRun, RunUnplayable
from mud.server.solo.tables import RunLibrary
from mud.server.tasks import BackgroundTasks, public_message
from mud.store.records import DamagedRecord
from mud.store.store import Store
from mud.view.messages import Message

log = logging.getLogger(__name__)

MAX_SPECTATORS = 50  # Of one run.
PLACES_TOLD = 100  # A player is told their place in a table if it is no lower.
WAY_BACK = "To go back to the shared world: solo leave"
CLOCK_CHECK_SECONDS = 60  # The wait for midnight is in parts, since the clock may be set meanwhile.


@message("issue_run?")
class IssueRun(Call[None]):
    """Asks that a player hold a run in a slot: the one that they have, or else a new one."""

    name: str
    slot: Slot
    seed: str
    class_name: str  # The class that was asked for, if any.
    usual_class: str  # That of the player's hero in the shared world, for a new run where none was.


@message("abandon_run?")
class AbandonRun(Call[str]):
    """Asks that a run be scored as it stands. The answer is for its player."""

    name: str
    slot: Slot


@message("check_run_watcher?")
class CheckRunWatcher(Call[None]):
    watcher: str
    runner: str


class RunDirectory:
    """All the runs of a server. It ends each one exactly once: by a death or a win, by giving up, or at midnight."""

    def __init__(
        self,
        settings: Settings,
        shared: GameHost,
        store: Store,
        handlers: Handlers,
        tasks: BackgroundTasks,
        account_name: Callable[[str], Awaitable[str | None]],
    ) -> None:
        files = RunFiles.beside(store.path)
        self.archive = Archive(settings, store.records, files)
        self.registrar = Registrar(settings.solo, shared, store.records, self.archive)
        self.open_runs = OpenRuns(settings, shared, files, tasks)
        self.send_home: Callable[[Player, str], None] = lambda player, reason: None  # Takes a player out of a run.
        self.page_address: Callable[[str], str] = lambda run_id: ""
        self._shared, self._records, self._tasks, self._account_name = shared, store.records, tasks, account_name
        self.archive.is_open = lambda run_id: self.open_runs.get(run_id) is not None
        self.open_runs.on_made.append(self._supervise)
        self.open_runs.on_closed.append(self.archive.look_for_chores)
        RunLibrary(handlers, shared.sim, store.records, self.registrar, self.archive)
        handlers.answer(IssueRun, self._issue)
        handlers.answer(AbandonRun, self._abandon)
        handlers.answer(CheckRunWatcher, self._check_watcher)

    async def run(self) -> None:
        """Look after the files, and end each day's daily runs, until cancelled."""
        await asyncio.gather(self.archive.run(), self._end_each_day())

    async def end_overdue_runs(self) -> None:
        """Score as they stand the daily runs whose day has ended. Those that are being played stop first."""
        for run in self.open_runs.runs:
            if is_overdue(run.ticket):
                run.host.takes_orders = False
        for key, ticket in await self.registrar.overdue():
            name = ticket.hero if fold(ticket.hero) == key else key
            with suppress(DamagedRecord):  # One damaged account must not keep the others' runs from being scored.
                name = await self._account_name(key) or name
            await self.end(name, ticket)

    async def end(self, name: str, ticket: Ticket) -> str:
        """Score a run as it stands, and take its player out of it. Return what they are to be told."""
        async with AsyncExitStack() as stack:
            run = None
            with suppress(RunUnplayable):  # It is then entered with no score.
                run = await stack.enter_async_context(self.open_runs.awake(ticket))
            if run:
                await run.halt()
            try:
                finished = await self.registrar.finish(name, ticket, run)
            except MudError:
                if run:
                    run.host.takes_orders = not is_overdue(ticket)
                raise
            news = await self._describe(finished) if finished else "That run has ended."
            if run and run.runner:
                self.send_home(run.runner, news)
            return news

    def note_ending(self, run: HostedRun) -> None:
        """Score a run if its hero has died or won. Call it only between the run's steps."""
        if not run.is_scored and run.runner and (view := run.view()) and view.over:
            run.is_scored = True
            self._tasks.start(self._score(run, run.runner))

    async def watched_run(self, watcher: str, runner: str) -> HostedRun:
        """Return the run that a player is playing. Raise MudError unless the `watcher` may watch it."""
        home = self._shared.players.get(fold(runner))
        run = self.run_of(home) if home else None
        if not home or not run or fold(watcher) == home.key:
            raise MudError(f"{home.name if home else runner} is not on a run.")
        has_tried = await self.registrar.may_see(watcher, run.ticket)
        if not self._allows(home, watcher):
            raise MudError(f"{home.name} may not be watched.")
        if not has_tried:
            raise MudError(f"{home.name} is on the daily run, which you can watch once you have had your own try.")
        if len(run.spectators) >= MAX_SPECTATORS:
            raise MudError(f"{home.name} has {MAX_SPECTATORS} watchers, which is as many as a run can have.")
        return run

    def run_of(self, player: Player) -> HostedRun | None:
        """Return the run that a person is playing, given either of their Players."""
        playing = frontend_of(player).player
        return next((run for run in self.open_runs.runs if run.runner is playing), None)

    def remove_forbidden_watchers(self, player: Player) -> None:
        """Stop those from watching a player's run who no longer may."""
        run = self.run_of(player)
        for spectator in run.spectators if run else ():
            if not self._allows(frontend_of(player).home, spectator.name):
                spectator.lose_watched_player()

    def _allows(self, home: Player, watcher: str) -> bool:
        preferences = self._shared.service(ChatService).preferences(home)
        return preferences.watchable and fold(watcher) not in preferences.ignored

    def _supervise(self, run: HostedRun) -> None:
        run.host.after_step.append(lambda step: self.note_ending(run))
        run.on_failure = partial(self._send_all_home, run)

    def _send_all_home(self, run: HostedRun, error: MudError) -> None:
        if run.runner:
            self.send_home(run.runner, str(error))

    async def _score(self, run: HostedRun, runner: Player) -> None:
        try:
            async with self.open_runs.awake(run.ticket):
                finished = await self.registrar.finish(runner.name, run.ticket, run)
            news = f"{await self._describe(finished)}\n{WAY_BACK}" if finished else ""
        except MudError as error:
            run.is_scored = False
            news = f"{public_message(error)} Your run is scored when you next type {run.ticket.slot}."

        def tell() -> None:
            if news and run.runner is runner:
                runner.frontend.tell([Message(line, "good") for line in news.split("\n")])
                run.host.update_player(runner)

        run.host.when_committed(tell)

    async def _describe(self, run: FinishedRun) -> str:
        is_daily = run.mode == "daily"
        news = [f"Your {f'daily run of {run.day}' if is_daily else 'run'} is over, with a score of {run.score}."]
        table = ledger.day_table(run.day) if is_daily else ledger.ALL_TIME
        if run.mode == "chosen":
            news.append("Its seed was chosen, so it is not ranked.")
        elif place := await ledger.place_in(self._records, table, run.id, PLACES_TOLD):
            news.append(f"It is number {place} {'of the day' if is_daily else 'of all time'}.")
        if is_daily and run.ranked and (days := (await ledger.standing_of(self._records, run.name)).days) > 1:
            news.append(f"That is {days} days in a row.")
        if address := self.page_address(run.id):
            news.append(f"Its page: {address}")
        return " ".join(news)

    async def _issue(self, call: IssueRun) -> None:
        if (ticket := await self.registrar.ticket(call.name, call.slot)) and is_overdue(ticket):
            await self.end(call.name, ticket)
        await self.registrar.issue(call.name, call.slot, call.seed, call.class_name, call.usual_class)

    async def _abandon(self, call: AbandonRun) -> str:
        if not (ticket := await self.registrar.ticket(call.name, call.slot)):
            raise MudError(f"You have no {call.slot} run under way.")
        return await asyncio.shield(self.end(call.name, ticket))

    async def _check_watcher(self, call: CheckRunWatcher) -> None:
        await self.watched_run(call.watcher, call.runner)

    async def _end_each_day(self) -> None:
        ended_before = ""
        while True:
            try:
                if (today := local_choice.today()) != ended_before:
                    await self.end_overdue_runs()
                    ended_before = today
            except MudError as error:
                log.warning("Some daily runs of an earlier day are still to be scored. %s", error)
            await asyncio.sleep(min(seconds_left_today(), CLOCK_CHECK_SECONDS))
