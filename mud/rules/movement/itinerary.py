"""Where a hero has been: its latest floors, which say what each page of its atlas shows, and every area."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.core.component import Count, Entity, component
from mud.core.registry import Registry
from mud.rules.areas import Floor, floor_at, floor_of
from mud.rules.campaign import AreaId
from mud.rules.effects.base import Condition
from mud.rules.heroes import PlayerHero
from mud.rules.movement.travel import Arrived, Destination, home
from mud.rules.movement.ways import remembered_ways
from mud.rules.perception.memory import MAX_PAGES, Atlas, Sighting
from mud.rules.space import BEFORE_LEAVING
from mud.rules.zone import Address, Zone


@component
class VisitedFloor:
    """One floor of an `Itinerary`: its zone's id, where that is, and where the ways that the hero saw there lead."""

    zone: Entity
    address: Address
    leads_to: tuple[Address, ...] = ()


@component(name="itinerary")
class Itinerary:
    """The floors that a hero has visited, with the latest last."""

    visits: Annotated[tuple[VisitedFloor, ...], Field(max_length=MAX_PAGES + 1)] = ()


@component
class EnteredArea:
    """An area that a hero has been in, and the number of the lowest floor that it has reached there."""

    area: AreaId
    floor: Count


@component(name="mud.entered_areas")
class EnteredAreas:
    """Every area that a hero has been in, in the order first entered."""

    areas: tuple[EnteredArea, ...] = ()


@component(name="mud.last_refuge")
class LastRefuge:
    """The refuge that a hero last visited."""

    address: Address


def visits(zone: Zone, hero: Entity) -> tuple[VisitedFloor, ...]:
    return (zone.get(hero, Itinerary) or Itinerary()).visits


def entered_areas(zone: Zone, hero: Entity) -> dict[str, int]:
    """Return the lowest floor that a hero has reached of each area, in the order first entered."""
    return {each.area: each.floor for each in (zone.get(hero, EnteredAreas) or EnteredAreas()).areas}


def waking_place(zone: Zone, hero: Entity) -> Destination:
    """Return where a hero who outlives its death is taken."""
    last = zone.get(hero, LastRefuge)
    floor = floor_at(zone.catalog, last.address) if last else None
    return Destination(last.address) if last and floor and floor.area.refuge else home(zone.catalog)


def other_floors(zone: Zone, hero: Entity) -> list[tuple[Floor, Address, tuple[Sighting, ...]]]:
    """Return each remembered floor but this one with the things seen there, shallowest first.

    Of the areas that a delve has its own copy of, only those of the last instance count.
    """
    seen = {page.memory.zone: page.sightings.things for page in zone.need(hero, Atlas).pages}
    known = [(each, floor) for each in visits(zone, hero) if (floor := floor_at(zone.catalog, each.address))]
    instance = next((each.address.instance for each, floor in reversed(known) if floor.area.is_private), "")
    return [
        (floor, each.address, seen[each.zone])
        for each, floor in sorted(known, key=lambda entry: (entry[1].depth, entry[1].area.id))
        if each.zone in seen and (each.address.instance == instance or not floor.area.is_private)
    ]


class InArea(Condition):
    """A condition: the subject is in this area."""

    key = "in_area"
    area: AreaId
    """Which area."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return zone.place.address.area == self.area


def _record_visit(zone: Zone, arrived: Arrived) -> None:
    hero, address = arrived.entity, zone.place.address
    if not zone.has(hero, PlayerHero):
        return
    earlier = [each for each in visits(zone, hero) if each.zone != zone.id]
    zone.set(hero, Itinerary((*earlier[-MAX_PAGES:], VisitedFloor(zone.id, address))))
    if (areas := entered_areas(zone, hero)).get(address.area, 0) < address.floor:
        areas[address.area] = address.floor
        zone.set(hero, EnteredAreas(tuple(EnteredArea(*entry) for entry in areas.items())))
    if floor_of(zone).area.refuge:
        zone.set(hero, LastRefuge(address))


def _record_ways(zone: Zone, hero: Entity) -> None:
    """Note where the ways that a departing hero knows of lead, so that it can plan a journey from elsewhere."""
    if floors := visits(zone, hero):
        leads_to = tuple(dict.fromkeys(way.destination.address for way in remembered_ways(zone, hero).values()))
        noted = (replace(each, leads_to=leads_to) if each.zone == zone.id else each for each in floors)
        zone.set(hero, Itinerary(tuple(noted)))


def register(registry: Registry) -> None:
    registry.component(Itinerary, EnteredAreas, LastRefuge)
    registry.strategy(Condition, InArea)
    registry.on(Arrived, _record_visit)
    registry.hook(BEFORE_LEAVING, _record_ways)
