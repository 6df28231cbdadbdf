"""The bot's use of followers."""

import pytest

from mud.bot.bot import Bot
from mud.rules.combat.health import wound
from mud.rules.followers import followers_of
from mud.rules.sides import Maker
from tests.stage import Stage, world

CLASSES = [kind.id for kind in world()[1].section_by_name("class") if kind.id != "tester"]


def play(stage, commands):
    bot = Bot()
    for _ in range(commands):
        stage.do(next(bot.choices(stage.view)))


@pytest.mark.parametrize("kind", CLASSES)
def test_every_class_frees_a_captive(kind):
    stage = Stage("########\n#@....c#\n#......#\n########", kind=kind, c="chained_timberman")
    play(stage, 4)
    assert stage.one("lost_timberman") in followers_of(stage.zone, stage.hero)


def test_a_yardmaster_hires_a_beaten_foe():
    stage = Stage("########\n#.@.g..#\n#......#\n########", kind="yardmaster", g="gallery_badger")
    badger = stage.one("gallery_badger")
    wound(stage.zone, badger, 20, Maker())
    play(stage, 8)
    assert badger in followers_of(stage.zone, stage.hero)
