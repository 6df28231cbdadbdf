"""Lamps that stay where they are: tiles such as a wall lamp, and fixtures such as a brazier.

One is lit, snuffed or broken by becoming another tile or kind, which says how much it shines.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault
from mud.core.component import NOBODY, Command, Entity, Ref, command
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.registry import Registry
from mud.grid.geometry import Cell, add, disc, steps_between, within
from mud.rules.abilities.projectiles import AimedAtWall, Landed
from mud.rules.effects.base import Effect, Impact
from mud.rules.kinds import Identity, KindPart, kind_of
from mud.rules.lighting.flares import flares_in, set_flares
from mud.rules.lighting.shutter import change_oil
from mud.rules.movement.walking import WALK_INTO_WALL
from mud.rules.perception.lamps import lamp_rules, oil_left
from mud.rules.reports import ObservableEvent, report
from mud.rules.roles import DEFAULTS
from mud.rules.sides import Maker, maker_of
from mud.rules.space import Position, Spot, body_at, change_tile, entities_at
from mud.rules.terrain.fire import kindle
from mud.rules.tiles import Tile, TileId, TilePart
from mud.rules.turns import spend
from mud.rules.zone import Zone

LampDeed = Literal["light", "snuff", "break"]
SPILL_TURNS = 4  # How long the ground burns where a lamp that was alight is broken.
_Oil = Annotated[int, Field(ge=0, le=10_000)]
_FixtureId = Annotated[str, Ref("fixture")]


class TileLamp(TilePart):
    """The part that lets a tile be lit, snuffed or broken. Give `out` to one that is alight, and `lit` to one not."""

    key = "lamp"
    lit: TileId | None = None
    """What it becomes when it is lit."""
    out: TileId | None = None
    """What it becomes when it is snuffed."""
    broken: TileId | None = None
    """What it becomes when it is broken. One that was alight spills fire."""
    oil: _Oil = 0
    """What a hero's lamp gains by snuffing it, or gives to light it."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        tiles = catalog.all(Tile)
        for owner in (tile for tile in tiles.values() if tile.part(TileLamp) is self):
            for key in ("lit", "out", "broken"):
                if (id := getattr(self, key)) and tiles[id].is_safe != owner.is_safe:
                    yield (key,), f'"{id}" and "{owner.id}" must both be safe to walk on, or neither'


class FixtureLamp(KindPart):
    """Lets a fixture be lit, snuffed or broken. Give `out` to one that is alight, and `lit` to one that is not."""

    key = "lamp"
    lit: _FixtureId | None = None
    """What it becomes when it is lit."""
    out: _FixtureId | None = None
    """What it becomes when it is snuffed."""
    broken: _FixtureId | None = None
    """What it becomes when it is broken. One that was alight spills fire."""
    oil: _Oil = 0
    """What a hero's lamp gains by snuffing it, or gives to light it."""


def outcome_of(part: TileLamp | FixtureLamp, deed: LampDeed) -> str | None:
    """Return the id of what a deed makes of a lamp, or None if it can't be done to it."""
    return {"light": part.lit, "snuff": part.out, "break": part.broken}[deed]


@command(name="mud.tend_lamp")
class TendLamp(Command):
    """The command to light, snuff or break a lamp in the next cell."""

    cell: Spot
    deed: LampDeed


@event(name="lamp_changed")
class LampChanged(ObservableEvent):
    """A standing lamp was lit, snuffed or broken. `actor` did it by hand, or is NOBODY."""

    actor: Entity
    deed: LampDeed
    name: str
    at: Cell

    def wording(self) -> str:
        if self.actor:
            return f"$actor [{self.deed}|{self.deed}s] the $name."
        return {"light": "The $name catches.", "snuff": "The $name goes out.", "break": "The $name breaks."}[self.deed]


class _Lamp(NamedTuple):
    cell: Cell
    name: str
    part: TileLamp | FixtureLamp
    fixture: Entity = NOBODY


def _lamp_at(zone: Zone, cell: Cell) -> _Lamp | None:
    if not zone.ground.paths.contains(cell):
        return None
    for entity in entities_at(zone, cell):
        if (kind := kind_of(zone, entity)) and (part := kind.part(FixtureLamp)):
            return _Lamp(cell, kind.name, part, entity)
    tile = zone.ground.tile(cell)
    return _Lamp(cell, tile.name, on_tile) if (on_tile := tile.part(TileLamp)) else None


