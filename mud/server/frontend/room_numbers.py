"""A number for each cell of the world, for a MUD client's mapper, to which each cell is a room.

TinTin++ keeps rooms in an array by number, of 50,000 unless told, so the numbers are dense. Each floor has a block:
the start's first, then the main descent's, then the other areas' in the order of their ids. A block begins with the
floor's stairs and links, which lets an exit name its far end without telling where that is.

A generated floor's block is for 64 by 32 cells whatever its `size`, and any others are numbered after all the blocks.
So a change of size changes no number, and a floor that was saved at another size still has one for each cell.
"""

from mud.content.catalog import Catalog
from mud.grid.geometry import Cell
from mud.rules.areas import GENERATED_SIZE, MAX_AREA_HEIGHT, MAX_AREA_WIDTH, Area, Floor, every_floor
from mud.rules.campaign import campaign
from mud.rules.movement.links import ends_in
from mud.view.seen import KnownWay
from mud.view.view import View

START_ROOMS = 10_000  # At least, so that redrawing the start seldom renumbers the rest.


def _way_names(catalog: Catalog, area: Area) -> list[str]:
    return ["up", "down", *(end.name for end in ends_in(catalog, area) if not end.is_main)]


def _block_size(area: Area) -> tuple[int, int]:
    return area.dimensions if area.map else GENERATED_SIZE


def _first_numbers(catalog: Catalog) -> dict[tuple[str, int], tuple[int, int]]:
    """Return, for each floor, the first number of its block, and the first for the cells that lie beyond that."""
    game, first, numbers = campaign(catalog), 1, {}
    in_order = sorted(every_floor(catalog), key=lambda each: (each.area.id != game.start, each.area.id != game.descent))
    for floor in in_order:
        numbers[floor.area.id, floor.number] = first
        width, height = _block_size(floor.area)
        first += max(len(_way_names(catalog, floor.area)) + width * height, START_ROOMS if first == 1 else 0)
    return {key: (numbers[key], first + MAX_AREA_WIDTH * MAX_AREA_HEIGHT * index) for index, key in enumerate(numbers)}


def _way_number(catalog: Catalog, floor: Floor, name: str) -> int:
    first, _ = catalog.derived(_first_numbers)[floor.area.id, floor.number]
    return first + _way_names(catalog, floor.area).index(name)


def room_number(view: View, cell: Cell) -> int:
    """Return the number of a cell of the hero's floor."""
    floor = view.floor
    if way := view.ways.get(cell):
        # A way may be several cells wide, and one arrives at the first in reading order.
        alike = (other for other in view.ways if view.ways[other].ends == way.ends)
        if cell == min(alike, key=lambda other: other[::-1]):
            return _way_number(view.catalog, floor, way.ends[0])
    (x, y), (width, height) = cell, _block_size(floor.area)
    if x >= width or y >= height:
        return view.catalog.derived(_first_numbers)[floor.area.id, floor.number][1] + x + MAX_AREA_WIDTH * y
    first_cell = _way_number(view.catalog, floor, "up") + len(_way_names(view.catalog, floor.area))
    return first_cell + x + width * y


def far_room_number(view: View, way: KnownWay) -> int:
    """Return the number of the cell at which a way comes out."""
    return _way_number(view.catalog, way.floor, way.ends[1])
