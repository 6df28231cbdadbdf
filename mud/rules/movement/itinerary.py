"""The floors that a hero has visited. They say which place each page of its atlas shows."""

from typing import Annotated

from pydantic import Field

from mud.core.component import Count, Entity, Word, component
from mud.core.registry import Registry
from mud.rules.heroes import PlayerHero
from mud.rules.movement.travel import Arrived
from mud.rules.perception.memory import MAX_PAGES, Atlas, Sighting
from mud.rules.zone import Zone


@component
class VisitedFloor:
    """One floor of an `Itinerary`: its zone's id, and where that is."""

    zone: Entity
    dungeon: Word
    depth: Count


@component(name="itinerary")
class Itinerary:
    """The floors that a hero has visited, with the latest last."""

    visits: Annotated[tuple[VisitedFloor, ...], Field(max_length=MAX_PAGES + 1)] = ()


def other_floors(zone: Zone, hero: Entity) -> list[tuple[int, tuple[Sighting, ...]]]:
    """Return (depth, things seen) for the town and each remembered floor of the last dungeon, except this zone."""
    seen = {page.memory.zone: page.sightings.things for page in zone.need(hero, Atlas).pages}
    visits = (zone.get(hero, Itinerary) or Itinerary()).visits
    dungeon = next((each.dungeon for each in reversed(visits) if each.dungeon), "")
    visits = tuple(sorted(visits, key=lambda visit: visit.depth))
    return [(each.depth, seen[each.zone]) for each in visits if each.zone in seen and each.dungeon in ("", dungeon)]


def _record_visit(zone: Zone, arrived: Arrived) -> None:
    if zone.has(arrived.entity, PlayerHero):
        earlier = [each for each in (zone.get(arrived.entity, Itinerary) or Itinerary()).visits if each.zone != zone.id]
        here = VisitedFloor(zone.id, zone.place.dungeon, zone.place.depth)
        zone.set(arrived.entity, Itinerary((*earlier[-MAX_PAGES:], here)))


def register(registry: Registry) -> None:
    registry.component(Itinerary)
    registry.on(Arrived, _record_visit)
