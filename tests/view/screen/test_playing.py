from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.host.frontends.screen import ScreenFrontend
from mud.rules.abilities.caster import grant_ability
from mud.rules.abilities.casting import Cast
from mud.rules.activities.caution import LOW_HEALTH
from mud.rules.combat.health import Health, wound
from mud.rules.progression.endings import Ending
from mud.rules.reports import Participant, Report
from mud.rules.sides import Maker
from mud.rules.states.machines import StateCue
from mud.rules.turns import perform
from mud.view.display.cells import CHAR_MASK, REVERSE, cell_colours
from mud.view.display.colours import nearest_of_256
from mud.view.display.columns import text_width
from mud.view.messages import Message
from mud.view.screen.actions import ACTIONS
from mud.view.screen.drawing.theme import Display
from mud.view.screen.panes.gauges import gauge
from tests.screen_harness import EMPTY, MemoryPreferences, ScreenHarness
from tests.stage import zone_behind

CORRIDOR = "#" * 200 + "\n#@" + "." * 197 + "#\n" + "#" * 200


def slam(game):
    perform(zone_behind(game.view), game.view.foes[0].id, Cast("test_slam", game.view.cell))


@pytest.mark.parametrize(
    ("keys", "cell"),
    [("h left", (1, 2)), ("j down", (2, 3)), ("k up", (2, 1)), ("u pageup", (3, 1)), ("b end", (1, 3))],
)
def test_letters_arrows_and_the_numpad_move(keys, cell):
    for key in keys.split():
        game = ScreenHarness(EMPTY)
        game.press(key)
        assert game.view.cell == cell
        assert game.drawn(cell) & CHAR_MASK == ord("@")


def test_light_falls_off_and_memory_is_cold():
    game = ScreenHarness(CORRIDOR)
    game.press(*"l" * 14)
    near, far, remembered = (cell_colours(game.drawn((x, 1)))[1] for x in (14, 8, 3))
    assert near[0] > far[0] > remembered[0]
    assert near[0] > near[2] and remembered[2] > remembered[0]
    assert game.drawn((30, 1)) & CHAR_MASK == ord(" ")


def test_the_camera_moves_in_jumps_and_keeps_the_hero_in_sight():
    game, corners = ScreenHarness(CORRIDOR), set()
    for _ in range(100):
        game.press("l")
        corners.add(game.screen.map_pane.top_left)
        assert game.drawn(game.view.cell) & CHAR_MASK == ord("@")
    assert 1 < len(corners) < 8


def test_keys_typed_ahead_mean_what_they_would_have_meant():
    keys = ["l", "i", "a", "d", "j", "1", "enter", "2"]
    slow, fast = ScreenHarness(), ScreenHarness()
    slow.press(*keys)
    for key in keys:
        fast.frontend.key(key)
    fast.settle()
    assert "singed" in slow.text
    assert (fast.host.sim.hash, fast.text) == (slow.host.sim.hash, slow.text)


def test_falling_low_discards_keys_typed_ahead():
    game = ScreenHarness()
    zone, hero = zone_behind(game.view), game.view.hero
    zone.set(hero, Health(10 * LOW_HEALTH + 10, 1000, 1000))
    slam(game)
    for key in "." * 6 + "hhh":
        game.frontend.key(key)
    game.settle()
    assert "LOW HEALTH" in game.text
    assert game.view.cell == (2, 2)


def test_escape_stops_a_long_walk():
    game = ScreenHarness(CORRIDOR)
    game.frontend.key("o")
    game.host.run_until_idle(3)
    game.press("escape")
    assert 1 < game.view.cell[0] < 100 and not game.view.occupied


@pytest.mark.parametrize(("answer", "cell"), [("y", (3, 2)), ("n", (2, 2)), ("escape", (2, 2)), ("l", (2, 2))])
def test_a_hazard_asks_first(answer, cell):
    game = ScreenHarness(EMPTY)
    assert "You would be scorched. Go ahead?" in game.press("l")
    game.press(answer)
    assert game.view.cell == cell


def test_holding_northwest_does_not_answer_yes():
    game = ScreenHarness(EMPTY)
    game.press(*"yyy")
    assert game.view.cell == (2, 2)
    game.press("Y")
    assert game.view.cell == (1, 1)


def test_aiming_starts_on_the_nearest_foe_and_tab_goes_on():
    game = ScreenHarness("#########\n#@..d...#\n#.O.....#\n#########")
    game.press("1")
    assert game.screen.mode.cell == (2, 2)
    game.press("tab")
    assert [chr(game.drawn((x, 1)) & CHAR_MASK) for x in (2, 3, 4)] == ["*", "*", "d"]
    game.press("1")
    assert [[each.status.name for each in foe.statuses] for foe in game.view.foes] == [[], ["singed"]]


def test_a_bad_aim_says_why_and_costs_nothing():
    game = ScreenHarness()
    now = game.view.now
    assert "Something is in the way." in game.press("1", "l", "l", "l", "enter")
    assert game.screen.mode and game.view.now == now


