"""The page's forms, and what keeps or ends a browser's login."""

import sqlite3
import time
from contextlib import closing

import pytest

from mud.gateway.web.play import NOT_LOGGED_IN
from mud.link.web_messages import LOGIN_DAYS
from mud.server.accounts import tokens
from tests.server.rig import PASSWORD, eventually


def copy_of(game, page):
    """Return another browser with the same cookie, which a logout does not take from it."""
    return game.browser(headers={"Cookie": page.headers["Cookie"]})


def test_the_cookie_is_kept_from_scripts_and_other_sites_and_only_its_hash_is_stored(site):
    game = site()
    cookie = game.browser().post("/register", username="Ada", password=PASSWORD).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    secret = cookie.partition(";")[0].rpartition(".")[2]
    with closing(sqlite3.connect(game.server.store.path)) as save:
        dump = "\n".join(save.iterdump())
    assert "'tokens'" in dump and len(secret) > 40 and secret not in dump


def test_a_dropped_link_resumes_with_no_password_and_a_second_window_takes_over(site):
    game = site()
    ada = game.browser().register("Ada").connect(lines=True)
    ada.ask("west", "> ")
    place = ada.ask("where", r"You are at .*").splitlines()[-1]
    ada.close()
    eventually(lambda: not game.server.host.players)
    assert place in ada.connect(lines=True).ask("where", r"You are at .*")
    copy_of(game, ada).connect(lines=True)
    assert "somewhere else" in ada.last_words()


def log_out(game, ada):
    assert ada.post("/logout").status == 204
    assert ada.last_words() == "You have logged out."


def quit_the_game(game, ada):
    ada.line("quit")
    assert ada.last_words() == "Saved."


def change_password(game, ada):
    ada.ask("password", "Your password now")
    ada.ask(PASSWORD, "New password")
    ada.ask("another-secret", "again")
    ada.ask("another-secret", "Your password is changed")
    assert "another-secret" not in ada.text


def ban_and_pardon(game, ada):
    root = game.player("Bob", role="admin")
    root.ask("ban Ada", "banned")
    assert "banned" in ada.last_words()
    assert "banned" in game.browser().post("/login", username="Ada", password=PASSWORD).text
    root.send("unban Ada\r\n")
    eventually(lambda: not game.server.moderation.find("bans", "Ada"))


@pytest.mark.parametrize("end", [log_out, quit_the_game, change_password, ban_and_pardon])
def test_what_ends_a_login(site, end):
    game = site()
    ada = game.browser().register("Ada").connect()
    copy = copy_of(game, ada)
    assert copy.front()["you"] == "Ada"
    end(game, ada)
    eventually(lambda: copy.front()["you"] is None)
    assert copy.open_socket().last_words() == NOT_LOGGED_IN


def test_a_token_lapses_with_age_and_an_account_keeps_only_a_few(site, monkeypatch):
    game = site()
    issuer = tokens.Tokens(game.server.accounts)
    account = game.run(game.server.accounts.create("Ada", PASSWORD))
    made = [game.run(issuer.issue(account)) for _ in range(tokens.MAX_TOKENS + 1)]
    assert [bool(game.run(issuer.account_of(token))) for token in made] == [False] + [True] * tokens.MAX_TOKENS
    for forged in ["", ".", "zz.a", "ff.a", made[-1][:-1], "626f62." + made[-1].partition(".")[2]]:
        assert game.run(issuer.account_of(forged)) is None
    later = time.time() + LOGIN_DAYS * 86400 + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert game.run(issuer.account_of(made[-1])) is None


def test_a_refused_form_says_why_and_sets_no_cookie(site):
    game = site(limits={"new_accounts_per_address_per_hour": 1})
    game.player("Ada")
    page = game.browser()
    for path, form, reason in [
        ("/login", {"username": "Nobody", "password": PASSWORD}, "Nobody has that name"),
        ("/login", {"username": "ada", "password": "not-the-one"}, "wrong"),
        ("/register", {"username": "ADA", "password": PASSWORD}, "is taken"),
        ("/register", {"username": "<b>", "password": PASSWORD}, "starts with a letter"),
        ("/register", {"username": "Bob", "password": "short"}, "8 to"),
        ("/register", {"username": "Bob", "password": PASSWORD, "class": "king"}, "class"),
        ("/register", {"username": "Bob", "password": PASSWORD}, "Too many accounts"),
        ("/register", {"username": "x" * 2000}, "at most 1000 characters"),
    ]:
        answer = page.post(path, **form)
        assert (answer.status, answer.headers.get_content_type()) == (422, "text/plain") and reason in answer.text
    assert page.request("POST", "/login", b"username=%ff").text == "That form could not be read."
    assert page.request("POST", "/login", b"a" * 9000).status == 413
    assert "Cookie" not in page.headers
    assert page.log_in(" ada ").front()["you"] == "Ada"


def test_closed_registration_holds_for_the_form(site):
    page = site(registration=False).browser()
    assert not page.front()["registration"]
    assert "does not take new players" in page.post("/register", username="Ada", password=PASSWORD).text


def test_a_newcomer_does_not_wait_for_a_realm_that_is_away(site):
    game = site(realms=2)
    game.stop_realm(2)
    game.browser().register("Ada").connect(lines=True).ask("where", "You are at")
