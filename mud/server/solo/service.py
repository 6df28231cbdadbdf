"""The SoloService, which puts together one realm's part in hosted runs."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from functools import partial

from mud.host.commands.help import HelpPages
from mud.host.player import HostCommand, Player
from mud.link.settings import Web
from mud.server.cluster.cluster import Cluster
from mud.server.frontend.frames import FrameScheduler
from mud.server.frontend.remote import frontend_of
from mud.server.monitoring.status import ServerStatus
from mud.server.settings import Settings
from mud.server.solo.commands import SoloCommands
from mud.server.solo.directory import RunDirectory
from mud.server.solo.run import HostedRun
from mud.server.solo.run_verbs import TOPIC, run_verbs
from mud.server.solo.switcher import RunSwitcher
from mud.server.tasks import BackgroundTasks
from mud.view.verb import Verb, VerbResult


class SoloService:
    """One realm's commands for runs. In realm 1 it also has the runs themselves, in its `directory`."""

    def __init__(
        self,
        settings: Settings,
        status: ServerStatus,
        frames: FrameScheduler,
        cluster: Cluster,
        tasks: BackgroundTasks,
        account_name: Callable[[str], Awaitable[str | None]],
    ) -> None:
        self._settings, self._status, self._shared = settings, status, status.host
        shared, peers, self.directory = self._shared, cluster.peers, None
        if peers.is_directory:
            self.directory = RunDirectory(settings, shared, status.loop.store, peers.handlers, tasks, account_name)
        self.switcher = RunSwitcher(shared, frames, cluster, tasks, self.directory)
        self._commands = SoloCommands(shared, peers, self.switcher, self._page_address)
        if settings.solo.open_runs:
            shared.verbs += self._commands.commands()
        if self.directory:
            self.directory.send_home, self.directory.page_address = self.switcher.send_home, self._page_address
            self.directory.open_runs.on_made.append(self._share_help)
            self.directory.open_runs.verbs = partial(self._run_verbs, self.directory)

    async def run(self) -> None:
        """Do the directory's routine work, until cancelled."""
        if self.directory:
            await self.directory.run()

    async def close(self) -> None:
        if self.directory:
            await self.directory.open_runs.close()

    def _run_verbs(self, directory: RunDirectory) -> Iterator[Verb | HostCommand]:
        for verb in run_verbs(self._shared, directory.remove_forbidden_watchers):
            is_quit = isinstance(verb, HostCommand) and verb.name == "quit"
            yield replace(verb, run=self._quit) if is_quit else verb  # type: ignore[arg-type]
        yield HostCommand("scores", "", "Show the best runs.", self._commands.scores_in_a_run, topic=TOPIC)

    def _share_help(self, run: HostedRun) -> None:
        run.host.service(HelpPages).of_host = self._settings.help

    def _quit(self, player: Player, rest: str) -> VerbResult | None:
        """Quit. But "Leave", on the page that ends a run in the full screen, leaves only the run."""
        frontend = frontend_of(player)
        if frontend.full_screen and (view := player.own_view) and view.over:
            self.switcher.start(frontend, self.switcher.go_home)
        else:
            player.quit()
        return None

    def _page_address(self, run_id: str) -> str:
        """Return the address of a run's page, or with no id that of the tables. It is empty if there is no web port."""
        port = next((each.ports["web"] for each in self._status.gateways.values() if "web" in each.ports), None)
        if port is None:
            return ""
        settings, web, path = self._settings, self._settings.web or Web(), f"/runs/{run_id}".rstrip("/")
        if web.origins:
            return web.origins[0] + path
        host = web.host or settings.host
        if host in ("0.0.0.0", "::"):  # The name by which players know this machine is not known here.
            return f"{path} on this server's web page, at port {port}"
        return f"{'https' if settings.uses_https else 'http'}://{f'[{host}]' if ':' in host else host}:{port}{path}"