def test_a_choice_is_checked_again_when_its_turn_comes():
    game = ScreenHarness(live=True)
    game.press("l", "i", "a")
    choice, menu = game.screen.menu.menu.choices[0], game.screen.menu
    game.frontend.player.type("drop tonic")
    game.settle()
    assert game.screen.menu is not menu
    assert menu._recheck(choice, game.view) == [Message("That is no longer on offer.", "faint")]


@pytest.mark.parametrize("key", "i?=psm")
def test_in_live_time_a_menu_leaves_health_and_warnings_in_sight(key):
    game = ScreenHarness(live=True)
    game.press(key)
    slam(game)
    game.settle()
    game.frontend.tell([Message("Look out!", "warning")])
    assert all(words in game.text for words in ("40/40", "Look out!"))
    assert "MOVE! Slam" in game.text


def test_chat_never_eats_a_half_typed_line():
    game = ScreenHarness()
    game.press("'", *"half")
    game.frontend.tell([Message(f"Bo says, {n}", "speech") for n in range(30)])
    game.frontend.player.type("skills")
    assert game.lines[-1] == " > say half" and game.frontend.frame().cursor == (11, 23)
    game.press(*" done", "enter", "escape")
    assert 'You say, "half done"' in game.text


def test_the_command_line_edits_and_recalls():
    game = ScreenHarness()
    game.press("enter", *"were", "left", "left", "left", "h", "end", "!", "backspace", "enter")
    assert "You are at 2,2" in game.text
    game.press("enter", "up")
    assert game.lines[-1] == " > where"


def test_a_paste_is_never_taken_for_keys():
    game = ScreenHarness(EMPTY)
    game.frontend.paste("jjj\x1b[31m\nS")
    assert (game.view.cell, game.lines[-1], game.farewells) == ((2, 2), " > jjj S", [])


def test_a_long_answer_gets_a_page_that_the_next_key_puts_away():
    game = ScreenHarness(EMPTY)
    game.type("help")
    assert game.screen.menu
    game.press("j")
    assert not game.screen.menu and game.view.cell == (2, 3)


def test_the_log_folds_repeats_and_keeps_a_history():
    game = ScreenHarness(EMPTY)
    game.frontend.tell([Message(f"Line {n}.") for n in range(40)])
    assert "more: p" in game.text and "Line 30." not in game.text
    assert "(x3)" in game.press(*"kkkk")
    assert "Line 30." in game.press("p")
    assert "Line 0." in game.press("home")


@pytest.mark.parametrize("name", ["小龍女の冒険者たちの長い名前です", "Zoe\u0308\u0323 A\u030a"])
def test_wide_and_combining_characters_keep_the_layout(name):
    game = ScreenHarness(name=name)
    plain = ScreenHarness().type("say x")
    game.type(f"say {name * 5}")
    panel = [line for line in game.lines if "40/40" in line or "9/9" in line]
    assert panel == [line for line in plain.split("\n") if "40/40" in line or "9/9" in line]
    assert max(map(text_width, game.lines)) <= 80 and name[:3] in game.lines[0]


def test_too_small_a_window_says_so_and_a_resize_redraws():
    game = ScreenHarness()
    before = game.text
    game.frontend.resize(40, 10)
    assert "too small" in game.text
    game.frontend.resize(80, 24)
    assert game.text == before


def test_with_no_colour_the_cursor_and_the_marked_cells_still_show():
    game = ScreenHarness(colours="none")
    slam(game)
    game.press(".", "x")
    assert game.drawn((1, 1)) & CHAR_MASK == ord("×")
    assert all(game.drawn(cell) & REVERSE for cell in (game.view.cell, game.view.foes[0].cell))


def test_a_bolt_is_animated_after_the_game_has_moved_on():
    game = ScreenHarness()
    for key in ("1", "enter"):
        game.frontend.key(key)
    game.settle()
    assert game.frontend.player.idle
    during = game.frontend.frame(0.0).cells.copy()
    assert game.frontend.animating
    game.frontend.frame(5.0)
    assert (game.frontend.frame(5.1).cells != during).any() and not game.frontend.animating


@pytest.mark.parametrize(("animation", "cells"), [("gather", 5), ("reel", 4), ("blur", 1)])
def test_a_state_is_animated_as_its_cue_says(animation, cells):
    game = ScreenHarness("#######\n#.....#\n#..O..#\n#@....#\n#######")
    ogre, view = game.view.foes[0], game.view
    figures = {"actor": Participant("ogre", False, False, ogre.cell)}
    game.frontend.witness([Report("ada", view.hero, StateCue(ogre.id, "any", animation, "", ""), figures)])
    lit = {mark.cell for moment in range(100) for mark in game.screen.animation.tints(view, moment / 100)}
    assert len(lit) == cells and not game.frontend.animating


def test_the_bell_rings_at_a_wind_up_only_for_those_who_ask():
    for asks in (False, True):
        game, rings = ScreenHarness(), []
        game.type("bell on" if asks else "bell off")
        game.frontend.player.ring_bell = partial(rings.append, "ring")
        slam(game)
        assert "MOVE!" in game.press(".")
        assert rings == (["ring"] if asks else [])


