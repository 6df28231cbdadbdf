"""Where an ability that moves its user would put a hero, checked before anything is spent.

A leap or an exchange gets the care that a step has: it is refused if it leads nowhere, and asks before known harm.
All of it is judged from what the hero can see as it aims.
"""

from mud.core.component import NOBODY, Entity
from mud.grid.geometry import Cell
from mud.rules.abilities.definition import Ability
from mud.rules.effects.base import Effect, Impact
from mud.rules.effects.damage import StrikeEffect
from mud.rules.effects.motion import Leap
from mud.rules.perception.memory import Sightings
from mud.rules.perception.sight import sees, sight_of
from mud.rules.sides import maker_of, may_hit
from mud.rules.space import Position, body_at, new_danger, touching
from mud.rules.zone import Zone


def why_move_fails(zone: Zone, hero: Entity, ability: Ability, aim: Cell) -> str | None:
    """Return why an ability that begins by moving the hero would be wasted on this aim, or None.

    Aiming at one's own cell is allowed, since a dodge on the spot is no mistake.
    """
    here, first = zone.need(hero, Position).cell, ability.effects[0]
    if aim == here or not moves_user(first):
        return None
    targets = _visible_targets(zone, hero, ability, aim)
    landing = _landing(zone, hero, first, aim, targets)
    strikes = [effect for effect in ability.effects if isinstance(effect, StrikeEffect)]
    if targets and strikes and all(strike.close for strike in strikes):
        in_reach = any(touching(zone, landing, zone.need(target, Position).cell) for target in targets)
        return None if in_reach else "You would land too far off to strike."
    attacks_anyway = targets and ability.hits != "allies" and len(ability.effects) > 1
    if landing != here or attacks_anyway:
        return None
    return "There is nowhere to land that way." if isinstance(first, Leap) else "You can't change places with that."


def landing_warning(zone: Zone, hero: Entity, ability: Ability, aim: Cell) -> str | None:
    """Return what the hero should confirm before an ability moves it: known harm, or falling short of a chasm."""
    here = zone.need(hero, Position).cell
    for effect in filter(moves_user, ability.effects):
        landing = _landing(zone, hero, effect, aim, _visible_targets(zone, hero, ability, aim))
        if landing == here:
            continue
        if _knows_cell(zone, hero, landing) and (harm := new_danger(zone, hero, landing)):
            return harm
        aimed_at = zone.ground.tile(aim)
        if isinstance(effect, Leap) and not effect.away and aimed_at.hazard and not body_at(zone, aim):
            return f"You can't land on the {aimed_at.name}, and would stop short of it."
    return None


def moves_user(effect: Effect) -> bool:
    """Return whether an effect can move whoever uses it, as a leap does."""
    return type(effect).destination is not Effect.destination


def _visible_targets(zone: Zone, hero: Entity, ability: Ability, aim: Cell) -> list[Entity]:
    """Return the others in sight whom the ability would catch."""
    maker = maker_of(zone, hero)
    bodies = (body_at(zone, cell) for cell in ability.shape.cells(zone, zone.need(hero, Position).cell, aim))
    seen = [body for body in bodies if body != hero and sees(zone, hero, body)]
    return [body for body in seen if may_hit(zone, maker, body, ability.hits)]


def _landing(zone: Zone, hero: Entity, effect: Effect, aim: Cell, targets: list[Entity]) -> Cell:
    """Return where one effect would leave the hero. Of several targets, the last that moves it decides."""
    maker, here = maker_of(zone, hero), zone.need(hero, Position).cell
    if effect.reach == "bodies":
        impacts = [Impact(maker, target, zone.need(target, Position).cell) for target in targets]
    else:
        impacts = [Impact(maker, NOBODY, aim)]
    cells = (effect.destination(zone, impact) for impact in reversed(impacts))
    return next((cell for cell in cells if cell and cell != here), here)


def _knows_cell(zone: Zone, hero: Entity, cell: Cell) -> bool:
    """Return whether the hero sees a cell, or remembers something on it."""
    return cell in sight_of(zone, hero) or any(thing.cell == cell for thing in zone.need(hero, Sightings).things)
