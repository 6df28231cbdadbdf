"""The component that makes an entity a player's hero, and the list of a zone's heroes."""

from collections.abc import Callable

from mud.core.component import Entity, Word, component
from mud.core.events import Audience
from mud.core.registry import Registry
from mud.rules.zone import Zone


@component(name="hero")
class PlayerHero:
    """The mark of an entity that a player controls."""

    key: Word  # The hero's case-folded name, to which commands and reports are addressed.


class _HeroIndex:
    """An index of the heroes in a zone."""

    def __init__(self, zone: Zone) -> None:
        self.heroes: tuple[Entity, ...] = ()
        zone.entities.watch(PlayerHero, self._changed)

    def _changed(self, entity: Entity, old: PlayerHero | None, new: PlayerHero | None) -> None:
        others = [hero for hero in self.heroes if hero != entity]
        self.heroes = tuple(sorted([*others, entity] if new else others))


def heroes(zone: Zone) -> tuple[Entity, ...]:
    """Return the heroes in a zone, in id order."""
    return zone.cache(_HeroIndex).heroes


def heroes_where(applies: Callable[[Zone], object]) -> Audience:
    """Return the audience of events whose `entity` is a hero. `applies` picks the zones, by `Place` and packs."""
    return Audience(lambda zone: zone.table(PlayerHero) if applies(zone) else None, "entity")


def register(registry: Registry) -> None:
    registry.component(PlayerHero)
