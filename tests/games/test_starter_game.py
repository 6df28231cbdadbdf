"""`mud pack new --standalone`, and the game that it writes."""

import json
import runpy

import pytest

from mud.rules.campaign import campaign
from mud.sim.features import load_world
from tests.games.test_no_leaks import leaks
from tests.server.rig import PASSWORD, Client, serving
from tests.support import mud


@pytest.fixture(scope="module")
def mill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games") / "mill"
    assert mud("pack", "new", folder, "--standalone").returncode == 0
    return folder


def test_it_checks_clean_with_three_areas_and_none_of_the_campaign(mill):
    checked = mud("check", mill, "--seeds", 2, "--json")
    counts = json.loads(checked.stdout)["counts"]
    assert (checked.returncode, checked.stderr) == (0, "")
    assert (counts["areas"], counts["classes"], counts["monsters"], counts["quests"]) == (3, 1, 3, 0)


def test_it_passes_its_own_tests(mill):
    tests = [value for name, value in runpy.run_path(mill / "test_game.py").items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_bot_wins_it(mill, seed):
    result = json.loads(mud("bot", "--seed", seed, "--world", mill, "--json").stdout)
    assert (result["outcome"], result["areas"]) == ("won", ["yard", "cellars", "loft"])


def test_it_is_played_and_served(mill, tmp_path):
    played = mud("play", "--world", mill, "--data", tmp_path, input="help\ndown\nwhere\n").stdout
    assert "in the cellars (depth 1)" in played
    with serving(tmp_path, "--world", mill) as server:
        client = Client(server.port)
        with client.socket:
            client.expect("Welcome to The Stopped Mill")
            assert "yard" in client.ask(f"create Ada {PASSWORD}", r"(?s)Exits:.*> ")
    assert leaks(played, client.text) == []


@pytest.mark.parametrize(
    ("folder", "id"),
    [("My Game!", "my_game"), ("7 seas", "game_7_seas"), ("Gloamdeep", "my_pack"), ("gloamdeep_", "game_gloamdeep")],
)
def test_the_games_id_comes_from_its_folder_and_is_never_the_built_in_one(tmp_path, folder, id):
    mud("pack", "new", tmp_path / folder, "--standalone")
    assert campaign(load_world([tmp_path / folder])[1]).id == id
