"""Followers in a real save, while its packs come and go."""

import json

import pytest

from mud.rules.followers import followers_of
from mud.rules.movement.travel import Destination
from mud.rules.zone import Address
from mud.sim.directives import Leave, Send
from mud.sim.staging import Affect
from tests.stage import at_depth, zone_behind
from tests.store.saved_host import async_test, saved_host

PACK = '[monster.yak_x]\ninherit = "dummy"\nname = "yak_x"'
ANNEXE = """
[area.annexe_x]
inherit = "drawn"
name = "the annexe"
map = '''
#####
#@..#
#####
'''
"""


async def give_follower(game, player, kind):
    await game.order(player.key, Affect(player.view.hero, json.dumps({"do": "enlist", "kind": kind})))
    [follower] = band_of(player)
    return follower


def band_of(player):
    return followers_of(zone_behind(player.view), player.view.hero)


@pytest.mark.parametrize("logs_out", [False, True])
@async_test
async def test_a_follower_that_was_set_aside_rejoins_its_hero_wherever_that_has_gone(path, logs_out):
    async with saved_host(path, PACK, server=True) as game:
        yak = await give_follower(game, await game.join("Ada"), "yak_x")
        await game.order("ada", Leave())
    async with saved_host(path, server=True) as game:
        assert not band_of(await game.join("Ada"))
        await game.order("ada", Send(at_depth(0)), *([Leave()] if logs_out else []))
    async with saved_host(path, PACK, server=True) as game:
        assert band_of(await game.join("Ada")) == (yak,)


@async_test
async def test_a_follower_goes_home_with_a_hero_whose_floor_is_gone(path):
    async with saved_host(path, ANNEXE) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(Destination(Address("main", "annexe_x"))))
        dog = await give_follower(game, ada, "yard_dog")
        assert ada.view.place.name == "the annexe"
    async with saved_host(path) as game:
        ada = await game.join("Ada")
        assert (ada.view.place.address, band_of(ada)) == (at_depth(0).address, (dog,))
