"""Rooms and scenery: what `look` says, and that whatever it mentions can be examined."""

import re

import pytest

from mud import Game
from mud.rules.areas import Area
from tests.places import PLACES, in_places
from tests.stage import PROPS, world

TOWN = world()[1].get(Area, "lanterns_end")


@pytest.fixture
def hero():
    hero = Game(toml=PROPS + PLACES).join("Ada")
    hero.do("go saltmarsh")
    return hero


def test_look_reads_like_a_room(hero):
    assert hero.do("look").splitlines()[:2] == ["The quay, Saltmarsh.", "A bollard stands by a heap of nets."]
    assert "The Wet Dog, Saltmarsh.\nA pike hangs here." in hero.do("go wet dog")
    assert "pike" not in hero.do("south")


def test_scenery_is_examined_in_its_room_and_the_areas_anywhere(hero):
    assert "You know of no" in hero.do("examine pike")
    assert "hearsay" in hero.do("examine eel")
    hero.do("go wet dog")
    assert hero.do("look at the pike") == "Pike.\nStuffed."
    assert "smell of eels" in hero.do("examine saltmarsh")


def test_what_is_only_mentioned_can_be_examined_too(hero):
    assert hero.do("examine net") == "A bollard stands by a heap of nets.\nYou see nothing more to it than that."


@pytest.mark.parametrize("room", TOWN.rooms.values(), ids=TOWN.rooms)
def test_all_that_the_town_mentions_can_be_examined(room):
    hero = Game(strict=True).join("Ada")
    if room.name != "the square":
        assert room.description in hero.do(f"go {room.name}")
    for name, text in room.scenery.items():
        assert text in hero.do(f"examine {name}")
    for word in re.findall(r"[a-z]{4,}", room.description.lower()):
        assert hero.do(f"examine {word}")
    assert "Trimmed, filled and lit." in hero.do("examine street lamp")


def test_a_region_shows_its_description():
    hero = Game().join("Ada")
    assert "The mine, and the shops that served it." in hero.do("down")
    assert "The mine, and the shops that served it." in hero.do("look")


def test_a_person_with_no_dialogue_has_nothing_to_say():
    stage = in_places('[person.sal]\nname = "Sal"\nproper = true\nglyph = "s"\ntown = { spot = "gate" }')
    assert "Sal has nothing to say." in stage.do("talk sal")
