"""Kinds of monster that fight each other."""

import pytest

from mud.content.problems import Problems
from mud.rules.combat.hurtbox import Hurt
from mud.rules.progression.experience import Experience
from mud.rules.sides import hostile
from tests.stage import Stage, world

FEUD = """
[monster.cat]
name = "cat"
glyph = "c"
level = 3
health = 30
stats = { damage = 5, accuracy = 100 }
mind = { brain = "sentry" }

[monster.mouse]
inherit = "cat"
name = "mouse"
health = 15
stats = { damage = 1 }

[monster.kitten]
inherit = "cat"

[faction.cats]
name = "cats"
members = ["cat"]
fights = ["mice"]

[faction.mice]
name = "mice"
members = ["mouse"]
"""
WATCHED = """
###########
#@..I...c.#
#...I...m.#
###########
"""


def staged(picture=WATCHED, toml=""):
    return Stage(picture, FEUD + toml, c="cat", m="mouse", k="kitten", I="bars")


def test_rivals_fight_where_a_hero_can_see_and_the_hero_gains_nothing():
    stage = staged()
    assert "It fights mice on sight." in stage.do("examine cat")
    assert "It fights cats on sight." in stage.do("examine mouse")
    while not stage.seen(Hurt):
        stage.wait()
    assert "feuding" in stage.do("look")
    assert "The mouse dies." in stage.wait(10)
    assert stage.zone.need(stage.hero, Experience).points == 0


def test_rivals_keep_the_peace_while_no_hero_can_see_them():
    stage = staged(WATCHED.replace("I", "#"))
    stage.wait(40)
    assert not stage.seen(Hurt)


def test_a_kind_is_in_a_faction_only_if_it_is_listed():
    stage = staged(WATCHED.replace("c", "k"))
    assert not hostile(stage.zone, stage.one("kitten"), stage.one("mouse"))


def test_kinds_that_a_pack_puts_on_one_side_stay_allies():
    stage = Stage(WATCHED, FEUD.replace("level = 3", 'level = 3\nside = "pets"'), c="cat", m="mouse", I="bars")
    assert not hostile(stage.zone, stage.one("cat"), stage.one("mouse"))
    assert "It fights" not in stage.do("examine cat")


@pytest.mark.parametrize(
    ("members", "fault"), [('["mouse"]', "would fight its own kind"), ('["foreman"]', "is a boss")]
)
def test_a_faction_that_could_not_work_is_refused(members, fault):
    with pytest.raises(Problems, match=fault):
        world(FEUD + f'[faction.odd]\nname = "odd"\nmembers = {members}\nfights = ["mice"]')
