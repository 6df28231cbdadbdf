"""What is inside what. A held entity has no Position; it travels with its holder, and ends with it."""

from bisect import insort
from collections.abc import Callable

from mud.core.component import Entity, component
from mud.core.registry import Hook, Registry
from mud.rules.zone import Zone

BEFORE_DESTROY: Hook[Callable[[Zone, Entity], None]] = Hook("what to wind up while a doomed entity is still whole")


@component(name="held")
class Held:
    by: Entity


class _Holdings:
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
    """What it holds directly, in id order."""
    return list(zone.cache(_Holdings).of.get(holder, ()))


def with_contents(zone: Zone, holder: Entity) -> list[Entity]:
    """The holder, then all that it holds, however deep."""
    found = [holder]
    for held in contents(zone, holder):
        found += with_contents(zone, held)
    return found


def destroy(zone: Zone, entity: Entity) -> None:
    for doomed in reversed(with_contents(zone, entity)):
        for wind_up in zone.registry.answers(BEFORE_DESTROY):
            wind_up(zone, doomed)
        zone.entities.destroy(doomed)


def register(registry: Registry) -> None:
    registry.component(Held)
