"""The ways out of a zone, and going through them. A way is an end of a link, or the stairs between an area's floors."""

from collections.abc import Callable
from itertools import compress, count
from operator import attrgetter
from typing import Literal, NamedTuple

from mud.content.catalog import Catalog
from mud.core.component import Command, Entity, command
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.core.ticks import STRIDE
from mud.grid.geometry import Cell
from mud.rules.areas import Floor, floor_at, floors_of
from mud.rules.effects.base import Effect, Impact, all_hold
from mud.rules.heroes import PlayerHero
from mud.rules.movement.links import Link, LinkEnd, PlaceOrArea, ends_on
from mud.rules.movement.travel import Destination, LinkSites, depart
from mud.rules.perception.memory import MapMemory
from mud.rules.reports import ObservableEvent, report, tell
from mud.rules.space import Position
from mud.rules.turns import Retired, spend
from mud.rules.zone import Zone

STAIRS_BARRED: Hook[Callable[[Zone, Entity], str | None]] = Hook("why a hero may not go on from this floor's goal")
LINK_BARRED: Hook[Callable[[Zone, Entity, Link], str | None]] = Hook("why a hero may not go in by a link")


class Way(NamedTuple):
    """One way out of a zone."""

    floor: Floor  # Where it leads.
    destination: Destination
    end: LinkEnd | None  # None for the stairs between two floors of one area.
    onward: bool  # It is the way on from this floor's goal, which a boss bars.

    @property
    def is_main(self) -> bool:
        """Whether it is at the floor's own start or goal, and not a side way."""
        return self.end is None or self.end.is_main

    @property
    def ends(self) -> tuple[str, str]:
        """Names for this end and the far one. One at a floor's own start is "up", and one at its goal is "down"."""
        if self.end is None:
            return ("down", "up") if self.onward else ("up", "down")
        link = self.end.link
        at = f"{link.id}/at" if link.at.spot or link.at.depth else "down"
        to = f"{link.id}/to" if link.to.spot or link.to.depth else "up"
        return (at, to) if self.end.side == "at" else (to, at)


@command(name="take_stairs")
class TakeStairs(Command):
    """The command to take the stairs underfoot."""

    way: Literal["up", "down"]


@command(name="go_through")
class GoThrough(Command):
    """The command to take the way underfoot, of whatever sort it is."""


@event(name="took_stairs")
class TookStairs(ObservableEvent):
    """A hero took the stairs."""

    words = "$actor [go|goes] $way the $name."
    actor: Entity
    way: str
    name: str = "stairs"


@event(name="went_through")
class WentThrough(ObservableEvent):
    """A hero left by a door, a portal, or any other way that is not stairs."""

    words = "$actor [leave|leaves] by the $name."
    actor: Entity
    name: str


@event(name="used_link")
class UsedLink:
    """A hero is going in by a link, and has not yet left the zone."""

    hero: Entity
    link: str


class _Ways:
    """An index of a zone's ways: the links by their cells, and where any other stairs lead."""

    def __init__(self, zone: Zone) -> None:
        self.by_cell: dict[Cell, Way] = {}
        self.by_stairs: dict[str, Way] = {}
        self._zone = zone
        zone.entities.watch(LinkSites, self._index)
        self._index()

    def _index(self, *_: object) -> None:
        zone, catalog, place = self._zone, self._zone.catalog, self._zone.place
        self.by_cell, self.by_stairs = {}, {}
        if not (floor := floor_at(catalog, place.address)):
            return
        cells = {site.name: site.cells for site in (zone.get(zone.id, LinkSites) or LinkSites()).sites}
        for end in ends_on(catalog, place.seed, floor):
            if end.is_way:
                far = end.far_end(catalog, place.seed)
                near: Literal["start", "goal"] = "goal" if far.side == "at" else "start"
                destination = Destination(far.floor.address(place.address.instance), near, far.name)
                way = Way(far.floor, destination, end, onward=end.is_main and end.side == "at")
                self.by_cell |= dict.fromkeys(cells.get(end.name, ()), way)
                if end.is_main:
                    self.by_stairs["down" if end.side == "at" else "up"] = way
        floors = floors_of(catalog, floor.area.id)
        if floor.number > 1:
            above = floors[floor.number - 2]
            self.by_stairs["up"] = Way(above, Destination(above.address(place.address.instance), "goal"), None, False)
        if floor.number < len(floors):
            below = floors[floor.number]
            self.by_stairs["down"] = Way(below, Destination(below.address(place.address.instance)), None, True)


