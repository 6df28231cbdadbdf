"""Commands for building and debugging: a server's builders have them, and so does `mud play --wizard`."""

import re

from mud.core.component import Entity, encode
from mud.core.errors import Refusal
from mud.core.state_machine import Machine
from mud.core.text import fold
from mud.grid.geometry import squared_distance
from mud.host.player import HostCommand, Player
from mud.host.social.chat import chat_of
from mud.rules.areas import deepest, find_floor
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.travel import Destination
from mud.rules.perception.sight import look_of
from mud.rules.space import Position
from mud.rules.zone import Zone
from mud.sim.directives import Send
from mud.sim.staging import Conjure

MAX_SHOWN = 160  # Characters of one component.


def _locate(player: Player) -> tuple[Zone, Entity]:
    """Return the hero that a player views, and its zone."""
    if not (here := player.host.sim.find_hero(player.viewed_key)):
        raise Refusal(f"{player.name} is between places.")
    return here


def _teleport(player: Player, rest: str) -> Send | str:
    words = re.sub(r"\s*,\s*", ",", rest).split()
    if len(words) > 1 and words[-2].casefold() == "to":
        del words[-2]
    if not 1 <= len(words) <= 2:
        raise Refusal("Teleport where? Give a depth, X,Y, a player, or town.")
    traveller = chat_of(player).find_player(words[0]) if len(words) == 2 else player
    start, _ = _locate(traveller)
    order = Send(_destination(start, player, words[-1]))
    if traveller is player:
        if player.queue.drop_overtaken():  # They were meant for the place that is being left.
            player.tell("The commands that were waiting for your turn are dropped.")
        return order
    player.host.order(traveller.key, order)
    return f"You send {traveller.name}."


def _destination(start: Zone, player: Player, word: str) -> Destination:
    """Return the place that a word names: the town, a depth, X,Y on the traveller's floor, or a player."""
    if fold(word) == "town" or re.fullmatch(r"[0-9]{1,9}", word):
        depth = int(word) if word.isdigit() else 0
        if depth > deepest(start.catalog):
            raise Refusal(f"The deepest floor is {deepest(start.catalog)}.")
        return Destination(find_floor(start.catalog, None, depth).address(start.place.address.instance))
    if spot := re.fullmatch(r"([0-9]{1,9}),([0-9]{1,9})", word):
        if not start.ground.paths.is_open(cell := (int(spot[1]), int(spot[2]))):
            raise Refusal(f"Nothing can stand at {word}.")
        return Destination(start.place.address, cell)
    zone, hero = _locate(chat_of(player).find_player(word))
    return Destination(zone.place.address, zone.need(hero, Position).cell)


def _spawn(player: Player, rest: str) -> Conjure:
    zone, hero = _locate(player)
    kind = "_".join(rest.casefold().split())[:60]
    if not kind or any(kind == each.id for each in zone.catalog.section(Kind, "class")):
        raise Refusal("Spawn what? Give the id of a monster, an item or a fixture.")
    return Conjure(kind, zone.need(hero, Position).cell)


def _inspect(player: Player, rest: str) -> str:
    zone, hero = _locate(player)
    entity = _nearest(zone, hero, rest)
    lines = [f"{look_of(zone, hero, entity).name} #{entity}, in {zone.scope} at tick {zone.now}"]
    for value in zone.entities.components(entity):
        name = zone.registry.names[type(value)]
        if isinstance(value, Machine):
            frames = (f"{f.state} (since {f.since}{f', until {f.until}' if f.until else ''})" for f in value.stack)
            lines.append(f"{name} stack, top last: {' > '.join(frames)}")
            lines.append(f"{name} history: {', '.join(f'{t.at} {t.how} {t.state}' for t in value.history)}")
        else:
            data = encode(value).decode()
            lines.append(f"{name}: {data[:MAX_SHOWN]}{'...' if len(data) > MAX_SHOWN else ''}")
    return "\n".join(lines)


def _nearest(zone: Zone, hero: Entity, wanted: str) -> Entity:
    """Return the nearest thing on the floor, seen or not, that has this name, kind or #id."""
    if fold(wanted) in ("", "me", "self"):
        return hero
    found = [entity for entity in zone.entities.query(Identity, Position) if _is_called(zone, hero, entity, wanted)]
    if not found:
        raise Refusal(f'Nothing on this floor is called "{wanted[:40]}".')
    here = zone.need(hero, Position).cell
    return min(found, key=lambda entity: squared_distance(here, zone.need(entity, Position).cell))


def _is_called(zone: Zone, viewer: Entity, entity: Entity, wanted: str) -> bool:
    return wanted in (f"#{entity}", zone.need(entity, Identity).kind) or fold(wanted) in fold(
        look_of(zone, viewer, entity).name
    )


WIZARD_COMMANDS = (
    HostCommand(
        "teleport", "[PLAYER] DEPTH|X,Y|PLAYER|town", "Go anywhere, or send someone.", _teleport, topic="staff"
    ),
    HostCommand("spawn", "KIND", "Make a monster, an item or a fixture where you stand.", _spawn, topic="staff"),
    HostCommand("inspect", "[NAME|#ID]", "Show a thing's components, states and history.", _inspect, topic="staff"),
)
