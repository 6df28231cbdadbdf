"""The cheap ways to win that the rules close. Each test plays one, and it must fail."""

import pytest

from mud.grid.geometry import steps_between
from mud.rules.abilities.casting import Casting, Strike
from mud.rules.ai.mind import Mind, alert
from mud.rules.ai.witnesses import Bodies
from mud.rules.combat.health import Health, wound
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.statuses import StatusGained
from mud.rules.movement.travel import depart
from mud.rules.movement.walking import Close, Move
from mud.rules.sides import Maker
from mud.rules.space import cells_outward, face, place, spawn
from mud.rules.states.machines import traits_of
from mud.view.descriptions.threats import describe_threats
from tests.stage import Stage, at_depth

PROPS = """
[class.stooge]
inherit = "tester"
health = 100000

[class.sniper]
inherit = "stooge"
attack = "quarrel"
stats = { damage = 20, stealth = 12, sneak = 450 }

[class.slinger]
inherit = "stooge"
attack = "slingstone"

[class.knifer]
inherit = "stooge"
stats = { damage = 20, stealth = 12, sneak = 450 }

[monster.brute]
inherit = "dummy"
mind = true

[monster.watchman]
inherit = "dummy"
health = 60
mind = { brain = "sentry" }

[monster.sleeper]
inherit = "dummy"
health = 20
mind = { brain = "sentry", asleep = 100 }

[monster.ox]
inherit = "sleeper"
health = 999
"""


def hunt(picture, kind="brute", hero="stooge", **legend):
    s = Stage(picture, PROPS, hero, m=kind, **legend)
    for entity in s.all(kind):
        alert(s.zone, entity, s.cell(), s.hero)
    return s, s.all(kind)[0]


def blows_on(s, target):
    return [each for each in s.seen(Hurt) if each.target == target]


def is_whole(s, monster):
    return s.zone.need(monster, Health).percent == 100


# Holding a foe off.


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("kind", ["goblin", "iron_porter", "lightless_king"])
def test_a_door_that_is_shut_again_and_again_does_not_hold(kind, live):
    s, monster = hunt("#######\n#.@+.m#\n#######", kind, live=live)
    said = "".join(s.do(Close((3, 1))) + s.wait() for _ in range(4))
    assert "shoulders through the door" in said
    assert "Something is in the doorway." in s.do(Close((3, 1))) or s.cell(monster)[0] < 3


def test_a_shut_door_still_buys_a_turn():
    first_blows = []
    for picture in ("#######\n#.@+.m#\n#######", "#######\n#.@..m#\n#######"):
        s, _ = hunt(picture)
        first_blows.append(next(turn for turn in range(9) if s.wait() is not None and blows_on(s, s.hero)))
    assert first_blows[0] == first_blows[1] + 1


def test_a_hero_who_circles_a_pillar_is_caught():
    s, brute = hunt("#######\n#m.@..#\n#.###.#\n#.###.#\n#.....#\n#######")
    ring = ["east"] * 2 + (["south"] * 3 + ["west"] * 4 + ["north"] * 3 + ["east"] * 4) * 2
    for step in ring[:10]:
        s.do(step)
    assert not blows_on(s, s.hero)
    for step in ring[10:]:
        s.do(step)
    assert blows_on(s, s.hero)
    assert [gain.target for gain in s.seen(StatusGained)][:1] == [brute]


@pytest.mark.parametrize("barrier", ["chasm", "bars", "portcullis", "brood_cap"])
def test_what_cannot_get_at_a_hero_cannot_be_shot_to_death(barrier):
    toml = PROPS + '[attack.slingstone]\nshape = { is = "target", range = 5 }'
    s = Stage("#######\n#@..xm#\n#######", toml, "slinger", m="brute", x=barrier)
    brute = s.one("brute")
    said, lowest = "", 100
    for _ in range(30):
        said += s.do(Strike((5, 1)))
        lowest = min(lowest, s.hp(brute))
    assert "too low to hit" in said
    assert lowest == 100 - max(each.amount for each in blows_on(s, brute))


