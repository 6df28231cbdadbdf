from itertools import pairwise

import numpy as np
import pytest

from mud.core.rng import Rng
from mud.grid.flood import FloodFill
from mud.grid.geometry import COMPASS, heading
from mud.grid.grid import Paths, SightLines
from mud.grid.sight import MAX_SIGHT


def rubble(seed):
    rng = Rng.of(seed)
    return np.array([[rng.chance(80) for _ in range(26)] for _ in range(26)])


@pytest.mark.parametrize("seed", range(4))
def test_whatever_is_seen_sees_back_and_can_be_shot(seed):
    floor = rubble(seed)
    sight_lines = SightLines(floor)
    cells = [(x, y) for y, x in np.argwhere(floor).tolist()]
    for origin in cells[::17]:
        for cell in set(sight_lines.sight(origin, MAX_SIGHT).cells()) & set(cells) - {origin}:
            assert origin in sight_lines.sight(cell, MAX_SIGHT)
            assert cell in sight_lines.line(origin, cell, MAX_SIGHT)


@pytest.mark.parametrize("seed", range(4))
def test_a_path_does_not_depend_on_who_asked_before(seed):
    floor = rubble(seed)
    goal, *starts = [(x, y) for y, x in np.argwhere(floor).tolist()][200::23]
    shared = Paths(floor)
    assert [shared.path(start, goal) for start in starts] == [Paths(floor).path(start, goal) for start in starts]


def test_paths_keep_off_hazards_but_may_cut_their_corners():
    pit = np.array([[False, True], [False, False]])
    assert Paths(np.ones((2, 2), bool), avoid=pit).path((0, 0), (1, 1)) == [(1, 1)]
    assert Paths(~pit).path((0, 0), (1, 1)) == [(0, 1), (1, 1)]
    assert Paths(np.ones((1, 3), bool), avoid=np.array([[False, True, False]])).path((0, 0), (2, 0)) == []


@pytest.mark.parametrize(("cell", "name"), [((9, 1), "east"), ((4, -5), "northeast"), ((-1, 7), "south")])
def test_headings_round_to_the_nearest_of_eight(cell, name):
    assert COMPASS[heading((0, 0), cell)] == name


@pytest.mark.parametrize("seed", range(6))
def test_a_flood_takes_the_fewest_legal_steps_to_all_that_can_be_reached(seed):
    floor, avoid = rubble(seed), ~rubble(seed + 100)
    ways, cells = Paths(floor).graph, [(x, y) for y, x in np.argwhere(floor).tolist()]
    steps, queue = {cells[300]: 0}, [cells[300]]
    for cell in queue:
        for x, y in ways.steps(cell):
            if (x, y) not in steps and not avoid[y, x]:
                steps[x, y] = steps[cell] + 1
                queue.append((x, y))
    flood = FloodFill(floor, avoid, cells[300])
    for x, y in cells:
        wanted = np.zeros_like(floor)
        wanted[y, x] = True
        way = flood.path_to(wanted)
        assert len(way) == steps.get((x, y), -1) + 1
        assert all(b in ways.steps(a) and not avoid[b[1], b[0]] for a, b in pairwise(way))
        assert flood.reaches((x, y), 5) == (steps.get((x, y), 99) <= 5)


def test_a_line_of_sight_agrees_with_the_field_of_view():
    cells = [(x, y) for y in range(20) for x in range(20)]
    for seed in range(4):
        sight_lines = SightLines(np.random.default_rng(seed).random((20, 20)) > 0.05 * (seed + 1))
        for origin in cells[::7]:
            for radius in (2, 12):
                assert [c for c in cells if sight_lines.sees(origin, c, radius)] == sight_lines.sight(
                    origin, radius
                ).cells()
