"""Experience, skills, recovery, bosses, and the ends of a run."""

import pytest

from mud.core.errors import MudError
from mud.rules.abilities.casting import Cast
from mud.rules.combat.health import Health
from mud.rules.combat.hurtbox import hurt
from mud.rules.effects.motion import Summoned
from mud.rules.movement.ways import TakeStairs
from mud.rules.progression.endings import Ending, Feats
from mud.rules.progression.experience import Experience, experience_for_level, gain_experience
from mud.rules.progression.recovery import Recovery, recovering
from mud.rules.progression.skills import why_unlearnable
from mud.rules.sides import Maker, maker_of
from mud.view.descriptions.epitaph import epitaph
from mud.view.knowledge.character import ending_of, progress, skill_tree
from mud.view.menus.character import skills_menu
from tests.stage import Stage, world

SCHOOL = """
[class.pupil]
inherit = "tester"
growth = { gains = { max_health = 10 }, over = 2 }

[monster.midge]
name = "midge"
glyph = "m"
health = 1
level = 1

[monster.tyrant]
inherit = "midge"
name = "tyrant"
boss = { depth = 1 }

[monster.last_tyrant]
inherit = "tyrant"
boss = { depth = 12 }

[ability.poke]
name = "poke"
shape = "target"
effects = [{ do = "damage", amount = 8 }]

[skill.poking]
name = "poking"
tree = "pupil"
grants = "poke"
ranks = 2

[skill.padding]
name = "padding"
tree = "pupil"
needs = ["poking"]
level = 5
modifiers = { max_health = 7 }
"""


def school(picture, **options):
    return Stage(picture, SCHOOL, kind="pupil", m="midge", T="tyrant", L="last_tyrant", **options)


def test_kills_give_experience_but_not_the_summoned_or_the_outgrown():
    stage, earned = school("#@mmm#"), []
    stage.zone.set(stage.all("midge")[1], Summoned(0))
    for bonus in (0, 0, experience_for_level(6)):
        gain_experience(stage.zone, stage.hero, bonus)
        before = stage.zone.need(stage.hero, Experience).points
        stage.do("east")
        stage.do("east")
        earned.append(stage.zone.need(stage.hero, Experience).points - before)
    assert earned == [4, 0, 0]


def test_levels_bring_growth_and_points_which_buy_ranks_in_order():
    stage = school("#@d#")
    assert stage.do("learn poking") == "You have no skill points. Each level brings one."
    gain_experience(stage.zone, stage.hero, experience_for_level(4))
    assert "You reach level 4!" in stage.wait()
    assert (progress(stage.view).skill_points, stage.view.health.maximum) == (3, 115)
    assert stage.do("learn pad") == "It needs poking first."
    assert [stage.do("learn poking") for _ in range(3)][1:] == ["You learn poking (rank 2).", "You have mastered it."]
    assert [(c.label, c.refusal) for c in skills_menu(stage.view).choices][1] == ("  padding", "It needs level 5.")
    assert "for 10." in stage.do(Cast("poke", (2, 0)))


def test_a_cycle_in_a_skill_tree_is_refused():
    with pytest.raises(MudError, match="cycle"):
        world(SCHOOL.replace('grants = "poke"', 'needs = ["padding"]'))


@pytest.mark.parametrize(("vigour", "rested"), [(0, 50), (2000, 70), (20000, 100)])
def test_rest_heals_to_half_for_nothing_and_further_only_with_vigour(vigour, rested):
    stage = school("#@#")
    stage.zone.set(stage.hero, Recovery(vigour))
    hurt(stage.zone, stage.hero, 70, "physical", Maker())
    stage.wait(40)
    assert stage.hp() == rested
    assert not recovering(stage.zone, stage.hero)


def test_there_is_no_healing_in_sight_of_a_foe():
    stage = school("#@.d#")
    hurt(stage.zone, stage.hero, 70, "physical", Maker())
    stage.wait(10)
    assert stage.hp() == 30


def test_a_boss_bars_the_stairs_while_it_lives():
    stage = school("#@>T#")
    stage.do("east")
    assert stage.do(TakeStairs("down")) == "The way down is shut to you while the tyrant lives."
    assert "The way down is open." in stage.do("east")
    stage.do(TakeStairs("down"))
    assert stage.view.place.depth == 2


@pytest.mark.parametrize("shared", [False, True])
def test_the_last_boss_is_the_win_and_on_a_server_the_winner_plays_on(shared):
    stage = school("#@L#", shared=shared)
    assert "You have won." in stage.do("east")
    assert stage.zone.need(stage.hero, Ending).outcome == "won"
    assert stage.view.over is not shared


def test_local_death_is_final_and_leaves_a_readable_record():
    stage = school("#@d.#")
    hurt(stage.zone, stage.hero, 999, "physical", maker_of(stage.zone, stage.one()))
    stage.wait()
    assert stage.do("west") == "Your run is over."
    record = epitaph(stage.view, ending_of(stage.view), "7", ["You die."])
    assert record.startswith("Ada the tester, killed by a dummy in a drawn map (depth 1).")
    assert all(part in record for part in ("Seed: 7", "Skills: none.", "You die.", "#@d"))


def test_on_a_server_the_dead_wake_in_the_town():
    stage = school("#@d#", shared=True)
    hurt(stage.zone, stage.hero, 999, "physical", maker_of(stage.zone, stage.one()))
    stage.wait()
    assert (stage.view.place.depth, stage.view.over) == (0, False)
    assert stage.zone.need(stage.hero, Health).percent == 100
    assert stage.zone.need(stage.hero, Feats).deaths == 1


def test_a_class_made_from_another_shares_its_skills_and_may_add_to_them():
    content = """
        [class.gatekeeper]
        inherit = "warden"
        name = "gatekeeper"

        [skill.keys]
        name = "keys"
        tree = "gatekeeper"
        needs = ["FIRST"]
    """
    warden = [branch.skill.id for branch in skill_tree(Stage("@.", "", "warden").view)]
    stage = Stage("@.", content.replace("FIRST", warden[0]), "gatekeeper")
    assert {branch.skill.id for branch in skill_tree(stage.view)} == {*warden, "keys"}
    gain_experience(stage.zone, stage.hero, experience_for_level(20))
    assert [why_unlearnable(stage.zone, stage.hero, id) is None for id in (warden[0], "keys")] == [True, False]
