"""Water holds no flame, and passes a shock to all who stand in the same pool."""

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
    """No flame burns here. Half of some damage that one takes is dealt to the others in the same water."""

    key = "water"
    carries: tuple[DamageId, ...] = ()
    """The types of damage that are carried."""
    reach: Annotated[int, Field(ge=1, le=12)] = 4
    """How many steps through the water it is carried."""


def is_water(zone: Zone, cell: Cell) -> bool:
    return zone.ground.tile(cell).part(Water) is not None


def _conduct(zone: Zone, blow: Hurt) -> None:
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
