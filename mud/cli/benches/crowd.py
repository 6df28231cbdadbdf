"""`mud bench crowd`: awake hunters, all after one hero who walks round a pillared hall and then stands.

The hunters are made up for it, have the plainest mind and no abilities, and are told where the hero is. A tick is a
whole live step of the real Simulation, with its change set and hash. Nothing is saved or drawn.

The baseline is the plain way to write a chase: a fresh tcod Pathfinder for each step that a hunter takes, and nothing
else. So it is set beside both the whole tick and the part that does the same job, which is finding those same steps.
"""

import math
import time
from collections import Counter
from dataclasses import replace
from itertools import count

import tcod.path

from mud.core.component import Entity
from mud.core.systems import Timer
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell, steps_between
from mud.grid.grid import Paths
from mud.rules.ai.mind import Mind
from mud.rules.movement.walking import Move
from mud.rules.space import Moved, Position, is_free
from mud.rules.turns import can_act
from mud.rules.zone import Zone
from mud.sim.changes import Order
from mud.sim.directives import Begin, Join
from mud.sim.features import load_world
from mud.sim.simulation import Simulation, Step

CROWDS = (50, 200, 800)
WIDTH, HEIGHT = 80, 40
WALKING, STANDING = 160, 160  # Ticks.
STUCK = 12 * ACTION  # A hunter is stuck if it stands this long beside a free cell that is nearer the hero.
CAST = """
[class.quarry]
name = "quarry"
glyph = "@"
health = 1000000

[monster.hunter]
name = "hunter"
glyph = "h"
health = 1000000
mind = true
"""


def run() -> dict[str, object]:
    crowds = {size: hunt(size) for size in CROWDS}
    first, last = CROWDS[0], CROWDS[-1]
    unbudgeted = {size: hunt(size, budget=False)["ms_per_tick"] for size in CROWDS}
    return {
        **{str(size): crowds[size] | {"ms_per_tick_without_budget": unbudgeted[size]} for size in CROWDS},
        "growth_exponent": round(math.log(crowds[last]["ms_per_tick"] / crowds[first]["ms_per_tick"], last / first), 2),
        "growth_exponent_without_budget": round(math.log(unbudgeted[last] / unbudgeted[first], last / first), 2),
    }


def hunt(size: int, *, budget: bool = True) -> dict[str, float]:
    sim = _stage(size, budget)
    found = sim.find_hero("quarry")
    assert found
    zone, hero = found
    hunters, waiting = zone.entities.query(Mind), Counter[Entity]()
    spent, overlaps, legs = 0.0, 0, count()
    steps: list[tuple[Cell, Cell]] = []
    for tick in range(WALKING + STANDING):
        goal = zone.need(hero, Position).cell
        _reveal_hero(zone, hunters, hero, goal)
        walks = tick < WALKING and can_act(zone, hero)
        orders = [Order("quarry", Move(((1, 0), (0, 1), (-1, 0), (0, -1))[next(legs) // 4 % 4]))] if walks else []
        began = time.process_time()
        step = _step(sim, orders)
        spent += time.process_time() - began
        moves = [e for e in step.events.get(zone.scope, ()) if isinstance(e, Moved) and e.entity != hero]
        steps += [(move.origin, goal) for move in moves if move.origin]
        overlaps += size + 1 - len({zone.need(e, Position).cell for e in (hero, *hunters)})
        for move in moves:
            waiting[move.entity] = 0
        for hunter in hunters if tick >= WALKING and tick % ACTION == 0 else ():
            waiting[hunter] = waiting[hunter] + ACTION if _has_room(zone, hunter, goal) else 0
    times = spent, _shared_search_seconds(zone, steps), _fresh_search_seconds(zone, steps)
    whole, ours, theirs = (1000 * seconds / (WALKING + STANDING) for seconds in times)
    return {
        "ms_per_tick": round(whole, 3),
        "finding_ms_per_tick": round(ours, 3),
        "baseline_ms_per_tick": round(theirs, 3),
        "finding_times_faster": round(theirs / ours, 1),
        "whole_tick_times_faster": round(theirs / whole, 1),
        "steps": len(steps),
        "overlaps": overlaps,
        "stuck": sum(ticks >= STUCK for ticks in waiting.values()),
    }


def _stage(size: int, budget: bool) -> Simulation:
    registry, catalog = load_world(text=CAST)
    if not budget:
        registry.systems[:] = [replace(s, cap=None) if isinstance(s, Timer) else s for s in registry.systems]
    middle = WIDTH // 2 + 1, HEIGHT // 2
    cells = {(x, y): "#" if _is_wall(x, y) else "." for y in range(HEIGHT) for x in range(WIDTH)}
    far = [cell for cell, char in cells.items() if char == "." and steps_between(cell, middle) > 8]
    cells |= {far[i * len(far) // size]: "h" for i in range(size)} | {middle: "@"}
    rows = tuple("".join(cells[x, y] for x in range(WIDTH)) for y in range(HEIGHT))
    sim = Simulation(registry, catalog)
    _step(sim, [Order("", Begin("crowd", live=True, depth=1, drawn=rows, legend=(("h", "hunter"),)))])
    _step(sim, [Order("quarry", Join("quarry", "quarry"))])
    _step(sim, [])
    return sim


def _is_wall(x: int, y: int) -> bool:
    return x in (0, WIDTH - 1) or y in (0, HEIGHT - 1) or (x % 8 in (3, 4) and y % 8 in (5, 6))


def _step(sim: Simulation, orders: list[Order]) -> Step:
    step = sim.step(orders)
    assert step
    return step


def _reveal_hero(zone: Zone, hunters: list[Entity], hero: Entity, goal: Cell) -> None:
    """Tell each hunter where the hero is, just before it thinks, since most cannot see that far."""
    for hunter in hunters:
        mind = zone.need(hunter, Mind)
        due = zone.now + 1 if mind.next is None else mind.next  # One that starts far off has fallen dormant.
        if due <= zone.now + 1 and mind.lead != goal and not mind.close:
            until = zone.now + WALKING + STANDING
            zone.set(hunter, replace(mind, next=due, target=hero, lead=goal, until=until, arrived=False))


def _has_room(zone: Zone, hunter: Entity, goal: Cell) -> bool:
    here, paths = zone.need(hunter, Position).cell, zone.ground.paths
    distance = paths.field(goal).distance
    nearer = [cell for cell in paths.graph.steps(here) if distance(cell) < distance(here)]
    return steps_between(here, goal) > 1 and any(is_free(zone, cell) for cell in nearer)


def _shared_search_seconds(zone: Zone, steps: list[tuple[Cell, Cell]]) -> float:
    """Return the seconds to find all the steps again with shared distance fields, none of which is made yet."""
    paths = Paths(zone.ground.paths.walkable)
    began = time.process_time()
    for origin, goal in steps:
        paths.step(origin, goal)
    return time.process_time() - began


def _fresh_search_seconds(zone: Zone, steps: list[tuple[Cell, Cell]]) -> float:
    """Return the seconds that a fresh search for each step would take, from an even sample of 500."""
    sample, cost = steps[:: max(1, len(steps) // 500)], zone.ground.paths.walkable.astype("int8")
    began = time.process_time()
    for (x, y), (goal_x, goal_y) in sample:
        search = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=cost, cardinal=70, diagonal=99))
        search.add_root((y, x))
        search.path_to((goal_y, goal_x))
    return (time.process_time() - began) * len(steps) / len(sample)
