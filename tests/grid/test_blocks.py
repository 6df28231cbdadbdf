"""Finding what is near a place, without going over the whole map."""

import numpy as np
import pytest

from mud.core.rng import Rng
from mud.grid.blocks import BLOCK_SIDE, SpatialIndex, blocks_about
from mud.grid.flood import FloodFill
from mud.grid.geometry import steps_between


@pytest.mark.parametrize("radius", [0, 5, 12, 40])
def test_an_index_finds_all_that_is_near_and_nothing_far_or_gone(radius):
    rng, index, cells = Rng.of(radius), SpatialIndex(), {}
    for _ in range(3000):
        key = rng.below(1000)
        if rng.chance(20):
            index.discard(key)
            cells.pop(key, None)
        else:
            cells[key] = rng.below(256), rng.below(128)
            index.put(key, cells[key])
    for centre in [(0, 0), (255, 127), *list(cells.values())[:30]]:
        near, nearish = (
            {(key, cell) for key, cell in cells.items() if steps_between(centre, cell) <= reach}
            for reach in (radius, radius + BLOCK_SIDE - 1)
        )
        assert near <= index.within(blocks_about(centre, radius)).items() <= nearish


def test_a_goal_that_is_walled_in_is_given_up_without_flooding_the_map():
    floor, wanted = np.ones((128, 256), bool), np.zeros((128, 256), bool)
    floor[100:107, 200:207] = False
    floor[101:106, 201:206] = wanted[103, 203] = True
    flood = FloodFill(floor, ~floor, (0, 0))
    assert flood.path_to(wanted) == [] and len(flood._rings) < 20
    wanted[0, 255] = True
    assert len(flood.path_to(wanted)) == 256
