"""Bytes that are not in a connection's encoding are refused, and an encoding is chosen and never guessed."""

import subprocess

import pytest

from mud.gateway.telnet import wire
from mud.link.encodings import ENCODINGS, encoding_named
from tests.server.rig import PASSWORD
from tests.support import ENVIRONMENT, MUD, mud

REFUSED = r'(?s)not UTF-8, so that was ignored.*"encoding latin-1".*> $'


def send(client, data, pattern):
    client.send(data + b"\r\n")
    return client.expect(pattern)


@pytest.mark.parametrize(
    "line", [b"say caf\xe9", b"say \xe9t\xe9 ici", b"say \xc3", b"say \xff\xff", b"say \xed\xa0\x80"]
)
def test_a_line_in_another_encoding_is_refused_whole(game, line):
    ada = game.player("Ada")
    assert "You say" not in send(ada, line, REFUSED) + ada.ask("where", "You are at")


def test_the_full_screen_sends_no_line_with_a_gap_in_it(game):
    bob, ada = game.player("Bob"), game.terminal("Ada")
    ada.send(b"\rsay caf\xe9 noir\r")
    ada.sees("could not be read")
    ada.sees("not UTF-8")
    ada.send(b"\rencoding latin-1\r")
    ada.sees("Your encoding is ISO-8859-1")
    ada.send(b"\rsay th\xe9\r")
    assert "caf" not in bob.expect('Ada says, "thé"')
    ada.until(lambda: b"th\xe9" in ada.data)


@pytest.mark.parametrize(("name", "word"), [("latin-1", "café"), ("CP1251", "привет"), ("Windows 1252", "5€")])
def test_a_chosen_encoding_is_used_both_ways_and_remembered(game, name, word):
    ada, bob, encoding = game.player("Ada"), game.player("Bob"), encoding_named(name)
    ada.ask(f"encoding {name}", f"Your encoding is {encoding}")
    send(ada, f"say {word}".encode(encoding), "You say")
    bob.expect(f'Ada says, "{word}"')
    bob.ask(f"say {word} 漢")
    ada.until(lambda: f'Bob says, "{word} ?"'.encode(encoding) in ada.data)
    assert f"Your encoding is {encoding}" in game.player("Ada", "connect").text
    game.player("Ada", "connect", names=["mudlet"]).ask("encoding", "Your encoding is UTF-8")


def test_a_byte_that_the_chosen_encoding_lacks_is_refused(game):
    ada = game.player("Ada")
    ada.ask("encoding latin1", "ISO-8859-1")
    send(ada, b"say 5\x80", "not ISO-8859-1")
    ada.ask("encoding klingon", "no such encoding.*latin-1")


def test_charset_sets_the_encoding(game):
    bob, client = game.player("Bob"), game.connect(names=["mudlet"], accepts=[wire.CHARSET])
    client.until(lambda: client.subnegotiations(wire.CHARSET))
    client.send(wire.subnegotiation(wire.CHARSET, b"\x02ISO-8859-1"))
    send(client, b"create Jos\xe9 " + PASSWORD.encode(), "Exits:")
    bob.ask("who", "José")


def test_passwords_that_differ_in_one_accent_are_not_the_same(game):
    client = game.connect()
    send(client, b"create Ada s\xe9cret-word", REFUSED)
    client.ask("encoding latin-1", "ISO-8859-1")
    send(client, b"create Ada s\xe9cret-word", "Exits:")
    other = game.connect()
    other.ask("encoding latin-1", "ISO-8859-1")
    send(other, b"connect Ada s\xe8cret-word", "password is wrong")
    game.connect().ask("connect Ada sécret-word", "Exits:")


def test_a_refused_answer_is_asked_for_again(game):
    client = game.connect()
    client.ask("Ada", "New password.*> ")
    send(client, b"s\xe9cret-word", "(?s)not UTF-8.*New password.*> ")
    client.ask("x" * 1001, "(?s)over 1000.*New password.*> ")


def test_the_owner_of_a_shortened_name_and_password_is_told_how_to_get_in(game):
    game.run(game.server.accounts.create("Jos", "scret-word"))
    client = game.connect()
    send(client, b"connect Jos\xe9 s\xe9cret-word", "without those letters")
    client.ask("connect José sécret-word", 'There is an account "Jos".*without those letters')
    client.ask("connect Jos sécret-word", "password is wrong.*without those letters")
    client.ask("José", '(?s)There is an account "Jos".*New password.*> ')
    client.ask("", "Name> ")
    client.ask("connect Jos scret-word", "Exits:")


def test_the_shell_refuses_names_and_passwords_that_it_cannot_read(game, tmp_path):
    command = [*MUD, "account", "create", "Ada", "--data", game.data]
    made = subprocess.run(command, input=b"s\xe9cret-word\n", capture_output=True, env=ENVIRONMENT)
    assert made.returncode and b"could not be read" in made.stderr
    played = mud("play", "--name", "Jos\udce9", "--data", tmp_path / "local", input="")
    assert played.returncode and "could not be read" in played.stderr


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_leaves_ascii_alone(encoding):
    assert bytes(range(128)).decode(encoding) == bytes(range(128)).decode("ascii")
