"""The verbs that step, walk far, open and close doors, and let time pass."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from mud.core.component import Command
from mud.core.errors import Refusal
from mud.grid.geometry import DIRECTIONS, Cell, add, squared_distance
from mud.rules.activities.exploring import Explore
from mud.rules.activities.following import Follow
from mud.rules.activities.journeys import Journey
from mud.rules.activities.resting import Rest
from mud.rules.activities.running import Run
from mud.rules.activities.travelling import SeekStairs, Travel
from mud.rules.areas import floor_at
from mud.rules.campaign import game_words
from mud.rules.movement.interact import Interact
from mud.rules.movement.walking import Close, Move, Open
from mud.rules.movement.ways import GoThrough
from mud.rules.tiles import Tile
from mud.rules.turns import Stop, Wait
from mud.view.knowledge.containers import containers_in_reach
from mud.view.knowledge.places import NamedPlace, named_places
from mud.view.menus.items import show_container
from mud.view.parsing.targets import (
    DIRECTION_WORDS,
    NamedTarget,
    abbreviate,
    find_among,
    find_target,
    has_whole_words,
    pick_by_name,
    split_anyway,
    without_leading,
)
from mud.view.verb import Verb, VerbResult
from mud.view.view import View

MAX_PLACES_LISTED = 12
_STAIRS = ("", "stairs", "the stairs")  # What may follow `up` or `down`.


def _step_verb(name: str, step: Cell) -> Verb:
    def move(view: View, rest: str) -> VerbResult:
        words, sure = split_anyway(rest)
        if words in ("", "1"):
            return Move(step, sure)
        if words.isdecimal():
            return _walk_straight(view, step, words, sure=sure)
        raise Refusal(f"Type {name} for one step, or {name} 3 for three.")

    return Verb(name, "[STEPS]", f"Take a step {name}, or several.", move, (abbreviate(name),), "steps")


def _stairs_verb(way: Literal["up", "down"]) -> Verb:
    def seek(view: View, rest: str) -> SeekStairs:
        words, sure = split_anyway(rest)
        if words not in _STAIRS:
            raise Refusal(f"Type {way} by itself to take the stairs {way}, one floor at a time.")
        return SeekStairs(way, sure)

    aliases = (way[0], ">" if way == "down" else "<")
    return Verb(way, "[anyway]", f"Walk to known stairs, and go {way} them.", seek, aliases, "moving")


def _go(view: View, rest: str) -> VerbResult:
    words, sure = split_anyway(rest)
    if not words:
        places = ", ".join(list(dict.fromkeys(place.name for place in named_places(view)))[:MAX_PLACES_LISTED])
        raise Refusal(f"Go where? Name something that you have seen, such as a door, or a place: {places}.")
    if words in DIRECTION_WORDS:
        return Move(DIRECTION_WORDS[words], sure)
    first, _, others = words.partition(" ")
    if first in ("up", "down") and others in _STAIRS:
        return SeekStairs("up" if first == "up" else "down", sure)
    if first in DIRECTION_WORDS and others.isdecimal():
        return _walk_straight(view, DIRECTION_WORDS[first], others, sure=sure)
    return _go_to(view, without_leading(words, "to", "into"), sure=sure)


def _go_to(view: View, words: str, *, sure: bool) -> Command:
    """Walk to what the words name. A thing on this floor comes before a place, unless only the place fits whole."""
    places = named_places(view)
    try:
        target = find_target(view, words)
    except Refusal:
        with suppress(Refusal):
            return _go_to_place(view, _pick_place(view, words, places), sure=sure)
        raise
    # The name of a way says where it leads, and to name that place is to go there.
    tile = view.tile(target.cell)
    own_name = tile.name if tile and target.category == "exit" else target.name
    whole = [place for place in places if has_whole_words(place.name, words)]
    if whole and not words.isdecimal() and not has_whole_words(own_name, words):
        return _go_to_place(view, _pick_place(view, words, whole), sure=sure)
    if target.category == "exit" and (way := view.ways.get(target.cell)) and way.walk_in:
        return view.approach(target.cell, GoThrough(), beside=False)
    return Travel(target.cell, beside=target.category in ("foe", "friend"), sure=sure)


def _pick_place(view: View, words: str, places: list[NamedPlace]) -> NamedPlace:
    towns = (place for place in places if (floor := floor_at(view.catalog, place.address)) and floor.area.is_safe)
    if words.removeprefix("the ") == game_words(view.catalog).haven.casefold() and (town := next(towns, None)):
        return town
    if not any(letter.isalpha() for letter in words):  # A bare number is a row of a list, and never a depth.
        raise Refusal("That is not the name of a place.")
    return pick_by_name(words.replace(",", ""), places, lambda place: place.name)


def _go_to_place(view: View, place: NamedPlace, *, sure: bool) -> Command:
    if place.address == view.place.address and place.cell:
        return Travel(place.cell, sure=sure)
    return Journey(place.address, place.cell, sure)


def _enter(view: View, rest: str) -> Command:
    """Go through a way out: the one named, or else the one underfoot, or else the nearest door or portal."""
    ways = _nearest_first(view, [NamedTarget(way.name, cell, "exit") for cell, way in view.ways.items()])
    if rest:
        try:
            cell = pick_by_name(rest, ways, lambda way: way.name, "You know of no way called").cell
        except Refusal:
            with suppress(Refusal):
                return _go_to_place(view, _pick_place(view, rest, named_places(view)), sure=False)
            raise
    elif cells := [way.cell for way in ways if way.cell == view.cell or view.ways[way.cell].walk_in]:
        cell = cells[0]
    else:
        raise Refusal("You know of no door or portal that leads out of here. Type exits for the ways that you know.")
    return view.approach(cell, GoThrough(), beside=False)


def _walk_straight(view: View, step: Cell, count: str, *, sure: bool) -> Travel:
    """Walk so many steps one way. It is refused unless all are known to be safe, since a walk would go round."""
    cell = view.cell
    for taken in range(int(count)):
        ahead = add(cell, step)
        tile = view.tile(ahead)
        if not (tile and tile.is_safe and view.touching(cell, ahead)) or view.danger(ahead):
            raise Refusal(f"You know of {taken} safe {'step' if taken == 1 else 'steps'} that way.")
        cell = ahead
    return Travel(cell, sure=sure)


def _run(view: View, rest: str) -> Run:
    direction = without_leading(without_leading(rest.casefold(), "to"), "the")
    if direction not in DIRECTION_WORDS:
        raise Refusal("Run which way? Give only a direction, such as: run north")
    return Run(DIRECTION_WORDS[direction])


def _explore(view: View, rest: str) -> Explore:
    words, sure = split_anyway(rest)
    if words:
        raise Refusal("Explore chooses its own way. To choose yours, type such as: go way north")
    return Explore(sure)


def _doors(view: View, wanted: Callable[[Tile], object]) -> list[NamedTarget]:
    return [NamedTarget(tile.name, cell, "exit") for cell in view.remembered_cells(wanted) if (tile := view.tile(cell))]


def _nearest_first(view: View, targets: list[NamedTarget]) -> list[NamedTarget]:
    """Sort targets: those in sight first, and then the nearest."""
    return sorted(targets, key=lambda each: (each.cell not in view.sight, squared_distance(view.cell, each.cell)))


def _open(view: View, rest: str) -> VerbResult:
    """Open a door, a chest or a lock on the map, or a bag in the pack. A lever or a shrine is left to `use`."""
    shut = [
        NamedTarget(thing.look.name, thing.cell, "fixture", thing.id)
        for thing in view.things
        if thing.prompt.startswith(("open", "unlock"))
    ]
    shut = _nearest_first(view, shut + _doors(view, lambda tile: tile.opens_to))
    if not rest:
        if not shut or shut[0].cell not in view.sight:
            raise Refusal("You see nothing to open.")
        return _open_target(view, shut[0])
    try:
        return _open_target(view, find_among(view, rest, shut, 1, "You know of nothing shut called"))
    except Refusal:
        with suppress(Refusal):
            return show_container(pick_by_name(rest, containers_in_reach(view), lambda each: each.name).id)
        raise


def _open_target(view: View, target: NamedTarget) -> Command:
    return view.approach(target.cell, Interact(target.entity) if target.category == "fixture" else Open(target.cell))


def _close(view: View, rest: str) -> VerbResult:
    doors = _nearest_first(view, _doors(view, lambda tile: tile.closes_to))
    doors.sort(key=lambda door: door.cell == view.cell)  # The one that the hero stands in can't be closed.
    if rest:
        door = find_among(view, rest, doors, 1, "You know of nothing open called")
    elif doors and doors[0].cell in view.sight:
        door = doors[0]
    else:
        raise Refusal("You see nothing to close.")
    return view.approach(door.cell, Close(door.cell))


def _follow(view: View, rest: str) -> Follow:
    if not rest:
        raise Refusal("Follow whom? Name a hero who is in sight.")
    return Follow(find_target(view, rest, ("friend",), missing="You see no hero called").entity)


def _wait(view: View, rest: str) -> Wait:
    if rest not in ("", "1"):
        raise Refusal("Wait lets one turn pass. Type it again for another, or rest to recover.")
    return Wait()


def _rest(view: View, rest: str) -> Rest:
    if rest:
        raise Refusal("Type rest by itself, to rest until it does no more good. Type wait for one turn.")
    return Rest()


VERBS = (
    *(_step_verb(name, step) for name, step in DIRECTIONS.items()),
    _stairs_verb("down"),
    _stairs_verb("up"),
    Verb(
        "explore",
        "[anyway]",
        "Walk on until there is something new, or the floor is done.",
        _explore,
        ("o",),
        "moving",
    ),
    Verb(
        "go",
        "TARGET|PLACE [anyway]",
        "Walk to anything that you have seen, to X,Y, or to a room, a depth or an area that you know a way to.",
        _go,
        ("travel", "walk", "move"),
        "moving",
    ),
    Verb("enter", "[WAY]", "Walk up to a door or a portal, and go through.", _enter, topic="moving", since=(0, 1, 1)),
    Verb("run", "DIRECTION", "Keep going one way, and round a corridor's bends.", _run, topic="moving"),
    Verb("open", "[TARGET]", "Walk up to a door or a container, and open it.", _open, topic="moving"),
    Verb("close", "[TARGET]", "Walk up to a door, and close it.", _close, topic="moving"),
    Verb("follow", "NAME", "Keep up with another hero, until you do something else.", _follow, topic="moving"),
    Verb("wait", "", "Let one turn pass.", _wait, (".", "z"), "moving"),
    Verb("rest", "", "Rest until it does no more good.", _rest, ("r",), "moving"),
    Verb("stop", "", "Stop what you are doing, and hold your fire.", lambda view, rest: Stop(), topic="moving"),
)
