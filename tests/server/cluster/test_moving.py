"""A hero's move, as its player sees it."""

import re
from dataclasses import replace

import pytest

from mud.rules.abilities.caster import Caster
from mud.sim.scopes import hero_scope
from tests.chaos.invariants import write_pack
from tests.server.rig import TIMEOUT, ServerThread, eventually

ARRIVED = r"(?s)You are in realm {}\.\r\n.*> "
PRIZES = """
[fixture.well]
name = "well"
glyph = "O"
use = { prompt = "wish", times = "once per hero", spent = "It is dry.", effects = [{ do = "give", item = "iron_key" }] }

[item.gem]
name = "gem"
glyph = "*"

[area.treasury]
inherit = "drawn"
name = "the treasury"
safe = true
map = '''
#####
#O*=#
#.@.#
#####
'''
[area.treasury.legend]
O = { tile = "floor", kind = "well" }
"*" = { tile = "floor", kind = "gem" }
"=" = { tile = "floor", kind = "chest" }
"""


def move(client, realm):
    return client.ask(f"realm {realm}", ARRIVED.format(realm))


def players(game):
    return [sorted(game.realms[number].host.players) for number in sorted(game.realms)]


def saved_hero(game, realm, key):
    """Return the rows of a hero who has quit, with each id of its own replaced by that entity's place among them."""
    eventually(lambda: game.call_in(realm, lambda server: key not in server.host.sim.roster.present))
    rows = game.run(game.realms[realm].store.read(hero_scope(key)))
    ids = {str(id): f"#{place}" for place, id in enumerate(sorted({row.entity for row in rows}))}

    def numbered(text):
        return re.sub(r"\d{10,}", lambda id: ids.get(id[0], id[0]), text)

    return {(ids[str(row.entity)], row.kind): numbered(row.data.decode()) for row in rows}


def test_a_hero_moves_on_the_same_connection_and_is_found_there_at_the_next_login(host):
    game = host(realms=2)
    ada = game.player("Ada")
    assert "You are in realm 1.\r\nRealm 2: 0 playing." in ada.ask("realm", r"(?s)realm N.*> ")
    pack = ada.ask("inventory")
    assert "stays" not in move(ada, 2)
    assert ada.ask("inventory") == pack
    assert players(game) == [[], ["ada"]]
    ada.ask("quit", "Saved")
    game.player("Ada", "connect").ask("realm", "You are in realm 2")


def test_all_that_a_hero_has_goes_with_it(host):
    game = host(realms=2)
    ada = game.player("Ada", role="builder")
    ada.ask("spawn caged_dog", "You spawn")
    ada.ask("use caged dog", "yard dog")
    ada.ask("set flag met_the_test", "> ")
    ada.ask("go stash", "You arrive")
    ada.ask("put darts in stash", "You put")
    ada.ask("go Tobb", "You arrive")
    ada.ask("talk Tobb", "> ")
    ada.ask("1", "> ")
    ada.ask("quit", "Saved")
    before = saved_hero(game, 1, "ada")
    assert {"stash", "journal", "mud.follower", "mud.flags", "memory", "lore", "caster"} <= {key[1] for key in before}
    game.run(game.server.cluster.mover.send("ada", 2))
    game.run(game.server.cluster.mover.wait_for_answer("ada", TIMEOUT))
    after = saved_hero(game, 2, "ada")
    changed = {key[1] for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    assert changed == {"away", "talking", "used", "mud.traveller"}
    assert {kind for _, kind in saved_hero(game, 1, "ada")} == {"mud.emigrated"}
    ada = game.player("Ada", "connect")
    assert "yard dog" in ada.text
    ada.ask("go stash", "You arrive")
    assert "4 darts" in ada.ask("stash", "Type a number")


def test_gear_that_was_worn_on_the_way_gives_its_bonus_only_while_it_is_worn(host):
    ada = host(realms=2).player("Ada")
    move(ada, 2)
    ada.ask("score", "armour 1,")
    ada.ask("unequip coat", "You put away")
    assert "armour 1," not in ada.ask("score", "Turns")


def test_a_cooldown_has_as_long_to_run_on_the_other_realm_s_clock(host):
    game = host(realms=2)
    ada, long = game.player("Ada"), 10**6

    def start_cooldown(server):
        zone, hero = server.host.sim.find_hero("ada")
        server.host.sim.touch(zone.scope)
        zone.set(hero, replace(zone.need(hero, Caster), global_until=zone.now + long))

    def ticks_left(server):
        zone, hero = server.host.sim.find_hero("ada")
        return zone.need(hero, Caster).global_until - zone.now, zone.now

    eventually(lambda: game.call_in(1, lambda server: server.host.sim.find_hero("ada")[0].now > 20))
    game.call_in(1, start_cooldown)
    before, _ = game.call_in(1, ticks_left)
    move(ada, 2)
    left, clock = game.call_in(2, ticks_left)
    assert left + clock <= before


def test_a_prize_that_was_had_in_one_realm_is_spent_in_the_others(host, tmp_path):
    game = host(realms=3, worlds=[write_pack(tmp_path / "pack", PRIZES)])
    ada, bob = game.player("Ada", role="builder"), game.player("Bob", role="builder", realm=3)

    def claim(client):
        """Try for all three, and return which were had."""
        client.ask("goto treasury", r"(?s)the treasury.*> ")
        said = client.ask("use well; get gem; open chest; score", "Turns")
        return ["iron key" in said, "You take a gem" in said, "1. everything" in said]

    assert claim(ada) == [True] * 3
    ada.ask("open chest; 1; score", "Turns")
    for realm in (2, 3, 1):
        move(ada, realm)
        assert claim(ada) == [False] * 3
    assert claim(bob) == [True] * 3


def test_what_stays_behind_is_said_first_and_is_there_on_the_hero_s_return(host):
    game = host(realms=2)
    ada = game.player("Ada", role="builder")
    ada.ask("delve", r"(?s)A delve opens.*> ")
    ada.ask("realm 2", "only from a safe place")
    ada.ask("set health 1; spawn goblin; spawn goblin; spawn goblin", "> ")
    while "Your pack lies" not in ada.text:
        ada.ask("wait")
    eventually(lambda: game.call(lambda: (view := game.server.host.players["ada"].view) and view.place.safe))
    assert re.search(
        r"(?s)Your delve stays in realm 1.*Your lost pack stays in realm 1.*You are in realm 2", move(ada, 2)
    )
    assert "darts" not in ada.ask("inventory")
    assert "stays" not in move(ada, 1)
    ada.ask("unharmed on; delve", r"(?s)Exits:.*> ")
    ada.ask("purge; use pack", "You have your pack back")
    ada.ask("inventory", "4 darts")


def test_what_is_typed_ahead_is_carried_out_in_the_other_realm(host):
    ada = host(realms=2).player("Ada")
    ada.send("east; realm 2; emote nods\r\nsay two\r\nrealm\r\n")
    ada.expect(r"(?s)You are in realm 2.*Realm 1: ")
    ada.until(lambda: "nods" in ada.text and "two" in ada.text)


def test_the_full_screen_comes_back_in_the_other_realm(host):
    game = host(realms=2)
    ada = game.terminal("Ada")
    ada.send("\rrealm 2\r")
    ada.sees("(?s)@.*You are in realm 2")
    assert players(game) == [[], ["ada"]]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("1", "already"),
        ("3", "no realm 3"),
        ("0", "no realm 0"),
        ("two", "number"),
        ("9" * 30, "number"),
        ("²", "number"),
    ],
)
def test_a_move_that_makes_no_sense_is_refused(lone, typed, answer):
    lone.ask(f"realm {typed}", answer)
    lone.ask("realm", r"You are in realm 1\.\s+It is the only one")


