"""A foe that can't get at the hero stops neither resting, healing nor exploring. One that can, does."""

import pytest

from mud.grid.geometry import steps_between
from mud.rules.abilities.casting import Released
from mud.rules.ai.mind import alert, hunter_can_reach
from mud.rules.belongings import destroy
from mud.rules.combat.health import wound
from mud.rules.combat.hurtbox import Hurt
from mud.rules.sides import Maker
from mud.rules.space import change_tile, place
from tests.stage import Stage

PROPS = """
[monster.walker]
inherit = "dummy"
name = "walker"
mind = true

[monster.flyer]
inherit = "walker"
name = "flyer"
tags = ["flying"]

[monster.archer]
inherit = "walker"
name = "archer"
attack = "test_arrow"

[monster.sleeper]
inherit = "archer"
name = "sleeper"
mind = { asleep = 100 }

[fixture.test_pillar]
name = "pillar"
glyph = "I"
solid = true

[monster.hexer]
inherit = "walker"
name = "hexer"
abilities = ["test_hex"]

[monster.leaper]
inherit = "walker"
name = "leaper"
abilities = ["test_hop"]

[ability.test_hop]
name = "hop"
cooldown = 80
shape = { is = "target", range = 6 }
effects = [{ do = "leap", cells = 2 }]

[monster.screamer]
inherit = "walker"
name = "screamer"
abilities = ["test_scream"]

[ability.test_scream]
inherit = "test_hex"
name = "scream"
shape = { is = "burst", radius = 6 }

[attack.test_arrow]
name = "arrow"
shape = { is = "bolt", range = 6 }
effects = ["strike"]

[ability.test_hex]
name = "hex"
shape = { is = "target", range = 6 }
effects = [{ do = "damage", amount = 1 }]
"""


def hunted_across(barrier, kind):
    stage = Stage("##########\n#.+@.==.m#\n##########", PROPS, m=kind, legend={"=": barrier})
    alert(stage.zone, stage.one(kind), stage.cell(), stage.hero)
    wound(stage.zone, stage.hero, 20, Maker())
    return stage


@pytest.mark.parametrize("barrier", ["bars", "portcullis", "chasm"])
@pytest.mark.parametrize("kind", ["flyer", "walker"])
def test_a_hero_rests_to_full_health_and_explores_in_sight_of_a_foe_that_is_cut_off(barrier, kind):
    stage = hunted_across(barrier, kind)
    assert stage.do("rest").endswith("You are fully rested.")
    assert stage.hp() == 100
    assert steps_between(stage.cell(), stage.cell(stage.one(kind))) > 3
    assert "You have explored all" in stage.do("explore")
    assert stage.view.tile((1, 1))


@pytest.mark.parametrize("kind", ["archer", "hexer", "screamer"])
def test_a_caged_foe_that_can_shoot_is_a_threat(kind):
    assert hunted_across("bars", kind).do("rest").startswith("There is a foe in sight")


@pytest.mark.parametrize("kind", ["gloam_hound", "gloam_knight"])
def test_a_caged_foe_whose_spring_or_finisher_would_come_to_nothing_is_no_threat(kind):
    stage = Stage("#######\n#@.=m.#\n#######", m=kind, legend={"=": "bars"})
    alert(stage.zone, stage.one(kind), stage.cell(), stage.hero)
    wound(stage.zone, stage.hero, 20, Maker())
    assert stage.do("rest").endswith("You are fully rested.")
    assert not stage.seen(Released)


@pytest.mark.parametrize(("kind", "row"), [("gloam_hound", "#@.=m.#"), ("leaper", "#@..=m#")])
def test_a_foe_that_can_leap_the_chasm_is_a_threat(kind, row):
    stage = Stage(f"#######\n{row}\n#######", PROPS, m=kind, legend={"=": "chasm"})
    alert(stage.zone, stage.one(kind), stage.cell(), stage.hero)
    assert stage.do("rest").startswith("There is a foe in sight")
    stage.wait(6)
    assert stage.seen(Hurt)


def test_a_flyer_is_a_threat_once_its_cage_opens():
    stage = hunted_across("portcullis", "flyer")
    for x in (5, 6):
        change_tile(stage.zone, (x, 1), "gateway")
    stage.wait()
    assert stage.do("rest").startswith("There is a foe in sight: a flyer")
    stage.wait(6)
    assert stage.seen(Hurt)


def test_a_flyer_over_the_near_edge_of_a_chasm_is_a_threat():
    stage = Stage("#######\n#@..m.#\n#######", PROPS, m="flyer")
    change_tile(stage.zone, (4, 1), "chasm")
    assert stage.do("rest").startswith("There is a foe in sight: a flyer")


def test_a_hunter_that_is_held_up_by_a_lurker_does_not_stop_a_hero_healing():
    stage = Stage("#######\n#@#m###\n#.#b###\n#...###\n#######", PROPS, m="walker", b="trapdoor_beetle")
    alert(stage.zone, stage.one("walker"), stage.cell(), stage.hero)
    assert not hunter_can_reach(stage.zone, stage.hero)
    destroy(stage.zone, stage.one("trapdoor_beetle"))
    assert hunter_can_reach(stage.zone, stage.hero)


@pytest.mark.parametrize("barrier", ["bars", "chasm", "deep_water"])
def test_a_sleeping_archer_that_cannot_be_reached_is_no_threat_until_it_wakes(barrier):
    stage = Stage("##########\n#.+@.==.m#\n##########", PROPS, m="sleeper", legend={"=": barrier})
    assert "You have explored all" in stage.do("explore")
    assert stage.view.tile((1, 1))
    place(stage.zone, stage.hero, (4, 1))
    alert(stage.zone, stage.one("sleeper"), stage.cell(), stage.hero)
    stage.wait()
    assert stage.do("explore").startswith("There is a foe in sight: a sleeper")


def test_a_sleeper_behind_a_solid_thing_is_no_threat_but_one_in_the_open_is():
    stage = Stage("##########\n#.+@.A..m#\n##########", PROPS, m="sleeper", A="test_pillar")
    assert not stage.do("explore").startswith("There is a foe in sight")
    stage = Stage("##########\n#.+@....m#\n##########", PROPS, m="sleeper")
    assert stage.do("explore").startswith("There is a foe in sight: a sleeper")
