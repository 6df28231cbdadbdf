import pytest

from mud.bot.bot import Bot
from mud.bot.build import build_of, upgrade_value
from mud.bot.runner import BotRunner
from mud.rules.items.improving import Improve, Improvements
from mud.rules.items.stacks import Marked, create_item, stow
from mud.rules.items.tools import WorkTool
from mud.rules.items.treasuries import ChooseTreasure
from mud.rules.progression.experience import Experience, experience_for_level
from mud.rules.progression.skills import Learn, Skills
from mud.view.knowledge.items import inventory_of
from tests.stage import Stage, world

BRUTE = """
[monster.brute]
name = "brute"
glyph = "B"
health = 60
stats = { damage = 5 }
"""
ROOM = "########\n#......#\n#@..B..#\n#......#\n########"


def give(stage, kind):
    return stow(stage.zone, create_item(stage.zone, kind), stage.hero)


def first(stage, command_type, bot=None):
    return next((each for each in (bot or Bot()).choices(stage.view) if isinstance(each, command_type)), None)


@pytest.mark.parametrize(
    ("tool", "is_used"),
    [("sappers_wedge", True), ("burning_glass", True), ("foxfire_chalk", True), ("rock_drill", False)],
)
def test_the_bot_works_the_tools_that_suit_a_hard_fight(tool, is_used):
    stage = Stage(ROOM, BRUTE, B="brute")
    item = give(stage, tool)
    assert first(stage, WorkTool) == (WorkTool(item, (4, 2)) if is_used else None)


def test_the_bot_spends_no_charge_on_an_easy_fight():
    stage = Stage(ROOM, BRUTE.replace("60", "1"), B="brute")
    give(stage, "sappers_wedge")
    assert first(stage, WorkTool) is None


def test_the_bot_weighs_a_known_mark_and_hopes_well_of_an_unknown_one():
    stage, values = Stage("#@.#"), {}
    mace = give(stage, "mace")
    for mark, known in [("wasp_mark", True), ("drunkard_mark", False), ("drunkard_mark", True)]:
        stage.zone.set(mace, Marked(mark, known))
        values[mark, known] = upgrade_value(stage.view, inventory_of(stage.view).items[0])
    assert values["wasp_mark", True] > values["drunkard_mark", False] > 0 > values["drunkard_mark", True]


def test_bots_of_different_seeds_learn_different_skills():
    builds = set()
    for seed in "1234":
        stage, bot = Stage("#@.#", kind="warden"), Bot(seed=seed)
        stage.zone.set(stage.hero, Experience(experience_for_level(10)))
        while learn := first(stage, Learn, bot):
            stage.do(learn)
        builds.add(frozenset(stage.zone.need(stage.hero, Skills).learnt))
    assert len(builds) == 4


def test_the_bot_takes_something_from_a_treasury_that_it_has_looked_in():
    stage, bot = Stage("#@c#", c="pledge_case"), Bot()
    stage.do("use case")
    bot.observe(stage.view, stage.player.frontend.reports)
    assert "You take" in stage.do(first(stage, ChooseTreasure, bot))


def test_early_on_the_bot_improves_only_what_it_has_found_and_that_leads_its_build():
    stage = Stage("#@.#", kind="warden")
    stage.zone.set(stage.hero, Improvements(1))
    assert first(stage, Improve) is None
    give(stage, "storm_jar")
    stage.do(first(stage, Improve))
    assert build_of(stage.view) == ("storm_jar", "leather_coat", "mace")


def test_a_result_names_the_build():
    assert set(BotRunner(*world()).play("1", "warden", turns=1).build) == {"mace", "leather_coat"}
