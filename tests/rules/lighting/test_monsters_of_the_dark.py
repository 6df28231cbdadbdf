"""The campaign's monsters that answer to light."""

import pytest

from mud.rules.allies.recruiting import enlist
from mud.rules.effects.damage import hit_chance
from tests.rules.lighting.test_light import oil, scene
from tests.stage import Stage

ROOM = """
    ##############
    #............#
    #@...........#
    #............#
    ##############
"""


def meet(monster, shutter, x=7, turns=15, map=ROOM):
    game, hero = scene(map, shutter, L="wall_lamp")
    foe = game.spawn(monster, (x, 2))
    for _ in range(turns):
        hero.do("wait")
    return game, hero, foe


@pytest.mark.parametrize(
    ("monster", "hurts", "spares"),
    [("wick_moth", "", "dim"), ("pale_lurcher", "dim", ""), ("stillman", "dim", ""), ("wick_trimmer", "", "shut")],
)
def test_one_setting_of_the_shutter_answers_it(monster, hurts, spares):
    (_, hurt, _), (_, spared, _) = meet(monster, hurts, turns=25), meet(monster, spares, turns=25)
    assert hurt.hp < hurt.max_hp and spared.hp == spared.max_hp


def test_a_moth_follows_a_flare():
    game, hero, moth = meet("wick_moth", "dim", turns=0)
    game.spawn("post", (12, 2)).apply("light")
    for _ in range(10):
        hero.do("wait")
    assert moth.position[0] >= 11


def test_a_slug_eats_wall_lamps_and_the_heros_oil():
    game, _, _ = meet("tallow_slug", "shut", x=12, turns=20, map=ROOM.replace("##############", "######L#######", 1))
    assert [event.fields["deed"] for event in game.events("lamp_changed")] == ["snuff"]
    assert oil(meet("tallow_slug", "", x=2, turns=25)[1]) < 90


def test_a_stillman_is_stone_in_bright_light():
    def wound(shutter):
        _, _, stillman = meet("stillman", shutter, turns=5)
        stillman.apply("damage", amount=20)
        return stillman.max_hp - stillman.hp

    assert (wound(""), wound("dim")) == (2, 20)


def test_an_angler_shows_the_hero_to_others_and_reels_it_in():
    _, hero, _ = meet("lantern_angler", "shut", x=5, turns=25)
    assert hero.position == (4, 2) and "You are brightly lit." in hero.do("look")


LONG_HALL = f"{'#' * 24}\n{'#' * 24}\n#@{'.' * 21}#\n{'#' * 24}"


@pytest.mark.parametrize("monster", ["pale_lurcher", "stillman"])
def test_a_hunter_that_the_light_keeps_off_does_not_stop_a_rest(monster):
    game, hero = scene(LONG_HALL, "dim")
    foe = game.spawn(monster, (6, 2))
    hero.give("dart")
    hero.do("throw dart at 6,2")
    hero.do("lamp bright")
    hero.apply("damage", amount=100)
    hero.do("wait")
    hero.do("wait")
    assert foe.state in ("freeze", "shun_light")
    hero.do("rest")
    assert hero.hp == hero.max_hp


def test_a_boss_that_is_shot_from_the_dark_answers_from_where_it_stands():
    game, hero = scene(LONG_HALL, "shut")
    boss = game.spawn("sporemother", (8, 2))
    hero.give("crossbow")
    hero.do("wield crossbow")
    assert boss.state == "guard"
    for _ in range(3):
        hero.do(f"hit {boss.position[0]},2")
    assert game.events("wound_up")


def test_a_blow_from_beyond_notice_is_no_full_sneak_attack():
    def blow(x):
        game, hero = scene(LONG_HALL, "shut", toml="[class.cutpurse]\nstats.damage = 40")
        thief = game.join("Bea", "cutpurse")
        hero.place((20, 2))
        thief.place((1, 2))
        thief.give("lamp_pole")
        thief.do("lamp shut; wield pole")
        foe = game.spawn("watcher", (x, 2))
        foe.add_status("asleep")
        thief.do(f"hit {x},2")
        return foe.max_hp - foe.hp

    assert blow(3) <= 50 * 1.5 < blow(2)


def test_what_fights_a_follower_in_the_dark_is_seen():
    game, hero = scene(LONG_HALL, "shut")
    hero.place((9, 2))
    hero.apply("enlist", kind="yard_dog")
    hero.do("order stay")
    hero.place((1, 2))
    [dog] = game.creatures("yard_dog")
    foe = game.spawn("watcher", (dog.position[0] + 1, 2))
    for _ in range(30):
        if dog.hp == dog.max_hp:
            hero.do("wait")
    assert dog.hp < dog.max_hp and foe.alive
    assert "Foes: watcher" in hero.do("look")


@pytest.mark.parametrize(("follower", "penalty"), [("yard_dog", 25), ("pale_lurcher", 0)])
def test_a_follower_fights_by_its_heros_light(follower, penalty):
    stage = Stage(ROOM.replace("@..", "@.d"))
    enlist(stage.zone, stage.hero, follower, stage.cell())
    lit = hit_chance(stage.zone, stage.one(follower), stage.one())
    stage.do("lamp shut")
    assert lit - hit_chance(stage.zone, stage.one(follower), stage.one()) == penalty
