import re

import pytest

from mud.server.accounts.accounts import Role
from tests.server.rig import PASSWORD, Client, eventually


@pytest.fixture(autouse=True)
def frequent_checks(monkeypatch):
    monkeypatch.setattr("mud.server.server.CHECK_SECONDS", 0.05)


def staff_log(game):
    return [line.split(" INFO ")[1] for line in (game.data / "staff.log").read_text().splitlines()]


def test_being_first_grants_nothing_and_a_role_can_be_taken_away(game):
    ada, bob = game.player("Ada"), game.player("Bob", role="builder")
    for client, line in [(ada, "spawn goblin"), (ada, "shutdown now"), (bob, "kick Ada")]:
        client.ask(line, "There is no command")
    bob.ask("inspect", "position: ")
    game.run(game.server.accounts.set_role("Bob", Role.PLAYER))
    bob.expect("role is now player")
    bob.ask("inspect", "There is no command")
    assert staff_log(game) == ["Bob: inspect"]


def test_an_admin_announces_mutes_kicks_and_bans_and_each_use_is_logged(game):
    ada, bob = game.player("Ada", role="admin"), game.player("Bob")
    ada.ask("announce Be kind; really", "really")
    bob.expect(r"\[announcement\] Be kind; really")
    ada.ask("mute bob 30m shouting", "Bob is muted until")
    bob.ask("say hello", "You are muted until .*: shouting")
    ada.ask("mute", "Bob, by Ada")
    ada.ask("unmute bob", "no longer muted")
    bob.ask("say hello", "You say")
    ada.ask("kick bob Cool off.", "Bob is disconnected")
    assert "disconnected by Ada. Cool off." in bob.last_words()
    bob = game.player("Bob", "connect")
    ada.ask("ban bob for good", "banned until lifted")
    assert "You are banned until lifted: for good" in bob.last_words()
    game.connect().ask(f"connect Bob {PASSWORD}", "Bob is banned")
    ada.ask("unban bob", "no longer banned")
    game.player("Bob", "connect")
    ada.ask("ban 127.0.0.1", "That is you")
    ada.ask("ban nobody", "no account named")
    used = " ".join(line.split()[1] for line in staff_log(game))
    assert used == "announce mute mute unmute kick ban unban ban ban"


def test_a_ban_on_an_address_from_the_shell_reaches_the_running_server(game):
    ada = game.player("Ada")
    game.run(game.server.accounts.records.put("bans", "127.0.0.1", {"by": "the host"}))
    assert "You are banned" in ada.last_words()
    game.clients.append(again := Client(game.port))
    assert "Your address is banned" in again.last_words()


def test_a_builder_teleports_spawns_and_inspects(game):
    ada, bob = game.player("Ada", role="builder"), game.player("Bob")
    for line, words in [
        ("teleport 999", "no depth 999"),
        ("teleport 0,0", "Nothing can stand"),
        ("spawn gobln", '"goblin"'),
    ]:
        ada.ask(line, words)
    ada.ask("teleport 2", r"depth 2")
    ada.send("teleport bob to ada\n")
    bob.expect("depth 2")
    ada.ask("spawn goblin")
    shown = ada.ask("inspect goblin", "(?s)movement history.*> ")
    assert re.search(r"goblin #\d+, in zone/main/gloamdeep/2 at tick \d+", shown)
    assert re.search(r"movement stack, top last: \w+ \(since", shown)


def test_reload_swaps_good_content_and_a_bad_pack_changes_nothing(host, tmp_path):
    (pack := tmp_path / "pack").mkdir()
    (pack / "pack.toml").write_text('name = "more"\nversion = "1.0"\n')
    file = pack / "more.toml"
    game = host(worlds=[pack])
    ada, bob = game.player("Ada", role="builder"), game.terminal("Bob")
    file.write_text('[monster.imp]\ninherit = "goblin"\nname = "imp"\n')
    ada.ask("reload", "are reloaded")
    file.write_text('[monster.imp]\ninherit = "gobblin"\n')
    ada.ask("reload", r"(?s)more\.toml:2: .*Nothing was changed")
    ada.ask("spawn imp")
    ada.ask("inspect imp", "imp #")
    bob.sees("Imp")


