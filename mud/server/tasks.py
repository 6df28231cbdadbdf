"""Helpers for work that runs beside the game loop, such as a login or the saving of a ban. No failure goes unseen."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import ParamSpec

from mud.core.errors import MudError
from mud.host.game_host import GameHost
from mud.host.player import Host, Player
from mud.link.interfaces import ClientLink
from mud.link.process_link import SERVING_FAILED
from mud.rules.zone import COMMON_WORLD
from mud.sim.simulation import INTERNAL_ERROR_MESSAGE
from mud.store.records import DamagedRecord
from mud.store.store import SaveFailed
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message

log = logging.getLogger(__name__)

P = ParamSpec("P")

HOLD_SECONDS = 10  # The longest that a player's input waits for the answer to a command.


class BackgroundTasks:
    """The tasks under way. It keeps them alive, logs those that fail, and winds them up at a shutdown."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[object, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def answer(self, player: Player, work: Awaitable[str]) -> None:
        """Tell a player the result of a slow command when it comes, or why there is none."""
        self.start(_answer(player, work))

    def answer_in_turn(self, player: Player, work: Awaitable[str | ShowMenu]) -> None:
        """Do as `answer` does, and hold the player's input until then, since what they type next may depend on it."""
        player.held = True
        self.start(_answer(player, _unless_late(work), releases=True))

    def answering(self, run: Callable[[Player, str], Awaitable[str | ShowMenu]]) -> Callable[[Player, str], None]:
        """Return a coroutine function as the `run` of a host command, which answers in turn."""
        return lambda player, rest: self.answer_in_turn(player, run(player, rest))

    async def finish(self, seconds: float) -> None:
        """Give what is under way a little time, and cancel the rest."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed: %s", error, exc_info=None if isinstance(error, MudError) else error)


def public_message(error: MudError) -> str:
    """Return what a player may be told of an error. One about the save names the host's files, so it is logged."""
    if isinstance(error, SaveFailed):
        log.error("%s", error)
        return "The server can't save just now. Please try again later."
    if isinstance(error, DamagedRecord):  # The log has been told.
        if error.section == "accounts":
            return "That account's record is damaged. The host can mend it by resetting its password."
        return "A record that this needs is damaged. The host has been told, and can restore it from a backup."
    return str(error)


async def between_steps(host: Host) -> None:
    """Return at a moment when the game may be read. That lasts until the caller next awaits."""
    while True:
        committed = asyncio.Event()
        host.when_committed(committed.set)
        if committed.is_set():
            return
        await committed.wait()


def describe_moment(host: GameHost) -> str:
    """Return the step and the seed, which the log needs for a bug to be found again."""
    return f"step {host.sim.steps}, seed {host.sim.roster.instances[COMMON_WORLD].seed!r}"


def guarded(client: ClientLink, host: GameHost, action: Callable[P, None], *args: P.args, **kwargs: P.kwargs) -> None:
    """Do something for one client. If it fails, drop that client and no other."""
    try:
        action(*args, **kwargs)
    except MudError as error:
        client.drop(str(error))
    except Exception:
        log.exception("Serving %s failed at %s", client.address, describe_moment(host))
        client.drop(SERVING_FAILED)


async def _unless_late(work: Awaitable[str | ShowMenu]) -> str | ShowMenu:
    try:
        return await asyncio.wait_for(work, HOLD_SECONDS)
    except TimeoutError:
        return "The server has not answered in time, so that may not have been done."


async def _answer(player: Player, work: Awaitable[str | ShowMenu], *, releases: bool = False) -> None:
    try:
        answer = await work
    except MudError as error:
        answer = public_message(error)
    except Exception:
        log.exception("A command of %s failed", player.name)
        answer = INTERNAL_ERROR_MESSAGE

    def tell() -> None:
        if releases:
            player.held = False
        if player.host.players.get(player.key) is not player:
            return
        if isinstance(answer, ShowMenu):
            player.frontend.show(answer)
        else:
            player.frontend.tell([Message(line) for line in answer.split("\n")])
        player.host.update_player(player)

    player.host.when_committed(tell)
