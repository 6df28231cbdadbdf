"""The rows of a save, grouped by entity, to be examined and edited."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from mud.core.component import Entity
from mud.core.registry import Registry
from mud.rules.belongings import Held
from mud.rules.save_hooks import SavedEntity
from mud.rules.zone import Clock
from mud.sim.changes import Row
from mud.sim.decoding import BadRow
from mud.sim.transit import Away

C = TypeVar("C")


def rows_of(entities: Iterable[SavedEntity]) -> list[Row]:
    return [Row(each.scope, each.entity, kind, data) for each in entities for kind, data in sorted(each.data.items())]


class SavedGame:
    """The entities of any number of scopes, none of them yet known to be sound."""

    def __init__(self, registry: Registry, rows: Iterable[Row]) -> None:
        self.registry = registry
        self.entities: dict[Entity, SavedEntity] = {}
        for scope, entity, kind, data in rows:
            saved = self.get_or_add(scope, entity)
            if saved.scope != scope or not isinstance(entity, int):
                raise BadRow(str(scope), entity, "its id is not a number of its own")
            saved.data[kind] = data or b""

    def get_or_add(self, scope: str, entity: Entity) -> SavedEntity:
        if entity not in self.entities:
            self.entities[entity] = SavedEntity(self.registry, scope, entity)
        return self.entities[entity]

    def rows(self) -> list[Row]:
        return rows_of(self.entities.values())

    def each(self, kind: type[C]) -> Iterator[tuple[SavedEntity, C]]:
        """Yield every entity that has a readable component of this kind, with it. The caller may remove entities."""
        name = self.registry.names[kind]
        for saved in [saved for saved in self.entities.values() if name in saved.data]:
            if (component := saved.get(kind)) is not None:
                yield saved, component

    def in_scope(self, scope: str) -> list[SavedEntity]:
        return [saved for saved in self.entities.values() if saved.scope == scope]

    def holdings(self) -> dict[Entity, list[SavedEntity]]:
        """Return what each holder holds directly."""
        holdings: dict[Entity, list[SavedEntity]] = {}
        for saved, held in self.each(Held):
            holdings.setdefault(held.by, []).append(saved)
        return holdings

    def with_contents(self, holder: SavedEntity) -> list[SavedEntity]:
        """Return a holder, then all that it holds, however deep."""
        holdings, found = self.holdings(), [holder]
        for each in found:
            found += [held for held in holdings.get(each.entity, ()) if held is not holder]
        return found

    def holder_chain(self, saved: SavedEntity) -> list[SavedEntity]:
        """Return an entity, its holder, and so on outward, as far as the chain is sound."""
        chain = [saved]
        while (held := chain[-1].get(Held)) and (holder := self.entities.get(held.by)) and holder not in chain:
            chain.append(holder)
        return chain

    def clocks(self) -> dict[str, int]:
        """Return the tick that each scope's moments are measured against. An empty scope has none."""
        zones = {saved.scope: clock.now for saved, clock in self.each(Clock)}
        return zones | {saved.scope: away.left_at for saved, away in self.each(Away)}
