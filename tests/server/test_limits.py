import socket
from contextlib import suppress

import pytest

from mud.gateway.connection import SILENT_SECONDS
from mud.gateway.telnet import wire
from mud.host.player import HostCommand
from mud.rules.turns import Wait
from mud.view.messages import Message
from tests.server.rig import PASSWORD, Client, eventually


def refusal(game):
    game.clients.append(client := Client(game.port))
    return client.last_words()


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("connections", "server is full"),
        ("connections_per_address", "already has 2 connections"),
        ("connections_per_address_per_minute", "too often"),
    ],
)
def test_connections_are_limited(host, limit, words):
    game = host(limits={limit: 2})
    first, second = game.connect(), game.connect()
    assert words in refusal(game)
    first.ask("help", "Type your name")
    if "minute" not in limit:
        second.socket.close()
        eventually(lambda: game.router.open_connections == 1)
        game.connect()


def test_a_login_must_not_take_for_ever_but_a_game_may(host):
    game = host(limits={"login_seconds": 1.5}, load_test=True)
    ada, idler = game.player("Ada"), game.connect()
    assert "within 1.5 seconds" in idler.last_words()
    ada.ask("where", "You are at")


def test_a_connection_gets_a_few_wrong_passwords(game, monkeypatch):
    monkeypatch.setattr("mud.core.rate_limits.Backoff.FIRST_SECONDS", 0.01)
    game.player("Ada")
    guesser = game.connect()
    guesser.send("connect Ada a-wrong-guess\n" * 20)
    assert guesser.last_words().count("password is wrong") == 5
    game.player("Ada", "connect")


def test_registration_can_be_closed(host):
    assert "Ask its host" in host(registration=False).connect().ask(f"create Ada {PASSWORD}")


def test_a_long_line_is_refused_whole(game):
    ada = game.player("Ada")
    assert "over 1000 characters" in ada.ask("say " + "x" * 5000)
    assert "xxx" not in ada.text
    ada.ask("where", "You are at")


def test_lines_past_the_rate_are_ignored_with_a_warning(host):
    ada = host(limits={"lines_per_second": 1}).player("Ada")
    ada.send("where\n" * 100)
    assert 7 <= ada.expect("more than 1 lines a second").count("You are at") < 30


def test_a_flood_of_talk_reaches_nobody(host):
    game = host(limits={"chat_per_second": 1})
    ada, bob = game.player("Ada"), game.player("Bob")
    bob.ask("say spam\n" * 100 + "where", "(?s)talking too fast.*You are at")
    assert 8 <= ada.ask("where", "You are at").count("Bob says") < 30


@pytest.mark.parametrize(
    ("flood", "words"),
    [
        (b"x" * 200_000, "bytes a second"),
        (wire.command(wire.SB, wire.GMCP) + b"x" * 10_000, "subnegotiation"),
        (wire.command(wire.DO, 99) * 2000, "telnet commands a second"),
        (wire.command(wire.ARE_YOU_THERE) * 2000, "telnet commands a second"),
    ],
    ids=["bytes", "subnegotiation", "negotiation", "are you there"],
)
def test_a_flood_drops_only_its_sender(game, flood, words):
    ada, flooder = game.player("Ada"), game.player("Bob")
    with suppress(ConnectionError):
        flooder.send(flood)
    flooder.last_words()
    eventually(lambda: words in (game.data / "server.log").read_text())
    ada.ask("where", "You are at")
    assert list(game.server.host.players) == ["ada"]


def test_a_client_that_stops_reading_has_frames_skipped_and_catches_up(game):
    slow, ada = game.terminal("Slow", receive_buffer=2048), game.player("Ada")
    link = game.server.host.players["slow"].frontend.client
    eventually(lambda: slow.send("\x0c") or link.congested)
    skipped = game.server.frames.skipped
    ada.ask("say catch up")
    eventually(lambda: game.server.frames.skipped > skipped)
    slow.sees('Ada says, "catch up"')


@pytest.mark.parametrize(("limits", "lines"), [({"stalled_seconds": 0.1}, 1500), ({}, 6000)], ids=["time", "size"])
def test_a_client_that_stops_reading_is_closed(host, limits, lines):
    game = host(limits=limits)
    game.player("Slow", receive_buffer=2048)
    news = [Message(f"{number:100}") for number in range(lines)]
    game.call(lambda: game.server.host.players["slow"].frontend.tell(news))
    eventually(lambda: not game.server.host.players)
    assert "stopped reading" in (game.data / "server.log").read_text()


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="the options are Linux's")
def test_a_silent_link_is_probed_and_given_up_in_the_stated_time(game):
    game.connect()
    [session] = game.router.sessions
    option = session.client._connection._transport.get_extra_info("socket").getsockopt
    idle, gap, count, unanswered = (
        option(socket.IPPROTO_TCP, name)
        for name in (socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT, socket.TCP_USER_TIMEOUT)
    )
    assert option(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
    assert idle + gap * count == unanswered / 1000 == SILENT_SECONDS


def test_a_bug_is_logged_shows_no_traceback_and_stops_nobody(game, caplog, monkeypatch):
    def broken(*_):
        raise ZeroDivisionError("inner workings")

    game.server.host.verbs.append(HostCommand("crash", "", "", broken))
    monkeypatch.setitem(game.server.host.sim.registry.performers, Wait, broken)
    ada, bob, cyd = game.player("Ada"), game.player("Bob"), game.terminal("Cyd")
    ada.ask("crash", "Something went wrong")
    ada.ask("wait", "Something went wrong")
    monkeypatch.setattr("mud.gateway.terminal.painter.Painter.paint", broken)
    cyd.send("?")
    assert "Something went wrong" in cyd.last_words()
    for client in (ada, bob):
        client.ask("where", "You are at")
    assert "inner workings" not in ada.text + cyd.text
    log = (game.data / "server.log").read_text()
    assert log.count("ZeroDivisionError: inner workings") == 3
    assert "seed '1'" in log
    caplog.clear()
