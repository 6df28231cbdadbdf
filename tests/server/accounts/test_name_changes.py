"""Renaming and deleting an account. The old name is looked for in every row of every save."""

import asyncio
import re
import sqlite3
from contextlib import closing
from unittest.mock import AsyncMock

import pytest

from mud.host.scores import Score
from mud.rules.progression.endings import Ending
from mud.server.accounts.accounts import Accounts, Role
from mud.server.accounts.name_changes import NAME_CHANGES
from mud.server.solo.ledger import FinishedRun, store_finished_run
from mud.server.stored import SECTIONS
from mud.store.paths import server_save
from mud.store.records import open_records
from mud.store.verify import find_damage
from tests.server.rig import PASSWORD, eventually
from tests.support import mud

OLD, NEW = "Zébulon", "Quentin"  # JSON spells the first in two ways, and both end in "bulon".
PERSONAL = {section.name for section in SECTIONS if section.holds}
# The sections that `live_a_little` does not fill: each is brief, or needs a browser, a plugin or a change of packs.
NOT_REACHED = {"roles", "bans", "tokens", "plugin data", "outbox", "notices", "kept", "unsent scores", NAME_CHANGES}
RUN_UNDER_WAY = {"solo tickets"}  # Its hero keeps the name that it began with, so that its recording checks.


@pytest.fixture(autouse=True)
def frequent_checks(monkeypatch):
    monkeypatch.setattr("mud.server.server.CHECK_SECONDS", 0.05)
    monkeypatch.setattr("mud.server.accounts.name_changer.CHECK_SECONDS", 0.05)
    monkeypatch.setattr("mud.server.solo.archive.Archive._film", AsyncMock())  # It starts a process.


def traces(data, word="bulon"):
    """Return the sections, scopes and kinds that have a word anywhere. Recordings keep names, so they are left out."""
    found = set()
    for save in data.rglob("server.db"):
        with closing(sqlite3.connect(save)) as db:
            for sql in (
                "SELECT section FROM records WHERE key || value LIKE ?",
                "SELECT 'the component ' || kind FROM components WHERE scope || data LIKE ?",
                "SELECT scope FROM scopes WHERE scope LIKE ?",
            ):
                found.update(place for (place,) in db.execute(sql, (f"%{word}%",)))
    return found


def recordings_check(data, tmp_path):
    for save in data.rglob("server.db"):
        assert not find_damage(save, {section.name: section.parse for section in SECTIONS})
        assert mud("export", tmp_path / "all.rec", "--data", save.parent)[0] == 0
        assert mud("replay", tmp_path / "all.rec")[0] == 0
        (tmp_path / "all.rec").unlink()


def live_a_little(game, moves_to=None):
    """Leave the old name in as many places as commands can. Return an admin, and the player."""
    ada, old = game.player("Ada", role="admin"), game.player(OLD, role="admin")
    ada.ask("unharmed on; unseen on; teleport 1", "depth 1")
    for line, answer in [
        ("daily", "(?s)Exits:.*> "),
        ("daily abandon", "(?s)Exits:.*> "),
        ("solo", "(?s)Exits:.*> "),
        ("solo leave", "back in the shared world"),
        ("channels create eels", "You have made eels"),
        ("title the Odd", "Odd"),
        ("mail ada From me", "is sent"),
        ("board post For sale", "pinned up"),
        ("board", "to choose"),
        ("report ada Hm", "is sent"),
        ("note ada A good sort", "is kept"),
        ("mute ada 1m", "is muted"),
        ("set gold 400", "400"),
        ("delve", "A delve opens"),
        ("teleport 0", "Lantern's End"),
        ("teleport 1", "depth 1"),
        ("set health 1", "1/"),
        ("spawn goblin; spawn goblin; spawn goblin", "Your pack lies where you fell"),
    ]:
        old.ask(line, answer)
    ada.ask("purge", "You purge")
    old.ask("teleport 1; look", f"{OLD}'s pack")
    old.ask("teleport 0", "The square")
    ada.ask("unmute ada", "no longer muted")
    game.run(game.server.accounts.set_role(OLD, Role.PLAYER))
    old.expect("role is now player")
    old.ask("tell ada Psst", "You tell")
    for line, answer in [
        (f"mail {OLD} To you", "is sent"),
        (f"report {OLD} Whispers", "with 3 lines"),
        (f"note {OLD} Odd", "is kept"),
        (f"mute {OLD} 1h", "is muted"),
        ("channels eels", "You are on eels"),
        (f"friend {OLD}", OLD),
        (f"ignore {OLD}", "now ignore"),
        ("teleport 0", "Lantern's End"),
    ]:
        ada.ask(line, answer)
    if moves_to:
        old.ask(f"realm {moves_to}", rf"(?s)realm {moves_to}.*Exits:.*> ")
        game.run(game.realms[moves_to].talk.close())  # Its word that the hero is unranked has then been taken.
    # A builder's tools have kept the hero out of the tables.
    run = {"name": OLD, "class_id": "warden", "class_name": "warden", "seed": "1", "day": "2020-01-01", "ended": 1}
    run = FinishedRun(**run, id="0" * 16, mode="daily", outcome="won", ranked=True)
    game.run(store_finished_run(game.server.records, run))
    score = Score.of(Ending(OLD, "warden", 1, "died", "slain", "the pit", 1, 1, 1), seed="")
    game.run(game.server.records.put("scores", "best", [score.model_dump(mode="json")]))
    return ada, old


