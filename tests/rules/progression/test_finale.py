"""The ending: the King leaves the daylight, and the game is won by carrying it out."""

import pytest

from mud.bot.runner import BotRunner
from mud.lint.checks import MISPLACED, UNPROVIDED
from mud.lint.sites import Sites
from mud.rules.combat.health import kill
from mud.rules.movement.interact import Interact
from mud.rules.progression.bargains import bargains_of
from mud.rules.progression.endings import Ending
from mud.rules.sides import Maker, maker_of
from mud.rules.space import entities_at, nearest_free, place, spawn
from mud.sim.directives import Send
from tests.stage import Stage, at_depth, world, zone_behind

DEEPER = """
[region.underkeep]
name = "the Underkeep"
layout = "rooms"
depths = [13, 13]

[monster.queen]
inherit = "lightless_king"
name = "the Queen"
boss = { depth = 13 }
"""


def slay(s, kind):
    before = len(s.player.frontend.said)
    place(s.zone, s.hero, nearest_free(s.zone, s.cell(s.one(kind))))
    kill(s.zone, s.one(kind), maker_of(s.zone, s.hero))
    s.zone.events.drain()
    s.wait()
    return " ".join(s.player.frontend.said[before:])


def use(s, kind):
    """Put the hero beside a fixture, and have it use that."""
    place(s.zone, s.hero, nearest_free(s.zone, s.cell(s.one(kind))))
    return s.do(Interact(s.one(kind)))


def problems(toml):
    sites = Sites(world(toml)[1])
    return [each.message for check in MISPLACED + UNPROVIDED for each in check(sites) if not each.harmless]


def outcome(view):
    ending = zone_behind(view).get(view.hero, Ending)
    return ending and (ending.outcome, ending.cause)


def test_the_king_leaves_the_daylight_and_the_first_lamp_wins():
    s = Stage(depth=12)
    slay(s, "lightless_king")
    assert not outcome(s.view)
    assert "brightest thing in the world" in use(s, "stolen_daylight")
    assert "You have won" in use(s, "first_lamp")
    assert s.view.over and outcome(s.view) == ("won", "carried the light out")
    assert s.view.place.address.area == "last_climb"


def test_a_hero_who_outlives_a_death_on_the_climb_can_lift_it_again():
    s = Stage(depth=12, shared=True)
    slay(s, "lightless_king"), use(s, "stolen_daylight")
    kill(s.zone, s.hero, Maker())
    s.zone.events.drain(), s.wait()
    assert s.view.place.safe
    s.do(Send(at_depth(12))), use(s, "stolen_daylight")
    assert s.view.place.address.area == "last_climb"


def test_each_hero_who_faced_the_king_carries_it_out_and_plays_on_and_a_latecomer_does_not():
    s = Stage(depth=12, shared=True, live=True)
    ada, bo = s.player, s.join("Bo")
    place(s.zone, bo.view.hero, nearest_free(s.zone, s.cell(s.one("lightless_king"))))
    slay(s, "lightless_king")
    s.player = s.join("Cy")
    assert "has not faced the King" in use(s, "stolen_daylight")
    for s.player in (ada, bo):
        use(s, "stolen_daylight"), use(s, "first_lamp")
        assert outcome(s.view) == ("won", "carried the light out") and not s.view.over
        assert s.view.place.address.area == "lanterns_end"


def test_a_king_who_falls_again_leaves_no_second_daylight():
    s = Stage(depth=12, shared=True)
    slay(s, "lightless_king")
    spawn(s.zone, "lightless_king", s.zone.place.start)
    slay(s, "lightless_king")
    assert len(s.all("stolen_daylight")) == 1


def test_a_deeper_boss_wins_outright_even_one_that_inherits_from_the_king():
    s = Stage(toml=DEEPER, depth=12)
    slay(s, "lightless_king")
    assert not s.all("stolen_daylight")
    s.do(Send(at_depth(13))), slay(s, "queen")
    assert outcome(s.view) == ("won", "brought down the Queen")
    assert problems(DEEPER) == []


CHAMPION = """
[class.champion]
inherit = "warden"
tags = []
health = 120
stats = { damage = 40, armour = 30, oil_use = 10 }
"""


def test_the_bot_carries_the_light_out():
    result = BotRunner(*world(CHAMPION + "[link.pithead]\nto = { depth = 12 }")).play("1", "champion")
    assert (result.outcome, result.cause) == ("won", "carried the light out")


@pytest.mark.soak
def test_the_bot_enters_branches_strikes_bargains_and_carries_the_light_out():
    runner = BotRunner(*world(CHAMPION))
    result = runner.play("1", "champion")
    assert (result.outcome, result.cause) == ("won", "carried the light out")
    assert {"fiery_seam", "fan_drift", "blind_warren", "lenten_crypt", "nightshift", "last_climb"} <= {*result.areas}
    assert bargains_of(*runner.sim.find_hero("bot"))


def test_a_pack_that_names_no_final_boss_has_no_finale_and_passes_every_check():
    toml = "[game.gloamdeep]\nfinal_bosses = []"
    s = Stage(toml=toml, depth=12)
    slay(s, "lightless_king")
    assert not s.all("stolen_daylight") and not outcome(s.view) and problems(toml) == []


def test_the_daylight_lies_beside_the_kings_loot_and_not_under_it():
    s = Stage(depth=12)
    slay(s, "lightless_king")
    daylight = s.one("stolen_daylight")
    assert list(entities_at(s.zone, s.cell(daylight))) == [daylight]
