"""`mud backup`, `mud restore` and `mud account`, with several realms."""

import pytest

from mud.server.backups.bundles import write_bundle
from mud.server.backups.remote_copies import fetch_saves
from mud.server.stored import RECORD_PARSERS
from tests.server.cluster.census import Census
from tests.server.cluster.test_drain import places
from tests.server.cluster.test_moving import move
from tests.server.cluster_rig import MemoryBus
from tests.server.rig import eventually
from tests.support import mud


@pytest.fixture(autouse=True)
def frequent_checks(monkeypatch):
    monkeypatch.setattr("mud.server.cluster.overseer.CHECK_SECONDS", 0.05)


@pytest.fixture
def game(host):
    """Ada is in realm 1, and Bob has gone to realm 2."""
    game = host(realms=2)
    game.ada, game.bob = game.player("Ada"), game.player("Bob")
    move(game.bob, 2)
    return game


def swap_and_stop(game):
    move(game.ada, 2), move(game.bob, 1)
    for client in (game.ada, game.bob):
        client.ask("drop darts", "You drop")
        client.ask("quit", "Saved")
    game.stop_realm(2), game.stop_realm(1)


def start_and_settle(game):
    game.start_realm(1), game.start_realm(2)
    eventually(lambda: not game.server.cluster.realms.doubt)


def test_one_file_takes_every_realm_back(game, tmp_path):
    file = tmp_path / "all.bak"
    for _ in range(2):  # The second replaces the first.
        assert "Copied realms 1, 2" in mud("backup", file, "--data", game.data).stdout
    assert "in use" in mud("restore", file, "--data", game.data).stderr
    swap_and_stop(game)
    assert mud("restore", file, "--data", game.data).stdout.count("Restored") == 2
    start_and_settle(game)
    assert places(game, 1, 2) == {"ada": [1], "bob": [2]}
    game.player("Bob", "connect").ask("inventory", "4 darts")


@pytest.mark.parametrize("realm", [1, 2])
def test_restoring_one_realm_leaves_no_hero_in_two_or_in_none(game, tmp_path, realm):
    mud("backup", tmp_path / "all.bak", "--data", game.data)
    swap_and_stop(game)
    assert mud("restore", tmp_path / "all.bak", "--realm", realm, "--data", game.data).stdout.count("Restored") == 1
    start_and_settle(game)
    assert places(game, 1, 2) == {"ada": [2], "bob": [1]}
    has_darts = ["darts" in game.player(name, "connect").ask("inventory") for name in ("Bob", "Ada")]
    assert has_darts == [realm == 1, realm == 2]


def test_a_backup_of_one_realm_goes_to_that_realm_and_no_other(game, tmp_path):
    two, whole = tmp_path / "two.bak", tmp_path / "all.bak"
    assert mud("backup", two, "--data", game.folder(2)).returncode == 0
    mud("backup", whole, "--data", game.data)
    swap_and_stop(game)
    assert f"Restored {game.folder(2) / 'server.db'}" in mud("restore", two, "--data", game.data).stdout
    assert str(game.folder(2) / "backups") in mud("restore", "--data", game.data).stdout
    assert "is realm 2's folder" in mud("restore", whole, "--realm", 1, "--data", game.folder(2)).stderr
    assert "has no realm 3" in mud("restore", whole, "--realm", 3, "--data", game.data).stderr
    assert "not a backup of realm 1" in mud("restore", two, "--realm", 1, "--data", game.data).stderr
    assert "accounts are kept by realm 1" in mud("account", "list", "--data", game.folder(2)).stderr
    before, data = (game.data / "server.db").read_bytes(), whole.read_bytes()
    for damaged in (data[: len(data) // 2], data[:-2000] + bytes(1000) + data[-1000:]):
        whole.write_bytes(damaged)
        assert "damaged or cut short" in mud("restore", whole, "--data", game.data).stderr
    assert (game.data / "server.db").read_bytes() == before


def test_a_backup_from_before_there_were_realms_does_not_forget_them(host, tmp_path):
    game = host(realms=1)
    ada = game.player("Ada")
    mud("backup", tmp_path / "old.bak", "--data", game.data)
    game.start_realm(2)
    move(ada, 2)
    ada.ask("quit", "Saved")
    game.stop_realm(2), game.stop_realm(1)
    assert "other realms were not restored" in mud("restore", tmp_path / "old.bak", "--data", game.data).stdout
    start_and_settle(game)
    assert places(game, 1, 2) == {"ada": [2]}


def test_a_realm_in_another_folder_is_fetched_through_the_broker(game, tmp_path, monkeypatch):
    monkeypatch.setattr("mud.server.backups.remote_copies.PIECE_BYTES", 10_000)
    game.start_realm(3, tmp_path / "far")
    move(game.ada, 3)
    refused = mud("backup", file := tmp_path / "all.bak", "--data", game.data)
    assert refused.returncode and "not whole. Realm 3" in refused.stderr and "--config" in refused.stderr

    def fetch(folder):
        return game.run(fetch_saves(MemoryBus(game._subjects), {3}, folder))

    saves = {number: game.folder(number) / "server.db" for number in (1, 2)}
    assert write_bundle(saves, fetch, file, RECORD_PARSERS) == [1, 2, 3]
    assert not list((tmp_path / "far").glob(".*"))
    assert "was left alone" in mud("backup", file, "--data", game.data).stderr
    assert "--realm 3" in mud("restore", file, "--data", tmp_path / "one").stdout
    mud("restore", file, "--realm", 3, "--data", tmp_path / "three")
    restored = {1: tmp_path / "one", 2: tmp_path / "one/realms/2", 3: tmp_path / "three"}
    assert Census({realm: folder / "server.db" for realm, folder in restored.items()}).places == {
        "ada": [3],
        "bob": [2],
    }


def test_serving_fewer_realms_than_hold_heroes_says_so(game, monkeypatch):
    monkeypatch.setattr("mud.cli.processes.parent.run_parent", lambda *_, **__: None)
    assert "Realm 2 is not being started" in mud("serve", "--data", game.data).stderr
    assert not mud("serve", "--realms", 2, "--data", game.data).stderr
