"""Work that goes on beside the loop, such as a login or a ban being saved. No failure of it passes unseen."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine

from mud.core.errors import MudError
from mud.host.player import Player
from mud.sim.simulation import INTERNAL_ERROR_MESSAGE
from mud.store.store import SaveFailed
from mud.view.messages import Message

log = logging.getLogger(__name__)


class BackgroundTasks:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[object, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def answer(self, player: Player, work: Awaitable[str]) -> None:
        """Tells a player the result of a command when it comes, or why there is none."""
        self.start(_answer(player, work))

    async def finish(self, seconds: float) -> None:
        """Gives what is under way a little time, and cancels the rest."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A chore failed: %s", error, exc_info=None if isinstance(error, MudError) else error)


def public_message(error: MudError) -> str:
    """What a player may be told of an error. One about the save names the host's files."""
    if isinstance(error, SaveFailed):
        log.error("%s", error)
        return "The server can't save just now. Please try again later."
    return str(error)


async def _answer(player: Player, work: Awaitable[str]) -> None:
    try:
        text = await work
    except MudError as error:
        text = public_message(error)
    except Exception:
        log.exception("A command of %s failed", player.name)
        text = INTERNAL_ERROR_MESSAGE

    def tell() -> None:
        if player.host.players.get(player.key) is player:
            player.frontend.tell([Message(line) for line in text.split("\n")])
            player.host.serve(player)

    player.host.when_committed(tell)
