"""The rows of a save, grouped by entity, to be examined and edited."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

from mud.core.component import Entity
from mud.core.registry import Registry
from mud.core.ticks import rebase
from mud.rules.belongings import Held
from mud.rules.save_hooks import SavedEntity
from mud.rules.zone import Clock
from mud.sim.changes import Row
from mud.sim.transit import Away

C = TypeVar("C")


def rows_of(entities: Iterable[SavedEntity]) -> list[Row]:
    return [Row(each.scope, each.entity, kind, data) for each in entities for kind, data in sorted(each.data.items())]


class SavedGame:
    """The entities of any number of scopes, which may be damaged or name content that is gone."""

    def __init__(self, registry: Registry, rows: Iterable[Row], trusted: Collection[str] = ()) -> None:
        """The scopes that are `trusted` are known to be sound and up to date, and are here only to be consulted."""
        self.registry = registry
        self._trusted = trusted
        self.entities: dict[Entity, SavedEntity] = {}
        self.strays: list[Row] = []  # Rows whose id is no number, or is that of an entity in another scope.
        rows = list(rows)
        sizes = Counter((row.entity, row.scope) for row in rows)
        homes = {entity: scope for (entity, scope), _ in reversed(sizes.most_common())}
        for row in rows:
            if isinstance(row.entity, int) and homes[row.entity] == row.scope:
                self.get_or_add(row.scope, row.entity).data[row.kind] = row.data or b""
            else:
                self.strays.append(row)

    def get_or_add(self, scope: str, entity: Entity) -> SavedEntity:
        if entity not in self.entities:
            self.entities[entity] = SavedEntity(self.registry, scope, entity)
        return self.entities[entity]

    def move(self, saved: SavedEntity, scope: str, shift: int) -> None:
        """Put an entity in a scope whose clock is `shift` ticks ahead of the one that it was measured against."""
        saved.scope = scope
        for name in list(saved.data):
            if (kind := self.registry.components.get(name)) and (component := saved.get(kind)) is not None:
                saved.set(rebase(component, shift))
        self.entities[saved.entity] = saved

    def rows(self) -> list[Row]:
        return rows_of(self.entities.values())

    def each(self, kind: type[C]) -> Iterator[tuple[SavedEntity, C]]:
        """Yield every entity that has a readable component of this kind, with it. The caller may remove entities."""
        name = self.registry.names[kind]
        for saved in [saved for saved in self.entities.values() if name in saved.data]:
            if (component := saved.get(kind)) is not None:
                yield saved, component

    def to_examine(self) -> list[SavedEntity]:
        return [saved for saved in self.entities.values() if saved.scope not in self._trusted]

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
