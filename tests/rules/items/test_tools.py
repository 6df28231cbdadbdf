import pytest

from mud import Game
from mud.content.problems import Problems
from mud.rules.effects.statuses import give_status
from mud.rules.items.improving import Improvements
from mud.rules.items.stacks import create_item, stow
from mud.rules.items.tools import ToolPart, WorkTool, charges_of
from mud.rules.kinds import part_of
from mud.rules.perception.memory import Discovered
from mud.rules.sides import Maker
from tests.stage import Stage, world

TOOLS = """
[item.prod]
name = "prod"
glyph = "/"
tool = { ability = "prod", charges = 2, recharge = 60, stronger = 50 }

[item.last_match]
name = "last match"
glyph = "/"
tool = { ability = "prod" }

[item.panic_button]
name = "panic button"
glyph = "/"
tool = { ability = "panic", when = [{ is = "health_below", percent = 50 }], refusal = "It is too soon to panic." }

[ability.prod]
name = "prod"
shape = { is = "target", range = 3 }
effects = [{ do = "damage", amount = 10 }]

[ability.panic]
name = "panic"
shape = "self"
hits = "allies"
effects = [{ do = "heal", amount = 1 }]
"""


def holding(kind="prod", picture="#@.d....#", **options):
    stage = Stage(picture, TOOLS, **options)
    return stage, stow(stage.zone, create_item(stage.zone, kind), stage.hero)


def charges(stage, tool):
    return charges_of(stage.zone, tool, part_of(stage.zone, tool, ToolPart))


def see_new_ground(stage, cells):
    stage.zone.emit(Discovered(stage.hero, cells))
    stage.wait()


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("line", ["use prod", "use a at dummy", "use prod on east", "use prod at 3,0"])
def test_a_tool_is_aimed_as_an_ability_is_and_says_what_it_has_left(line, live):
    stage, _ = holding(live=live)
    assert "Your prod has 1 of 2 charges." in stage.do(line)
    assert stage.hp(stage.one()) == 90


def test_a_refused_use_costs_neither_a_charge_nor_time():
    stage, prod = holding(picture="#@....d#")
    now = stage.zone.now
    assert stage.do("use prod") == "That is out of reach."
    assert stage.do("use prod at me") == "Aim away from yourself."
    assert stage.do(WorkTool(prod)) == "That needs a target."
    assert stage.do(WorkTool(stage.one())) == "You are not carrying that."
    assert (charges(stage, prod).left, stage.zone.now) == (2, now)


def test_waiting_brings_no_charge_back_and_a_reload_loses_none():
    stage, prod = holding()
    stage.do("use prod")
    stage.do("use prod")
    stage.wait(200)
    stage.reload()
    assert stage.do("use prod") == "Your prod is spent. It needs 60 more cells of new ground."
    see_new_ground(stage, 70)
    assert charges(stage, prod) == (1, 2, 50)
    see_new_ground(stage, 1000)
    assert charges(stage, prod) == (2, 2, 0)


def test_only_ground_that_is_new_recharges():
    stage, prod = holding(picture="#" * 50 + "\n#@" + "." * 47 + "#\n" + "#" * 50)
    stage.do("use prod at east")
    stage.do("use prod at east")
    for _ in range(25):
        stage.do("east")
    after_one_walk = charges(stage, prod)
    assert after_one_walk.left == 1
    for line in ["west"] * 20 + ["east"] * 20:
        stage.do(line)
    assert charges(stage, prod) == after_one_walk


def test_an_improvement_fills_a_tool_and_makes_it_larger_quicker_and_stronger():
    stage, prod = holding()
    stage.do("use prod")
    stage.zone.set(stage.hero, Improvements(1))
    stage.do("improve prod")
    assert charges(stage, prod) == (3, 3, 0)
    stage.do("use prod")
    assert stage.hp(stage.one()) == 75
    assert charges(stage, prod) == (2, 3, 50)


def test_a_tool_that_does_not_recharge_says_so():
    stage, _ = holding("last_match")
    stage.do("use match")
    see_new_ground(stage, 5000)
    assert stage.do("use match") == "Your last match is spent. It needs an improvement."


def test_a_tool_keeps_its_charges_when_it_is_dropped():
    stage, prod = holding()
    for line in ("use prod", "drop prod", "get prod"):
        stage.do(line)
    assert charges(stage, prod).left == 1


def test_a_tool_may_ask_something_of_its_user():
    stage, _ = holding("panic_button")
    assert stage.do("use button") == "It is too soon to panic."


def test_silence_does_not_stop_a_tool_but_a_town_does():
    stage, _ = holding()
    give_status(stage.zone, stage.hero, "silenced", Maker())
    assert "for 10" in stage.do("use prod")
    town, _ = holding(picture="")
    assert town.do("use prod at north") == "There is no call for that here."


def test_a_tool_cannot_hold_an_ability_that_only_a_caster_could_pay_for():
    with pytest.raises(Problems, match='"flare" has a `windup`, but a tool works at once'):
        world('[item.rod]\nname = "rod"\nglyph = "/"\ntool = { ability = "flare" }')


@pytest.mark.parametrize(("between", "swapped"), [("portcullis", False), ("chasm", True)])
def test_a_mirror_shuts_nobody_behind_bars(between, swapped):
    game = Game.from_map("#######\n#@.X..#\n#######", {"X": between}, seed=1)
    hero = game.join("Ada", "warden")
    game.spawn("goblin", (5, 1)).add_status("asleep")
    hero.give("shaving_mirror")
    hero.do("use mirror at goblin")
    assert (hero.position == (5, 1)) == swapped
