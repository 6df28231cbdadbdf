"""What a hero remembers of the ground and of the things on it. The memory travels with the hero."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from mud.core.component import NOBODY, Count, Entity, Word, component
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.grid.blocks import SpatialIndex
from mud.grid.geometry import Cell
from mud.grid.sight import Mask, Sight
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.kinds import Identity, Kind, KindId
from mud.rules.perception.light import LightIndex
from mud.rules.perception.sight import Hidden, concealed, sight_of, viewers_in_dark, watch_sight
from mud.rules.save_hooks import FIND_DAMAGE, IS_DISPOSABLE, REQUIRED_OF_HEROES, SavedEntity
from mud.rules.space import Position, Spot, entities_at
from mud.rules.tiles import Terrain
from mud.rules.zone import Zone

MAX_PAGES = 32  # Floors remembered besides this one. The longest unvisited is forgotten first.
MAX_PILE = 30  # The stacks that one cell takes. Of a higher pile, as an old save may hold, a hero notices this many.
FLEETING = "fleeting"  # The tag of things that are not worth remembering.

RESERVED_FOR_OTHERS: Hook[Callable[[Zone, Entity, Entity], bool]] = Hook(
    "whether (hero, thing) is there only for other heroes"
)


@component(name="memory")
class MapMemory:
    """The tiles that a hero remembers of one zone."""

    zone: Entity
    cells: bytes  # 0 where unseen, and otherwise the tile's index in the zone's palette plus one.


@component
class Sighting:
    """One thing, and where and how a hero last saw it."""

    entity: Entity
    kind: KindId
    cell: Spot
    name: Word = ""  # Its own name, if it has one.
    count: Count = 0  # Of a stack of items. It is 0 for other things, and in a save that did not record it.
    plus: Count = 0  # How often an item has been improved.
    spent: bool = False  # It was used up for everyone, as a pulled lever is.
    mark: Word = ""  # What showed of the mark on a piece of gear.


class VisibleDetail(NamedTuple):
    """A component that shows in how a thing looks, and the function that copies it into the thing's Sighting."""

    component: type
    note: Callable[[Sighting, Any], Sighting]


VISIBLE_DETAILS: Hook[VisibleDetail] = Hook("what heroes remember of a thing besides its kind and cell")


@component(name="sightings")
class Sightings:
    """The things that a hero remembers in one zone, in id order. Heroes and monsters are not remembered."""

    things: tuple[Sighting, ...] = ()


@component
class AtlasPage:
    """All that a hero remembers of one zone that it has left."""

    memory: MapMemory
    sightings: Sightings


@component(name="atlas")
class Atlas:
    """A hero's memories of other zones, with the one most recently left last."""

    pages: Annotated[tuple[AtlasPage, ...], Field(max_length=MAX_PAGES)] = ()


@event(name="discovered")
class Discovered:
    """A hero saw ground for the first time."""

    hero: Entity
    cells: int


@event(name="spotted")
class Spotted:
    """A hero saw a thing that it did not remember."""

    hero: Entity
    thing: Entity


class RememberedThings(NamedTuple):
    """One hero's `Sightings`, arranged so that a step need not go over them all. Don't change it."""

    by_cell: dict[Cell, list[Sighting]]
    by_kind: dict[str, list[Sighting]]


class _MemoryIndex:
    """An index of the things that can be remembered, and of what each hero has already taken in."""

    def __init__(self, zone: Zone) -> None:
        self._zone = zone
        self._details = zone.registry.answers(VISIBLE_DETAILS)
        self.things: dict[Entity, Sighting] = {}
        self.due: set[Entity] = set()  # The heroes who may have something new to take in.
        self.ground_seen: dict[Entity, tuple[Sight, int]] = {}  # What each last saw, with the ground's version.
        self.things_seen: dict[Entity, Sight] = {}  # What each last saw, unless a thing in it has changed since.
        self.ground_version = self.light_version = -1  # When heroes were last made due for a change to those.
        self.in_dark = viewers_in_dark(zone)
        self.stale_cells: dict[Entity, SpatialIndex[Cell]] = {}  # Where things have changed since each hero looked.
        self.remembered: dict[Entity, RememberedThings] = {}
        zone.entities.watch(Sightings, lambda hero, old, new: self.forget_hero(hero))
        zone.entities.watch(PlayerHero, lambda hero, old, new: self.forget_hero(hero))
        zone.entities.watch(Position, self._on_position, among=self.things)
        zone.entities.watch(Identity, self._on_identity)
        watch_sight(zone, self.due.add)
        zone.entities.watch(Hidden, self._on_hidden)
        zone.entities.watch(MapMemory, self._forget)
        for detail in self._details:
            zone.entities.watch(detail.component, self._on_detail)

    def _on_position(self, entity: Entity, old: Position | None, new: Position | None) -> None:
        if old is None or entity in self.things:
            self._reindex(entity)

    def _on_identity(self, entity: Entity, old: Identity | None, new: Identity | None) -> None:
        self._reindex(entity)

    def _on_detail(self, entity: Entity, old: object, new: object) -> None:
        if entity in self.things:
            self._reindex(entity)

    def _reindex(self, entity: Entity) -> None:
        identity, position = self._zone.get(entity, Identity), self._zone.get(entity, Position)
        kind = self._zone.catalog.get(Kind, identity.kind) if identity else None
        if old := self.things.pop(entity, None):
            self._mark_stale(old.cell)
        if kind and position and not kind.fights and FLEETING not in kind.tags:
            self.things[entity] = self._sighting_of(entity, position.cell)
            self._mark_stale(position.cell)

    def _sighting_of(self, entity: Entity, cell: Cell) -> Sighting:
        identity = self._zone.need(entity, Identity)
        sighting = Sighting(entity, identity.kind, cell, identity.name)
        for detail in self._details:
            if (value := self._zone.get(entity, detail.component)) is not None:
                sighting = detail.note(sighting, value)
        return sighting

    def _mark_stale(self, cell: Cell) -> None:
        for hero, cells in self.stale_cells.items():
            cells.put(cell, cell)
            if hero in self.things_seen and cell in self.things_seen[hero]:
                del self.things_seen[hero]
                self.due.add(hero)

    def forget_hero(self, hero: Entity) -> None:
        self.due.add(hero)
        for cache in (self.ground_seen, self.things_seen, self.stale_cells, self.remembered):
            cache.pop(hero, None)

    def _on_hidden(self, entity: Entity, old: object, new: object) -> None:
        if thing := self.things.get(entity):
            self._mark_stale(thing.cell)

    def _forget(self, entity: Entity, old: object, new: object) -> None:
        self.due.add(entity)
        self.ground_seen.pop(entity, None)