def _change(
    zone: Zone, lamp: _Lamp, deed: LampDeed, maker: Maker, *, by: Entity = NOBODY, spill: Cell | None = None
) -> None:
    """Do a deed to a lamp, if it can be done. A broken one spills fire round `spill`, or else round itself."""
    if not (outcome := outcome_of(lamp.part, deed)):
        return
    report(zone, LampChanged(by, deed, lamp.name, lamp.cell))  # First, while it can be seen by its own light.
    if lamp.fixture:
        zone.set(lamp.fixture, replace(zone.need(lamp.fixture, Identity), kind=outcome))
    else:
        change_tile(zone, lamp.cell, outcome)
    if deed == "break" and lamp.part.out:
        paths, side = zone.ground.paths, spill or lamp.cell
        beside = (cell for step in disc(1) if paths.is_open(cell := add(lamp.cell, step)))
        cells = [cell for cell in beside if zone.ground.sight_lines.sees(side, cell, 3)]
        kindle(zone, [cell for cell in cells if not by or cell != side], DEFAULTS.flame, maker, SPILL_TURNS)


def _tend(zone: Zone, hero: Entity, order: TendLamp) -> None:
    here, rules = zone.need(hero, Position).cell, lamp_rules(zone)
    if steps_between(here, order.cell) > 1 or not (lamp := _lamp_at(zone, order.cell)):
        raise Refusal(f"There is nothing within reach to {order.deed}.")
    if zone.place.safe:
        raise Refusal(f"The {lamp.name} is somebody else's business.")
    if not outcome_of(lamp.part, order.deed):
        raise Refusal(f"You can't {order.deed} the {lamp.name}.")
    if order.deed == "light" and rules and oil_left(zone, hero) < lamp.part.oil:
        raise Refusal(f"You have too little {rules.fuel} to spare.")
    spend(zone, hero)
    _change(zone, lamp, order.deed, maker_of(zone, hero), by=hero, spill=here)
    change_oil(zone, hero, {"light": -lamp.part.oil, "snuff": lamp.part.oil, "break": 0}[order.deed])


def _walk_into_lamp(zone: Zone, cell: Cell) -> Command | None:
    lamp = _lamp_at(zone, cell)
    if zone.place.safe or not lamp or not (lamp.part.out or lamp.part.lit):
        return None
    return TendLamp(cell, "snuff" if lamp.part.out else "light")


def _break_by_missile(zone: Zone, landed: Landed) -> None:
    """Break the lamp on which a bolt has landed, or the one on the wall at which it was aimed."""
    aimed = zone.get(landed.thing, AimedAtWall)
    reached_wall = aimed and steps_between(landed.at, aimed.cell) <= 1 and not body_at(zone, landed.at)
    if lamp := _lamp_at(zone, aimed.cell if aimed and reached_wall else landed.at):
        _change(zone, lamp, "break", landed.maker, spill=landed.at)


class Snuff(Effect):
    """An effect that puts out the standing lamps and the flares around a cell. Heroes' own lamps burn on."""

    key = "snuff"
    reach = "once"
    radius: Annotated[int, Field(ge=0, le=12)] = 3
    """How far it reaches."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        if zone.place.safe:
            return
        for cell in zone.ground.sight_lines.sight(impact.cell, self.radius).cells():
            if lamp := _lamp_at(zone, cell):
                _change(zone, lamp, "snuff", impact.maker)
        set_flares(zone, (flare for flare in flares_in(zone) if not within(impact.cell, flare.cell, self.radius)))

    def describe(self, catalog: Catalog) -> str:
        return f"puts out lights within {self.radius} cells"


def register(registry: Registry) -> None:
    registry.strategy(TilePart, TileLamp)
    registry.strategy(KindPart, FixtureLamp)
    registry.strategy(Effect, Snuff)
    registry.command(TendLamp, _tend)
    registry.hook(WALK_INTO_WALL, _walk_into_lamp)
    registry.on(Landed, _break_by_missile, -10)
