"""Explore finishes every reachable cell of generated floors."""

import pytest

from mud.grid.geometry import add
from mud.rules.activities.exploring import Explore
from mud.rules.belongings import destroy
from mud.rules.combat.hurtbox import Hurt
from mud.rules.perception.sight import Hidden
from mud.rules.space import Moved, body_at, danger
from mud.rules.turns import Ready
from tests.stage import Stage


def reachable(zone, hero, start):
    """Return the cells that can be walked to, worked out from the real ground and not from what the hero knows."""
    paths, seen, queue = zone.ground.paths, {start}, [start]
    for cell in queue:
        for step in ((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)):
            onward = add(cell, step)
            passable = onward not in seen and paths.is_open(onward) and paths.clears_corners(cell, onward)
            if passable and not body_at(zone, onward) and not danger(zone, hero, onward):
                seen.add(onward)
                queue.append(onward)
    return seen


def explore_floor(number):
    stage = Stage(seed=f"explore {number}", depth=1 + number % 12)
    zone, hero = stage.zone, stage.hero
    for entity in {*zone.entities.query(Ready), *zone.entities.query(Hidden)} - {hero}:
        destroy(zone, entity)
    cells = reachable(zone, hero, stage.cell())
    for _ in range(60):
        stage.do(Explore())
        if (said := stage.player.frontend.said[-1]).endswith("if you wait."):
            stage.wait(5)
        elif said.startswith("You have explored all"):
            break
    assert "You have explored all" in stage.player.frontend.said[-1]
    cells |= reachable(zone, hero, stage.cell())  # It may have found hidden doors.
    assert [cell for cell in sorted(cells) if not stage.view.tile(cell)] == []
    assert zone.place.goal in cells
    assert not stage.seen(Hurt)
    assert len([moved for moved in stage.seen(Moved) if moved.entity == hero]) < 2 * len(cells)


@pytest.mark.parametrize("number", range(12))
def test_explore_finishes_a_floor_of_each_depth(number):
    explore_floor(number)


@pytest.mark.soak
@pytest.mark.parametrize("number", range(12, 200))
def test_explore_finishes_two_hundred_floors(number):
    explore_floor(number)