def remembered_tiles(zone: Zone, hero: Entity) -> NDArray[np.uint8]:
    """Return a read-only grid, indexed [y, x]: 0 where unseen, or else 1 + an index into `zone.ground.tiles`."""
    return np.frombuffer(zone.need(hero, MapMemory).cells, np.uint8).reshape(zone.ground.cells.shape)


def remembered_things(zone: Zone, hero: Entity) -> RememberedThings:
    """Return the things on a hero's map, by cell and by kind."""
    cache = zone.cache(_MemoryIndex).remembered
    if hero not in cache:
        cache[hero] = remembered = RememberedThings({}, {})
        for thing in zone.need(hero, Sightings).things:
            remembered.by_cell.setdefault(thing.cell, []).append(thing)
            remembered.by_kind.setdefault(thing.kind, []).append(thing)
    return cache[hero]


def remembers(zone: Zone, hero: Entity, thing: Entity) -> bool:
    """Return whether a thing is on a hero's map."""
    return any(each.entity == thing for each in zone.need(hero, Sightings).things)


def _is_item(zone: Zone, thing: Sighting) -> bool:
    return zone.catalog.get(Kind, thing.kind).section == "item"


def _set_sightings(zone: Zone, hero: Entity, known: dict[Entity, Sighting]) -> None:
    """Store what a hero knows of, with no more than `MAX_PILE` items for any cell."""
    piles: Counter[Cell] = Counter()
    kept = []
    for _, thing in sorted(known.items()):
        if _is_item(zone, thing):
            piles[thing.cell] += 1
            if piles[thing.cell] > MAX_PILE:
                continue
        kept.append(thing)
    if (sightings := Sightings(tuple(kept))) != zone.need(hero, Sightings):
        zone.set(hero, sightings)


def reveal(zone: Zone, hero: Entity, where: Mask) -> None:
    """Put cells on a hero's map, whether or not it has seen them."""
    zone.set(hero, MapMemory(zone.id, np.where(where, zone.ground.cells + 1, remembered_tiles(zone, hero)).tobytes()))


def remember_things(zone: Zone, hero: Entity, things: list[Entity]) -> None:
    """Put things on a hero's map, whether or not it has seen them."""
    known = {thing.entity: thing for thing in zone.need(hero, Sightings).things}
    memorable = zone.cache(_MemoryIndex).things
    known |= {
        thing: memorable[thing]
        for thing in things
        if thing in memorable and not _is_reserved_for_others(zone, hero, thing)
    }
    _set_sightings(zone, hero, known)


def forget_thing(zone: Zone, hero: Entity, thing: Entity) -> None:
    """Take a thing off a hero's map."""
    zone.set(hero, Sightings(tuple(each for each in zone.need(hero, Sightings).things if each.entity != thing)))


def recheck_things(zone: Zone, hero: Entity) -> None:
    """Have a hero look at every thing afresh. Call it when a `RESERVED_FOR_OTHERS` answer may have changed."""
    zone.cache(_MemoryIndex).forget_hero(hero)


def _is_reserved_for_others(zone: Zone, hero: Entity, thing: Entity) -> bool:
    return zone.place.shared and any(answer(zone, hero, thing) for answer in zone.registry.answers(RESERVED_FOR_OTHERS))


