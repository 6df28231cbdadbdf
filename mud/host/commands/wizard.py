"""Commands for building and debugging: a server's builders have them, and so does `mud play --wizard`."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mud.core.component import NOBODY, Entity, encode
from mud.core.errors import MudError, Refusal
from mud.core.state_machine import Machine
from mud.core.text import fold
from mud.grid.geometry import squared_distance
from mud.host.commands.setting import NUMBERS, WORLD, parse_setting
from mud.host.player import PAUSED, HostCommand, Player
from mud.host.social.presence import player_in_this_realm
from mud.rules.areas import Area, Floor, find_floor
from mud.rules.effects.flags import flags_of
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.travel import Destination
from mud.rules.perception.sight import look_of
from mud.rules.space import Position
from mud.rules.zone import Zone
from mud.sim.directives import Send
from mud.sim.simulation import Directive
from mud.sim.staging import Conjure, require_id
from mud.sim.tools import Power, Purge, RestoreHero, SetNumber, SetPower, UseTool, has_power, why_not_set
from mud.view.verb import FIRST_RELEASE, Release

MAX_SHOWN = 160  # Characters of one component.
MAX_LISTED = 100  # Areas.


class _Use(NamedTuple):
    """What one use of a tool comes to."""

    order: Directive | None = None
    target: Player | None = None  # Whose hero the order is for, if not the builder's.
    answer: str = ""  # What the builder is told, unless the order is for its own hero and so speaks for itself.


def _locate(player: Player) -> tuple[Zone, Entity]:
    """Return the hero that a player views, and its zone."""
    if not (here := player.host.sim.find_hero(player.viewed_key)):
        raise Refusal(f"{player.name} is between places.")
    return here


def _named_player(player: Player, name: str) -> Player:
    return player if fold(name) in ("", "me", "self") else player_in_this_realm(player, name)


def _floor(zone: Zone, area: str | None, depth: int | None) -> Floor:
    try:
        return find_floor(zone.catalog, area, depth)
    except MudError as error:
        raise Refusal(str(error)) from None


def _teleport(player: Player, rest: str) -> _Use:
    words = re.sub(r"\s*,\s*", ",", rest).split()
    if len(words) > 1 and words[-2].casefold() == "to":
        del words[-2]
    if not 1 <= len(words) <= 2:
        raise Refusal("Teleport where? Give a depth, X,Y, a player, or 0 for the start.")
    traveller = player_in_this_realm(player, words[0]) if len(words) == 2 else player
    start, _ = _locate(traveller)
    return _Use(Send(_destination(start, player, words[-1])), traveller, f"You send {traveller.name}.")


def _goto(player: Player, rest: str) -> _Use:
    zone, _ = _locate(player)
    name, spot = rest.partition(" ")[::2]
    areas, spot = zone.catalog.all(Area), spot.strip()
    if named := next((area for area in areas.values() if fold(area.name) == fold(rest)), None):
        name, spot = named.id, ""
    if not name:
        raise Refusal(f"Go to which area? There are: {', '.join(list(areas)[:MAX_LISTED])}.")
    floor = _floor(zone, name if name in areas else name.casefold()[:60], None)
    area, instance = floor.area, zone.place.address.instance
    spot = next((each for each in area.spots if spot not in area.spots and fold(each) == fold(spot)), spot)
    if spot not in area.spots and re.fullmatch(r"[0-9]{1,9}", spot):
        return _Use(Send(Destination(_floor(zone, area.id, int(spot)).address(instance))))
    if spot and not area.map:
        raise Refusal(f'"{area.id}" is generated, so it has no spots. Give a depth, or nothing.')
    if spot and (reason := area.why_no_spot(spot[:60])):
        raise Refusal(reason)
    return _Use(Send(Destination(floor.address(instance), area.cells_of(spot)[0] if spot else "start")))


def _destination(start: Zone, player: Player, word: str) -> Destination:
    """Return the place that a word names: the town, a depth, X,Y on the traveller's floor, or a player."""
    if fold(word) == "town" or re.fullmatch(r"[0-9]{1,9}", word):
        floor = _floor(start, None, int(word) if word.isdigit() else 0)
        return Destination(floor.address(start.place.address.instance))
    if spot := re.fullmatch(r"([0-9]{1,9}),([0-9]{1,9})", word):
        if not start.ground.paths.is_open(cell := (int(spot[1]), int(spot[2]))):
            raise Refusal(f"Nothing can stand at {word}.")
        return Destination(start.place.address, cell)
    zone, hero = _locate(player_in_this_realm(player, word))
    return Destination(zone.place.address, zone.need(hero, Position).cell)