def check_renamed(game):
    ada, new = game.player("Ada", "connect"), game.player(NEW, "connect")
    assert "A delve opens" not in new.ask("delve", r"depth 1\)")
    new.ask("mail", "1. Ada: To you")
    new.ask("say hello", "You are muted")
    ada.ask("ignore", f"You ignore {NEW}")
    ada.ask(f"ignore {NEW}", "no longer")
    ada.ask("friends", NEW)
    ada.ask(f"finger {NEW}", "level 1")
    new.ask("channels lock eels", "is locked")
    ada.ask("mail", f"1. {NEW}: From me")
    ada.ask("reports 1", rf"(?s)Ada about {NEW}.*{NEW} tells you")
    ada.ask(f"whois {NEW}", r"(?s)Note 1, .*Odd.*Renamed")
    ada.ask("teleport 1", r"depth 1\)")
    ada.ask(f"teleport {NEW} to ada", "You send")
    new.ask("look", f"{NEW}'s pack")
    new.ask("use pack", "You have your pack back")
    assert "300" in new.ask("inventory", "gold")
    new.ask("runs all", f"{NEW}, level 0 warden")
    new.ask("solo", "(?s)Exits:.*> ")
    new.ask("solo leave", "back in the shared world")
    new.ask("solo abandon")
    eventually(lambda: not traces(game.data))


def check_name_is_free(game):
    newcomer = game.player(OLD)
    newcomer.ask("mail", "You have no letters")
    newcomer.ask("say hello", "You say")
    assert not re.search(r"\b[34]00 gold", newcomer.ask("inventory", "gold"))
    newcomer.ask("delve", "A delve opens")


def test_a_rename_reaches_every_realm_and_leaves_no_trace_of_the_old_name(host, tmp_path):
    game = host(realms=2, record_mb=10)
    ada, old = live_a_little(game, moves_to=2)
    before = traces(game.data)
    assert {"the component identity", "the component atlas", "the component delve"} <= before
    assert PERSONAL - before <= NOT_REACHED
    assert {place for place in before if not place.startswith(("the component", "hero/"))} <= PERSONAL | {"reconciled"}
    ada.ask(f"rename zébulon {NEW}", f"{OLD} is now named {NEW}")
    assert f"Your account is now named {NEW}" in old.last_words()
    assert traces(game.data) == RUN_UNDER_WAY
    assert traces(game.data, NEW) >= before & PERSONAL
    new = game.player(NEW, "connect")
    new.ask("realm", "You are in realm 2")
    new.ask("realm 1", "(?s)realm 1.*> ")
    check_renamed(game)
    check_name_is_free(game)
    game.stop()
    recordings_check(game.data, tmp_path)


def test_a_deletion_waits_for_a_realm_that_is_away_and_then_leaves_no_trace(host, tmp_path):
    game = host(realms=2, record_mb=10)
    ada, old = live_a_little(game, moves_to=2)
    old.ask("quit", "Saved")
    game.stop_realm(2)
    eventually(lambda: game.server.peers.reachable == [1])
    ada.ask(f"rename {OLD} {NEW}", "Realm 2 is not running")
    ada.ask(f"delete {OLD}", f"To go ahead: delete {OLD} confirm")
    ada.ask(f"delete {OLD} confirm", "That is begun.*Realm 2 is not running")
    game.connect().ask(f"create {OLD} {PASSWORD}", "being deleted")
    game.start_realm(2)
    eventually(lambda: not game.run(game.server.records.keys(NAME_CHANGES)))
    assert not traces(game.data)
    eventually(lambda: not list(game.data.glob("solo/*/*.*")))
    ada.ask("whois ada", "someone: A good sort")
    ada.ask("teleport 1; inspect pack", "Nothing on this floor is called")
    check_name_is_free(game)
    game.stop()
    recordings_check(game.data, tmp_path)


