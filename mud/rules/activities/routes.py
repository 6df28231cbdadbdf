"""Pathfinding over the ground that a hero remembers, and walking the route. A route is kept until a step fails."""

from collections.abc import Callable, Iterable
from itertools import compress, count
from operator import attrgetter

import numpy as np

from mud.core.component import NOBODY, Entity, component
from mud.core.errors import Refusal
from mud.core.ticks import STRIDE
from mud.grid.flood import FloodFill
from mud.grid.geometry import STEPS, Cell, add, heading
from mud.grid.sight import Mask
from mud.rules.abilities.wind_ups import under_wind_up
from mud.rules.combat.hitbox import HitboxPart
from mud.rules.followers import Follower
from mud.rules.kinds import Kind
from mud.rules.movement.interact import Interactable
from mud.rules.movement.walking import cached_move
from mud.rules.perception.memory import MapMemory, Sighting, remembered_things
from mud.rules.perception.sight import concealed, look_of, sight_of
from mud.rules.roles import STATS
from mud.rules.sides import Side, hostile
from mud.rules.space import Position, Spot, body_at, danger, is_free, is_solid, new_danger, touching
from mud.rules.stats import stat
from mud.rules.terrain.hazards import is_grounded
from mud.rules.terrain.mechanisms import Trap
from mud.rules.tiles import Tile, mask_where
from mud.rules.turns import Occupied, perform, spend
from mud.rules.zone import Zone

_WALKABLE, _HAZARD = attrgetter("walkable"), attrgetter("hazard")


@component(name="route")
class Route:
    """The path that a hero's activity is following, and the cells that it has learnt to avoid."""

    cells: tuple[Spot, ...] = ()  # From where it was planned to where it ends.
    shunned: tuple[Spot, ...] = ()  # Found harmful or blocked. None is removed, so a hero never dithers.


def _shunned(zone: Zone, hero: Entity) -> tuple[Cell, ...]:
    route = zone.get(hero, Route)
    return route.shunned if route else ()


def remembered_mask(zone: Zone, hero: Entity, wanted: Callable[[Tile], object]) -> Mask:
    """Return a mask of the cells whose remembered tile satisfies `wanted`."""
    return mask_where(zone.need(hero, MapMemory).cells, b"\0" + zone.ground.palette_flags(wanted), zone.ground.width)


