"""The effects that push, leap and summon."""

from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Span
from mud.core.component import NOBODY, Entity, component
from mud.core.events import event
from mud.grid.geometry import Cell, add, heading, steps_between
from mud.rules.combat.hurtbox import note_attacker
from mud.rules.effects.base import Effect, Impact, Result
from mud.rules.kinds import Kind, KindId
from mud.rules.perception.sight import concealed
from mud.rules.roles import STATS
from mud.rules.sides import Side, spared
from mud.rules.space import body_at, cell_of, is_free, nearest_free, place, spawn
from mud.rules.stats import stat
from mud.rules.turns import Ready, spend
from mud.rules.zone import Zone

MAX_SUMMONED = 300  # On one floor, since what is summoned may summon in its turn.

_Cells = Annotated[int, Field(ge=1, le=12)]


@component(name="summoned")
class Summoned:
    """The mark of an entity that was made in play. It gives no experience or loot, so that it can't be farmed."""

    by: Entity


@event(name="displaced")
class Displaced:
    """A body was moved by an effect, and not by a step of its own. That breaks off its wind-up."""

    entity: Entity
    by: Entity


def displace(zone: Zone, entity: Entity, cell: Cell, by: Entity) -> None:
    """Move a body by an effect. The caller must check that there is room."""
    place(zone, entity, cell)
    zone.emit(Displaced(entity, by))


def _slide(zone: Zone, start: Cell, route: list[Cell], *, falls: bool, viewer: Entity = NOBODY) -> Cell:
    """Return the last cell of `route` that a body reaches. If it `falls` it stops in a hazard; otherwise it crosses.

    With a `viewer`, return what that viewer would expect: bodies hidden from it are left out.
    """
    end = last = start
    for cell in route:
        seems_free = is_free(zone, cell) or (viewer and concealed(zone, viewer, body_at(zone, cell)))
        if not seems_free or not zone.ground.paths.clears_corners(last, cell):
            break
        last, hazard = cell, zone.ground.tile(cell).hazard
        end = cell if falls or not hazard else end
        if falls and hazard:
            break
    return end


class Push(Effect):
    """Drives a creature away from whoever caused it, or drags it closer."""

    key = "push"
    cells: _Cells = 1
    """How far it is moved. A wall, a body or a hazard stops it."""
    pull: bool = False
    """Drags it closer instead."""

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        target, origin = impact.target, cell_of(zone, impact.maker.entity)
        if origin is None or not zone.has(target, Ready) or stat(zone, target, STATS.footing):
            return Result.NO_EFFECT
        if spared(zone, impact.maker, target):
            return Result.NO_EFFECT
        route = [impact.cell]
        for _ in range(self.cells):
            route.append(add(route[-1], heading(route[-1], origin) if self.pull else heading(origin, impact.cell)))
        if (end := _slide(zone, impact.cell, route[1:], falls=True)) == impact.cell:
            return Result.NO_EFFECT
        note_attacker(zone, target, impact.maker)
        displace(zone, target, end, impact.maker.entity)
        return None

    def describe(self, catalog: Catalog) -> str:
        return f"{'drags closer' if self.pull else 'knocks back'} by {self.cells}"


class Leap(Effect):
    """Moves whoever caused it toward the cell aimed at, or away from it, over hazards but not through bodies."""

    key = "leap"
    reach = "once"
    cells: _Cells = 12
    """The farthest that it goes."""
    away: bool = False
    """Leaps away from the cell instead."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        start = cell_of(zone, impact.maker.entity)
        if start and (end := _slide(zone, start, self._route(zone, start, impact.cell), falls=False)) != start:
            displace(zone, impact.maker.entity, end, impact.maker.entity)

    def destination(self, zone: Zone, impact: Impact) -> Cell | None:
        if not (start := cell_of(zone, impact.maker.entity)):
            return None
        return _slide(zone, start, self._route(zone, start, impact.cell), falls=False, viewer=impact.maker.entity)

    def _route(self, zone: Zone, start: Cell, aim: Cell) -> list[Cell]:
        if self.away:
            return zone.ground.sight_lines.line(start, (2 * start[0] - aim[0], 2 * start[1] - aim[1]), self.cells)
        return zone.ground.sight_lines.line(start, aim, min(self.cells, steps_between(start, aim)))

    def describe(self, catalog: Catalog) -> str:
        return "leaps away" if self.away else "leaps"


class Summon(Effect):
    """Makes creatures or things near the cell aimed at. Creatures take their maker's side."""

    key = "summon"
    reach = "once"
    kind: KindId
    """What it makes."""
    count: Span = (1, 1)
    """How many at once."""
    limit: Annotated[int, Field(ge=1, le=50)] = 4
    """How many one maker may have at a time."""
    allied: bool = True
    """With false, creatures keep their own side, as they must for an ambush that a hero sets off."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        maker = impact.maker
        summoned = zone.table(Summoned).values()
        room = min(self.limit - sum(each.by == maker.entity for each in summoned), MAX_SUMMONED - len(summoned))
        for _ in range(min(room, zone.rng.between(*self.count))):
            if cell := nearest_free(zone, impact.cell):
                entity = spawn(zone, self.kind, cell, Summoned(maker.entity))
                if self.allied and maker.side and zone.has(entity, Side):
                    zone.set(entity, Side(maker.side))
                spend(zone, entity)

    def describe(self, catalog: Catalog) -> str:
        return f"summons {catalog.get(Kind, self.kind).name}"
