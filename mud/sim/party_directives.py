"""Joining and leaving parties, whose members may be in different zones."""

from mud.core.component import Entity, Word, command
from mud.core.errors import Refusal
from mud.core.registry import Registry
from mud.rules.kinds import Identity
from mud.rules.multiplayer.parties import MAX_PARTY, PartyMember, party_of
from mud.rules.reports import tell
from mud.rules.zone import Zone
from mud.sim.simulation import Directive, Simulation


@command(name="join_party")
class JoinParty(Directive):
    """The directive to join the inviter's party. The host sends it once both have agreed."""

    inviter: Word


@command(name="leave_party")
class LeaveParty(Directive):
    """The directive to leave one's party."""


def party_keys(sim: Simulation, key: str) -> list[str]:
    """Return the keys of a hero and of the other members of its party who are in a zone."""
    here = sim.find_hero(key)
    if here is None or (own := party_of(*here)) is None:
        return [key]
    return [
        other for other in sorted(sim.roster.present) if (there := sim.find_hero(other)) and party_of(*there) == own
    ]


def party_size(sim: Simulation, member: PartyMember) -> int:
    """Count the members of a party who are in the game, those on the stairs included."""
    present = [each for each in sim.roster.present.values() if each.scope in sim.scopes]
    return sum(sim.scopes[each.scope].entities.get(each.hero, PartyMember) == member for each in present)


def touch_hero(sim: Simulation, key: str) -> tuple[Zone, Entity]:
    """Return a hero's zone and entity, marking the zone as changed. Raise `Refusal` if it is in no zone."""
    if (here := sim.find_hero(key)) is None:
        raise Refusal("That can't be done just now: someone has left, or is on the stairs.")
    sim.touch(here[0].scope)
    return here


def _announce(sim: Simulation, key: str, news: str) -> None:
    zone, hero = touch_hero(sim, key)
    for member in party_keys(sim, key):
        tell(*touch_hero(sim, member), f"{zone.need(hero, Identity).name} {news}", "good")


def _join(sim: Simulation, key: str, joining: JoinParty) -> None:
    (zone, hero), (their_zone, inviter) = touch_hero(sim, key), touch_hero(sim, joining.inviter)
    if key in party_keys(sim, joining.inviter):
        raise Refusal("You are in that party already.")
    member = their_zone.get(inviter, PartyMember) or PartyMember(sim.roster.next_serial())
    if party_size(sim, member) >= MAX_PARTY:
        raise Refusal(f"A party has at most {MAX_PARTY} heroes.")
    their_zone.set(inviter, member)
    zone.set(hero, member)
    _announce(sim, key, "joins the party.")


def _leave(sim: Simulation, key: str, _: LeaveParty) -> None:
    zone, hero = touch_hero(sim, key)
    if not zone.has(hero, PartyMember):
        raise Refusal("You are in no party.")
    _announce(sim, key, "leaves the party.")
    zone.remove(hero, PartyMember)


def register(registry: Registry) -> None:
    registry.command(JoinParty, _join)
    registry.command(LeaveParty, _leave)
