from pathlib import Path

from mud import Game

PACK = Path(__file__).parent
ROOM = """
    #######
    #..l..#
    #.....#
    #..@..#
    #.....#
    #######
"""


def test_the_licker_warns_before_it_parches():
    game = Game.from_map(ROOM, {"l": "salt_licker"}, packs=[PACK], strict=True)
    hero = game.join("Ada")
    assert any("dry breath" in hero.do("wait") for _ in range(3))
    assert hero.statuses == []
    for _ in range(3):
        hero.do("wait")
    assert hero.statuses == ["parched"]


def test_smelling_salts_cure_it():
    hero = Game.from_map("@.", packs=[PACK], strict=True).join("Ada", items=["smelling_salts"])
    hero.add_status("parched")
    hero.do("use salts")
    assert hero.statuses == []
    assert "smelling_salts" not in hero.items
