"""What a monster does with its turn in each state, such as patrolling, chasing or fleeing."""

from functools import lru_cache
from typing import Annotated

from pydantic import Field

from mud.core.component import Command, Percent
from mud.core.errors import Refusal
from mud.core.ticks import ACTION
from mud.grid.geometry import STEPS, Cell, add, squared_distance, steps_between, within
from mud.rules.abilities.caster import attack_of
from mud.rules.abilities.casting import Strike
from mud.rules.abilities.wind_ups import under_wind_up
from mud.rules.ai.mind import Thought
from mud.rules.ai.steering import (
    MonsterBehaviour,
    cut_off,
    hold_position,
    recently_hurt,
    retreat,
    safe_steps,
    step_closer,
    step_to,
    try_command,
)
from mud.rules.movement.walking import Move
from mud.rules.perception.sight import Hidden
from mud.rules.space import Position, cell_of, danger, face, is_free, touching
from mud.rules.states.definition import EntityContext
from mud.rules.turns import Ready, foes_in_sight, spend

_Cells = Annotated[int, Field(ge=1, le=100)]


@lru_cache(1024)
def _odds_of_steps(steps: tuple[Cell, ...], facing: Cell) -> tuple[tuple[Cell, int], ...]:
    """Weigh steps: each unit of squared distance from the one straight ahead makes a step four times less likely."""
    return tuple((step, 4 ** (8 - squared_distance(step, facing))) for step in steps)


def _wander(thought: Thought, centre: Cell, roam: int) -> None:
    """Take a random step within `roam` of `centre`, most often straight on. It needs no path, so it is cheap."""
    zone, me, here = thought.zone, thought.entity, thought.here
    odds = _odds_of_steps(zone.ground.paths.graph.exits(here), zone.need(me, Position).facing)
    while odds:
        cell = add(here, step := zone.rng.weighted(odds))
        fits = (distance := steps_between(cell, centre)) <= roam or distance <= steps_between(here, centre)
        if fits and is_free(zone, cell) and not danger(zone, me, cell) and step_to(thought, cell):
            return
        odds = tuple(each for each in odds if each[0] != step)
    _look_about(thought)


def _look_about(thought: Thought) -> None:
    face(thought.zone, thought.entity, add(thought.here, thought.zone.rng.choice(STEPS)))
    spend(thought.zone, thought.entity)


def _has_idled(thought: Thought, ticks: int) -> bool:
    """Return whether the monster has been free to act for at least `ticks`."""
    return thought.now >= thought.zone.need(thought.entity, Ready).at + ticks


def _lunge(thought: Thought, cell: Cell) -> None:
    """Strike at a cell in the same turn as a step, by giving back the time that the step took."""
    zone, me = thought.zone, thought.entity
    after_step = zone.need(me, Ready)
    zone.set(me, Ready(zone.now))
    if not try_command(thought, Strike(cell)):
        zone.set(me, after_step)


class Doze(MonsterBehaviour):
    """Sleeps until a noise or a wound wakes it."""

    key = "doze"
    sleeps = True
    watchful = False

    def act(self, thought: Thought) -> None:
        thought.think_again_in = None


class _HiddenBehaviour(MonsterBehaviour):
    """A behaviour that keeps the monster hidden for as long as it is in the state."""

    def enter(self, context: EntityContext) -> None:
        context.zone.set(context.entity, Hidden())

    def exit(self, context: EntityContext) -> None:
        context.zone.remove(context.entity, Hidden)


class Lurk(Doze, _HiddenBehaviour):
    """Lies unseen until a hero comes near, or it is hurt."""

    key = "lurk"


class Patrol(MonsterBehaviour):
    """Ambles about its home, at half the pace of a hunter."""

    key = "patrol"
    roam: _Cells = 12
    """How many cells it strays from home."""

    def act(self, thought: Thought) -> None:
        if _has_idled(thought, ACTION):
            _wander(thought, thought.home, self.roam)


class Guard(MonsterBehaviour):
    """Stands, and now and then looks another way."""

    key = "guard"

    def act(self, thought: Thought) -> None:
        if _has_idled(thought, ACTION):
            _look_about(thought)


class Return(MonsterBehaviour):
    """Goes home. If it can't, it makes its home where it is."""

    key = "return"

    def act(self, thought: Thought) -> None:
        if not step_closer(thought, thought.home):
            thought.home = thought.here


