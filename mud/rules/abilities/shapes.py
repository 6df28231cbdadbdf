"""Shapes: the cells that an ability covers. No shape covers a cell that can't be seen from where it starts."""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Annotated, ClassVar

from pydantic import Field

from mud.content.model import Colour, Glyph, Strategy
from mud.core.naming import known_as
from mud.grid.geometry import Cell, disc, in_cone, steps_between, within
from mud.grid.sight import MAX_SIGHT
from mud.rules.sides import lets_bolts_by
from mud.rules.space import body_at, touching
from mud.rules.zone import Zone

MAX_RANGE = 9  # A hero's ordinary sight, so that nothing can be shot at from out of the dark.

_Range = Annotated[int, Field(ge=1, le=MAX_RANGE)]
_Radius = Annotated[int, Field(ge=0, le=MAX_SIGHT)]


@known_as("shape")
class Shape(Strategy):
    """The area that an ability covers. A pack picks a subclass by its `key`."""

    chosen_by: ClassVar[str] = "is"

    @cached_property
    def reach(self) -> int:
        """How far off it may be aimed; 0 if it is not aimed."""
        return int(getattr(self, "range", 0))

    def reaches(self, zone: Zone, origin: Cell, aim: Cell) -> bool:
        """Return whether a user at `origin` may aim at `aim`."""
        if self.reach <= 1:
            return touching(zone, origin, aim)
        return zone.ground.sight_lines.sees(origin, aim, self.reach)

    def cells(self, zone: Zone, origin: Cell, aim: Cell) -> list[Cell]:
        """Return the cells covered when a user at `origin` aims at `aim`."""
        raise NotImplementedError

    def describe(self) -> str:
        if self.reach > 1:
            return f"{self.key}, range {self.reach}"
        return "adjacent" if self.reach else self.key


def blast_cells(zone: Zone, centre: Cell, radius: int) -> list[Cell]:
    """Return the cells within `radius` that can be seen from `centre`, nearest first."""
    if radius == 0:
        return [centre]
    return _exposed(zone, centre, radius, disc(radius))


def _exposed(zone: Zone, centre: Cell, radius: int, offsets: Iterable[Cell]) -> list[Cell]:
    """Return the cells at these offsets that can be seen from `centre`, but for walls."""
    (x, y), ground = centre, zone.ground
    cells = ground.sight_lines.sight(centre, radius).visible_cells([(x + dx, y + dy) for dx, dy in offsets])
    return [cell for cell in cells if ground.paths.is_open(cell) or ground.tile(cell).transparent]


@lru_cache(256)
def _cone(radius: int, toward: Cell) -> list[Cell]:
    return [offset for offset in disc(radius) if in_cone((0, 0), toward, offset)]


def line_of_fire(zone: Zone, origin: Cell, aim: Cell, reach: int) -> list[Cell]:
    """Return the line through `aim`, as far as `reach` and the walls allow. It may end in a door or in foliage."""
    line = zone.ground.sight_lines.line(origin, aim, reach)
    ground = zone.ground
    return [c for c in line if within(origin, c, reach) and (ground.paths.is_open(c) or ground.tile(c).transparent)]


class Self(Shape):
    """The user's own cell."""

    key = "self"

    def cells(self, zone: Zone, origin: Cell, aim: Cell) -> list[Cell]:
        return [origin]


class SingleTarget(Shape):
    """One cell in sight, whatever stands between."""

    key = "target"
    range: _Range = 1
    """How far off the cell may be."""

    def cells(self, zone: Zone, origin: Cell, aim: Cell) -> list[Cell]:
        return [aim]


class LineShape(Shape):
    """Every cell in a straight line, through bodies."""

    key = "line"
    range: _Range
    """How many cells long it is."""

    def cells(self, zone: Zone, origin: Cell, aim: Cell) -> list[Cell]:
        sight = zone.ground.sight_lines.sight(origin, MAX_RANGE)
        return [cell for cell in line_of_fire(zone, origin, aim, self.range) if cell in sight]


class Cone(Shape):
    """A quarter circle. With range 1, three cells."""

    key = "cone"
    range: _Range
    """How many cells it reaches."""

    def cells(self, zone: Zone, origin: Cell, aim: Cell) -> list[Cell]:
        return _exposed(zone, origin, self.range, _cone(self.range, (aim[0] - origin[0], aim[1] - origin[1])))

    def describe(self) -> str:
        return f"cone, range {self.range}" if self.range > 1 else "the three cells ahead"


class Burst(Shape):
    """A disc around a cell in sight or, with range 0, around its user."""

    key = "burst"
    radius: _Radius
    """The radius of the disc, in cells."""
    range: Annotated[int, Field(ge=0, le=MAX_RANGE)] = 0
    """How far off its centre may be."""

    def cells(self, zone: Zone, origin: Cell, aim: Cell) -> list[Cell]:
        return blast_cells(zone, aim if self.range else origin, self.radius)

    def describe(self) -> str:
        return f"burst of radius {self.radius}, " + (f"range {self.range}" if self.range else "around the user")


class Bolt(Shape):
    """A projectile, which stops at the first wall or body."""

    key = "bolt"
    range: _Range
    """How many cells it flies."""
    speed: Annotated[int, Field(ge=5, le=10_000)] = 200
    """In hundredths of a cell each tick."""
    radius: _Radius = 0
    """The radius of the burst where it lands."""
    lobbed: bool = False
    """It lands on the cell aimed at, instead of flying on."""
    glyph: Annotated[str, Field(pattern=r"^[!-~]$")] = "*"
    """Its ASCII character in flight."""
    symbol: Glyph | None = None
    """A better character, where the terminal has Unicode."""
    colour: Colour = "#ffffff"
    """The colour of its character."""

    def route(self, zone: Zone, origin: Cell, aim: Cell) -> list[Cell]:
        """Return the cells that the bolt would fly through if it met no body."""
        route = line_of_fire(zone, origin, aim, self.range)
        return route[: steps_between(origin, aim)] if self.lobbed else route

    def cells(self, zone: Zone, origin: Cell, aim: Cell) -> list[Cell]:
        """Return the cells that the bolt and its burst would cover if nothing moved."""
        shooter = body_at(zone, origin)

        def stops(cell: Cell) -> bool:
            body = body_at(zone, cell)
            return bool(body) and not lets_bolts_by(zone, shooter, body)

        return self.cells_until(zone, origin, aim, stops)

    def cells_until(self, zone: Zone, origin: Cell, aim: Cell, stops: Callable[[Cell], bool]) -> list[Cell]:
        """Return the same, for a bolt that lands in the first cell that `stops` it."""
        route = self.route(zone, origin, aim)
        if not route:
            return []
        end = next((i + 1 for i, cell in enumerate(route) if stops(cell)), len(route))
        return list(dict.fromkeys(route[:end] + blast_cells(zone, route[end - 1], self.radius)))

    def describe(self) -> str:
        return f"bolt, range {self.range}" + (f", bursting with radius {self.radius}" if self.radius else "")
