"""The Server: a table that runs for as long as the process does, and all that its connections share."""

import asyncio
import logging
import secrets
import time
from contextlib import suppress

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.rate_limits import KeyedRateLimiter
from mud.core.registry import Registry
from mud.gateway.connection import BURST_SECONDS
from mud.gateway.limiter import ConnectionLimiter
from mud.host.commands.parties import PartyRequests
from mud.host.game_host import GameHost
from mud.host.local_choice import checked_seed
from mud.host.loop import GameLoop
from mud.host.player import Player
from mud.host.social.chat import ChatService
from mud.host.social.hall_of_fame import HallOfFame
from mud.host.social.turn_timeout import TurnTimeout
from mud.rules.heroes import MAIN_DUNGEON
from mud.server import verbs
from mud.server.accounts import Accounts
from mud.server.authenticator import Authenticator
from mud.server.frames import FrameScheduler
from mud.server.frontend import frontend_of
from mud.server.garbage import collect_garbage
from mud.server.moderation import Moderation
from mud.server.settings import Settings
from mud.server.staff import StaffCommands
from mud.server.tasks import BackgroundTasks
from mud.sim.directives import Begin, Leave, ReopenZones
from mud.sim.simulation import Simulation, Step
from mud.store.backups import run_backup_schedule
from mud.store.store import Store

log = logging.getLogger(__name__)

ROUND_SECONDS = 1  # Between looks at who keeps a floor waiting, and at what the shell has changed.
LAST_SECONDS = 2  # For goodbyes to be sent.


class Server:
    def __init__(self, settings: Settings, store: Store, registry: Registry, catalog: Catalog, load_test: bool) -> None:
        self.settings, self.store = settings, store
        self.started = time.time()
        self.ports: dict[str, int] = {}
        self.faults = 0
        self.stopping = asyncio.Event()
        self.tasks = BackgroundTasks()
        self.host = GameHost(Simulation(registry, catalog, store.step, store.hash, contains_faults=True), verbs.VERBS)
        self.loop = GameLoop(self.host, store, is_server=True)
        self.frames = FrameScheduler(self.loop)
        self.accounts = Accounts(store.records, cheap=load_test)
        self.moderation = Moderation(self.accounts)
        self.authenticator = Authenticator(self.accounts, self.moderation, settings)
        self.limiter = ConnectionLimiter(settings.limits, self.moderation)
        self.staff = StaffCommands(self.loop, self.moderation, self.tasks, settings, self.stopping.set, _address_of)
        self.host.verbs += self.staff.verbs()
        self.host.after_step.append(self._count_faults)
        self.host.service(PartyRequests).max_delves = settings.limits.delves
        self.chat = self.host.service(ChatService)
        self.chat.records = store.records
        self.chat.admit_message = self._muted
        self.chat.on_chat = _pass_on_chat
        self._load_test = load_test
        self._chat = KeyedRateLimiter(settings.limits.chat_per_second * BURST_SECONDS, BURST_SECONDS)

    @property
    def moment(self) -> str:
        """What the log needs, for a bug to be found again."""
        sim = self.host.sim
        return f"step {sim.steps}, seed {sim.roster.dungeons[MAIN_DUNGEON].seed!r}"

    async def prepare(self) -> None:
        """Makes a new world, or sends home whoever was in the old one when it stopped."""
        await self._check_load_test()
        await self.loop.load()
        sim, seed = self.host.sim, None if self.settings.seed is None else checked_seed(str(self.settings.seed))
        if not sim.roster.begun:
            self.host.order("", Begin(seed or secrets.token_hex(8), live=True, shared=True))
        elif seed and seed != (held := sim.roster.dungeons[MAIN_DUNGEON].seed):
            raise MudError(
                f"The world in {self.store.path} has the seed {held}, not {seed}. "
                "Leave the seed out to carry on, or give another --data folder to start afresh."
            )
        else:
            self.host.order("", ReopenZones())
            for key in sorted(sim.roster.present):
                self.host.order(key, Leave())
        if self.settings.record_mb:
            await self.store.start_recording(sim.registry, sim.catalog, self.settings.record_mb * 2**20)
        await self.moderation.refresh()
        self.staff.enforce()  # So that the roles as they were saved are no news to the first who log in.
        await self.host.service(HallOfFame).load()
        await self.loop.step()

    async def run(self) -> None:
        """Until `stopping` is set. Then it tells the players, and saves."""
        backups = self.settings.backups
        world = asyncio.create_task(self.loop.run())
        world.add_done_callback(lambda _: self.stopping.set())
        routines = [
            self.tasks.start(self._make_rounds()),
            self.tasks.start(collect_garbage()),
            self.tasks.start(run_backup_schedule(self.store.path, backups.hours * 3600, backups.keep)),
        ]
        await self.stopping.wait()
        log.info("Shutting down, with %d players", len(self.host.players))
        for routine in routines:
            routine.cancel()
        for connection in list(self.limiter.connections):
            connection.session.end(
                "The server is shutting down. Your hero is saved."
            ) if connection.session else connection.close()
        self.loop.stop()
        try:
            await world
        finally:
            await self.tasks.finish(LAST_SECONDS)
            await self.chat.flush()
            with suppress(TimeoutError):
                async with asyncio.timeout(LAST_SECONDS):
                    while self.limiter.connections:
                        await asyncio.sleep(0.01)

    async def between_steps(self) -> None:
        """Returns at a moment when the game may be read. That lasts until the caller next awaits."""
        while True:
            committed = asyncio.Event()
            self.host.when_committed(committed.set)
            if committed.is_set():
                return
            await committed.wait()

    async def _make_rounds(self) -> None:
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            with suppress(MudError):  # The loop reports a save that can't be used.
                await self.moderation.refresh()
            await self.between_steps()
            try:
                self.staff.enforce()
                self.host.service(TurnTimeout).check()
            except Exception:
                log.exception("The server's round failed at %s", self.moment)

    async def _check_load_test(self) -> None:
        records = self.store.records
        if not self._load_test:
            await records.delete("server", "load test")
        elif await records.get("server", "load test") or not await self.accounts.names():
            await records.put("server", "load test", True)
        else:
            raise MudError(f"{self.store.path} holds real accounts, so --load-test refuses it. Give another --data.")

    def _muted(self, player: Player) -> str | None:
        """It is asked once for each thing said."""
        if mute := self.moderation.find("mutes", player.name):
            return str(mute)
        return None if self._chat.take(player.key, time.monotonic()) else "for a moment, for talking too fast"

    def _count_faults(self, step: Step) -> None:
        self.faults += len(step.faults)


def _address_of(player: Player) -> str:
    return frontend_of(player).link.address


def _pass_on_chat(listener: Player, channel: str, speaker: str, line: str) -> None:
    if feed := frontend_of(listener).feed:
        feed.chat(channel, speaker, line)
