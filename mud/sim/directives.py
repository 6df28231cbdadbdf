"""The directives by which a host begins a game, and brings heroes in and out. They are recorded like any command."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Word, command
from mud.core.errors import Refusal, suggest
from mud.core.registry import Registry
from mud.core.text import fold
from mud.grid.geometry import MAX_SIDE
from mud.rules.areas import Floor, deepest, find_floor
from mud.rules.campaign import campaign
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Kind
from mud.rules.movement.travel import Destination, home
from mud.rules.multiplayer.lingering import LingerExpired, Lingering, Returning, in_live_fight, linger
from mud.rules.multiplayer.parties import MAX_PARTY, PartyMember
from mud.rules.reports import Told
from mud.rules.roles import TAGS
from mud.rules.space import Position
from mud.rules.zone import COMMON_WORLD, WORLD_ID
from mud.sim.party_directives import party_size
from mud.sim.roster import Instance, Newcomer, RosterEntry, World
from mud.sim.scopes import hero_scope
from mud.sim.simulation import Directive, Simulation
from mud.sim.transit import Away, Emigrated, send_hero
from mud.sim.zone_creation import create_zone, plan_from_drawing

MAX_LEGEND_ENTRIES = 256
MAX_LEGEND_TABLE = 1000  # Characters of JSON.

_LegendTable = Annotated[str, Field(max_length=MAX_LEGEND_TABLE)]
_MapRow = Annotated[str, Field(max_length=MAX_SIDE)]


@command(name="begin")
class Begin(Directive):
    """The directive that creates the world and its common instance. It is the first order of every game."""

    seed: Word
    live: bool = False
    shared: bool = False
    depth: Annotated[int, Field(ge=0, le=1000)] = 0  # Where heroes start in the main descent. 0 is the game's start.
    drawn: Annotated[tuple[_MapRow, ...], Field(max_length=MAX_SIDE)] = ()  # A map that takes the place of that floor.
    legend: Annotated[tuple[tuple[Word, Word], ...], Field(max_length=MAX_LEGEND_ENTRIES)] = ()  # Ids, by character.
    casual: bool = False
    tables: Annotated[tuple[tuple[Word, _LegendTable], ...], Field(max_length=MAX_LEGEND_ENTRIES)] = ()  # As a vault's.

    def needed_scopes(self, sim: Simulation, key: str) -> Iterable[str]:
        return [self.floor(sim.catalog).address().scope] if self.drawn else []

    def floor(self, catalog: Catalog) -> Floor:
        """Return where heroes start. In a game with no main descent, a drawn map stands in for the start."""
        return find_floor(catalog, None, self.depth if deepest(catalog) else 0)


@command(name="join")
class Join(Directive):
    """The directive to bring a hero back where it left, or to make it. The order's key must be the folded name."""

    name: Word
    kind: Word = ""

    def needed_scopes(self, sim: Simulation, key: str) -> Iterable[str]:
        return [hero_scope(key)]


@command(name="leave")
class Leave(Directive):
    """The directive to take a hero out of the game at once."""


@command(name="withdraw")
class Withdraw(Directive):
    """The directive for a player who has quit or dropped. In a live fight the hero lingers, so it is no escape."""


@command(name="send")
class Send(Directive):
    """The directive to move a hero to any floor."""

    destination: Destination


@command(name="set_pace")
class SetPace(Directive):
    """The directive to make an instance live, or make it wait for its heroes."""

    dungeon: Word  # The instance's id.
    live: bool


@command(name="close_zone")
class CloseZone(Directive):
    """The directive to send the heroes of a zone that keeps failing home, and keep others out."""

    scope: Word


@command(name="reopen_zones")
class ReopenZones(Directive):
    """The directive to undo every `CloseZone`."""


@command(name="mud.roll_call")
class RollCall(Directive):
    """The directive that changes nothing. Its step has a host's listeners notice a player who has no hero."""


def class_named(catalog: Catalog, name: str) -> Kind:
    """Find a class by id, name or unambiguous prefix. An empty name gives the default class."""
    classes, wanted = catalog.section(Kind, "class"), fold(name)
    if not wanted:
        if named := campaign(catalog).default_class:
            return catalog.get(Kind, named)
        return next((kind for kind in classes if TAGS.default_class in kind.tags), classes[0])
    exact = [kind for kind in classes if wanted == kind.id] or [kind for kind in classes if wanted == fold(kind.name)]
    matches = exact or [kind for kind in classes if kind.id.startswith(wanted)]
    if len(matches) != 1:
        ids = [kind.id for kind in classes]
        raise Refusal(f'There is no class "{name}".{suggest(wanted, ids)} Choose from {", ".join(ids)}.')
    return matches[0]


