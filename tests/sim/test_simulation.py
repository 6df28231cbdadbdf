import pytest

from mud.core.component import command
from mud.core.systems import System
from mud.host.game_host import FAULTS_TO_CLOSE
from mud.rules.combat.hurtbox import hurt
from mud.rules.effects.statuses import give_status
from mud.rules.movement.ways import TakeStairs
from mud.rules.sides import Maker
from mud.rules.space import Solid
from mud.rules.turns import SkipTurns, Wait
from mud.sim.changes import hash_of
from mud.sim.features import built_in_registry
from mud.sim.simulation import INTERNAL_ERROR_MESSAGE
from tests.stage import Stage

HALL = """
############
#@>.....d..#
#..........#
#..........#
#..........#
#..........#
############
"""


@command
class Explode:
    pass


def explode(zone, actor, _):
    hurt(zone, actor, 30, "fire", Maker())
    raise RuntimeError("a bug")


def with_registry(stage, change):
    registry = built_in_registry()
    change(registry)
    stage.sim.swap_content(registry, stage.sim.catalog)
    return stage


def test_the_running_hash_is_that_of_the_rows_and_the_change_sets_rebuild_them():
    stage = Stage(HALL)
    kept = {row[:3]: row for row in stage.sim.rows()}
    stage.host.after_step.append(lambda step: kept.update({row[:3]: row for row in step.changes.rows}))
    for what in ("east", TakeStairs("down"), "wait", TakeStairs("up"), "south"):
        stage.do(what)
        assert stage.sim.hash == hash_of(stage.sim.rows())
    assert sorted(row for row in kept.values() if row.data) == sorted(stage.sim.rows())


def test_a_waiting_zone_stands_still_and_a_live_one_ticks_once_a_step():
    assert Stage(HALL).host.run_until_idle(10) == []
    live = Stage(HALL, live=True)
    before = live.zone.now
    assert len(live.host.run_until_idle(10)) == live.zone.now - before == 10


def test_a_waiting_zone_waits_for_every_hero_who_is_not_passed_over():
    stage = Stage(HALL)
    other = stage.join("Bo")
    stage.player.press(lambda view: Wait())
    stage.host.run_until_idle()
    assert stage.zone.now == 0
    stage.host.order(other.key, SkipTurns())
    stage.host.run_until_idle()
    assert stage.zone.now == 8


def test_a_hero_strides_only_out_of_sight_of_enemies():
    for picture, ticks in (("#@..#", 2), ("#@..d#", 8)):
        stage = Stage(picture)
        stage.do("east")
        assert stage.zone.now == ticks


def test_a_zone_with_no_hero_sleeps_and_can_leave_memory():
    stage = Stage(HALL, live=True)
    stage.do("east")
    first = stage.zone
    stage.do(TakeStairs("down"))
    left_at = first.now
    stage.wait(2)
    stage.sim.drop_sleeping()
    assert first.now == left_at
    assert sorted(stage.sim.scopes) == ["world", "zone/main/gloamdeep/2"]


def test_leaving_and_joining_again_keeps_the_place_and_the_time_left_on_a_status():
    stage = Stage("#@...#", live=True)
    stays = stage.join("Bo")
    stage.do("east")
    give_status(stage.zone, stage.hero, "hasted", Maker(), lasts=100)
    hero, cell = stage.hero, stage.cell()
    stage.host.remove_player(stage.player)
    stage.host.run_until_idle(200)
    assert stays.view.creatures == []
    stage.player = stage.join("ADA")
    assert (stage.hero, stage.cell(), stage.view.name) == (hero, cell, "Ada")
    assert stage.view.me.statuses[0].ticks_left == 99


def test_a_second_login_takes_over_the_one_body():
    stage = Stage(HALL)
    hero, second = stage.hero, stage.join("ada")
    stage.host.remove_player(stage.player)
    stage.host.run_until_idle()
    assert stage.player.frontend.farewell
    assert second.view.hero == hero
    assert list(stage.sim.roster.present) == ["ada"]


def test_forty_arrivals_on_one_stair_each_get_a_cell():
    stage = Stage(HALL, live=True)
    players = [stage.player, *(stage.join(f"hero{i}") for i in range(39))]
    assert len({player.view.cell for player in players}) == 40


def test_heroes_do_not_block_one_another_in_the_town():
    stage = Stage(live=True)
    assert stage.join("Bo").view.cell == stage.cell()
    assert not stage.zone.has(stage.hero, Solid)


def test_systems_start_and_stop_with_their_zone():
    calls = []
    system = System(0, start=lambda zone: calls.append("start"), stop=lambda zone: calls.append("stop"))
    stage = with_registry(Stage(HALL), lambda registry: registry.system(system))
    stage.host.remove_player(stage.player)
    stage.host.run_until_idle()
    stage.sim.drop_sleeping()
    assert calls == ["start", "stop"]


def test_a_bug_comes_through_locally():
    stage = with_registry(Stage(HALL), lambda registry: registry.command(Explode, explode))
    with pytest.raises(RuntimeError, match="a bug"):
        stage.do(Explode())


def test_on_a_server_a_bug_is_undone_and_logged(caplog):
    stage = with_registry(Stage(HALL, seed="77"), lambda registry: registry.command(Explode, explode))
    stage.sim.isolates_faults = True
    before = stage.sim.rows()
    assert stage.do(Explode()) == INTERNAL_ERROR_MESSAGE
    assert stage.sim.rows() == before
    assert "zone/main/gloamdeep/1 at tick 0, seed '77'" in caplog.text
    stage.do("south")
    assert stage.cell() == (1, 2)


def test_a_zone_that_keeps_failing_is_closed_and_its_heroes_go_to_the_town():
    def fail(zone):
        if zone.place.depth:
            raise RuntimeError("a bug")

    stage = with_registry(Stage(HALL, live=True), lambda registry: registry.system(System(0, fail)))
    stage.sim.isolates_faults = True
    stage.host.run_until_idle(FAULTS_TO_CLOSE + 2)
    assert stage.view.place.depth == 0
    assert stage.sim.hash == hash_of(stage.sim.rows())
