"""Menus in the smallest window, where a live game leaves them only the room beside the panel."""

import re

import pytest

from mud.view.knowledge.character import skill_tree
from tests.screen_harness import HALL, ScreenHarness

CLASSES = ["warden", "lamplighter", "cutpurse", "yardmaster"]


def framed_lines(game):
    return [match[1] for line in game.lines if (match := re.search(r"│ (.*) │", line))]


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize("live", [False, True])
def test_each_skill_has_one_line_with_its_whole_name_and_its_rank(kind, live):
    game = ScreenHarness(HALL, (60, 20), kind=kind, live=live)
    game.press("s")
    nodes = list(skill_tree(game.view))
    assert len(nodes) > 5
    for node in nodes:
        [line] = [line for line in framed_lines(game) if line.startswith("▸")]
        assert re.fullmatch(rf"▸. {'  ' * node.indent}{node.skill.name} .*0/{node.skill.ranks} ", line)
        game.press("down")


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize("live", [False, True])
def test_details_are_whole_or_show_where_they_are_cut(kind, live):
    game = ScreenHarness(HALL, (60, 20), kind=kind, live=live)
    game.press("s")
    for choice in game.screen.menu.menu.choices:
        text = " ".join(" ".join(framed_lines(game)).split())
        assert text.endswith((choice.refusal, ".."))
        game.press("down")


@pytest.mark.parametrize(("picture", "covered"), [("", True), (HALL, False)])
def test_in_live_time_a_menu_covers_the_panel_only_where_the_hero_is_safe(picture, covered):
    game = ScreenHarness(picture, (60, 20), kind="cutpurse", live=True)
    assert ("Health" not in game.press("s")) == covered
