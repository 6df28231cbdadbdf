"""Flares: lights that are thrown or conjured, and lie on the ground until they burn out."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Duration
from mud.core.component import Entity, component
from mud.core.registry import Registry
from mud.core.ticks import ACTION, Tick, format_turns
from mud.grid.sight import MAX_SIGHT
from mud.rules.effects.base import Effect, Impact
from mud.rules.perception.light import LIGHT_SOURCES, Light, LightSource
from mud.rules.perception.sight import OVERLAYS, Overlay, OverlaySource
from mud.rules.space import Spot
from mud.rules.zone import Zone

MAX_FLARES = 64  # In one zone. A further one puts out the oldest.
_Radius = Annotated[int, Field(ge=1, le=MAX_SIGHT)]


@component
class Flare:
    """One light on the ground."""

    cell: Spot
    radius: _Radius
    until: Tick


@component(name="mud.flares")
class Flares:
    """All of a zone's flares, oldest first. It is a component of the zone, for as long as it has any."""

    burning: Annotated[tuple[Flare, ...], Field(min_length=1, max_length=MAX_FLARES)]


def flares_in(zone: Zone) -> tuple[Flare, ...]:
    flares = zone.get(zone.id, Flares)
    return flares.burning if flares else ()


def set_flares(zone: Zone, flares: Iterable[Flare]) -> None:
    if burning := tuple(flares)[-MAX_FLARES:]:
        zone.set(zone.id, Flares(burning))
    else:
        zone.remove(zone.id, Flares)


class DropFlare(Effect):
    """An effect that leaves a bright light on the ground, for a while."""

    key = "light"
    reach = "once"
    radius: _Radius = 4
    """How many cells it lights."""
    lasts: Duration = 50 * ACTION
    """How long it burns."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        until = zone.now + max(1, self.lasts * impact.power // 100)
        set_flares(zone, (*flares_in(zone), Flare(impact.cell, self.radius, until)))

    def describe(self, catalog: Catalog) -> str:
        return f"lights {self.radius} cells around for {format_turns(self.lasts)}"


def _burn_out(zone: Zone, _: Entity) -> None:
    set_flares(zone, (flare for flare in flares_in(zone) if flare.until > zone.now))


def _lights(zone: Zone, _: Entity) -> list[Light]:
    return [Light(flare.cell, flare.radius) for flare in flares_in(zone)]


def _overlays(zone: Zone) -> list[Overlay]:
    look = ("flare", "'", "☼", "#fff0b0", None, "It gives light, and no heat.")
    return [Overlay(flare.cell, *look, harmful=False) for flare in flares_in(zone)]


def register(registry: Registry) -> None:
    registry.component(Flares)
    registry.strategy(Effect, DropFlare)
    registry.timer(Flares, lambda flares: min(flare.until for flare in flares.burning), _burn_out, 33)
    registry.hook(LIGHT_SOURCES, LightSource(Flares, _lights))
    registry.hook(OVERLAYS, OverlaySource(Flares, _overlays))
