"""Carries heroes between zones. A hero in no zone, on the stairs or logged out, is data in a scope of its own."""

from dataclasses import replace

from mud.core.component import NOBODY, Entity, component
from mud.core.registry import Registry
from mud.core.ticks import Tick, rebase
from mud.dungeon.floors import plan_floor
from mud.rules.areas import floor_at, starting_floor
from mud.rules.belongings import Held
from mud.rules.combat.health import Dead
from mud.rules.followers import lasting_followers
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity, create_entity
from mud.rules.movement.travel import FOLLOWERS, Depart, Destination, arrive, home, is_bound_to_floor, remove_travellers
from mud.rules.reports import Told
from mud.rules.zone import Address, Zone
from mud.sim.falling import falling_onto, land_fallen
from mud.sim.roster import RosterEntry
from mud.sim.scopes import Scope, hero_scope
from mud.sim.simulation import ARRIVE, Simulation
from mud.sim.zone_creation import create_zone

__all__ = ["Away", "Emigrated", "home", "is_open", "register", "send_hero"]


@component(name="away")
class Away:
    """The component of a hero who is in no zone: when it left, and where it will arrive."""

    left_at: Tick  # On the clock of the zone that it left, as are all of its other moments.
    bound: Destination


@component(name="mud.emigrated")
class Emigrated:
    """All that is left of a hero who has gone to another realm. It keeps a second hero of that name from being made."""


def send_hero(sim: Simulation, key: str, destination: Destination, *, followed: bool = False) -> None:
    """Take a present hero out of its zone, or turn it round on its way. It arrives in a later step."""
    presence = sim.roster.present[key]
    if not presence.bound:
        _move_out_of_zone(sim, presence, destination, followed)
    elif not presence.newcomer:
        own_scope = sim.touch(presence.scope).entities
        own_scope.set(presence.hero, replace(own_scope.need(presence.hero, Away), bound=destination))
    sim.roster.put(replace(presence, scope=hero_scope(key), bound=destination))


def is_open(sim: Simulation, address: Address) -> bool:
    """Return whether a hero can go to an address: its floor and its instance exist, and it has not been closed."""
    exists = address.instance in sim.roster.instances and floor_at(sim.catalog, address) is not None
    return exists and (address.scope not in sim.roster.world.closed or address == home(sim.catalog).address)


def _move_out_of_zone(sim: Simulation, presence: RosterEntry, destination: Destination, followed: bool) -> None:
    zone, hero = sim.touch(presence.scope).zone, presence.hero
    assert zone
    hunters = [each for answer in sim.registry.answers(FOLLOWERS) for each in answer(zone, hero)] if followed else []
    if hero_scope(presence.key) not in sim.scopes:
        sim.load(hero_scope(presence.key))  # A hero who is in a zone has no rows of its own.
    own_scope = sim.touch(hero_scope(presence.key)).entities
    company = [*lasting_followers(zone, hero), *(each for each in hunters if not is_bound_to_floor(zone, each))]
    remove_travellers(zone, [hero, *company], own_scope)
    own_scope.set(hero, Away(zone.now, destination))


def _move_into_zone(zone: Zone, scope: Scope, hero: Entity) -> list[Entity]:
    """Move a hero's scope into a zone, onto its clock. Return those who need a cell, the hero first."""
    own_scope = scope.entities
    shift = zone.now - own_scope.need(hero, Away).left_at
    own_scope.remove(hero, Away)
    followers = [entity for entity in own_scope.query() if entity != hero and not own_scope.has(entity, Held)]
    for entity, components in scope.contents().items():
        zone.entities.adopt(entity, [rebase(value, shift) for value in components])
        own_scope.destroy(entity)
    return [hero, *followers]


def _arrive(sim: Simulation, key: str) -> None:
    """Put a hero who is in transit into its zone, making the zone and the hero if they are new."""
    presence = sim.roster.present[key]
    bound = presence.bound
    assert bound
    floor = floor_at(sim.catalog, bound.address)
    if floor is None or not is_open(sim, bound.address):
        start = starting_floor(sim.catalog).name
        sim.tell(key, Told(NOBODY, f"That floor is closed or gone, so you are taken to {start}.", "warning"))
        send_hero(sim, key, home(sim.catalog))
        return
    scope, instance = sim.touch(bound.address.scope), sim.roster.instances[bound.address.instance]
    zone = scope.zone or create_zone(sim, scope, plan_floor(sim.catalog, instance.seed, floor), instance, floor)
    if zone.place.live != instance.live:
        zone.set(zone.id, replace(zone.place, live=instance.live))
    if new := presence.newcomer:
        travellers = [create_entity(zone, new.kind, PlayerHero(key), Identity(new.kind, new.name))]
    else:
        travellers = _move_into_zone(zone, sim.touch(presence.scope), presence.hero)
    for traveller in travellers:
        arrive(zone, traveller, bound.near, bound.site)
    sim.roster.put(RosterEntry(key, scope.name, travellers[0]))
    if falling_onto(sim, scope.name):
        zone.events.drain()  # What a new floor is stocked with is counted first.
        land_fallen(sim, zone)


def _depart(sim: Simulation, message: Depart) -> None:
    presence = next((each for each in sim.roster.present.values() if each.hero == message.hero), None)
    here = presence and sim.find_hero(presence.key)
    if presence and here and not here[0].has(message.hero, Dead):
        send_hero(sim, presence.key, message.destination, followed=message.followed)


def register(registry: Registry) -> None:
    registry.component(Away, Emigrated)
    registry.hook(ARRIVE, _arrive)
    registry.on_message(Depart, _depart)
