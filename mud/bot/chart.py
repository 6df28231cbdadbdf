"""The bot's chart of the floors that it has been on and the ways between them, and its choice of where to go next.

It works in rounds. In each it searches every floor that it can reach, once. If that has not won the game, it begins
another, in which it tries every shut way again.
"""

from collections.abc import Callable, Sized
from dataclasses import dataclass, field
from typing import NamedTuple

from mud.core.component import NOBODY, Entity
from mud.grid.geometry import Cell
from mud.rules.areas import Floor, is_descent
from mud.view.view import View

NEAR_LEGS = 2  # It goes back this many floors on the mere chance that a shut way has opened.


@dataclass
class ChartedExit:
    """A way out of a floor, and what has come of trying it."""

    leads_to: str  # The key of a floor in the chart.
    floor: Floor
    onward: bool = False  # It is the way on from its floor's goal.
    thing: Entity = NOBODY  # The fixture to use, if it is one and not stairs, a door or a portal.
    failures: int = 0  # How many times running the bot has set out for it, and not got there.
    shut_at: int | None = None  # What `Chart.gains` was when the bot gave up on it.
    refusal: str = ""  # What the hero was told there.
    declined: bool = False  # The bot has chosen not to go this way, in this round.

    def reopen(self) -> None:
        self.failures, self.shut_at, self.refusal, self.declined = 0, None, "", False


@dataclass
class FloorNotes:
    """What the bot has noted about one floor in this round."""

    began: int  # When it first came, by the floor's own clock.
    searched: bool = False
    tried: set[Entity] = field(default_factory=set)  # The things that it has set out for, and need not again.
    attempts: dict[Entity, int] = field(default_factory=dict)  # How often it has set out for each.
    met: dict[Entity, int] = field(default_factory=dict)  # When it first faced each foe.
    engaged: dict[Entity, int] = field(default_factory=dict)  # When each foe last gave or took a blow.
    strongest: tuple[int, Cell] | None = None  # The most health seen on a foe, and where: likely the boss.
    has_seen_boss: bool = False
    second_look: bool = False  # It has been round the things on this floor a second time.


class Course(NamedTuple):
    """How to get to a floor: the exit to take from here, how many floors away it is, and the exit that enters it."""

    first: ChartedExit
    legs: int
    last: ChartedExit


def floor_key(view: View) -> str:
    return view.place.address.scope


class Chart:
    """All that the bot remembers of the world's layout."""

    def __init__(self) -> None:
        self.round = 0
        self._bosses = 0  # How many it has beaten.
        self._keys: set[str] = set()  # The names of all that it has carried that might be a key.
        self._notes: dict[str, FloorNotes] = {}
        self._exits: dict[str, dict[str, ChartedExit]] = {}  # By floor, and then by the name of the near end.
        self._deepest = 0

    @property
    def gains(self) -> int:
        """How many things have happened that might open a way: a new sort of key, or a boss's fall."""
        return len(self._keys) + self._bosses

    def notes(self, view: View) -> FloorNotes:
        """Return the notes on the hero's floor, beginning them if it is new there."""
        if (key := floor_key(view)) not in self._notes:
            self._notes[key] = FloorNotes(view.now)
            if not view.place.safe:
                self._deepest = max(self._deepest, view.place.depth)
        return self._notes[key]

    def exits(self, view: View) -> dict[str, ChartedExit]:
        """Return the exits of the hero's floor, having added any that it has newly seen."""
        exits = self._exits.setdefault(floor_key(view), {})
        for way in view.ways.values():
            name, leads_to = way.ends[0], way.address.scope
            if name not in exits or exits[name].leads_to != leads_to:
                exits[name] = ChartedExit(leads_to, way.floor, way.onward)
        return exits

    def note_carrier(self, origin: str, thing: Entity, view: View) -> None:
        """Note that using a fixture on the floor `origin` brought the hero to where it now is."""
        self._exits.setdefault(origin, {})[str(thing)] = ChartedExit(floor_key(view), view.floor, thing=thing)

    def note_keys(self, names: set[str]) -> None:
        """Note the names of the carried items that might be keys, and reopen each way that asked for a new one."""
        for name in names - self._keys:
            for each in self._every_exit():
                if name.casefold() in each.refusal.casefold():
                    each.reopen()
        self._keys |= names

    def note_bosses(self, beaten: Sized) -> None:
        self._bosses = len(beaten)

    def begin_round(self) -> None:
        self.round += 1
        self._notes.clear()
        for each in self._every_exit():
            each.reopen()

    def next_exit(self, view: View) -> ChartedExit | None:
        """Return the exit that leads toward the best floor yet to be searched, or None if no such floor is in reach."""
        self.exits(view)
        for farthest in (NEAR_LEGS, len(self._exits)):
            routes = self._routes(floor_key(view), self._worth_trying(farthest))
            if left := [route for key, route in routes.items() if not self._is_searched(key)]:
                return min(left, key=lambda route: self._rank(view, route)).first
        return None

    def _worth_trying(self, farthest: int) -> Callable[[ChartedExit, int], bool]:
        return lambda way, legs: way.shut_at is None or (way.shut_at < self.gains and legs <= farthest)

    def _routes(self, start: str, is_usable: Callable[[ChartedExit, int], bool]) -> dict[str, Course]:
        """Find the shortest route to each other floor. `is_usable` is given an exit, and how far off its floor is."""
        routes, found = dict[str, Course](), [start]
        for key in found:
            legs = routes[key].legs if key != start else 0
            for way in self._exits.get(key, {}).values():
                is_new = way.leads_to != start and way.leads_to not in routes
                if is_new and not way.declined and is_usable(way, legs):
                    routes[way.leads_to] = Course(routes[key].first if legs else way, legs + 1, way)
                    found.append(way.leads_to)
        return routes

    def _rank(self, view: View, route: Course) -> tuple[int, bool, int, bool]:
        """Put off a floor that is much deeper than any so far. Of the rest, take side areas before the main way on."""
        floor = route.last.floor
        too_deep_by = 0 if floor.area.is_safe else max(0, floor.depth - self._deepest - 1)
        is_main = is_descent(view.catalog, floor.area.id) or (route.last.onward and floor.number == 1)
        return too_deep_by, is_main, route.legs, route.last.onward

    def _is_searched(self, key: str) -> bool:
        return key in self._notes and self._notes[key].searched

    def _every_exit(self) -> list[ChartedExit]:
        return [each for exits in self._exits.values() for each in exits.values()]