def way_at(zone: Zone, cell: Cell) -> Way | None:
    """Return the way out that is in a cell, if any."""
    ways = zone.cache(_Ways)
    return ways.by_cell.get(cell) or ways.by_stairs.get(zone.ground.tile(cell).stairs or "")


def is_walk_in(zone: Zone, cell: Cell) -> bool:
    """Return whether a cell holds a way that is taken by stepping onto it, as all but stairs are."""
    return cell in zone.cache(_Ways).by_cell and not zone.ground.tile(cell).stairs


_IS_STAIRS = attrgetter("stairs")


def remembered_ways(zone: Zone, hero: Entity) -> dict[Cell, Way]:
    """Return the ways out whose cells are on a hero's map."""
    memory, width = zone.need(hero, MapMemory).cells, zone.ground.width
    ways = {cell: way for cell, way in zone.cache(_Ways).by_cell.items() if memory[cell[1] * width + cell[0]]}
    for code in compress(count(1), zone.ground.palette_flags(_IS_STAIRS)):
        index = memory.find(code)
        while index >= 0:
            if way := way_at(zone, cell := (index % width, index // width)):
                ways[cell] = way
            index = memory.find(code, index + 1)
    return dict(sorted(ways.items()))


def why_barred(zone: Zone, hero: Entity, way: Way) -> str | None:
    """Return why a hero may not take a way, or None if it may."""
    for barred in zone.registry.answers(STAIRS_BARRED) if way.onward else ():
        if reason := barred(zone, hero):
            return reason
    if way.end is None or way.end.side == "to":
        return None
    link = way.end.link
    for locked in zone.registry.answers(LINK_BARRED):
        if reason := locked(zone, hero, link):
            return reason
    return None if all_hold(zone, link.when, hero) else link.refusal or "That way is not open to you."


def go_through(zone: Zone, hero: Entity, _: object = None) -> None:
    """Take the way that a hero is standing on, or raise `Refusal`."""
    cell = zone.need(hero, Position).cell
    tile, way = zone.ground.tile(cell), way_at(zone, cell)
    if way is None:
        raise Refusal("These stairs lead nowhere." if tile.stairs else "There is no way out here.")
    if reason := why_barred(zone, hero, way):
        raise Refusal(reason)
    spend(zone, hero, STRIDE)
    link = way.end.link if way.end and way.end.side == "at" else None
    if link:
        zone.emit(UsedLink(hero, link.id))
        zone.events.drain()  # So that the turning of a key is told before the going.
    name = tile.name.removesuffix(f" {tile.stairs}")  # One goes down "the ladder", and not "the ladder down".
    report(zone, TookStairs(hero, tile.stairs, name) if tile.stairs else WentThrough(hero, name))
    if link and link.words:
        tell(zone, hero, link.words)
    depart(zone, hero, way.destination, followed=not way.floor.area.is_safe)


def _take_stairs(zone: Zone, hero: Entity, command: TakeStairs) -> None:
    if zone.ground.tile(zone.need(hero, Position).cell).stairs != command.way:
        raise Refusal(f"There are no stairs {command.way} here.")
    go_through(zone, hero)


class TravelEffect(Effect):
    """An effect that takes a hero to another place. It does nothing to anyone else."""

    key = "travel"
    to: PlaceOrArea
    """Where: an area's start, one of its spots, or the start of the floor at a `depth`."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        if zone.has(impact.target, PlayerHero) and not zone.has(impact.target, Retired):
            floor = zone.rng.choice(self.to.floors(zone.catalog, "to"))
            address = floor.address(zone.place.address.instance)
            near: Literal["start"] | Cell = floor.area.cells_of(self.to.spot)[0] if self.to.spot else "start"
            depart(zone, impact.target, Destination(address, near))

    def describe(self, catalog: Catalog) -> str:
        return f"takes you to {self.to.floors(catalog, 'to')[0].name}"


def register(registry: Registry) -> None:
    registry.command(TakeStairs, _take_stairs)
    registry.command(GoThrough, go_through)
    registry.strategy(Effect, TravelEffect)
