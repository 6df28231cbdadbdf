"""What followers do: keep up, make way, fight, keep out of harm, grow and take orders."""

import pytest

from mud.grid.geometry import steps_between
from mud.rules.allies.band import level_of
from mud.rules.combat.health import Health, wound
from mud.rules.combat.hurtbox import Hurt, hurt
from mud.rules.effects.statuses import give_status
from mud.rules.followers import followers_of
from mud.rules.progression.experience import Experience, experience_for_level, gain_experience
from mud.rules.sides import Maker, maker_of
from mud.rules.space import place, spawn
from mud.rules.stats import set_modifiers, stat
from mud.rules.terrain.fire import kindle
from tests.rules.allies.band import give_follower, staged
from tests.screen_harness import ScreenHarness
from tests.stage import Stage

CORRIDOR = "##########\n#..@.....#\n##########"
MAZE = """
######################
#@.#.....+....#......#
#..#.###.####.#.####.#
#..+.#......#...#....#
######################
"""


def gap(stage, follower):
    return steps_between(stage.cell(), stage.cell(follower))


def test_a_follower_keeps_up_with_exploring_and_does_not_slow_it():
    alone, led = staged(MAZE), staged(MAZE)
    pal = give_follower(led)
    assert led.do("explore").endswith(alone.do("explore").splitlines()[-1])
    assert led.cell() == alone.cell()
    assert led.zone.now == alone.zone.now
    assert gap(led, pal) <= 3


def test_a_follower_makes_way_even_when_it_is_stunned_or_told_to_stay():
    stage = staged(CORRIDOR)
    pal = give_follower(stage, (4, 1))
    stage.do("order stay")
    give_status(stage.zone, pal, "stunned", Maker())
    stage.do("east")
    assert (stage.cell(), stage.cell(pal)) == ((4, 1), (3, 1))


def test_a_follower_never_keeps_a_hero_under_a_blow():
    stage = staged("#########\n#....@.s#\n#########")
    pal = give_follower(stage, (4, 1))
    stage.do("order stay")
    stage.do("east")
    while not stage.view.marked_cells:
        stage.wait()
    place(stage.zone, pal, (5, 1))
    for _ in range(3):
        stage.do("west")
    assert stage.cell() == (3, 1)


def test_a_follower_does_not_idle_in_a_doorway():
    stage = staged("#######\n#..#..#\n#..'@.#\n#..#..#\n#######")
    pal = give_follower(stage, (3, 2))
    stage.wait(2)
    assert stage.cell(pal) != (3, 2)


def test_one_that_is_cut_off_catches_up_out_of_sight():
    stage = staged("##########\n#.#....@.#\n##########")
    pal = give_follower(stage, (1, 1))
    stage.wait(2)
    assert gap(stage, pal) == 1


def test_a_follower_steps_out_of_marked_cells_and_stays_out():
    stage = staged()
    pal, smasher = give_follower(stage, (6, 3)), spawn(stage.zone, "smasher", (7, 3))
    stage.do("order attack smasher")
    stage.wait(30)
    assert stage.hp(smasher) < 400
    assert sum(event.actor == smasher for event in stage.events if type(event).__name__ == "WoundUp") >= 3
    assert stage.hp(pal) == 40


def test_a_follower_leaves_a_fire_and_goes_back_to_its_post():
    stage = staged()
    pal = give_follower(stage, (6, 3))
    stage.do("order stay")
    kindle(stage.zone, [(6, 3)], "fire", Maker(), turns=4)
    stage.wait()
    assert stage.cell(pal) != (6, 3)
    stage.wait(8)
    assert stage.cell(pal) == (6, 3)


def test_a_follower_lets_a_sleeper_lie_until_it_is_told_and_the_kill_is_its_heros():
    stage = staged()
    give_follower(stage)
    brute = spawn(stage.zone, "brute", (5, 3))
    give_status(stage.zone, brute, "asleep", Maker(), 10_000)
    stage.wait(5)
    assert stage.hp(brute) == 12
    assert stage.do("order attack") == "You set your pal on the brute."
    assert "The brute dies." in stage.wait(8)
    assert stage.zone.need(stage.hero, Experience).points == 8


