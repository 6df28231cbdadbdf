"""Cell sets, checked against plain Python sets of cells."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mud.core.rng import Rng
from mud.dungeon import cellset
from mud.grid.grid import Paths
from mud.grid.paths import FAR

quick = settings(max_examples=10, deadline=None, derandomize=True)
areas = st.builds(lambda seed, density: cellset.noise(Rng(seed), density), st.integers(0, 999), st.integers(6, 15))


def cells(some):
    return {cellset.cell_of(spot) for spot in cellset.each_cell(some)}


@quick
@given(areas)
def test_neighbours_are_counted_as_a_set_would(some):
    held = cells(some)
    count = {
        (x, y): sum((x + i, y + j) in held for i in (-1, 0, 1) for j in (-1, 0, 1)) for x, y in cells(cellset.INSIDE)
    }
    assert cells(cellset.crowded(some, 5)) == {cell for cell, n in count.items() if n >= 5}
    assert cells(cellset.shrunk(some)) == {cell for cell, n in count.items() if n == 9}
    assert cells(cellset.grown(some) & cellset.INSIDE) == {cell for cell, n in count.items() if n}


@quick
@given(areas)
def test_a_flood_reaches_just_what_can_be_walked_to(some):
    start = cellset.random_cell(Rng(1), some)
    walked = Paths(cellset.as_mask(some)).field(cellset.cell_of(start)).everywhere() < FAR
    assert (cellset.as_mask(cellset.flood(start, some)) == walked).all()


@quick
@given(areas)
def test_a_shape_fits_where_all_its_cells_do(some):
    shape, held = cellset.oval(0, 0, 4, 3) | cellset.single_cell((0, 0)), cells(some)
    offsets = cells(shape)
    assert cells(cellset.placements(shape, some)) == {
        (x, y) for x, y in held if all((x + i, y + j) in held for i, j in offsets)
    }


def test_any_cell_can_be_picked():
    rng, some = Rng(1), cellset.box(60, 28, 3, 3) | cellset.single_cell((1, 1))
    assert {cellset.random_cell(rng, some) for _ in range(200)} == set(cellset.each_cell(some))
