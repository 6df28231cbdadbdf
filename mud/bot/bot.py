"""The bot's priorities: stay alive, fight what it meets, clear the floor, and go down."""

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
from mud.rules.activities.travelling import SeekStairs, Travel
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.statuses import StatusLost
from mud.rules.movement.walking import Move
from mud.rules.reports import MenuRequested, Report, Told
from mud.rules.turns import Wait
from mud.view.seen import SeenCreature
from mud.view.view import View

WAIT_FOR_FOE_TICKS = 3 * ACTION  # How long it waits for a foe to come on.
STALEMATE_TICKS = 30 * ACTION  # A foe that neither hurts nor is hurt for this long is left alone, for as long again.
MAX_FLOOR_TICKS = 1500 * ACTION  # After this long on one floor it makes for the stairs.


@dataclass
class FloorNotes:
    """What the bot has noted about the floor that it is on."""

    depth: int
    arrived: int
    tried: set[Entity] = field(default_factory=set)  # The things that it has set out for, and need not again.
    attempts: dict[Entity, int] = field(default_factory=dict)  # How often it has set out for each.
    met: dict[Entity, int] = field(default_factory=dict)  # When it first faced each foe.
    engaged: dict[Entity, int] = field(default_factory=dict)  # When each foe last gave or took a blow.
    strongest: tuple[int, Cell] | None = None  # The most health seen on a foe, and where: likely the boss.
    second_look: bool = False  # It has been round the things on this floor a second time.


class Bot:
    """An automatic player for one hero. Give it each step's reports through `observe`, and ask it for `choices`."""

    def __init__(self) -> None:
        self._floor = FloorNotes(-1, 0)
        self._rng = Rng.of("bot")
        self._struck = False  # A foe has hurt the hero since the last choice.
        self._container = NOBODY  # The container that it has just opened.
        self._visiting = NOBODY  # The thing that it is walking to.
        self._step_off_trap: Move | None = None  # The step off a trap that it is crossing.
        self._pack_changes = 0  # How many things have happened that could have changed its pack.
        self._pack_sorted_at = (False, -1)  # Whether it was healthy, and `_pack_changes`, when it last sorted.

    def observe(self, view: View | None, reports: Sequence[Report]) -> None:
        """Take note of what the hero has just been told."""
        for report in reports:
            event = report.deed
            if hasattr(event, "thing") or isinstance(event, Told | StatusLost):
                self._pack_changes += 1
            if isinstance(event, Hurt) and view and event.amount:
                self._struck |= event.target == report.hero and event.actor != NOBODY
                self._floor.engaged |= {event.actor: view.now, event.target: view.now}
            elif isinstance(event, MenuRequested):
                self._container = event.source if event.menu == "container" else NOBODY
            elif isinstance(event, Halted) and event.why in ("foe", "harm"):
                self._floor.tried.discard(self._visiting)
                self._visiting = NOBODY

    def choices(self, view: View) -> Iterator[Command]:
        """Yield commands, the best first. The caller takes the next only if the last was refused."""
        if view.place.depth != self._floor.depth:
            self._floor = FloorNotes(view.place.depth, view.now)
        struck, self._struck = self._struck, False
        step_off_trap, self._step_off_trap = self._step_off_trap, None
        if step_off_trap:
            yield step_off_trap
        yield from upkeep.learn_skills(view)
        yield from tactics.avoid_harm(view)
        if view.foes or struck or any(seen.status.effects for seen in view.me.statuses):
            yield from tactics.survive(view, view.foes)
        if foes := self._worth_fighting(view):
            waited = view.now - self._floor.met.setdefault(foes[0].id, view.now)
            yield from tactics.fight(view, foes, patient=waited < WAIT_FOR_FOE_TICKS and not struck)
        if not view.place.safe:
            if not view.foes and not struck:
                yield from self._recuperate(view)
            if view.now - self._floor.arrived < MAX_FLOOR_TICKS:
                yield from self._search(view)
        yield from self._descend(view)

    def _worth_fighting(self, view: View) -> list[SeenCreature]:
        """Return the foes in sight, less those in a stalemate with the hero. Also note the strongest."""
        floor, foes = self._floor, []
        for foe in view.foes:
            if foe.health and (floor.strongest is None or foe.health.maximum >= floor.strongest[0]):
                floor.strongest = foe.health.maximum, foe.cell
            quiet = view.now - floor.engaged.setdefault(foe.id, view.now)
            if quiet > 2 * STALEMATE_TICKS:
                floor.engaged[foe.id], quiet = view.now, 0
            if quiet <= STALEMATE_TICKS or steps_between(view.cell, foe.cell) == 1:
                foes.append(foe)
        return foes

    def _recuperate(self, view: View) -> Iterator[Command]:
        """Yield commands to empty an open container, sort the pack, and rest."""
        if self._container:
            yield from upkeep.loot_container(view, self._container)
            self._container = NOBODY
        pack_state = view.health.percent >= upkeep.FIT_TO_EXPERIMENT, self._pack_changes
        if pack_state != self._pack_sorted_at:
            yield from upkeep.sort_pack(view)
            self._pack_sorted_at = pack_state
        energy = view.energy
        if view.health.percent < 80 or (energy and 2 * energy.current < energy.maximum):
            yield Rest()

    def _search(self, view: View) -> Iterator[Command]:
        """Yield commands to visit each useful thing that is known, and then to explore."""
        floor = self._floor
        for thing, command, beside in upkeep.things_to_visit(view, floor.tried):
            floor.tried.add(thing.id)
            floor.attempts[thing.id] = floor.attempts.get(thing.id, 0) + 1
            if floor.attempts[thing.id] <= 5:
                self._visiting = thing.id
                yield view.approach(thing.cell, command, beside=beside)
        self._visiting = NOBODY
        yield Explore(sure=True)
        if not floor.second_look:  # It may have found the key to a lock since.
            floor.second_look = True
            floor.tried.clear()
            yield from self._search(view)

    def _descend(self, view: View) -> Iterator[Command]:
        """Yield commands to take the stairs or, if that fails, to try anything that may open a way."""
        floor = self._floor
        yield SeekStairs("down", sure=True)
        yield Explore(sure=True)
        # Either a boss is still alive and bars the stairs, or something is in the way for now.
        if floor.strongest:
            cell, floor.strongest = floor.strongest[1], None
            yield Travel(cell, sure=True)
        is_safe = np.array([False, *(tile.is_safe for tile in view.palette)])  # By memory code, where 0 is unseen.
        known = np.argwhere(is_safe[view.memory]).tolist()
        for _ in range(3):
            y, x = self._rng.choice(known)
            yield Travel((x, y), sure=True)
        if view.now - floor.arrived > MAX_FLOOR_TICKS:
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
