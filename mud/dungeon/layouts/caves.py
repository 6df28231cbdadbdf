"""The "caves" layout: noise, smoothed by letting each cell follow the majority round it."""

from mud.core.rng import Rng
from mud.dungeon.cellset import CellSet, blob, connected_parts, crowded, noise, random_cell, shrunk
from mud.dungeon.regions import Layout, Sketch

CHAMBERS, SMOOTHINGS = 4, 4
SMALLEST_CAVE = 14  # In cells. Smaller ones are filled in.


class Caves(Layout):
    """A layout of winding caverns, with a few wide chambers."""

    key = "caves"

    def sketch(self, rng: Rng, space: CellSet) -> Sketch:
        floor = noise(rng) & space
        for _ in range(CHAMBERS):
            floor |= blob(rng, random_cell(rng, shrunk(space)), space, rng.between(20, 50))
        for _ in range(SMOOTHINGS):
            floor = crowded(floor, 5) & space
        return Sketch(sum(cave for cave in connected_parts(floor) if cave.bit_count() >= SMALLEST_CAVE))
