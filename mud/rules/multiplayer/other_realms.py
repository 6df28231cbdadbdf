"""What a hero brings from another realm, whose floors are the same as this one's and are other entities.

So the prizes that it has had, and its maps, are matched to each floor when it first comes there.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from mud.core.component import Count, Entity, component
from mud.core.entities import COUNTER_BITS
from mud.core.registry import Registry
from mud.rules.items.handling import record_looted
from mud.rules.items.stacks import Stack
from mud.rules.kinds import Identity, KindId
from mud.rules.movement.interact import MAX_USED, record_use
from mud.rules.movement.itinerary import Itinerary, visits
from mud.rules.movement.travel import Arrived
from mud.rules.multiplayer.lost_packs import LostPacks
from mud.rules.perception.memory import Atlas, forget_thing, remember_things, reveal
from mud.rules.space import Spot, entities_at
from mud.rules.zone import Address, Zone

MAX_PRIZES = 2 * MAX_USED
COUNTER_MASK = 2**COUNTER_BITS - 1


@component
class Prize:
    """Something that a hero has had its one go at, described so that its twin in any realm can be found."""

    floor: Address
    kind: KindId
    cell: Spot
    counter: Count  # The low part of its id, which finds one that walks about.
    looted: bool  # It was opened or taken. Otherwise it was used.


@component
class PacksLeft:
    """The lost packs that a hero left in a realm."""

    realm: Count
    packs: LostPacks


@component(name="mud.traveller")
class Traveller:
    """The component of a hero who has been in another realm."""

    prizes: Annotated[tuple[Prize, ...], Field(max_length=MAX_PRIZES)] = ()  # Not yet matched in this realm.
    packs: tuple[PacksLeft, ...] = ()


def _things_of_kind(zone: Zone, candidates: list[Entity], kind: str) -> list[Entity]:
    return [each for each in candidates if (identity := zone.get(each, Identity)) and identity.kind == kind]


def _match_prizes(zone: Zone, hero: Entity, traveller: Traveller) -> None:
    if not (here := [prize for prize in traveller.prizes if prize.floor == zone.place.address]):
        return
    unmatched = set(traveller.prizes)
    for prize in here:
        twins = _things_of_kind(zone, [*entities_at(zone, prize.cell)], prize.kind)
        twins = twins or _things_of_kind(zone, [zone.id | prize.counter], prize.kind)
        for twin in twins:
            unmatched.discard(prize)
            (record_looted if prize.looted else record_use)(zone, hero, twin)
            if zone.has(twin, Stack):
                forget_thing(zone, hero, twin)
    zone.set(hero, Traveller(tuple(each for each in traveller.prizes if each in unmatched), traveller.packs))


def _match_map(zone: Zone, hero: Entity) -> None:
    """Give a hero its map of this floor from another realm: the cells that it saw, and the things that are here too."""
    earlier = {each.zone for each in visits(zone, hero) if each.address == zone.place.address} - {zone.id}
    if not earlier:
        return
    pages = zone.need(hero, Atlas).pages
    for page in pages:
        if page.memory.zone in earlier and len(page.memory.cells) == zone.ground.cells.size:
            reveal(zone, hero, np.frombuffer(page.memory.cells, np.uint8).reshape(zone.ground.cells.shape) > 0)
            seen = [_things_of_kind(zone, [*entities_at(zone, each.cell)], each.kind) for each in page.sightings.things]
            remember_things(zone, hero, [thing for things in seen for thing in things])
    zone.set(hero, Atlas(tuple(page for page in pages if page.memory.zone not in earlier)))
    zone.set(hero, Itinerary(tuple(each for each in visits(zone, hero) if each.zone not in earlier)))


def _on_arrival(zone: Zone, arrived: Arrived) -> None:
    if traveller := zone.get(arrived.entity, Traveller):
        _match_prizes(zone, arrived.entity, traveller)
        _match_map(zone, arrived.entity)


def register(registry: Registry) -> None:
    registry.component(Traveller)
    registry.on(Arrived, _on_arrival)
