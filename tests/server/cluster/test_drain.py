"""Emptying a realm, doing without it, and losing it."""

import shutil

import pytest

from mud.core.errors import MudError
from tests.server.cluster.census import Census
from tests.server.cluster.test_moving import move, players
from tests.server.rig import PASSWORD, eventually


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr("mud.server.cluster.overseer.CHECK_SECONDS", 0.05)
    monkeypatch.setattr("mud.gateway.router.CHECK_SECONDS", 0.05)


def places(game, *realms):
    return dict(Census({number: game.folder(number) / "server.db" for number in realms}).places)


def test_a_drain_moves_offline_heroes_at_once_and_players_when_they_are_safe(host):
    game = host(realms=2)
    ada = game.player("Ada", role="admin", realm=1)
    game.player("Bob", realm=2).ask("quit", "Saved")
    cyd, dan = game.player("Cyd", realm=2), game.player("Dan", realm=2)
    dan.ask("delve", r"(?s)A delve opens.*> ")
    ada.ask("retire 2", "Drain it first")
    ada.ask("drain 2", "with 3 heroes to go")
    cyd.expect("(?s)Realm 2 is closing.*You are in realm 1")
    dan.expect("when you next come to a safe place")
    cyd.ask("realm 2", "Realm 2 is closing")
    ada.ask("retire 2", "still holds")
    ada.ask("drain 1", "nowhere to go")
    dan.ask("quit", "Saved")
    ada.expect("Realm 2 is drained")
    ada.ask("retire 2", "Realm 2 is retired")
    game.stop_realm(2)
    assert places(game, 1, 2) == {"ada": [1], "bob": [1], "cyd": [1], "dan": [1]}
    dan = game.player("Dan", "connect")
    dan.until(lambda: "Lantern's End" in dan.text and "Realm 2 was closed while you were away" in dan.text)
    game.player("Eve").ask("realm", "It is the only one")
    game.start_realm(2)
    ada.ask("drain 2 cancel", "Realm 2 is open")
    move(cyd, 2)


def test_orders_about_realms_are_checked(host):
    game = host(realms=2)
    ada, bob = game.player("Ada", role="admin", realm=2), game.player("Bob")
    assert "drained" not in bob.ask("drain 2")
    for typed, answer in (
        ("drain", "Use it like this"),
        ("drain 2 now", "Use it like this"),
        ("drain 7", "no realm 7"),
        ("retire 1", "never retired"),
        ("retire 2 lost", "is running"),
    ):
        ada.ask(typed, answer)


def test_a_realm_that_is_not_started_is_named_to_its_players_and_to_admins(host, monkeypatch, caplog):
    monkeypatch.setattr("mud.server.cluster.overseer.MISSING_CHECKS", 2)
    game = host(realms=2)
    ada = game.player("Ada", role="admin", realm=1)
    game.player("Bob", realm=2).ask("quit", "Saved")
    game.stop_realm(2)
    ada.expect("Realm 2 is not running. It holds 1 hero")
    assert "It holds 1 hero" in caplog.text
    (bob := game.connect()).ask(f"connect Bob {PASSWORD}", "Your hero is safe in realm 2, which is not running")
    game.player("Cyd")
    game.start_realm(2)
    bob.expect("Exits:")


def test_the_heroes_of_a_lost_realm_come_back_as_they_left_for_it(host):
    game = host(realms=2)
    ada, bob = game.player("Ada", role="admin", realm=1), game.player("Bob", realm=1)
    move(bob, 2)
    bob.ask("drop darts", "You drop")
    game.stop_realm(2)
    ada.ask("retire 2 lost", "given up for lost, with 1 hero")
    bob.expect("latest save was lost")
    bob.ask("inventory", "4 darts")
    with pytest.raises(MudError, match="Realm 2 is refused: its save was given up for lost"):
        game.start_realm(2)
    shutil.rmtree(game.folder(2))
    game.start_realm(2)
    move(bob, 2)


def test_a_realm_that_was_cut_off_can_not_bring_back_a_hero_who_has_gone_on(host, monkeypatch):
    monkeypatch.setattr("mud.link.mesh.BEAT_SECONDS", 0.1)
    game = host(realms=3)
    ada, bob = game.player("Ada", role="admin", realm=1), game.player("Bob", realm=1)
    move(bob, 2)
    game.buses[2].is_cut = True
    eventually(lambda: 2 not in game.server.peers.reachable)
    ada.ask("retire 2 lost", "given up for lost")
    bob.expect("latest save was lost")
    move(bob, 3)
    game.buses[2].is_cut = False
    eventually(game.realms[2].lifecycle.stopping.is_set)
    game.stop_realm(2)
    bob.ask("quit", "Saved")
    game.player("Bob", "connect").ask("realm", "You are in realm 3")
    assert players(game) == [["ada"], ["bob"]]
