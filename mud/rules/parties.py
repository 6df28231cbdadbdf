"""Parties. Membership is a mark on each hero, so it outlasts logging out, and an absent party costs nothing."""

from mud.core.component import Entity, component
from mud.core.registry import Registry
from mud.rules.credit import SHARERS
from mud.rules.heroes import heroes
from mud.rules.zone import Zone

MAX_PARTY = 6


@component(name="member")
class Member:
    party: int


def party_of(zone: Zone, hero: Entity) -> int | None:
    member = zone.get(hero, Member)
    return member.party if member else None


def fellows(zone: Zone, hero: Entity) -> list[Entity]:
    """The others of its party who are in this zone."""
    party = party_of(zone, hero)
    return [other for other in heroes(zone) if other != hero and party is not None and party_of(zone, other) == party]


def register(registry: Registry) -> None:
    registry.component(Member)
    registry.hook(SHARERS, fellows)
