"""The Server: a table that runs for as long as the process does, and all that its connections share."""

import asyncio
import logging
import secrets
import time
from contextlib import suppress

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.host.accounts import Accounts
from mud.host.choice import checked_seed
from mud.host.chores import Chores
from mud.host.commons import Commons
from mud.host.fame import HallOfFame
from mud.host.gate import Gate
from mud.host.loop import Loop
from mud.host.patience import Patience
from mud.host.player import Player
from mud.host.settings import Settings
from mud.host.staff import Staff
from mud.host.standing import Standing
from mud.host.table import Table
from mud.host.throttle import Quota
from mud.host.verbs.company import Company
from mud.net import verbs
from mud.net.collector import collect_garbage
from mud.net.door import Door
from mud.net.easel import Easel
from mud.net.face import face_of
from mud.net.link import BURST_SECONDS
from mud.rules.heroes import MAIN_DUNGEON
from mud.sim.directives import Begin, Leave, ReopenZones
from mud.sim.simulation import Simulation, Step
from mud.store.backups import keep_backups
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
        self.chores = Chores()
        self.table = Table(Simulation(registry, catalog, store.step, store.hash, forgiving=True), verbs.VERBS)
        self.loop = Loop(self.table, store)
        self.easel = Easel(self.loop)
        self.accounts = Accounts(store.records, cheap=load_test)
        self.standing = Standing(self.accounts)
        self.gate = Gate(self.accounts, self.standing, settings)
        self.door = Door(settings.limits, self.standing)
        self.staff = Staff(self.loop, self.standing, self.chores, settings, self.stopping.set, _address_of)
        self.table.verbs += self.staff.verbs()
        self.table.after_step.append(self._count_faults)
        self.table.service(Company).max_delves = settings.limits.delves
        self.commons = self.table.service(Commons)
        self.commons.records = store.records
        self.commons.muted = self._muted
        self.commons.on_chat = _pass_on_chat
        self._load_test = load_test
        self._chat = Quota(settings.limits.chat_per_second * BURST_SECONDS, BURST_SECONDS)

    @property
    def moment(self) -> str:
        """What the log needs, for a bug to be found again."""
        sim = self.table.sim
        return f"step {sim.steps}, seed {sim.roster.dungeons[MAIN_DUNGEON].seed!r}"

    async def prepare(self) -> None:
        """Makes a new world, or sends home whoever was in the old one when it stopped."""
        await self._check_load_test()
        await self.loop.load()
        sim, seed = self.table.sim, None if self.settings.seed is None else checked_seed(str(self.settings.seed))
        if not sim.roster.begun:
            self.table.order("", Begin(seed or secrets.token_hex(8), live=True, shared=True))
        elif seed and seed != (held := sim.roster.dungeons[MAIN_DUNGEON].seed):
            raise MudError(
                f"The world in {self.store.path} has the seed {held}, not {seed}. "
                "Leave the seed out to carry on, or give another --data folder to start afresh."
            )
        else:
            self.table.order("", ReopenZones())
            for key in sorted(sim.roster.present):
                self.table.order(key, Leave())
        if self.settings.record_mb:
            await self.store.record(sim.registry, sim.catalog, self.settings.record_mb * 2**20)
        await self.standing.refresh()
        self.staff.enforce()  # So that the roles as they were saved are no news to the first who log in.
        await self.table.service(HallOfFame).recall()
        await self.loop.step()

    async def run(self) -> None:
        """Until `stopping` is set. Then it tells the players, and saves."""
        backups = self.settings.backups
        world = asyncio.create_task(self.loop.run())
        world.add_done_callback(lambda _: self.stopping.set())
        routines = [
            self.chores.start(self._make_rounds()),
            self.chores.start(collect_garbage()),
            self.chores.start(keep_backups(self.store.path, backups.hours * 3600, backups.keep)),
        ]
        await self.stopping.wait()
        log.info("Shutting down, with %d players", len(self.table.players))
        for routine in routines:
            routine.cancel()
        for link in list(self.door.links):
            link.session.end("The server is shutting down. Your hero is saved.") if link.session else link.close()
        self.loop.stop()
        try:
            await world
        finally:
            await self.chores.finish(LAST_SECONDS)
            await self.commons.flush()
            with suppress(TimeoutError):
                async with asyncio.timeout(LAST_SECONDS):
                    while self.door.links:
                        await asyncio.sleep(0.01)

    async def between_steps(self) -> None:
        """Returns at a moment when the game may be read. That lasts until the caller next awaits."""
        while True:
            committed = asyncio.Event()
            self.table.soon(committed.set)
            if committed.is_set():
                return
            await committed.wait()

    async def _make_rounds(self) -> None:
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            with suppress(MudError):  # The loop reports a save that can't be used.
                await self.standing.refresh()
            await self.between_steps()
            try:
                self.staff.enforce()
                self.table.service(Patience).check()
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
        if mute := self.standing.find("mutes", player.name):
            return str(mute)
        return None if self._chat.take(player.key, time.monotonic()) else "for a moment, for talking too fast"

    def _count_faults(self, step: Step) -> None:
        self.faults += len(step.faults)


def _address_of(player: Player) -> str:
    return face_of(player).link.address


def _pass_on_chat(listener: Player, channel: str, speaker: str, line: str) -> None:
    if feed := face_of(listener).feed:
        feed.chat(channel, speaker, line)
