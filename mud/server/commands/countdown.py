"""The commands that count down to a shutdown or a restart of the whole server."""

import asyncio
from collections.abc import Callable

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.host.player import Player
from mud.link.codec import message
from mud.server.cluster.lifecycle import Lifecycle
from mud.server.tasks import BackgroundTasks

SHUTDOWN_SECONDS, RESTART_SECONDS, LONGEST_SECONDS = 60, 10, 86400
WARNINGS = (3600, 1800, 600, 300, 120, 60, 30, 10, 5)  # Seconds before the end.
_WARNING = {"shutdown": "The server shuts down in {}.", "restart": "The world restarts in {}. You will stay connected."}


@message("countdown")
class _CountdownChanged:
    """Some realm has begun a countdown, which replaces any other, or has called one off."""

    what: str  # "shutdown", "restart", or "" for none.


class Countdown:
    """The one countdown that may be under way. It runs in the realm of the admin who began it."""

    def __init__(self, lifecycle: Lifecycle, tasks: BackgroundTasks, announce: Callable[[str], None]) -> None:
        self._lifecycle, self._tasks, self._announce = lifecycle, tasks, announce
        self._under_way = ""
        self._task: asyncio.Task[None] | None = None
        lifecycle.peers.handlers.listen(_CountdownChanged, self._replace)

    def shutdown(self, player: Player, rest: str) -> None:
        self._begin("shutdown", rest or str(SHUTDOWN_SECONDS))

    def restart(self, player: Player, rest: str) -> None:
        self._begin("restart", rest or str(RESTART_SECONDS))

    def _begin(self, what: str, typed: str) -> None:
        typed = "0" if fold(typed) == "now" else typed
        if fold(typed) == "cancel":
            if self._under_way != what:
                raise Refusal(f"No {what} is under way.")
            self._lifecycle.peers.tell_all(_CountdownChanged(""))
            self._announce(f"The {what} is called off.")
        elif typed.isdecimal() and int(typed) <= LONGEST_SECONDS:
            self._lifecycle.peers.tell_all(_CountdownChanged(what))
            self._task = self._tasks.start(self._count_down(what, int(typed)))
        else:
            raise Refusal(f'Give the seconds to wait, up to {LONGEST_SECONDS}, or "now", or "cancel".')

    def _replace(self, notice: _CountdownChanged) -> None:
        if self._task:
            self._task.cancel()
        self._under_way, self._task = notice.what, None

    async def _count_down(self, what: str, seconds: int) -> None:
        """Warn everyone now and at each of the `WARNINGS`, and then act."""
        while seconds:
            self._announce(_WARNING[what].format(_duration(seconds)))
            next_warning = next((mark for mark in WARNINGS if mark < seconds), 0)
            await asyncio.sleep(seconds - next_warning)
            seconds = next_warning
        (self._lifecycle.restart_all if what == "restart" else self._lifecycle.shut_down_all)()


def _duration(seconds: int) -> str:
    if seconds >= 120:
        return f"{seconds // 60} minutes"
    return "1 second" if seconds == 1 else f"{seconds} seconds"
