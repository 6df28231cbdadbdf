"""Heroes whom release 0.1.0 left in the Keep, before there were lamps or a climb. Their saves are never renewed."""

import gzip

import pytest

from mud import Game
from tests.archive.renew import HERE


def keep_typing(game, hero, lines, is_done):
    """Type lines in turn until `is_done()`. Monsters are struck down, all but the King, who is left one blow."""
    for line in lines * 60:
        for monster in game.creatures():
            if monster.kind != "lightless_king":
                monster.apply("damage", amount=10_000)
            elif monster.hp > 10:
                monster.apply("damage", amount=monster.hp // 2)
        hero.apply("heal", percent=100)
        hero.do(line)
        if is_done():
            return
    pytest.fail("\n".join(hero.heard[-20:]))


def load(tmp_path, depth):
    save = tmp_path / "hero.db"
    save.write_bytes(gzip.decompress((HERE / "deep-1" / f"depth-{depth}.db.gz").read_bytes()))
    game = Game.load(save)
    return game, game.join("Old")


@pytest.mark.parametrize("depth", [11, 12])
def test_a_new_level_takes_no_health_from_a_hero_who_grew_faster(tmp_path, depth):
    _, hero = load(tmp_path, depth)
    before = hero.max_hp
    hero.apply("experience", amount=410)
    assert hero.level == 15 and hero.max_hp >= before


@pytest.mark.parametrize("depth", [11, 12])
def test_a_hero_in_the_keep_has_a_lamp_and_can_walk_to_the_end(tmp_path, depth):
    game, hero = load(tmp_path, depth)
    assert hero.depth == depth and "100%" in hero.do("lamp")
    if depth == 11:
        keep_typing(game, hero, ["explore", "down"], lambda: hero.depth == 12)
    keep_typing(game, hero, ["explore", "attack", "wait"], lambda: game.fixtures("stolen_daylight"))
    keep_typing(game, hero, ["use daylight"], lambda: hero.area == "last_climb")
    keep_typing(game, hero, ["explore", "use winch", "use first lamp"], lambda: "You have won" in "".join(hero.heard))
