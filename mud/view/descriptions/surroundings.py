"""The surroundings in words: the place, what is in it with direction and distance, and the ways on."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

from mud.core.component import Entity
from mud.core.ticks import ACTION, format_turns
from mud.grid.geometry import COMPASS, DIRECTIONS, Cell, add, heading, squared_distance
from mud.rules.movement.walking import step_time
from mud.rules.perception.memory import MapMemory, Sightings
from mud.rules.perception.phrases import bearing, indefinite_name
from mud.rules.perception.sight import concealed, look_of
from mud.rules.space import Position, body_at, touching
from mud.rules.turns import creatures_in_sight, duration, foes_in_sight
from mud.rules.zone import Zone
from mud.view.knowledge.exits import PASSAGE, UNEXPLORED, exits
from mud.view.messages import Message, capital
from mud.view.seen import SeenCreature, SeenWindUp
from mud.view.view import View

MAX_LISTED = 10  # On one line.
MAX_ESCAPE = 4  # Steps.
NO_ESCAPE = "Dodge it, interrupt it, or bear it."

Part = Callable[[View], list[Message]]


class _Recent:
    """What each hero in a busy town was last told, with what that rested on. Looking is most of what a crowd does."""

    def __init__(self, zone: Zone) -> None:
        self.moves = 0
        self._told: dict[Entity, dict[Part, tuple[object, list[Message]]]] = {}
        zone.entities.watch(Position, self._moved)

    def _moved(self, entity: Entity, old: object, new: object) -> None:
        self.moves += 1
        self._told.pop(entity, None)

    def told(self, view: View, part: Part, grounds: object) -> list[Message]:
        parts = self._told.setdefault(view.hero, {})
        if part not in parts or parts[part][0] != grounds:
            parts[part] = grounds, part(view)
        return parts[part][1]


def describe_surroundings(view: View) -> list[Message]:
    zone, place = view.zone, view.place
    title = Message(capital(place.name) + (f", depth {place.depth}." if place.depth else "."))
    if not (place.safe and place.live):
        return [
            title,
            *describe_foes(view),
            *describe_threats(view),
            *describe_hazards(view),
            *_company(view),
            *_scenery(view),
        ]
    # A thing's name can change where it lies, so the scenery is kept for a turn at most.
    recent, turn = zone.cache(_Recent), view.now // ACTION
    scenery = recent.told(view, _scenery, (zone.need(view.hero, Sightings), zone.need(view.hero, MapMemory), turn))
    return [title, *recent.told(view, _company, (recent.moves, zone.ground.version, turn)), *scenery]


def _scenery(view: View) -> list[Message]:
    return [*_things(view), *describe_underfoot(view), describe_exits(view)]


def format_list(title: str, entries: Iterable[str], count: int) -> str:
    more = f"; and {count - MAX_LISTED} more" if count > MAX_LISTED else ""
    return f"{title}: {'; '.join(islice(entries, MAX_LISTED))}{more}."


def numbered_names(names: Iterable[str]) -> list[str]:
    """Each as it can be typed: the second rat is `2.rat`."""
    counts: Counter[str] = Counter()
    labels = []
    for name in names:
        counts[name] += 1
        labels.append(name if counts[name] == 1 else f"{counts[name]}.{name}")
    return labels


def condition_note(creature: SeenCreature) -> str:
    """What it is doing and how it fares, in brackets; empty if there is nothing to say."""
    health = creature.health
    facts = [creature.doing, *(ailment.status.name for ailment in creature.statuses)]
    if health and health.current < health.maximum:
        facts.append(f"{health.current}/{health.maximum}")
    told = ", ".join(dict.fromkeys(fact for fact in facts if fact))
    return f" ({told})" if told else ""


def describe_foes(view: View) -> list[Message]:
    if view.place.safe or not (seen := view.foes):
        return []
    labels = numbered_names(foe.look.name for foe in seen)
    entries = (
        f"{label}, {bearing(view.cell, f.cell)}{condition_note(f)}" for label, f in zip(labels, seen, strict=True)
    )
    return [Message(format_list("Foes", entries, len(seen)), "warning")]


def describe_threats(view: View) -> list[Message]:
    """Harm that is here or coming here, with the ways that are safe; and the steps that would walk into a blow."""
    blows = [blow for blow in view.wind_ups if blow.threatens]
    marked = {cell for blow in blows for cell in blow.cells}
    steps = {direction: add(view.cell, step) for direction, step in DIRECTIONS.items()}
    if coming := [blow for blow in blows if view.cell in blow.cells]:
        names = " and ".join(dict.fromkeys(blow.name for blow in coming))
        alarm = f"{capital(names)} will hit you here in {format_turns(min(blow.ticks_left for blow in coming))}!"
    elif harm := view.danger(view.cell):
        alarm = f"It is not safe here. {harm}"
    else:
        unsafe = [direction for direction, cell in steps.items() if cell in marked and _free(view, view.cell, cell)]
        return [Message(f"You are clear of the blow. Do not step {', '.join(unsafe)}.", "warning")] if unsafe else []
    if not (steps_left := _steps_left(view, coming)):
        return [Message(f"{alarm} You can't step away.{f' {NO_ESCAPE}' * bool(coming)}", "warning")]
    safe = {direction: cell for direction, cell in steps.items() if cell not in marked and _free(view, view.cell, cell)}
    # A step from which the hero can still strike back is nearly always the one to take, so those come first.
    attackers = [foe.cell for foe in view.foes if any(blow.attacker == foe.id for blow in blows)]
    reaches = view.attack.shape.reaches
    close = [way for way, cell in safe.items() if any(reaches(view.zone, cell, foe) for foe in attackers)]
    ways = [*(f"{way} (in reach)" for way in close), *(way for way in safe if way not in close)]
    advice = f"Safe: {', '.join(ways)}." if ways else _way_out(view, marked, steps_left)
    return [Message(f"{alarm} {advice}", "warning")]


def _steps_left(view: View, coming: list[SeenWindUp]) -> int:
    """Before the first of these lands. A heavy blow waits for one, and a step takes effect as it begins."""
    if view.held:
        return 0
    pace = duration(view.zone, view.hero, step_time(view.zone, view.hero))
    return min((max(1, -(-blow.ticks_left // pace)) for blow in coming), default=MAX_ESCAPE)


def _way_out(view: View, marked: set[Cell], steps_left: int) -> str:
    ways: dict[Cell, tuple[str, ...]] = {view.cell: ()}
    for cell in (queue := [view.cell]):
        for direction, step in DIRECTIONS.items():
            if (onward := add(cell, step)) not in ways and onward in view.sight and _passable(view, cell, onward):
                ways[onward] = (*ways[cell], direction)
                if onward not in marked and not view.danger(onward):
                    if len(ways[onward]) > steps_left:
                        return f"It is too late to walk clear. {NO_ESCAPE}"
                    return f"No one step is safe. The way out is {', then '.join(ways[onward])}."
                queue += [onward] * (len(ways[onward]) < MAX_ESCAPE)
    return "There is no quick way out."


def _passable(view: View, origin: Cell, cell: Cell) -> bool:
    tile = view.tile(cell)
    if tile is None or not tile.is_safe or tile.opens_to or not touching(view.zone, origin, cell):
        return False
    body = body_at(view.zone, cell)
    return not body or concealed(view.zone, view.hero, body)


def _free(view: View, origin: Cell, cell: Cell) -> bool:
    return _passable(view, origin, cell) and not view.danger(cell)


def describe_hazards(view: View, *, ground: bool = True) -> list[Message]:
    """The nearest of each sort: of flames and gases, and of harmful `ground`."""
    cells = [(overlay.cell, overlay.name) for overlay in view.overlays]
    if ground:
        cells += [(cell, tile.name) for cell in view.sight.cells() if (tile := view.tile(cell)) and tile.hazard]
    nearest: dict[str, Cell] = {}
    for cell, name in sorted(cells, key=lambda each: squared_distance(view.cell, each[0])):
        nearest.setdefault(name, cell)
    entries = [f"{name}, {bearing(view.cell, cell)}" for name, cell in nearest.items()]
    return [Message(format_list("Beware", entries, len(entries)), "warning")] if entries else []


def describe_underfoot(view: View, *, items: bool = True) -> list[Message]:
    tile = view.tile(view.cell)
    names = [tile.name] if tile and tile.stairs else []
    names += [
        indefinite_name(thing.look)
        for thing in view.things
        if thing.cell == view.cell and (items or thing.section != "item")
    ]
    return [Message(format_list("Here", names, len(names)))] if names else []


def _company(view: View) -> list[Message]:
    """It leaves `view.creatures` alone, which would study everyone in a crowded town."""
    zone, hero, hostile = view.zone, view.hero, foes_in_sight(view.zone, view.hero)
    positions = zone.entities.table(Position)
    friends = [(positions[e].cell, e) for e in creatures_in_sight(zone, hero) if e not in hostile]
    friends.sort(key=lambda friend: squared_distance(view.cell, friend[0]))
    entries = (f"{look_of(zone, hero, entity).name}, {bearing(view.cell, cell)}" for cell, entity in friends)
    return [Message(format_list("With you", entries, len(friends)))] if friends else []


def _things(view: View) -> list[Message]:
    labels = numbered_names(thing.look.name for thing in view.things)
    groups: dict[str, list[str]] = {"People": [], "Items": [], "Things": []}
    for label, thing in zip(labels, view.things, strict=True):
        if (thing.in_sight or view.place.safe) and thing.cell != view.cell:
            title = {"person": "People", "item": "Items"}.get(thing.section, "Things")
            groups[title].append(f"{label}, {bearing(view.cell, thing.cell)}")
    return [Message(format_list(title, entries, len(entries))) for title, entries in groups.items() if entries]


def describe_exits(view: View) -> Message:
    ways = exits(view)
    doors = [way for way in ways if way.name not in (PASSAGE, UNEXPLORED)]
    labels = numbered_names(way.name for way in doors)
    entries = [f"{label}, {bearing(view.cell, way.cell)}" for label, way in zip(labels, doors, strict=True)]
    for name in (UNEXPLORED, PASSAGE):
        if directions := [COMPASS[heading(view.cell, way.cell)] for way in ways if way.name == name]:
            entries.append(f"{name} {', '.join(directions)}")
    return Message(format_list("Exits", entries or ["none that you know"], len(entries)))


def describe_directions(view: View) -> list[Message]:
    """The shape of the place, for a player who has no picture of it."""
    names = {thing.cell: thing.look.name for thing in view.things}
    names |= {each.cell: each.name for each in view.overlays} | {c.cell: c.look.name for c in view.creatures}
    lines = []
    for direction, step in DIRECTIONS.items():
        cell, clear = view.cell, 0
        while (ahead := add(cell, step)) in view.sight and ahead not in names and _free(view, cell, ahead):
            cell, clear = ahead, clear + 1
        tile = view.tile(ahead) if ahead in view.sight else None
        if tile and tile.walkable and not touching(view.zone, cell, ahead):
            stop = "a corner"
        else:
            stop = names.get(ahead, tile.name) if tile else "out of sight"
        lines.append(Message(f"{capital(direction)}: {f'{clear} clear, then ' if clear else ''}{stop}."))
    return lines
