import subprocess
import sys

import pytest

import mud
from mud import CommandError, Game, MudError, assert_recording
from mud.rules.effects.base import Effect
from mud.sim.features import built_in_registry
from tests.stage import PROPS
from tests.support import ENVIRONMENT

HALL = """
    #########
    #@......#
    #.....d.#
    #########
"""
STILL = PROPS + "[item.pebble]\nname = 'pebble'\nglyph = '*'\nstack = {}"


def _needs_no_values(effect):
    return not any(field.is_required() for field in effect.model_fields.values())


def hall(**options):
    game = Game.from_map(HALL, {"d": "dummy"}, seed=1, toml=STILL, **options)
    return game, game.join("Ada", "tester")


def test_a_hero_starts_in_the_town_and_takes_the_stairs():
    game = Game(seed=7)
    hero = game.join("Ada")
    assert (hero.depth, hero.name, hero.hp) == (0, "Ada", hero.max_hp)
    assert "Exits:" in hero.do("look")
    assert "depth 1" in hero.do("down")
    assert hero.depth == 1
    assert hero.do("where").startswith("You are at {},{} in ".format(*hero.position))


def test_the_same_seed_and_calls_give_the_same_hash():
    def hashes(seed):
        game = Game(seed)
        hero = game.join("Ada")
        return [(hero.do(line), game.hash()) for line in ("down", "explore", "wait")]

    assert hashes(7) == hashes("7") != hashes(8)


def test_reading_and_idle_steps_change_nothing():
    game, hero = hall()
    game.join("Bo", "tester")
    before = game.hash(), game.steps
    hero.do("look"), hero.do("xyzzy"), hero.screen(), game.describe(), game.creatures()
    assert not game.step()
    assert (game.hash(), game.steps) == before


def test_a_drawn_map():
    game = Game.from_map(HALL, {"d": "dummy"}, toml=STILL)
    assert [(each.kind, each.position, each.hp) for each in game.creatures()] == [("dummy", (6, 2), 100)]
    assert game.join("Ada", "tester").position == (1, 1)
    assert game.map().splitlines()[1:3] == ["#@......#", "#.....d.#"]
    assert game.creatures("dummy") == game.creatures()
    assert game.creatures("tester") == []
    with pytest.raises(AttributeError):
        game.creatures()[0].hp = 1


def test_heroes_take_turns_in_any_order():
    game, ada = hall(strict=True)
    bo = game.join("Bo", "tester")
    (ax, ay), (bx, by) = ada.position, bo.position
    bo.do("e"), bo.do("e"), ada.do("s"), bo.do("e"), ada.do("say hello")
    assert (ada.position, bo.position) == ((ax, ay + 1), (bx + 3, by))
    assert 'Ada says, "hello"' in bo.heard


def test_heroes_may_be_on_different_floors():
    game = Game(3)
    ada, bo = game.join("Ada", depth=2), game.join("Bo")
    bo.do("down")
    assert (ada.depth, bo.depth) == (2, 1)
    assert "@" in game.map(2)
    with pytest.raises(MudError, match="give a depth"):
        game.map()


def test_a_chosen_build():
    skill = "\n[skill.tough]\nname = 'tough'\ntree = 'tester'\nranks = 2\nmodifiers = { max_health = 5 }"
    trick = (
        "\n[ability.zap]\nname = 'zap'\nshape = 'self'\nhits = 'allies'\neffects = [{ do = 'narrate', words = 'Zz' }]"
    )
    game = Game(1, toml=STILL + skill + trick, strict=True)
    hero = game.join("Ada", "tester", depth=4, level=3, skills=["tough"] * 2, abilities="zap", items=["pebble"] * 3)
    assert (hero.depth, hero.level, hero.hp, hero.items) == (4, 3, 110, {"pebble": 3})
    assert "Zz" in hero.do("cast zap")


def test_a_spawned_creature_is_followed_to_its_death():
    game, hero = hall()
    dummy = game.spawn("dummy", (2, 1))
    mark = game.steps
    dummy.apply("damage", amount=99)
    hero.do("east")
    assert (dummy.hp, dummy.alive, dummy.state, dummy.position) == (0, False, "dead", (2, 1))
    assert [(e["target"], e["amount"]) for e in game.events("hurt", since=mark)] == [(dummy.id, 99), (dummy.id, 1)]
    assert [event["killer"] for event in game.events("died")] == [hero.id]
    assert game.events(since=game.steps) == []
    assert dummy not in game.creatures()