def test_it_gets_up_for_a_hero_who_comes_across():
    s, brute = hunt("########\n#@.x..m#\n########", hero="slinger", x="chasm")
    wound(s.zone, brute, 1, Maker())
    s.wait(2)
    place(s.zone, s.hero, (4, 1))
    s.wait(3)
    s.do(Strike(s.cell(brute)))
    assert blows_on(s, s.hero)
    assert blows_on(s, brute)


# Killing unseen.


def test_surprise_is_worth_little_to_a_shot_and_much_to_a_knife():
    dealt = []
    for hero, picture in (("sniper", "#@.....m#"), ("knifer", "#@m#")):
        s = Stage(picture, PROPS, hero, m="ox")
        s.do(Strike(s.cell(s.one("ox"))))
        [blow] = blows_on(s, s.one("ox"))
        assert blow.sneak
        dealt.append(blow.amount)
    assert dealt[0] <= 35 * 1.5 + 1
    assert dealt[1] >= 15 * 4.5


@pytest.mark.parametrize("boss", ["foreman", "sporemother", "precentor", "lightless_king"])
def test_a_boss_is_not_picked_off(boss):
    s = Stage("#@m#", PROPS, "knifer", m=boss)
    monster = s.one(boss)
    odds = s.view.odds(s.hero, monster)
    s.do(Strike((2, 0)))
    assert blows_on(s, monster)[0].amount <= odds.most * 1.5 + 1


def test_a_shot_that_kills_brings_the_victims_friends_to_the_shooter():
    s = Stage("################\n#@.......m....m#\n################", PROPS, "sniper", m="sleeper")
    victim, friend = s.all("sleeper")
    s.do(Strike((9, 1)))
    assert victim not in s.zone.entities
    assert not traits_of(s.zone, friend).unaware
    s.wait(16)
    assert blows_on(s, s.hero)


@pytest.mark.parametrize("kind", ["watchman", "lightless_king"])
def test_a_shot_from_the_dark_brings_its_target_even_to_a_shooter_who_steps_away(kind):
    rows = ["#" * 12, "#@.......m.#", *["#..........#"] * 6, "#" * 12]
    s = Stage("\n".join(rows), PROPS, "sniper", m=kind)
    s.do("lamp shut")
    s.do(Strike((9, 1)))
    for _ in range(5):
        s.do(Move((0, 1)))
    s.wait(8)
    assert blows_on(s, s.hero)


def test_a_monster_that_has_lost_its_attacker_mends():
    s = Stage("#" * 40 + "\n#@.....m" + "." * 31 + "#\n" + "#" * 40, PROPS, "sniper", m="watchman")
    s.do(Strike((7, 1)))
    assert not is_whole(s, s.one("watchman"))
    place(s.zone, s.hero, (38, 1))
    s.wait(36)
    assert is_whole(s, s.one("watchman"))


def test_no_stealth_hides_a_lit_hero_from_what_faces_it_three_cells_off():
    s = Stage("#@..m#", PROPS, "knifer", m="watchman")
    face(s.zone, s.one("watchman"), s.cell())
    s.wait()
    assert s.zone.need(s.one("watchman"), Mind).target == s.hero


def test_a_knife_wakes_no_sleeper_but_is_seen_by_whoever_is_awake():
    s = Stage("########\n#@m..mw#\n########", PROPS, "knifer", m="sleeper", w="watchman")
    victim, sleeper = s.all("sleeper")
    s.wait()
    s.do(Strike((2, 1)))
    assert victim not in s.zone.entities
    assert s.zone.need(s.one("watchman"), Mind).target == s.hero
    assert s.zone.need(sleeper, Mind).lead is None


def test_a_body_is_found_by_whoever_comes_by():
    s = Stage("#" * 22 + "\n#@m..................#\n" + "#" * 22, PROPS, "knifer", m="sleeper")
    s.do(Strike((2, 1)))
    place(s.zone, s.hero, (20, 1))
    s.wait(6)
    s.reload()
    assert s.zone.has(s.zone.id, Bodies)
    watchman = spawn(s.zone, "watchman", (5, 1))
    s.wait(4)
    assert s.zone.need(watchman, Mind).lead == (2, 1)
    assert not s.zone.has(s.zone.id, Bodies)


