"""Containment: which entity holds which. A held entity has no Position. It travels, and ends, with its holder."""

from bisect import insort
from collections.abc import Callable

from mud.core.component import Entity, component
from mud.core.registry import Hook, Registry
from mud.rules.heroes import PlayerHero
from mud.rules.zone import Zone

BEFORE_DESTROY: Hook[Callable[[Zone, Entity], None]] = Hook("what to clean up before an entity is destroyed")


@component(name="held")
class Held:
    """The mark of an entity that is inside another, such as an item in a hero's pack or in a chest."""

    by: Entity


class _Holdings:
    """An index from each holder to the entities that it holds."""

    def __init__(self, zone: Zone) -> None:
        self.of: dict[Entity, list[Entity]] = {}
        zone.entities.watch(Held, self._changed)

    def _changed(self, entity: Entity, old: Held | None, new: Held | None) -> None:
        if old:
            self.of[old.by].remove(entity)
            if not self.of[old.by]:
                del self.of[old.by]
        if new:
            insort(self.of.setdefault(new.by, []), entity)


def contents(zone: Zone, holder: Entity) -> list[Entity]:
    """Return the entities that `holder` holds directly, in id order."""
    return list(zone.cache(_Holdings).of.get(holder, ()))


def contents_with(zone: Zone, holder: Entity, kind: type) -> list[Entity]:
    """Return those of the `contents` that have a component of this class."""
    return list(filter(zone.table(kind).__contains__, zone.cache(_Holdings).of.get(holder, ())))


def with_contents(zone: Zone, holder: Entity) -> list[Entity]:
    """Return the holder, followed by all that it holds, however deeply nested."""
    found = [holder]
    for held in contents(zone, holder):
        found += with_contents(zone, held)
    return found


def destroy(zone: Zone, entity: Entity) -> None:
    """Destroy an entity and all that it holds, innermost first. Rules call this, and not `Entities.destroy`.

    A hero is left as it is, even if a pack has made it a trap or a lock that gets used up.
    """
    if zone.has(entity, PlayerHero):
        return
    for doomed in reversed(with_contents(zone, entity)):
        for clean_up in zone.registry.answers(BEFORE_DESTROY):
            clean_up(zone, doomed)
        zone.entities.destroy(doomed)


def register(registry: Registry) -> None:
    registry.component(Held)
