import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud import Grid, MudError
from mud.grid.sight import MAX_SIGHT
from tests.support import shared

MAPS = {"arena": 160, "den101d": 220}  # With the number of published lengths.


def benchmark(name):
    rows = shared(f"movingai/{name}.map").read_text().splitlines()[4:]
    return drawn(["".join("." if char == "." else "#" for char in row) for row in rows])


def drawn(rows):
    floor = {(x, y) for y, row in enumerate(rows) for x, char in enumerate(row) if char == "."}
    return Grid.from_text("\n".join(rows)), floor


@pytest.mark.parametrize("name", MAPS)
def test_paths_have_the_published_lengths(name):
    grid, floor = benchmark(name)
    cases = [line.split()[4:] for line in shared(f"movingai/{name}.map.scen").read_text().splitlines()[1:] if line]
    assert len(cases) == MAPS[name]
    for *ends, length in cases:
        start, goal = tuple(map(int, ends[:2])), tuple(map(int, ends[2:]))
        cells = [start, *grid.path(start, goal)]
        assert cells[-1] == goal
        assert all({b, (a[0], b[1]), (b[0], a[1])} <= floor and math.dist(a, b) < 2 for a, b in pairwise(cells))
        assert sum(math.dist(a, b) for a, b in pairwise(cells)) == pytest.approx(float(length), abs=1e-3)


def assert_fair(grid, cells, radius):
    seen = {cell: grid.visible(cell, radius=radius) for cell in cells}
    for a, others in seen.items():
        assert a in others
        assert all(math.dist(a, b) <= radius for b in others)
        assert all(a in seen[b] for b in others & cells)


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize("radius", [8, *(pytest.param(r, marks=pytest.mark.soak) for r in (1, 12, 13, 25, 1000))])
def test_sight_is_symmetric_and_stays_within_its_radius(name, radius):
    assert_fair(*benchmark(name), radius)


def test_far_sight_is_symmetric_too():
    assert_fair(*benchmark("den101d"), 100)


@settings(max_examples=25, deadline=None)
@given(st.lists(st.text("...#", min_size=7, max_size=7), min_size=1, max_size=6), st.sampled_from([0, 3, 20]))
def test_sight_is_symmetric_for_walls_as_well(rows, radius):
    assert_fair(drawn(rows)[0], {(x, y) for x in range(7) for y in range(len(rows))}, radius)


def test_a_larger_radius_only_adds_farther_cells():
    grid, floor = benchmark("arena")
    for cell in sorted(floor)[::23]:
        near = {other for other in grid.visible(cell, radius=40) if math.dist(cell, other) <= MAX_SIGHT}
        assert near == grid.visible(cell, radius=MAX_SIGHT)


def test_a_small_map():
    grid = Grid.from_text("..#\n...")
    assert grid.path((0, 0), (2, 1)) == [(1, 1), (2, 1)]
    assert grid.path((0, 0), (0, 0)) == grid.path((0, 0), (2, 0)) == []
    assert grid.visible((0, 0), radius=1) == {(0, 0), (1, 0), (0, 1)}
    assert Grid.from_text(".#\n#.").path((0, 0), (1, 1)) == []
    assert Grid.from_text("\r\n    .#.  \r\n    ").visible((0, 0), radius=99) == {(0, 0), (1, 0)}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Grid.from_text(""), "from 1 to 1024"),
        (lambda: Grid.from_text("..\n."), "Row 1 of the map has 1 cells"),
        (lambda: Grid.from_text("..\n.T"), "'T' at 1,1"),
        (lambda: Grid.from_text("..").path((0, 0), (-1, 0)), "-1,0 is outside"),
        (lambda: Grid.from_text("..").visible((0, 0), radius=-1), "0 or more"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(MudError, match=message):
        mistake()
