from mud.server.post.notices import MAX_NOTICE
from tests.server.post.test_mail import leave, login


def to_the_inn(client):
    client.ask("teleport 8,14", "There is a notice board here")


def test_the_board_is_read_and_written_in_the_inn_of_any_realm(host):
    game = host(realms=2)
    ada, bob = game.player("Ada", role="builder", realm=1), game.player("Bob", role="builder", realm=2)
    ada.ask("board", "The notice board is in the inn")
    to_the_inn(ada)
    ada.ask("read board", "To read it: board")
    ada.ask("board", "is bare")
    ada.ask("board Wanted", "Type: board")
    ada.ask(f"board post {'x' * (MAX_NOTICE + 1)}", "Nothing was sent")
    for number in range(3):
        ada.ask(f"board post Wanted: {number} eels", "pinned up")
    ada.ask("board post More", "You have 3 notices")
    bob, greeting = login(game, "Bob")
    assert "You have 3 new notices (board, in the inn)." in greeting
    to_the_inn(bob)
    bob.ask("board", r"1\. Ada: Wanted: 2 eels \(new")
    bob.ask("3", r"(?s)From Ada.*0 eels")
    bob.ask("board 1 delete", "not yours")
    ada.ask("board", "to choose")
    ada.ask("board 1 delete", "taken down")
    assert "new" not in bob.ask("board", r"(?s)1\. Ada: Wanted: 1 eels.*to choose")
    assert "notices" not in login(game, "Bob")[1]


def test_the_board_obeys_ignore_mutes_and_admins(game):
    ada, bob = game.player("Ada", role="admin"), game.player("Bob", role="builder")
    to_the_inn(bob)
    bob.ask("board post Rude", "pinned up")
    ada.ask("mute bob", "is muted")
    bob.ask("board post Ruder", "You are muted")
    ada.ask("ignore bob", "now ignore")
    ada.ask("board", "is bare")
    ada.ask("ignore bob", "no longer")
    ada.ask("board", "1. Bob: Rude")
    ada.ask("board delete 1", "taken down")
    assert "Ada: board delete, of Bob: Rude" in (game.data / "staff.log").read_text()
    bob.ask("board", "is bare")


def test_news_reaches_everyone_now_or_at_login_and_the_oldest_goes(host, monkeypatch):
    monkeypatch.setattr("mud.server.post.notices.MAX_NOTICES", 2)
    game = host(realms=2)
    ada, bob = game.player("Ada", role="admin", realm=1), game.player("Bob", realm=2)
    leave(game, "Cat")
    bob.ask("news post Free gold", "Only an admin")
    for day in ("Friday", "Saturday", "Sunday"):
        ada.ask(f"news post A race on {day}", "is posted")
        bob.expect(rf"\[news\] A race on {day}")
    cat, greeting = login(game, "Cat")
    assert "You have 2 unread news items (news)." in greeting
    assert "Friday" not in cat.ask("news", r"(?s)1\. A race on Sunday.*2\. A race on Saturday.*> ")
    cat.ask("news 1 delete", "Only an admin")
    assert "unread" not in login(game, "Cat")[1]


def test_a_pack_and_a_host_add_help_pages_which_hide_no_command(host, tmp_path):
    (pack := tmp_path / "pack").mkdir()
    (pack / "pack.toml").write_text('name = "more"\nversion = "1.0"\n')
    pages = '[help.eel_fishing]\ntitle = "Eels"\ntext = "Use a worm.\\n\\nWait."\n[help.rules]\ntext = "None."\n'
    (pack / "more.toml").write_text(pages)
    ada = host(worlds=[pack], help={"Rules": "Be \x1b[31mkind.", "say": "No shouting."}).player("Ada")
    ada.ask("help", "Pages to read: eel fishing, rules, say.")
    for typed in ("EEL fishing", "eel_fishing", "eel"):
        ada.ask(f"help {typed}", r"Eels\r\nUse a worm\.\r\n\r\nWait\.")
    assert "None" not in ada.ask("help rules", "Be kind.")
    ada.ask("help say", r"(?s)say TEXT: .*No shouting")
    ada.ask("help zebras", "There is no command")
