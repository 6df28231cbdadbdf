import re

import pytest

from mud.cli.processes.launch import Launch
from mud.core.errors import MudError
from tests.server.rig import PASSWORD, eventually
from tests.support import mud


def place(client):
    return re.search(r"You are at .*\)", client.ask("where", r"You are at .*\)"))[0]


def test_a_login_goes_to_the_realm_that_holds_the_hero(host):
    game = host(realms=2)
    game.player("Ada", realm=2)
    game.player("Bob", realm=1)
    assert [list(game.realms[number].host.players) for number in (1, 2)] == [["bob"], ["ada"]]


def test_what_follows_a_login_in_one_packet_reaches_the_other_realm(host):
    game = host(realms=2)
    game.player("Ada", realm=2).ask("quit", "Saved")
    client = game.connect()
    client.send(f"connect Ada {PASSWORD}\r\nsay one\r\nsay two\r\n")
    client.expect(r'(?s)You say, "one".*You say, "two"')


def test_a_realm_plays_on_without_the_directory_and_logins_wait(host):
    game = host(realms=2)
    ada = game.player("Ada", realm=2)
    game.stop_realm(1)
    before = place(ada)
    ada.ask("east")
    assert place(ada) != before
    game.clients.append(late := type(ada)(game.port))
    late.ask(f"create Bob {PASSWORD}", "Stay connected")
    game.start_realm(1)
    late.expect("Exits:")


def test_a_realm_that_is_cut_off_has_its_players_told_and_resumed(host, monkeypatch):
    monkeypatch.setattr("mud.link.mesh.BEAT_SECONDS", 0.05)
    game = host(realms=2)
    ada, bob = game.player("Ada", realm=2), game.player("Bob", realm=1)
    ada.ask("east")
    before = place(ada)
    game.buses[2].is_cut = True
    ada.expect("Stay connected")
    ada.ask("west", "not sent")
    place(bob)
    eventually(lambda: not game.realms[2].host.players)
    game.buses[2].is_cut = False
    ada.expect(r"(?s)The world is back.*> ")
    assert place(ada) == before


def test_announcements_bans_and_shutdown_reach_every_realm(host):
    game = host(realms=2)
    ada, bob, cyd = game.player("Ada", role="admin", realm=2), game.player("Bob", realm=1), game.player("Cyd", realm=2)
    ada.send("announce Hear this\r\n")
    bob.expect("Hear this")
    ada.ask("reload", "The packs are reloaded")
    ada.ask("ban Bob", "Bob is banned")
    assert "You are banned" in bob.last_words()
    ada.send("shutdown now\r\n")
    assert "shutting down" in cyd.last_words()
    eventually(lambda: all(realm.lifecycle.kind == "shutdown" for realm in game.realms.values()))


def test_a_restart_waits_for_the_earlier_realm_to_come_back(host):
    game = host(realms=2)
    ada = game.player("Ada", role="admin", realm=2)
    ada.send("restart now\r\n")
    eventually(game.server.lifecycle.stopping.is_set)
    game.stop_realm(1)
    place(ada)
    assert not game.realms[2].lifecycle.stopping.is_set()
    game.run(game._start_realm(game.settings, Launch(game.folder(1), private_broker=("", ""))))
    ada.expect("The world is restarting")


def test_a_realm_that_does_not_fit_is_refused_by_name(host, tmp_path):
    game = host(realms=2)
    with pytest.raises(MudError, match=r"Realm 2 is refused: .* already running"):
        game.start_realm(2, tmp_path / "twin")
    game.stop_realm(2)
    with pytest.raises(MudError, match=r"Realm 2 is refused: .* another data folder"):
        game.start_realm(2, tmp_path / "twin")
    with pytest.raises(MudError, match="is realm 2's, so it can't run as realm 3"):
        game.start_realm(3, game.folder(2))
    assert mud("pack", "new", tmp_path / "pack").returncode == 0
    with pytest.raises(MudError, match="Realm 3 is refused: its content differs"):
        game.start_realm(3, worlds=[tmp_path / "pack"])
    game.server.cluster.enrolment._version = "0.0.1"
    with pytest.raises(MudError, match=r"Realm 3 is refused: .* realm 1 runs 0\.0\.1"):
        game.start_realm(3)
    game.stop_realm(1)
    game.start_realm(1, tmp_path / "another world")
    with pytest.raises(MudError, match="Realm 2 is refused: its save belongs to another world"):
        game.start_realm(2)
