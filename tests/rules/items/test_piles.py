"""Items on the ground: like ones pile up, every limit keeps what it turns away, and idle ones cost a step nothing."""

import cProfile
import pstats

import pytest

from mud.cli.benches import piles as bench
from mud.rules.combat.health import kill
from mud.rules.items.effects import count_carried
from mud.rules.items.piles import MAX_DROPPED_BY_ONE, MAX_ON_FLOOR, give_item, put_down
from mud.rules.items.stacks import PACK_SIZE, Claim, Stack, create_item, items_at, items_in, stow
from mud.rules.multiplayer.lost_packs import MAX_LOST_STACKS
from mud.rules.perception.memory import MAX_PILE
from mud.rules.sides import Maker
from mud.rules.space import Position, place
from mud.rules.turns import SkipTurns
from mud.sim.directives import Send
from tests.stage import Stage, at_depth

ROOM = "\n".join(["#" * 12, "#@.........#", *["#..........#"] * 4, "#" * 12])
FAR_CORNER = (10, 5)


def carry(stage, kind, count=1, hero=None):
    return stow(stage.zone, create_item(stage.zone, kind, count), hero or stage.hero)


def lay(stage, kind, times, cell=FAR_CORNER, **options):
    for _ in range(times):
        put_down(stage.zone, create_item(stage.zone, kind), cell, **options)


def lying(stage):
    return [stage.zone.need(item, Stack).count for item in stage.zone.entities.query(Stack, Position)]


@pytest.mark.parametrize("shared", [False, True])
def test_darts_dropped_one_at_a_time_make_full_stacks(shared):
    stage = Stage(ROOM, shared=shared)
    carry(stage, "dart", 99), carry(stage, "dart", 2)
    assert {stage.do("drop 1 dart") for _ in range(101)} == {"You drop the dart."}
    assert lying(stage) == [99, 2]
    stage.do("get")
    assert count_carried(stage.zone, stage.hero, "dart") == 101


def test_piling_up_gives_no_hero_what_is_anothers():
    stage = Stage(ROOM, shared=True)
    ada, bo = stage.hero, stage.join("Bo").view.hero
    lay(stage, "dart", 2, owner=ada), lay(stage, "dart", 3, owner=bo), lay(stage, "dart", 4)
    claims = [stage.zone.get(item, Claim) for item in items_at(stage.zone, FAR_CORNER)]
    assert lying(stage) == [2, 3, 4]
    assert [claim and claim.hero for claim in claims] == [ada, bo, None]


def test_gifts_that_do_not_fit_pile_up_and_stay_their_heros():
    stage = Stage(ROOM, shared=True)
    for _ in range(PACK_SIZE):
        carry(stage, "mace")
    lay(stage, "dart", 1, stage.cell())
    for _ in range(3):
        pile = give_item(stage.zone, create_item(stage.zone, "dart"), stage.hero)
    assert lying(stage) == [1, 3]
    assert stage.zone.need(pile, Claim) == Claim(stage.hero, None)


def test_a_full_cell_spills_into_the_next():
    stage = Stage(ROOM)
    lay(stage, "mace", MAX_PILE + 2)
    assert len(items_at(stage.zone, FAR_CORNER)) == MAX_PILE
    assert len(lying(stage)) == MAX_PILE + 2


def test_a_full_floor_refuses_a_new_stack_but_loses_nothing():
    stage = Stage(ROOM)
    carry(stage, "dart", 4), carry(stage, "mace")
    stage.do("drop 1 dart")
    lay(stage, "net", 1, (5, 5)), lay(stage, "mace", MAX_ON_FLOOR - 2)
    assert f"{MAX_ON_FLOOR} stacks lie on this floor" in stage.do("drop mace")
    assert count_carried(stage.zone, stage.hero, "mace") == 1
    assert stage.do("drop 1 dart") == "You drop the dart."
    lay(stage, "net", 5, (2, 2))
    assert (len(lying(stage)), sum(lying(stage))) == (MAX_ON_FLOOR, MAX_ON_FLOOR + 6)


def test_one_hero_cannot_use_up_a_servers_floor():
    stage = Stage(ROOM, shared=True)
    bo = stage.join("Bo")
    lay(stage, "mace", MAX_DROPPED_BY_ONE, owner=stage.hero, dropped=True)
    carry(stage, "mace"), carry(stage, "mace", hero=bo.view.hero)
    assert f"You have left {MAX_DROPPED_BY_ONE} stacks" in stage.do("drop mace")
    stage.host.order(stage.player.key, SkipTurns())
    assert "You drop the mace" in stage.do("drop mace", bo)


def test_a_pile_from_an_old_save_is_all_there_to_take():
    stage = Stage(ROOM)
    for _ in range(3 * MAX_PILE):
        place(stage.zone, create_item(stage.zone, "dart"), (2, 1))
    stage.reload()
    stage.wait()
    assert len(stage.view.things) == MAX_PILE
    stage.do("east")
    assert count_carried(stage.zone, stage.hero, "dart") == 3 * MAX_PILE
    assert stage.view.things == []


def test_a_lost_pack_has_a_limit_and_the_hero_keeps_the_rest():
    stage = Stage(ROOM, shared=True)
    for _ in range(MAX_LOST_STACKS // PACK_SIZE + 1):
        stage.do(Send(at_depth(1)))
        floor = stage.zone
        for _ in range(PACK_SIZE):
            carry(stage, "mace")
        kill(floor, stage.hero, Maker())
        stage.wait()
    stage.do(Send(at_depth(1)))
    assert len(items_in(stage.zone, stage.one("lost_pack"))) == MAX_LOST_STACKS
    assert count_carried(stage.zone, stage.hero, "mace") == PACK_SIZE


def calls_in_a_step(scene, full_screen):
    step = bench.make_step(scene, full_screen=full_screen)
    with cProfile.Profile() as profile:
        for _ in range(20):
            step()
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("full_screen", [False, True])
def test_idle_items_add_next_to_no_work_to_a_step(full_screen):
    baseline = calls_in_a_step(bench.bare_floor, full_screen)
    for scene in bench.SCENES:
        assert calls_in_a_step(scene, full_screen) < 1.2 * baseline, scene.__name__
