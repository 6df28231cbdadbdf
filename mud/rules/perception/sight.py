"""Who sees what, and how it looks to them. If A's cell is seen from B's, B's is seen from A's."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mud.core.component import Entity, component
from mud.core.registry import Hook, Registry
from mud.grid.geometry import Cell
from mud.grid.sight import MAX_SIGHT, Sight
from mud.rules.kinds import Identity, Kind, KindPart, ValuePart
from mud.rules.sides import side_of
from mud.rules.space import Position
from mud.rules.stats import Modifiers, stat
from mud.rules.zone import Zone


class Look(NamedTuple):
    name: str
    proper: bool  # Takes no article.
    glyph: str
    symbol: str
    colour: str
    description: str


class Overlay(NamedTuple):
    """Something drawn over the ground that is not an entity of a kind: a flame, a gas, a bolt in flight."""

    cell: Cell
    name: str
    glyph: str
    symbol: str
    colour: str
    background: str | None = None
    description: str = ""


DISGUISE: Hook[Callable[[Zone, Entity, Entity, Kind, Look], Look]] = Hook("how (viewer, entity) differs from its kind")
OVERLAYS: Hook[Callable[[Zone], Iterable[Overlay]]] = Hook("what is drawn over the ground, seen or not")


@component(name="hidden")
class Hidden:
    """Unseen, except by its own side."""


class HiddenPart(ValuePart):
    """Starts unseen."""

    key = "hidden"
    value: bool

    def attach(self, zone: Zone, entity: Entity) -> None:
        if self.value:
            zone.set(entity, Hidden())


class _Views:
    """Each viewer's field of view, until it moves, its stats change or the ground does. Every deed asks for them."""

    def __init__(self, zone: Zone) -> None:
        self.sights: dict[Entity, Sight] = {}
        self.optics = zone.ground.optics
        for kind in (Position, Modifiers, Identity):
            zone.entities.watch(kind, self._forget)

    def _forget(self, entity: Entity, old: object, new: object) -> None:
        self.sights.pop(entity, None)


def sight_of(zone: Zone, viewer: Entity) -> Sight:
    views = zone.cache(_Views)
    if views.optics is not zone.ground.optics:
        views.optics, views.sights = zone.ground.optics, {}
    if viewer not in views.sights:
        radius = MAX_SIGHT if zone.place.safe else min(stat(zone, viewer, "sight"), MAX_SIGHT)
        views.sights[viewer] = views.optics.sight(zone.need(viewer, Position).cell, radius)
    return views.sights[viewer]


def concealed(zone: Zone, viewer: Entity, entity: Entity) -> bool:
    return zone.has(entity, Hidden) and side_of(zone, entity) != side_of(zone, viewer)


def sees(zone: Zone, viewer: Entity, entity: Entity) -> bool:
    position = zone.get(entity, Position)
    return position is not None and position.cell in sight_of(zone, viewer) and not concealed(zone, viewer, entity)


def look_of(zone: Zone, viewer: Entity, entity: Entity, kind_id: str | None = None) -> Look:
    """`kind_id` is for a remembered thing, which may no longer exist."""
    identity = zone.get(entity, Identity)
    if kind_id is None and identity is None:
        return Look("something", True, "?", "?", "#d0d0d0", "")
    kind = zone.catalog.get(Kind, kind_id or zone.need(entity, Identity).kind)
    name = identity.name if identity else ""
    symbol = kind.symbol or kind.glyph
    look = Look(name or kind.name, kind.proper or bool(name), kind.glyph, symbol, kind.colour, kind.description)
    for disguise in zone.registry.answers(DISGUISE):
        look = disguise(zone, viewer, entity, kind, look)
    return look


def register(registry: Registry) -> None:
    registry.component(Hidden)
    registry.strategy(KindPart, HiddenPart)
