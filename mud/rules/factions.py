"""Factions: kinds of monster that fight one another, though all are against the heroes."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Name
from mud.core.component import Ref
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.rules.kinds import Kind

FactionId = Annotated[str, Ref("faction")]


@known_as("faction")
class Faction(Definition):
    """Kinds of monster that have enemies among the others. It holds only while they are on the side "monsters"."""

    name: Name
    """What its members are called, as in "It fights NAME on sight"."""
    members: tuple[Annotated[str, Ref("monster")], ...]
    """The kinds that belong to it. A kind that inherits from one of them does not."""
    fights: tuple[FactionId, ...] = ()
    """The factions that it is at war with. It holds both ways, so only one of a pair need say it."""

    def enemies(self, catalog: Catalog) -> list["Faction"]:
        """Return the factions that this one fights, or that fight it."""
        return [other for other in catalog.all(Faction).values() if other.id in self.fights or self.id in other.fights]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        for id in self.fights:
            if both := [kind for kind in self.members if kind in catalog.get(Faction, id).members]:
                yield ("fights",), f'"{both[0]}" is in both this faction and "{id}", so it would fight its own kind'
        for kind in self.members:
            if "boss" in catalog.get(Kind, kind).parts:
                yield ("members",), f'"{kind}" is a boss, and a boss fights only heroes and their followers'


def enemy_factions(catalog: Catalog, kind: str) -> list[Faction]:
    """Return the factions that a kind of monster fights."""
    own = (faction for faction in catalog.all(Faction).values() if kind in faction.members)
    return list({enemy.id: enemy for faction in own for enemy in faction.enemies(catalog)}.values())


def _rival_kinds(catalog: Catalog) -> dict[str, frozenset[str]]:
    members = (kind for faction in catalog.all(Faction).values() for kind in faction.members)
    return {kind: frozenset(k for enemy in enemy_factions(catalog, kind) for k in enemy.members) for kind in members}


def rival_kinds(catalog: Catalog) -> Mapping[str, frozenset[str]]:
    """Return the ids of the kinds that each kind fights. Kinds that are in no faction are left out."""
    return catalog.derived(_rival_kinds)


def register(registry: Registry) -> None:
    registry.section("faction", Faction)
