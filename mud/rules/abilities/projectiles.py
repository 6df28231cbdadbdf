"""Bolts in flight. Each is checked against every cell that it crosses, so none skips a wall or a body at any speed.

A bolt's position is computed from the clock, so nothing is saved between its launch and its landing.
"""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.core.component import NOBODY, Count, Entity, component
from mud.core.events import event
from mud.core.ticks import Tick
from mud.grid.geometry import Cell
from mud.rules.abilities.attack_results import land_attack
from mud.rules.abilities.definition import Ability, AbilityId
from mud.rules.abilities.shapes import MAX_RANGE, Bolt, blast_cells
from mud.rules.belongings import contents, destroy
from mud.rules.combat.hitbox import targets_hit
from mud.rules.effects.base import apply_effects
from mud.rules.perception.sight import Overlay
from mud.rules.reports import ObservableEvent, report
from mud.rules.sides import Maker, lets_bolts_by
from mud.rules.space import Occupancy, Spot
from mud.rules.zone import Zone


@component(name="projectile")
class Projectile:
    """A bolt in flight along a fixed route."""

    ability: AbilityId
    maker: Maker
    origin: Spot
    route: Annotated[tuple[Spot, ...], Field(min_length=1, max_length=MAX_RANGE)]
    launched: Tick
    speed: Count  # Hundredths of a cell each tick.
    power: Count = 100

    def cells_flown(self, now: int) -> int:
        return (now - self.launched) * self.speed // 100


@component(name="volley")
class Volley:
    """The one timer that moves all of a zone's bolts. It sits on the zone's entity while any is in flight."""

    since: Tick


@component(name="mud.aimed_at_wall")
class AimedAtWall:
    """The cell at which a bolt was aimed, if that is one which its route stops short of."""

    cell: Spot


@event(name="landed")
class Landed(ObservableEvent):
    """A bolt came to the end of its flight. `thing` is the projectile, which still holds whatever was thrown."""

    thing: Entity
    ability: Ability
    route: tuple[Cell, ...]
    cells: tuple[Cell, ...]
    at: Cell
    maker: Maker


def launch(zone: Zone, maker: Maker, ability: Ability, origin: Cell, aim: Cell, power: int = 100) -> Entity:
    """Start a bolt from `origin` toward `aim`, and return its entity."""
    bolt = ability.shape
    assert isinstance(bolt, Bolt)
    route = tuple(bolt.route(zone, origin, aim)) or (origin,)
    if not zone.has(zone.id, Volley):
        zone.set(zone.id, Volley(zone.now))
    entity = zone.entities.create(Projectile(ability.id, maker, origin, route, zone.now, bolt.speed, power))
    if not zone.ground.paths.is_open(aim):
        zone.set(entity, AimedAtWall(aim))
    return entity


def advance_projectiles(zone: Zone, _: Entity) -> None:
    """Move every bolt on by one tick, and land those that hit something or run out of route."""
    projectiles, occupancy, now, ground = zone.table(Projectile), zone.cache(Occupancy), zone.now, zone.ground
    occupied = occupancy.cells
    for entity in sorted(projectiles):
        bolt = projectiles[entity]
        route, distance = bolt.route, (now - bolt.launched) * bolt.speed
        # The cell that it is in is swept again, since a body may have stepped into it.
        behind = (distance - bolt.speed) // 100
        for cell in route[behind - 1 if behind > 0 else 0 : distance // 100]:
            body, shooter = occupancy.body(cell) if cell in occupied else NOBODY, bolt.maker.entity
            struck = body not in (NOBODY, shooter) and not lets_bolts_by(zone, shooter, body)
            if struck or cell == route[-1] or not ground.sight_lines.is_clear(cell):
                _land(zone, entity, bolt, cell)
                break
    if not projectiles:
        zone.remove(zone.id, Volley)


def _land(zone: Zone, entity: Entity, bolt: Projectile, end: Cell) -> None:
    ability = zone.catalog.get(Ability, bolt.ability)
    if radius := getattr(ability.shape, "radius", 0):
        cells = blast_cells(zone, end, radius)
    else:
        # A route can cross a cell from which the shooter can't be seen. A body there stops the bolt, but is not hit.
        cells = [end] if zone.ground.sight_lines.sees(bolt.origin, end, MAX_RANGE) else []
    report(zone, Landed(entity, ability, bolt.route[: bolt.route.index(end) + 1], tuple(cells), end, bolt.maker))
    if contents(zone, entity):  # What was thrown reports its own miss.
        targets = targets_hit(zone, bolt.maker, cells, ability.hits)
        apply_effects(zone, ability.effects, bolt.maker, targets, cells, end, power=bolt.power)
    else:
        land_attack(zone, bolt.maker, ability.name, ability.effects, ability.hits, cells, end, bolt.power)
    zone.remove(entity, Projectile)


def destroy_landed(zone: Zone, landed: Landed) -> None:
    destroy(zone, landed.thing)


def overlays(zone: Zone) -> Iterator[Overlay]:
    """Yield the glyph that shows each bolt in flight."""
    for bolt in zone.table(Projectile).values():
        ability = zone.catalog.get(Ability, bolt.ability)
        shape, flown = ability.shape, min(bolt.cells_flown(zone.now), len(bolt.route))
        if isinstance(shape, Bolt) and flown:
            yield Overlay(bolt.route[flown - 1], ability.name, shape.glyph, shape.symbol or shape.glyph, shape.colour)
