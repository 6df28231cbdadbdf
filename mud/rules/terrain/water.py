"""Water, which can't burn and conducts some types of damage to all who stand in the same pool."""

from typing import Annotated

from pydantic import Field

from mud.core.registry import Registry
from mud.grid.geometry import Cell
from mud.rules.combat.hurtbox import DamageId, Hurt, hurt
from mud.rules.space import cell_of
from mud.rules.terrain.hazards import bodies_at, is_grounded
from mud.rules.terrain.reshaping import flood_within
from mud.rules.tiles import TilePart
from mud.rules.zone import Zone


class Water(TilePart):
    """The part that makes a tile water. No flame burns on it, and it passes half of some damage on to others in it."""

    key = "water"
    carries: tuple[DamageId, ...] = ()
    """The types of damage that are carried."""
    reach: Annotated[int, Field(ge=1, le=12)] = 4
    """How many steps through the water it is carried."""


def is_water(zone: Zone, cell: Cell) -> bool:
    return zone.ground.tile(cell).part(Water) is not None


def _conduct(zone: Zone, blow: Hurt) -> None:
    """Deal half of a blow to the others who stand in the same water as its victim."""
    cell = cell_of(zone, blow.target) if blow.amount and not blow.carried else None
    water = zone.ground.tile(cell).part(Water) if cell else None
    if cell and water and blow.type.id in water.carries and is_grounded(zone, blow.target):
        for wet in flood_within(zone, cell, lambda other: is_water(zone, other), water.reach):
            for body in bodies_at(zone, wet):
                if body != blow.target and is_grounded(zone, body):
                    hurt(zone, body, (blow.amount + 1) // 2, blow.type.id, blow.maker, lingering=True, carried=True)


def register(registry: Registry) -> None:
    registry.strategy(TilePart, Water)
    registry.on(Hurt, _conduct)
