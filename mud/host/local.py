"""A local game: the same host as a server's, with one player and a save of its own."""

import json
import secrets
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.core.registry import Registry
from mud.core.text import fold
from mud.host import scores
from mud.host.commands.wizard import WIZARD_COMMANDS
from mud.host.game_host import GameHost
from mud.host.input.preferences import InputPreferences
from mud.host.local_choice import LocalChoice, checked_name, checked_seed, daily_seed
from mud.host.loop import GameLoop
from mud.host.player import Frontend, HostCommand, Player
from mud.host.plugins.account_file import open_account_file
from mud.rules.campaign import game_words
from mud.rules.zone import COMMON_WORLD
from mud.sim.changes import format_hash
from mud.sim.directives import Begin, SetPace, class_named
from mud.sim.simulation import Simulation, Step
from mud.store.ended_runs import archive_ended_run
from mud.store.paths import SUMMARY_RECORD, hero_save
from mud.store.store import Store
from mud.view.descriptions.epitaph import epitaph
from mud.view.knowledge.character import ending_of, progress
from mud.view.messages import Message, sentence
from mud.view.view import View

LAST_MESSAGES = 15  # In the record of a run.
UNRANKED = SUMMARY_RECORD[0], "unranked"  # The record that marks a run which has been played with --wizard.


