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
from mud.view.display.canvas import CHAR_MASK, REVERSE, cell_colours
from mud.view.display.colours import nearest_of_256
from mud.view.messages import Message
from mud.view.screen.actions import ACTIONS
from mud.view.screen.drawing.text import text_width
from mud.view.screen.drawing.theme import Display
from mud.view.screen.panes.gauges import gauge
from tests.screen_harness import EMPTY, MemoryPreferences, ScreenHarness

CORRIDOR = "#" * 200 + "\n#@" + "." * 197 + "#\n" + "#" * 200


def slam(desk):
    perform(desk.view.zone, desk.view.foes[0].id, Cast("test_slam", desk.view.cell))


@pytest.mark.parametrize(
    ("keys", "cell"),
    [("h left", (1, 2)), ("j down", (2, 3)), ("k up", (2, 1)), ("u pageup", (3, 1)), ("b end", (1, 3))],
)
def test_letters_arrows_and_the_numpad_move(keys, cell):
    for key in keys.split():
        desk = ScreenHarness(EMPTY)
        desk.press(key)
        assert desk.view.cell == cell
        assert desk.drawn(cell) & CHAR_MASK == ord("@")


def test_light_falls_off_and_memory_is_cold():
    desk = ScreenHarness(CORRIDOR)
    desk.press(*"l" * 14)
    near, far, remembered = (cell_colours(desk.drawn((x, 1)))[1] for x in (14, 8, 3))
    assert near[0] > far[0] > remembered[0]
    assert near[0] > near[2] and remembered[2] > remembered[0]
    assert desk.drawn((30, 1)) & CHAR_MASK == ord(" ")


def test_the_camera_moves_in_jumps_and_keeps_the_hero_in_sight():
    desk, corners = ScreenHarness(CORRIDOR), set()
    for _ in range(100):
        desk.press("l")
        corners.add(desk.screen.map_pane.top_left)
        assert desk.drawn(desk.view.cell) & CHAR_MASK == ord("@")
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
    desk = ScreenHarness()
    zone, hero = desk.view.zone, desk.view.hero
    zone.set(hero, Health(10 * LOW_HEALTH + 10, 1000, 1000))
    slam(desk)
    for key in "." * 6 + "hhh":
        desk.frontend.key(key)
    desk.settle()
    assert "LOW HEALTH" in desk.text
    assert desk.view.cell == (2, 2)


def test_escape_stops_a_long_walk():
    desk = ScreenHarness(CORRIDOR)
    desk.frontend.key("o")
    desk.host.run_until_idle(3)
    desk.press("escape")
    assert 1 < desk.view.cell[0] < 100 and not desk.view.occupied


@pytest.mark.parametrize(("answer", "cell"), [("y", (3, 2)), ("n", (2, 2)), ("escape", (2, 2)), ("l", (2, 2))])
def test_a_hazard_asks_first(answer, cell):
    desk = ScreenHarness(EMPTY)
    assert "You would be scorched. Go ahead?" in desk.press("l")
    desk.press(answer)
    assert desk.view.cell == cell


def test_holding_northwest_does_not_answer_yes():
    desk = ScreenHarness(EMPTY)
    desk.press(*"yyy")
    assert desk.view.cell == (2, 2)
    desk.press("Y")
    assert desk.view.cell == (1, 1)


def test_aiming_starts_on_the_nearest_foe_and_tab_goes_on():
    desk = ScreenHarness("#########\n#@..d...#\n#.O.....#\n#########")
    desk.press("1")
    assert desk.screen.mode.cell == (2, 2)
    desk.press("tab")
    assert [chr(desk.drawn((x, 1)) & CHAR_MASK) for x in (2, 3, 4)] == ["*", "*", "d"]
    desk.press("1")
    assert [[each.status.name for each in foe.statuses] for foe in desk.view.foes] == [[], ["singed"]]


def test_a_bad_aim_says_why_and_costs_nothing():
    desk = ScreenHarness()
    now = desk.view.now
    assert "Something is in the way." in desk.press("1", "l", "l", "l", "enter")
    assert desk.screen.mode and desk.view.now == now


def test_a_choice_is_checked_again_when_its_turn_comes():
    desk = ScreenHarness(live=True)
    desk.press("l", "i", "a")
    choice, menu = desk.screen.menu.menu.choices[0], desk.screen.menu
    desk.frontend.player.type("drop tonic")
    desk.settle()
    assert desk.screen.menu is not menu
    assert menu._again(choice, desk.view) == [Message("That is no longer on offer.", "faint")]


