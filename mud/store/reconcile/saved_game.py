"""Every row of a save, by entity, in a form that can be edited before any of it is known to be sound."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import ValidationError

from mud.core.component import Entity, decode, encode
from mud.core.registry import Registry
from mud.rules.belongings import Held
from mud.rules.zone import Clock
from mud.sim.changes import Row
from mud.sim.decoding import BadRow
from mud.sim.transit import Away

C = TypeVar("C")


@dataclass
class SavedEntity:
    scope: str
    entity: Entity
    data: dict[str, bytes] = field(default_factory=dict)  # By the component's name.

    def rows(self) -> list[Row]:
        return [Row(self.scope, self.entity, kind, data) for kind, data in sorted(self.data.items())]


class SavedGame:
    def __init__(self, registry: Registry, rows: Iterable[Row]) -> None:
        self.registry = registry
        self.things: dict[Entity, SavedEntity] = {}
        for scope, entity, kind, data in rows:
            thing = self.things.setdefault(entity, SavedEntity(scope, entity))
            if thing.scope != scope or not isinstance(entity, int):
                raise BadRow(str(scope), entity, "its id is not a number of its own")
            thing.data[kind] = data or b""

    def rows(self) -> list[Row]:
        return [row for thing in self.things.values() for row in thing.rows()]

    def has(self, thing: SavedEntity, kind: type) -> bool:
        return self.registry.names[kind] in thing.data

    def get(self, thing: SavedEntity, kind: type[C]) -> C | None:
        """None if it is absent or damaged."""
        try:
            return decode(kind, thing.data[self.registry.names[kind]])
        except (KeyError, ValidationError):
            return None

    def set(self, thing: SavedEntity, component: object) -> None:
        thing.data[self.registry.names[type(component)]] = encode(component)

    def remove(self, thing: SavedEntity, *kinds: type) -> None:
        for kind in kinds:
            thing.data.pop(self.registry.names[kind], None)

    def each(self, kind: type[C]) -> Iterator[tuple[SavedEntity, C]]:
        name = self.registry.names[kind]
        for thing in [thing for thing in self.things.values() if name in thing.data]:
            if (component := self.get(thing, kind)) is not None:
                yield thing, component

    def in_scope(self, scope: str) -> list[SavedEntity]:
        return [thing for thing in self.things.values() if thing.scope == scope]

    def holdings(self) -> dict[Entity, list[SavedEntity]]:
        holdings: dict[Entity, list[SavedEntity]] = {}
        for thing, held in self.each(Held):
            holdings.setdefault(held.by, []).append(thing)
        return holdings

    def holders(self, thing: SavedEntity) -> list[SavedEntity]:
        """The thing, its holder, and so on outward, as far as the chain is sound."""
        chain = [thing]
        while (held := self.get(chain[-1], Held)) and (holder := self.things.get(held.by)) and holder not in chain:
            chain.append(holder)
        return chain

    def clocks(self) -> dict[str, int]:
        """The moment that each scope's ticks are measured against. A scope that is empty has none."""
        zones = {thing.scope: clock.now for thing, clock in self.each(Clock)}
        return zones | {thing.scope: away.left_at for thing, away in self.each(Away)}
