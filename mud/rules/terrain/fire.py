"""Fire. Once a turn each flame burns what is in it, may catch what is beside it, and uses up its fuel."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault
from mud.core.component import Entity, Percent, Ref, component
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Effect, Impact
from mud.rules.perception.sight import OVERLAYS, Overlay
from mud.rules.sides import Maker
from mud.rules.space import DANGER, Moved, Spot, TileChanged, cell_of, change_tile
from mud.rules.terrain.hazards import Hazard, bodies_at, side_neighbours
from mud.rules.terrain.reshaping import flood_within
from mud.rules.terrain.water import is_water
from mud.rules.tiles import Tile, TileId, TilePart
from mud.rules.zone import Zone

FlameId = Annotated[str, Ref("flame")]
MAX_TURNS = 100


@known_as("flame")
class Flame(Hazard):
    """A kind of fire. Whatever takes its type of `damage` sets light to the cell that it is in."""


class Burns(TilePart):
    """It can catch fire."""

    key = "burns"
    to: TileId
    """What is left."""
    turns: Annotated[int, Field(ge=1, le=MAX_TURNS)] = 3
    """How long it burns."""
    catches: Percent = 70
    """The chance each turn, for each flame beside it."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        left = catalog.get(Tile, self.to)
        if left.part(Burns) or not left.is_safe:
            yield ("to",), f'"{self.to}" must be safe to walk on and must not burn, so that every fire dies'


@component
class Blaze:
    cell: Spot
    flame: FlameId
    turns: Annotated[int, Field(ge=1, le=MAX_TURNS)]
    maker: Maker


@component(name="fires")
class Fires:
    """On the zone, while anything burns."""

    due: Tick
    blazes: tuple[Blaze, ...]


@event(name="sparked")
class Sparked:
    """Fire touched these cells, whether or not their ground caught."""

    cells: tuple[Cell, ...]
    flame: str
    maker: Maker


class _Alight:
    def __init__(self, zone: Zone) -> None:
        self.blazes: dict[Cell, Blaze] = {}
        zone.entities.watch(Fires, self._changed)

    def _changed(self, entity: Entity, old: Fires | None, new: Fires | None) -> None:
        self.blazes = {blaze.cell: blaze for blaze in new.blazes} if new else {}


def blazes(zone: Zone) -> dict[Cell, Blaze]:
    """Read-only, in order of cell."""
    return zone.cache(_Alight).blazes


def kindle(zone: Zone, cells: Iterable[Cell], flame: str, maker: Maker, turns: int = 0) -> None:
    """Sets light to what can burn. Bare ground burns too, for `turns`."""
    if zone.place.safe:
        return
    touched = tuple(cells)
    lit = {cell: blaze for cell in touched if (blaze := _blaze(zone, cell, flame, maker, turns))}
    if lit:
        fires = zone.get(zone.id, Fires)
        _keep(zone, blazes(zone) | lit, fires.due if fires else zone.now + ACTION)
        for blaze in lit.values():
            _scorch(zone, blaze)
    zone.emit(Sparked(touched, flame, maker))


def _blaze(zone: Zone, cell: Cell, flame: str, maker: Maker, turns: int) -> Blaze | None:
    tile = zone.ground.tile(cell)
    if cell in blazes(zone) or is_water(zone, cell):
        return None
    if burns := tile.part(Burns):
        return Blaze(cell, flame, max(turns, burns.turns), maker)
    return Blaze(cell, flame, turns, maker) if turns and tile.is_safe else None


def _keep(zone: Zone, alight: dict[Cell, Blaze], due: int) -> None:
    if alight:
        zone.set(zone.id, Fires(due, tuple(alight[cell] for cell in sorted(alight))))
    else:
        zone.remove(zone.id, Fires)


def _scorch(zone: Zone, blaze: Blaze) -> None:
    flame = zone.catalog.get(Flame, blaze.flame)
    flame.expose(zone, blaze.maker, blaze.cell, flame.effects)


def _burn_on(zone: Zone, _: Entity) -> None:
    old = blazes(zone)
    alight = {cell: replace(blaze, turns=blaze.turns - 1) for cell, blaze in old.items() if blaze.turns > 1}
    for cell, blaze in old.items():
        for side in side_neighbours(zone, cell):
            burns = zone.ground.tile(side).part(Burns)
            if burns and side not in old and side not in alight and zone.rng.chance(burns.catches):
                alight[side] = Blaze(side, blaze.flame, burns.turns, blaze.maker)
        if cell not in alight and (burns := zone.ground.tile(cell).part(Burns)):
            change_tile(zone, cell, burns.to)
    _keep(zone, alight, zone.now + ACTION)
    for blaze in blazes(zone).values():
        _scorch(zone, blaze)


def _on_moved(zone: Zone, moved: Moved) -> None:
    if (blaze := blazes(zone).get(moved.cell)) and moved.entity in bodies_at(zone, moved.cell):
        _scorch(zone, blaze)


def _on_hurt(zone: Zone, blow: Hurt) -> None:
    for flame in zone.catalog.all(Flame).values():
        if flame.damage == blow.type.id and (cell := cell_of(zone, blow.target)):
            kindle(zone, [cell], flame.id, blow.maker)


def _on_change(zone: Zone, change: TileChanged) -> None:
    if change.cell in blazes(zone) and (is_water(zone, change.cell) or zone.ground.tile(change.cell).hazard):
        left = {cell: blaze for cell, blaze in blazes(zone).items() if cell != change.cell}
        _keep(zone, left, zone.need(zone.id, Fires).due)


def _danger(zone: Zone, entity: Entity, cell: Cell) -> str | None:
    blaze = blazes(zone).get(cell)
    return zone.catalog.get(Flame, blaze.flame).danger(zone, blaze.maker, entity) if blaze else None


def _overlays(zone: Zone) -> list[Overlay]:
    return [zone.catalog.get(Flame, blaze.flame).overlay_at(cell) for cell, blaze in blazes(zone).items()]


class Ignite(Effect):
    """Sets light to grass, doors, gas and whatever else can burn."""

    key = "ignite"
    reach = "cells"
    flame: FlameId = "fire"
    """Which kind of fire."""
    turns: Annotated[int, Field(ge=0, le=MAX_TURNS)] = 0
    """How long bare ground burns, as under spilt oil."""
    radius: Annotated[int, Field(ge=0, le=8)] = 0
    """How many steps it spreads over the ground from each cell."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        kindle(
            zone,
            flood_within(zone, impact.cell, zone.ground.paths.is_open, self.radius),
            self.flame,
            impact.maker,
            self.turns,
        )

    def describe(self, catalog: Catalog) -> str:
        return "sets the ground alight" if self.turns else "lights what can burn"


def register(registry: Registry) -> None:
    registry.component(Fires)
    registry.section("flame", Flame)
    registry.strategy(TilePart, Burns)
    registry.strategy(Effect, Ignite)
    registry.on(Moved, _on_moved, 10)
    registry.on(Hurt, _on_hurt)
    registry.on(TileChanged, _on_change)
    registry.hook(DANGER, _danger)
    registry.hook(OVERLAYS, _overlays)
    registry.timer(Fires, lambda fires: fires.due, _burn_on, 31)
