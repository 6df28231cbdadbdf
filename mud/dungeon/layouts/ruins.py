"""The "ruins" layout: a pillared nave with a transept and an apse, chapels built on, and parts knocked down."""

from mud.core.rng import Rng
from mud.dungeon.cellset import (
    INSIDE,
    CellSet,
    blob,
    bounds,
    box,
    crowded,
    moved_to,
    oval,
    placements,
    random_cell,
    shrunk,
    single_cell,
)
from mud.dungeon.layouts.rooms import Rooms, add_rooms
from mud.dungeon.regions import Layout, Sketch

CHAPELS, COLLAPSES = 26, 5
NAVE_WIDTH = 7  # The transept stands out three cells on each side.


class Ruins(Layout):
    """A layout of a great church and its chapels, half fallen in."""

    key = "ruins"

    def sketch(self, rng: Rng, space: CellSet) -> Sketch:
        church = 0
        for bays in range(rng.between(8, 10), 2, -1):  # As long as the vaults leave room for.
            shape = _church(bays, eastward=rng.chance(50))
            if church := moved_to(shape, random_cell(rng, placements(shape, shrunk(space)))):
                break
        if church or bounds(space) == bounds(INSIDE):
            floor, doors, _ = add_rooms(rng, space, church, CHAPELS)
        else:  # A small sector may have room only for chapels.
            floor, doors, _ = Rooms().sketch(rng, space)
        for _ in range(COLLAPSES):
            collapse = blob(rng, random_cell(rng, space & ~floor & crowded(floor, 4)), space, rng.between(10, 24))
            floor |= crowded(collapse | floor, 5) & collapse
        return Sketch(floor, doors, heart=shrunk(shrunk(shrunk(church))))


def _church(bays: int, eastward: bool) -> CellSet:
    """Draw a church at (0, 0), with `bays` pairs of pillars and its apse at the east or the west end."""
    length = 4 * bays + 1
    left = 0 if eastward else 4
    crossing = left + (length - 10 if eastward else 3)
    transept = box(crossing, 0, NAVE_WIDTH, NAVE_WIDTH + 6)
    apse = oval(length - 5 if eastward else 0, 3, 9, NAVE_WIDTH)
    pillars = sum(single_cell((left + x, y)) for x in range(2, length, 4) for y in (4, NAVE_WIDTH + 1))
    return box(left, 3, length, NAVE_WIDTH) & ~pillars | transept | apse
