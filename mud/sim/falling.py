"""Monsters that have fallen. Each waits in the world's scope, so that no floor is made or woken to receive it."""

from mud.core.component import Entity, Word, component
from mud.core.registry import Registry
from mud.core.ticks import Tick, rebase
from mud.dungeon.population import QUIET_RADIUS
from mud.grid.geometry import Cell, squared_distance, within
from mud.rules.belongings import destroy
from mud.rules.combat.health import alive
from mud.rules.movement.travel import arrive, remove_travellers
from mud.rules.reports import report
from mud.rules.space import Position, Spot, cells_outward, danger, is_free
from mud.rules.terrain.treading import FellFromAbove, MonsterFalling, floor_below
from mud.rules.zone import Zone, instance_of_scope
from mud.sim.simulation import Simulation

# The most fallen monsters on one floor, or on the way to it. Any more vanish, so restocking can't fill a floor.
MAX_FALLEN = 12
FALLEN = "fallen"  # The tag of a monster that came from above.


@component(name="falling")
class Falling:
    """The component of a monster that has fallen down a chasm, and has not yet landed."""

    onto: Word  # The scope of the floor below.
    cell: Spot
    left_at: Tick  # On the clock of the floor that it left.


def falling_onto(sim: Simulation, scope: str) -> list[Entity]:
    world = sim.roster.entities
    return [entity for entity in world.query(Falling) if world.need(entity, Falling).onto == scope]


def falling_into(sim: Simulation, instance: str) -> list[Entity]:
    world = sim.roster.entities
    return [each for each in world.query(Falling) if instance_of_scope(world.need(each, Falling).onto) == instance]


def land_fallen(sim: Simulation, zone: Zone) -> None:
    """Place on this floor the monsters that have fallen toward it."""
    world = sim.roster.entities
    for monster in falling_onto(sim, zone.scope):
        fall = world.need(monster, Falling)
        world.remove(monster, Falling)
        crowded = sum(zone.entities.has_tag(each, FALLEN) for each in zone.entities.query(Position)) >= MAX_FALLEN
        if not crowded and (cell := _landing_cell(zone, fall.cell)):
            zone.entities.adopt(monster, [rebase(each, zone.now - fall.left_at) for each in world.components(monster)])
            zone.entities.tag(monster, FALLEN)
            arrive(zone, monster, cell)
            report(zone, FellFromAbove(monster))
        world.destroy(monster)


def _landing_cell(zone: Zone, above: Cell) -> Cell | None:
    """Choose a reachable cell beneath the fall, but not by the stairs up, where it would ambush the next arrival."""
    start = zone.place.start
    cells = [cell for cell in cells_outward(zone, start) if not within(start, cell, QUIET_RADIUS)]
    cells.sort(key=lambda cell: squared_distance(cell, above))
    return next((cell for cell in cells if is_free(zone, cell) and not danger(zone, 0, cell)), None)


def _start_falling(sim: Simulation, message: MonsterFalling) -> None:
    zone, monster = sim.touch(message.scope).zone, message.monster
    if zone is None or not alive(zone, monster) or not (below_address := floor_below(zone)):
        return
    onto = below_address.scope
    if len(falling_onto(sim, onto)) >= MAX_FALLEN:
        destroy(zone, monster)
        return
    remove_travellers(zone, [monster], sim.roster.entities)
    sim.roster.entities.set(monster, Falling(onto, message.cell, zone.now))
    if onto in sim.roster.awake and onto in sim.scopes and (below := sim.touch(onto).zone):
        land_fallen(sim, below)


def register(registry: Registry) -> None:
    registry.component(Falling)
    registry.on_message(MonsterFalling, _start_falling)