def test_the_shell_renames_and_deletes_by_itself_while_the_server_is_stopped(host, tmp_path):
    game = host(record_mb=10)
    live_a_little(game)
    game.stop()
    assert mud("account", "rename", OLD, NEW, "--data", game.data).stdout == f"{OLD} is now named {NEW}.\n"
    assert traces(game.data) == RUN_UNDER_WAY
    check_renamed(game := host(record_mb=10))
    game.stop()
    assert "Nothing was deleted" in mud("account", "delete", NEW, "--data", game.data).stderr
    deleted = mud("account", "delete", NEW, "--yes", "--data", game.data)
    assert deleted.stdout == f"{NEW} is deleted.\n", deleted.stderr
    assert not traces(game.data, NEW) | traces(game.data)
    check_name_is_free(game := host(record_mb=10))
    game.stop()
    recordings_check(game.data, tmp_path)


def test_the_shell_has_a_running_server_do_it_even_to_one_on_a_solo_run_or_choosing_a_class(game):
    bob, guest = game.player("Bob"), game.connect()
    bob.ask("solo", "(?s)Exits:.*> ")
    assert mud("account", "rename", "bob", "BOB", "--data", game.data).stdout == "Bob is now named BOB.\n"
    assert "now named BOB" in bob.last_words()
    game.player("bob", "connect").ask("who", "BOB")
    guest.send(f"{OLD}\r\n{PASSWORD}\r\n{PASSWORD}\r\n")
    guest.expect("Class")
    assert mud("account", "delete", OLD, "--yes", "--data", game.data).stdout == f"{OLD} is deleted.\n"
    guest.ask("1\r\nno", "has been renamed or deleted")
    assert not traces(game.data)


def test_a_change_that_was_only_begun_is_finished_at_the_next_start(host):
    game = host()
    game.player(OLD).ask("mail zébulon Memo", "is sent")
    game.stop()

    async def begin():
        async with open_records(server_save(game.data)) as records:
            await Accounts(records).begin_rename(OLD, NEW, "Ada")

    asyncio.run(begin())
    game = host()
    eventually(lambda: not traces(game.data))
    game.player(NEW, "connect").ask("mail", f"1. {NEW}: Memo")


def test_what_is_wrong_with_a_change_is_named_and_nothing_is_done(game):
    ada, bob = game.player("Ada", role="admin"), game.player("Bob")
    bob.ask("rename bob Rob", "There is no command")
    for line, words in [
        ("rename bob", "Type: rename"),
        ("rename bob ADA", "is taken"),
        ("rename bob Bob", "that name already"),
        ("rename bob Garrick", "is reserved"),
        ("rename bob 7up", "starts with a letter"),
        ("rename bo Rob", "no account named"),
        ("delete bo confirm", "no account named"),
        ("delete ada confirm", "only the host can delete it"),
        ("delete bob yes", "To go ahead"),
    ]:
        ada.ask(line, words)
    bob.ask("where", "You are at")


def test_what_is_set_aside_from_a_hero_follows_a_rename_and_goes_with_a_deletion(host, tmp_path):
    (pack := tmp_path / "pack").mkdir()
    (pack / "pack.toml").write_text('name = "more"\nversion = "1.0"\n')
    item = '[item.tuba]\nname = "tuba"\nglyph = "("\n'
    (pack / "more.toml").write_text(item)
    game = host(worlds=[pack])
    ada = game.player("Ada", role="admin")
    for name in (OLD, "Bob"):
        player = game.player(name, role="builder")
        player.ask("spawn tuba; get tuba", "You pick up|You take")
        player.ask("quit", "Saved")
        game.run(game.server.accounts.set_role(name, Role.PLAYER))
    (pack / "more.toml").write_text("")
    ada.ask("reload", "are reloaded")
    for name in (OLD, "Bob"):
        game.player(name, "connect").ask("quit", "Saved")
    assert len(game.run(game.server.records.keys("kept"))) == 2
    ada.ask(f"rename {OLD} {NEW}", "is now named")
    eventually(lambda: not game.server.moderation.role("Bob"))
    ada.ask("delete bob confirm", "is deleted")
    assert not traces(game.data)
    assert len(game.run(game.server.records.keys("kept"))) == 1
    (pack / "more.toml").write_text(item)
    ada.ask("reload", "are reloaded")
    game.player(NEW, "connect").ask("inventory", "tuba")
