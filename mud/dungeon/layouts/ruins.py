"""Ruins: a pillared nave with a transept and an apse, chapels built on to it, and then some of it knocked down."""

from mud.core.rng import Rng
from mud.dungeon.cellset import CellSet, blob, box, crowded, oval, placements, random_cell, shrunk, single_cell
from mud.dungeon.layouts.rooms import add_rooms
from mud.dungeon.regions import Layout, Sketch

CHAPELS, COLLAPSES = 26, 5
NAVE = 7  # Its width. The transept stands out three cells on each side.


class Ruins(Layout):
    """A great church and its chapels, half fallen in."""

    key = "ruins"

    def sketch(self, rng: Rng, space: CellSet) -> Sketch:
        church = 0
        for bays in range(rng.between(8, 10), 2, -1):  # As long as the vaults leave room for.
            shape = _church(bays, eastward=rng.chance(50))
            if church := shape * random_cell(rng, placements(shape, shrunk(space))):
                break
        floor, doors, _ = add_rooms(rng, space, church, CHAPELS)
        for _ in range(COLLAPSES):
            fall = blob(rng, random_cell(rng, space & ~floor & crowded(floor, 4)), space, rng.between(10, 24))
            floor |= crowded(fall | floor, 5) & fall
        return Sketch(floor, doors, heart=shrunk(shrunk(shrunk(church))))


def _church(bays: int, eastward: bool) -> CellSet:
    length = 4 * bays + 1
    left = 0 if eastward else 4
    crossing = left + (length - 10 if eastward else 3)
    transept = box(crossing, 0, NAVE, NAVE + 6)
    apse = oval(length - 5 if eastward else 0, 3, 9, NAVE)
    pillars = sum(single_cell((left + x, y)) for x in range(2, length, 4) for y in (4, NAVE + 1))
    return box(left, 3, length, NAVE) & ~pillars | transept | apse
