"""Leaving a zone and arriving in one. A zone only announces a departure; the Simulation carries the hero, as data."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import Entity, Word, component
from mud.core.entities import Entities
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.rules.areas import is_descent, starting_floor
from mud.rules.belongings import with_contents
from mud.rules.campaign import game_words
from mud.rules.followers import Follower
from mud.rules.habitat import Boss, Bound
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import part_of
from mud.rules.perception.memory import switch_map
from mud.rules.reports import tell
from mud.rules.space import BEFORE_LEAVING, Position, Solid, Spot, nearest_free, place
from mud.rules.turns import Occupied, SkippingTurns
from mud.rules.zone import Address, Place, Zone

FOLLOWERS: Hook[Callable[[Zone, Entity], Iterable[Entity]]] = Hook("who goes with a hero who takes the stairs")
IS_QUEST_TARGET: Hook[Callable[[Zone, Entity], bool]] = Hook("whether a hero has come to this floor for this monster")


@component
class Destination:
    """A floor to travel to, and where on it to arrive."""

    address: Address
    near: Literal["start", "goal"] | Spot = "start"
    site: Word = ""  # The end of a link. If the floor has it, the traveller arrives there instead.


@component
class LinkSite:
    """The cells of one end of a link."""

    name: Word
    cells: Annotated[tuple[Spot, ...], Field(min_length=1)]


@component(name="mud.link_sites")
class LinkSites:
    """Where the ends of links are in a zone. It is a component of the zone itself."""

    sites: tuple[LinkSite, ...] = ()


@event(name="depart")
class Depart:
    """A message to the Simulation that a hero is to leave this zone. If `followed`, the FOLLOWERS go too."""

    hero: Entity
    destination: Destination
    followed: bool = False


@event(name="arrived")
class Arrived:
    """A hero, or one who followed it, has come into this zone."""

    entity: Entity


def home(catalog: Catalog) -> Destination:
    """Return the game's start, which is also where a hero goes who has nowhere else to be."""
    return Destination(starting_floor(catalog).address())


def depart(zone: Zone, hero: Entity, destination: Destination, *, followed: bool = False) -> None:
    """Ask the Simulation to move a hero to another zone, once this tick is over."""
    zone.remove(hero, Occupied)
    zone.outbox.append(Depart(hero, destination, followed))


def is_bound_to_floor(zone: Zone, monster: Entity) -> bool:
    """Return whether a monster is a boss, a quest's target or `bound`, and so never leaves its floor.

    If one left, another would be put in its place, and could be farmed.
    """
    if part_of(zone, monster, Boss) or ((bound := part_of(zone, monster, Bound)) and bound.value):
        return True
    return any(wanted(zone, monster) for wanted in zone.registry.answers(IS_QUEST_TARGET))


def remove_travellers(zone: Zone, travellers: list[Entity], scope: Entities) -> None:
    """Move creatures, with all that they hold, out of the zone and into the entities of another `scope`."""
    for traveller in travellers:
        for clean_up in zone.registry.answers(BEFORE_LEAVING):
            clean_up(zone, traveller)
    zone.events.drain()
    for entity in [inner for traveller in travellers for inner in with_contents(zone, traveller)]:
        components = zone.entities.components(entity)
        scope.adopt(
            entity, [value for value in components if not isinstance(value, Position | Occupied | SkippingTurns)]
        )
        zone.entities.destroy(entity)


def arrive(zone: Zone, entity: Entity, near: Literal["start", "goal"] | Spot, site: str = "") -> None:
    """Put a traveller on the nearest safe and free cell. In a safe place, heroes and followers block nobody."""
    sites = (zone.get(zone.id, LinkSites) or LinkSites()).sites
    near = next((each.cells[0] for each in sites if each.name == site), near)
    wanted = zone.place.goal if near == "goal" else near
    if wanted == "start" or not zone.ground.paths.is_open(wanted):
        wanted = zone.place.start
    cell = nearest_free(zone, wanted, entity) or nearest_free(zone, zone.place.start)
    is_hero = zone.has(entity, PlayerHero)
    if cell is None or (zone.place.safe and (is_hero or zone.has(entity, Follower))):
        zone.remove(entity, Solid)
    else:
        zone.set(entity, Solid())
    place(zone, entity, cell or wanted)
    if is_hero:
        switch_map(zone, entity)
    zone.emit(Arrived(entity))


def describe_place(place: Place) -> str:
    return f"{place.name} (depth {place.depth})" if place.depth else place.name


def _announce(zone: Zone, arrived: Arrived) -> None:
    tell(zone, arrived.entity, f"You are in {describe_place(zone.place)}.")
    if zone.place.is_common and zone.place.address.floor == 1 and is_descent(zone.catalog, zone.place.address.area):
        tell(zone, arrived.entity, game_words(zone.catalog).live_notice, "faint")


def register(registry: Registry) -> None:
    registry.component(LinkSites)
    registry.on(Arrived, _announce)
