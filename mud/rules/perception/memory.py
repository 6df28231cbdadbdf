"""What a hero remembers of the ground and the things on it. It travels with the hero."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from mud.core.component import NOBODY, Entity, component
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.grid.sight import Mask, Sight
from mud.rules.heroes import heroes
from mud.rules.kinds import Identity, Kind, KindId
from mud.rules.perception.sight import Hidden, concealed, sight_of
from mud.rules.save_hooks import FIND_DAMAGE, IS_DISPOSABLE, REQUIRED_OF_HEROES, SavedEntity
from mud.rules.space import Position, Spot
from mud.rules.tiles import Terrain
from mud.rules.zone import Zone

MAX_PAGES = 32  # Floors remembered besides this one. The longest unvisited is forgotten first.
FLEETING = "fleeting"  # The tag of things that are not worth remembering.

RESERVED_FOR_OTHERS: Hook[Callable[[Zone, Entity, Entity], bool]] = Hook(
    "whether (hero, thing) is there only for other heroes"
)


@component(name="memory")
class MapMemory:
    zone: Entity
    cells: bytes  # 0 where unseen, and otherwise the tile's index in the zone's palette plus one.


@component
class Sighting:
    entity: Entity
    kind: KindId
    cell: Spot


@component(name="sightings")
class Sightings:
    things: tuple[Sighting, ...] = ()


@component
class AtlasPage:
    memory: MapMemory
    sightings: Sightings


@component(name="atlas")
class Atlas:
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


class _Eyes:
    """The things that stay put, and what each hero last took in, so that an unchanged view is not gone over again."""

    def __init__(self, zone: Zone) -> None:
        self._zone = zone
        self.things: dict[Entity, Sighting] = {}
        self.version = 0
        self.taken_in: dict[Entity, tuple[Sight, int, int]] = {}
        zone.entities.watch(Position, self._moved)
        zone.entities.watch(Identity, self._renamed)
        zone.entities.watch(Hidden, self._revealed)
        zone.entities.watch(MapMemory, self._forget)

    def _moved(self, entity: Entity, old: Position | None, new: Position | None) -> None:
        if old is None or entity in self.things:
            self._note(entity)

    def _renamed(self, entity: Entity, old: Identity | None, new: Identity | None) -> None:
        self._note(entity)

    def _note(self, entity: Entity) -> None:
        identity, position = self._zone.get(entity, Identity), self._zone.get(entity, Position)
        kind = self._zone.catalog.get(Kind, identity.kind) if identity else None
        if kind and position and not kind.acts and FLEETING not in kind.tags:
            self.things[entity] = Sighting(entity, kind.id, position.cell)
            self.version += 1
        elif self.things.pop(entity, None):
            self.version += 1

    def _revealed(self, entity: Entity, old: object, new: object) -> None:
        self.version += 1

    def _forget(self, entity: Entity, old: object, new: object) -> None:
        self.taken_in.pop(entity, None)


def remembered_tiles(zone: Zone, hero: Entity) -> NDArray[np.uint8]:
    """Read-only, indexed [y, x]: 0 where unseen, and otherwise an index into `zone.ground.tiles` plus one."""
    return np.frombuffer(zone.need(hero, MapMemory).cells, np.uint8).reshape(zone.ground.cells.shape)


def reveal(zone: Zone, hero: Entity, where: Mask) -> None:
    """Maps cells that the hero has not been to."""
    zone.set(hero, MapMemory(zone.id, np.where(where, zone.ground.cells + 1, remembered_tiles(zone, hero)).tobytes()))


def remember_things(zone: Zone, hero: Entity, things: list[Entity]) -> None:
    """Puts things on the hero's map, wherever they are."""
    known = {thing.entity: thing for thing in zone.need(hero, Sightings).things}
    still = zone.cache(_Eyes).things
    known |= {thing: still[thing] for thing in things if thing in still and not _overlooked(zone, hero, thing)}
    zone.set(hero, Sightings(tuple(known[entity] for entity in sorted(known))))


