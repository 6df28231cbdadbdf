"""Getting about in a crowd.

A near goal with a straight way to it needs no search, and all who are after any other cell share its distance field.
One that is blocked looks a little way for a free cell nearer the goal, which is how a crowd flows round itself and
surrounds. Failing that, it changes places with an ally who has less need to be in front, so a corridor never locks.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from mud.core.component import NOBODY, Command, Entity
from mud.core.errors import Refusal
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell, squared_distance, steps_between
from mud.grid.paths import FAR, open_distance
from mud.rules.abilities.caster import attack_of
from mud.rules.abilities.casting import Casting
from mud.rules.abilities.definition import Ability
from mud.rules.ai.mind import MAX_ROUTE, Mind, Thought, think_soon
from mud.rules.combat.hurtbox import Hurtbox
from mud.rules.movement.walking import cached_move, step_time
from mud.rules.perception.sight import Hidden
from mud.rules.sides import hostile, maker_of, may_hit
from mud.rules.space import Occupancy, body_at, danger, place, touching
from mud.rules.states.definition import Behaviour, EntityContext, MachineDefinition, MovementMachine
from mud.rules.states.machines import is_locked
from mud.rules.stats import stat
from mud.rules.turns import perform, spend
from mud.rules.zone import Zone

_Path = tuple[Cell, ...]

DETOUR_CELLS, ESCAPE_CELLS = 24, 80  # The most cells looked at for a way round, and for a way out.
RECENT_WOUND_TICKS = 3 * ACTION  # For this long after a wound, it will cross fire to get at its foe.


class MonsterBehaviour(Behaviour):
    """What a monster does with its turn while it is in a state."""

    urge: ClassVar[int] = 0  # It gives way in a corridor to an ally whose urge is greater.
    watchful: ClassVar[bool] = True

    def act(self, thought: Thought) -> None:
        raise NotImplementedError

    def tick(self, context: EntityContext) -> bool:
        if isinstance(context, Thought):
            self.act(context)
        return False

    def resume(self, context: EntityContext) -> None:
        think_soon(context.zone, context.entity)


def behaviour_of(zone: Zone, entity: Entity) -> MonsterBehaviour | None:
    machine = zone.need(entity, MovementMachine)
    does = zone.catalog.get(MachineDefinition, machine.chart).states[machine.state].does
    return does if isinstance(does, MonsterBehaviour) else None


def try_command(thought: Thought, command: Command) -> bool:
    try:
        perform(thought.zone, thought.entity, command)
    except Refusal:
        return False
    return True


def step_to(thought: Thought, cell: Cell) -> bool:
    return try_command(thought, cached_move((cell[0] - thought.here[0], cell[1] - thought.here[1])))


def marked(zone: Zone, entity: Entity, cell: Cell) -> bool:
    """Whether a blow that is being wound up would hit it there."""
    return any(
        cell in casting.cells
        and (hits := zone.catalog.get(Ability, casting.ability).hits) != "allies"
        and may_hit(zone, maker_of(zone, caster), entity, hits)
        for caster, casting in zone.entities.table(Casting).items()
    )


def safe_steps(thought: Thought) -> list[Cell]:
    zone = thought.zone
    steps = zone.ground.paths.graph.steps(thought.here)
    return [cell for cell in steps if not body_at(zone, cell) and not danger(zone, thought.entity, cell)]


def step_closer(thought: Thought, goal: Cell) -> bool:
    """Takes one step toward `goal`, and returns whether it did."""
    zone, me, here = thought.zone, thought.entity, thought.here
    if not stat(zone, me, "move_speed"):
        return False
    if _follow_route(thought):
        return True
    paths = zone.ground.paths
    if (step := paths.step(here, goal)) is None:
        return False
    blocker = body_at(zone, step)
    if not blocker and not danger(zone, me, step):
        return step_to(thought, step)
    gap = paths.distance(here, goal)
    thought.route = _detour(thought, lambda cell: open_distance(cell, goal) < gap and paths.distance(cell, goal) < gap)
    if _follow_route(thought):
        return True
    if blocker:
        return _change_places(thought, blocker, step)
    return (recently_hurt(thought) or danger(zone, me, here) is not None) and step_to(thought, step)


def retreat(thought: Thought, threat: Cell, cells: int = ESCAPE_CELLS) -> bool:
    """Takes one step toward the farthest from `threat` of the nearest `cells`, and returns whether it did."""
    zone, me = thought.zone, thought.entity
    if not stat(zone, me, "move_speed"):
        return False
    if _follow_route(thought):
        return True
    routes = _routes(thought, cells, lambda cell: steps_between(cell, threat) <= 1 or danger(zone, me, cell))
    best = max(routes, key=lambda route: squared_distance(route[-1], threat), default=())
    thought.route = best if best and squared_distance(best[-1], threat) > squared_distance(thought.here, threat) else ()
    return _follow_route(thought)


def hold_position(thought: Thought) -> None:
    """Stays put, unless that hurts."""
    if danger(thought.zone, thought.entity, thought.here) and (steps := safe_steps(thought)):
        step_to(thought, steps[0])


def recently_hurt(thought: Thought) -> bool:
    hurtbox = thought.zone.get(thought.entity, Hurtbox)
    return (
        hurtbox is not None and hurtbox.last_hurt is not None and thought.now - hurtbox.last_hurt <= RECENT_WOUND_TICKS
    )


def cut_off(thought: Thought, goal: Cell) -> bool:
    return thought.zone.ground.paths.distance(thought.here, goal) == FAR


def _follow_route(thought: Thought) -> bool:
    if not thought.route:
        return False
    zone, step, rest = thought.zone, thought.route[0], thought.route[1:]
    clear = touching(zone, thought.here, step) and not body_at(zone, step) and not danger(zone, thought.entity, step)
    door = zone.ground.tile(step).opens_to
    moved = clear and step_to(thought, step)
    thought.route = () if not moved else thought.route if door else rest
    return moved


def _detour(thought: Thought, nearer: Callable[[Cell], bool]) -> _Path:
    """Danger is dear to ask about and seldom there, so the first search ignores it."""
    harmful = partial(danger, thought.zone, thought.entity)
    route = next((route for route in _routes(thought, DETOUR_CELLS) if nearer(route[-1])), ())
    if any(map(harmful, route)):
        return next((route for route in _routes(thought, DETOUR_CELLS, harmful) if nearer(route[-1])), ())
    return route


def _routes(thought: Thought, limit: int, shunned: Callable[[Cell], object] | None = None) -> Iterator[_Path]:
    """The ways to the nearest `limit` free cells, shortest first."""
    steps, occupancy = thought.zone.ground.paths.graph.steps, thought.zone.cache(Occupancy)
    seen, occupied = {thought.here}, occupancy.cells
    routes: list[_Path] = [()]
    for route in routes:
        for cell in steps(route[-1] if route else thought.here):
            if cell in seen:
                continue
            seen.add(cell)
            if not (cell in occupied and occupancy.body(cell)) and not (shunned and shunned(cell)):
                routes.append((*route, cell))
                yield routes[-1]
                if len(routes) > limit or len(routes[-1]) == MAX_ROUTE:
                    return


def _urge(zone: Zone, entity: Entity) -> tuple[int, int]:
    """Of two that are equally keen, the one with the shorter reach belongs in front."""
    habit = behaviour_of(zone, entity)
    return habit.urge if habit else 0, -attack_of(zone, entity).shape.reach


def _change_places(thought: Thought, other: Entity, cell: Cell) -> bool:
    zone, me = thought.zone, thought.entity
    theirs = zone.get(other, Mind)
    if theirs is None or hostile(zone, me, other):
        return False
    if theirs.lead is None:
        if thought.lead is None and cell == thought.home:
            return False
    elif _urge(zone, other) >= _urge(zone, me):
        # An ally who is as keen keeps its place, unless it is trying to come the other way.
        together = theirs.lead == thought.lead or theirs.target == thought.target != NOBODY
        if together or zone.ground.paths.step(cell, theirs.lead) != thought.here:
            return False
    if not stat(zone, other, "move_speed") or is_locked(zone, other) or zone.has(other, Hidden):
        return False
    if danger(zone, me, cell) or danger(zone, other, thought.here):
        return False
    place(zone, me, cell)
    place(zone, other, thought.here)
    spend(zone, me, step_time(zone, me))
    return True