def remembered_cells(zone: Zone, hero: Entity, wanted: Callable[[Tile], object]) -> list[Cell]:
    """Return the cells whose remembered tile satisfies `wanted`. It is quick for rare tiles, such as stairs."""
    memory, cells = zone.need(hero, MapMemory).cells, []
    # Memory holds each tile's palette index plus one.
    for code in compress(count(1), zone.ground.palette_flags(wanted)):
        index = memory.find(code)
        while index >= 0:
            cells.append((index % zone.ground.width, index // zone.ground.width))
            index = memory.find(code, index + 1)
    return cells


def mask_of(zone: Zone, cells: Iterable[Cell]) -> Mask:
    mask = np.zeros(zone.ground.cells.shape, bool)
    for x, y in cells:
        mask[y, x] = True
    return mask


def cells_beside(zone: Zone, cell: Cell) -> list[Cell]:
    """Return the cells from which `cell` can be touched."""
    around = (add(cell, step) for step in STEPS)
    return [each for each in around if zone.ground.paths.contains(each) and touching(zone, each, cell)]


def obstacles(zone: Zone, hero: Entity) -> dict[Cell, Sighting]:
    """Return the remembered things that a route must go round, by their cells.

    A thing out of sight is judged by its kind, since the hero can't know that it has been broken or sprung.
    """
    found, sight = dict[Cell, Sighting](), sight_of(zone, hero)
    for kind_id, things in remembered_things(zone, hero).by_kind.items():
        kind = zone.catalog.get(Kind, kind_id)
        if kind.section != "item" and is_solid(kind):
            found |= {thing.cell: thing for thing in things}
        elif kind.section == "fixture":
            is_harmful = _remembered_harm(zone, hero, kind)
            for thing in things:
                if danger(zone, hero, thing.cell) if thing.cell in sight else is_harmful:
                    found[thing.cell] = thing
    return found


def _why_in_the_way(zone: Zone, hero: Entity, obstacle: Sighting) -> str:
    kind = zone.catalog.get(Kind, obstacle.kind)
    if not is_solid(kind):
        in_sight = obstacle.cell in sight_of(zone, hero)
        if harm := danger(zone, hero, obstacle.cell) if in_sight else _remembered_harm(zone, hero, kind):
            return harm
    look = look_of(zone, hero, obstacle.entity, obstacle.kind)
    return f"{look.name if look.proper else f'The {look.name}'} is in the way."


def _remembered_harm(zone: Zone, hero: Entity, fixture: Kind) -> str | None:
    if fixture.part(Trap) and is_grounded(zone, hero):
        return f"You would set off the {fixture.name}."
    hitbox = fixture.part(HitboxPart)
    if hitbox and hitbox.hits != "allies" and (0, 0) in hitbox.cells:
        return f"The {fixture.name} would hurt you."
    return None


def known_body_at(zone: Zone, hero: Entity, cell: Cell) -> Entity:
    """Return the body on a cell beside the hero, or NOBODY if there is none or it is hidden from the hero."""
    body = body_at(zone, cell)
    return NOBODY if concealed(zone, hero, body) else body


def known_ways(zone: Zone, hero: Entity, *, careful: bool = True) -> FloodFill:
    """Return a search from the hero over remembered ground. If `careful`, it avoids obstacles and shunned cells."""
    avoid = remembered_mask(zone, hero, _HAZARD)
    if careful:
        avoid |= mask_of(zone, [*obstacles(zone, hero), *_shunned(zone, hero)])
    return FloodFill(remembered_mask(zone, hero, _WALKABLE), avoid, zone.need(hero, Position).cell)


def plan_route(zone: Zone, hero: Entity, wanted: Mask) -> bool:
    """Store a route to the nearest wanted cell, and return whether there is one."""
    if way := known_ways(zone, hero).path_to(wanted):
        zone.set(hero, Route(tuple(way), _shunned(zone, hero)))
    return bool(way)


def drop_route(zone: Zone, hero: Entity, shun: Iterable[Cell] = ()) -> None:
    """Discard the hero's route so that it is planned again, and add `shun` to the cells that it avoids."""
    zone.set(hero, Route((), tuple(dict.fromkeys((*_shunned(zone, hero), *shun)))))


def what_blocks(zone: Zone, hero: Entity, wanted: Mask) -> tuple[Cell, str] | None:
    """Return the first obstacle or shunned cell on the way to a wanted cell, with a sentence about it.

    This explains why `plan_route` failed. None means that there is no way even through those.
    """
    blocked, shunned = obstacles(zone, hero), _shunned(zone, hero)
    for cell in known_ways(zone, hero, careful=False).path_to(wanted)[1:]:
        if cell in blocked:
            return cell, _why_in_the_way(zone, hero, blocked[cell])
        if cell in shunned:
            harm = cell in sight_of(zone, hero) and danger(zone, hero, cell)
            exposed = danger(zone, hero, zone.need(hero, Position).cell)
            advice = "It is no better where you stand." if exposed else "It may pass, if you wait."
            return cell, f"{harm or 'The way is not clear.'} {advice}"
    return None


def destination(zone: Zone, hero: Entity) -> Cell | None:
    """Return where the hero's route ends, if the hero is still on it and has some way to go."""
    route = zone.get(hero, Route)
    return route.cells[-1] if route and zone.need(hero, Position).cell in route.cells[:-1] else None


def advance(zone: Zone, hero: Entity) -> bool:
    """Take the route's next step, and return whether the turn was used.

    If the step is not safe, drop the route, so that the caller can plan another.
    """
    if not stat(zone, hero, STATS.move_speed):
        spend(zone, hero)  # The hero is held fast, and waits for that to wear off.
        return True
    route, here = zone.need(hero, Route), zone.need(hero, Position).cell
    cell = route.cells[route.cells.index(here) + 1]
    step, body = heading(here, cell), known_body_at(zone, hero, cell)
    shun = [cell]
    if danger(zone, hero, cell):
        if step_out_of_harm(zone, hero, here):
            drop_route(zone, hero)
            return True
        open_cells = filter(zone.ground.paths.is_open, sight_of(zone, hero).cells())
        shun += [each for each in open_cells if each != cell and danger(zone, hero, each)]
    elif under_wind_up(zone, hero, cell) or not zone.ground.paths.is_open(cell) or not touching(zone, here, cell):
        pass  # Things have changed since the route was planned.
    elif body and zone.has(body, Occupied) and zone.need(body, Position).facing == step and _is_walking(zone, body):
        spend(zone, hero, STRIDE)  # Two who go the same way would swap places for ever.
        return True
    elif not body or _may_make_way(zone, hero, body):
        try:
            perform(zone, hero, cached_move(step))
            return True
        except Refusal:
            if not body:
                raise
    drop_route(zone, hero, shun)
    return False


def step_out_of_harm(zone: Zone, hero: Entity, here: Cell) -> bool:
    """Step toward the nearest clear cell if the hero stands in gas or fire, and return whether it did.

    Stopping there would hurt more than walking on.
    """
    if not danger(zone, hero, here):
        return False
    clear = [cell for cell in sight_of(zone, hero).cells() if is_free(zone, cell) and not danger(zone, hero, cell)]
    way = known_ways(zone, hero, careful=False).path_to(mask_of(zone, clear))
    if len(way) < 2 or new_danger(zone, hero, way[1]):
        return False
    if not is_free(zone, way[1]) and not zone.has(body_at(zone, way[1]), Follower):
        return False
    perform(zone, hero, cached_move(heading(here, way[1])))
    return True


def _may_make_way(zone: Zone, hero: Entity, body: Entity) -> bool:
    """Return whether a step at a body asks it to swap places, rather than attacking it or talking to it."""
    return zone.has(body, Side) and not hostile(zone, hero, body) and not zone.has(body, Interactable)


def _is_walking(zone: Zone, hero: Entity) -> bool:
    return destination(zone, hero) is not None


def step_toward(zone: Zone, hero: Entity, wanted: Mask) -> bool:
    """Plan afresh and take one step, for a goal that moves. Return False if there is no way."""
    zone.remove(hero, Route)
    moved = False
    while not moved and plan_route(zone, hero, wanted) and destination(zone, hero):
        moved = advance(zone, hero)
    zone.remove(hero, Route)
    return moved