@pytest.mark.parametrize("key", "i?=psm")
def test_in_live_time_a_menu_leaves_health_and_warnings_in_sight(key):
    desk = ScreenHarness(live=True)
    desk.press(key)
    slam(desk)
    desk.settle()
    desk.frontend.tell([Message("Look out!", "warning")])
    assert all(words in desk.text for words in ("40/40", "Look out!"))
    assert "MOVE! Slam" in desk.text


def test_chat_never_eats_a_half_typed_line():
    desk = ScreenHarness()
    desk.press("'", *"half")
    desk.frontend.tell([Message(f"Bo says, {n}", "speech") for n in range(30)])
    desk.frontend.player.type("skills")
    assert desk.lines[-1] == " > say half" and desk.frontend.frame().cursor == (11, 23)
    desk.press(*" done", "enter", "escape")
    assert 'You say, "half done"' in desk.text


def test_the_command_line_edits_and_recalls():
    desk = ScreenHarness()
    desk.press("enter", *"were", "left", "left", "left", "h", "end", "!", "backspace", "enter")
    assert "You are at 2,2" in desk.text
    desk.press("enter", "up")
    assert desk.lines[-1] == " > where"


def test_a_paste_is_never_taken_for_keys():
    desk = ScreenHarness(EMPTY)
    desk.frontend.paste("jjj\x1b[31m\nS")
    assert (desk.view.cell, desk.lines[-1], desk.farewells) == ((2, 2), " > jjj S", [])


def test_a_long_answer_gets_a_page_that_the_next_key_puts_away():
    desk = ScreenHarness(EMPTY)
    desk.type("help")
    assert desk.screen.menu
    desk.press("j")
    assert not desk.screen.menu and desk.view.cell == (2, 3)


def test_the_log_folds_repeats_and_keeps_a_history():
    desk = ScreenHarness(EMPTY)
    desk.frontend.tell([Message(f"Line {n}.") for n in range(40)])
    assert "more: p" in desk.text and "Line 30." not in desk.text
    assert "(x3)" in desk.press(*"kkkk")
    assert "Line 30." in desk.press("p")
    assert "Line 0." in desk.press("home")


@pytest.mark.parametrize("name", ["小龍女の冒険者たちの長い名前です", "Zoe\u0308\u0323 A\u030a"])
def test_wide_and_combining_characters_keep_the_layout(name):
    desk = ScreenHarness(name=name)
    plain = ScreenHarness().type("say x")
    desk.type(f"say {name * 5}")
    panel = [line for line in desk.lines if "40/40" in line or "9/9" in line]
    assert panel == [line for line in plain.split("\n") if "40/40" in line or "9/9" in line]
    assert max(map(text_width, desk.lines)) <= 80 and name[:3] in desk.lines[0]


def test_too_small_a_window_says_so_and_a_resize_redraws():
    desk = ScreenHarness()
    before = desk.text
    desk.frontend.resize(40, 10)
    assert "too small" in desk.text
    desk.frontend.resize(80, 24)
    assert desk.text == before


def test_with_no_colour_the_cursor_and_the_marked_cells_still_show():
    desk = ScreenHarness(colours="none")
    slam(desk)
    desk.press(".", "x")
    assert desk.drawn((1, 1)) & CHAR_MASK == ord("!")
    assert all(desk.drawn(cell) & REVERSE for cell in (desk.view.cell, desk.view.foes[0].cell))


def test_a_bolt_is_animated_after_the_game_has_moved_on():
    desk = ScreenHarness()
    for key in ("1", "enter"):
        desk.frontend.key(key)
    desk.settle()
    assert desk.frontend.player.idle
    during = desk.frontend.frame(0.0).cells.copy()
    assert desk.frontend.animating
    desk.frontend.frame(5.0)
    assert (desk.frontend.frame(5.1).cells != during).any() and not desk.frontend.animating


@pytest.mark.parametrize(("animation", "cells"), [("gather", 5), ("reel", 4), ("blur", 1)])
def test_a_state_is_animated_as_its_cue_says(animation, cells):
    desk = ScreenHarness("#######\n#.....#\n#..O..#\n#@....#\n#######")
    ogre, view = desk.view.foes[0], desk.view
    figures = {"actor": Participant("ogre", False, False, ogre.cell)}
    desk.frontend.witness([Report("ada", view.hero, StateCue(ogre.id, "any", animation, "", ""), figures)])
    lit = {mark.cell for moment in range(100) for mark in desk.screen.animation.tints(view, moment / 100)}
    assert len(lit) == cells and not desk.frontend.animating


