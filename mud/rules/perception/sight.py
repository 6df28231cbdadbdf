"""Who sees what, and how it looks to them.

Lines of sight are symmetric. But in a dark zone a hero sees only the cells on them that are lit, or that it can touch.
"""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from mud.core.component import Entity, component
from mud.core.registry import Hook, Registry
from mud.grid.geometry import Cell
from mud.grid.sight import MAX_SIGHT, Sight
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity, Kind, KindPart, ValuePart
from mud.rules.perception.lamps import lamp_reach, lighting_of, watch_lamps
from mud.rules.perception.light import Light, LightIndex, lights_near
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
    harmful: bool = True


class OverlaySource(NamedTuple):
    """A component that is drawn over the ground, and the function that gives all of a zone's overlays of that sort."""

    component: type
    overlays: Callable[[Zone], Iterable[Overlay]]
    moves: bool = False  # They change from tick to tick, and not only when one of the sources' components does.


class Disguise(NamedTuple):
    """One way in which an entity can look different from its kind."""

    suits: Callable[[Kind], object]  # Whether it could ever apply to an entity of this kind.
    apply: Callable[[Zone, Entity, Entity, Kind, Look], Look]  # Given the viewer, the entity, and its look so far.


DISGUISE: Hook[Disguise] = Hook("how an entity differs from its kind, to one viewer")
OVERLAYS: Hook[OverlaySource] = Hook("what is drawn over the ground, seen or not")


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


class _DarkSight(NamedTuple):
    """What a hero sees of a dark zone, and what that was worked out from."""

    sight: Sight
    lights: list[Light]
    version: int  # Of the LightIndex.


class _SightCache:
    """A cache of each viewer's field of view, kept until it moves, or its stats or the ground change."""

    def __init__(self, zone: Zone) -> None:
        self.fields: dict[Entity, Sight] = {}
        self.whole: dict[Entity, Sight] = {}  # For those who need no light but their own to see all of their field.
        self.in_dark: dict[Entity, _DarkSight] = {}
        self.sight_lines = zone.ground.sight_lines
        self.watchers: list[Callable[[Entity], object]] = []
        for kind in (Position, Modifiers, Identity):
            zone.entities.watch(kind, self._forget, among=self.fields)
        watch_lamps(zone, self._forget)

    def _forget(self, entity: Entity, old: object, new: object) -> None:
        if self.fields.pop(entity, None):  # The others are worked out from it.
            self.whole.pop(entity, None)
            self.in_dark.pop(entity, None)
            for watcher in self.watchers:
                watcher(entity)


def _fresh_cache(zone: Zone) -> _SightCache:
    cache = zone.cache(_SightCache)
    if cache.sight_lines is not zone.ground.sight_lines:
        cache.sight_lines = zone.ground.sight_lines
        for known in (cache.fields, cache.whole, cache.in_dark):
            known.clear()
    return cache


def watch_sight(zone: Zone, watcher: Callable[[Entity], object]) -> None:
    """Call `watcher(viewer)` when a change to the viewer itself outdates what `sight_of` last gave for it.

    Otherwise, that changes only with the ground's version or, for `viewers_in_dark`, with the lights.
    """
    zone.cache(_SightCache).watchers.append(watcher)


def viewers_in_dark(zone: Zone) -> Collection[Entity]:
    """Return the live set of the viewers whose last `sight_of` depended on the lights about them."""
    return zone.cache(_SightCache).in_dark


def _sight_radius(zone: Zone, viewer: Entity) -> int:
    return MAX_SIGHT if zone.place.safe else min(stat(zone, viewer, STATS.sight), MAX_SIGHT)


def field_of_view(zone: Zone, viewer: Entity) -> Sight:
    """Return the cells that an entity on the map would see if they were all lit."""
    cache = _fresh_cache(zone)
    if viewer not in cache.fields:
        cache.fields[viewer] = cache.sight_lines.sight(zone.need(viewer, Position).cell, _sight_radius(zone, viewer))
    return cache.fields[viewer]


