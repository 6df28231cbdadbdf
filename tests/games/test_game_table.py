"""The `[game]` table: the default class, what wins, the game's words, and which saves are its own."""

import json

import platformdirs
import pytest

from mud import Game
from mud.core.errors import MudError
from mud.sim.features import load_world
from mud.store.paths import hero_save, local_heroes
from tests.support import ROOT, mud

RELAY = ROOT / "examples" / "cold_relay"
MILL = ROOT / "mud" / "api" / "starter_game"
ONE_ROOM = """
game.cell = { title = "Cell", start = "cell" }
class.monk = { name = "monk", glyph = "@", health = 10 }
area.cell = { inherit = "drawn", name = "the cell", safe = true, map = "#####\\n#@.B#\\n#####", legend.B.kind = "bell" }
[fixture.bell]
name = "bell"
glyph = "&"
use = { prompt = "ring", effects = [{ do = "win", deed = "rang the bell" }] }
"""


@pytest.fixture
def overlay(tmp_path):
    """Writes a pack that holds this TOML."""

    def write(toml, manifest=""):
        (folder := tmp_path / "pack").mkdir()
        (folder / "pack.toml").write_text(f'name = "overlay"\nversion = "1.0"\n{manifest}')
        (folder / "overlay.toml").write_text(toml)
        return folder

    return write


def play(*arguments, input="where\n"):
    return mud("play", "--name", "Ada", "--seed", 1, *arguments, input=input)


def beat(game, hero, kind):
    [boss] = game.creatures(kind)
    hero.place(boss.position)
    boss.apply("damage", amount=boss.hp - 1, type="fire")
    while boss.alive:
        hero.do("attack")
    return "\n".join(hero.heard)


def test_the_default_class_is_the_one_named_and_not_the_first():
    assert Game(packs=[RELAY]).join("Ada").kind == "rigger"


def test_a_pack_can_change_the_built_in_games_table(overlay, tmp_path):
    pack = overlay('[game.gloamdeep]\ndefault_class = "cutpurse"\npremise = "It is Tuesday."\nwords.money = "shells"')
    said = play("--world", pack, "--data", tmp_path, input="inventory\nscore\n").stdout
    assert [words for words in ("It is Tuesday.", "cutpurse", "shells") if words not in said] == []


def test_the_named_boss_wins_in_the_games_words_and_the_descents_deepest_does_not():
    game = Game(seed=1, packs=[MILL])
    hero = game.join("Ada", depth=2)
    assert "You have won" not in beat(game, hero, "weasel")
    hero.place(area="loft")
    said = beat(game, hero, "great_owl")
    assert "The sails creak, and begin to turn." in said
    assert "The mill turns" in said


def test_with_no_final_boss_no_fight_wins():
    game = Game(seed=1, packs=[RELAY])
    assert "You have won" not in beat(game, game.join("Ada", area="core"), "assembler")


def test_a_gift_of_money_is_told_in_the_games_word(overlay):
    pack = overlay('[script.tip]\non = "give"\nthing = "purser"\nitem = "credits"\ncount = 5\ntells = "It beeps."')
    assert "the purser 5 credits." in Game(packs=[RELAY, pack]).join("Ada").do("give 5 credits to purser")


@pytest.mark.parametrize(
    ("toml", "manifest", "problem"),
    [
        ('[game.other]\ntitle = "Other"\nstart = "lanterns_end"', "", "there can be only one game"),
        ('game.gloamdeep.default_class = "goblin"', "", "default_class"),
        ('game.gloamdeep.final_bosses = ["goblin"]', "", "needs a `boss` key"),
        ('game.gloamdeep.start = "nowhere"', "", 'unknown area "nowhere"'),
        ("", "standalone = true", r"needs a \[game.ID\] table"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(overlay, toml, manifest, problem):
    with pytest.raises(MudError, match=problem):
        load_world([overlay(toml, manifest)])


@pytest.mark.parametrize(("made_by", "opened_by"), [([], [RELAY]), ([RELAY], []), ([RELAY], [MILL])])
def test_a_save_of_another_game_is_refused_and_left_whole(tmp_path, made_by, opened_by):
    def play_in(worlds, lines):
        return play("--data", tmp_path, *(word for world in worlds for word in ("--world", world)), input=lines)

    where = [line for line in play_in(made_by, "down\nwhere\n").stdout.splitlines() if "You are at" in line]
    refused = play_in(opened_by, "where\n")
    assert (refused.returncode, "is a save of the game" in refused.stderr) == (1, True)
    assert where[0] in play_in(made_by, "where\n").stdout


def test_by_default_each_game_has_a_data_folder_of_its_own(tmp_path, monkeypatch, overlay):
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: tmp_path)
    for worlds in ([], ["--world", RELAY], ["--world", overlay("")]):
        assert play(*worlds).returncode == 0
    own = tmp_path / "games" / "cold-relay"
    assert [hero.summary["class"] for hero in local_heroes(own)] == ["rigger"]
    assert [hero.path for hero in local_heroes(tmp_path)] == [hero_save(tmp_path, "Ada")]
    assert mud("export", tmp_path / "run.rec", "--world", RELAY).returncode == 0
    assert json.loads(mud("replay", tmp_path / "run.rec", "--world", RELAY, "--json").stdout)["hash"]


def test_a_bad_pack_name_never_becomes_a_folder(tmp_path, monkeypatch, overlay):
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: tmp_path / "data")
    (pack := overlay("")).joinpath("pack.toml").write_text('name = "../up"\nversion = "1.0"\nstandalone = true')
    assert play("--world", pack).returncode == 1
    assert not (tmp_path / "data" / "up").exists()


def test_a_game_with_no_descent_is_checked_played_and_won(overlay):
    pack = overlay(ONE_ROOM, "standalone = true")
    assert mud("check", pack, "--seeds", 1).returncode == 0
    assert "won (rang the bell) in the cell" in mud("bot", "--seed", 1, "--world", pack).stdout
    hero = Game(packs=[pack], server=True).join("Ada")
    hero.do("delve")
    assert hero.area == "cell"
