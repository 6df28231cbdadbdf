from pathlib import Path

import pytest

from mud import CommandError, Game, assert_recording

CONTENT = {"packs": [Path(__file__).parent / "pack"], "plugins": ["fuses"]}


@pytest.fixture
def game():
    game = Game.from_map("#@b..#", {"b": "powder_beetle"}, strict=True, **CONTENT)
    game.creatures()[0].apply("damage", amount=1)
    return game


def wait(hero, turns):
    return "\n".join(hero.do("wait") for _ in range(turns))


def test_a_hurt_beetle_goes_off(game):
    assert "goes off!" in wait(game.join("Ada"), 4)
    assert game.creatures() == []


def test_a_snuffed_one_does_not(game):
    hero = game.join("Ada")
    assert "You pinch out" in hero.do("snuff")
    assert "goes off!" not in wait(hero, 4)
    with pytest.raises(CommandError, match="No fuse is burning"):
        hero.do("snuff")


def test_examine_tells_of_the_fuse(game):
    hero = game.join("Ada")
    assert "Its fuse is burning." in hero.do("examine beetle")
    hero.do("snuff")
    assert "It has a fuse." in hero.do("examine beetle")


def test_packs_can_ask_whether_a_fuse_is_lit(game):
    hero, [beetle] = game.join("Ada"), game.creatures()
    beetle.apply("heal", amount=1, when=[{"is": "fuse_lit", "unless": True}])
    assert beetle.hp == 29
    hero.do("snuff")
    beetle.apply("heal", amount=1, when=[{"is": "fuse_lit", "unless": True}])
    assert beetle.hp == 30


def test_a_burning_fuse_is_saved_and_recorded(game, tmp_path):
    game.save(tmp_path / "lit.db")
    loaded = Game.load(tmp_path / "lit.db", **CONTENT)
    assert "goes off!" in wait(loaded.join("Ada"), 4)
    loaded.record(tmp_path / "bang.rec")
    assert_recording(tmp_path / "bang.rec", **CONTENT)
