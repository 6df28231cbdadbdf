"""What the bot does when it knows of nothing better: a boss has hidden, or something is in the way for now."""

from collections.abc import Iterator

import numpy as np

from mud.bot.chart import FloorNotes
from mud.core.component import Command
from mud.core.rng import Rng
from mud.grid.geometry import STEPS
from mud.rules.activities.exploring import Explore
from mud.rules.activities.travelling import Travel
from mud.rules.movement.walking import Move
from mud.rules.turns import Wait
from mud.view.view import View


class Wanderer:
    """The bot's aimless walking. Its choices are random, and the same in every run."""

    def __init__(self) -> None:
        self._rng = Rng.of("bot")
        self._step_off_trap: Move | None = None

    def finish_crossing(self) -> Iterator[Command]:
        """Yield the step off a trap that the hero has just stepped onto, if it has."""
        step, self._step_off_trap = self._step_off_trap, None
        if step:
            yield step

    def wander(self, view: View, floor: FloorNotes, *, desperate: bool) -> Iterator[Command]:
        """Yield commands that may open a way. A `desperate` bot will walk over a trap."""
        yield Explore(sure=True)
        if floor.strongest:
            cell, floor.strongest = floor.strongest[1], None
            yield Travel(cell, sure=True)
        is_safe = np.array([False, *(tile.is_safe for tile in view.palette)])  # By memory code, where 0 is unseen.
        known = np.argwhere(is_safe[view.memory]).tolist()
        for _ in range(3 if known else 0):
            y, x = self._rng.choice(known)
            yield Travel((x, y), sure=True)
        if desperate:
            yield from self._cross_trap(view)
        yield self._rng.choice([Wait(), Move(self._rng.choice(STEPS))])
        yield Wait()

    def _cross_trap(self, view: View) -> Iterator[Command]:
        """Yield commands to step over a known trap. No activity will, and it may be the only way out of a room."""
        for trap in (thing for thing in view.things if view.danger(thing.cell)):
            step = trap.cell[0] - view.cell[0], trap.cell[1] - view.cell[1]
            if step in STEPS:
                self._step_off_trap = Move(step, sure=True)
                yield self._step_off_trap
                self._step_off_trap = None
            else:
                yield Travel(trap.cell, beside=True, sure=True)