def test_statuses_and_the_states_that_they_push():
    game, hero = hall()
    [dummy] = game.creatures()
    first = dummy.state
    dummy.add_status("stunned", lasts="0.4s")
    assert (dummy.statuses, dummy.state) == (["stunned"], "stunned")
    hero.do("wait"), hero.do("wait")
    assert dummy.history == [first, "stunned", first]


def test_the_screen_as_text():
    _, hero = hall()
    lines = hero.screen(100, 30).split("\n")
    assert len(lines) == 30
    assert any("#@......#" in line for line in lines)


@pytest.mark.parametrize(("line", "reason"), [("nroth", 'Did you mean "north"'), ("north", "wall"), ("cast x", ".")])
def test_only_a_strict_game_raises_on_a_refusal(line, reason):
    told = hall()[1].do(line)
    _, hero = hall(strict=True)
    with pytest.raises(CommandError, match=reason) as caught:
        hero.do(line)
    assert told and str(caught.value).endswith(told)
    hero.do("east")


def test_do_is_bounded_and_the_game_goes_on():
    game = Game.from_map("@" + "." * 300)
    hero = game.join("Ada")
    with pytest.raises(CommandError, match="did not finish in 50 ticks"):
        hero.do("explore", max_ticks=50)
    x, _ = hero.position
    hero.do("west")
    assert 0 < x < 100
    assert hero.position == (x - 1, 0)


def test_in_real_time_a_step_is_a_tick():
    game, hero = hall(realtime=True)
    hero.add_status("stunned", lasts=10)
    steps = 0
    while "stunned" in hero.statuses:
        steps += game.step()
    assert steps == 9  # The step that gave it was the first of its ten.
    hero.do("east")
    assert hero.position == (2, 1)


def test_saving_and_loading_change_nothing_that_follows(tmp_path):
    game = Game(5)
    hero = game.join("Ada")
    hero.do("down")
    game.save(path := tmp_path / "my game.db")
    saved = path.read_bytes()
    Game.load(path).save(again := tmp_path / "again.db")
    loaded = Game.load(again)
    twin = loaded.join("Ada")
    for line in ("wait", "up", "down", "explore"):
        hero.do(line), twin.do(line)
        assert loaded.hash() == game.hash()
    assert path.read_bytes() == saved
    loaded.record(tmp_path / "rest.rec")
    assert_recording(tmp_path / "rest.rec")
    with pytest.raises(MudError, match="left alone"):
        game.save(path)


def test_a_recording_holds_the_kits_own_changes(tmp_path):
    game, hero = hall()
    game.join("Bo", "tester", level=2).give("pebble")
    game.spawn("dummy", (3, 2)).add_status("stunned")
    hero.do("south")
    game.record(path := tmp_path / "a.rec")
    assert_recording(path, toml=STILL)
    with pytest.raises(AssertionError, match="other content"):
        assert_recording(path, toml=STILL.replace("100", "99"))


