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
from mud.core.registry import Registry
from mud.core.text import fold
from mud.host import scores
from mud.host.choice import LocalChoice, checked_name, checked_seed, daily_seed
from mud.host.habits import Habits
from mud.host.loop import Loop
from mud.host.matter import Matter
from mud.host.player import Face, Player
from mud.host.table import Table
from mud.host.wizard import WIZARD
from mud.rules.heroes import MAIN_DUNGEON
from mud.sim.changes import spell
from mud.sim.directives import Begin, SetPace, class_named
from mud.sim.simulation import Simulation, Step
from mud.store.database import draft
from mud.store.ended import put_away
from mud.store.places import SUMMARY, hero_save
from mud.store.store import Store
from mud.view.character import progress
from mud.view.epitaph import ending_of, epitaph
from mud.view.prose import Message, sentence
from mud.view.view import View

LAST_MESSAGES = 15
UNRANKED = SUMMARY[0], "unranked"  # The record that marks a run which has been played with --wizard.


class LocalGame:
    def __init__(self, registry: Registry, catalog: Catalog, data: Path, store: Store, choice: LocalChoice) -> None:
        self.data, self.store, self.choice = data, store, choice
        listing = Matter(
            "scores", "", "Show the best runs.", lambda *_: scores.table(scores.local_scores(data)), topic="game"
        )
        self.table = Table(Simulation(registry, catalog, store.step, store.hash), [listing, *WIZARD * choice.wizard])
        self.loop = Loop(self.table, store)
        self.name = checked_name(choice.name)
        self.record: Path | None = None  # The readable record, once the run has ended.
        self._ranked = True
        self._messages: deque[str] = deque(maxlen=LAST_MESSAGES)
        self.table.after_step.append(self._after_step)

    @property
    def seed(self) -> str:
        return self.table.sim.roster.dungeons[MAIN_DUNGEON].seed

    def seat(self, face: Face) -> Player:
        """Then run `loop`, and stop it to quit. The hero stays in the game, so quitting changes nothing."""
        player = self.table.seat(self.name, self.choice.kind, face)
        player.habits = self._habits(player)
        return player

    def _habits(self, player: Player) -> Habits:
        """Aliases and the like, which all of a folder's heroes share."""
        path = self.data / "habits.json"

        def keep(habits: dict[str, Any]) -> None:
            try:
                with draft(path) as new:
                    new.write_text(json.dumps(habits, indent=2), encoding="utf-8")
            except OSError as error:
                player.tell(Message(f"That will be forgotten: {path} can't be written ({error.strerror}).", "warning"))

        try:
            return Habits(json.loads(path.read_bytes()), keep)
        except FileNotFoundError:
            return Habits(None, keep)
        except (OSError, ValueError, RecursionError) as error:
            raise MudError(f"{path} can't be read ({error}). Mend it, or move it away.") from None

    def view(self) -> View | None:
        here = self.table.sim.find(fold(self.name))
        return View(*here) if here else None

    async def load(self) -> None:
        await self.loop.load()
        self._ranked = not await self.store.records.get(*UNRANKED)

    async def begin_or_resume(self) -> None:
        choice, sim = self.choice, self.table.sim
        kind = class_named(sim.catalog, choice.kind)
        if not sim.roster.begun:
            seed = str(secrets.randbelow(10**6)) if choice.seed is None else choice.seed
            self.table.order("", Begin(seed, choice.realtime, casual=choice.casual))
            await self.store.records.put(*SUMMARY, {"name": self.name, "class": kind.name, "seed": seed})
            return
        summary = await self.store.records.get(*SUMMARY) or {}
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
        if sim.roster.dungeons[MAIN_DUNGEON].live != choice.realtime:
            self.table.order("", SetPace(MAIN_DUNGEON, choice.realtime))

    async def unrank(self) -> None:
        self._ranked = False
        await self.store.records.put(*UNRANKED, True)

    def keep_ending(self) -> bool:
        """Writes the record of a run that is over, and says whether it is."""
        view = self.view()
        if not view or not view.over or not (ending := ending_of(view)):
            return False
        run = f"{self.store.path.stem}-{spell(self.table.sim.hash)[:8]}"
        record = epitaph(view, ending, self.seed, self._messages)
        record += "" if self._ranked else "\nPlayed with --wizard, so it is not in the table of scores.\n"
        score = scores.Score.of(ending, self.seed) if self._ranked else None
        try:
            self.record = self.record or scores.keep_run(self.data, run, score, record)
        except OSError as error:
            raise MudError(f"The record of this run can't be written in {self.data}: {error.strerror}.") from None
        return True

    async def sum_up(self) -> None:
        """Brings what the title screen says of this hero up to date."""
        if view := self.view():
            summary = {"name": view.name, "class": view.kind.name, "seed": self.seed, "over": view.over}
            summary |= {"level": progress(view).level, "depth": view.place.depth, "place": view.place.name}
            await self.store.records.put(*SUMMARY, summary)

    def _after_step(self, step: Step) -> None:
        self._messages.extend(message.text for report in step.reports if (message := sentence(report)))
        if self.record is None and (player := self.table.players.get(fold(self.name))):
            try:
                if self.keep_ending():
                    player.tell(Message(f"The record of this run is in {self.record}", "faint"))
            except MudError as error:  # It is tried again when this hero is next opened.
                player.tell(Message(str(error), "warning"))


@asynccontextmanager
async def open_local(registry: Registry, catalog: Catalog, data: Path, choice: LocalChoice) -> AsyncIterator[LocalGame]:
    """Starts or resumes a hero. If that name's last run is over, its save is put among the backups."""
    path = hero_save(data, checked_name(choice.name))
    class_named(catalog, choice.kind)
    if choice.seed is not None:
        checked_seed(choice.seed)
    while True:
        store = await Store.open(path)
        try:
            game = LocalGame(registry, catalog, data, store, choice)
            await game.load()
            if not game.keep_ending():
                await game.begin_or_resume()
                if choice.wizard:
                    await game.unrank()
                await store.record(registry, catalog)
                yield game
                await game.sum_up()
                return
        finally:
            await store.close()
        put_away(path)
