import pytest
from gloamdeep_regulars import register

from mud import Game, assert_recording
from mud.plugin import LOGIN, component


@pytest.fixture
def game():
    return Game(server=True, strict=True, plugins=[register])


def test_a_note_waits_for_the_next_visit_even_after_a_restart(game, tmp_path):
    ada = game.join("Ada")
    assert ada.do("note sell darts; buy oil") == "Noted."
    ada.leave()
    game.save(tmp_path / "game.db")
    assert "Your note: sell darts; buy oil" in Game.load(tmp_path / "game.db", plugins=[register]).join("Ada").heard


def test_others_see_who_comes_and_goes(game):
    ada = game.join("Ada")
    game.join("Bo").do("quit")
    assert [line for line in ada.heard if line.startswith("Bo ")] == ["Bo comes in.", "Bo goes home."]


def test_a_greeting_is_answered_only_if_it_is_said_aloud(game):
    ada, _ = game.join("Ada"), game.join("Bo")
    assert "This is visit 1." in ada.do("say Hello all")
    assert "nods" not in ada.do("tell Bo hello")


def test_the_third_visit_earns_a_badge_which_is_recorded(game, tmp_path):
    game.join("Ada").leave()
    ada = game.join("Ada")
    assert "badge" not in ada.do("inventory")
    ada.leave()
    assert "a regular's badge" in game.join("Ada").do("inventory")
    assert "Wears a regular's badge." in game.join("Bo").do("examine Ada")
    game.record(tmp_path / "badge.rec")
    assert_recording(tmp_path / "badge.rec", plugins=[register])


def test_the_data_of_version_1_is_migrated(tmp_path):
    @component(name="patron")
    class OldPatron:
        logins: int

    def old_register(registry):
        registry.account_data(OldPatron)
        registry.hook(LOGIN, lambda session: session.set(OldPatron(6)))

    old = Game(plugins=[old_register])
    old.join("Ada")
    old.save(tmp_path / "old.db")
    assert "This is visit 7." in Game.load(tmp_path / "old.db", plugins=[register]).join("Ada").do("say hello")
