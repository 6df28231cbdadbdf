"""Stops and restarts a realm, by itself or with all the others."""

import asyncio
import logging
from contextlib import suppress
from typing import Literal

from mud.link.codec import message
from mud.server.cluster.overseer import Dismissed
from mud.server.cluster.peers import Peers
from mud.server.tasks import BackgroundTasks

log = logging.getLogger(__name__)

# "stop" is for this machine's processes alone, and "shutdown" is for the whole server.
StopKind = Literal["stop", "shutdown", "restart"]

TURN_SECONDS = 600  # How long a realm waits for those before it to come back, before it gives up its own restart.
POLL_SECONDS = 0.1


@message("shut_down_all")
class _ShutDownAll:
    pass


@message("restart_all")
class _RestartAll:
    nodes: dict[int, str]  # Of each realm, as it runs now.


class Lifecycle:
    """Whether this realm is to stop, and how."""

    def __init__(self, peers: Peers, tasks: BackgroundTasks) -> None:
        self.stopping = asyncio.Event()
        self.kind: StopKind = "stop"
        self.peers = peers
        self._restarting: asyncio.Task[None] | None = None
        self._tasks = tasks
        peers.handlers.listen(_ShutDownAll, lambda notice: self.stop("shutdown"))
        peers.handlers.listen(Dismissed, lambda notice: self.stop("restart"))  # It is then refused, with the reason.
        peers.handlers.listen(_RestartAll, self._begin_restart)

    def stop(self, kind: StopKind) -> None:
        if not self.stopping.is_set():
            self.kind = kind
            self.stopping.set()
        if self._restarting:
            self._restarting.cancel()

    def shut_down_all(self) -> None:
        self.peers.tell_all(_ShutDownAll())

    def restart_all(self) -> None:
        """Restart the realms one at a time, lowest first. If one does not come back, the rest play on as they are."""
        peers = self.peers
        peers.tell_all(_RestartAll(peers.nodes | {peers.number: peers.hello.node}))

    def _begin_restart(self, notice: _RestartAll) -> None:
        if self._restarting:
            self._restarting.cancel()
        self._restarting = self._tasks.start(self._restart_in_turn(notice.nodes))

    async def _restart_in_turn(self, nodes: dict[int, str]) -> None:
        peers = self.peers
        earlier = {realm: node for realm, node in nodes.items() if realm < peers.number}
        with suppress(TimeoutError):
            async with asyncio.timeout(TURN_SECONDS):
                while any(peers.nodes.get(realm, old) == old for realm, old in earlier.items()):
                    await asyncio.sleep(POLL_SECONDS)
            self.stop("restart")
            return
        log.error("Realm %d is not restarted, because an earlier realm has not come back", peers.number)
