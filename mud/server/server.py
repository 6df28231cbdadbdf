"""The Server, which puts a shared game together and runs it until it is told to stop."""

import asyncio
import logging
import secrets
import time
from contextlib import suppress

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.rate_limits import KeyedRateLimiter
from mud.core.registry import Registry
from mud.host.commands.help import HelpPages
from mud.host.commands.parties import PartyRequests
from mud.host.game_host import GameHost
from mud.host.local_choice import checked_seed
from mud.host.loop import GameLoop
from mud.host.player import Player
from mud.host.social.chat import ChatService
from mud.host.social.presence import Presence
from mud.host.social.turn_timeout import TurnTimeout
from mud.link.codec import LINK_VERSION
from mud.link.control_messages import GoingDown, Hello
from mud.link.limits import BURST_SECONDS
from mud.link.process_link import ProcessLink
from mud.rules.zone import COMMON_WORLD
from mud.server.accounts.account_data import AccountDataRecords
from mud.server.accounts.accounts import Accounts
from mud.server.accounts.authenticator import Authenticator
from mud.server.accounts.moderation import HOW_TO_APPEAL, Moderation
from mud.server.accounts.name_changer import NameChanger
from mud.server.accounts.reserved_names import note_townsfolk
from mud.server.accounts.stored_section import NameChange
from mud.server.backups.remote_copies import SaveCopier
from mud.server.cluster.cluster import Cluster
from mud.server.cluster.lifecycle import Lifecycle
from mud.server.cluster.peers import Peers
from mud.server.cluster.shared_records import shared_records
from mud.server.commands.accounts import AccountCommands
from mud.server.commands.drain import DrainCommands
from mud.server.commands.player import player_commands
from mud.server.commands.realms import RealmCommands
from mud.server.commands.staff import StaffCommands
from mud.server.commands.whois import WhoisCommands
from mud.server.frontend.frames import FrameScheduler
from mud.server.garbage import collect_garbage
from mud.server.monitoring.status import ServerStatus
from mud.server.post.office import PostOffice
from mud.server.post.service import PostService
from mud.server.sessions.manager import SessionManager
from mud.server.sessions.services import SessionServices
from mud.server.settings import Settings
from mud.server.solo.service import SoloService
from mud.server.stored import RECORD_PARSERS, SECTIONS
from mud.server.talk.service import Talk
from mud.server.tasks import BackgroundTasks, between_steps, describe_moment
from mud.server.web.front_page import FrontPageSource
from mud.server.web.logins import WebLogins
from mud.sim.directives import Begin, Leave, ReopenZones
from mud.sim.simulation import Simulation
from mud.store.backups import run_backup_schedule
from mud.store.store import SaveFailed, Store

log = logging.getLogger(__name__)

CHECK_SECONDS = 1  # Between checks for a player who keeps a floor waiting, and for what `mud account` has changed.
STOPPING_SECONDS = 2  # For background tasks to finish.


