"""Bolts in flight. Each is swept cell by cell, so none passes a wall or a body at any speed.

How far one has come follows from the clock, so nothing is written between its launch and its landing.
"""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.core.component import NOBODY, Count, Entity, component
from mud.core.events import event
from mud.core.ticks import Tick
from mud.grid.geometry import Cell
from mud.rules.abilities.definition import Ability, AbilityId
from mud.rules.abilities.shapes import MAX_RANGE, Bolt, blast_cells
from mud.rules.belongings import destroy
from mud.rules.combat.hitbox import targets_hit
from mud.rules.effects.base import apply_effects
from mud.rules.perception.sight import Overlay
from mud.rules.reports import ObservableEvent, report
from mud.rules.sides import Maker
from mud.rules.space import Occupancy, Spot
from mud.rules.zone import Zone


@component(name="projectile")
class Projectile:
    ability: AbilityId
    maker: Maker
    origin: Spot
    route: Annotated[tuple[Spot, ...], Field(min_length=1, max_length=MAX_RANGE)]
    launched: Tick
    speed: Count
    power: Count = 100

    def flown(self, now: int) -> int:
        return (now - self.launched) * self.speed // 100


@component(name="volley")
class Volley:
    """On the zone while anything is in flight: one deadline for them all."""

    since: Tick


@event(name="landed")
class Landed(ObservableEvent):
    """`thing` is the projectile, which still holds whatever was thrown."""

    thing: Entity
    ability: Ability
    route: tuple[Cell, ...]
    cells: tuple[Cell, ...]
    at: Cell


def launch(zone: Zone, maker: Maker, ability: Ability, origin: Cell, aim: Cell, power: int = 100) -> Entity:
    bolt = ability.shape
    assert isinstance(bolt, Bolt)
    route = tuple(bolt.route(zone, origin, aim)) or (origin,)
    if not zone.has(zone.id, Volley):
        zone.set(zone.id, Volley(zone.now))
    return zone.entities.create(Projectile(ability.id, maker, origin, route, zone.now, bolt.speed, power))


def advance_projectiles(zone: Zone, _: Entity) -> None:
    projectiles, occupancy, now, ground = zone.entities.table(Projectile), zone.cache(Occupancy), zone.now, zone.ground
    occupied = occupancy.cells
    for entity in sorted(projectiles):
        bolt = projectiles[entity]
        route, distance = bolt.route, (now - bolt.launched) * bolt.speed
        # The cell that it is in is swept again, since a body may have stepped into it.
        behind = (distance - bolt.speed) // 100
        for cell in route[behind - 1 if behind > 0 else 0 : distance // 100]:
            struck = cell in occupied and occupancy.body(cell) not in (NOBODY, bolt.maker.entity)
            if struck or cell == route[-1] or not ground.optics.is_clear(cell):
                _land(zone, entity, bolt, cell)
                break
    if not projectiles:
        zone.remove(zone.id, Volley)


def _land(zone: Zone, entity: Entity, bolt: Projectile, end: Cell) -> None:
    ability = zone.catalog.get(Ability, bolt.ability)
    if radius := getattr(ability.shape, "radius", 0):
        cells = blast_cells(zone, end, radius)
    else:
        # A line can brush a cell that its start can't see. What stands there stops it, but is not hit from hiding.
        cells = [end] if zone.ground.optics.sees(bolt.origin, end, MAX_RANGE) else []
    report(zone, Landed(entity, ability, bolt.route[: bolt.route.index(end) + 1], tuple(cells), end))
    targets = targets_hit(zone, bolt.maker, cells, ability.hits)
    apply_effects(zone, ability.effects, bolt.maker, targets, cells, end, power=bolt.power)
    zone.remove(entity, Projectile)


def destroy_landed(zone: Zone, landed: Landed) -> None:
    destroy(zone, landed.thing)


def overlays(zone: Zone) -> Iterator[Overlay]:
    for bolt in zone.entities.table(Projectile).values():
        ability = zone.catalog.get(Ability, bolt.ability)
        if isinstance(shape := ability.shape, Bolt) and (flown := min(bolt.flown(zone.now), len(bolt.route))):
            yield Overlay(bolt.route[flown - 1], ability.name, shape.glyph, shape.symbol or shape.glyph, shape.colour)
