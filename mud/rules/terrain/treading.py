"""What the ground does to those who walk on it: foliage is trampled, water wets, a chasm drops them."""

from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Duration
from mud.core.component import NOBODY, Entity, component
from mud.core.events import event
from mud.core.registry import Registry
from mud.core.ticks import Tick
from mud.grid.geometry import Cell
from mud.rules.combat.health import alive
from mud.rules.effects.base import Effect, Impact, affect
from mud.rules.effects.chains import spend_reaction
from mud.rules.effects.motion import displace
from mud.rules.followers import Follower
from mud.rules.heroes import PlayerHero
from mud.rules.items.handling import Dropped
from mud.rules.items.piles import put_down
from mud.rules.items.stacks import Claim, items_in
from mud.rules.movement.travel import Destination, depart, is_bound_to_floor
from mud.rules.movement.ways import STAIRS_BARRED, way_at
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.sides import Maker
from mud.rules.space import Moved, TileChanged, cell_of, entities_at, nearest_free
from mud.rules.terrain.hazards import is_grounded
from mud.rules.terrain.reshaping import reshape
from mud.rules.tiles import TileId, TilePart
from mud.rules.turns import Ready, spend
from mud.rules.zone import Address, Zone


class Tread(TilePart):
    """The part that makes a tile act on a creature that steps on it, unless that is tagged "flying"."""

    key = "tread"
    effects: tuple[Effect, ...] = ()
    """Applied to that creature."""
    every: Annotated[Duration, Field(ge=1)] | None = None
    """How often the effects are applied again to one who stays."""
    becomes: TileId | None = None
    """What it is trampled into."""


@component(name="wading")
class Wading:
    """The time at which the tile that a creature stands on next applies its effects."""

    again: Tick


@event(name="fell")
class Fell(ObservableEvent):
    """A creature fell into a chasm, or caught the edge."""

    target: Entity
    caught_hold: bool

    def wording(self) -> str:
        if self.caught_hold:
            return "$target [catch|catches] the brink and [climb|climbs] back."
        return "$target [fall|falls] into the dark."

    def tone(self, hero: Entity) -> Tone:
        return "bad" if hero == self.target else "plain"


@event(name="thudded")
class FellFromAbove(ObservableEvent):
    """A monster that fell from the floor above has landed."""

    words = "$actor [drop|drops] from above."
    actor: Entity

    def tone(self, hero: Entity) -> Tone:
        return "warning"


@event(name="plunge")
class MonsterFalling:
    """A message to the Simulation: a monster is on its way to the floor below."""

    scope: str
    monster: Entity
    cell: Cell


class Fall(Effect):
    """An effect that drops a creature one floor. No hero falls past a boss, and no boss or quest target falls."""

    key = "fall"

    def apply(self, zone: Zone, impact: Impact) -> None:
        faller, here = impact.target, zone.place
        if here.safe or not zone.has(faller, Ready):
            return
        below = floor_below(zone)
        falls = below is not None and not _cannot_fall(zone, faller)
        report(zone, Fell(faller, caught_hold=not falls))
        # What the faller leaves behind must lie where it can be picked up.
        if brink := nearest_free(zone, impact.cell, faller):
            displace(zone, faller, brink, impact.maker.entity)
        if below and falls and zone.has(faller, PlayerHero):
            depart(zone, faller, Destination(below))
        elif falls:
            for item in items_in(zone, faller):
                report(zone, Dropped(faller, item))
                put_down(zone, item, impact.cell, claim.hero if (claim := zone.get(item, Claim)) else NOBODY)
            spend(zone, faller)
            zone.outbox.append(MonsterFalling(zone.scope, faller, impact.cell))

    def describe(self, catalog: Catalog) -> str:
        return "drops to the floor below"


def floor_below(zone: Zone) -> Address | None:
    """Return the next floor of the same area, if stairs lead down to one."""
    way = way_at(zone, zone.place.goal)
    return way.destination.address if way and way.onward and not way.end else None


def _cannot_fall(zone: Zone, faller: Entity) -> bool:
    if zone.has(faller, PlayerHero):
        return any(barred(zone, faller) for barred in zone.registry.answers(STAIRS_BARRED))
    return is_bound_to_floor(zone, faller) or zone.has(faller, Follower)


def _apply_tread(zone: Zone, entity: Entity, *, trample: bool = False) -> None:
    """Apply the `tread` effects of the tile under a creature, and schedule their next repeat."""
    zone.remove(entity, Wading)
    cell = cell_of(zone, entity)
    if cell is None:
        return
    tile = zone.ground.tile(cell)
    if not (tread := tile.part(Tread)):
        return
    if not zone.has(entity, Ready) or not is_grounded(zone, entity) or not alive(zone, entity):
        return
    if tread.every:
        zone.set(entity, Wading(zone.now + tread.every))
    if trample and tread.becomes:
        reshape(zone, cell, tread.becomes)
    affect(zone, tread.effects, Maker(name=f"the {tile.name}"), entity, lingering=True)


def _on_moved(zone: Zone, moved: Moved) -> None:
    affected = Tread.key in zone.ground.tile(moved.cell).parts or zone.has(moved.entity, Wading)
    if affected and cell_of(zone, moved.entity) == moved.cell and spend_reaction(zone, moved.entity):
        # A creature that is spawned in foliage does not trample it, and so starts hidden.
        _apply_tread(zone, moved.entity, trample=moved.origin is not None)


def _on_tile_changed(zone: Zone, change: TileChanged) -> None:
    for entity in entities_at(zone, change.cell):
        _apply_tread(zone, entity)


def register(registry: Registry) -> None:
    registry.component(Wading)
    registry.strategy(TilePart, Tread)
    registry.strategy(Effect, Fall)
    registry.on(Moved, _on_moved)
    registry.on(TileChanged, _on_tile_changed)
    registry.timer(Wading, lambda wading: wading.again, _apply_tread, 30)
