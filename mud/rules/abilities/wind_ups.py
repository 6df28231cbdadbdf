"""Whom a wind-up threatens, and where. Heroes' activities, monsters, steps and the View all ask here."""

from mud.core.component import Entity
from mud.grid.geometry import Cell
from mud.rules.abilities.casting import Casting
from mud.rules.abilities.definition import Ability
from mud.rules.sides import maker_of, may_hit
from mud.rules.zone import Zone


def threatens(zone: Zone, caster: Entity, entity: Entity) -> bool:
    """Return whether the caster's wind-up would harm the entity, if it stood in a marked cell. Help is no threat."""
    hits = zone.catalog.get(Ability, zone.need(caster, Casting).ability).hits
    return hits != "allies" and may_hit(zone, maker_of(zone, caster), entity, hits)


def marked_cells(zone: Zone) -> set[Cell]:
    """Return the cells that any wind-up will strike, whomever it would harm."""
    return {cell for casting in zone.table(Casting).values() for cell in casting.cells}


def under_wind_up(zone: Zone, entity: Entity, cell: Cell) -> bool:
    """Return whether any wind-up would harm the entity, if it stood on this cell."""
    castings = zone.table(Casting)
    return bool(castings) and any(cell in each.cells and threatens(zone, by, entity) for by, each in castings.items())
