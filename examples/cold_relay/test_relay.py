"""Tests of this game. Run them with pytest."""

from pathlib import Path

from mud import Game

PACK = Path(__file__).parent


def test_the_core_opens_only_to_the_pass() -> None:
    game = Game(seed=1, packs=[PACK])
    hero = game.join("Ada", area="core")
    hero.do("up")
    assert "It wants a core pass" in hero.do("down")
    hero.give("core_pass")
    hero.do("down")
    assert hero.area == "core"


def test_the_breaker_wins_once_the_assembler_is_down() -> None:
    game = Game(seed=1, packs=[PACK])
    hero = game.join("Ada", area="core", position=(14, 2))
    assert "holding it shut" in hero.do("use breaker")
    [assembler] = game.creatures("assembler")
    assembler.apply("damage", amount=assembler.hp - 1, type="fire")
    while assembler.alive:
        hero.do("attack assembler")
    assert "Relay Nine is transmitting" in hero.do("use breaker")
