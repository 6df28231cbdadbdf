"""Tests of this game. Run them with pytest."""

from pathlib import Path

from mud import Game

PACK = Path(__file__).parent


def test_the_stairs_lead_from_the_yard_to_the_cellars() -> None:
    hero = Game(seed=1, packs=[PACK]).join("Ada")
    assert hero.area == "yard"
    hero.do("down")
    assert hero.area == "cellars"


def test_the_loft_opens_only_to_its_key() -> None:
    hero = Game(seed=1, packs=[PACK]).join("Ada")
    assert "You need the loft key" in hero.do("enter loft")
    hero.give("loft_key")
    hero.do("enter loft")
    assert hero.area == "loft"
