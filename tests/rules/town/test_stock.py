from dataclasses import replace

import pytest

from mud.rules.items.effects import count_carried
from mud.rules.items.stacks import Purse
from mud.rules.kinds import Kind
from mud.rules.progression.endings import Feats
from mud.rules.town.shop import Shop
from mud.view.menus.town import shop_menu
from tests.stage import Stage, world

STALL = """
[person.pedlar]
name = "pedlar"
glyph = "p"
shop.wares = [{ item = "dart", stock = 3, more = 2, every = 4 }, { item = "net" }, { item = "sling", stock = 1 }]
"""


def at_the_stall(**options):
    stage = Stage("#####\n#@p.#\n#...#\n#####", STALL, p="pedlar", **options)
    stage.zone.set(stage.hero, Purse(10_000))
    return stage


def notes(stage):
    return {choice.label: choice.note for choice in shop_menu(stage.one("pedlar"), stage.view).choices}


def test_stock_has_an_end_which_selling_back_and_reloading_do_not_move():
    stage = at_the_stall()
    assert notes(stage)["dart"] == "3 left, 4 gold"
    assert stage.do("buy 4 darts") == "The shop has only 3 left. More comes in as you go deeper."
    for line in ("buy 3 darts", "buy sling", "sell sling"):
        stage.do(line)
    stage.reload()
    assert stage.do("buy sling") == "That is sold out."
    assert notes(stage)["dart"] == "sold out"


def test_stock_grows_with_the_deepest_floor_reached():
    stage = at_the_stall()
    stage.do("buy 3 darts")
    stage.zone.set(stage.hero, replace(stage.zone.need(stage.hero, Feats), deepest=9))
    assert notes(stage)["dart"] == "4 left, 4 gold"


def test_a_ware_that_names_no_stock_has_no_end():
    stage = at_the_stall()
    stage.do("buy 99 nets")
    stage.do("buy 99 nets")
    assert count_carried(stage.zone, stage.hero, "net") == 198


def test_each_hero_has_a_stock_of_its_own():
    stage = at_the_stall(shared=True, live=True)
    bo = stage.join("Bo")
    stage.zone.set(bo.view.hero, Purse(100))
    stage.do("buy 3 darts")
    assert "You buy 3 darts" in stage.do("buy 3 darts", bo)


def test_nothing_that_the_campaign_sells_is_endless():
    shops = [shop for kind in world()[1].all(Kind).values() if (shop := kind.part(Shop))]
    assert shops
    assert [ware.item for shop in shops for ware in shop.wares if ware.stock is None] == []


@pytest.mark.parametrize(("shared", "deepest", "renews"), [(True, 12, True), (True, 11, False), (False, 12, False)])
def test_on_a_server_kills_renew_the_stock_of_a_hero_who_can_go_no_deeper(shared, deepest, renews):
    stage = at_the_stall(shared=shared)

    def buy_after(kills):
        stage.zone.set(stage.hero, replace(stage.zone.need(stage.hero, Feats), deepest=deepest, kills=kills))
        return stage.do("buy sling")

    assert "You buy" in buy_after(250)
    assert buy_after(349) == "That is sold out." + " The shelves fill again after 1 more kill." * renews
    assert ("You buy" in buy_after(350)) == renews
    assert "sold out" in buy_after(449)
