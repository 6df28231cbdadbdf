"""Parties and delves."""

import secrets
from functools import partial
from weakref import WeakKeyDictionary

from mud.core.errors import MudError, Refusal
from mud.host.choice import checked_seed
from mud.host.commons import commons_of, notify, on_a_server
from mud.host.matter import Matter
from mud.host.patience import Patience
from mud.host.player import Player
from mud.host.table import Table
from mud.rules.bearings import bearing
from mud.rules.health import Health
from mud.rules.kinds import Identity
from mud.rules.space import Position
from mud.rules.travel import whereabouts
from mud.sim.company import JoinParty, LeaveParty, party
from mud.sim.delves import MAX_DELVES, EnterDelve, OpenDelve, delvers, delves, way_in
from mud.sim.directives import SetPace


class Company:
    """What is asked for and not yet agreed. It lapses when a player leaves."""

    def __init__(self, table: Table) -> None:
        self.max_delves = MAX_DELVES
        self.invited: WeakKeyDictionary[Player, set[str]] = WeakKeyDictionary()  # By the one who invites.
        self.wants_live: WeakKeyDictionary[Player, str] = WeakKeyDictionary()  # The dungeon.


def _invite(player: Player, rest: str) -> str:
    commons = commons_of(player)
    guest = commons.named(rest)
    if guest.key in party(player.table.sim, player.key):
        raise Refusal("You are together already.")
    invited = player.table.service(Company).invited.setdefault(player, set())
    if guest.key not in invited and not commons.ignores(guest, player):
        notify(guest, f"{player.name} invites you to a party. To accept: join {player.name}")
    invited.add(guest.key)
    return f"You invite {guest.name}."


def _join(player: Player, rest: str) -> JoinParty:
    inviter = commons_of(player).named(rest)
    invited = player.table.service(Company).invited.get(inviter, set())
    if player.key not in invited:
        raise Refusal(f"{inviter.name} has not invited you.")
    invited.remove(player.key)
    return JoinParty(inviter.key)


def _party(player: Player, rest: str) -> object:
    sim = player.table.sim
    if rest:
        if rest.casefold() != "leave":
            raise Refusal("Use party to see your party, party leave to leave it, and psay to speak to it.")
        return LeaveParty()
    lines, here = [], sim.find(player.key)
    for zone, hero in filter(None, map(sim.find, party(sim, player.key))):
        name, health = zone.need(hero, Identity).name, zone.need(hero, Health)
        where = f"in {whereabouts(zone.place)}"
        if here and here[0] is zone and here[1] != hero:
            where = bearing(zone.need(here[1], Position).cell, zone.need(hero, Position).cell)
        lines.append(f"{name}: {health.current}/{health.maximum}, {where}")
    return "\n".join(lines) if len(lines) > 1 else "Nobody else of a party of yours is here. To start one: invite NAME"


def _delve(player: Player, rest: str) -> object:
    limit = player.table.service(Company).max_delves
    if not rest and way_in(player.table.sim, player.key):
        return EnterDelve()
    if rest.casefold() in ("", "new"):
        return OpenDelve(secrets.token_hex(6), chosen=False, limit=limit)
    try:
        return OpenDelve(checked_seed(rest), chosen=True, limit=limit)
    except MudError as error:
        raise Refusal(str(error)) from None


def _pace(player: Player, rest: str) -> object:
    table, votes = player.table, player.table.service(Company).wants_live
    here = table.sim.find(player.key)
    dungeon = here[0].place.dungeon if here else ""
    if dungeon not in delves(table.sim):
        raise Refusal("Only a delve's pace can be chosen.")
    if rest.casefold() not in ("live", "turns"):
        raise Refusal("Say pace live, or pace turns.")
    inside = [table.players[key] for key in delvers(table.sim, dungeon) if key in table.players]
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
    return player.table.service(Patience).hurry(player)


_matter = partial(Matter, topic="company", offered=on_a_server)

VERBS = (
    _matter("invite", "NAME", "Invite a player to your party, which shares experience and quest credit.", _invite),
    _matter("join", "NAME", "Accept an invitation.", _join),
    _matter("party", "[leave]", "See your party, or leave it.", _party, urgent=True),
    _matter("delve", "[new | SEED]", "Go into a private, turn-based dungeon: your party's, or your own.", _delve),
    _matter(
        "pace", "live | turns", "Choose a delve's pace. Live time needs everyone in it to ask.", _pace, urgent=True
    ),
    _matter("hurry", "", "In a delve, go on without whoever has been idle for a while.", _hurry, urgent=True),
)
