"""The places that a hero knows by name and knows a way to: rooms, floors and areas."""

from collections.abc import Iterator
from typing import NamedTuple

from mud.grid.geometry import Cell, squared_distance
from mud.rules.activities.journeys import floors_in_reach, known_map
from mud.rules.areas import Area, Floor, Room, floor_at, is_descent
from mud.rules.drawings import marked_cells
from mud.rules.movement.itinerary import entered_areas
from mud.rules.tiles import Tile
from mud.rules.zone import Address
from mud.view.view import View


class NamedPlace(NamedTuple):
    """One name for somewhere that a hero could go."""

    name: str
    address: Address
    cell: Cell | None = None  # For a room.


def named_places(view: View) -> list[NamedPlace]:
    """List the rooms and floors that the hero knows a way to, nearest first. A floor may have several names."""
    visited, places = floor_map(view), list[NamedPlace]()
    for address in floors_in_reach(view._zone, view.hero):
        if floor := floor_at(view.catalog, address):
            places += [NamedPlace(name, address) for name in _names(view, floor)]
            if address == view.place.address or (address in visited and floor.area.is_safe):
                places += _rooms(view, floor.area, address)
    return places


def floor_map(view: View) -> dict[Address, tuple[Address, ...]]:
    """Return where the ways that the hero has seen lead, from this floor and from each that it remembers."""
    return known_map(view._zone, view.hero)


def areas_entered(view: View) -> tuple[str, ...]:
    """Return the ids of the areas that the hero has been in, in the order first entered."""
    return tuple(entered_areas(view._zone, view.hero))


def _names(view: View, floor: Floor) -> Iterator[str]:
    yield floor.name
    if floor.area.floors > 1:
        yield f"{floor.name} depth {floor.depth}"
    if is_descent(view.catalog, floor.area.id):
        yield f"depth {floor.depth}"


def _rooms(view: View, area: Area, address: Address) -> Iterator[NamedPlace]:
    is_here = address == view.place.address
    for room in area.rooms.values() if view.place.region or not is_here else ():
        cells = [cell for cell in _firm_marks(view, area, room) if not is_here or view.tile(cell)]
        if cells:
            cell = min(cells, key=lambda cell: squared_distance(view.cell, cell)) if is_here else cells[0]
            yield NamedPlace(room.name, address, cell)


def _firm_marks(view: View, area: Area, room: Room) -> list[Cell]:
    """Return the cells of the first of a room's marks that can be stood on."""
    marks = marked_cells(area.map)
    firm = (mark for mark in room.marks if mark in marks and view.catalog.get(Tile, area.legend[mark].tile).is_safe)
    return list(marks.get(next(firm, ""), ()))
