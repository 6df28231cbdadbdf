"""What a zone looks like, worked out once for all the heroes in it. Each View takes the part that its hero sees."""

from mud.core.component import Entity
from mud.rules.perception.sight import OVERLAYS, Overlay
from mud.rules.zone import Place, Zone
from mud.view.seen import KnownPlace


class ZoneLook:
    """A zone's cache of its name and settings, and of what is drawn over its ground."""

    def __init__(self, zone: Zone) -> None:
        self._zone, self._sources = zone, zone.registry.answers(OVERLAYS)
        self._overlays: list[Overlay] | None = None
        self._only_at: int | None = None  # The tick that they are true of, if some of them move.
        self.place: KnownPlace
        zone.entities.watch(Place, self._on_place)
        for source in self._sources:
            zone.entities.watch(source.component, self._forget_overlays)

    def overlays(self) -> list[Overlay]:
        """Return the flames, gases and missiles of the whole zone. Don't change the list."""
        zone = self._zone
        if self._overlays is None or self._only_at not in (None, zone.now):
            sources = [source for source in self._sources if zone.entities.table(source.component)]
            self._overlays = [each for source in sources for each in source.overlays(zone)]
            self._only_at = zone.now if any(source.moves for source in sources) else None
        return self._overlays

    def _forget_overlays(self, entity: Entity, old: object, new: object) -> None:
        self._overlays = None

    def _on_place(self, entity: Entity, old: Place | None, new: Place | None) -> None:
        if new:
            self.place = KnownPlace.of(entity, new)
