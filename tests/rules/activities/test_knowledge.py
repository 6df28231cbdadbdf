"""An activity goes by what the hero knows. A change that the hero has not seen alters nothing that it does."""

import pytest

from mud.rules.activities.activity import Halted
from mud.rules.belongings import destroy
from mud.rules.combat.health import kill
from mud.rules.items.piles import give_item
from mud.rules.items.stacks import create_item
from mud.rules.perception.memory import reveal
from mud.rules.perception.sight import Hidden
from mud.rules.sides import Maker
from mud.rules.space import place, spawn
from mud.rules.turns import Occupied
from tests.stage import Stage

PROPS = """
[item.test_bead]
name = "bead"
glyph = "*"

[fixture.test_trap]
name = "trap"
glyph = "^"
trap = { effects = [{ do = "damage", amount = 5 }] }

[fixture.test_spikes]
name = "spike"
glyph = "x"
hitbox = { damage = 5 }

[fixture.test_boulder]
name = "boulder"
glyph = "0"
solid = true
"""
# The hero sees the top row from the start, and none of it from the end of the bottom row.
BEND = """
##########
#.m.@....#
########.#
#........#
##########
"""
FAR_END = (1, 3)


def left_behind(kind, **options):
    stage = Stage(BEND, PROPS, m=kind, **options)
    stage.do("go 8,1 anyway")
    stage.do("go 8,3 anyway")
    stage.do("go 1,3 anyway")
    assert stage.cell() == FAR_END
    return stage


@pytest.mark.parametrize("fate", ["destroyed", "taken", "moved"])
def test_explore_goes_back_for_an_item_that_has_gone_unseen_until_it_sees_the_cell(fate):
    stage = left_behind("test_bead")
    bead = stage.one("test_bead")
    if fate == "taken":
        give_item(stage.zone, bead, spawn(stage.zone, "test_boulder", (1, 1)))
    elif fate == "moved":
        place(stage.zone, bead, (0, 0))
    else:
        destroy(stage.zone, bead)
    stage.do("explore")
    assert (2, 1) in stage.view.sight
    assert stage.cell() != (2, 1)


def test_explore_does_not_go_back_for_what_the_hero_dropped_even_once_it_is_gone():
    stage = Stage(BEND.replace("m", "."), PROPS)
    give_item(stage.zone, create_item(stage.zone, "test_bead"), stage.hero)
    stage.do("drop bead")
    stage.do("explore")
    stage.do("go 1,3")
    destroy(stage.zone, stage.one("test_bead"))
    assert stage.do("explore") == "You have explored all of this place."
    assert stage.cell() == FAR_END


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("test_trap", "You would set off the trap."),
        ("test_spikes", "The spike would hurt you."),
        ("test_boulder", "The boulder is in the way."),
    ],
)
def test_travel_still_counts_an_obstacle_that_has_gone_unseen(kind, reason):
    stage = Stage(BEND, PROPS, m=kind)
    reveal(stage.zone, stage.hero, stage.zone.ground.cells >= 0)
    stage.do("go 1,3")
    before = stage.do("go 1,1")
    destroy(stage.zone, stage.one(kind))
    assert stage.do("go 1,1") == before
    assert before.endswith(reason)


def test_run_does_not_stop_short_of_a_hidden_foe():
    stage = Stage("#@...d.#", live=True)
    stage.zone.set(stage.one(), Hidden())
    stage.player.type("run east")
    stage.host.run_until_idle(30)
    assert stage.hp(stage.one()) < 100


def test_attack_goes_on_to_where_its_target_was_last_seen_even_if_it_has_died_unseen():
    stage = Stage(BEND.replace(".m.@....", "@......d"), live=True)
    stage.player.type("attack")
    stage.host.run_until_idle(1)
    place(stage.zone, stage.one(), FAR_END)
    stage.host.run_until_idle(10)
    kill(stage.zone, stage.one(), Maker())
    stage.host.run_until_idle(80)
    assert stage.cell() == (8, 1)
    assert [halted.reason for halted in stage.seen(Halted)] == ["You have lost sight of your target."]


def following_on_a_mapped_floor(picture):
    stage = Stage(picture, live=True)
    bea = stage.join("Bea")
    for hero in (stage.hero, bea.view.hero):
        reveal(stage.zone, hero, stage.zone.ground.cells >= 0)
    stage.do("follow ada", bea)
    return stage, bea


def test_a_follower_loses_a_leader_whom_it_can_neither_see_nor_hear():
    stage, bea = following_on_a_mapped_floor("#@" + "." * 30 + "#")
    place(stage.zone, stage.hero, (30, 0))
    stage.host.run_until_idle(100)
    assert [halted.reason for halted in stage.seen(Halted)] == ["You have lost your leader."]
    assert bea.view.cell[0] < 5


def test_a_follower_keeps_up_round_every_corner():
    stage, bea = following_on_a_mapped_floor(
        """
        ###############
        #..@#...#...#.#
        ###.#.#.#.#.#.#
        ###...#...#...#
        ###############
        """
    )
    stage.do("go 13,1")
    stage.host.run_until_idle(30)
    assert bea.view.cell[0] >= 11
    assert stage.zone.has(bea.view.hero, Occupied)