MISTAKES = {
    'no kind "dumy". Did you mean "dummy"': lambda game, hero: game.spawn("dumy", (2, 1)),
    "Nothing can stand at 0,0": lambda game, hero: game.spawn("dummy", (0, 0)),
    "outside the map": lambda game, hero: game.spawn("dummy", (-1, 0)),
    "No hero has been there": lambda game, hero: game.map(depth=5),
    'no item "peble"': lambda game, hero: hero.give("peble"),
    "count: must be from 1": lambda game, hero: hero.give("pebble", 0),
    'no status "stuned"': lambda game, hero: hero.add_status("stuned"),
    'unknown effect "hael"': lambda game, hero: hero.apply("hael"),
    "joined already": lambda game, hero: game.join("ADA"),
    'no class "x"': lambda game, hero: game.join("Bo", "x"),
    "depth must be from 0": lambda game, hero: game.join("Bo", depth=99),
    'no skill "x"': lambda game, hero: game.join("Bo", skills="x"),
    "60x20": lambda game, hero: hero.screen(10, 10),
    "no save at": lambda game, hero: Game.load("absent.db"),
    "not in the legend": lambda game, hero: Game.from_map("@?"),
    "is not a folder": lambda game, hero: Game(packs="absent"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(message):
    game, hero = hall()
    before = game.hash()
    with pytest.raises(MudError, match=message):
        MISTAKES[message](game, hero)
    assert game.hash() == before


def test_a_misspelled_option_is_not_ignored():
    with pytest.raises(TypeError, match='Did you mean "packs"'):
        Game(pack="x")


def test_every_export_is_documented_and_imported_only_when_used():
    assert all(getattr(mud, name).__doc__ for name in mud.__all__)
    script = "import sys, mud.api.pytest_plugin; print('numpy' in sys.modules, 'pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], env=ENVIRONMENT).split() == [b"False"] * 2


def test_a_failed_test_shows_the_map_and_the_last_events(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "from mud import Game\n"
        "def test_it():\n"
        "    hero = Game.from_map('#@..#').join('Ada')\n"
        "    hero.do('east')\n"
        "    assert hero.position == (3, 0)\n"
        "def test_a_bad_pack():\n"
        "    Game(toml='monster.goblin.helth = 1')\n"
    )
    command = [sys.executable, "-m", "pytest", "-p", "mud.api.pytest_plugin"]
    environment = ENVIRONMENT | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    shown = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert "#.@.#" in shown
    assert "origin=(1, 0) cell=(2, 0)" in shown
    assert "2 failed" in shown and "INTERNALERROR" not in shown


def test_a_person_that_a_pack_adds_moves_into_a_town_that_is_already_made(tmp_path):
    ferrier = """
        person.ferrier = { inherit = "townsfolk", name = "Brann", town.spot = "gate", dialogue = "ferrier" }
        dialogue.ferrier.nodes.start.says = "No boats today."
    """
    game = Game(1)
    game.join("Ada")
    game.save(tmp_path / "old.db")
    game = Game.load(tmp_path / "old.db", toml=ferrier, strict=True)
    assert "No boats today." in game.join("Ada").do("talk brann")
    game.save(tmp_path / "new.db")
    again = Game.load(tmp_path / "new.db", toml=ferrier + "monster.goblin.health = 3")
    assert again.join("Ada").do("look").count("Brann") == 1
    Game.load(tmp_path / "new.db").save(tmp_path / "without.db")
    assert "Brann" not in Game.load(tmp_path / "without.db").join("Ada").do("look")


@pytest.mark.parametrize(
    "effect", [key for key, effect in built_in_registry().strategies[Effect].items() if _needs_no_values(effect)]
)
def test_any_effect_may_be_put_in_a_potion_or_on_a_monster(effect):
    potion = f"\n[item.brew]\ninherit = 'potion'\nname = 'brew'\nunknown = false\nconsume.effects = ['{effect}']"
    game = Game.from_map(HALL, {"d": "dummy"}, toml=STILL + potion)
    hero = game.join("Ada", "tester", items=["brew", "pebble"])
    game.creatures()[0].apply(effect)
    hero.do("use brew")
    assert "brew" not in hero.items and hero.items["pebble"] == 1


def test_strict_mode_raises_for_a_refusal_that_comes_after_a_walk():
    with pytest.raises(CommandError, match="That costs"):
        Game(1, strict=True).join("Ada").do("buy 2 healing")


def test_spawn_returns_the_creature_and_not_what_it_carries():
    game, _ = hall()
    warden = game.spawn("warden", (4, 1))
    assert (warden.kind, warden.position) == ("warden", (4, 1))


def test_the_map_shows_gas():
    game, hero = hall()
    before = game.map()
    hero.apply("gas", gas="smoke", cells=6)
    hero.do("wait")
    assert set(game.map()) - set(before) == {"8"}


def test_a_skill_that_cannot_be_learned_is_named_and_nobody_joins():
    game = Game(1)
    before = game.hash()
    with pytest.raises(MudError, match='Cy can\'t learn "rockfall"'):
        game.join("Cy", "warden", skills="rockfall")
    assert game.hash() == before and game.join("Cy", "warden").level == 1


def test_a_mistyped_kind_or_event_is_not_an_empty_list():
    game, _ = hall()
    with pytest.raises(MudError, match='Did you mean "goblin"'):
        game.creatures("gobln")
    with pytest.raises(MudError, match='Did you mean "hurt"'):
        game.events("hurtt")
    assert game.creatures("goblin") == game.events("died") == []
