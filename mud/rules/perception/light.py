"""Where light falls in a dark zone. Nothing here is saved: it all follows from what shines, and from the walls.

There is no map of light, which each step and each door would spoil. A question goes to the few lights that are near.
"""

from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import compress, count
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from mud.core.component import Entity
from mud.core.registry import Hook, Registry
from mud.grid.geometry import Cell, steps_between, within
from mud.grid.sight import MAX_SIGHT
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity
from mud.rules.perception.lamps import Lamp, lamp_reach, lighting_of, shining, watch_lamps
from mud.rules.roles import STATS
from mud.rules.space import Position, cell_of
from mud.rules.stats import Modifiers, stat
from mud.rules.tiles import Tile, TilePart
from mud.rules.zone import Zone

_SQUARE = 8  # The side of the squares of the map for which nearby glowing tiles are listed.


class Brightness(IntEnum):
    """How well a cell is lit. Only a lamp that is set dim gives `DIM`."""

    DARK = 0
    DIM = 1
    BRIGHT = 2


class Light(NamedTuple):
    """One source of light. A `DARK` one lights nothing, but its cell can be seen, as when eyes glint there."""

    cell: Cell
    radius: int
    level: Brightness = Brightness.BRIGHT


class LightSource(NamedTuple):
    """A component that may make its entity shine, and the function that says how."""

    component: type
    lights: Callable[[Zone, Entity], Iterable[Light]]


LIGHT_SOURCES: Hook[LightSource] = Hook("what shines, besides tiles, lamps and whatever has the stat for it")


class GlowPart(TilePart):
    """The part that makes a tile light the ground around it."""

    key = "glow"
    radius: Annotated[int, Field(ge=1, le=MAX_SIGHT)] = 6
    """How many cells the light reaches."""


def _glows(tile: Tile) -> bool:
    return GlowPart.key in tile.parts


