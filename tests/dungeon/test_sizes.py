"""Generated areas of every size that a pack may ask for."""

import numpy as np
import pytest

from mud.content.problems import Problems
from mud.core.rng import Rng
from mud.dungeon.floors import plan_floor
from mud.dungeon.validation import floor_faults
from mud.rules.areas import floors_of
from mud.rules.items.piles import MAX_ON_FLOOR
from mud.rules.items.stacks import Stack
from mud.rules.kinds import Kind
from mud.rules.space import Position
from mud.rules.terrain.mechanisms import Wired
from mud.server.frontend.room_numbers import room_number
from mud.sim.features import load_world
from tests.stage import Stage, plan_at

REGIONS = "lampworks", "mossvault", "drowned_choir", "gloam_keep"  # One in each layout.


def mine(size, region="lampworks"):
    """Return a pack with an area of two floors, a way in, a second way out, and a boss."""
    return f"""
    [area.mine]
    name = "the mine"
    region = "{region}"
    floors = 2
    depth = 5
    size = {size}
    [link.shaft]
    at = {{ depth = 1 }}
    to = "mine"
    [link.adit]
    at = {{ depth = 2 }}
    to = {{ area = "mine", depth = 6 }}
    [monster.overseer]
    inherit = "rat"
    boss = {{ area = "mine" }}
    """


def faults_in(size, region, seeds):
    _, catalog = load_world(text=mine(size, region))
    for seed in map(str, seeds):
        for floor in floors_of(catalog, "mine"):
            plan = plan_floor(catalog, seed, floor)
            assert plan.cells.shape == (size[1], size[0]) and plan.sites
            assert [spawn.kind for spawn in plan.spawns].count("overseer") == (floor.number == 2)
            yield from floor_faults(catalog, plan, floor)


@pytest.mark.parametrize("region", REGIONS)
@pytest.mark.parametrize("size", [[40, 20], [65, 33], [41, 97], [131, 21], [256, 128]], ids=str)
def test_every_layout_makes_sound_floors_with_their_links_and_one_boss(size, region):
    assert list(faults_in(size, region, range(1 if size == [256, 128] else 3))) == []


@pytest.mark.soak
@pytest.mark.parametrize("region", REGIONS)
def test_floors_of_random_sizes_are_sound(region):
    rng = Rng.of(region)
    sizes = [[rng.between(40, 256), rng.between(20, 128)] for _ in range(60)]
    assert [(size, fault) for size in sizes for fault in faults_in(size, region, range(2))] == []


def test_a_large_floor_is_as_thickly_settled_and_its_goal_is_in_the_far_corner():
    small, large = (load_world(text=f"[area.gloamdeep]\nsize = {size}")[1] for size in ([64, 32], [256, 128]))

    def monsters(catalog, seed):
        return sum(catalog.get(Kind, spawn.kind).fights for spawn in plan_at(catalog, seed, 2).spawns)

    assert 0.8 < monsters(large, "1") / sum(monsters(small, str(seed)) for seed in range(16)) < 1.25
    plan = plan_at(large, "1", 2)
    assert (np.abs(np.subtract(plan.start, plan.goal)) > (128, 64)).all()


def test_a_lever_in_any_sector_is_wired_to_its_own_vault():
    _, catalog = load_world(text="[area.gloamdeep]\nsize = [256, 128]")
    spawns = plan_at(catalog, "1", 5).spawns
    wires = [(each.cell, end) for each in spawns for w in each.components if isinstance(w, Wired) for end in w.cells]
    assert any(x > 64 and y > 32 for (x, y), _ in wires)
    assert all((np.abs(np.subtract(*wire)) < (24, 14)).all() for wire in wires)


@pytest.mark.parametrize(
    ("toml", "problem"),
    [
        *((mine(size), "from [40, 20] to [256, 128]") for size in ([39, 20], [40, 19], [257, 20], [40, 129], [-1, 0])),
        ("[area.gloamdeep]\nsize = 100", "size: must be a list"),
        (mine([100]), "size: the list is too short"),
        ("[town.lanterns_end]\nsize = [100, 50]", "a drawn area is the size of its `map`"),
    ],
)
def test_a_size_that_cannot_be_made_is_refused_in_one_line(toml, problem):
    with pytest.raises(Problems) as refusal:
        load_world(text=toml)
    assert problem in str(refusal.value) and len(str(refusal.value).splitlines()) == 1


def test_each_cell_of_large_floors_has_its_own_room_number_and_those_of_small_ones_stay():
    large = "[area.gloamdeep]\nsize = [256, 128]"
    views = [Stage(toml=large, depth=depth).view for depth in (1, 2)]
    cells = [(x, y) for x in (*range(0, 256, 7), 63, 64, 255) for y in (*range(0, 128, 5), 31, 32, 127)]
    assert len({room_number(view, cell) for view in views for cell in cells}) == 2 * len(set(cells))
    assert room_number(views[1], (0, 31)) == room_number(Stage(depth=2).view, (0, 31))


def test_a_large_floor_that_is_made_with_many_items_still_takes_a_drop():
    stage = Stage(toml="[area.gloamdeep]\nsize = [256, 128]\n[region.lampworks]\nitems = 20", kind="warden", depth=1)
    assert len(stage.zone.entities.query(Stack, Position)) > MAX_ON_FLOOR
    assert "You drop" in stage.do("drop healing")
