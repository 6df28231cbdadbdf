"""A damaged record spoils only itself, and the log is told."""

import pytest

from mud.store.backups import ROUTINE, backups_of
from mud.store.paths import server_save
from tests.server.rig import PASSWORD, damage, eventually
from tests.support import mud

DAMAGE = ["{not json", "[1]", "7", '{"by": 3}', '{"by": "x", "until": 1e300, "name": 5, "password": 5, "shelves": 1}']


@pytest.mark.parametrize("value", DAMAGE)
def test_a_server_starts_and_plays_whatever_its_records_hold(host, caplog, value):
    game = host()
    game.player("Ada").ask("quit", "Saved")
    game.stop()
    sections = ["bans", "mutes", "roles", "addresses", "profiles", "manners", "notices", "trails"]
    for section in sections:
        damage(game, section, "ada", value)
    game = host()
    game.player("Ada", "connect").ask("say hello", "You say")
    assert all(f'"ada" of {section}' in caplog.text for section in ("bans", "mutes", "roles", "addresses"))
    assert mud("account", "list", "--data", game.data).stdout == "Ada\tplayer\n"


@pytest.mark.parametrize("value", DAMAGE)
def test_a_damaged_account_keeps_its_name_until_the_host_mends_it(game, value):
    ada = game.player("Ada")
    ada.ask("down", "depth 1")
    ada.ask("quit", "Saved")
    damage(game, "accounts", "ada", value)
    client = game.connect()
    for line in ("Ada", f"connect Ada {PASSWORD}", "create Ada another-password"):
        assert str(game.data) not in client.ask(line, "(?s)record is damaged.*Name> ")
    game.run(game.server.accounts.set_password("Ada", PASSWORD))
    game.player("Ada", "connect")


@pytest.mark.parametrize("section", ["accounts", "roles", "bans", "mutes", "profiles", "manners", "notices"])
def test_a_backup_with_a_record_of_the_wrong_shape_is_not_taken_for_a_good_one(host, section):
    game = host()
    game.player("Ada", role="admin").ask("quit", "Saved")
    game.stop()
    damage(game, section, "bo", "7")
    status, _, error = mud("backup", game.data / "copy.bak", "--data", game.data)
    assert status == 1 and f"(in the record {section}/bo)" in error
    host(backups={"keep": 1})
    eventually(lambda: f"(in the record {section}/bo)" in (game.data / "server.log").read_text())
    assert not backups_of(server_save(game.data), ROUTINE)