def _lights_by_square(lights: tuple[Light, ...]) -> Callable[[int, int, int], list[Light]]:
    """Make a cache of which of these lights could reach within some steps of a square, given its column and row."""

    @lru_cache(256)
    def near(column: int, row: int, cells: int) -> list[Light]:
        middle = column * _SQUARE + _SQUARE // 2, row * _SQUARE + _SQUARE // 2
        return [light for light in lights if steps_between(light.cell, middle) <= cells + light.radius + _SQUARE // 2]

    return near


class LightIndex:
    """An index of all that shines in a zone. Call `refresh` before reading it."""

    def __init__(self, zone: Zone) -> None:
        self._zone, self._sources = zone, zone.registry.answers(LIGHT_SOURCES)
        self._stale: set[Entity] = set()
        self._heroes = zone.table(PlayerHero)
        self._ground_version = -1
        self.version = 0  # Grows whenever a light comes, goes or moves.
        self.tiles: tuple[Light, ...] = ()
        self.lamps: dict[Entity, tuple[Light, ...]] = {}  # All that heroes shed.
        self.others: dict[Entity, tuple[Light, ...]] = {}
        self.tiles_near = _lights_by_square(())
        self._shining: set[Entity] = set()  # All who are in `lamps` or `others`.
        zone.entities.watch(Position, self._on_position, among=self._shining)
        watch_lamps(zone, self._on_change)
        for kind in (Identity, Modifiers, PlayerHero, *(source.component for source in self._sources)):
            zone.entities.watch(kind, self._on_change)

    def _on_position(self, entity: Entity, old: Position | None, new: Position | None) -> None:
        if new is None:  # At once, since nothing may ask again for a long time.
            self._stale.discard(entity)
            self._shining.discard(entity)
            self.version += bool(self.lamps.pop(entity, ()) or self.others.pop(entity, ()))
        else:
            self._stale.add(entity)

    def _on_change(self, entity: Entity, old: object, new: object) -> None:
        if entity == self._zone.id or self._zone.has(entity, Position):
            self._stale.add(entity)

    def refresh(self) -> "LightIndex":
        ground = self._zone.ground
        if self._ground_version != ground.version:
            self._ground_version = ground.version
            if (tiles := self._tile_lights()) != self.tiles:
                self.tiles, self.version = tiles, self.version + 1
                self.tiles_near = _lights_by_square(tiles)
        while self._stale:
            entity = self._stale.pop()
            old, new = self.lamps.pop(entity, ()) or self.others.pop(entity, ()), self._lights_of(entity)
            if new:
                (self.lamps if entity in self._heroes else self.others)[entity] = new
                self._shining.add(entity)
            else:
                self._shining.discard(entity)
            self.version += new != old
        return self

    def refresh_others(self) -> dict[Entity, tuple[Light, ...]]:
        """Return `others`, brought up to date. Unlike `refresh`, it costs nothing when only heroes have moved."""
        if self._stale and not self._stale <= self._heroes.keys():
            self.refresh()
        return self.others

    def _tile_lights(self) -> tuple[Light, ...]:
        ground = self._zone.ground
        return tuple(
            Light((at % ground.width, at // ground.width), ground.tiles[index].parts[GlowPart.key].radius)
            for index in compress(count(), ground.palette_flags(_glows))
            for at in np.flatnonzero(ground.cells == index).tolist()
        )

    def _lights_of(self, entity: Entity) -> tuple[Light, ...]:
        zone = self._zone
        lights: list[Light] = []
        for source in self._sources:
            if entity in zone.table(source.component):
                lights += source.lights(zone, entity)
        if cell := cell_of(zone, entity):
            if glow := stat(zone, entity, STATS.glow):
                lights.append(Light(cell, min(glow, MAX_SIGHT)))
            if reach := lamp_reach(zone, entity):
                lights.append(
                    Light(cell, reach, Brightness.BRIGHT if shining(zone, entity) == "bright" else Brightness.DIM)
                )
        return tuple(lights)


def lights_near(zone: Zone, centre: Cell, cells: int, *, lamps: bool = True) -> list[Light]:
    """Return the lights that could reach anywhere within `cells` steps of `centre`, in order of cell."""
    index, (x, y) = zone.cache(LightIndex).refresh(), centre
    tiles = index.tiles_near(x // _SQUARE, y // _SQUARE, cells)
    groups = (tiles, *index.others.values(), *(index.lamps.values() if lamps else ()))
    near = []
    for group in groups:
        for light in group:
            (light_x, light_y), reach = light.cell, cells + light.radius
            if -reach <= light_x - x <= reach and -reach <= light_y - y <= reach:
                near.append(light)
    near.sort()
    return near


def light_at(zone: Zone, cell: Cell) -> Brightness:
    """Return how well a cell is lit."""
    if lighting_of(zone) == "lit":
        return Brightness.BRIGHT
    sees = zone.ground.sight_lines.sees
    reaching = (light.level for light in lights_near(zone, cell, 0) if sees(light.cell, cell, light.radius))
    return max(reaching, default=Brightness.DARK)


def light_on(zone: Zone, entity: Entity) -> Brightness:
    """Return how well an entity on the map is lit."""
    return Brightness.BRIGHT if shining(zone, entity) == "bright" else light_at(zone, zone.need(entity, Position).cell)


def is_dark_to(zone: Zone, hero: Entity, cell: Cell) -> bool:
    """Return whether a cell in a hero's line of sight is too dark for it to make out well."""
    if lighting_of(zone) == "lit" or not zone.has(hero, PlayerHero) or not (here := cell_of(zone, hero)):
        return False
    reach = max(lamp_reach(zone, hero), stat(zone, hero, STATS.dark_sight))
    return not within(here, cell, reach) and light_at(zone, cell) == Brightness.DARK


def register(registry: Registry) -> None:
    registry.component(Lamp)
    registry.strategy(TilePart, GlowPart)
