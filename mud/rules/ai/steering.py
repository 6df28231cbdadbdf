"""How monsters move toward and away from a goal, in a crowd.

A near goal with a straight way to it needs no search, and all who are after any other cell share its distance field. A
monster that is blocked looks a little way for a free cell nearer the goal, which is how a crowd surrounds its target.
Failing that, it changes places with an ally who has less need to be in front, so a corridor never jams.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Command, Entity
from mud.core.errors import Refusal
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell, squared_distance, steps_between
from mud.grid.paths import FAR, open_distance
from mud.rules.abilities.caster import attack_of
from mud.rules.ai.mind import MAX_ROUTE, Mind, Thought, think_soon
from mud.rules.combat.hurtbox import Hurtbox
from mud.rules.movement.walking import cached_move, step_time
from mud.rules.perception.sight import Hidden
from mud.rules.reports import Narrated, report
from mud.rules.roles import STATS
from mud.rules.sides import hostile
from mud.rules.space import Occupancy, body_at, cell_of, danger, is_free, place, touching
from mud.rules.states.definition import Behaviour, EntityContext, MachineDefinition, MovementMachine
from mud.rules.states.machines import is_locked
from mud.rules.stats import stat
from mud.rules.turns import perform, spend
from mud.rules.zone import Zone

_Path = tuple[Cell, ...]

DETOUR_CELLS, ESCAPE_CELLS = 24, 80  # The most cells looked at for a way round, and for a way out.
RECENT_WOUND_TICKS = 3 * ACTION  # For this long after a wound, it will cross fire to get at its foe.


class MonsterBehaviour(Behaviour):
    """The base of behaviours, which take a monster's turn while it is in a state. A subclass implements `act`."""

    precedence: ClassVar[int] = 0  # It gives way in a corridor to an ally whose urge is greater.
    watchful: ClassVar[bool] = True  # It can notice a new foe by sight.

    def act(self, thought: Thought) -> None:
        raise NotImplementedError

    def tick(self, context: EntityContext) -> bool:
        if isinstance(context, Thought):
            self.act(context)
        return False

    def resume(self, context: EntityContext) -> None:
        think_soon(context.zone, context.entity)


def _behaviours_by_state(catalog: Catalog) -> dict[tuple[str, str], MonsterBehaviour]:
    """Index the behaviours that monsters have by the ids of the machine and the state."""
    return {
        (id, name): state.does
        for id, machine in catalog.all(MachineDefinition).items()
        for name, state in machine.states.items()
        if isinstance(state.does, MonsterBehaviour)
    }


def behaviour_of(zone: Zone, entity: Entity) -> MonsterBehaviour | None:
    machine = zone.need(entity, MovementMachine)
    return zone.catalog.derived(_behaviours_by_state).get((machine.chart, machine.state))


def try_command(thought: Thought, command: Command) -> bool:
    """Perform a command as the monster, and return whether it was accepted."""
    try:
        perform(thought.zone, thought.entity, command)
    except Refusal:
        return False
    return True


def step_to(thought: Thought, cell: Cell) -> bool:
    """Take one step, or open the door that is in the way, and return whether the monster did either."""
    is_door = thought.lead and thought.zone.ground.tile(cell).opens_to
    stepped = try_command(thought, cached_move((cell[0] - thought.here[0], cell[1] - thought.here[1])))
    if stepped and is_door:
        _shoulder_through(thought, cell)
    return stepped


def _shoulder_through(thought: Thought, doorway: Cell) -> None:
    """Step into a door that the monster has just opened, so that it can't be shut again. It still costs both turns."""
    zone, me = thought.zone, thought.entity
    if is_free(zone, doorway) and (recently_hurt(thought) or not danger(zone, me, doorway)):
        place(zone, me, doorway)
        spend(zone, me, ACTION + step_time(zone, me))
        report(zone, Narrated(me, NOBODY, "$actor [shoulder|shoulders] through the door.", "warning"))


def safe_steps(thought: Thought) -> list[Cell]:
    """Return the neighbouring cells that are free and harmless."""
    zone = thought.zone
    steps = zone.ground.paths.graph.steps(thought.here)
    return [cell for cell in steps if not body_at(zone, cell) and not danger(zone, thought.entity, cell)]


def step_closer(thought: Thought, goal: Cell) -> bool:
    """Take one step toward `goal`, and return whether the monster did."""
    zone, me, here = thought.zone, thought.entity, thought.here
    if not stat(zone, me, STATS.move_speed):
        return False
    if thought.route and _follow_route(thought):
        return True
    paths = zone.ground.paths
    if (step := paths.step(here, goal)) is None:
        return False
    blocker = body_at(zone, step)
    if not blocker and not danger(zone, me, step):
        return step_to(thought, step)
    thought.route = _detour(thought, goal)
    if _follow_route(thought):
        return True
    if blocker:
        return _change_places(thought, blocker, step)
    return (recently_hurt(thought) or danger(zone, me, here) is not None) and step_to(thought, step)


