"""Monsters that are turned, for a while or for good."""

import pytest

from mud import Game
from mud.rules.combat.health import kill, wound
from mud.rules.followers import followers_of
from mud.rules.progression.experience import Experience
from mud.rules.sides import Maker, hostile, maker_of
from mud.rules.space import spawn
from mud.sim.staging import Affect
from tests.rules.allies.band import give_follower, staged
from tests.stage import Stage


def points(stage):
    return stage.zone.need(stage.hero, Experience).points


def test_a_turned_monster_fights_its_own_for_the_hero_and_then_turns_back():
    stage = staged()
    turned = spawn(stage.zone, "pal", (4, 3))
    spawn(stage.zone, "brute", (5, 3))
    assert "The pal takes your side, for now." in stage.do("cast charm at pal")
    stage.do("order attack")
    assert "The brute dies." in stage.wait(6)
    assert points(stage) == 8
    later = stage.wait(10)
    assert "The pal remembers whose side it is on!" in later
    assert "The pal hits you" in later
    assert hostile(stage.zone, stage.hero, turned)


def test_one_that_is_turned_for_a_while_is_left_behind_as_a_foe():
    stage = staged()
    zone, brute = stage.zone, spawn(stage.zone, "brute", (4, 3))
    stage.do("cast charm at brute")
    assert "remembers whose side" in stage.do("down")
    assert stage.view.place.depth == 2
    assert not followers_of(stage.zone, stage.hero)
    assert brute in zone.entities


def test_turning_for_good_pays_once():
    stage = staged()
    brute = spawn(stage.zone, "brute", (4, 3))
    stage.do("cast bind at brute")
    assert points(stage) == 8
    kill(stage.zone, brute, maker_of(stage.zone, stage.hero))
    stage.wait()
    assert points(stage) == 8


def test_a_boss_is_never_turned_and_the_attempt_costs_nothing():
    stage = staged()
    spawn(stage.zone, "foreman", (6, 3))
    now = stage.zone.now
    assert stage.do("cast charm at foreman") == "That one will not be turned."
    assert stage.zone.now == now


def test_there_is_a_limit_to_lasting_followers_and_another_to_the_rest():
    stage = staged(toml='[monster.post]\ninherit = "dummy"\nname = "post"')
    give_follower(stage), give_follower(stage)
    for y in range(1, 6):
        spawn(stage.zone, "post", (5, y))
    assert stage.do("cast bind at post") == "You can lead only 2. Dismiss one first."
    for _ in range(4):
        stage.do(f"cast charm at {stage.view.foes[0].cell[0]},{stage.view.foes[0].cell[1]}")
    assert stage.do("cast charm") == "You can't keep an eye on any more."


def test_the_yardmaster_hires_only_the_beaten_and_is_given_voice_by_their_blows():
    stage = Stage("########\n#..@..d#\n#..d...#\n########", kind="yardmaster")
    _, near = stage.all("dummy")
    assert stage.do("cast hire") == "It will not listen until it is down to 50% of its health."
    wound(stage.zone, near, 50, Maker())
    assert "The dummy falls in with you." in stage.do("cast hire")
    stage.do("cast set on")
    assert stage.view.energy.current == 1
    stage.wait(5)
    assert stage.view.energy.current > 2


def test_the_gloam_takes_no_bribe():
    game = Game.from_map("########\n#@.....#\n########", seed=1)
    hero = game.join("Ada", "yardmaster")
    game.spawn("the_gloam_itself", (6, 1))
    hero.give("bag_of_scrip")
    said = hero.do("throw scrip at gloam") + hero.do("wait")
    assert "The Gloam is unaffected." in said and "your side" not in said


@pytest.mark.parametrize("dog_dies", [True, False])
def test_a_yardmaster_wakes_from_death_with_one_dog(dog_dies):
    stage = Stage(kind="yardmaster", shared=True, depth=1)
    for victim in [stage.one("yard_dog")] * dog_dies + [stage.hero]:
        stage.host.order("", Affect(victim, '{"do": "damage", "amount": 1000}', stage.zone.scope))
        stage.wait()
    assert stage.zone.place.safe and len(stage.all("yard_dog")) == 1


def test_a_monster_that_turns_back_is_not_caught_unawares():
    stage = staged()
    x, y = stage.cell()
    spawn(stage.zone, "pal", (x + 1, y))
    stage.do("cast charm at pal")
    stage.do("order dismiss pal")
    assert "You hit the pal" in stage.do("hit pal")


def test_the_gloam_outlasts_a_band_that_stuns_it_and_strikes_hard():
    game = Game.from_map("########\n#@.....#\n########", toml="[class.warden]\nhealth = 9000", seed=1)
    hero = game.join("Ada", "warden")
    gloam = game.spawn("the_gloam_itself", (3, 1))
    for _ in range(30):
        gloam.apply("status", status="stunned")
        gloam.apply("damage", amount=150)
        hero.do("wait")
    assert gloam.alive
