"""The commands `solo`, `daily` and `runs`, and the part of `watch` that is for runs."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mud.core.errors import MudError, Refusal
from mud.core.rate_limits import KeyedRateLimiter
from mud.core.text import fold
from mud.host.game_host import GameHost
from mud.host.local_choice import checked_seed
from mud.host.player import HostCommand, Player
from mud.host.social.chat import chat_of
from mud.host.social.presence import presence_of
from mud.link.control_messages import DIRECTORY
from mud.link.run_messages import GetRunTable, RunRow, RunTable
from mud.rules.kinds import Kind
from mud.server.cluster.peers import Peers
from mud.server.frontend.remote import RemoteFrontend, frontend_of
from mud.server.solo.directory import AbandonRun, CheckRunWatcher, IssueRun
from mud.server.solo.ledger import Slot
from mud.server.solo.run_host import Spectator
from mud.server.solo.run_verbs import TOPIC
from mud.server.solo.switcher import ACTIVITIES, WATCH, RunSwitcher, Work
from mud.sim.directives import class_named
from mud.view.messages import Message
from mud.view.verb import VerbResult

ENTRIES_PER_MINUTE = 40  # Into runs, for each player.
_STREAKS = {"days": "daily runs in a row", "wins": "wins in a row"}


class SoloCommands:
    """What a player can type about runs. Each command is run as their Player in the shared world."""

    def __init__(self, shared: GameHost, peers: Peers, switcher: RunSwitcher, page_address: Callable[[str], str]):
        self._shared, self._peers, self._switcher, self._page_address = shared, peers, switcher, page_address
        self._entries = KeyedRateLimiter(ENTRIES_PER_MINUTE, 60)

    def commands(self) -> list[HostCommand]:
        command = partial(HostCommand, topic=TOPIC, since=(0, 1, 1))
        watch = next(verb for verb in self._shared.verbs if isinstance(verb, HostCommand) and verb.name == "watch")
        return [
            command(
                "solo",
                "[SEED [CLASS] | CLASS | resume | leave | abandon]",
                "Start or resume a classic run of your own: in turns, with one life. Your hero here is kept safe.",
                self._solo,
            ),
            command(
                "daily",
                "[CLASS | resume | leave | abandon]",
                "Start or resume your one try at today's run.",
                self._daily,
            ),
            command(
                "runs",
                "[today | yesterday | DATE | all | CLASS | streaks | recent | mine | NAME]",
                "Show a table of finished runs.",
                self._runs,
                urgent=True,
            ),
            replace(watch, run=partial(self._watch, watch)),
        ]

    def scores_in_a_run(self, player: Player, rest: str) -> None:
        self._runs(frontend_of(player).home, rest or "all")

    def _solo(self, home: Player, rest: str) -> None:
        seed, _, class_name = rest.partition(" ")
        if not class_name and any(fold(seed) == kind.id for kind in self._shared.sim.catalog.section(Kind, "class")):
            seed, class_name = "", seed
        if not self._handles_keyword(home, "solo", rest):
            if seed and not seed.isdecimal():  # The tables show it to others.
                chat_of(home).spend_message(home)
            self._begin(home, "solo", seed and _checked_seed(seed), class_name.strip())

    def _daily(self, home: Player, rest: str) -> None:
        if not self._handles_keyword(home, "daily", rest):
            self._begin(home, "daily", "", rest)

    def _handles_keyword(self, home: Player, slot: Slot, rest: str) -> bool:
        """Carry out `resume`, `leave` or `abandon`, and return whether `rest` was one of them."""

        async def abandon(frontend: RemoteFrontend) -> list[Message]:
            news = await self._peers.ask(DIRECTORY, AbandonRun(home.name, slot))
            if home.elsewhere != ACTIVITIES[slot]:
                return [Message(news)]
            await self._switcher.go_home(frontend, news)
            return []

        if fold(rest) == "resume":
            self._begin(home, slot, "", "", may_be_new=False)
            return True
        if fold(rest) == "leave" and not home.elsewhere:
            raise Refusal("You are in the shared world already.")
        choices: dict[str, Work] = {"leave": self._switcher.go_home, "abandon": abandon}
        if work := choices.get(fold(rest)):
            self._switcher.start(frontend_of(home), work)
        return work is not None

    def _begin(self, home: Player, slot: Slot, seed: str, class_name: str, *, may_be_new: bool = True) -> None:
        async def begin(frontend: RemoteFrontend) -> list[Message]:
            if may_be_new:
                await self._peers.ask(DIRECTORY, IssueRun(home.name, slot, seed, class_name, self._usual_class(home)))
            view = frontend.player.own_view
            if home.elsewhere == ACTIVITIES[slot] and view and not view.over:
                return [Message("You are on that run now.", "faint")]
            await self._switcher.go_to(frontend, slot)
            return []

        class_named(self._shared.sim.catalog, class_name)
        self._admit(home)
        self._switcher.start(frontend_of(home), begin)

    def _usual_class(self, home: Player) -> str:
        """Return the class that a player chose for the shared world, unless the packs no longer have it."""
        chosen = frontend_of(home).profile.choices.kind
        return chosen if any(kind.id == chosen for kind in self._shared.sim.catalog.section(Kind, "class")) else ""

    def _watch(self, in_shared_world: HostCommand, home: Player, rest: str) -> VerbResult | None:
        if not rest or fold(rest).partition(" ")[0] in ("allow", "forbid"):
            return in_shared_world.run(home, rest)
        found = presence_of(home).find(rest)
        if found.elsewhere not in ACTIVITIES.values():
            if home.elsewhere:
                raise Refusal(f"{found.name} is not on a run. To watch anyone else, first type: solo leave")
            if found.elsewhere:
                raise Refusal(f"{found.name} is only watching.")
            return in_shared_world.run(home, rest)

        async def watch(frontend: RemoteFrontend) -> None:
            await self._peers.ask(DIRECTORY, CheckRunWatcher(home.name, found.name))
            if isinstance(frontend.player, Spectator) and frontend.player.host is _host_of(home, found.key):
                raise Refusal(f"You are watching {found.name} now.")
            await self._switcher.go_to(frontend, WATCH + found.name)

        self._admit(home)
        self._switcher.start(frontend_of(home), watch)
        return None

    def _runs(self, home: Player, rest: str) -> None:
        is_mine = fold(rest) == "mine"
        call = GetRunTable(home.name if is_mine else rest or "today", home.name, is_player=is_mine)

        async def show(frontend: RemoteFrontend) -> list[Message]:
            lines = table_lines(
                table := await self._peers.ask(DIRECTORY, call), partial(chat_of(home).shows_words, home)
            )
            if table.runs and (address := self._page_address("")):
                lines.append(Message(f"Each run's story and film: {address}", "faint"))
            return lines if rest else [*lines, Message("For the other tables: help runs", "faint")]

        self._switcher.start(frontend_of(home), show)

    def _admit(self, home: Player) -> None:
        self._switcher.check_free(home)
        if not self._entries.take(home.key, time.monotonic()):
            raise Refusal(f"You can go into runs {ENTRIES_PER_MINUTE} times a minute. Try again shortly.")


def table_lines(table: RunTable, shows_words_of: Callable[[str], bool]) -> list[Message]:
    """Return a table as lines of text. A chosen seed is its player's own words, which are not for every reader."""
    lines = [Message(f"{table.title}:", "warning")]
    for place, run in enumerate(table.runs, 1):
        lead = f"{place:2}." if table.is_ranking else run.day
        told = _describe(run, with_seed=shows_words_of(run.name))
        lines.append(Message(f"{lead} {run.score:5}  {told}", "good" if run.outcome == "won" else "plain"))
    for streak in table.streaks:
        lines.append(Message(f"{streak.name}, {_STREAKS[streak.kind]}: {streak.best} at best, {streak.current} now"))
    return lines if len(lines) > 1 else [*lines, Message("There is nothing in it yet.", "faint")]


def _describe(run: RunRow, *, with_seed: bool) -> str:
    if run.is_hidden:
        return f"{run.name}, {run.class_name} (the rest is shown after your own try)"
    note = {"daily": " (daily)", "chosen": f" (seed {run.seed})" if with_seed else " (chosen seed)"}.get(run.mode, "")
    return f"{run.name}, level {run.level} {run.class_name}, {run.cause} at depth {run.depth}{note}"


def _host_of(home: Player, key: str) -> object:
    """Return the host in which a player of this realm has their screen."""
    other = home.host.players.get(key)
    return other and frontend_of(other).player.host


def _checked_seed(typed: str) -> str:
    try:
        return checked_seed(typed)
    except MudError as error:
        raise Refusal(str(error)) from None
