"""A scope as it is held in memory, and how its changes become rows."""

from collections.abc import Callable, Iterable
from functools import partial

from mud.content.catalog import Catalog
from mud.core.component import Entity, encode
from mud.core.entities import Entities
from mud.core.registry import Registry
from mud.rules.zone import Place, Zone
from mud.sim.changes import HASH_MASK, Row, row_digest
from mud.sim.decoding import ComponentsByEntity, decode_rows

HERO_PREFIX = "hero/"
_new_row = partial(tuple.__new__, Row)  # It takes half the time of `Row(...)`, and a step makes hundreds.


def hero_scope(key: str) -> str:
    """Return the name of the scope that holds a hero while it is in no zone."""
    return HERO_PREFIX + key


class Scope:
    """A group of entities that is loaded and dropped whole: the world, a zone, or a hero who is in no zone.

    It keeps the digest of each row as last taken, so that its hash follows from the changes alone.
    """

    def __init__(
        self,
        name: str,
        registry: Registry,
        catalog: Catalog,
        rows: Iterable[Row] = (),
        world: Callable[[], Entities] | None = None,
    ) -> None:
        rows = list(rows)
        self.name, self._world = name, world
        self.zone: Zone | None = None  # None for the world, for a hero's scope, and for a floor not yet made.
        self._digests = {(entity, kind): row_digest(name, entity, kind, data) for _, entity, kind, data in rows if data}
        self.hash = sum(self._digests.values()) & HASH_MASK
        self.rebuild(registry, catalog, decode_rows(registry, rows))

    def rebuild(self, registry: Registry, catalog: Catalog, contents: ComponentsByEntity) -> None:
        """Build the entities and every cache afresh from `contents`. This is not journalled as a change."""
        self.close()
        self._registry, self._catalog = registry, catalog
        if any(isinstance(value, Place) for components in contents.values() for value in components):
            self.zone = Zone(registry, catalog, contents, self._world)
            self.entities = self.zone.entities
        else:
            self.zone, self.entities = None, Entities()
            for entity, components in contents.items():
                self.entities.adopt(entity, components)
            self.entities.journal.clear()

    def close(self) -> None:
        if self.zone:
            self.zone.close()

    def contents(self) -> ComponentsByEntity:
        return {entity: self.entities.components(entity) for entity in self.entities.query()}

    def rows(self) -> list[Row]:
        names = self._registry.names
        return [
            Row(self.name, entity, names[kind], encode(value))
            for (entity, kind), value in self._by_entity_and_kind().items()
        ]

    def check_registered(self) -> None:
        """Raise if a change is to a component that no feature has registered, while it can still be undone."""
        names = self._registry.names
        for _, kind in self.entities.journal:
            if kind not in names:
                raise LookupError(f"{kind.__qualname__} was set on an entity, and is not a registered component")

    def take_changes(self) -> list[Row]:
        """Return the rows that have changed since the last call, and update the hash. They can't then be undone."""
        if self.zone:
            self.zone.flush()
        journal, table = self.entities.journal, self.entities.table
        names, digests, scope = self._registry.names, self._digests, self.name
        rows, hash = [], self.hash
        for entity, kind in journal:
            if (value := table(kind).get(entity)) is not None:
                key = entity, (name := names[kind])
                data, old = encode(value), digests.get(key, 0)
                digests[key] = new = row_digest(scope, entity, name, data)
                if new != old:
                    hash += new - old
                    rows.append(_new_row((scope, entity, name, data)))
            elif journal[entity, kind] is not None and (old := digests.pop((entity, names[kind]), 0)):
                hash -= old
                rows.append(_new_row((scope, entity, names[kind], None)))
        journal.clear()
        self.hash = hash & HASH_MASK
        return rows

    def undo(self) -> None:
        """Go back to the state at the last `take_changes`, from the journal's old values."""
        contents: ComponentsByEntity = {}
        for (entity, _), value in (self._by_entity_and_kind() | self.entities.journal).items():
            if value is not None:
                contents.setdefault(entity, []).append(value)
        self.rebuild(self._registry, self._catalog, contents)

    def erase(self) -> None:
        """Remove every entity at once, with no events, as a change that is saved and can be undone."""
        before = self._by_entity_and_kind()
        self.rebuild(self._registry, self._catalog, {})
        self.entities.journal.update(before)

    def _by_entity_and_kind(self) -> dict[tuple[Entity, type], object]:
        return {(entity, type(value)): value for entity, values in self.contents().items() for value in values}
