"""Parties. Membership is a component on each hero, so it outlasts logging out, and an absent party costs nothing."""

from mud.core.component import Entity, component
from mud.core.registry import Registry
from mud.rules.heroes import heroes
from mud.rules.progression.credit import CREDIT_SHARERS
from mud.rules.zone import Zone

MAX_PARTY = 6


@component(name="member")
class PartyMember:
    """The mark of a hero who is in a party, with that party's number."""

    party: int


def party_of(zone: Zone, hero: Entity) -> int | None:
    member = zone.get(hero, PartyMember)
    return member.party if member else None


def party_members_here(zone: Zone, hero: Entity) -> list[Entity]:
    """Return the other members of a hero's party who are in this zone."""
    party = party_of(zone, hero)
    return [other for other in heroes(zone) if other != hero and party is not None and party_of(zone, other) == party]


def register(registry: Registry) -> None:
    registry.component(PartyMember)
    registry.hook(CREDIT_SHARERS, party_members_here)
