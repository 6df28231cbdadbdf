"""Tests of this pack. Run them with pytest."""

from pathlib import Path

from mud import Game

PACK = Path(__file__).parent
ROOM = """
    #######
    #..m..#
    #.....#
    #..@..#
    #######
"""


def test_the_moth_covers_a_hero_in_soot() -> None:
    game = Game.from_map(ROOM, legend={"m": "soot_moth"}, seed=1, packs=[PACK], strict=True)
    hero = game.join("Ada")
    told = hero.do("wait") + hero.do("wait")
    assert "cloud of soot" in told
    assert "sooty" in hero.statuses