def test_the_dead_are_not_told_to_move():
    game = ScreenHarness()
    slam(game)
    assert "MOVE!" in game.press(".")
    wound(zone_behind(game.view), game.view.hero, 100, Maker())
    assert "MOVE!" not in game.press(".", "escape") and game.view.wind_ups


def test_a_hint_is_shown_once():
    store = MemoryPreferences()
    assert "Tab fights" in ScreenHarness(store=store).text
    assert "Tab fights" not in ScreenHarness(store=store).text


def test_death_shows_the_ending():
    game = ScreenHarness()
    zone_behind(game.view).set(game.view.hero, Health(1, 40, 40))
    slam(game)
    assert "Your light is out" in game.press(*"." * 8)
    game.press("enter")
    assert game.farewells


def test_a_winner_who_plays_on_sees_the_ending_once_the_fight_is_done():
    game = ScreenHarness()
    won = Ending("Ada", "adept", 9, "won", "brought down the ogre", "the hall", 12, 900, 9000)
    zone_behind(game.view).set(game.view.hero, won)
    assert "brought down" not in game.press(".")
    wound(zone_behind(game.view), game.view.foes[0].id, 100, Maker())
    assert "Ada the adept brought down the ogre" in game.press(".") and game.text.count("♦") == 5
    assert "over" not in game.press("enter") and not game.screen.mode and not game.farewells
    again = ScreenFrontend(lambda: None, game.farewells.append, game.screen.display)
    again.player = game.frontend.player
    again.draw()
    assert not again.screen.mode


@pytest.mark.parametrize(("name", "shown"), [("The Lightless King", "King"), ("Gloam knight", "Gloam knight")])
def test_a_name_too_long_for_its_bar_keeps_its_last_words(name, shown):
    bar = "".join(text for text, _ in gauge(name, "80/80", 1, (0, 0, 0), 20, Display()))
    assert bar.removesuffix("80/80 ").strip() == shown


KEYS = [key for action in ACTIONS for key in action.keys] + ["escape", "enter", "tab", "backspace", "é", "龍"] * 4


@settings(max_examples=25, deadline=None)
@given(
    st.lists(st.sampled_from(KEYS), min_size=20, max_size=40), st.integers(1, 130), st.integers(1, 50), st.booleans()
)
def test_any_keys_at_any_size_give_the_frame_that_a_fresh_screen_would(keys, width, height, live):
    game = ScreenHarness(size=(width, height), live=live)
    game.press(*keys)
    game.press(*["escape"] * 8)
    kept, box = game.frontend.frame().cells.copy(), game.screen.layout.panel
    game.frontend.resize(width, height)
    assert (game.frontend.frame().cells == kept)[box.slices].all()
    assert (game.frontend.frame().cells == kept)[game.screen.layout.log.y :].all()


def test_a_short_window_leans_toward_a_foe_at_the_edge_of_sight():
    rows = ["#.#"] * 60
    rows[30], rows[39] = "#@#", "#d#"
    game = ScreenHarness("\n".join(rows))
    assert game.screen.layout.map.contains(*game.position_of((1, 39))) and game.screen.layout.map.contains(
        *game.position_of((1, 30))
    )


def test_with_256_colours_lit_ground_is_never_the_red_of_a_blow():
    game = ScreenHarness(CORRIDOR, colours="256")
    backgrounds = {nearest_of_256(cell_colours(game.drawn((x, y)))[1]) for x in range(10) for y in range(3)}
    assert len(backgrounds) > 2 and min(backgrounds) >= 232


def test_a_long_word_can_not_start_a_line_of_the_log():
    game = ScreenHarness(EMPTY)
    game.type("say " + "a" * 150)
    assert [line[:3] for line in game.lines if "aaa" in line] == ["   "] * 3


@pytest.mark.parametrize(("row", "aims"), [("#.@d#", False), ("#d@d#", True)])
def test_a_close_ability_asks_for_an_aim_only_when_there_is_a_choice(row, aims):
    game = ScreenHarness(f"#####\n{row}\n#####")
    grant_ability(zone_behind(game.view), game.view.hero, "test_jab")
    game.press(".", "3")
    assert (bool(game.screen.mode), "singed" in game.text) == (aims, not aims)


def test_an_aim_out_of_reach_says_how_far():
    assert "Too far: 8, and it reaches 6." in ScreenHarness("###########\n#@.......d#\n###########").press("1")


@pytest.mark.parametrize("key", ["escape", "1", "x", "m", "i"])
def test_a_click_off_the_floor_takes_no_time(key):
    game = ScreenHarness()
    now = game.view.now
    for spot in ((0, 0), (55, 16), (79, 23), (0, 16)):
        game.press("escape", "escape", key)
        game.frontend.queue_input(partial(game.screen.on_click, *spot, False))
        game.settle()
    assert game.view.now == now


def test_a_long_page_says_at_once_that_it_scrolls():
    assert "scroll" in ScreenHarness(size=(60, 20)).press("?").splitlines()[-1]