def sight_of(zone: Zone, viewer: Entity) -> Sight:
    """Return the cells that an entity on the map can see. While they stay the same, so does the object."""
    cache = zone.cache(_SightCache)
    if cache.sight_lines is zone.ground.sight_lines and viewer in cache.whole:
        return cache.whole[viewer]
    if cache.sight_lines is not zone.ground.sight_lines:
        _fresh_cache(zone)
    if (old := cache.in_dark.get(viewer)) and old.version == zone.cache(LightIndex).refresh().version:
        return old.sight
    here, radius = zone.need(viewer, Position).cell, _sight_radius(zone, viewer)
    if not (field := cache.fields.get(viewer)):
        field = cache.fields[viewer] = cache.sight_lines.sight(here, radius)
    needs_light = zone.has(viewer, PlayerHero) and lighting_of(zone) != "lit"
    if not needs_light or (own := max(1, lamp_reach(zone, viewer), stat(zone, viewer, STATS.dark_sight))) >= radius:
        return cache.whole.setdefault(viewer, field)
    if not (unlit := field.bits & ~field.disc_bits(here, own)):
        return cache.whole.setdefault(viewer, field)
    lights = [light for light in lights_near(zone, here, radius) if unlit & field.disc_bits(light.cell, light.radius)]
    if old and old.lights == lights:
        sight = old.sight
    else:
        for light in lights:
            unlit &= ~field.bits_of(cache.sight_lines.sight(light.cell, light.radius))
        sight = field.without_bits(unlit)
    cache.in_dark[viewer] = _DarkSight(sight, lights, zone.cache(LightIndex).version)
    return sight


def concealed(zone: Zone, viewer: Entity, entity: Entity) -> bool:
    """Return whether `entity` is hidden from `viewer`, wherever the two stand."""
    if not zone.has(entity, Hidden):
        return False
    return side_of(zone, entity) != side_of(zone, viewer) or (viewer != entity and zone.has(entity, Unseen))


def sees(zone: Zone, viewer: Entity, entity: Entity) -> bool:
    """Return whether `entity` is in the viewer's field of view, and is not hidden from it."""
    position = zone.get(entity, Position)
    return position is not None and position.cell in sight_of(zone, viewer) and not concealed(zone, viewer, entity)


class _PlainLooks(dict[str, tuple[Kind, Look, list[Disguise]]]):
    """A cache of how each kind looks and what may change that, by its id. Every sentence and frame asks."""

    def __init__(self, zone: Zone) -> None:
        self._catalog, self._disguises = zone.catalog, zone.registry.answers(DISGUISE)

    def __missing__(self, id: str) -> tuple[Kind, Look, list[Disguise]]:
        kind = self._catalog.get(Kind, id)
        look = Look(kind.name, kind.proper, kind.glyph, kind.symbol or kind.glyph, kind.colour, kind.description)
        return self.setdefault(id, (kind, look, [each for each in self._disguises if each.suits(kind)]))


def look_of(zone: Zone, viewer: Entity, entity: Entity, kind_id: str | None = None) -> Look:
    """Return how an entity looks to `viewer`. Give `kind_id` for a remembered thing, which may have ceased to exist."""
    identity = zone.get(entity, Identity)
    if kind_id is None and identity is None:
        return Look("something", True, "?", "?", "#d0d0d0", "")
    kind, look, disguises = zone.cache(_PlainLooks)[kind_id or (identity.kind if identity else "")]
    if identity and identity.name:
        look = Look(identity.name, True, *look[2:])
    for disguise in disguises:
        look = disguise.apply(zone, viewer, entity, kind, look)
    return look


def register(registry: Registry) -> None:
    registry.component(Hidden, Unseen)
    registry.strategy(KindPart, HiddenPart)
