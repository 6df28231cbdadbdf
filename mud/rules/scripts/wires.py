"""Wires: gates of a drawn area that follow one of the world's flags, which a lever anywhere may set."""

from collections.abc import Iterator, Mapping

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Name
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.rules.areas import Area
from mud.rules.campaign import AreaId
from mud.rules.effects.flags import FlagName, flags_of
from mud.rules.heroes import heroes_where
from mud.rules.space import Moved
from mud.rules.terrain.mechanisms import Gate, open_gate, shut_gate
from mud.rules.tiles import Tile
from mud.rules.zone import Zone


@known_as("wire")
class Wire(Definition):
    """Keeps the gates at a spot open while a flag of the world is set, and shut while it is not."""

    flag: FlagName
    """The flag, which an effect sets with `world = true`."""
    area: AreaId
    """The drawn area that the gates are in."""
    spot: Name
    """The spot. Its tile must have a `gate`."""

    def tile(self, catalog: Catalog) -> Tile:
        """Return the gate as it is drawn, which is shut."""
        area = catalog.get(Area, self.area)
        return catalog.get(Tile, area.legend[area.spots[self.spot]].tile)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        area = catalog.get(Area, self.area)
        if reason := area.why_no_spot(self.spot):
            yield ("spot",), reason
        elif not (tile := self.tile(catalog)).part(Gate):
            yield ("spot",), f'"{tile.id}" is drawn there, which is no gate; draw a tile that has a `gate`'
        else:
            first = next(w for w in wires_in(catalog, self.area) if area.spots.get(w.spot) == area.spots[self.spot])
            if first is not self:
                yield ("spot",), f'the wire "{first.id}" works these gates already'


def _wires_by_area(catalog: Catalog) -> Mapping[str, list[Wire]]:
    wires: dict[str, list[Wire]] = {}
    for wire in catalog.all(Wire).values():
        wires.setdefault(wire.area, []).append(wire)
    return wires


def wires_in(catalog: Catalog, area: str) -> list[Wire]:
    return catalog.derived(_wires_by_area).get(area, [])


def follow_flags(zone: Zone) -> None:
    """Open and shut a zone's wired gates to agree with the world's flags. One with something in it stays open."""
    if not zone.place.region:  # A test has drawn another map in this area's place.
        return
    for wire in wires_in(zone.catalog, zone.place.address.area):
        is_set, gate, is_first = wire.flag in flags_of(zone, None), wire.tile(zone.catalog), True
        for cell in zone.catalog.get(Area, wire.area).cells_of(wire.spot):
            if open_gate(zone, cell, aloud=is_first) if is_set else shut_gate(zone, cell, gate, aloud=is_first):
                is_first = False


def _on_moved(zone: Zone, moved: Moved) -> None:
    """Catch up with what was set while the zone slept, and shut a gate that was held open."""
    follow_flags(zone)


def register(registry: Registry) -> None:
    registry.section("wire", Wire)
    registry.on_only(heroes_where(lambda zone: wires_in(zone.catalog, zone.place.address.area)), Moved, _on_moved)
