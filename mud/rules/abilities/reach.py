"""What a creature could do to a cell without walking: strike it from where it stands, or leap toward it.

Cooldowns and costs are left out, since they pass.
"""

from mud.core.component import NOBODY, Entity
from mud.grid.geometry import Cell
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.definition import Ability
from mud.rules.effects.base import Impact
from mud.rules.effects.damage import StrikeEffect
from mud.rules.effects.motion import Leap
from mud.rules.roles import DEFAULTS
from mud.rules.sides import maker_of
from mud.rules.space import Position, touching
from mud.rules.zone import Zone


def attacks_reach(zone: Zone, entity: Entity, cell: Cell) -> bool:
    """Return whether the creature's plain attack, or a hostile ability of its, could land on a cell."""
    return any(_lands_on(zone, entity, ability, cell) for ability in _aimable_at(zone, entity, cell))


def leap_landings(zone: Zone, entity: Entity, cell: Cell) -> list[Cell]:
    """Return where the creature would come down after each of its leaps at a cell. Some may take it nowhere."""
    return [_position_after(zone, entity, ability, cell) for ability in _aimable_at(zone, entity, cell)]


def _aimable_at(zone: Zone, entity: Entity, cell: Cell) -> list[Ability]:
    """Return the hostile abilities that would cover a cell. A finisher counts only if its openers can be used too."""
    if not (caster := zone.get(entity, Caster)):
        return []
    origin, ids = zone.need(entity, Position).cell, [caster.attack, *(known.ability for known in caster.known)]
    abilities = [zone.catalog.get(Ability, ability_id) for ability_id in ids]
    usable = [each for each in abilities if each.hits == "allies" or _covers(zone, each, origin, cell)]
    openers = {DEFAULTS.attack if each.plain else each.id for each in usable}
    hostile = (each for each in usable if each.hits != "allies")
    return [each for each in hostile if not each.combo or openers.issuperset(each.combo.after)]


def _covers(zone: Zone, ability: Ability, origin: Cell, cell: Cell) -> bool:
    shape = ability.shape
    return shape.reaches(zone, origin, cell) if shape.reach else cell in shape.cells(zone, origin, origin)


def _lands_on(zone: Zone, entity: Entity, ability: Ability, cell: Cell) -> bool:
    """Return whether the first effect besides a leap would work on the cell. A miss stops all that follows it."""
    effect = next((each for each in ability.effects if not isinstance(each, Leap)), None)
    if isinstance(effect, StrikeEffect) and effect.close:
        return touching(zone, _position_after(zone, entity, ability, cell), cell)
    return effect is not None


def _position_after(zone: Zone, entity: Entity, ability: Ability, aim: Cell) -> Cell:
    leap = next((each for each in ability.effects if isinstance(each, Leap)), None)
    landing = leap.destination(zone, Impact(maker_of(zone, entity), NOBODY, aim)) if leap else None
    return landing or zone.need(entity, Position).cell
