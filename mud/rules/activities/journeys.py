"""Journeys: travelling to another floor or area, a leg on each floor, by the ways that the hero has seen."""

from collections.abc import Mapping
from dataclasses import replace

from mud.core.component import Command, Entity, command, component
from mud.core.errors import Refusal
from mud.grid.geometry import Cell
from mud.rules.activities import routes
from mud.rules.activities.activity import Halted, queue_activity
from mud.rules.activities.caution import require_no_threat
from mud.rules.activities.travelling import Travel, Travelling, defer, travel
from mud.rules.movement.itinerary import visits
from mud.rules.movement.travel import Arrived
from mud.rules.movement.ways import GoThrough, remembered_ways, why_barred
from mud.rules.reports import report
from mud.rules.space import Position, Spot
from mud.rules.turns import Acted, FreeCommand, Stop
from mud.rules.zone import Address, Zone


@command(name="journey")
class Journey(Command):
    """The command to travel to another floor, and perhaps on to a cell of it."""

    goal: Address
    cell: Spot | None = None
    sure: bool = False  # Even with foes in sight at the start.


@component(name="mud.journeying")
class Journeying:
    """The journey that a hero is on. Leaving a zone ends every activity, so this is kept to begin the next leg."""

    order: Journey
    next: Address  # Where this leg ends. A hero who arrives anywhere else has been thrown off its way.


def known_map(zone: Zone, hero: Entity) -> dict[Address, tuple[Address, ...]]:
    """Return where the ways that a hero knows of lead, from this floor and from each that it remembers."""
    here = tuple(dict.fromkeys(way.destination.address for way in remembered_ways(zone, hero).values()))
    return {each.address: each.leads_to for each in visits(zone, hero)} | {zone.place.address: here}


def floors_in_reach(zone: Zone, hero: Entity) -> list[Address]:
    """Return the floors to which a hero knows a way, nearest first, beginning with its own."""
    leads_to, found = known_map(zone, hero), [zone.place.address]
    for address in found:
        found += [each for each in leads_to.get(address, ()) if each not in found]
    return found


def _legs_to(goal: Address, leads_to: Mapping[Address, tuple[Address, ...]]) -> dict[Address, int]:
    """Return how many legs each floor is from the goal."""
    legs, found = {goal: 0}, [goal]
    for address in found:
        for source, targets in leads_to.items():
            if address in targets and source not in legs:
                legs[source] = legs[address] + 1
                found.append(source)
    return legs


def _next_leg(zone: Zone, hero: Entity, goal: Address) -> tuple[Cell, Address]:
    """Choose the way to take from this floor, and return its cell and where it leads. One that is open comes first."""
    onward = {address: targets for address, targets in known_map(zone, hero).items() if address != zone.place.address}
    legs, ways = _legs_to(goal, onward), remembered_ways(zone, hero)
    ranks = {
        cell: (why_barred(zone, hero, way) is not None, legs[way.destination.address])
        for cell, way in ways.items()
        if way.destination.address in legs
    }
    if not ranks:
        raise Refusal("You know no way there.")
    search = routes.known_ways(zone, hero)
    for rank in sorted(set(ranks.values())):
        if path := search.path_to(routes.mask_of(zone, [cell for cell in ranks if ranks[cell] == rank])):
            return path[-1], ways[path[-1]].destination.address
    cell = min(ranks, key=ranks.__getitem__)  # Travelling will say what is in the way.
    return cell, ways[cell].destination.address


def journey(zone: Zone, hero: Entity, order: Journey) -> None:
    if order.goal == zone.place.address:
        raise Refusal("You are already there.")
    cell, leads_to = _next_leg(zone, hero, order.goal)
    if not order.sure and cell != zone.need(hero, Position).cell:
        require_no_threat(zone, hero, replace(order, sure=True))
    travel(zone, hero, Travel(cell, then=defer(zone, GoThrough()), sure=True))
    zone.set(hero, Journeying(order, leads_to))


def on_arrival(zone: Zone, arrived: Arrived) -> None:
    """Begin the next leg, if the hero has come where the last one led."""
    hero, journeying = arrived.entity, zone.get(arrived.entity, Journeying)
    zone.remove(hero, Journeying)
    if journeying is None or journeying.next != zone.place.address:
        return
    order = journeying.order
    try:
        if order.goal != zone.place.address:
            cell, leads_to = _next_leg(zone, hero, order.goal)
            leg = Travel(cell, then=defer(zone, GoThrough()))
            require_no_threat(zone, hero)
            zone.set(hero, Journeying(order, leads_to))
        elif order.cell and zone.ground.paths.contains(order.cell):
            leg = Travel(order.cell, beside=order.cell in routes.obstacles(zone, hero))
            require_no_threat(zone, hero)
        else:
            return
    except Refusal as refusal:
        report(zone, Halted(hero, f"You stop. {refusal}", "blocked"))
    else:
        queue_activity(zone, hero, Travelling(zone.now, (), leg))


def on_acted(zone: Zone, acted: Acted) -> None:
    """End the journey once the hero is told to do something else."""
    if isinstance(acted.command, Stop) or not isinstance(acted.command, FreeCommand | Journey):
        zone.remove(acted.entity, Journeying)


def on_halted(zone: Zone, halted: Halted) -> None:
    zone.remove(halted.actor, Journeying)
