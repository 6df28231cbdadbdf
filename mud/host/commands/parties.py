"""Commands for parties, and for delves, which are a party's private dungeons."""

import secrets
from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

from mud.core.errors import MudError, Refusal
from mud.host.local_choice import checked_seed
from mud.host.player import Host, HostCommand, Player
from mud.host.social.chat import notify, on_a_server
from mud.host.social.presence import OnlinePlayer, presence_of
from mud.host.social.turn_timeout import TurnTimeout
from mud.rules.combat.health import Health
from mud.rules.kinds import Identity
from mud.rules.movement.travel import describe_place
from mud.rules.multiplayer.parties import MAX_PARTY
from mud.rules.perception.phrases import bearing
from mud.rules.space import Position
from mud.sim.delves import MAX_DELVES, EnterDelve, OpenDelve, delve_to_enter, delves, heroes_in_delve
from mud.sim.directives import SetPace
from mud.sim.party_directives import JoinParty, LeaveParty, party_keys
from mud.view.verb import VerbResult


class PartyRequests:
    """The invitations and the votes for live time that are still open. A player's lapse when they leave."""

    def __init__(self, host: Host) -> None:
        self.max_delves = MAX_DELVES
        self.new_seed: Callable[[], str] = partial(secrets.token_hex, 6)  # For a delve. The test kit replaces it.
        self.invited: WeakKeyDictionary[Player, set[str]] = WeakKeyDictionary()  # The guests' keys, by inviter.
        # Takes a guest to the realm of an inviter who is in another, and has them join there.
        self.join_elsewhere: Callable[[Player, OnlinePlayer], None] = lambda guest, inviter: None
        self.wants_live: WeakKeyDictionary[Player, str] = WeakKeyDictionary()  # The delve that each has voted in.


def check_invitation(inviter: Player, guest_key: str) -> None:
    """Raise `Refusal` unless a guest is invited, and the party has room."""
    if guest_key not in inviter.host.service(PartyRequests).invited.get(inviter, ()):
        raise Refusal(f"{inviter.name} has not invited you.")
    members = party_keys(inviter.host.sim, inviter.key)
    if len(members) >= MAX_PARTY and guest_key not in members:
        raise Refusal(f"A party has at most {MAX_PARTY} heroes.")


def _invite(player: Player, rest: str) -> str:
    presence = presence_of(player)
    guest = presence.find(rest)
    if guest.key in party_keys(player.host.sim, player.key):
        raise Refusal("You are together already.")
    invited = player.host.service(PartyRequests).invited.setdefault(player, set())
    if guest.key not in invited:
        where = "" if guest.realm == presence.realm else f" in realm {presence.realm}"
        text = f"{player.name} invites you to a party{where}. To accept: join {player.name}"
        presence.notify(guest.key, text, player.name)
    invited.add(guest.key)
    return f"You invite {guest.name}."


def _join(player: Player, rest: str) -> JoinParty | None:
    requests, found = player.host.service(PartyRequests), presence_of(player).find(rest)
    if not (inviter := player.host.players.get(found.key)):
        requests.join_elsewhere(player, found)
        return None
    check_invitation(inviter, player.key)
    requests.invited[inviter].remove(player.key)
    return JoinParty(inviter.key)


def _party(player: Player, rest: str) -> VerbResult:
    """Show how each member of the party fares, or leave it."""
    sim = player.host.sim
    if rest:
        if rest.casefold() != "leave":
            raise Refusal("Use party to see your party, party leave to leave it, and psay to speak to it.")
        return LeaveParty()
    lines, here = [], sim.find_hero(player.key)
    for zone, hero in filter(None, map(sim.find_hero, party_keys(sim, player.key))):
        name, health = zone.need(hero, Identity).name, zone.need(hero, Health)
        where = f"in {describe_place(zone.place)}"
        if here and here[0] is zone and here[1] != hero:
            where = bearing(zone.need(here[1], Position).cell, zone.need(hero, Position).cell)
        lines.append(f"{name}: {health.current}/{health.maximum}, {where}")
    return "\n".join(lines) if len(lines) > 1 else "Nobody else of a party of yours is here. To start one: invite NAME"


def _delve(player: Player, rest: str) -> VerbResult:
    """Enter the delve that the hero belongs in, or open a new one."""
    limit = player.host.service(PartyRequests).max_delves
    if not rest and delve_to_enter(player.host.sim, player.key):
        return EnterDelve()
    if rest.casefold() in ("", "new"):
        return OpenDelve(player.host.service(PartyRequests).new_seed(), chosen=False, limit=limit)
    try:
        return OpenDelve(checked_seed(rest), chosen=True, limit=limit)
    except MudError as error:
        raise Refusal(str(error)) from None


def _pace(player: Player, rest: str) -> SetPace | None:
    """Vote for a delve's pace. Live time needs everyone in the delve, and any one of them can end it."""
    host, votes = player.host, player.host.service(PartyRequests).wants_live
    here = host.sim.find_hero(player.key)
    dungeon = here[0].place.address.instance if here else ""
    if dungeon not in delves(host.sim):
        raise Refusal("Only a delve's pace can be chosen.")
    if rest.casefold() not in ("live", "turns"):
        raise Refusal("Say pace live, or pace turns.")
    inside = [host.players[key] for key in heroes_in_delve(host.sim, dungeon) if key in host.players]
    live = rest.casefold() == "live"
    votes[player] = dungeon
    agreed = not live or all(votes.get(other) == dungeon for other in inside)
    for other in inside:
        if agreed:
            votes.pop(other, None)
            notify(other, "The delve now runs in live time." if live else "The delve now waits for your turns.")
        else:
            notify(other, f"{player.name} asks for live time. It starts once everyone has said: pace live")
    return SetPace(dungeon, live) if agreed else None


def _hurry(player: Player, rest: str) -> str:
    return player.host.service(TurnTimeout).hurry(player)


_company_command = partial(HostCommand, topic="company", offered=on_a_server)

VERBS = (
    _company_command(
        "invite", "NAME", "Invite a player to your party, which shares experience and quest credit.", _invite
    ),
    _company_command("join", "NAME", "Accept an invitation.", _join),
    _company_command("party", "[leave]", "See your party, or leave it.", _party, urgent=True),
    _company_command(
        "delve", "[new | SEED]", "Go into a private, turn-based copy of the game: your party's, or your own.", _delve
    ),
    _company_command(
        "pace", "live | turns", "Choose a delve's pace. Live time needs everyone in it to ask.", _pace, urgent=True
    ),
    _company_command("hurry", "", "In a delve, go on without whoever has been idle for a while.", _hurry, urgent=True),
)
