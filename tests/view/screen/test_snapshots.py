"""Each main screen, as text. Run with UPDATE_SNAPSHOTS=1 to write them afresh, and read the difference."""

import os
import re
from pathlib import Path

import pytest

from mud.rules.abilities.casting import Cast
from mud.rules.turns import perform
from tests.screen_harness import ScreenHarness
from tests.stage import zone_behind

BALANCE = re.compile(r"(?<=Level 1).*/\d+|(?<=Vigour) +\d+")  # These figures belong to the game's tuning.
SCENES = {
    "map": [],
    "aiming": ["1"],
    "after_casting": ["2", "1", "enter"],
    "examining": ["x"],
    "inventory": ["l", "i"],
    "abilities": ["a"],
    "character": ["@"],
    "floor": ["m"],
    "help": ["?"],
    "keys": ["="],
    "question": ["j", "j"],
    "typing": ["'", *"hello"],
}


def check(name, text):
    text = BALANCE.sub(lambda figures: " " * len(figures[0]), text)
    path = Path(__file__).parent / "snapshots" / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text + "\n", encoding="utf-8")
    assert text + "\n" == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("scene", SCENES)
def test_at_80_by_24(scene):
    check(scene, ScreenHarness().press(*SCENES[scene]))


def test_a_large_window_gives_more_room():
    check("large", ScreenHarness(size=(160, 48)).press("l", "1"))


def test_a_blow_on_its_way_with_no_colour_and_no_unicode():
    game = ScreenHarness(colours="none", unicode=False)
    perform(zone_behind(game.view), game.view.foes[0].id, Cast("test_slam", game.view.cell))
    check("plain_blow", game.press("."))


@pytest.mark.parametrize("scene", SCENES)
def test_ascii_terminals_get_only_ascii(scene):
    assert ScreenHarness(unicode=False).press(*SCENES[scene]).isascii()
