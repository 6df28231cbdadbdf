"""A Game with a server's rules."""

import pytest

from mud import Game, MudError, assert_recording
from mud.plugin import LOGIN

each_pace = pytest.mark.parametrize("realtime", [False, True])


def party(**options):
    game = Game(seed=1, server=True, strict=True, **options)
    ada, bo = game.join("Ada"), game.join("Bo")
    ada.do("invite Bo")
    bo.do("join Ada")
    return game, ada, bo


def test_a_servers_commands_are_only_in_a_server_game():
    assert 'There is no command "delve"' in Game().join("Ada").do("delve")


@each_pace
def test_a_party_shares_a_delve_that_is_the_same_in_every_run(realtime, tmp_path):
    hashes = set()
    for _ in range(2):
        game, ada, bo = party(realtime=realtime)
        ada.do("delve")
        bo.do("delve")
        assert (ada.depth, bo.depth) == (1, 1)
        assert "Bo" in ada.do("look")
        bo.do("wait")
        ada.do("wait")
        hashes.add(game.hash())
    assert len(hashes) == 1
    game.record(tmp_path / "delve.rec")
    assert_recording(tmp_path / "delve.rec")


@each_pace
def test_heroes_trade(realtime):
    _, ada, bo = party(realtime=realtime)
    ada.give("dagger")
    bo.apply("gold", amount=5)
    gold = ada.gold
    for hero, line in [(ada, "trade Bo"), (bo, "trade Ada"), (ada, "offer dagger"), (bo, "offer 5 gold")]:
        hero.do(line)
    ada.do("trade;accept")
    bo.do("accept")
    assert ("dagger" in ada.items, bo.items["dagger"], ada.gold) == (False, 1, gold + 5)


def test_a_party_shares_experience_on_a_drawn_map():
    game = Game.from_map("#r@..#", {"r": "rat"}, server=True, strict=True, toml="monster.rat.health = 1")
    ada, bo = game.join("Ada"), game.join("Bo")
    ada.do("invite Bo")
    bo.do("join Ada")
    ada.do("fight")
    assert ada.experience == bo.experience > 0


def test_a_hero_outlives_death_and_a_saved_game_keeps_its_rules(tmp_path):
    game, ada, _ = party()
    ada.do("down")
    ada.apply("damage", amount=1000)
    ada.do("look")
    assert (ada.alive, ada.depth) == (True, 0)
    assert "Ada" in ada.do("scores")
    game.save(tmp_path / "game.db")
    assert "Bo" in Game.load(tmp_path / "game.db").join("Ada").do("party")


@pytest.mark.parametrize("leave", [lambda hero: hero.leave(), lambda hero: hero.do("quit")])
def test_a_hero_leaves_and_comes_back_where_it_was(leave):
    game, ada, bo = party()
    ada.do("east")
    position = ada.position
    leave(ada)
    assert "Ada" not in bo.do("who")
    for use in (lambda: ada.do("look"), lambda: ada.level, ada.leave):
        with pytest.raises(MudError, match="Ada has left the game"):
            use()
    assert game.join("Ada").position == position


def test_plugins_hear_of_one_login_though_skills_are_tried_first():
    logins = []
    game = Game(
        plugins=[lambda registry: registry.hook(LOGIN, logins.append)],
        toml="skill.tough = { name = 'tough', tree = 'warden' }",
    )
    game.join("Ada", "warden", level=2, skills="tough")
    assert len(logins) == 1