def forget_thing(zone: Zone, hero: Entity, thing: Entity) -> None:
    zone.set(hero, Sightings(tuple(each for each in zone.need(hero, Sightings).things if each.entity != thing)))


def _overlooked(zone: Zone, hero: Entity, thing: Entity) -> bool:
    return zone.place.shared and any(answer(zone, hero, thing) for answer in zone.registry.answers(RESERVED_FOR_OTHERS))


def switch_map(zone: Zone, hero: Entity) -> None:
    """For a hero who has just arrived: puts away the last zone's map, and takes out this one's."""
    pages = list((zone.get(hero, Atlas) or Atlas()).pages)
    if memory := zone.get(hero, MapMemory):
        pages.append(AtlasPage(memory, zone.need(hero, Sightings)))
    page = next((page for page in pages if page.memory.zone == zone.id), None)
    zone.set(hero, Atlas(tuple([other for other in pages if other is not page][-MAX_PAGES:])))
    zone.set(hero, page.memory if page else MapMemory(zone.id, bytes(zone.ground.cells.size)))
    zone.set(hero, page.sightings if page else Sightings())
    reveal_town(zone, hero)


def reveal_town(zone: Zone, hero: Entity) -> None:
    """In a safe place, a hero knows where everything is."""
    if zone.place.safe:
        reveal(zone, hero, np.ones(zone.ground.cells.shape, bool))
        remember_things(zone, hero, [thing for thing in zone.cache(_Eyes).things if not zone.has(thing, Hidden)])


def update_memory(zone: Zone, only: Entity = NOBODY) -> None:
    """Brings every hero's memory, or only one's, up to date with what it sees."""
    eyes = zone.cache(_Eyes)
    for hero in [only] if only else heroes(zone):
        sight = sight_of(zone, hero)
        view = (sight, zone.ground.version, eyes.version)
        if (before := eyes.taken_in.get(hero)) != view:
            if before is None or before[:2] != view[:2]:
                _remember_ground(zone, hero, sight)
            _remember_things(zone, hero, sight, eyes.things)
            eyes.taken_in[hero] = view
    zone.events.drain()


def _remember_ground(zone: Zone, hero: Entity, sight: Sight) -> None:
    memory = remembered_tiles(zone, hero)
    old = memory[sight.window]
    new = np.where(sight.mask, zone.ground.cells[sight.window] + 1, old)
    if new.tobytes() != old.tobytes():
        memory = memory.copy()
        memory[sight.window] = new
        zone.set(hero, MapMemory(zone.id, memory.tobytes()))
        if fresh := int(np.count_nonzero(new) - np.count_nonzero(old)):
            zone.emit(Discovered(hero, fresh))


def _remember_things(zone: Zone, hero: Entity, sight: Sight, things: dict[Entity, Sighting]) -> None:
    old = zone.need(hero, Sightings).things
    seen = set(sight.visible_cells([thing.cell for thing in (*old, *things.values())]))
    known = {thing.entity: thing for thing in old if thing.cell not in seen}
    for entity, thing in things.items():
        if thing.cell in seen and not concealed(zone, hero, entity) and not _overlooked(zone, hero, entity):
            known[entity] = thing
    new = tuple(known[entity] for entity in sorted(known))
    if new != old:
        zone.set(hero, Sightings(new))
        for entity in sorted(known.keys() - {thing.entity for thing in old}):
            zone.emit(Spotted(hero, entity))


def _find_damage(saved: SavedEntity, terrain: Terrain) -> str | None:
    memory = saved.get(MapMemory)
    if memory and (len(memory.cells) != len(terrain.cells) or max(memory.cells) > len(terrain.palette)):
        return "memory.cells does not fit the map"
    return None


def register(registry: Registry) -> None:
    registry.component(MapMemory, Sightings, Atlas)
    registry.hook(REQUIRED_OF_HEROES, MapMemory)
    registry.hook(REQUIRED_OF_HEROES, Sightings)
    registry.hook(FIND_DAMAGE, _find_damage)
    registry.hook(IS_DISPOSABLE, lambda owner, component, loss: isinstance(loss.value, Sighting))
