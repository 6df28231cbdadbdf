import pytest

from mud.content.problems import Problems
from mud.rules.progression.experience import Experience, experience_for_level
from mud.rules.progression.skills import LearntSkill, Skills
from mud.view.menus.character import skills_menu
from tests.stage import Stage, world

TREE = """
[skill]
left = { tree = "tester", name = "left", ranks = 2 }
right = { tree = "tester", name = "right", ranks = 2, excludes = ["left"] }
further = { tree = "tester", name = "further", needs = ["right"] }

[skill.sting]
tree = "tester"
name = "sting"
ranks = 2
reactions = [{ on = "hit", stronger = 100, effects = [{ do = "damage", amount = 5 }] }]
"""


@pytest.fixture
def stage():
    stage = Stage("#@d#", TREE)
    stage.zone.set(stage.hero, Experience(experience_for_level(10)))
    return stage


def rows(stage):
    return {choice.label.strip(): choice for choice in skills_menu(stage.view).choices}


@pytest.mark.parametrize(("first", "second"), [("left", "right"), ("right", "left")])
def test_an_exclusion_holds_both_ways_and_is_shown_beforehand(stage, first, second):
    row = rows(stage)[first]
    assert (row.note, row.detail[0].text) == (f"or {second}, 0/2", f"It rules out {second}.")
    stage.do(f"learn {first}")
    assert stage.do(f"learn {second}") == f"You chose {first} instead."
    assert rows(stage)[second].note == "ruled out"


def test_what_needs_an_excluded_skill_is_ruled_out_too(stage):
    stage.do("learn left")
    assert stage.do("learn further") == "You chose left instead."


def test_a_hero_who_already_has_both_keeps_both_and_can_go_on_with_them(stage):
    stage.zone.set(stage.hero, Skills((LearntSkill("left", 1), LearntSkill("right", 1))))
    stage.reload()
    assert [stage.do(f"learn {name}") for name in ("left", "right", "further")] == [
        "You learn left (rank 2).",
        "You learn right (rank 2).",
        "You learn further.",
    ]


def test_a_skill_that_needs_both_of_a_pair_is_a_fault():
    with pytest.raises(Problems, match='"both" takes both "right" and "left", which exclude each other'):
        world(TREE + '[skill.both]\ntree = "tester"\nname = "both"\nneeds = ["left", "further"]')


def test_a_skills_reaction_grows_with_its_rank(stage):
    for expected in (100 - 1 - 5, 94 - 1 - 10):
        stage.do("learn sting")
        stage.do("hit dummy")
        assert stage.hp(stage.one()) == expected
