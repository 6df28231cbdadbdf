"""What makes an entity a player's hero."""

from mud.core.component import Entity, Word, component
from mud.core.registry import Registry
from mud.rules.zone import Zone

MAIN_DUNGEON = "main"  # Where the town's stairs lead.


@component(name="hero")
class PlayerHero:
    key: Word  # The folded name, by which orders and reports find it.


class _Roll:
    def __init__(self, zone: Zone) -> None:
        self.heroes: tuple[Entity, ...] = ()
        zone.entities.watch(PlayerHero, self._changed)

    def _changed(self, entity: Entity, old: PlayerHero | None, new: PlayerHero | None) -> None:
        others = [hero for hero in self.heroes if hero != entity]
        self.heroes = tuple(sorted([*others, entity] if new else others))


def heroes(zone: Zone) -> tuple[Entity, ...]:
    """In id order."""
    return zone.cache(_Roll).heroes


def register(registry: Registry) -> None:
    registry.component(PlayerHero)
