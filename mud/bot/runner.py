"""Plays one whole game with the bot, in a Simulation that is held in memory."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from mud.bot.build import build_of
from mud.bot.styles import FULL_STYLE, make_bot
from mud.content.catalog import Catalog
from mud.core.component import Entity
from mud.core.registry import Registry
from mud.core.text import fold
from mud.rules.turns import Refused
from mud.sim.changes import ChangeSet, Order, format_hash
from mud.sim.directives import Begin, Join
from mud.sim.simulation import Simulation
from mud.view.knowledge.character import ending_of, progress, turns_so_far
from mud.view.knowledge.places import areas_entered
from mud.view.view import View

NAME = "Bot"
STUCK_TURNS = 6000  # The bot is stuck after this many turns without a new floor.
STUCK_COMMANDS = 200  # It is also stuck after this many commands in a row with no time passing.

BotOutcome = Literal["won", "died", "stuck", "stopped"]


@dataclass(frozen=True)
class BotResult:
    """How a bot's game ended. Its fields are the keys of `mud bot --json`."""

    outcome: BotOutcome
    depth: int
    turns: int
    hash: str
    level: int
    cause: str
    place: str  # The name of the floor where it ended.
    areas: tuple[str, ...]  # The ids of those that it entered, in the order first entered.
    build: tuple[str, ...]  # The ids of its gear and tools, the one most improved first.


class BotRunner:
    """The loop that passes a bot's commands to a Simulation, and its reports back, until the game ends."""

    def __init__(
        self,
        registry: Registry,
        catalog: Catalog,
        on_step: Callable[[ChangeSet], None] = lambda changes: None,
        style: str = FULL_STYLE,
    ) -> None:
        self.sim = Simulation(registry, catalog)
        self._style, self._bot, self._on_step = style, make_bot(style), on_step

    def play(self, seed: str, kind: str, turns: int | None = None) -> BotResult:
        """Play a hero of the class `kind` until it wins, dies, is stuck, or has played `turns` turns."""
        self._bot = make_bot(self._style, seed)
        self._run(Order("", Begin(seed)), Order(fold(NAME), Join(NAME, kind)))
        floors: set[Entity] = set()
        arrived_turn = last_tick = idle_commands = 0
        while not (view := self._view()).over:
            played = turns_so_far(view)
            if view.place.id not in floors:
                floors.add(view.place.id)
                arrived_turn = played
            idle_commands = idle_commands + 1 if view.now == last_tick else 0
            last_tick = view.now
            if turns is not None and played >= turns:
                return self._result("stopped")
            if played - arrived_turn > STUCK_TURNS or idle_commands > STUCK_COMMANDS:
                return self._result("stuck")
            for command in self._bot.choices(view):
                if not self._run(Order(fold(NAME), command)) or self._view().now != view.now:
                    break
        ending = ending_of(view)
        assert ending
        return self._result(ending.outcome, ending.cause)

    def _run(self, *orders: Order) -> bool:
        """Step until the hero needs another command. Return whether anything was refused."""
        sim, refused = self.sim, False
        while True:
            if not (step := sim.step(orders)):
                return refused
            orders = ()
            self._on_step(step.changes)
            if step.reports:
                here = sim.find_hero(fold(NAME))
                self._bot.observe(View(*here) if here else None, step.reports)
                refused |= any(isinstance(report.deed, Refused) for report in step.reports)

    def _view(self) -> View:
        here = self.sim.find_hero(fold(NAME))
        assert here
        return View(*here)

    def _result(self, outcome: BotOutcome, cause: str = "") -> BotResult:
        view = self._view()
        now = progress(view)
        place, world_hash = view.place, format_hash(self.sim.hash)
        areas, build = areas_entered(view), build_of(view)
        return BotResult(outcome, place.depth, now.turns, world_hash, now.level, cause, place.name, areas, build)