def test_no_stealth_makes_a_footstep_silent():
    s = Stage("#@..m#", PROPS, "knifer", m="sleeper")
    for turn in range(300):
        s.do(Move((-1 if turn % 2 else 1, 0)))
        if s.zone.need(s.one("sleeper"), Mind).lead:
            return
    raise AssertionError("it never woke")


# Winning by instalments.


def wounded_king(**options):
    s = Stage("", PROPS, "stooge", depth=12, **options)
    boss = s.one("lightless_king")
    wound(s.zone, boss, s.hp(boss) - 5, Maker())
    return s, boss


@pytest.mark.parametrize("leave", ["up", "taper"])
def test_a_boss_is_whole_when_the_hero_comes_back(leave):
    s, boss = wounded_king()
    if leave == "up":
        s.do("up")
    else:
        depart(s.zone, s.hero, at_depth(0))
        s.wait()
    assert s.zone.place.depth != 12
    depart(s.zone, s.hero, at_depth(12))
    s.wait()
    assert is_whole(s, boss)


def test_a_boss_does_not_mend_at_once_while_another_hero_is_on_its_floor():
    s, boss = wounded_king()
    zone = s.zone
    s.join("Bob", "stooge")
    s.player.type("up")
    s.host.run_until_idle(3)
    assert zone.need(boss, Health).percent < 50


def test_a_boss_that_is_left_across_the_floor_mends_and_begins_again():
    s, boss = hunt("#" * 40 + "\n#@.m" + "." * 35 + "#\n" + "#" * 40, "sporemother")
    wound(s.zone, boss, s.hp(boss) // 2, Maker())
    s.wait(12)
    assert s.zone.need(boss, Health).percent <= 50
    assert s.zone.need(boss, Mind).spent
    place(s.zone, s.hero, (38, 1))
    s.wait(45)
    assert is_whole(s, boss)
    assert not s.zone.need(boss, Mind).spent


def test_a_pack_is_not_peeled_off_one_by_one_on_the_stairs():
    s = Stage("", PROPS, "stooge", depth=2)
    stairs = s.cell()
    cells = cells_outward(s.zone, stairs)
    brute = spawn(s.zone, "brute", next(cell for cell in cells if steps_between(cell, stairs) == 3))
    wound(s.zone, brute, 90, Maker())
    alert(s.zone, brute, stairs, s.hero)
    s.do("up")
    assert not s.all("brute")
    s.do("down")
    assert steps_between(s.cell(brute), s.cell()) == 1
    assert is_whole(s, brute)


# A blow that fills a passage.

PASSAGE = "#" * 16 + "\n#....@....m....#\n" + "#" * 16


def under_fire(picture, **options):
    s, arbalester = hunt(picture, "arbalester", **options)
    said = ""
    for _ in range(3):
        if not s.zone.has(arbalester, Casting):
            said += s.do(Strike((s.cell()[0] - 1, s.cell()[1])))
    return s, arbalester, said + " ".join(message.text for message in describe_threats(s.view))


@pytest.mark.parametrize("live", [False, True])
def test_a_line_in_a_passage_is_ducked_by_stepping_into_the_wall(live):
    s, _, said = under_fire(PASSAGE, live=live)
    assert "To duck it, go north, against the wall." in said
    said = s.do("north") + s.wait(2)
    assert "The arbalester's siege bolt misses." in said
    assert "You press flat against the wall." in said
    assert "You slip the blow." in said
    assert not blows_on(s, s.hero)


def test_whoever_only_waits_is_hit():
    s, _, _ = under_fire(PASSAGE)
    s.wait(3)
    assert blows_on(s, s.hero)


def test_whoever_stirs_is_no_longer_ducking():
    s, arbalester, _ = under_fire(PASSAGE)
    s.do("north")
    while s.zone.has(arbalester, Casting):
        s.do(Strike((4, 1)))
    assert blows_on(s, s.hero)


def test_there_is_no_ducking_where_there_is_room_to_step_aside():
    s, _, said = under_fire(PASSAGE[:17] + "#..............#\n" + PASSAGE[17:])
    assert "The wall is in the way." in s.do("south")
    s.wait(4)
    assert "duck" not in said
    assert blows_on(s, s.hero)
