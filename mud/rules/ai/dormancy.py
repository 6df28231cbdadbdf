"""Dormancy: on a map of more cells than 64 by 32, an idle monster far from every hero stands still and costs nothing.

Distance is counted in squares of the map, so that only a hero's step from one square to another can wake anyone.
"""

from dataclasses import replace
from math import prod

from mud.core.component import Entity, component
from mud.grid.geometry import Cell, steps_between
from mud.rules.ai.mind import Mind
from mud.rules.areas import GENERATED_SIZE
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.sides import HEROES, side_of
from mud.rules.space import Moved, Position, cell_of
from mud.rules.turns import actors_around, is_walker
from mud.rules.zone import Zone

SQUARE_SIDE = 8
AWAKE_SQUARES = 2  # So all within 16 cells of a hero are awake, which is beyond sight, and none beyond 23.
_MAX_CELLS_ALL_AWAKE = prod(GENERATED_SIZE)


@component(name="mud.dormant")
class Dormant:
    """The mark of a monster that is to think when a hero comes near. A noise may have roused it meanwhile."""


def fall_dormant(zone: Zone, me: Entity) -> bool:
    """Make an idle monster dormant if it is far from every hero, and return whether it is.

    People keep to their rounds, and a hero's allies go on looking for it.
    """
    if zone.ground.cells.size <= _MAX_CELLS_ALL_AWAKE or is_walker(zone, me) or side_of(zone, me) == HEROES:
        return False
    here = zone.need(me, Position).cell
    if any((cell := cell_of(zone, hero)) and _is_near(here, cell) for hero in heroes(zone)):
        return False
    zone.set(me, Dormant())
    return True


def on_moved(zone: Zone, moved: Moved) -> None:
    """Wake the monsters that a hero has come near, or one that has itself been moved."""
    dormant = zone.table(Dormant)
    if moved.entity in dormant:
        _wake(zone, moved.entity)
    elif zone.has(moved.entity, PlayerHero) and (not moved.origin or _square(moved.origin) != _square(moved.cell)):
        for monster in sorted(actors_around(zone, moved.cell, SQUARE_SIDE * (AWAKE_SQUARES + 1))):
            if monster in dormant and _is_near(moved.cell, zone.need(monster, Position).cell):
                _wake(zone, monster)


def _wake(zone: Zone, monster: Entity) -> None:
    zone.remove(monster, Dormant)
    if (mind := zone.get(monster, Mind)) and mind.next is None:
        zone.set(monster, replace(mind, next=zone.now + 1))


def _square(cell: Cell) -> Cell:
    return cell[0] // SQUARE_SIDE, cell[1] // SQUARE_SIDE


def _is_near(a: Cell, b: Cell) -> bool:
    return steps_between(_square(a), _square(b)) <= AWAKE_SQUARES