class LocalGame:
    """One hero's game on this machine, from its save to the record of its ending. `open_local` makes it."""

    def __init__(self, registry: Registry, catalog: Catalog, data: Path, store: Store, choice: LocalChoice) -> None:
        self.data, self.store, self.choice = data, store, choice
        list_scores = HostCommand(
            "scores", "", "Show the best runs.", lambda *_: scores.score_lines(scores.local_scores(data)), topic="game"
        )
        verbs = [list_scores, *WIZARD_COMMANDS] if choice.wizard else [list_scores]
        self.host = GameHost(Simulation(registry, catalog, store.step, store.hash), verbs)
        self.loop = GameLoop(self.host, store)
        self.name = checked_name(choice.name)
        self.record: Path | None = None  # The readable record, once the run has ended.
        self._ranked = True
        self._preferences_path = data / "habits.json"
        account_file = data / "accounts" / f"{store.path.stem}.json"
        self._account_data = open_account_file(account_file) if registry.account_classes else None
        self._unsaved_preferences: dict[str, Any] | None = None
        self._messages: deque[str] = deque(maxlen=LAST_MESSAGES)
        self.host.after_step.append(self._after_step)

    @property
    def seed(self) -> str:
        return self.host.sim.roster.instances[COMMON_WORLD].seed

    def add_player(self, frontend: Frontend) -> Player:
        """Add the one player. Then run `loop`, and stop it to quit: the hero stays in the game, so nothing changes."""
        player = self.host.add_player(self.name, self.choice.kind, frontend)
        player.preferences = self._load_preferences(player)
        if self._account_data:
            self.host.plugin_sessions.set_data(player, self._account_data)
        return player

    def _load_preferences(self, player: Player) -> InputPreferences:
        """Read the aliases and switches that all of a folder's heroes share, and have changes written back."""
        path = self._preferences_path

        def save(preferences: dict[str, Any]) -> None:
            self._unsaved_preferences = preferences
            if problem := self.save_preferences():
                later = "The change is in effect, and will be saved if that is mended before you quit."
                player.tell(Message(f"{path} can't be written ({problem}). {later}", "warning"))

        try:
            return InputPreferences(json.loads(path.read_bytes().strip() or b"{}"), save)
        except FileNotFoundError:
            return InputPreferences(None, save)
        except (OSError, ValueError, RecursionError) as error:
            raise MudError(f"{path} can't be read ({error}). Mend it, or move it away.") from None

    def save_preferences(self) -> str | None:
        """Write the preferences if they have changed since they were last written. Return why that failed, or None."""
        if self._unsaved_preferences is not None:
            try:
                with atomic_write(self._preferences_path) as new:
                    new.write_text(json.dumps(self._unsaved_preferences, indent=2), encoding="utf-8")
            except OSError as error:
                return error.strerror or str(error)
            self._unsaved_preferences = None
        return None

    def view(self) -> View | None:
        here = self.host.sim.find_hero(fold(self.name))
        return View(*here) if here else None

    async def load(self) -> None:
        await self.loop.load()
        self._ranked = not await self.store.records.get(*UNRANKED)

    async def begin_or_resume(self) -> None:
        """Begin a new game, or check that the player's options agree with the one that is saved."""
        choice, sim = self.choice, self.host.sim
        kind = class_named(sim.catalog, choice.kind)
        if not sim.roster.begun:
            seed = str(secrets.randbelow(10**6)) if choice.seed is None else choice.seed
            self.host.order("", Begin(seed, choice.realtime, casual=choice.casual))
            await self.store.records.put(*SUMMARY_RECORD, {"name": self.name, "class": kind.name, "seed": seed})
            return
        summary = await self.store.records.get(*SUMMARY_RECORD) or {}
        for option, asked, held in (
            ("--daily" if choice.seed == daily_seed() else "--seed", choice.seed, self.seed),
            ("--class", kind.name if choice.kind else None, summary.get("class", kind.name)),
            ("--casual", "casual" if choice.casual else None, "casual" if sim.roster.world.casual else "final death"),
        ):
            if asked is not None and asked != held:
                raise MudError(
                    f"{self.name} is alive, and was begun with {held}, not {asked}. "
                    f"Leave out {option} to carry on, or give another --name to start afresh."
                )
        if sim.roster.instances[COMMON_WORLD].live != choice.realtime:
            self.host.order("", SetPace(COMMON_WORLD, choice.realtime))

    async def mark_unranked(self) -> None:
        """Keep this run out of the table of scores, for good."""
        self._ranked = False
        await self.store.records.put(*UNRANKED, True)

    def record_ending(self) -> bool:
        """Write the record of the run if it is over, and return whether it is."""
        view = self.view()
        if not view or not view.over or not (ending := ending_of(view)):
            return False
        run = f"{self.store.path.stem}-{format_hash(self.host.sim.hash)[:8]}"
        record = epitaph(view, ending, self.seed, self._messages)
        record += "" if self._ranked else "\nPlayed with --wizard, so it is not in the table of scores.\n"
        score = scores.Score.of(ending, self.seed) if self._ranked else None
        try:
            self.record = self.record or scores.save_run(self.data, run, score, record)
        except OSError as error:
            raise MudError(f"The record of this run can't be written in {self.data}: {error.strerror}.") from None
        return True

    async def save_summary(self) -> None:
        """Bring what the title screen says of this hero up to date."""
        if view := self.view():
            summary = {"name": view.name, "class": view.kind.name, "seed": self.seed, "over": view.over}
            summary |= {"level": progress(view).level, "depth": view.place.depth, "place": view.place.name}
            summary["haven"] = game_words(view.catalog).haven
            await self.store.records.put(*SUMMARY_RECORD, summary)

    def _after_step(self, step: Step) -> None:
        self.save_preferences()
        self._messages.extend(message.text for report in step.reports if (message := sentence(report)))
        if self.record is None and (player := self.host.players.get(fold(self.name))):
            try:
                if self.record_ending():
                    player.tell(Message(f"The record of this run is in {self.record}", "faint"))
            except MudError as error:  # It is tried again when this hero is next opened.
                player.tell(Message(str(error), "warning"))


@asynccontextmanager
async def open_local(registry: Registry, catalog: Catalog, data: Path, choice: LocalChoice) -> AsyncIterator[LocalGame]:
    """Start or resume a hero. If that name's last run is over, its save is put among the backups."""
    path = hero_save(data, checked_name(choice.name))
    class_named(catalog, choice.kind)
    if choice.seed is not None:
        checked_seed(choice.seed)
    while True:
        store = await Store.open(path)
        try:
            game = LocalGame(registry, catalog, data, store, choice)
            await game.load()
            if not game.record_ending():
                await game.begin_or_resume()
                if choice.wizard:
                    await game.mark_unranked()
                await store.start_recording(registry, catalog)
                try:
                    yield game
                finally:
                    game.save_preferences()
                for player in list(game.host.players.values()):
                    game.host.remove_player(player, leaves=False)
                await game.save_summary()
                return
        finally:
            await store.close()
        archive_ended_run(path)
