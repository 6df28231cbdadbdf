"""The bot in worlds of several areas: side ways, locks, one-way links, and games that can't be won."""

import json

import pytest

from mud.bot import runner
from mud.bot.runner import BotRunner
from mud.sim.features import load_world
from tests.support import mud

WORLD = """
[game.maze]
title = "Maze"
start = "hall"
descent = "pit"

[class.walker]
name = "walker"
glyph = "@"
health = 100
stats = { damage = 5, accuracy = 100 }

[item.token]
name = "brass token"
glyph = "-"

[fixture.bell]
name = "bell"
glyph = "&"
use = { prompt = "ring it", effects = [{ do = "win", deed = "rang the bell" }] }

[area.room]
abstract = true
inherit = "drawn"
legend = { k = { kind = "token" }, B = { kind = "bell" } }

[area.hall]
inherit = "room"
name = "the hall"
safe = true
map = '''
#########
#@.1.2.>#
#...3...#
#########
'''
spots = { west = "1", east = "2", desk = "3" }

[region.bare]
name = "the pit"
layout = "rooms"

[area.pit]
name = "the pit"
region = "bare"
floors = 3

[link.down]
at = "hall"
to = "pit"
"""


def room(name, row="@..", keys=""):
    wall = "#" * (len(row) + 2)
    return f'[area.{name}]\ninherit = "room"\nname = "the {name}"\nmap = """\n{wall}\n#{row}#\n{wall}\n"""\n{keys}\n'


def link(at, to, keys=""):
    return f'[link.to_{to}]\nat = {at}\nto = "{to}"\n{keys}\n'


WEST, EAST = '{ area = "hall", spot = "west" }', '{ area = "hall", spot = "east" }'
BELFRY_AT_THE_BOTTOM = room("belfry", "@.B", "depth = 4") + link('"pit"', "belfry")


@pytest.fixture
def write(tmp_path):
    def write(*parts):
        (tmp_path / "pack.toml").write_text('name = "maze"\nversion = "1.0"\nstandalone = true\n')
        (tmp_path / "maze.toml").write_text(WORLD + "".join(parts))
        return tmp_path

    return write


@pytest.fixture
def play(write):
    return lambda *parts: BotRunner(*load_world([write(*parts)])).play("1", "")


@pytest.mark.parametrize("tile", ["link_door", "link_portal", "stairs_down"])
def test_it_visits_a_side_area_and_comes_back_to_go_on(play, tile):
    result = play(BELFRY_AT_THE_BOTTOM, room("nook"), link("{ depth = 2 }", "nook", f'tile = "{tile}"'))
    assert (result.outcome, result.areas) == ("won", ("hall", "pit", "nook", "belfry"))


def test_it_puts_off_a_side_area_that_is_too_deep_and_goes_back_when_it_is_not(play):
    result = play(BELFRY_AT_THE_BOTTOM, room("lair", keys="depth = 3"), link(WEST, "lair"))
    assert (result.outcome, result.areas) == ("won", ("hall", "pit", "lair", "belfry"))


def test_it_goes_back_to_a_lock_as_soon_as_it_has_the_key_that_was_named(play):
    store = room("store", "@.k") + link("{ depth = 3 }", "store")
    result = play(BELFRY_AT_THE_BOTTOM, store, room("vault"), link(WEST, "vault", 'key = "token"'))
    assert (result.outcome, result.areas) == ("won", ("hall", "pit", "store", "vault", "belfry"))


def test_it_tries_a_lock_that_named_no_key_once_there_is_nowhere_else_to_go(play):
    store = room("store", "@.k", "safe = true") + link('"pit"', "store")
    result = play(store, room("belfry", "@.B"), link(WEST, "belfry", 'key = "token"\nrefusal = "No."'))
    assert (result.outcome, result.areas) == ("won", ("hall", "pit", "store", "belfry"))


def test_a_way_that_never_opens_does_not_hold_it_up(play):
    result = play(BELFRY_AT_THE_BOTTOM, room("vault"), link(WEST, "vault", 'key = "token"'))
    assert (result.outcome, result.areas) == ("won", ("hall", "pit", "belfry"))


def test_a_one_way_link_back_to_the_start_is_not_taken_again_and_again(play):
    chute = link("{ depth = 2 }", "hall", 'one_way = true\ntile = "link_portal"')
    assert play(BELFRY_AT_THE_BOTTOM, chute).outcome == "won"


def test_it_finds_a_boss_beyond_a_second_settlement(play):
    camp = room("camp", "@.>", "safe = true\ndepth = 4") + link('"pit"', "camp")
    boss = """
[area.den]
name = "the den"
region = "bare"
depth = 5
[monster.ogre]
name = "ogre"
glyph = "O"
health = 20
boss = { area = "den" }
[script.won]
on = "death"
thing = "ogre"
effects = [{ do = "win" }]
"""
    result = play(camp, boss, link('"camp"', "den"))
    assert (result.outcome, result.areas) == ("won", ("hall", "pit", "camp", "den"))


def test_it_rides_a_fixture_there_and_back(play):
    lifts = """
[fixture.lift_out]
name = "lift"
glyph = "&"
town = { area = "hall", spot = "desk" }
use = { prompt = "ride", effects = [{ do = "travel", to = "store" }] }
[fixture.lift_back]
name = "lift"
glyph = "&"
use = { prompt = "ride", effects = [{ do = "travel", to = "hall" }] }
"""
    store = room("store", "L@............k", 'legend.L = { kind = "lift_back" }')
    result = play(lifts, store, room("belfry", "@.B"), link(WEST, "belfry", 'key = "token"'))
    assert (result.outcome, result.areas) == ("won", ("hall", "pit", "store", "belfry"))


def test_when_all_else_fails_it_talks_to_people(play):
    clerk = """
[person.clerk]
name = "clerk"
glyph = "p"
town = { area = "hall", spot = "desk" }
use = { prompt = "talk" }
dialogue = "clerk"
[dialogue.clerk.nodes]
start = { says = "Yes?", replies = [{ text = "Nothing." }, { text = "A favour.", to = "favour" }] }
favour.says = "Which?"
favour.replies = [{ text = "Never mind." }, { text = "The token.", effects = [{ do = "give", item = "token" }] }]
"""
    result = play(clerk, room("belfry", "@.B"), link(WEST, "belfry", 'key = "token"'))
    assert (result.outcome, result.areas) == ("won", ("hall", "pit", "belfry"))


def test_a_game_that_cannot_be_won_ends_as_stuck(play, monkeypatch):
    monkeypatch.setattr(runner, "STUCK_TURNS", 600)
    result = play(room("nook"), link(EAST, "nook"), room("belfry", "@.B"), link(WEST, "belfry", 'key = "token"'))
    assert (result.outcome, result.areas) == ("stuck", ("hall", "nook", "pit"))
    assert result.turns > 600


def test_mud_bot_lists_the_areas_and_counts_deaths_in_any(write):
    killer = '[monster.ogre]\nname = "ogre"\nglyph = "O"\nhealth = 999\nstats = { damage = 99, accuracy = 100 }\n'
    world = write(killer, "mind = true\n", room("lair", "@.O", 'legend.O = { kind = "ogre" }'), link(WEST, "lair"))
    result = json.loads(mud("bot", "--seed", 1, "--json", "--world", world).stdout)
    assert (result["outcome"], result["areas"]) == ("died", ["hall", "lair"])
    table = json.loads(mud("bot", "--seeds", 1, "--json", "--world", world).stdout)
    assert table["walker"]["deaths"] == {"the pit": 0, "the lair": 1}
