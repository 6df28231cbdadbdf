"""Logins, logouts, chat and account data, on a server and in a local game."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from mud import Game, MudError
from mud.host.local import open_local
from mud.host.local_choice import LocalChoice
from mud.host.plugins.account_data import ACCOUNT_DATA_SECTION, MAX_VALUE_BYTES
from mud.plugin import (
    CHAT,
    EXAMINE,
    LOGIN,
    LOGOUT,
    SESSION_VERBS,
    VERBS,
    Count,
    FreeCommand,
    SessionVerb,
    Verb,
    command,
    component,
    tell,
)
from mud.sim.features import load_world
from tests.server.rig import PASSWORD, eventually
from tests.stage import Notebook


@component
class Visits:
    logins: Count = 0
    logouts: Count = 0


@component
class Note:
    text: str


@command
class Greet(FreeCommand):
    words: str


def counter(registry):
    def log_in(session):
        old = session.get(Visits) or Visits()
        session.set(Visits(old.logins + 1, old.logouts))
        session.order(Greet(f"In {old.logins + 1}, out {old.logouts}."))
        session.announce(f"{session.name} is here.")

    def log_out(session):
        old = session.get(Visits)
        session.set(Visits(old.logins, old.logouts + 1))
        session.announce(f"{session.name} has gone.")

    registry.account_data(Visits)
    registry.command(Greet, lambda zone, hero, greet: tell(zone, hero, greet.words))
    registry.hook(LOGIN, log_in)
    registry.hook(LOGOUT, log_out)


def log_in(server, name, wanted, verb="connect"):
    client = server.connect()
    client.ask(f"{verb} {name} {PASSWORD}", f"(?s)Exits:.*{wanted}")
    return client


def test_account_data_outlasts_a_logout_a_takeover_a_restart_and_its_plugin(serve):
    server = serve(counter)
    ada = log_in(server, "ada", "In 1, out 0", "create")
    ada.send("quit\r\n")
    ada.last_words()
    log_in(server, "ada", "In 2, out 1")
    log_in(server, "ada", "In 3, out 2")
    log_in(server, "bob", "In 1, out 0", "create")
    serve(None).player("ada", "connect")
    log_in(serve(counter), "ada", "In 4, out 3")


def test_others_hear_announcements_unless_they_ignore_the_player(serve):
    server = serve(counter)
    ada, cyd = server.player("ada"), server.player("cyd")
    cyd.ask("ignore bob", "You now ignore")
    server.player("bob").socket.close()
    ada.expect("(?s)bob is here.*bob has gone")
    assert "bob is here" not in cyd.ask("where", "You are at")


def test_only_public_chat_reaches_a_plugin(serve):
    heard = []
    server = serve(lambda r: r.hook(CHAT, lambda session, chat: heard.append((session.name, chat.channel, chat.text))))
    ada, bob = server.player("ada", role="admin"), server.player("bob")
    for line in ("say one; $two", "tell bob secret", "psay secret", "emote waves", "market darts"):
        ada.ask(line)
    bob.ask("reply secret", "You tell")
    ada.ask("mute bob 1h", "bob is muted")
    bob.ask("say muffled", "You are muted")
    assert heard == [("ada", "say", "one; $two"), ("ada", "emote", "waves"), ("ada", "market", "darts")]


def test_no_exception_or_mistake_of_a_plugins_stops_a_server(serve, caplog):
    @component
    class Unregistered:
        pass

    @command
    class Botch(FreeCommand):
        pass

    def fail(*_):
        raise KeyError("boom")

    def register(registry):
        for hook in (LOGIN, LOGOUT, CHAT, EXAMINE):
            registry.hook(hook, fail)
        counter(registry)
        registry.command(Botch, lambda zone, hero, _: zone.set(hero, Unregistered()))
        verbs = [Verb("stray", "", "", lambda *_: Unregistered()), Verb("botch", "", "", lambda *_: Botch())]
        registry.hook(VERBS, lambda: verbs)
        registry.hook(SESSION_VERBS, lambda: [SessionVerb("fail", "", "", fail)])

    server = serve(register)
    ada = log_in(server, "ada", "In 1, out 0", "create")
    ada.ask("say hello", "You say")
    for line in ("fail", "stray", "botch"):
        ada.ask(line, "Something went wrong")
    assert "Something went wrong" not in ada.ask("examine ada", "(?i)health")
    log_in(server, "ada", "In 2, out 1").ask("where", "You are at")
    assert all(why in caplog.text for why in ("boom", "not a registered command", "not a registered component"))


def test_a_damaged_record_is_set_aside_and_keeps_nobody_out(serve, tmp_path):
    server = serve(counter)
    log_in(server, "ada", "In 1", "create")
    server.stop()
    with closing(sqlite3.connect(tmp_path / "server.db")) as db, db:
        db.execute("UPDATE records SET value = '[1' WHERE section = ?", (ACCOUNT_DATA_SECTION,))
    server = serve(counter)
    log_in(server, "ada", "In 1, out 0")
    assert eventually(lambda: server.run(server.server.store.records.keys("damaged"))) == ["plugin data/ada"]


def play_locally(data, register):
    """Start and stop a local game. Return what its player was told."""

    async def play():
        async with open_local(*load_world(plugins=[register]), data, LocalChoice("Ada")) as game:
            game.add_player(notebook := Notebook())
            while game.host.has_work():
                await game.loop.step()
            return notebook.said

    return asyncio.run(play())


def test_a_local_game_keeps_account_data_by_name_even_if_the_save_goes(tmp_path):
    assert "In 1, out 0." in play_locally(tmp_path, counter)
    for save in (tmp_path / "heroes").iterdir():
        save.unlink()
    assert "In 2, out 1." in play_locally(tmp_path, counter)


def test_a_damaged_local_file_is_refused_by_name(tmp_path):
    play_locally(tmp_path, counter)
    [path] = (tmp_path / "accounts").iterdir()
    path.write_text("[1]")
    with pytest.raises(MudError, match=f"{path.name} is damaged"):
        play_locally(tmp_path, counter)
    assert path.read_text() == "[1]"


def test_account_data_is_migrated_and_a_failure_leaves_it_as_it_was(tmp_path):
    @component(name="visits")
    class Total:
        total: Count

    def newer(migration, use):
        return lambda registry: (registry.account_data(Total, migrations=[migration]), registry.hook(LOGIN, use))

    play_locally(tmp_path, counter)
    [path] = (tmp_path / "accounts").iterdir()
    with pytest.raises(MudError, match="migration to version 2 raised KeyError"):
        play_locally(tmp_path, newer(lambda old: old["nope"], lambda session: session.set(Total(9))))
    play_locally(
        tmp_path, newer(lambda old: {"total": sum(old.values())}, lambda s: s.set(Total(s.get(Total).total * 5)))
    )
    assert json.loads(path.read_text()) == {"visits@2": {"total": 10}}


def test_a_session_checks_what_it_is_given():
    sessions = []
    game = Game(plugins=[lambda registry: (registry.account_data(Note), registry.hook(LOGIN, sessions.append))])
    hero, [session], before = game.join("Ada"), sessions, game.hash()
    session.set(Note("kept"))
    with pytest.raises(ValueError, match=f"the limit is {MAX_VALUE_BYTES}"):
        session.set(Note("x" * MAX_VALUE_BYTES))
    with pytest.raises(TypeError, match=r"Visits was not given to registry\.account_data"):
        session.get(Visits)
    with pytest.raises(TypeError, match="not a registered command"):
        session.order(Greet(""))
    session.tell("one\x1b\ntwo")
    assert (session.get(Note), hero.heard[-2:], game.hash()) == (Note("kept"), ["one", "two"], before)
    session.remove(Note)
    assert session.get(Note) is None
