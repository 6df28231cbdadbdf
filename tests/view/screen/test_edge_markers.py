"""The map has fewer lines than a hero can see, so it leans toward foes and points to whatever else it leaves out."""

import pytest

from mud.rules.space import change_tile
from tests.screen_harness import ScreenHarness, open_hall

MIDDLE = 15


def in_a_hall(size, **options):
    return ScreenHarness(open_hall(31, 31), size, **options)


def map_lines(game):
    box = game.screen.layout.map
    return [line[: box.width] for line in game.lines[: box.height]]


@pytest.mark.parametrize("size", [(60, 20), (80, 24)])
@pytest.mark.parametrize(("unicode", "up", "down"), [(True, "↑", "↓"), (False, "^", "v")])
def test_of_two_foes_at_opposite_ends_of_sight_one_is_drawn_and_one_pointed_to(size, unicode, up, down):
    game = in_a_hall(size, unicode=unicode)
    game.spawn("test_ogre", (MIDDLE, MIDDLE - 9))
    game.spawn("dummy", (MIDDLE, MIDDLE + 9))
    lines = map_lines(game)
    assert "O" in lines[0] and "d" in lines[-1]
    assert (f"{up}O" in lines[0]) != (f"{down}d" in lines[-1])


@pytest.mark.parametrize("size", [(60, 20), (80, 24)])
def test_an_item_and_stairs_in_sight_are_pointed_to_until_they_are_out_of_sight(size):
    game = in_a_hall(size)
    change_tile(game.zone, (MIDDLE, MIDDLE + 9), "stairs_down")
    game.spawn("test_tonic", (MIDDLE, MIDDLE - 9))
    assert "↑!" in map_lines(game)[0] and "↓>" in map_lines(game)[-1]
    game.press(*"llllll")
    assert not {"↑", "↓"} & set("".join(map_lines(game)))


def test_markers_cover_neither_one_another_nor_what_is_on_the_edge():
    game = in_a_hall((60, 20))
    game.spawn("test_ogre", (MIDDLE, MIDDLE + 6))
    game.spawn("test_tonic", (MIDDLE, MIDDLE - 6))
    game.spawn("dummy", (MIDDLE, MIDDLE - 7), (MIDDLE, MIDDLE - 8), (MIDDLE + 1, MIDDLE - 8))
    top = map_lines(game)[0]
    assert top.count("↑d") == 3 and top.index("!") == game.position_of((MIDDLE, MIDDLE - 6))[0]


def test_a_marker_stands_for_its_cell_under_the_mouse():
    game = in_a_hall((60, 20))
    game.spawn("test_tonic", (MIDDLE, MIDDLE - 9))
    assert game.screen.map_pane.cell_at(map_lines(game)[0].index("!"), 0) == (MIDDLE, MIDDLE - 9)


@pytest.mark.parametrize("way", [-1, 1])
def test_the_ground_round_the_hero_stays_in_the_window_however_far_off_a_foe_is(way):
    game = in_a_hall((60, 20), kind="watcher")
    game.spawn("dummy", (MIDDLE, MIDDLE + 12 * way))
    lines = map_lines(game)
    assert any("@" in line for line in lines[2:-2])
    assert "↑d" in lines[0] or "↓d" in lines[-1]


def test_a_large_window_needs_no_markers():
    game = in_a_hall((160, 48))
    game.spawn("dummy", (MIDDLE, MIDDLE - 9), (MIDDLE, MIDDLE + 9))
    text = "".join(map_lines(game))
    assert text.count("d") == 2 and not {"↑", "↓"} & set(text)
