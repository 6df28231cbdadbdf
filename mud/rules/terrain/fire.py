"""Fire. Once a turn, each burning cell harms what is in it, may spread to the cells beside it, and uses up fuel."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault
from mud.core.component import Entity, Percent, Ref, changed, component
from mud.core.events import Audience, event
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell
from mud.grid.sight import MAX_SIGHT
from mud.rules.combat.hurtbox import Hurt, note_attacker
from mud.rules.effects.base import Effect, Impact
from mud.rules.effects.chains import spend_reaction
from mud.rules.effects.motion import displace
from mud.rules.perception.light import LIGHT_SOURCES, Light, LightSource
from mud.rules.perception.sight import OVERLAYS, Overlay, OverlaySource
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import DEFAULTS
from mud.rules.save_hooks import IS_DISPOSABLE
from mud.rules.sides import Maker, spared
from mud.rules.space import DANGER, DangerSource, Moved, Spot, TileChanged, body_at, cell_of, change_tile, is_free
from mud.rules.terrain.hazards import Hazard, bodies_at, is_grounded, side_neighbours
from mud.rules.terrain.reshaping import flood_within
from mud.rules.terrain.water import is_water
from mud.rules.tiles import Tile, TileId, TilePart
from mud.rules.turns import Ready
from mud.rules.zone import Zone

FlameId = Annotated[str, Ref("flame")]
MAX_TURNS = 100


@known_as("flame")
class Flame(Hazard):
    """A kind of fire. A creature that takes its type of `damage` sets light to the cell that it is in."""

    glow: Annotated[int, Field(ge=0, le=MAX_SIGHT)] = 2
    """How many cells around it are lit."""


class Burns(TilePart):
    """The part that lets a tile catch fire."""

    key = "burns"
    to: TileId
    """The tile that is left when it has burnt."""
    turns: Annotated[int, Field(ge=1, le=MAX_TURNS)] = 3
    """How long it burns."""
    catches: Percent = 70
    """The chance that it catches fire each turn, for each flame beside it."""
    collapses: bool = False
    """As it burns through, whoever is on it drops into the hazard beside it, such as the chasm under a bridge."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        left = catalog.get(Tile, self.to)
        if left.part(Burns) or not left.is_safe:
            yield ("to",), f'"{self.to}" must be safe to walk on and must not burn, so that every fire dies'


@component
class Blaze:
    """One burning cell."""

    cell: Spot
    flame: FlameId
    turns: Annotated[int, Field(ge=1, le=MAX_TURNS)]  # Left to burn.
    maker: Maker


@component(name="fires")
class Fires:
    """All of a zone's burning cells. It is a component of the zone, for as long as anything burns."""

    due: Tick  # When the fires next take their turn.
    blazes: tuple[Blaze, ...]


@event(name="sparked")
class Sparked:
    """Fire touched these cells, whether or not their ground caught."""

    cells: tuple[Cell, ...]
    flame: str
    maker: Maker


@event(name="collapsed")
class Collapsed(ObservableEvent):
    """The ground has burnt through under a creature."""

    words = "The $name gives way under $target!"
    target: Entity
    name: str

    def tone(self, hero: Entity) -> Tone:
        return "bad" if hero == self.target else "plain"


class _BlazeIndex:
    """An index of the zone's `Fires` by cell."""

    def __init__(self, zone: Zone) -> None:
        self.blazes: dict[Cell, Blaze] = {}
        self.cells: set[Cell] = set()  # Unlike `blazes`, which a caller may be going through, it changes in place.
        zone.entities.watch(Fires, self._changed)

    def _changed(self, entity: Entity, old: Fires | None, new: Fires | None) -> None:
        self.blazes = {blaze.cell: blaze for blaze in new.blazes} if new else {}
        self.cells.clear()
        self.cells.update(self.blazes)


def _burning_cells(zone: Zone) -> set[Cell]:
    return zone.cache(_BlazeIndex).cells


def blazes(zone: Zone) -> dict[Cell, Blaze]:
    """Return the burning cells, in order of cell. Don't change the result."""
    return zone.cache(_BlazeIndex).blazes


def kindle(zone: Zone, cells: Iterable[Cell], flame: str, maker: Maker, turns: int = 0) -> None:
    """Set light to those of the cells that can burn. If `turns` is given, bare ground burns too, for that long."""
    if zone.place.safe:
        return
    touched = tuple(cells)
    lit = {cell: blaze for cell in touched if (blaze := _new_blaze(zone, cell, flame, maker, turns))}
    if lit:
        fires = zone.get(zone.id, Fires)
        _store_blazes(zone, blazes(zone) | lit, fires.due if fires else zone.now + ACTION)
        for blaze in lit.values():
            _scorch(zone, blaze)
    zone.emit(Sparked(touched, flame, maker))


def _new_blaze(zone: Zone, cell: Cell, flame: str, maker: Maker, turns: int) -> Blaze | None:
    """Return the blaze that lighting this cell would start, or None if it won't catch."""
    tile = zone.ground.tile(cell)
    if cell in blazes(zone) or is_water(zone, cell):
        return None
    if burns := tile.part(Burns):
        return Blaze(cell, flame, max(turns, burns.turns), maker)
    return Blaze(cell, flame, turns, maker) if turns and tile.is_safe else None


