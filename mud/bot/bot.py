"""The bot's plan: stay alive, fight what it meets, clear the floor, go down."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from mud.bot import tactics, upkeep
from mud.core.component import NOBODY, Command, Entity
from mud.core.rng import Rng
from mud.core.ticks import ACTION
from mud.grid.geometry import STEPS, Cell, steps_between
from mud.rules.activities.activity import Halted
from mud.rules.activities.exploring import Explore
from mud.rules.activities.resting import Rest
from mud.rules.activities.travelling import SeekStairs, Travel, approach
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.statuses import StatusLost
from mud.rules.movement.walking import Move
from mud.rules.reports import MenuRequested, Report, Told
from mud.rules.turns import Wait
from mud.view.seen import SeenCreature
from mud.view.view import View

PATIENCE = 3 * ACTION  # How long it waits for a foe to come on.
GIVE_UP = 30 * ACTION  # A foe that neither hurts nor is hurt for this long is left alone, for as long again.
LINGER = 1500 * ACTION  # After this long on one floor it makes for the stairs.


@dataclass
class FloorNotes:
    """What the bot has noted about the floor that it is on."""

    depth: int
    arrived: int
    tried: set[Entity] = field(default_factory=set)
    attempts: dict[Entity, int] = field(default_factory=dict)
    met: dict[Entity, int] = field(default_factory=dict)
    engaged: dict[Entity, int] = field(default_factory=dict)  # When each foe last gave or took a blow.
    strongest: tuple[int, Cell] | None = None  # The most health seen on a foe, and where: likely the boss.
    second_look: bool = False


class Bot:
    def __init__(self) -> None:
        self._floor = FloorNotes(-1, 0)
        self._rng = Rng.of("bot")
        self._struck = False  # Since its last choice.
        self._container = NOBODY
        self._errand = NOBODY
        self._onward: Move | None = None  # The step off a trap that it is crossing.
        self._changes = 0  # How many things have happened that could have changed its pack.
        self._pack_seen = (False, -1)

    def observe(self, view: View | None, reports: Sequence[Report]) -> None:
        for report in reports:
            deed = report.deed
            self._changes += hasattr(deed, "thing") or isinstance(deed, Told | StatusLost)
            if isinstance(deed, Hurt) and view and deed.amount:
                self._struck |= deed.target == report.hero and deed.actor != NOBODY
                self._floor.engaged |= {deed.actor: view.now, deed.target: view.now}
            elif isinstance(deed, MenuRequested):
                self._container = deed.source if deed.menu == "container" else NOBODY
            elif isinstance(deed, Halted) and deed.why in ("foe", "harm"):
                self._floor.tried.discard(self._errand)
                self._errand = NOBODY

    def choices(self, view: View) -> Iterator[Command]:
        """Commands, the best first. The next is asked for only if the last was refused."""
        if view.place.depth != self._floor.depth:
            self._floor = FloorNotes(view.place.depth, view.now)
        struck, self._struck = self._struck, False
        onward, self._onward = self._onward, None
        if onward:
            yield onward
        yield from upkeep.learn_skills(view)
        yield from tactics.get_clear(view)
        if view.foes or struck or any(ailment.status.effects for ailment in view.me.statuses):
            yield from tactics.survive(view, view.foes)
        if foes := self._worth_fighting(view):
            waited = view.now - self._floor.met.setdefault(foes[0].id, view.now)
            yield from tactics.fight(view, foes, patient=waited < PATIENCE and not struck)
        if not view.place.safe:
            if not view.foes and not struck:
                yield from self._settle(view)
            if view.now - self._floor.arrived < LINGER:
                yield from self._search(view)
        yield from self._go_on(view)

    def _worth_fighting(self, view: View) -> list[SeenCreature]:
        floor, foes = self._floor, []
        for foe in view.foes:
            if foe.health and (floor.strongest is None or foe.health.maximum >= floor.strongest[0]):
                floor.strongest = foe.health.maximum, foe.cell
            quiet = view.now - floor.engaged.setdefault(foe.id, view.now)
            if quiet > 2 * GIVE_UP:
                floor.engaged[foe.id], quiet = view.now, 0
            if quiet <= GIVE_UP or steps_between(view.cell, foe.cell) == 1:
                foes.append(foe)
        return foes

    def _settle(self, view: View) -> Iterator[Command]:
        if self._container:
            yield from upkeep.loot_container(view, self._container)
            self._container = NOBODY
        if self._pack_seen != (belongings := (view.health.percent >= upkeep.FIT_TO_EXPERIMENT, self._changes)):
            yield from upkeep.sort_pack(view)
            self._pack_seen = belongings
        energy = view.energy
        if view.health.percent < 80 or (energy and 2 * energy.current < energy.maximum):
            yield Rest()

    def _search(self, view: View) -> Iterator[Command]:
        floor = self._floor
        for thing, command, beside in upkeep.things_to_visit(view, floor.tried):
            floor.tried.add(thing.id)
            floor.attempts[thing.id] = floor.attempts.get(thing.id, 0) + 1
            if floor.attempts[thing.id] <= 5:
                self._errand = thing.id
                yield approach(view.zone, view.hero, thing.cell, command, beside=beside)
        self._errand = NOBODY
        yield Explore(sure=True)
        if not floor.second_look:  # It may have found the key to a lock since.
            floor.second_look = True
            floor.tried.clear()
            yield from self._search(view)

    def _go_on(self, view: View) -> Iterator[Command]:
        floor = self._floor
        yield SeekStairs("down", sure=True)
        yield Explore(sure=True)
        # A boss must be left, or something is in the way for now.
        if floor.strongest:
            cell, floor.strongest = floor.strongest[1], None
            yield Travel(cell, sure=True)
        known = np.argwhere(np.array([False, *(tile.is_safe for tile in view.palette)])[view.memory]).tolist()
        for _ in range(3):
            y, x = self._rng.choice(known)
            yield Travel((x, y), sure=True)
        if view.now - floor.arrived > LINGER:
            yield from self._break_out(view)
        yield self._rng.choice([Wait(), Move(self._rng.choice(STEPS))])
        yield Wait()

    def _break_out(self, view: View) -> Iterator[Command]:
        """Over a trap, since no walk will cross one that it knows of, and that may be the only way out of a room."""
        for trap in (thing for thing in view.things if view.danger(thing.cell)):
            step = trap.cell[0] - view.cell[0], trap.cell[1] - view.cell[1]
            if step in STEPS:
                self._onward = Move(step, sure=True)
                yield self._onward
                self._onward = None
            else:
                yield Travel(trap.cell, beside=True, sure=True)
