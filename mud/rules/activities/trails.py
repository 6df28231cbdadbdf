"""Trails, which lead a hero to a quest's target on a floor that it has already explored.

A target appears when its quest is taken, and a monster wanders, so either may be on ground that the hero has mapped and
has no reason to walk again. The hero is told where the trail leads, so following it uses nothing that it doesn't know.
"""

from mud.core.component import Entity
from mud.grid.geometry import squared_distance
from mud.rules.activities import routes
from mud.rules.heroes import PlayerHero
from mud.rules.movement.travel import Arrived
from mud.rules.perception.memory import Sightings, remembered_tiles
from mud.rules.perception.phrases import bearing, definite_name
from mud.rules.perception.sight import look_of, sees
from mud.rules.reports import tell
from mud.rules.space import Position, touching
from mud.rules.town.quests import quest_targets
from mud.rules.zone import Zone


def nearest_targets(zone: Zone, hero: Entity) -> list[Entity]:
    """Return the targets of the hero's quests on this floor, nearest first."""
    here = zone.need(hero, Position).cell
    return sorted(quest_targets(zone, hero), key=lambda each: squared_distance(here, zone.need(each, Position).cell))


def is_found(zone: Zone, hero: Entity, target: Entity) -> bool:
    """Return whether the hero sees a target, remembers where it lies, or has followed its trail to the end."""
    here, cell = zone.need(hero, Position).cell, zone.need(target, Position).cell
    remembered = any(thing.entity == target and thing.cell == cell for thing in zone.need(hero, Sightings).things)
    return remembered or sees(zone, hero, target) or touching(zone, here, cell)


def plan_route_to_any(zone: Zone, hero: Entity, targets: list[Entity]) -> Entity | None:
    """Plan a route to beside the target with the shortest known way, and return that target, or None."""
    beside = {cell: each for each in targets for cell in routes.cells_beside(zone, zone.need(each, Position).cell)}
    if not routes.plan_route(zone, hero, routes.mask_of(zone, beside)):
        return None
    goal = routes.destination(zone, hero)
    return beside[goal] if goal else None


def describe_whereabouts(zone: Zone, hero: Entity, target: Entity) -> str:
    """Return a sentence such as "The ledger is 4 east." or "The trail of Tosspot leads 20 north."."""
    name = definite_name(look_of(zone, hero, target))
    where = bearing(zone.need(hero, Position).cell, zone.need(target, Position).cell)
    if is_found(zone, hero, target):
        return f"{name[0].upper()}{name[1:]} is {where}."
    return f"The trail of {name} leads {where}."


def on_arrival(zone: Zone, arrived: Arrived) -> None:
    """Point an arriving hero to the nearest target on ground that it has mapped, where it would never think to look."""
    hero = arrived.entity
    if not zone.has(hero, PlayerHero) or not zone.has(hero, Position):
        return
    for target in nearest_targets(zone, hero):
        x, y = zone.need(target, Position).cell
        if remembered_tiles(zone, hero)[y, x] and not sees(zone, hero, target):
            tell(zone, hero, describe_whereabouts(zone, hero, target), "warning")
            return
