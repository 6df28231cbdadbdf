"""What a player chooses on a server is kept, even through a full disk, and is shown back as it was written."""

import pytest

from mud.host.social.chat import SAVE_DELAYED
from tests.server.rig import eventually


def refuse_records(game, refuse):
    # The overflow is an OperationalError, as a full disk is.
    trigger = "CREATE TEMP TRIGGER no_room BEFORE INSERT ON records BEGIN SELECT abs(-9223372036854775807 - 1); END"

    async def change():
        await game.server.store.database.execute(trigger if refuse else "DROP TRIGGER no_room")

    game.run(change())


def choose_everything(ada):
    assert SAVE_DELAYED in ada.ask("alias here where", "as soon as they can be.")
    for line in ["ignore Bob", "channels market", "watch allow", "bell on", "display 16"]:
        ada.send(line + "\n")
    ada.expect("Display: ")


def check_everything(game, ada):
    ada.ask("here", "You are at")
    ada.ask("ignore", r"You ignore Bob\.")
    ada.ask("channels", r"market \(off\)")
    ada.ask("display", "colours 16")
    player = game.server.host.players["ada"]
    assert player.preferences.bell and game.server.chat.preferences(player).watchable


@pytest.mark.parametrize("saved_by", ["a retry", "the shutdown"])
def test_preferences_typed_while_the_disk_is_full_are_saved_later(host, monkeypatch, saved_by):
    monkeypatch.setattr("mud.host.social.record_writer.RETRY_SECONDS", 0.01 if saved_by == "a retry" else 3600)
    monkeypatch.setattr("mud.host.social.record_writer.PATIENCE_SECONDS", 0.05)
    game = host()
    ada, records = game.player("Ada"), game.server.store.records
    eventually(lambda: game.run(records.get("profiles", "ada")))
    refuse_records(game, True)
    choose_everything(ada)
    refuse_records(game, False)
    if saved_by == "a retry":
        eventually(lambda: game.run(records.get("manners", "ada")))
    game.stop()
    game = host()
    check_everything(game, game.player("Ada", "connect"))


def test_preferences_that_are_not_yet_saved_outlast_a_new_login(game):
    ada = game.player("Ada")
    refuse_records(game, True)
    choose_everything(ada)
    check_everything(game, game.player("Ada", "connect"))
    refuse_records(game, False)


def test_the_ignore_list_shows_names_as_their_owners_wrote_them(game):
    for name in ("McCoy", "Straße"):
        game.player(name).ask("quit", "Saved")
    released = {"ignored": ["strasse"], "channels_off": [], "watchable": False}
    game.run(game.server.store.records.put("manners", "ada", released))
    ada = game.player("Ada")
    ada.ask("ignore", r"You ignore Straße\.")
    ada.ask("ignore mccoy", "You now ignore")
    ada.ask("ignore NoSuch", "You now ignore")
    eventually(lambda: "McCoy, NoSuch, Straße." in ada.ask("ignore", r"You ignore .*\."))
    ada = game.player("Ada", "connect")
    ada.ask("ignore", r"You ignore McCoy, NoSuch, Straße\.")
    ada.ask("ignore MCCOY", r"You no longer ignore McCoy\.")
