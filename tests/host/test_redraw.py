from itertools import pairwise

import pytest

from mud.core.ticks import ACTION
from mud.host import redraw
from mud.rules.space import change_tile
from tests.stage import Stage


@pytest.mark.parametrize(("crowd", "throng", "latest"), [(40, 100, 0), (2, 100, 1), (2, 2, 3)])
@pytest.mark.parametrize("delay", range(4))
def test_another_heros_step_is_drawn_at_once_or_in_a_crowd_soon(monkeypatch, crowd, throng, latest, delay):
    monkeypatch.setattr(redraw, "HALF_RATE_HEROES", crowd)
    monkeypatch.setattr(redraw, "QUARTER_RATE_HEROES", throng)
    stage = Stage("#########\n#@......#\n#.......#\n#########", live=True, shared=True)
    bob, drawn = stage.join("Bob"), []
    stage.host.run_until_idle(16 + delay)
    stage.player.frontend.draw = lambda: drawn.append(stage.zone.now)
    stage.host.run_until_idle(16)
    assert len(drawn) == 2  # Once a turn, while nothing happens.
    before = bob.view.cell
    bob.type("east")
    stage.host.run_until_idle(1)
    moved = stage.zone.now
    assert bob.view.cell != before
    stage.host.run_until_idle(latest)
    assert drawn[-1] >= moved


@pytest.mark.parametrize(("cell", "is_drawn"), [((2, 1), True), ((6, 1), False)])
def test_a_changed_tile_is_drawn_at_once_only_for_those_who_see_it(cell, is_drawn):
    stage, drawn = Stage("########\n#@..#..#\n########", live=True, shared=True), []
    stage.host.run_until_idle(16)
    if stage.host._dispatchers[stage.player].steps_unseen == ACTION - 1:  # The redraw that comes once a turn is due.
        stage.host.run_until_idle(1)
    stage.player.frontend.draw = lambda: drawn.append(True)
    change_tile(stage.zone, cell, "wall")
    stage.host.run_until_idle(1)
    assert bool(drawn) == is_drawn


@pytest.mark.parametrize(("crowd", "throng"), [(40, 100), (1, 100), (1, 1)])
@pytest.mark.parametrize("delay", range(ACTION))
def test_no_more_than_a_turn_passes_between_redraws_and_none_is_made_early(monkeypatch, crowd, throng, delay):
    monkeypatch.setattr(redraw, "HALF_RATE_HEROES", crowd)
    monkeypatch.setattr(redraw, "QUARTER_RATE_HEROES", throng)
    stage, drawn = Stage("#@.#", live=True, shared=True), []
    stage.host.run_until_idle(16 + delay)
    stage.player.frontend.draw = lambda: drawn.append(stage.zone.now)
    stage.host.update_player(stage.player)
    stage.host.run_until_idle(3 * ACTION)
    first, *rest = (later - earlier for earlier, later in pairwise(drawn))
    assert ACTION // 2 < first <= ACTION and rest == [ACTION, ACTION]
