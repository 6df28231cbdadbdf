"""Which room of a drawn area each cell belongs to, and the event of walking into one."""

from collections import deque
from collections.abc import Mapping

from mud.content.catalog import Catalog
from mud.core.component import Entity
from mud.core.events import event
from mud.core.registry import Registry
from mud.grid.geometry import STEPS, Cell, add
from mud.rules.areas import Area
from mud.rules.drawings import marked_cells
from mud.rules.heroes import heroes_where
from mud.rules.space import Moved
from mud.rules.tiles import Tile
from mud.rules.zone import Zone


@event(name="entered_room")
class EnteredRoom:
    """A hero has come into a room, on foot or by arriving in it."""

    hero: Entity
    room: str  # Its key in the area's `rooms`.


class _RoomMaps:
    """The room of each cell of each drawn area. An area is divided up when it is first asked about."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._by_area: dict[str, dict[Cell, str]] = {}

    def of(self, area: Area) -> Mapping[Cell, str]:
        if area.id not in self._by_area:
            self._by_area[area.id] = self._divide(area)
        return self._by_area[area.id]

    def _divide(self, area: Area) -> dict[Cell, str]:
        """Spread all the rooms from their marks at once. A door joins the first to reach it, and stops it."""
        marks = marked_cells(area.map)
        tiles = {mark: self._catalog.get(Tile, area.legend[mark].tile) for mark in marks}
        ground = {cell: tile for mark, tile in tiles.items() if tile.walkable or tile.is_way for cell in marks[mark]}
        rooms = {cell: key for key, room in area.rooms.items() for mark in room.marks for cell in marks.get(mark, ())}
        queue = deque(rooms)
        while queue:
            cell = queue.popleft()
            for beside in (add(cell, step) for step in STEPS[:4]):
                if beside in ground and beside not in rooms:
                    rooms[beside] = rooms[cell]
                    if ground[beside].stairs or not ground[beside].is_way:
                        queue.append(beside)
        return rooms


def room_map(catalog: Catalog, area: Area) -> Mapping[Cell, str]:
    """Return the key of the room that each cell of an area is in. A cell that is in none is left out."""
    return catalog.derived(_RoomMaps).of(area) if area.rooms else {}


def room_at(zone: Zone, cell: Cell) -> str | None:
    """Return the key of the room that a cell is in, if any."""
    area = zone.catalog.all(Area).get(zone.place.region)
    return room_map(zone.catalog, area).get(cell) if area and area.id == zone.place.address.area else None


def _on_moved(zone: Zone, moved: Moved) -> None:
    room = room_at(zone, moved.cell)
    if room and (moved.origin is None or room != room_at(zone, moved.origin)):
        zone.emit(EnteredRoom(moved.entity, room))


def register(registry: Registry) -> None:
    registry.on_only(heroes_where(lambda zone: zone.place.region == zone.place.address.area), Moved, _on_moved)