class Server:
    """One realm: a shared game and its players. Call `prepare`, then `accept` each link that comes, and `run`."""

    def __init__(
        self, settings: Settings, store: Store, registry: Registry, catalog: Catalog, peers: Peers, load_test: bool
    ) -> None:
        self.settings, self.store, self.peers = settings, store, peers
        self.records = shared_records(peers, store.records)  # The directory's. `store.records` are this realm's own.
        self.tasks = BackgroundTasks()
        self.lifecycle = Lifecycle(peers, self.tasks)
        self.parent: ProcessLink | None = None  # To the process that started this one.
        sim = Simulation(registry, catalog, store.step, store.hash, isolates_faults=True)
        self.host = GameHost(sim, player_commands(lambda: self.status.summary()))
        self.loop = GameLoop(self.host, store)
        self.frames = FrameScheduler(self.loop)
        self.status: ServerStatus = ServerStatus(settings, self.loop, peers)
        self.accounts = Accounts(self.records, cheap=load_test)
        self.moderation = Moderation(self.accounts)
        self.staff = StaffCommands(self.loop, self.moderation, self.tasks, settings, self.lifecycle)
        self.cluster = Cluster(peers, self.loop, self.tasks, settings.comfortable_players)
        self.host.verbs += RealmCommands(self.host, self.cluster, self.tasks).commands()
        self.host.verbs += DrainCommands(self.host, self.cluster, self.staff, self.moderation, self.tasks).commands()
        self.host.service(PartyRequests).max_delves = settings.limits.delves
        self.chat = self.host.service(ChatService)
        self.chat.use_records(self.records)
        self.chat.account_name = self._account_name
        self.chat.admit_message, self.chat.admit_appeal = self._admit_message, self._admit_appeal
        self.presence = self.host.service(Presence)
        self.talk = Talk(self.loop, peers, self.accounts, self.moderation, self.tasks)
        self.host.service(HelpPages).of_host = settings.help
        self.post = PostService(self.host, peers, self.records, self.moderation, self.tasks)
        if peers.is_directory:
            PostOffice(peers.handlers, self.accounts, self.moderation, self.presence, settings.limits)
        whois = WhoisCommands(peers, self.accounts, self.moderation, self.presence, self.tasks)
        self.account_data = AccountDataRecords(self.records, self.chat)
        self.name_changer = NameChanger(self.loop, self.cluster, SECTIONS, self._follow_name_change)
        renaming = AccountCommands(peers, self.accounts, self.moderation, self.name_changer, self.tasks)
        for_admins = [*whois.commands(), *renaming.commands(), *self.post.admin_commands]
        self.host.verbs += [*self.post.commands, *self.staff.commands(*for_admins)]
        self.solo = SoloService(settings, self.status, self.frames, self.cluster, self.tasks, self._account_name)
        SaveCopier(store.path, peers.handlers)
        services = SessionServices(
            settings=settings,
            host=self.host,
            chat=self.chat,
            accounts=self.accounts,
            account_data=self.account_data,
            authenticator=Authenticator(self.accounts, self.moderation, settings),
            moderation=self.moderation,
            frames=self.frames,
            status=self.status,
            tasks=self.tasks,
            peers=peers,
            cluster=self.cluster,
            post=self.post,
            runs=self.solo.switcher,
            talk=self.talk,
        )
        self.sessions = SessionManager(services)
        if peers.is_directory:
            WebLogins(services)
            FrontPageSource(services)
        self._load_test = load_test
        self._chat_rate = KeyedRateLimiter(settings.limits.chat_per_second * BURST_SECONDS, BURST_SECONDS)

    async def prepare(self, dead_node: str = "") -> None:
        """Make a new world, or else take out of the saved one the heroes who were in it when it stopped.

        `dead_node` is that of this realm's last process, if that is known to have ended.
        """
        await self.cluster.enrolment.check_number()
        if self.peers.is_directory:
            await self._check_load_test()
            await note_townsfolk(self.records, self.host.sim.catalog)
            seed = None if self.settings.seed is None else checked_seed(str(self.settings.seed))
        else:
            seed = await self.cluster.enrolment.join(dead_node)
        await self.loop.load()
        sim = self.host.sim
        if not sim.roster.begun:
            self.host.order("", Begin(seed or secrets.token_hex(8), live=True, shared=True))
        elif seed and seed != (saved_seed := sim.roster.instances[COMMON_WORLD].seed):
            raise MudError(
                f"The world in {self.store.path} has the seed {saved_seed}, not {seed}. "
                "Leave the seed out to carry on, or give another --data folder to start afresh."
            )
        else:
            self.host.order("", ReopenZones())
            for key in sorted(sim.roster.present):
                self.host.order(key, Leave())
        await self.cluster.load()
        if self.settings.record_mb:
            await self.store.start_recording(sim.registry, sim.catalog, self.settings.record_mb * 2**20)
        await self.moderation.refresh()
        self.staff.enforce()  # It learns the saved roles, so the first to log in are not told of a change.
        await self.talk.load()
        await self.loop.step()

    def accept(self, link: ProcessLink) -> None:
        """Take a link that another process has opened. Its `Hello` will say whether that is a gateway or a realm."""

        def await_hello(value: object, number: int) -> None:
            if not isinstance(value, Hello):
                self.peers.handlers.tell(value)
            elif value.link_version != LINK_VERSION:
                link.close()
            elif value.realm:
                self.peers.add(link, value)
            else:
                self.sessions.add_gateway(link, value.node)

        link.handlers, link.on_message = self.peers.handlers, await_hello

    async def run(self) -> None:
        """Run the game until the `lifecycle` stops it. Then tell the players, and save."""
        backups = self.settings.backups
        self.host.scheduler.enforce_budgets(asyncio.get_running_loop().call_later)
        game_loop = asyncio.create_task(self.loop.run())
        game_loop.add_done_callback(lambda _: self.lifecycle.stop("restart"))
        routines = [
            self.tasks.start(self._check_periodically()),
            self.tasks.start(collect_garbage()),
            self.tasks.start(self.name_changer.run()),
            *map(self.tasks.start, self.cluster.routines()),
            self.tasks.start(self.solo.run()),
            *map(self.tasks.start, self.talk.routines()),
            self.tasks.start(
                run_backup_schedule(
                    self.store.path, backups.hours * 3600, backups.keep, self.loop.repair, RECORD_PARSERS
                )
            ),
        ]
        self.peers.become_ready()
        await self.lifecycle.stopping.wait()
        kind = self.lifecycle.kind
        doing = "Restarting" if kind == "restart" else "Shutting down"
        log.info("%s, with %d players", doing, len(self.host.players))
        for routine in routines:
            routine.cancel()
        saved = await self._describe_save()
        away = "The world is restarting." if kind == "restart" else "Your realm has been stopped."
        notice = GoingDown(f"{away} {saved} Stay connected, and you will carry on.", for_good=kind == "shutdown")
        self.sessions.close(notice, f"The server is shutting down. {saved}", of=self.parent if kind == "stop" else None)
        self.loop.stop()
        try:
            await game_loop
        finally:
            await self.solo.close()
            await self.tasks.finish(STOPPING_SECONDS)
            await self.talk.close()
            await self.chat.flush()

    async def _describe_save(self) -> str:
        """Say whether the players' heroes are saved. The files may have gone since the loop last looked."""
        try:
            await self.store.check_files()
        except SaveFailed:
            return "Its save has been deleted or replaced, so your play may not be kept."
        return "Your hero is saved."

    async def _check_periodically(self) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            self.status.publish(self.frames)
            with suppress(MudError):  # The loop reports a save that can't be used.
                await self.moderation.refresh()
                if self.peers.is_directory:
                    await self.moderation.remove_expired()
            await between_steps(self.host)
            try:
                self.staff.enforce()
                self.host.service(TurnTimeout).check()
            except Exception:
                log.exception("The periodic check failed at %s", describe_moment(self.host))

    async def _check_load_test(self) -> None:
        """Mark a save as a load test's, or unmark it. Refuse a load test on a save that has real accounts."""
        records = self.store.records
        if not self._load_test:
            await records.delete("server", "load test")
        elif "load test" in await records.keys("server") or not await self.accounts.names():
            await records.put("server", "load test", True)
        else:
            raise MudError(f"{self.store.path} holds real accounts, so --load-test refuses it. Give another --data.")

    async def _follow_name_change(self, change: NameChange) -> None:
        """Bring up to date what this realm holds in memory under a name that is being changed."""
        self.account_data.forget(change.old_key)
        await self.moderation.refresh()
        await self.talk.follow_name_change(change)
        if self.solo.directory:
            self.solo.directory.archive.look_for_chores()

    async def _account_name(self, key: str) -> str | None:
        account = await self.accounts.find(key)
        return account.name if account else None

    def _admit_appeal(self, player: Player, to: str) -> bool:
        return bool(self.moderation.role(to)) and self._chat_rate.take(player.key, time.monotonic())

    def _admit_message(self, player: Player) -> str | None:
        """Spend one message of the player's chat allowance. Return why they may not speak, or None."""
        if mute := self.moderation.find("mutes", player.name):
            return f"{mute}. {HOW_TO_APPEAL}".removesuffix(".")
        return None if self._chat_rate.take(player.key, time.monotonic()) else "for a moment, for talking too fast"