def test_a_person_moves_into_the_town_at_a_reload(host, tmp_path):
    (pack := tmp_path / "pack").mkdir()
    (pack / "pack.toml").write_text('name = "more"\nversion = "1.0"\n')
    ada = host(worlds=[pack]).player("Ada", role="builder")
    (pack / "more.toml").write_text('person.ferrier = { inherit = "healer", name = "Brann", town.spot = "gate" }')
    ada.ask("reload", "are reloaded")
    ada.ask("look", "Brann")


def test_a_shutdown_counts_down_and_can_be_called_off(game):
    ada, bob = game.player("Ada", role="admin"), game.player("Bob")
    ada.ask("shutdown soon", "Give the seconds")
    ada.ask("shutdown 600", "in 10 minutes")
    ada.ask("shutdown cancel", "called off")
    ada.send("shutdown 1\n")
    assert re.search(r"(?s)in 1 second\..*shutting down", bob.last_words())
    eventually(lambda: not game._thread.is_alive())


def test_the_commands_of_admins_reach_a_player_in_another_realm(host):
    game = host(realms=2)
    ada, bob = game.player("Ada", role="admin", realm=2), game.player("Bob", realm=1)
    ada.ask("whois b", r"Bob has the role player, and is at 127\.0\.0\.1, in realm 1\.")
    ada.ask("heal bob", "Bob is in realm 1")
    ada.ask("kick bo", 'did you mean "Bob"')
    ada.ask("kick bob Cool off.", "Bob is disconnected")
    assert "disconnected by Ada. Cool off." in bob.last_words()
    bob = game.player("Bob", "connect", role="builder")
    ada.ask("ban bob 7d again", "is banned")
    assert "You are banned" in bob.last_words()
    ada.ask("note bob Wrong one", "is kept")
    ada.ask("note bob Has a brother; watch for him", "is kept")
    ada.ask("unnote bob 1", "removed: Wrong one")
    ada.ask("unnote bob 2", "no such note")
    expected = r"(?s)was last on.*127\.0\.0\.1.*Is banned, by Ada.*Note 1, .*Ada: Has a brother; watch for him"
    ada.ask("whois bob", expected + r".*Ada: Kicked: Cool off.*the host: Made builder.*Ada: Banned until .*again")
    ada.ask("whois nobody", "no account named")


def test_the_names_of_townsfolk_and_staff_are_reserved_and_an_account_that_has_one_keeps_it(game):
    guest = game.connect()
    for name in ("Garrick", "MAUD", "Öld-Senna", "Admin", "Ad_min", "Builders", "TheHost"):
        guest.ask(f"create {name} {PASSWORD}", "Choose another name")
    game.player("Maudlin").ask("quit", "Saved")
    record = game.run(game.server.records.get("accounts", "maudlin"))
    game.run(game.server.records.put("accounts", "maud", record | {"name": "Maud"}))
    game.run(game.server.records.put("profiles", "maud", {}))
    game.player("Maud", "connect").ask("mail maud Still here", "is sent")


def test_a_ban_that_has_run_out_is_deleted_unless_it_has_been_imposed_again(game):
    moderation, records = game.server.moderation, game.server.records

    async def expire_two_and_renew_one():
        for key in ("ada", "bob"):
            await records.put("bans", key, {"by": "Cy", "reason": "", "until": 1.5})
        await moderation.refresh()
        await records.put("bans", "bob", {"by": "Cy", "reason": "", "until": None})
        await moderation.remove_expired()

    game.run(expire_two_and_renew_one())
    assert game.run(records.keys("bans")) == ["bob"]
    game.run(records.put("mutes", "ada", {"by": "Cy", "until": 1.5}))
    eventually(lambda: not game.run(records.keys("mutes")))
