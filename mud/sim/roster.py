"""The state that spans zones, kept in the scope "world": the game's settings, its instances, and who is present."""

from dataclasses import replace
from typing import Any

from mud.core.component import NOBODY, Count, Entity, Word, component
from mud.core.entities import Entities
from mud.core.registry import Registry
from mud.rules.kinds import KindId
from mud.rules.movement.travel import Destination
from mud.rules.zone import WORLD_ID


@component(name="world")
class World:
    """The settings and counters of a whole game. It is on the entity `WORLD_ID`."""

    shared: bool  # It is a server's world, and not one local hero's.
    home: Destination | None = None  # Where new heroes start, if not at the game's start.
    casual: bool = False
    zones: Count = 0  # How many zones have been made: the last serial given out.
    counter: Count = WORLD_ID  # The last number given to an entity of the world, a party or a delve.
    closed: tuple[Word, ...] = ()  # Zones that kept failing.


@component(name="dungeon")
class Instance:
    """One copy of the world's areas, made from one seed: the common world, or a delve."""

    id: Word
    seed: Word
    live: bool
    barren: bool = False  # Nothing can be found in it.
    scopes: tuple[Word, ...] = ()  # Of a delve: the zones that have been made in it.


@component
class Newcomer:
    """The name and class of a hero who will be made when it first arrives."""

    name: Word
    kind: KindId


@component(name="presence")
class RosterEntry:
    """The roster's entry for a hero who is in the game. While it is `bound` somewhere, it is in no zone."""

    key: Word
    scope: Word
    hero: Entity = NOBODY
    bound: Destination | None = None  # Where it is travelling to.
    newcomer: Newcomer | None = None


class Roster:
    """An index of the world's scope: who is present, which zones they keep awake, and which instances exist."""

    def __init__(self, entities: Entities) -> None:
        self.entities = entities
        self.present: dict[str, RosterEntry] = {}
        self.instances: dict[str, Instance] = {}
        self.in_transit: set[str] = set()
        self.awake: dict[str, int] = {}  # How many heroes each zone has.
        self._holders: dict[tuple[type, str], Entity] = {}
        entities.watch(RosterEntry, self._presence_changed)
        entities.watch(Instance, self._instance_changed)

    @property
    def begun(self) -> bool:
        return self.entities.has(WORLD_ID, World)

    @property
    def world(self) -> World:
        return self.entities.need(WORLD_ID, World)

    def change_world(self, **fields: Any) -> World:
        self.entities.set(WORLD_ID, replace(self.world, **fields))
        return self.world

    def next_serial(self) -> int:
        """Take a number greater than any taken before."""
        return self.change_world(counter=self.world.counter + 1).counter

    def create(self, *components: object) -> Entity:
        return self.entities.adopt(self.next_serial(), components)

    def put(self, entry: RosterEntry | Instance) -> None:
        """Add a presence or an instance, or replace the one of the same name."""
        if holder := self.entity_of(type(entry), entry.key if isinstance(entry, RosterEntry) else entry.id):
            self.entities.set(holder, entry)
        else:
            self.create(entry)

    def entity_of(self, kind: type[RosterEntry | Instance], name: str) -> Entity:
        """Return the entity that holds a presence or an instance. Other features may keep components on it too."""
        return self._holders.get((kind, name), NOBODY)

    def _presence_changed(self, entity: Entity, old: RosterEntry | None, new: RosterEntry | None) -> None:
        if old:
            del self.present[old.key], self._holders[RosterEntry, old.key]
            self.in_transit.discard(old.key)
            if not old.bound:
                self.awake[old.scope] -= 1
                if not self.awake[old.scope]:
                    del self.awake[old.scope]
        if new:
            self.present[new.key], self._holders[RosterEntry, new.key] = new, entity
            if new.bound:
                self.in_transit.add(new.key)
            else:
                self.awake[new.scope] = self.awake.get(new.scope, 0) + 1

    def _instance_changed(self, entity: Entity, old: Instance | None, new: Instance | None) -> None:
        if old:
            del self.instances[old.id], self._holders[Instance, old.id]
        if new:
            self.instances[new.id], self._holders[Instance, new.id] = new, entity


def register(registry: Registry) -> None:
    registry.component(World, Instance, RosterEntry)
