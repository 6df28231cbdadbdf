"""Smoke that blocks sight, and bridges that burn."""

import numpy as np
import pytest

from mud.core.rng import Rng
from mud.grid.grid import SightLines
from mud.rules.ai.mind import Mind
from mud.rules.sides import Maker, maker_of
from mud.rules.space import place, spawn
from mud.rules.stats import set_modifiers
from mud.rules.terrain.fire import kindle
from mud.rules.terrain.gas import puffs, release_gas
from tests.stage import Stage

WATCHER = """
[monster.watcher]
inherit = "dummy"
stats = { move_speed = 0 }
mind = { brain = "sentry" }
"""
CHASM = """
#########
#..:::..#
#@.===.>#
#..:::..#
#########
"""
LEGEND = {":": "chasm", "=": "tarred_bridge"}


def smoky_corridor():
    stage = Stage("#########\n#@.....w#\n#########", WATCHER, w="watcher")
    release_gas(stage.zone, (4, 1), "smoke", 1, Maker())
    stage.wait()
    return stage


def test_smoke_hides_each_from_the_other_until_it_clears():
    stage = smoky_corridor()
    watcher = stage.one("watcher")
    while puffs(stage.zone):
        assert not stage.view.foes
        assert stage.zone.need(watcher, Mind).target != stage.hero
        stage.wait()
    assert stage.view.foes


def test_smoke_still_blocks_sight_after_a_load():
    stage = smoky_corridor()
    before = stage.view.sight.cells()
    stage.reload()
    assert stage.view.sight.cells() == before
    assert (7, 1) not in before


def test_a_gas_that_is_not_opaque_hides_nothing():
    stage = Stage("#########\n#@.....d#\n#########")
    release_gas(stage.zone, (4, 1), "firedamp", 3, Maker())
    stage.wait()
    assert stage.view.foes


@pytest.mark.parametrize("seed", range(4))
def test_sight_is_symmetric_into_and_out_of_haze(seed):
    rng = Rng.of(str(seed))
    clear = np.array([[rng.chance(88) for _ in range(13)] for _ in range(13)])
    ground = [(x, y) for y in range(13) for x in range(13) if clear[y, x]]
    lines = SightLines(clear, frozenset(cell for cell in ground if rng.chance(15)))
    seen = {(a, b) for a in ground for b in lines.sight(a, 9).visible_cells(ground)}
    assert seen == {(b, a) for a, b in seen}
    assert seen == {(a, b) for a in ground for b in ground if lines.sees(a, b, 9)}


def burn_bridge(stage, maker=None):
    kindle(stage.zone, [(3, 2), (4, 2), (5, 2)], "fire", maker or Maker())
    return stage.wait(6)


def test_a_burning_bridge_drops_a_hero_to_the_floor_below():
    stage = Stage(CHASM, legend=LEGEND)
    place(stage.zone, stage.hero, (4, 2))
    assert "The tarred bridge gives way under you!" in burn_bridge(stage)
    assert stage.view.place.depth == 2


def test_a_burning_bridge_drops_a_monster():
    stage = Stage(CHASM, legend=LEGEND)
    _dummy(stage)
    assert "The dummy falls into the dark." in burn_bridge(stage)
    assert not stage.all("dummy")


def test_a_bridge_over_water_drops_into_the_water():
    stage = Stage(CHASM, legend=LEGEND | {":": "deep_water"})
    dummy = _dummy(stage)
    burn_bridge(stage)
    assert stage.zone.ground.tile(stage.cell(dummy)).id == "deep_water"


def test_one_player_cannot_burn_a_bridge_from_under_another():
    stage = Stage(CHASM, legend=LEGEND, live=True, shared=True)
    other = stage.join("Bo").view.hero
    place(stage.zone, other, (4, 2))
    burn_bridge(stage, maker_of(stage.zone, stage.hero))
    assert stage.zone.ground.tile((4, 2)).id == "bare_chains"
    assert stage.cell(other) == (4, 2)


def test_a_burnt_bridge_can_still_be_crossed_but_slowly():
    def crossing(stage):
        stage.do("east")
        start = stage.zone.now
        for _ in range(4):
            stage.do("east")
        assert stage.cell() == (6, 2)
        return stage.zone.now - start

    burnt = Stage(CHASM, legend=LEGEND)
    burn_bridge(burnt)
    assert {burnt.zone.ground.tile((x, 2)).id for x in (3, 4, 5)} == {"bare_chains"}
    assert crossing(burnt) > crossing(Stage(CHASM, legend=LEGEND))


def test_a_hero_in_the_heaviest_gear_is_not_stranded_on_the_chains():
    stage = Stage(CHASM, legend=LEGEND | {"=": "bare_chains"})
    set_modifiers(stage.zone, stage.hero, "gear", {"move_speed": "-70%"})
    for _ in range(5):
        stage.do("east")
    assert stage.cell() == (6, 2)


def _dummy(stage):
    return spawn(stage.zone, "dummy", (4, 2))