def class_by_number_or_name(catalog: Catalog, typed: str) -> Kind:
    """Find a class as `class_named` does, or by its place in a list of them that is numbered from 1."""
    by_number = {str(number): kind for number, kind in enumerate(catalog.section(Kind, "class"), 1)}
    return by_number.get(typed.removesuffix(".")) or class_named(catalog, typed)


def _begin(sim: Simulation, key: str, begin: Begin) -> None:
    if sim.roster.begun:
        raise Refusal("The game has already begun.")
    floor = begin.floor(sim.catalog)
    start = Destination(floor.address()) if begin.depth else None
    sim.roster.entities.adopt(WORLD_ID, [World(begin.shared, start, begin.casual)])
    sim.roster.put(common := Instance(COMMON_WORLD, begin.seed, begin.live))
    if begin.drawn:
        legend = dict(begin.legend) | {mark: json.loads(table) for mark, table in begin.tables}
        plan = plan_from_drawing(sim.catalog, begin.drawn, legend, begin.seed, floor)
        create_zone(sim, sim.touch(floor.address().scope), plan, common, floor)


def _join(sim: Simulation, key: str, join: Join) -> None:
    if not sim.roster.begun:
        raise Refusal("The game has not begun.")
    if key in sim.roster.present:
        if (here := sim.find_hero(key)) and here[0].has(here[1], Lingering):
            sim.touch(here[0].scope).entities.remove(here[1], Lingering)
        return
    travellers = sim.touch(hero_scope(key)).entities
    if travellers.query(Emigrated):
        raise Refusal("Your hero is in another realm.")
    if away := travellers.query(Away):
        travellers.set(away[0], Returning())
        if (member := travellers.get(away[0], PartyMember)) and party_size(sim, member) >= MAX_PARTY:
            travellers.remove(away[0], PartyMember)
            sim.tell(key, Told(NOBODY, "Your party filled up while you were away.", "warning"))
        sim.roster.put(RosterEntry(key, hero_scope(key), away[0], travellers.need(away[0], Away).bound))
    else:
        newcomer = Newcomer(join.name, class_named(sim.catalog, join.kind).id)
        start = sim.roster.world.home or home(sim.catalog)
        sim.roster.put(RosterEntry(key, hero_scope(key), bound=start, newcomer=newcomer))


def leave(sim: Simulation, key: str, _: object = None) -> None:
    """Take a hero out of its zone and off the roster. It will come back on the same cell."""
    if here := sim.find_hero(key):
        zone, hero = here
        send_hero(sim, key, Destination(zone.place.address, zone.need(hero, Position).cell))
    sim.roster.entities.destroy(sim.roster.entity_of(RosterEntry, key))


def _withdraw(sim: Simulation, key: str, _: Withdraw) -> None:
    here = sim.find_hero(key)
    if here and in_live_fight(*here):
        sim.touch(here[0].scope)
        linger(*here)
    else:
        leave(sim, key)


def _stop_lingering(sim: Simulation, message: LingerExpired) -> None:
    leave(sim, message.key)


def _send(sim: Simulation, key: str, order: Send) -> None:
    if key not in sim.roster.present:
        raise Refusal("That hero is not in the game.")
    send_hero(sim, key, order.destination)


def _set_pace(sim: Simulation, key: str, pace: SetPace) -> None:
    if pace.dungeon not in sim.roster.instances:
        raise Refusal("There is no such instance.")
    sim.roster.put(replace(sim.roster.instances[pace.dungeon], live=pace.live))
    for zone in sim.awake_zones():
        if zone.place.address.instance == pace.dungeon:
            sim.touch(zone.scope)
            zone.set(zone.id, replace(zone.place, live=pace.live))
            # A waiting floor would wait for ever for a hero whose player has gone.
            if not pace.live:
                for hero in zone.entities.query(Lingering):
                    leave(sim, zone.need(hero, PlayerHero).key)


def _close_zone(sim: Simulation, key: str, close: CloseZone) -> None:
    if close.scope == home(sim.catalog).address.scope:
        raise Refusal("The start can't be closed.")
    sim.roster.change_world(closed=tuple(sorted({*sim.roster.world.closed, close.scope})))
    for hero in sorted(each.key for each in sim.roster.present.values() if each.scope == close.scope):
        send_hero(sim, hero, home(sim.catalog))


def _reopen_zones(sim: Simulation, key: str, _: ReopenZones) -> None:
    sim.roster.change_world(closed=())


def register(registry: Registry) -> None:
    registry.command(Begin, _begin)
    registry.command(Join, _join)
    registry.command(Leave, leave)
    registry.command(Withdraw, _withdraw)
    registry.on_message(LingerExpired, _stop_lingering)
    registry.command(Send, _send)
    registry.command(SetPace, _set_pace)
    registry.command(CloseZone, _close_zone)
    registry.command(ReopenZones, _reopen_zones)
    registry.command(RollCall, lambda sim, key, roll_call: None)