def test_a_follower_defends_its_hero_unasked():
    stage = staged()
    give_follower(stage)
    spawn(stage.zone, "brute", (4, 3))
    assert "Your pal hits the brute" in stage.wait(15)
    assert not stage.all("brute")


def test_a_badly_hurt_follower_hangs_back():
    stage = staged()
    pal, dummy = give_follower(stage, (1, 1)), spawn(stage.zone, "dummy", (3, 3))
    hurt(stage.zone, pal, 35, "physical", Maker())
    assert "Your pal is badly hurt!" in stage.do("stop")
    for _ in range(4):
        stage.do("hit dummy")
    assert not [blow for blow in stage.seen(Hurt) if blow.actor == pal and blow.target == dummy]
    assert "hanging back" in stage.do("look")


def test_bolts_fly_past_a_follower():
    stage = staged("##########\n#@......d#\n##########")
    pal = give_follower(stage, (2, 1))
    stage.do("cast zap at dummy")
    assert (stage.hp(pal), stage.hp(stage.one())) == (40, 95)


def test_resting_waits_for_followers_to_heal():
    stage = staged()
    pal = give_follower(stage)
    wound(stage.zone, pal, 20, Maker())
    stage.wait()
    assert stage.do("rest") == "You are fully rested."
    assert stage.hp(pal) == 40


def test_a_follower_grows_with_its_heros_levels_and_stats():
    stage = staged()
    pal = give_follower(stage)
    gain_experience(stage.zone, stage.hero, experience_for_level(5))
    stage.wait()
    assert (level_of(stage.zone, pal), stage.zone.need(pal, Health).maximum) == (5, 52)
    set_modifiers(stage.zone, stage.hero, "test", {"follower_damage": 50})
    stage.wait()
    assert stat(stage.zone, pal, "damage") == 9


def test_a_follower_harms_no_hero_and_another_player_cannot_harm_it():
    stage = staged(live=True, shared=True)
    other = stage.join("Bo").view.hero
    pal, theirs = give_follower(stage), give_follower(stage, hero=other)
    zone = stage.zone
    for victim in (stage.hero, other, theirs):
        assert hurt(zone, victim, 5, "physical", maker_of(zone, pal)) == 0
    assert hurt(zone, pal, 5, "fire", maker_of(zone, other)) == 0
    assert hurt(zone, pal, 5, "fire", maker_of(zone, stage.hero)) == 5
    assert "Bo's pal" in stage.do("look")


def test_a_follower_is_named_in_look_and_examine():
    stage = staged()
    give_follower(stage, (3, 3))
    stage.do("order pal stay")
    assert "Followers: your pal, 1 east (staying)." in stage.do("look")
    assert "Level 1, damage 4. It follows you for good." in stage.do("examine pal")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("order dance", "The orders are follow, stay, attack and dismiss, as in: order stay"),
        ("order attack", "There is no foe in sight."),
        ("order dismiss", "Say which one is to go."),
        ("order cat stay", "You have no follower called"),
    ],
)
def test_a_bad_order_says_what_is_wrong(line, answer):
    stage = staged()
    give_follower(stage), give_follower(stage)
    assert stage.do(line).startswith(answer)


def test_orders_take_no_time_and_dismissal_is_for_good():
    stage = staged()
    first, _ = give_follower(stage), give_follower(stage)
    now = stage.zone.now
    assert stage.do("order dismiss 2.pal") == "Your pal slips away."
    assert (followers_of(stage.zone, stage.hero), stage.all("pal"), stage.zone.now) == ((first,), [first], now)


def test_the_full_screen_shows_a_follower_and_gives_it_orders():
    screen = ScreenHarness(kind="yardmaster")
    screen.press("F", "s")
    assert "You tell your yard dog to stay." in screen.text
    assert "staying" in screen.text


def test_a_captive_is_freed_once_and_only_by_a_hero_with_room():
    stage = Stage("######\n#c@c.#\n#....#\n######", c="caged_dog")
    assert "The yard dog falls in with you." in stage.do("east")
    assert "empty cage" in stage.do("look")
    assert stage.do("east") == "Whoever was here has left with you."
    assert stage.do("west").startswith("You lead as many as you can.")
    assert len(stage.all("yard_dog")) == 1
