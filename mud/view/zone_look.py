"""What a zone looks like, worked out once for all the heroes in it. Each View takes the part that its hero sees."""

from mud.core.component import Entity
from mud.rules.perception.sight import OVERLAYS, Overlay
from mud.rules.zone import Place, Zone
from mud.view.seen import KnownPlace


class ZoneLook:
    """A zone's cache of its name and settings, and of what is drawn over its ground."""

    def __init__(self, zone: Zone) -> None:
        self._zone = zone
        self._overlays: list[Overlay] = []
        self._overlays_stamp: object = None
        self.place: KnownPlace
        zone.entities.watch(Place, self._on_place)

    def overlays(self) -> list[Overlay]:
        """Return the flames, gases and missiles of the whole zone. Don't change the list."""
        zone = self._zone
        if (stamp := (zone.entities.version, zone.ground.version, zone.now)) != self._overlays_stamp:
            self._overlays = [each for source in zone.registry.answers(OVERLAYS) for each in source(zone)]
            self._overlays_stamp = stamp
        return self._overlays

    def _on_place(self, entity: Entity, old: Place | None, new: Place | None) -> None:
        if new:
            self.place = KnownPlace.of(entity, new)