def _spawn(player: Player, rest: str) -> _Use:
    zone, hero = _locate(player)
    kind = "_".join(rest.casefold().split())[:60]
    if not kind or any(kind == each.id for each in zone.catalog.section(Kind, "class")):
        raise Refusal("Spawn what? Give the id of a monster, an item or a fixture.")
    require_id(zone.catalog, Kind, kind, "kind")
    player.tell(f"You spawn {kind}.")
    return _Use(Conjure(kind, zone.need(hero, Position).cell))


def _purge(player: Player, rest: str) -> _Use:
    return _Use(Purge(_nearest(*_locate(player), rest) if rest else NOBODY))


def _heal(player: Player, rest: str) -> _Use:
    patient = _named_player(player, rest)
    return _Use(RestoreHero(), patient, f"You heal {patient.name}.")


def _set(player: Player, rest: str) -> _Use:
    who, order = parse_setting(rest)
    target = player if who == WORLD else _named_player(player, who)
    zone, hero = _locate(target)
    if order is None:
        flags = flags_of(zone, None if who == WORLD else hero)
        listed = ", ".join(f"{name} = {value}" for name, value in flags.items()) or "none"
        return _Use(answer=f"Flags and counters of {'the world' if who == WORLD else target.name}: {listed}.")
    if isinstance(order, SetNumber) and (reason := why_not_set(zone, hero, order.number, order.value)):
        raise Refusal(reason)
    name = order.number if isinstance(order, SetNumber) else order.name
    return _Use(order, target, f"You set {target.name}'s {name} to {order.value}.")


def _switch(power: Power, player: Player, rest: str) -> _Use:
    if fold(rest) not in ("", "on", "off"):
        raise Refusal(f'Type "{power}" to switch it, or add "on" or "off".')
    return _Use(SetPower(power, fold(rest) == "on" if rest else not has_power(*_locate(player), power)))


def _inspect(player: Player, rest: str) -> _Use:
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
    return _Use(answer="\n".join(lines))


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


def _run(name: str, tool: Callable[[Player, str], _Use], player: Player, rest: str) -> Directive | str | None:
    """Run a tool, and record its use against the builder and whomever it is for. One that refuses leaves no mark."""
    use = tool(player, rest)
    target = use.target or player
    if use.order and player.paused:
        raise Refusal(PAUSED)
    if not player.host.sim.find_hero(target.key):
        raise Refusal(f"{target.name} is between places.")
    for key in dict.fromkeys((player.key, target.key)):
        player.host.order(key, UseTool(player.name, f"{name} {rest}".strip()))
    if use.order and target is player:
        if isinstance(use.order, Send) and player.queue.drop_overtaken():  # They were meant for the place being left.
            player.tell("The commands that were waiting for your turn are dropped.")
        return use.order
    if use.order:
        player.host.order(target.key, use.order)
    return use.answer


def _tool(
    name: str, usage: str, help: str, tool: Callable[[Player, str], _Use], since: Release = (0, 1, 1)
) -> HostCommand:
    return HostCommand(name, usage, help, partial(_run, name, tool), topic="staff", since=since)


WIZARD_COMMANDS = (
    _tool(
        "teleport",
        "[PLAYER] DEPTH|X,Y|PLAYER",
        "Go anywhere, or send someone.",
        _teleport,
        FIRST_RELEASE,
    ),
    _tool("spawn", "KIND", "Make a monster, an item or a fixture where you stand.", _spawn, FIRST_RELEASE),
    _tool("inspect", "[NAME|#ID]", "Show a thing's components, states and history.", _inspect, FIRST_RELEASE),
    _tool("goto", "AREA [SPOT|DEPTH]", "Go to any area, by its id.", _goto),
    _tool("purge", "[NAME|#ID]", "Remove one thing, or every monster and loose item in sight.", _purge),
    _tool("heal", "[PLAYER]", "Restore health, energy and vigour, and end harmful statuses.", _heal),
    _tool(
        "set",
        "[PLAYER|world] [flag|counter NAME [VALUE] | NUMBER VALUE]",
        f"List or set flags and counters, or set a hero's {', '.join(NUMBERS)}.",
        _set,
    ),
    _tool("unseen", "[on|off]", "Hide from monsters and from other heroes.", partial(_switch, "unseen")),
    _tool("unharmed", "[on|off]", "Take no harm.", partial(_switch, "unharmed")),
)
