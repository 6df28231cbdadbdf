import os
import re
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mud.cli.benches.rigs.processes import children
from mud.server.post.letters import LETTERS, MAX_LETTER, mailbox
from tests.server.rig import PASSWORD, Client, eventually, serving


def leave(game, name):
    game.player(name).ask("quit", "Saved")


def login(game, name):
    """Return a client, and all that it was shown on its way in."""
    client = game.connect()
    return client, client.ask(f"connect {name} {PASSWORD}", r"(?s)Exits:.*> ")


def texts(game, name):
    return [letter.text for letter in game.run(mailbox(game.server.records, name)).values()]


def test_letters_wait_for_a_player_who_is_told_at_login_and_reads_them_by_number(game):
    ada = game.player("Ada")
    leave(game, "Bob")
    ada.ask("mail bob The first; with a semicolon", "Your letter to Bob is sent")
    ada.ask(f"mail BOB The second is long{', and longer' * 9}.", "is sent")
    bob, greeting = login(game, "Bob")
    assert "You have 2 unread letters (mail)." in greeting
    bob.send("mail\r\n2\r\n1\r\n")  # Typed ahead of the answers.
    assert re.search(r"1\. Ada: The second is long.*\.\.\. \(new, .*\n2\. Ada: The first;", bob.expect("to choose"))
    bob.expect(r"(?s)From Ada, .*The first; with a semicolon.*From Ada, .*and longer\.")
    ada.ask("mail bob A third, which must not change the numbers", "is sent")
    bob.expect("You have a letter from Ada")
    bob.ask("mail 2 reply Thanks", "Your letter to Ada is sent")
    bob.ask("mail delete 2", "is deleted")
    bob.ask("mail 2", "has gone")
    assert [text[:7] for text in texts(game, "Bob")] == ["A third", "The sec"]
    assert "You have 1 unread letter (mail)." in login(game, "Bob")[1]
    assert texts(game, "Ada") == ["Thanks"]


def test_what_is_wrong_with_a_letter_is_named_and_nothing_is_sent(game):
    ada = game.player("Ada")
    for line, words in [
        ("mail", "You have no letters"),
        ("mail ada", "Type: mail NAME TEXT"),
        ("mail Ad hello", 'no account named "Ad"'),
        (f"mail ada {'x' * (MAX_LETTER + 1)}", f"the limit is {MAX_LETTER}"),
        ("mail 1", "no number 1"),
        ("mail 1 burn", "read, reply, delete"),
    ]:
        ada.ask(line, words)
    assert not game.run(game.server.records.keys(LETTERS))


def test_a_letter_is_read_in_full_screen_and_stays_text(game):
    ada = game.player("Ada")
    leave(game, "Bob")
    ada.ask("mail bob \x1b[2J[bold]{0} %s <b>'); --\u202e and so on", "is sent")
    bob = game.terminal("Bob", "connect", size=(80, 24))
    bob.sees(r"(?s)graveside.*You have 1 unread letter")
    bob.send("\rmail\r")
    bob.sees("Your letters")
    bob.send("1")
    bob.sees(r"(?s)From Ada.*\[bold\]\{0\} %s <b>'\); -- and so on")
    eventually(lambda: all(each.is_read for each in game.run(mailbox(game.server.records, "Bob")).values()))


def test_letters_from_someone_who_is_ignored_are_out_of_sight(game):
    ada, bob = game.player("Ada"), game.player("Bob")
    bob.ask("ignore ada", "now ignore Ada")
    ada.ask("mail bob Psst", "is sent")
    assert "Ada" not in bob.ask("mail", "You have no letters")
    bob, greeting = login(game, "Bob")
    assert "unread" not in greeting
    bob.ask("ignore ada", "no longer")
    bob.ask("mail", "1. Ada: Psst")


def test_a_full_mailbox_gives_up_what_is_ignored_then_what_is_read_and_never_what_is_unread(game, monkeypatch):
    monkeypatch.setattr("mud.server.post.letters.MAX_IN_MAILBOX", 3)
    monkeypatch.setattr("mud.server.post.letters.MAX_UNREAD_FROM_ONE", 2)
    ada, bob, cat = game.player("Ada"), game.player("Bob"), game.player("Cat")
    for text in ("one", "two"):
        ada.ask(f"mail bob {text}", "is sent")
    ada.ask("mail bob three", "2 unread letters from you")
    cat.ask("mail bob miaow", "is sent")
    cat.ask("mail bob hiss", "is full")
    bob.ask("mail 3", "From Ada")
    bob.ask("ignore cat", "now ignore")
    game.run(game.server.chat.wait_until_saved())
    ada.ask("mail bob three", "is sent")
    assert texts(game, "Bob") == ["three", "two", "one"]
    cat.ask("mail bob hiss", "is full")
    bob.ask("mail bob memo", "is sent")
    assert texts(game, "Bob") == ["memo", "three", "two"]


def test_a_letter_crosses_realms_and_the_rate_holds_in_all_of_them(host):
    game = host(realms=2, limits={"letters_per_hour": 2})
    ada, bob = game.player("Ada", realm=1), game.player("Bob", realm=2)
    ada.ask("mail bob Hello there", "is sent")
    bob.expect("You have a letter from Ada")
    bob.ask("mail", "1. Ada: Hello there")
    bob.ask("mail 1 reply One", "is sent")
    bob.ask("realm 1", "(?s)realm 1.*> ")
    bob.ask("mail ada Two", "is sent")
    bob.ask("mail ada Three", "the limit is 2 letters an hour")


def test_while_the_directory_is_away_a_letter_is_refused_and_play_goes_on(host):
    game = host(realms=2)
    bob = game.player("Bob", realm=2)
    game.stop_realm(1)
    eventually(lambda: game.realms[2].peers.reachable == [2])
    bob.ask("mail bob Hello", "can't be reached")
    bob.ask("where", "You are at")


def test_a_damaged_letter_spoils_only_itself(game):
    ada = game.player("Ada")
    game.run(game.server.records.put(LETTERS, "ada/1", {"sender": "Bob", "text": "Hm", "when": 1e99}))
    ada.ask("mail ada Sound", "is sent")
    ada, greeting = login(game, "Ada")
    assert "1 unread letter" in greeting
    ada.ask("mail", "1. Ada: Sound")


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="It finds the realm's process in /proc.")
def test_what_a_player_was_told_is_sent_survives_a_kill(tmp_path):
    with serving(tmp_path) as process:
        [realm] = children(process.pid)
        ada = Client(process.port)
        ada.ask(f"create Ada {PASSWORD}", r"(?s)Exits:.*> ")
        ada.ask("go inn", "(?s)There is a notice board here.*You arrive")
        ada.ask("board post Pinned", "is pinned up")
        ada.send("report staff Help\r\n" + "".join(f"mail ada No. {n}\r\n" for n in range(5)))
        ada.expect(r"(?s)report is sent(.*?letter to Ada is sent){5}")
        os.kill(realm, signal.SIGKILL)
        process.kill()
        ada.socket.close()
    with closing(sqlite3.connect(tmp_path / "server.db")) as db:
        kept = [text for (text,) in db.execute("SELECT json_extract(value, '$.text') FROM records") if text]
    assert sorted(kept) == ["Help", *(f"No. {n}" for n in range(5)), "Pinned"]
