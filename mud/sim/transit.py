"""Carries heroes between zones. A hero in no zone, on the stairs or logged out, is data in a scope of its own."""

from dataclasses import replace

from mud.core.component import NOBODY, Entity, component
from mud.core.registry import Registry
from mud.core.ticks import Tick, rebase
from mud.dungeon.floors import deepest, plan_floor
from mud.rules.belongings import Held
from mud.rules.combat.health import Dead
from mud.rules.heroes import MAIN_DUNGEON, PlayerHero
from mud.rules.kinds import Identity, create_entity
from mud.rules.movement.travel import FOLLOWERS, Depart, Destination, arrive, is_bound_to_floor, remove_travellers
from mud.rules.reports import Told
from mud.rules.zone import Zone, floor_scope
from mud.sim.falling import falling_onto, land_fallen
from mud.sim.roster import Presence
from mud.sim.scopes import Scope, hero_scope
from mud.sim.simulation import ARRIVE, Simulation
from mud.sim.zone_creation import create_zone

TOWN_SQUARE = Destination(MAIN_DUNGEON, 0)


@component(name="away")
class Away:
    """On a hero who is in no zone."""

    left_at: Tick  # On the clock of the zone that it left, as are all of its other moments.
    bound: Destination


def send_hero(sim: Simulation, key: str, destination: Destination, *, followed: bool = False) -> None:
    """Takes a present hero out of its zone, or turns it round on its way. It arrives in a later step."""
    presence = sim.roster.present[key]
    if not presence.bound:
        _pack(sim, presence, destination, followed)
    elif not presence.newcomer:
        luggage = sim.touch(presence.scope).entities
        luggage.set(presence.hero, replace(luggage.need(presence.hero, Away), bound=destination))
    sim.roster.put(replace(presence, scope=hero_scope(key), bound=destination))


def reachable_destination(sim: Simulation, destination: Destination) -> Destination:
    """The destination, or the town if there is no such floor or it has been closed."""
    exists = destination.dungeon in sim.roster.dungeons and destination.depth <= deepest(sim.catalog)
    closed = floor_scope(destination.dungeon, destination.depth) in sim.roster.world.closed
    return destination if not destination.depth or (exists and not closed) else TOWN_SQUARE


def _pack(sim: Simulation, presence: Presence, destination: Destination, followed: bool) -> None:
    zone, hero = sim.touch(presence.scope).zone, presence.hero
    assert zone
    followers = [f for answer in sim.registry.answers(FOLLOWERS) for f in answer(zone, hero)] if followed else []
    if hero_scope(presence.key) not in sim.scopes:
        sim.load(hero_scope(presence.key))  # A hero who is in a zone has no rows of its own.
    luggage = sim.touch(hero_scope(presence.key)).entities
    remove_travellers(zone, [hero, *(each for each in followers if not is_bound_to_floor(zone, each))], luggage)
    luggage.set(hero, Away(zone.now, destination))


def _unpack(zone: Zone, scope: Scope, hero: Entity) -> list[Entity]:
    """Returns those who need a place on the map, the hero first."""
    luggage = scope.entities
    shift = zone.now - luggage.need(hero, Away).left_at
    luggage.remove(hero, Away)
    followers = [entity for entity in luggage.query() if entity != hero and not luggage.has(entity, Held)]
    for entity, components in scope.contents().items():
        zone.entities.adopt(entity, [rebase(value, shift) for value in components])
        luggage.destroy(entity)
    return [hero, *followers]


def _arrive(sim: Simulation, key: str) -> None:
    presence = sim.roster.present[key]
    bound = presence.bound
    assert bound
    if reachable_destination(sim, bound) != bound:
        sim.tell(key, Told(NOBODY, "That floor is closed or gone, so you are taken to the town.", "warning"))
        send_hero(sim, key, TOWN_SQUARE)
        return
    scope = sim.touch(floor_scope(bound.dungeon, bound.depth))
    dungeon = sim.roster.dungeons[bound.dungeon if bound.depth else MAIN_DUNGEON]
    zone = scope.zone or create_zone(
        sim, scope, plan_floor(sim.catalog, dungeon.seed, bound.depth), dungeon, bound.depth
    )
    if zone.place.live != dungeon.live:
        zone.set(zone.id, replace(zone.place, live=dungeon.live))
    if new := presence.newcomer:
        travellers = [create_entity(zone, new.kind, PlayerHero(key), Identity(new.kind, new.name))]
    else:
        travellers = _unpack(zone, sim.touch(presence.scope), presence.hero)
    for traveller in travellers:
        arrive(zone, traveller, bound.near)
    sim.roster.put(Presence(key, scope.name, travellers[0]))
    if falling_onto(sim, scope.name):
        zone.events.drain()  # What a new floor is stocked with is counted first.
        land_fallen(sim, zone)


def _depart(sim: Simulation, message: Depart) -> None:
    presence = next((each for each in sim.roster.present.values() if each.hero == message.hero), None)
    here = presence and sim.find_hero(presence.key)
    if presence and here and not here[0].has(message.hero, Dead):
        send_hero(sim, presence.key, message.destination, followed=message.followed)


def register(registry: Registry) -> None:
    registry.component(Away)
    registry.hook(ARRIVE, _arrive)
    registry.on(Depart, _depart)
