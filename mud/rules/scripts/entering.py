"""Scripts on "enter". A hero enters a script's place by coming to a cell inside it from one outside it."""

from dataclasses import replace

from mud.core.component import NOBODY, Count, Entity, component
from mud.core.registry import Registry
from mud.core.ticks import Tick
from mud.grid.geometry import Cell
from mud.rules.heroes import PlayerHero, heroes_where
from mud.rules.movement.travel import Arrived
from mud.rules.scripts.definition import scripts_on
from mud.rules.scripts.running import ScriptCue, nearest_of_kind, run_cues
from mud.rules.space import BEFORE_LEAVING, Moved, Position, Spot
from mud.rules.turns import Acted, Ready
from mud.rules.zone import Address, Zone

MAX_HOPS = 8  # Arrivals in a row, with no act of the hero's between, that run scripts. Two could pass it to and fro.


@component(name="mud.came_from")
class CameFrom:
    """Where a hero last left a zone, so that logging in on the same cell is not entering anything."""

    address: Address
    cell: Spot
    ready: Tick  # Its next turn then. If that has moved, it has taken one since.
    hops: Count  # How often it has left a zone since it last acted.


def reset_hops(zone: Zone, hero: Entity) -> None:
    if (came := zone.get(hero, CameFrom)) and came.hops:
        zone.set(hero, replace(came, hops=0))


def _note_leaving(zone: Zone, hero: Entity) -> None:
    if zone.has(hero, PlayerHero) and scripts_on(zone.catalog, "enter"):
        came, ready = zone.get(hero, CameFrom), zone.need(hero, Ready).at
        hops = min(came.hops, MAX_HOPS) if came and came.ready == ready else 0
        zone.set(hero, CameFrom(zone.place.address, zone.need(hero, Position).cell, ready, hops + 1))


def _on_arrival(zone: Zone, arrived: Arrived) -> None:
    came = zone.get(hero := arrived.entity, CameFrom)
    if zone.has(hero, PlayerHero) and (came is None or came.hops <= MAX_HOPS):
        _enter(zone, hero, zone.need(hero, Position).cell, (came.address, came.cell) if came else None)


def _on_moved(zone: Zone, moved: Moved) -> None:
    if moved.origin:
        _enter(zone, moved.entity, moved.cell, (zone.place.address, moved.origin))


def _enter(zone: Zone, hero: Entity, cell: Cell, origin: tuple[Address, Cell] | None) -> None:
    catalog, address, cues = zone.catalog, zone.place.address, []
    for script in scripts_on(catalog, "enter", address.area):
        if script.covers(catalog, address, cell) and not (origin and script.covers(catalog, *origin)):
            thing = nearest_of_kind(zone, hero, script.thing, in_earshot=False) if script.thing else NOBODY
            if thing or not script.thing:
                cues.append(ScriptCue(script, [hero], thing))
    if cues:
        run_cues(zone, cues)


def register(registry: Registry) -> None:
    registry.component(CameFrom)
    registry.hook(BEFORE_LEAVING, _note_leaving)
    registry.on(Arrived, _on_arrival, 200)  # After the hero has been told where it is.
    scripted = heroes_where(lambda zone: scripts_on(zone.catalog, "enter", zone.place.address.area))
    registry.on_only(scripted, Moved, _on_moved, 200)
    registry.on_entity_with(CameFrom, Acted, lambda zone, acted: reset_hops(zone, acted.entity))
