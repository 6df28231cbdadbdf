"""A plugin's components follow its versions, in a local save and in every scope of a server's."""

import sqlite3
from contextlib import closing

import pytest

from mud import Game, MudError
from mud.plugin import VERBS, Count, Spawned, Verb, component, perceive
from mud.store import rows
from mud.store.backups import backups_of
from tests.plugin.test_sessions import play_locally
from tests.server.rig import eventually


@component(name="wallet")
class Pence:
    pence: Count


@component(name="wallet")
class Coins:
    shillings: Count
    pence: Count


def split(old):
    return {"shillings": old["pence"] // 12, "pence": old["pence"] % 12}


def double(old):
    return old | {"shillings": old["shillings"] * 2}


def version(kind, *migrations):
    def register(registry):
        registry.component(kind, migrations=migrations)
        registry.hook(VERBS, lambda: [Verb("wallet", "", "", lambda view, _: str(perceive(view, view.hero, kind)))])
        if kind is Pence:
            registry.on(Spawned, lambda zone, new: new.entity in zone.entities and zone.set(new.entity, Pence(30)))

    return register


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def reopen(game, path, *plugins):
    game.save(path)
    return Game.load(path, plugins=plugins)


def test_each_migration_runs_once_from_whatever_version_was_saved(tmp_path):
    first = Game(plugins=[version(Pence)])
    first.join("Ada")
    second = reopen(first, tmp_path / "1.db", version(Coins, split))
    third = reopen(second, tmp_path / "2.db", version(Coins, split, double))
    again = reopen(third, tmp_path / "3.db", version(Coins, split, double))
    at_once = Game.load(tmp_path / "1.db", plugins=[version(Coins, split, double)])
    assert second.join("Ada").do("wallet") == "Coins(shillings=2, pence=6)"
    assert {game.join("Ada").do("wallet") for game in (third, again, at_once)} == {"Coins(shillings=4, pence=6)"}


def test_what_was_set_aside_while_the_plugin_was_off_comes_back_migrated(tmp_path):
    play_locally(tmp_path, version(Pence))
    play_locally(tmp_path, lambda registry: None)
    play_locally(tmp_path, version(Coins, split))
    [save] = (tmp_path / "heroes").glob("*.db")
    assert Game.load(save, plugins=[version(Coins, split)]).join("Ada").do("wallet") == "Coins(shillings=2, pence=6)"


@pytest.mark.parametrize(
    ("migration", "why"),
    [
        (lambda old: old["pounds"], r"the migration to version 2 raised KeyError\('pounds'\)"),
        (lambda old: old, r"does not fit version 2 \(wallet.shillings: field required\)"),
        (lambda old: None, "does not fit version 2"),
    ],
)
def test_a_failed_migration_changes_nothing_and_says_why(tmp_path, migration, why):
    play_locally(tmp_path, version(Pence))
    [save] = (tmp_path / "heroes").glob("*.db")
    before = dump(save)
    with pytest.raises(MudError, match=f'version 1 of its "wallet": .*{why}.* Nothing in .* was changed'):
        play_locally(tmp_path, version(Coins, migration))
    assert dump(save) == before


def test_an_older_plugin_is_refused(tmp_path):
    play_locally(tmp_path, version(Pence))
    play_locally(tmp_path, version(Coins, split))
    with pytest.raises(MudError, match=r"knows versions up to 1\. Install a newer one"):
        play_locally(tmp_path, version(Pence))


@pytest.fixture
def old_save(serve, tmp_path):
    """A stopped server's save, with two offline heroes."""
    server = serve(version(Pence))
    for name in ("ada", "bob"):
        server.player(name).send("quit\r\n")
    eventually(lambda: not server.server.host.players)
    server.stop()
    return tmp_path / "server.db"


def test_a_server_migrates_its_offline_heroes_after_a_backup(old_save, serve):
    server = serve(version(Coins, split))
    server.player("ada", "connect").ask("wallet", r"Coins\(shillings=2, pence=6\)")
    server.stop()
    with closing(sqlite3.connect(old_save)) as db:
        assert (rows.hash_errors(db), rows.read_kind(db, "wallet")) == ({}, [])
        assert rows.read_progress(db)[1] == rows.sum_scope_hashes(db)
    assert any("'wallet'" in line for line in dump(backups_of(old_save, "refit")[0]))


def test_a_server_does_not_start_if_one_row_fails(old_save, serve):
    def fail_on_a_later_row(old, seen=[]):  # noqa: B006
        seen.append(old)
        return split(old) if len(seen) < 5 else 1 / 0

    before = dump(old_save)
    with pytest.raises(MudError, match=r'plugin "trial".*ZeroDivisionError.*It is in '):
        serve(version(Coins, fail_on_a_later_row))
    assert dump(old_save) == before


def test_a_damaged_row_does_not_keep_a_server_from_migrating_the_rest(old_save, serve):
    with closing(sqlite3.connect(old_save)) as db, db:
        db.execute("UPDATE components SET data = '{' WHERE kind = 'wallet' AND scope = 'hero/bob'")
    server = serve(version(Coins, split))
    server.player("ada", "connect").ask("wallet", "shillings=2")
    server.player("bob", "connect").ask("wallet", "None")
