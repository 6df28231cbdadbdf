"""A word that meant one command in a release still means it, whatever commands have been added since.

`short_forms.json` lists, for each sort of player, every name, alias and prefix that the release's parser accepted.
"""

import asyncio
import json
from pathlib import Path

import pytest

from mud.host.local import open_local
from mud.host.local_choice import LocalChoice
from mud.view.verb import Verb, Vocabulary
from tests.server.rig import ServerThread
from tests.stage import Notebook, world

TABLES = sorted(Path(__file__).parent.glob("*/short_forms.json"))
each_release = pytest.mark.parametrize("table", TABLES, ids=lambda path: path.parent.name)

# These were other names for `use` and `equip`. Each is a command that does the part of that work which its word says.
NARROWED = {"drink": "drink", "quaff": "drink", "read": "read", "pull": "pull", "wield": "wield", "wear": "wear"}
NEEDS_SINCE = "A new command must give `since=`, so that it takes no short form from an older one."


def assert_same_meanings(table, who, vocabulary):
    released = json.loads(table.read_text())[who]
    wanted = {word: NARROWED.get(word, name) for name, words in released.items() for word in words.split()}
    assert {word: getattr(vocabulary.get(word), "name", None) for word in wanted} == wanted, NEEDS_SINCE


@each_release
@pytest.mark.parametrize("who", ["local", "wizard"])
def test_in_a_local_game(table, who, tmp_path):
    async def vocabulary():
        async with open_local(*world(), tmp_path, LocalChoice("Ada", wizard=who == "wizard")) as game:
            return game.add_player(Notebook()).vocabulary

    assert_same_meanings(table, who, asyncio.run(vocabulary()))


@each_release
def test_on_a_server(table, tmp_path):
    game = ServerThread(tmp_path)
    try:
        for name, role in [("ada", "player"), ("bob", "builder"), ("cyd", "admin")]:
            game.player(name, role=None if role == "player" else role)
            vocabulary = game.call(lambda name=name: game.server.host.players[name].vocabulary)
            assert_same_meanings(table, role, vocabulary)
    finally:
        game.stop()


def test_a_newer_command_gets_only_the_prefixes_that_no_older_one_has():
    older = [Verb(name, "", "", None) for name in ("rest", "reply")]
    vocabulary = Vocabulary(
        [*older, Verb("restart", "", "", None, since=(0, 1, 1)), Verb("reap", "", "", None, since=(0, 1, 1))]
    )
    meanings = {word: getattr(vocabulary.get(word), "name", None) for word in ("re", "res", "resta", "rea")}
    assert meanings == {"re": None, "res": "rest", "resta": "restart", "rea": "reap"}