class Chase(MonsterBehaviour):
    """Closes on its foe. If it is being shot at from somewhere that it can't reach, it retreats."""

    key = "chase"
    precedence = 3
    lunge: Percent = 30
    """How often it both follows and strikes a foe who steps out of its reach, so that backing away is never free."""

    def act(self, thought: Thought) -> None:
        zone, me, goal = thought.zone, thought.entity, thought.lead
        if goal is None or (thought.foe and touching(zone, thought.here, goal)):
            return
        if step_closer(thought, goal):
            there = zone.need(me, Position).cell
            if thought.foe_stepped_away and touching(zone, there, goal) and zone.rng.chance(self.lunge):
                _lunge(thought, goal)
        elif not (recently_hurt(thought) and cut_off(thought, goal) and retreat(thought, goal)):
            hold_position(thought)
            thought.think_again_in = ACTION if steps_between(thought.here, goal) <= 3 else 2 * ACTION


class Stalk(Chase, _HiddenBehaviour):
    """Closes on its foe unseen."""

    key = "stalk"


class AttackFoe(MonsterBehaviour):
    """Uses the first of its abilities that would do something, or else its plain attack."""

    key = "attack"
    precedence = 3

    def act(self, thought: Thought) -> None:
        if thought.attack:
            try_command(thought, thought.attack)


class Search(MonsterBehaviour):
    """Goes to the last place where it knew a foe to be, and casts about there."""

    key = "search"
    precedence = 2
    spread: _Cells = 4
    """How many cells it strays from that place."""

    def act(self, thought: Thought) -> None:
        if not (lead := thought.lead) or (not thought.arrived and step_closer(thought, lead)):
            return
        if thought.arrived or steps_between(thought.here, lead) <= 2:
            thought.arrived = True
            _wander(thought, lead, self.spread)  # Mostly straight on, which is where its foe likely went.
        else:
            hold_position(thought)
            thought.think_again_in = 2 * ACTION


class KeepRange(MonsterBehaviour):
    """Backs away from a foe who is near, and waits for one who is not. With no room, it fights."""

    key = "keep_range"
    precedence = 1
    cells: _Cells = 3
    """A foe this near, or nearer, is backed away from."""

    def act(self, thought: Thought) -> None:
        foe = thought.foe
        if foe and steps_between(thought.here, foe) <= self.cells and retreat(thought, foe, len(STEPS)):
            return
        # A foe on a diagonal can be few steps off and yet out of range, where it would be watched for ever.
        reach = attack_of(thought.zone, thought.entity).shape.reach
        if foe and reach > self.cells and not within(thought.here, foe, reach) and step_closer(thought, foe):
            return
        if not (thought.attack and try_command(thought, thought.attack)):
            hold_position(thought)


class Evade(MonsterBehaviour):
    """Steps out from under a blow, keeping as near to its foe as it can."""

    key = "evade"
    precedence = 3

    def act(self, thought: Thought) -> None:
        clear = [cell for cell in safe_steps(thought) if not under_wind_up(thought.zone, thought.entity, cell)]
        step = min(clear, key=lambda cell: squared_distance(cell, thought.lead or cell), default=None)
        if not (step and step_to(thought, step)) and thought.attack:
            try_command(thought, thought.attack)


class Flee(MonsterBehaviour):
    """Runs. Cornered, it fights."""

    key = "flee"
    precedence = 1

    def act(self, thought: Thought) -> None:
        if thought.lead and retreat(thought, thought.lead):
            return
        if thought.attack and try_command(thought, thought.attack):
            return
        hold_position(thought)
        thought.think_again_in = ACTION


class Fear(Flee):
    """Keeps a creature from attacking, or stepping toward the nearest foe. A monster also runs."""

    key = "fear"
    attack_refusal = "You are too afraid to attack."

    def handle(self, context: EntityContext, command: Command) -> bool:
        zone = context.zone
        if isinstance(command, Move) and (here := cell_of(zone, context.entity)):
            foes = [zone.need(foe, Position).cell for foe in foes_in_sight(zone, context.entity)]
            if foes and _steps_to_nearest(add(here, command.step), foes) < _steps_to_nearest(here, foes):
                raise Refusal("You are too afraid to go nearer.")
        return False


def _steps_to_nearest(cell: Cell, others: list[Cell]) -> int:
    return min(steps_between(cell, other) for other in others)


BEHAVIOURS = (Doze, Lurk, Patrol, Guard, Return, Chase, Stalk, AttackFoe, Search, KeepRange, Evade, Flee, Fear)