def retreat(thought: Thought, threat: Cell, cells: int = ESCAPE_CELLS) -> bool:
    """Take one step away from `threat`, and return whether the monster did.

    It heads for whichever of the nearest `cells` free cells is farthest from the threat.
    """
    zone, me = thought.zone, thought.entity
    if not stat(zone, me, STATS.move_speed):
        return False
    if _follow_route(thought):
        return True
    routes = _routes(thought, cells, lambda cell: steps_between(cell, threat) <= 1 or danger(zone, me, cell))
    best = max(routes, key=lambda route: squared_distance(route[-1], threat), default=())
    thought.route = best if best and squared_distance(best[-1], threat) > squared_distance(thought.here, threat) else ()
    return _follow_route(thought)


def hold_position(thought: Thought) -> None:
    """Stay put, or step aside if the monster's cell is harmful."""
    if danger(thought.zone, thought.entity, thought.here) and (steps := safe_steps(thought)):
        step_to(thought, steps[0])


def recently_hurt(thought: Thought) -> bool:
    hurtbox = thought.zone.get(thought.entity, Hurtbox)
    if hurtbox is None or hurtbox.last_hurt is None:
        return False
    return thought.now - hurtbox.last_hurt <= RECENT_WOUND_TICKS


def cut_off(thought: Thought, goal: Cell) -> bool:
    """Return whether no path leads from the monster to `goal`."""
    return thought.zone.ground.paths.distance(thought.here, goal) == FAR


def _follow_route(thought: Thought) -> bool:
    """Take the next step of the monster's stored route, and return whether it did. A blocked route is dropped."""
    if not thought.route:
        return False
    zone, step, rest = thought.zone, thought.route[0], thought.route[1:]
    clear = touching(zone, thought.here, step) and not body_at(zone, step) and not danger(zone, thought.entity, step)
    moved = clear and step_to(thought, step)
    if not moved:
        thought.route = ()
    elif cell_of(zone, thought.entity) == step:  # A step at a shut door may only open it.
        thought.route = rest
    return moved


def _detour(thought: Thought, goal: Cell) -> _Path:
    """Return a short harmless route to a cell that is nearer to `goal`, or an empty one.

    Danger is costly to check and seldom there, so the first search ignores it.
    """
    harmful, gap = partial(danger, thought.zone, thought.entity), thought.zone.ground.paths.distance(thought.here, goal)
    route = _route_nearer(thought, goal, gap)
    return _route_nearer(thought, goal, gap, harmful) if route and any(map(harmful, route)) else route


def _route_nearer(thought: Thought, goal: Cell, gap: int, avoid: Callable[[Cell], object] | None = None) -> _Path:
    """Return the first short route that ends less than `gap` from `goal`, or an empty one."""
    distance = thought.zone.ground.paths.distance
    for route in _routes(thought, DETOUR_CELLS, avoid):
        if open_distance(route[-1], goal) < gap and distance(route[-1], goal) < gap:
            return route
    return ()


def _routes(thought: Thought, limit: int, avoid: Callable[[Cell], object] | None = None) -> Iterator[_Path]:
    """Yield the routes to the nearest `limit` free cells, shortest first."""
    steps, occupancy = thought.zone.ground.paths.graph.steps, thought.zone.cache(Occupancy)
    seen, occupied, has_no_body = {thought.here}, occupancy.cells, occupancy.solids.keys().isdisjoint
    routes: list[_Path] = [()]
    for route in routes:  # A breadth-first search: the list is its own queue.
        for cell in steps(route[-1] if route else thought.here):
            if cell in seen:
                continue
            seen.add(cell)
            if (cell not in occupied or has_no_body(occupied[cell])) and not (avoid and avoid(cell)):
                routes.append(longer := (*route, cell))
                yield longer
                if len(routes) > limit or len(longer) == MAX_ROUTE:
                    return


def _precedence(zone: Zone, entity: Entity) -> tuple[int, int]:
    """Return a monster's claim to be in front. Of two in equal states, the one with the shorter reach wins."""
    behaviour = behaviour_of(zone, entity)
    return behaviour.precedence if behaviour else 0, -attack_of(zone, entity).shape.reach


def _change_places(thought: Thought, other: Entity, cell: Cell) -> bool:
    """Swap with the ally who blocks `cell`, if it has less claim to be there, and return whether they swapped."""
    zone, me = thought.zone, thought.entity
    theirs = zone.get(other, Mind)
    if theirs is None or hostile(zone, me, other):
        return False
    if theirs.lead is None:
        if thought.lead is None and cell == thought.home:
            return False
    elif _precedence(zone, other) >= _precedence(zone, me):
        # An ally who is as keen keeps its place, unless it is trying to come the other way.
        together = theirs.lead == thought.lead or theirs.target == thought.target != NOBODY
        if together or zone.ground.paths.step(cell, theirs.lead) != thought.here:
            return False
    if not stat(zone, other, STATS.move_speed) or is_locked(zone, other) or zone.has(other, Hidden):
        return False
    if danger(zone, me, cell) or danger(zone, other, thought.here):
        return False
    place(zone, me, cell)
    place(zone, other, thought.here)
    spend(zone, me, step_time(zone, me))
    return True