@pytest.fixture(scope="module")
def lone(tmp_path_factory):
    game = ServerThread(tmp_path_factory.mktemp("data"))
    yield game.player("Ada")
    game.stop()


def test_nobody_moves_to_a_realm_that_is_away_or_while_the_directory_is(host):
    game = host(realms=3)
    ada = game.player("Ada", realm=2)
    game.stop_realm(3)
    ada.ask("realm 3", "Realm 3 can't be reached")
    ada.ask("realm", "Realm 3: not running")
    game.stop_realm(1)
    ada.ask("realm 3", "while realm 1 is away")
    ada.ask("where", "You are at")


def test_a_hero_that_is_too_large_to_move_stays_with_its_player(host, monkeypatch):
    monkeypatch.setattr("mud.server.cluster.hero_store.MAX_PARCEL_BYTES", 100)
    game = host(realms=2)
    game.player("Ada").ask("realm 2", "(?s)at most.*You stay in realm 1.*Exits:")
    assert players(game) == [["ada"], []]


def test_joining_a_party_in_another_realm_moves_the_guest_there(host):
    game = host(realms=2)
    ada, bob = game.player("Ada", realm=1), game.player("Bob", realm=2)
    eventually(lambda: game.server.presence.realm_of("bob") and game.realms[2].presence.realm_of("ada"))
    bob.ask("join Ada", "Ada has not invited you")
    ada.ask("invite bo", "You invite Bob")
    bob.expect("Ada invites you to a party in realm 1")
    bob.ask("join ad", "(?s)You are in realm 1.*Bob joins the party")
    ada.ask("party", r"Bob: \d+/\d+")
    assert "You leave your party" in move(bob, 2)


def test_newcomers_fill_a_realm_before_the_next_and_then_go_to_the_quietest(host):
    game = host(realms=2, comfortable_players=2)
    for name in ("Ada", "Bob", "Cyd", "Dan", "Eve", "Fay"):
        game.player(name)
    assert players(game) == [["ada", "bob", "eve"], ["cyd", "dan", "fay"]]


def test_a_hero_on_its_way_is_fitted_to_new_content_and_what_is_set_aside_travels_with_it(host, tmp_path):
    game = host(realms=2, worlds=[pack := write_pack(tmp_path / "pack")])
    game.player("Ada").ask("quit", "Saved")
    game.stop_realm(2)
    game.run(game.server.cluster.mover.send("ada", 2))
    game.stop_realm(1)
    game.start_realm(1, worlds=[]), game.start_realm(2, worlds=[])
    ada = game.player("Ada", "connect")
    assert "30 tally sticks" not in ada.ask("inventory", "Type a number").partition("Inventory:")[2]
    move(ada, 1)
    game.stop_realm(2), game.stop_realm(1)
    game.start_realm(1, worlds=[pack])
    ada.expect("(?s)The world is back.*> ")
    assert "30 tally sticks" in ada.ask("inventory", "Type a number").partition("Inventory:")[2]
