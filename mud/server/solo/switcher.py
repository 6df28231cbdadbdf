"""The RunSwitcher, which takes a session from the shared world to a run and back, in whichever realm each is.

Where a session is bound is a note that its gateway keeps. So realm 1 takes it up in the same way whether it was handed
over, or has come back after a restart.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import cast
from weakref import WeakKeyDictionary

from mud.core.errors import MudError, Refusal, Unreachable
from mud.core.text import fold
from mud.host.game_host import GameHost
from mud.host.player import PAUSED, Player
from mud.host.social.chat import ChatService
from mud.link.control_messages import DIRECTORY
from mud.rules.multiplayer.lingering import in_live_fight
from mud.server.cluster.cluster import Cluster
from mud.server.frontend.arrival import Arrival
from mud.server.frontend.frames import FrameScheduler
from mud.server.frontend.remote import RUN_NOTE, RemoteFrontend, frontend_of
from mud.server.solo.directory import WAY_BACK, RunDirectory
from mud.server.solo.ledger import Slot, Ticket
from mud.server.solo.registrar import RUN_ENDED, is_overdue, time_left_today
from mud.server.solo.run import HostedRun
from mud.server.solo.run_host import Spectator
from mud.server.tasks import BackgroundTasks, between_steps, public_message
from mud.sim.directives import Join, Leave, RollCall
from mud.sim.simulation import INTERNAL_ERROR_MESSAGE
from mud.view.messages import Message

log = logging.getLogger(__name__)

WATCH = "watch "
ACTIVITIES: dict[str, str] = {"solo": "on a solo run", "daily": "on the daily run"}  # As `who` has them.
WATCHING = "watching a run"
BACK = "You are back in the shared world."
RETURN_SECONDS = 5  # For a watched player to come back after a restart.
_POLL_SECONDS = 0.02

Work = Callable[[RemoteFrontend], Awaitable[Sequence[Message] | None]]


class RunSwitcher:
    """One realm's side of going to a run and back. Only realm 1 has the `directory`."""

    def __init__(
        self,
        shared: GameHost,
        frames: FrameScheduler,
        cluster: Cluster,
        tasks: BackgroundTasks,
        directory: RunDirectory | None,
    ) -> None:
        self._shared, self._frames, self._cluster, self._tasks = shared, frames, cluster, tasks
        self._directory = directory
        self._locks: WeakKeyDictionary[RemoteFrontend, asyncio.Lock] = WeakKeyDictionary()

    def start(self, frontend: RemoteFrontend, work: Work) -> None:
        """Hold a player's input while some work is done for them. Then show its answer, or why it failed."""
        frontend.player.held = True
        self._tasks.start(self._carry_out(frontend, frontend.player, work))

    def take_up(self, frontend: RemoteFrontend) -> None:
        """Put a session that has just begun in this realm in its run, if it is bound for one."""
        if place := frontend.client.claim.notes.get(RUN_NOTE):
            self.start(frontend, partial(self.go_to, place=place, is_resumed=frontend.client.opening == "resumed"))

    def end_earlier_session(self, name: str) -> None:
        """Disconnect an account's session that is in a run here, as a new login goes on to its hero's realm."""
        if (earlier := self._shared.players.get(fold(name))) and earlier.elsewhere:
            earlier.frontend.close("You have logged in from somewhere else.")

    def send_home(self, player: Player, reason: str) -> None:
        """Take a player out of the run that they are in, whether they like it or not."""
        if (frontend := frontend_of(player)).player is player:
            self.start(frontend, partial(self.go_home, news=reason))

    def check_free(self, home: Player) -> None:
        """Refuse if a player's hero can't leave the shared world now. Call it only between steps."""
        if home.paused:
            raise Refusal(PAUSED)
        if (here := self._shared.sim.find_hero(home.key)) and in_live_fight(*here):
            raise Refusal("You can't leave in the middle of a fight.")

    async def go_to(self, frontend: RemoteFrontend, place: str, *, is_resumed: bool = False) -> None:
        """Put a session in a run. `place` is as the note has it."""
        if not self._directory:
            await self._shared.service(ChatService).wait_until_saved()  # Realm 1 will read the profile.
            await between_steps(self._shared)
            self.check_free(frontend.home)
            self._hand_over(frontend, DIRECTORY, place)
        elif place.startswith(WATCH):
            await self._watch(self._directory, frontend, place, RETURN_SECONDS if is_resumed else 0)
        else:
            await self._play(self._directory, frontend, cast(Slot, place))

    async def go_home(self, frontend: RemoteFrontend, news: str = "") -> None:
        """Put a session back with its hero. One that has `news` of why it must go waits for a realm that is away."""
        home, realm = frontend.home, DIRECTORY
        try:
            if (realm := await self._cluster.placement.realm_of(home.name)) == DIRECTORY:
                async with self._cluster.mover.keeping(home.key):
                    await between_steps(self._shared)
                    self._rejoin(frontend, news or BACK)
                return
        except Unreachable:
            if not news:
                raise MudError("Your hero's realm is away just now, so you stay here. Try again shortly.") from None
        await self._shared.service(ChatService).wait_until_saved()
        self._hand_over(frontend, realm, "", news or BACK)

    def _rejoin(self, frontend: RemoteFrontend, news: str) -> None:
        if not frontend.has_left:
            home = frontend.home
            frontend.client.remember(**{RUN_NOTE: ""})
            home.elsewhere, home.closed_to_visitors, home.held = "", False, False
            home.send(Join(home.name, frontend.profile.choices.kind))
            frontend.switch_game(self._shared, self._frames, home, Message(news, "good"))

    async def _carry_out(self, frontend: RemoteFrontend, player: Player, work: Work) -> None:
        async with self._locks.setdefault(frontend, asyncio.Lock()):
            if frontend.has_left or frontend.player is not player:
                return
            player.held = True
            try:
                answer = await work(frontend)
            except MudError as error:
                answer = [Message(public_message(error), "warning")]
            except Exception:
                log.exception("A solo command of %s failed", player.name)
                answer = [Message(INTERNAL_ERROR_MESSAGE, "warning")]
            if frontend.player is frontend.home and frontend.home.elsewhere and not frontend.has_left:  # It is nowhere.
                await self.go_home(frontend, " ".join(line.text for line in answer or ()) or BACK)
                answer = None
            await between_steps(frontend.player.host)
            player.held = False
            if not frontend.has_left:
                frontend.tell(answer or ())
                frontend.draw()
                frontend.player.host.update_player(frontend.player)

    def _hand_over(self, frontend: RemoteFrontend, realm: int, place: str, *news: str) -> None:
        if not frontend.has_left:
            arrival = Arrival.typed_ahead_by(frontend.player, frontend.client)._replace(news=list(news))
            frontend.client.remember(None, **arrival.notes(), **{RUN_NOTE: place})
            frontend.session.hand_over(realm)

    async def _play(self, directory: RunDirectory, frontend: RemoteFrontend, slot: Slot) -> None:
        name = frontend.home.name
        if not (ticket := await directory.registrar.ticket(name, slot)):
            raise MudError(RUN_ENDED)
        if is_overdue(ticket):
            raise MudError(await directory.end(name, ticket))
        async with directory.open_runs.awake(ticket) as run:
            await directory.registrar.mark_begun(name, run)
            if await self._set_hero_aside(frontend, slot, run):
                runner = run.host.attach_player(ticket.hero, frontend)
                self._seat(frontend, run, runner, Message(_welcome(ticket), "good"), Message(WAY_BACK, "faint"))
                directory.note_ending(run)

    async def _watch(self, directory: RunDirectory, frontend: RemoteFrontend, place: str, patience: float) -> None:
        name, runner, deadline = frontend.home.name, place.removeprefix(WATCH), time.monotonic() + patience
        while time.monotonic() < deadline and not any(
            run.runner and run.runner.name == runner for run in directory.open_runs.runs
        ):
            await asyncio.sleep(_POLL_SECONDS)
        async with directory.open_runs.awake((await directory.watched_run(name, runner)).ticket) as run:
            if await self._set_hero_aside(frontend, place, run):
                # Its key must differ from the hero's, which may be a name that this account has since been given.
                spectator = cast(Spectator, run.host.attach_player(f"{name} (watching)", frontend, Spectator))
                spectator.viewed_key, spectator.on_stop = run.key, partial(self.send_home, spectator)
                advice = f"You watch {runner}. Do anything but talk and look, and you will stop."
                self._seat(frontend, run, spectator, Message(advice))
                if run.runner:
                    directory.remove_forbidden_watchers(run.runner)
                else:
                    spectator.lose_watched_player()

    async def _set_hero_aside(self, frontend: RemoteFrontend, place: str, run: HostedRun) -> bool:
        """Take a hero out of the shared world, as quitting does. Return whether its player is still here."""
        shared, home = self._shared, frontend.home
        await between_steps(shared)
        if frontend.has_left:
            return False
        self.check_free(home)
        if home.elsewhere:
            shared.order("", RollCall())
        else:
            shared.order(home.key, Leave())
        home.elsewhere, home.viewed_key = _activity(place), home.key
        frontend.client.remember(**{RUN_NOTE: place})
        for watcher in [other for other in shared.players.values() if other.watching and other.viewed_key == home.key]:
            watcher.lose_watched_player()
        while home.key in shared.sim.roster.present and not frontend.has_left:
            await asyncio.sleep(_POLL_SECONDS)
            await between_steps(shared)
        await between_steps(run.host)
        return not frontend.has_left

    def _seat(self, frontend: RemoteFrontend, run: HostedRun, player: Player, *greeting: Message) -> None:
        player.name = frontend.home.name
        frontend.home.held = False
        frontend.home.forget_view()
        frontend.home.closed_to_visitors = run.ticket.mode == "daily" or isinstance(player, Spectator)
        frontend.switch_game(run.host, run.frames, player, *greeting)


def _activity(place: str) -> str:
    return ACTIVITIES.get(place, WATCHING)


def _welcome(ticket: Ticket) -> str:
    if ticket.mode == "daily":
        return (
            f"The daily run of {ticket.day}: one life, one try, and {time_left_today()} before it is scored as it is."
        )
    if ticket.begun:
        return "You go on with your run."
    seed = f"the seed {ticket.seed}, which is not ranked" if ticket.mode == "chosen" else "a random seed"
    return f"You begin a run of your own, on {seed}. You have one life, and the world waits for you."
