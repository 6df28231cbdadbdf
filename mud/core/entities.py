"""The entity store. `set` and `remove` are the only ways in which anything changes.

Both keep the old value in a journal until the step ends, which gives the change set and lets a failed step be undone.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from mud.core.component import Entity, Word, component
from mud.core.events import event
from mud.core.naming import stable_name

C = TypeVar("C")
Watcher = Callable[[Entity, Any, Any], None]  # (entity, old, new); None stands for absent.

COUNTER_BITS = 32


@component(name="tags")
class Tags:
    """The words that an entity is labelled with, such as "undead", in sorted order."""

    names: tuple[Word, ...]


@event(name="created")
class Created:
    """An entity was made, or arrived from another zone."""

    entity: Entity


@event(name="destroyed")
class Destroyed:
    """An entity was destroyed, or left for another zone."""

    entity: Entity


@event(name="component_added")
class ComponentAdded:
    """An entity gained a component of a class that it did not have."""

    entity: Entity
    kind: type


@event(name="component_removed")
class ComponentRemoved:
    """An entity lost a component."""

    entity: Entity
    kind: type


@event(name="tag_added")
class TagAdded:
    """An entity gained a tag."""

    entity: Entity
    tag: str


@event(name="tag_removed")
class TagRemoved:
    """An entity lost a tag."""

    entity: Entity
    tag: str


class _TableLookUp(Protocol):
    """The type of `Entities.table`."""

    def __call__(self, kind: type[C], /) -> Mapping[Entity, C]:
        """Return the live, read-only table of one component class. Its order varies, so no rule may rely on it."""


class Entities:
    """The entities of one zone, with one table of components for each component class."""

    def __init__(
        self,
        serial: int = 0,
        emit: Callable[[object], None] = lambda _: None,
        announced: Container[type] | None = None,
    ) -> None:
        """Start with no entities. `serial` is the zone's number, which makes its ids differ from other zones'.

        Components come and go so often that `ComponentAdded` and `ComponentRemoved` are emitted only for the
        `announced` classes, if those are given.
        """
        self.serial = serial
        self.counter = 0
        self.journal: dict[tuple[Entity, type], Any] = {}  # The value before this step, for each row it touched.
        self.version = 0  # Grows with each change, for caches. It is not saved.
        self._emit, self._announced = emit, announced
        self._tables: defaultdict[type, dict[Entity, Any]] = defaultdict(dict)
        self._kinds: dict[Entity, list[type]] = {}
        self._tagged: dict[str, set[Entity]] = {}
        self._watchers: dict[type, list[tuple[Watcher, Container[Entity]]]] = {}
        self.table: _TableLookUp = self._tables.__getitem__
        self.watch(Tags, self._index_tags)

    def __contains__(self, entity: Entity) -> bool:
        return entity in self._kinds

    def __len__(self) -> int:
        return len(self._kinds)

    def create(self, *components: object) -> Entity:
        """Create an entity with these components, and return its new id."""
        self.counter += 1
        return self.adopt(self.serial << COUNTER_BITS | self.counter, components)

    def adopt(self, entity: Entity, components: Iterable[object]) -> Entity:
        """Add an entity that already has an id, such as a traveller from another zone."""
        if entity in self._kinds:
            raise ValueError(f"entity {entity} is already here")
        added = {type(value): value for value in components}
        self._kinds[entity] = list(added)
        self._emit(Created(entity))
        for kind, value in added.items():
            self._tables[kind][entity] = value
            self.journal.setdefault((entity, kind), None)
            if self._announced is None or kind in self._announced:
                self._emit(ComponentAdded(entity, kind))
        # Only now, since a watcher may read the entity's other components, and must find what it would after a load.
        for kind, value in added.items():
            for watcher, _ in self._watchers.get(kind, ()):
                watcher(entity, None, value)
        return entity

    def destroy(self, entity: Entity) -> None:
        """Remove an entity and its components. Rules call `belongings.destroy`, which also removes what it holds."""
        if entity in self._kinds:
            for kind in sorted(self._kinds[entity], key=stable_name):
                self.remove(entity, kind)
            del self._kinds[entity]
            self._emit(Destroyed(entity))

    def get(self, entity: Entity, kind: type[C]) -> C | None:
        """Return the entity's component of this class, or None. A destroyed entity has no components."""
        return self._tables[kind].get(entity)

    def need(self, entity: Entity, kind: type[C]) -> C:
        """Return a component that the entity must have. Raise `KeyError` if it has none."""
        value: C = self._tables[kind][entity]
        return value

    def has(self, entity: Entity, kind: type) -> bool:
        return entity in self._tables[kind]

    def set(self, entity: Entity, value: object) -> None:
        """Give the entity this component, in place of any that it has of the same class."""
        kind = type(value)
        table = self._tables[kind]
        old = table.get(entity)
        if old is None:
            if (kinds := self._kinds.get(entity)) is None:
                raise KeyError(f"entity {entity} is not here, so it can't be given a {kind.__qualname__}")
            kinds.append(kind)
            if self._announced is None or kind in self._announced:
                self._emit(ComponentAdded(entity, kind))
        table[entity] = value
        self.version += 1
        self.journal.setdefault((entity, kind), old)
        for watcher, among in self._watchers.get(kind, ()):
            if entity in among or old is None:
                watcher(entity, old, value)

    def remove(self, entity: Entity, kind: type) -> None:
        old = self._tables[kind].pop(entity, None)
        if old is not None:
            self._kinds[entity].remove(kind)
            self.version += 1
            self.journal.setdefault((entity, kind), old)
            if self._announced is None or kind in self._announced:
                self._emit(ComponentRemoved(entity, kind))
            for watcher, _ in self._watchers.get(kind, ()):
                watcher(entity, old, None)

    def components(self, entity: Entity) -> list[object]:
        """Return all of an entity's components, sorted by name, since the order of adding them is not saved."""
        kinds = sorted(self._kinds.get(entity, ()), key=stable_name)
        return [self._tables[kind][entity] for kind in kinds]

    def snapshot(self, entity: Entity) -> list[object]:
        """Return all of an entity's components, in no fixed order. If two snapshots are equal, it has not changed."""
        return [self._tables[kind][entity] for kind in self._kinds.get(entity, ())]

    def query(self, *kinds: type, tags: Iterable[str] = ()) -> list[Entity]:
        """Return the entities with all of these components and tags, in id order. The rarest one sets the cost."""
        if len(kinds) == 1 and not tags:
            return sorted(self._tables[kinds[0]])
        pools = [self._tables[kind] for kind in kinds] + [self._tagged.get(tag, ()) for tag in tags]
        rarest, *others = sorted(pools, key=len) or [self._kinds]
        found = sorted(rarest)
        for pool in others:
            found = [entity for entity in found if entity in pool]
        return found

    def watch(self, kind: type, watcher: Watcher, among: Container[Entity] | None = None) -> None:
        """Call `watcher` for each component of this class that exists, and then at each change. Indexes use this.

        Given `among`, a live container, it hears of a replaced value only if the entity is in that. It still hears of
        every component that comes or goes.
        """
        self._watchers.setdefault(kind, []).append((watcher, self._kinds if among is None else among))
        for entity, value in self._tables[kind].items():
            watcher(entity, None, value)

    def tags(self, entity: Entity) -> tuple[str, ...]:
        tags = self.get(entity, Tags)
        return tags.names if tags else ()

    def has_tag(self, entity: Entity, tag: str) -> bool:
        return entity in self._tagged.get(tag, ())

    def tag(self, entity: Entity, *tags: str) -> None:
        old = self.tags(entity)
        if added := sorted(set(tags) - set(old)):
            self.set(entity, Tags(tuple(sorted([*old, *added]))))
            for tag in added:
                self._emit(TagAdded(entity, tag))

    def untag(self, entity: Entity, tag: str) -> None:
        if self.has_tag(entity, tag):
            if kept := tuple(name for name in self.tags(entity) if name != tag):
                self.set(entity, Tags(kept))
            else:
                self.remove(entity, Tags)
            self._emit(TagRemoved(entity, tag))

    @contextmanager
    def undone_on_error(self) -> Iterator[None]:
        """Put everything back if the block raises. Inside it, `journal` holds only the block's own changes."""
        earlier, counter = self.journal, self.counter
        self.journal = {}
        try:
            yield
        except BaseException:
            for number in range(counter + 1, self.counter + 1):
                self.destroy(self.serial << COUNTER_BITS | number)
            self._restore(dict(self.journal))
            self.counter = counter
            raise
        else:
            for row, old in self.journal.items():
                earlier.setdefault(row, old)
        finally:
            self.journal = earlier

    def _restore(self, journal: Mapping[tuple[Entity, type], Any]) -> None:
        """Go back to a journal's old values by ordinary changes, so that the watchers keep their indexes true."""
        olds: dict[Entity, dict[type, Any]] = {}
        for (entity, kind), old in reversed(list(journal.items())):
            olds.setdefault(entity, {})[kind] = old
        for entity, old in olds.items():
            if entity in self._kinds:
                for kind, value in old.items():
                    if value is None:
                        self.remove(entity, kind)
                    else:
                        self.set(entity, value)
            elif kept := [old[kind] for kind in sorted(old, key=stable_name) if old[kind] is not None]:
                self.adopt(entity, kept)

    def _index_tags(self, entity: Entity, old: Tags | None, new: Tags | None) -> None:
        for tag in old.names if old else ():
            self._tagged[tag].discard(entity)
            if not self._tagged[tag]:
                del self._tagged[tag]
        for tag in new.names if new else ():
            self._tagged.setdefault(tag, set()).add(entity)
