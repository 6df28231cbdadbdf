"""Lets a Bot play one hero in a Simulation that is wholly in memory."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from mud.bot.bot import Bot
from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.core.text import fold
from mud.rules.turns import Refused
from mud.sim.changes import ChangeSet, Order, spell
from mud.sim.directives import Begin, Join
from mud.sim.simulation import Simulation
from mud.view.character import progress
from mud.view.epitaph import ending_of
from mud.view.view import View

NAME = "Bot"
STUCK_TURNS = 6000  # On one floor.
STUCK_COMMANDS = 200  # In a row, with no time passing.

Outcome = Literal["won", "died", "stuck", "stopped"]


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    depth: int
    turns: int
    hash: str
    level: int
    cause: str


class Pilot:
    def __init__(
        self, registry: Registry, catalog: Catalog, on_step: Callable[[ChangeSet], None] = lambda changes: None
    ) -> None:
        self.sim = Simulation(registry, catalog)
        self._bot, self._on_step = Bot(), on_step

    def play(self, seed: str, kind: str, turns: int | None = None) -> Result:
        self._run(Order("", Begin(seed)), Order(fold(NAME), Join(NAME, kind)))
        deepest = arrived = last = idle = 0
        while not (view := self._view()).over:
            played = progress(view).turns
            if view.place.depth > deepest:
                deepest, arrived = view.place.depth, played
            idle, last = idle + 1 if view.now == last else 0, view.now
            if turns is not None and played >= turns:
                return self._result("stopped")
            if played - arrived > STUCK_TURNS or idle > STUCK_COMMANDS:
                return self._result("stuck")
            for command in self._bot.choices(view):
                if not self._run(Order(fold(NAME), command)) or self._view().now != view.now:
                    break
        ending = ending_of(view)
        assert ending
        return self._result(ending.outcome, ending.cause)

    def _run(self, *orders: Order) -> bool:
        """Steps until the hero is wanted again. Returns whether the orders were refused."""
        sim, refused = self.sim, False
        while True:
            while wanted := sim.wants(orders):
                for scope in wanted:
                    sim.load(scope)
            if not (step := sim.step(orders)):
                return refused
            orders = ()
            self._on_step(step.changes)
            if step.reports:
                here = sim.find(fold(NAME))
                self._bot.witness(View(*here) if here else None, step.reports)
                refused |= any(isinstance(report.deed, Refused) for report in step.reports)

    def _view(self) -> View:
        here = self.sim.find(fold(NAME))
        assert here
        return View(*here)

    def _result(self, outcome: Outcome, cause: str = "") -> Result:
        view = self._view()
        now = progress(view)
        return Result(outcome, view.place.depth, now.turns, spell(self.sim.hash), now.level, cause)
