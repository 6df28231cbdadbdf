"""Saves of format 1 that release 0.1.0 left in the middle of things. They are never renewed.

Both were played with `busy-1/pack`, which has a town, a region and a boss as packs wrote them before there were areas.
"""

import gzip
import json

import pytest

from mud import Game
from mud.store.paths import server_save
from tests.archive.renew import HERE, WHERE
from tests.server.rig import ServerThread
from tests.support import mud

BUSY = HERE / "busy-1"
PLACES = json.loads((BUSY / "places.json").read_text(encoding="utf-8"))


def unpack(name, path):
    path.write_bytes(gzip.decompress((BUSY / f"{name}.db.gz").read_bytes()))
    return path


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """A server that was killed in play. It had been started without `trinkets`, which is now back."""
    data = tmp_path_factory.mktemp("busy")
    unpack("server", server_save(data))
    host = ServerThread(data, seed=None, worlds=[BUSY / "pack", BUSY / "trinkets"])
    yield host
    host.stop()


def resume(host, name):
    client = host.player(name, "connect")
    assert PLACES[name] in client.ask("where", WHERE)
    return client


def test_the_old_pack_is_still_sound():
    assert mud("check", BUSY / "pack", "--seeds", 1).returncode == 0


def test_a_blow_that_was_wound_up_lands_on_its_turn(tmp_path):
    game = Game.load(unpack("hero", tmp_path / "hero.db"), packs=[BUSY / "pack"], strict=True)
    hero = game.join("Zoe")
    assert PLACES["Zoe"] in hero.do("where")
    assert ["The sledge splits the floor." in hero.do("wait") for _ in range(3)] == [False, False, True]
    assert hero.hp < hero.max_hp and "The Slate" in hero.do("quests")


def test_a_quest_a_fight_and_what_was_kept_aside_come_through(host):
    ada = resume(host, "Ada")
    ada.ask("quests", "The Slate")
    ada.ask("inventory", "tin trinket")
    ada.ask("inspect pale_newt", r'health: \{"current":\d,"maximum":7')


def test_a_party_is_still_in_its_delve(host):
    bob, _ = resume(host, "Bob"), resume(host, "Cy")
    bob.ask("look", "With you: Cy, 1 north")
    bob.ask("party", "Cy: 32/32")


def test_a_lost_pack_is_where_it_fell(host):
    dee = resume(host, "Dee")
    dee.ask("unharmed", "> ")
    dee.ask("teleport 3", r"\(depth 3\)")
    dee.ask("get pack", "You have your pack back")
    dee.ask("inventory", "6 darts")


def test_the_cage_lowers_a_hero_to_its_waymark(host):
    resume(host, "Eve").ask("use cage", r"depth 2")
