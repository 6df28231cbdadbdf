"""The front page's list of players, and visitors who watch them."""

import pytest

from mud.gateway.web import site as web_site
from mud.server.sessions.visitor import NOT_ALLOWED
from tests.server.rig import eventually


@pytest.fixture(autouse=True)
def fresh_front_page(monkeypatch):
    monkeypatch.setattr(web_site, "FRONT_PAGE_SECONDS", 0)


def listed(page):
    return {player["name"]: player["allows_visitors"] for player in page.front()["players"]}


def refusal(game, name):
    page = game.browser().open_socket(f"/ws?watch={name}")
    page.send(type="view", columns=60, rows=20)
    farewell = page.last_words()
    assert not page.map
    return farewell


def test_letting_players_watch_does_not_let_visitors(site):
    game = site()
    ada = game.player("Ada")
    ada.ask("watch allow", "Others may")
    assert listed(game.browser()) == {"Ada": False}
    assert refusal(game, "Ada") == refusal(game, "Nobody") == NOT_ALLOWED


@pytest.mark.parametrize("withdrawal", ["watch forbid", "watch forbid visitors"])
def test_a_visitor_sees_the_hero_but_no_chat_gives_no_order_and_goes_when_forbidden(site, withdrawal):
    game = site()
    ada, bob = game.player("Ada"), game.player("Bob")
    ada.ask("Watch Allow  Visitors", "Anyone may watch")
    assert listed(game.browser()) == {"Ada": True, "Bob": False}
    visitor = game.browser().watch("ada")
    visitor.line("say I am Ada")
    visitor.key("left")
    for line in ("tell ada a secret", "say a secret", "chat a secret"):
        bob.send(f"{line}\r\n")
        ada.expect("a secret")
    ada.ask("down", "Lampworks")
    visitor.until(lambda: "Lampworks" in visitor.panel)
    ada.send(f"{withdrawal}\r\n")
    assert visitor.last_words() == NOT_ALLOWED
    assert "secret" not in str(visitor.messages) and "I am Ada" not in ada.text + bob.text
    assert not game.call(lambda: game.server.host.players["ada"].frontend.visitors)


def test_visitors_are_limited_by_the_settings(site):
    game = site(web={"visitors": 1})
    game.player("Ada").ask("watch allow visitors", "Anyone may watch")
    game.browser().watch("Ada")
    assert "no room" in game.browser().open_socket("/ws?watch=Ada").last_words()


def test_a_player_and_their_visitor_go_to_another_realm(site):
    game = site(realms=2)
    ada = game.browser().register("Ada").connect()
    ada.ask("watch allow visitors", "Anyone may watch")
    visitor = game.browser().watch("Ada")
    ada.line(f"realm {3 - game.server.presence.realm_of('ada')}")
    visitor.expect("(?s)You are watching Ada.*You are watching Ada")
    eventually(lambda: listed(game.browser()) == {"Ada": True})
    ada.ask("down", "Lampworks")
    visitor.until(lambda: "Lampworks" in visitor.panel)