def _store_blazes(zone: Zone, alight: dict[Cell, Blaze], due: int) -> None:
    if alight:
        zone.set(zone.id, Fires(due, tuple(alight[cell] for cell in sorted(alight))))
    else:
        zone.remove(zone.id, Fires)


def _scorch(zone: Zone, blaze: Blaze) -> None:
    flame = zone.catalog.get(Flame, blaze.flame)
    flame.expose(zone, blaze.maker, blaze.cell, flame.effects)


def _advance_fires(zone: Zone, _: Entity) -> None:
    """Run one turn of every fire: spread it, burn its fuel, and harm what stands in it."""
    old = blazes(zone)
    alight = {cell: changed(blaze, turns=blaze.turns - 1) for cell, blaze in old.items() if blaze.turns > 1}
    for cell, blaze in old.items():
        for side in side_neighbours(zone, cell):
            burns = zone.ground.tile(side).part(Burns)
            if burns and side not in old and side not in alight and zone.rng.chance(burns.catches):
                alight[side] = Blaze(side, blaze.flame, burns.turns, blaze.maker)
        if cell not in alight and (burns := zone.ground.tile(cell).part(Burns)):
            if burns.collapses:
                _drop_bodies(zone, blaze)
            change_tile(zone, cell, burns.to)
    _store_blazes(zone, alight, zone.now + ACTION)
    for blaze in blazes(zone).values():
        _scorch(zone, blaze)


def _drop_bodies(zone: Zone, blaze: Blaze) -> None:
    """Tip the creature on a cell that has burnt through into a hazard beside it. With none free, it holds on."""
    sides = side_neighbours(zone, blaze.cell)
    drop = next((side for side in sides if zone.ground.tile(side).hazard and is_free(zone, side)), None)
    body = body_at(zone, blaze.cell)
    if drop and zone.has(body, Ready) and is_grounded(zone, body) and not spared(zone, blaze.maker, body):
        report(zone, Collapsed(body, zone.ground.tile(blaze.cell).name))
        note_attacker(zone, body, blaze.maker)
        displace(zone, body, drop, blaze.maker.entity)


def _scorch_on_entry(zone: Zone, moved: Moved) -> None:
    blaze = blazes(zone).get(moved.cell)
    if blaze and moved.entity in bodies_at(zone, moved.cell) and spend_reaction(zone, moved.entity):
        _scorch(zone, blaze)


def _ignite_under_victim(zone: Zone, blow: Hurt) -> None:
    for flame in zone.catalog.all(Flame).values():
        if flame.damage == blow.type.id and (cell := cell_of(zone, blow.target)):
            kindle(zone, [cell], flame.id, blow.maker)


def _douse_changed_cell(zone: Zone, change: TileChanged) -> None:
    """Put out a fire whose cell has become water or a hazard."""
    if change.cell in blazes(zone) and (is_water(zone, change.cell) or zone.ground.tile(change.cell).hazard):
        left = {cell: blaze for cell, blaze in blazes(zone).items() if cell != change.cell}
        _store_blazes(zone, left, zone.need(zone.id, Fires).due)


def _danger(zone: Zone, entity: Entity, cell: Cell) -> str | None:
    blaze = zone.cache(_BlazeIndex).blazes.get(cell)
    return zone.catalog.get(Flame, blaze.flame).danger(zone, blaze.maker, entity) if blaze else None


def _overlays(zone: Zone) -> list[Overlay]:
    return [zone.catalog.get(Flame, blaze.flame).overlay_at(cell) for cell, blaze in blazes(zone).items()]


def _firelight(zone: Zone, _: Entity) -> list[Light]:
    return [Light(cell, zone.catalog.get(Flame, blaze.flame).glow) for cell, blaze in blazes(zone).items()]


class Ignite(Effect):
    """An effect that sets light to grass, doors, gas and whatever else can burn."""

    key = "ignite"
    reach = "cells"
    flame: FlameId = DEFAULTS.flame
    """Which kind of fire."""
    turns: Annotated[int, Field(ge=0, le=MAX_TURNS)] = 0
    """How long bare ground burns, as under spilt oil."""
    radius: Annotated[int, Field(ge=0, le=8)] = 0
    """How many steps it spreads over the ground from each cell."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        cells = flood_within(zone, impact.cell, zone.ground.paths.is_open, self.radius)
        kindle(zone, cells, self.flame, impact.maker, self.turns)

    def describe(self, catalog: Catalog) -> str:
        return "sets the ground alight" if self.turns else "lights what can burn"


def register(registry: Registry) -> None:
    registry.component(Fires)
    registry.section("flame", Flame)
    registry.strategy(TilePart, Burns)
    registry.strategy(Effect, Ignite)
    registry.on_only(Audience(_burning_cells, "cell"), Moved, _scorch_on_entry, 10)
    registry.on(Hurt, _ignite_under_victim)
    registry.on(TileChanged, _douse_changed_cell)
    registry.hook(OVERLAYS, OverlaySource(Fires, _overlays))
    registry.hook(DANGER, DangerSource(_burning_cells, _danger))
    registry.hook(LIGHT_SOURCES, LightSource(Fires, _firelight))
    registry.timer(Fires, lambda fires: fires.due, _advance_fires, 31)
    registry.hook(IS_DISPOSABLE, lambda owner, component, loss: isinstance(loss.value, Blaze))