def switch_map(zone: Zone, hero: Entity) -> None:
    """Put the last zone's map into the atlas of a hero who has just arrived, and take out this zone's."""
    pages = list((zone.get(hero, Atlas) or Atlas()).pages)
    if memory := zone.get(hero, MapMemory):
        pages.append(AtlasPage(memory, zone.need(hero, Sightings)))
    page = next((page for page in pages if page.memory.zone == zone.id), None)
    zone.set(hero, Atlas(tuple([other for other in pages if other is not page][-MAX_PAGES:])))
    if page and not _fits(page.memory, zone.ground.cells.size, len(zone.ground.tiles)):  # It was redrawn meanwhile.
        page = None
    zone.set(hero, page.memory if page else MapMemory(zone.id, bytes(zone.ground.cells.size)))
    zone.set(hero, page.sightings if page else Sightings())
    reveal_if_safe(zone, hero)


def _fits(memory: MapMemory, cells: int, tiles: int) -> bool:
    return len(memory.cells) == cells and not memory.cells.translate(None, delete=bytes(range(tiles + 1)))


def reveal_if_safe(zone: Zone, hero: Entity) -> None:
    """If this is a safe place, put all its ground and everything unhidden on the hero's map."""
    if zone.place.safe:
        reveal(zone, hero, np.ones(zone.ground.cells.shape, bool))
        there = zone.cache(_MemoryIndex).things
        _set_sightings(zone, hero, {t.entity: t for t in zone.need(hero, Sightings).things if t.entity in there})
        remember_things(zone, hero, [thing for thing in there if not zone.has(thing, Hidden)])


def update_memory(zone: Zone, only: Entity = NOBODY) -> None:
    """Bring each hero's memory up to date with what it sees, or `only` one hero's."""
    index = zone.cache(_MemoryIndex)
    if index.ground_version != zone.ground.version:
        index.ground_version = zone.ground.version
        index.due.update(heroes(zone))
    if index.in_dark and index.light_version != (version := zone.cache(LightIndex).refresh().version):
        index.light_version = version
        index.due.update(index.in_dark)
    if only:
        if only in index.due:
            _look(zone, only, index)
    elif index.due:
        for hero in sorted(index.due.intersection(heroes(zone))):
            _look(zone, hero, index)
        index.due.clear()
    if zone.events.pending:
        zone.events.drain()


def _look(zone: Zone, hero: Entity, index: _MemoryIndex) -> None:
    sight = sight_of(zone, hero)
    if index.ground_seen.get(hero) != (view := (sight, zone.ground.version)):
        _remember_ground(zone, hero, sight)
    if index.things_seen.get(hero) is not sight:
        _remember_things_in_sight(zone, hero, sight, index)
    index.ground_seen[hero], index.things_seen[hero] = view, sight
    index.due.discard(hero)


def _remember_ground(zone: Zone, hero: Entity, sight: Sight) -> None:
    memory = remembered_tiles(zone, hero)
    old = memory[sight.window]
    new = np.where(sight.mask, zone.ground.cells[sight.window] + 1, old)
    if (new_bytes := new.tobytes()) != (old_bytes := old.tobytes()):
        memory = memory.copy()
        memory[sight.window] = new
        zone.set(hero, MapMemory(zone.id, memory.tobytes()))
        if fresh := old_bytes.count(0) - new_bytes.count(0):
            zone.emit(Discovered(hero, fresh))


def _remember_things_in_sight(zone: Zone, hero: Entity, sight: Sight, index: _MemoryIndex) -> None:
    """Update the hero's `Sightings` for the stale cells in sight. What lies as it was last seen costs nothing."""
    stale = index.stale_cells.get(hero)
    if stale is None:
        stale = SpatialIndex()
        for thing in (*zone.need(hero, Sightings).things, *index.things.values()):
            stale.put(thing.cell, thing.cell)
    if sight.shows_any(near := stale.within(sight.blocks)):
        seen, old = set(sight.visible_cells(near)), zone.need(hero, Sightings).things
        known = {thing.entity: thing for thing in old if thing.cell not in seen}
        there = [entity for cell in seen for entity in entities_at(zone, cell) if entity in index.things]
        for entity in there:
            if not concealed(zone, hero, entity) and not _is_reserved_for_others(zone, hero, entity):
                known[entity] = index.things[entity]
        _set_sightings(zone, hero, known)
        known_before = {thing.entity for thing in old}
        for thing in zone.need(hero, Sightings).things:
            if thing.entity not in known_before:
                zone.emit(Spotted(hero, thing.entity))
        for cell in seen:
            stale.discard(cell)
    index.stale_cells[hero] = stale


def _find_damage(saved: SavedEntity, holder: SavedEntity | None, terrain: Terrain | None) -> str | None:
    memory = saved.get(MapMemory)
    if memory and terrain and not _fits(memory, len(terrain.cells), len(terrain.palette)):
        return "memory.cells does not fit the map"
    return None


def register(registry: Registry) -> None:
    registry.component(MapMemory, Sightings, Atlas)
    registry.hook(REQUIRED_OF_HEROES, MapMemory)
    registry.hook(REQUIRED_OF_HEROES, Sightings)
    registry.hook(FIND_DAMAGE, _find_damage)
    registry.hook(IS_DISPOSABLE, lambda owner, component, loss: isinstance(loss.value, Sighting))