def test_the_bell_rings_at_a_wind_up_only_for_those_who_ask():
    for asks in (False, True):
        desk, rings = ScreenHarness(), []
        desk.type("bell on" if asks else "bell off")
        desk.frontend.player.ring_bell = partial(rings.append, "ring")
        slam(desk)
        assert "MOVE!" in desk.press(".")
        assert rings == ["ring"] * asks


def test_the_dead_are_not_told_to_move():
    desk = ScreenHarness()
    slam(desk)
    assert "MOVE!" in desk.press(".")
    wound(desk.view.zone, desk.view.hero, 100, Maker())
    assert "MOVE!" not in desk.press(".", "escape") and desk.view.wind_ups


def test_a_hint_is_shown_once():
    shelf = MemoryPreferences()
    assert "Tab fights" in ScreenHarness(shelf=shelf).text
    assert "Tab fights" not in ScreenHarness(shelf=shelf).text


def test_death_shows_the_ending():
    desk = ScreenHarness()
    desk.view.zone.set(desk.view.hero, Health(1, 40, 40))
    slam(desk)
    assert "Your light is out" in desk.press(*"." * 8)
    desk.press("enter")
    assert desk.farewells


def test_a_winner_who_plays_on_sees_the_ending_once_the_fight_is_done():
    desk = ScreenHarness()
    won = Ending("Ada", "adept", 9, "won", "brought down the ogre", "the hall", 12, 900, 9000)
    desk.view.zone.set(desk.view.hero, won)
    assert "brought down" not in desk.press(".")
    wound(desk.view.zone, desk.view.foes[0].id, 100, Maker())
    assert "Ada the adept brought down the ogre" in desk.press(".") and desk.text.count("♦") == 5
    assert "over" not in desk.press("enter") and not desk.screen.mode and not desk.farewells
    again = ScreenFrontend(lambda: None, desk.farewells.append, desk.screen.display)
    again.player = desk.frontend.player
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
    desk = ScreenHarness(size=(width, height), live=live)
    desk.press(*keys)
    desk.press(*["escape"] * 8)
    kept, box = desk.frontend.frame().cells.copy(), desk.screen.layout.panel
    desk.frontend.resize(width, height)
    assert (desk.frontend.frame().cells == kept)[box.slices].all()
    assert (desk.frontend.frame().cells == kept)[desk.screen.layout.log.y :].all()


def test_a_short_window_leans_toward_a_foe_at_the_edge_of_sight():
    rows = ["#.#"] * 60
    rows[30], rows[39] = "#@#", "#d#"
    desk = ScreenHarness("\n".join(rows))
    assert desk.screen.layout.map.contains(*desk.spot((1, 39))) and desk.screen.layout.map.contains(*desk.spot((1, 30)))


def test_with_256_colours_lit_ground_is_never_the_red_of_a_blow():
    desk = ScreenHarness(CORRIDOR, colours="256")
    papers = {nearest_of_256(cell_colours(desk.drawn((x, y)))[1]) for x in range(10) for y in range(3)}
    assert len(papers) > 2 and min(papers) >= 232


def test_a_long_word_can_not_start_a_line_of_the_log():
    desk = ScreenHarness(EMPTY)
    desk.type("say " + "a" * 150)
    assert [line[:3] for line in desk.lines if "aaa" in line] == ["   "] * 3


@pytest.mark.parametrize(("row", "aims"), [("#.@d#", False), ("#d@d#", True)])
def test_a_close_ability_asks_for_an_aim_only_when_there_is_a_choice(row, aims):
    desk = ScreenHarness(f"#####\n{row}\n#####")
    grant_ability(desk.view.zone, desk.view.hero, "test_jab")
    desk.press(".", "3")
    assert (bool(desk.screen.mode), "singed" in desk.text) == (aims, not aims)


def test_an_aim_out_of_reach_says_how_far():
    assert "Too far: 8, and it reaches 6." in ScreenHarness("###########\n#@.......d#\n###########").press("1")


@pytest.mark.parametrize("key", ["escape", "1", "x", "m", "i"])
def test_a_click_off_the_floor_takes_no_time(key):
    desk = ScreenHarness()
    now = desk.view.now
    for spot in ((0, 0), (55, 16), (79, 23), (0, 16)):
        desk.press("escape", "escape", key)
        desk.frontend.queue_input(partial(desk.screen.on_click, *spot, False))
        desk.settle()
    assert desk.view.now == now


def test_a_long_page_says_at_once_that_it_scrolls():
    assert "scroll" in ScreenHarness(size=(60, 20)).press("?").splitlines()[-1]
