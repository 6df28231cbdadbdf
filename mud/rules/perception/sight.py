"""Who sees what, and how it looks to them. Sight is symmetric: if cell A is seen from B, then B is seen from A."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mud.core.component import Entity, component
from mud.core.registry import Hook, Registry
from mud.grid.geometry import Cell
from mud.grid.sight import MAX_SIGHT, Sight
from mud.rules.kinds import Identity, Kind, KindPart, ValuePart
from mud.rules.roles import STATS
from mud.rules.sides import side_of
from mud.rules.space import Position
from mud.rules.stats import Modifiers, stat
from mud.rules.zone import Zone


class Look(NamedTuple):
    """The name and appearance of an entity, as one viewer knows it."""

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
    """The mark of an entity that only its own side can see."""


@component(name="mud.unseen")
class Unseen:
    """The mark of a builder's hero who is `Hidden` from its own side too."""


class HiddenPart(ValuePart):
    """Whether it starts out unseen."""

    key = "hidden"
    value: bool

    def attach(self, zone: Zone, entity: Entity) -> None:
        if self.value:
            zone.set(entity, Hidden())


class _SightCache:
    """A cache of each viewer's field of view, kept until it moves, or its stats or the ground change."""

    def __init__(self, zone: Zone) -> None:
        self.sights: dict[Entity, Sight] = {}
        self.sight_lines = zone.ground.sight_lines
        for kind in (Position, Modifiers, Identity):
            zone.entities.watch(kind, self._forget)

    def _forget(self, entity: Entity, old: object, new: object) -> None:
        self.sights.pop(entity, None)


def sight_of(zone: Zone, viewer: Entity) -> Sight:
    """Return the cells that an entity on the map can see."""
    cache = zone.cache(_SightCache)
    if cache.sight_lines is not zone.ground.sight_lines:
        cache.sight_lines, cache.sights = zone.ground.sight_lines, {}
    if viewer not in cache.sights:
        radius = MAX_SIGHT if zone.place.safe else min(stat(zone, viewer, STATS.sight), MAX_SIGHT)
        cache.sights[viewer] = cache.sight_lines.sight(zone.need(viewer, Position).cell, radius)
    return cache.sights[viewer]


def concealed(zone: Zone, viewer: Entity, entity: Entity) -> bool:
    """Return whether `entity` is hidden from `viewer`, wherever the two stand."""
    if not zone.has(entity, Hidden):
        return False
    return side_of(zone, entity) != side_of(zone, viewer) or (viewer != entity and zone.has(entity, Unseen))


def sees(zone: Zone, viewer: Entity, entity: Entity) -> bool:
    """Return whether `entity` is in the viewer's field of view, and is not hidden from it."""
    position = zone.get(entity, Position)
    return position is not None and position.cell in sight_of(zone, viewer) and not concealed(zone, viewer, entity)


def look_of(zone: Zone, viewer: Entity, entity: Entity, kind_id: str | None = None) -> Look:
    """Return how an entity looks to `viewer`. Give `kind_id` for a remembered thing, which may have ceased to exist."""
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
    registry.component(Hidden, Unseen)
    registry.strategy(KindPart, HiddenPart)
