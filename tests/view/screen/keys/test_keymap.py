import pytest

from mud.view.screen.actions import ACTIONS
from mud.view.screen.keys.keymap import BadBinding, Keymap
from mud.view.screen.keys.names import is_bindable, key_label
from tests.screen_harness import EMPTY, MemoryPreferences, ScreenHarness
from tests.support import ROOT


def rebind(game, name):
    game.press("=", *["down"] * list(game.screen.keymap.actions).index(name), "enter")


def test_no_two_actions_share_a_default_key():
    keys = [key for action in ACTIONS for key in action.keys]
    assert len(keys) == len(set(keys)) and all(map(is_bindable, keys))


@pytest.mark.parametrize("action", [action for action in ACTIONS if not action.step], ids=lambda action: action.name)
def test_no_key_names_a_command_that_is_missing(action):
    assert "no command" not in ScreenHarness().press(action.keys[0])


def test_the_help_shows_what_each_key_does_in_full_and_clear_of_the_next_column():
    harness = ScreenHarness()
    page = harness.press("?")
    for action in (action for action in ACTIONS if action.topic not in ("Steps", "Runs", "Abilities")):
        assert f" {action.help} " in page


def test_a_new_key_works_at_once_is_kept_and_is_in_the_help():
    store = MemoryPreferences()
    game = ScreenHarness(EMPTY, store=store)
    rebind(game, "inventory")
    game.press("f5", "escape")
    assert store.kept["keys"] == {"inventory": ["f5", "i"]}
    assert "places filled" in ScreenHarness(EMPTY, store=store).press("f5")
    assert "F5     Inventory" in game.press("?")


def test_a_conflict_is_named_and_the_key_is_taken_only_when_pressed_again():
    game = ScreenHarness(EMPTY)
    rebind(game, "rest")
    assert 'In use for "Inventory"' in game.press("i")
    assert game.screen.keymap.action_for("i").name == "inventory"
    game.press("i")
    assert game.screen.keymap.action_for("i").name == "rest" and game.screen.keymap.keys["inventory"] == ()


def test_the_menu_of_keys_can_not_be_left_without_one():
    game = ScreenHarness(EMPTY)
    rebind(game, "rest")
    assert "no key for this menu" in game.press("=", "=")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"explor": ["e"]}, 'Did you mean "explore"'),
        ({"rest": ["e"], "explore": ["e"]}, 'both "rest" and "explore"'),
        ({"rest": ["escape"]}, "can't be bound"),
        ({"rest": ["Space"], "explore": [" "]}, '"Space" is given to both'),
        ({"rest": ["e"], "Rest": ["R"]}, "listed twice"),
        ({"rest": list("abcdefg")}, "at most 6"),
    ],
)
def test_a_bad_map_is_refused(changes, words):
    with pytest.raises(BadBinding, match=words):
        Keymap(ACTIONS, changes)


@pytest.mark.parametrize(
    ("before", "key", "notice"),
    [
        ([], ";", "; does nothing. ? lists the keys."),
        ([], "f7", "F7 does nothing. ? lists the keys."),
        ([], "O", "O does nothing. Is Caps Lock on?"),
        ([], "щ", "щ does nothing. Switch your keyboard to Latin letters."),
        ([], "ο", "ο does nothing. Switch your keyboard to Latin letters."),
        ([], "ctrl+z", "Ctrl+Z can't suspend the game here. S saves and quits."),
        (["i"], "ф", "ф does nothing. Switch your keyboard to Latin letters."),
        (["i"], "z", "z does nothing here. Esc closes this."),
        (["x"], "e", "e does nothing here. Esc closes this."),
        (["1"], "e", "e does nothing here. Esc closes this."),
        (["m"], "e", "e does nothing here. Esc closes this."),
        (["l"], "н", "н does nothing. Switch your keyboard to Latin letters."),
    ],
)
def test_a_key_that_does_nothing_says_so_until_the_next_and_takes_no_time(before, key, notice):
    game = ScreenHarness(EMPTY, size=(60, 20))
    game.press(*before)
    now = game.view.now
    game.press(key)
    assert game.lines[-1] == f" {notice}" and game.view.now == now
    assert notice not in game.press("escape")


def test_a_letter_of_any_alphabet_can_be_bound_and_typed():
    game = ScreenHarness(EMPTY, store=MemoryPreferences(keys={"inventory": ["ш"]}))
    assert "places filled" in game.press("ш")
    assert 'You say, "щи"' in game.press("escape", "'", "щ", "и", "enter")


def test_the_manual_lists_every_key():
    manual = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    for action in (action for action in ACTIONS if action.topic not in ("Steps", "Runs", "Abilities")):
        keys = " ".join(f"`{key_label(key)}`" for key in action.keys)
        assert f"| {keys} | {action.help} | `{action.name}` |" in manual
