import pytest

from mud.rules.combat.health import kill
from mud.rules.items.piles import give_item
from mud.rules.items.stacks import PACK_SIZE, change_gold, create_item, gold, items_in, use_up
from mud.rules.movement.interact import Interact
from mud.rules.sides import Maker
from mud.sim.directives import Send
from mud.view.knowledge.items import inventory_of
from tests.stage import Stage, at_depth

WARES = """
[item.test_bead]
name = "bead"
glyph = "*"
stack = {}

[item.test_apron]
name = "apron"
glyph = "["
equip = { slot = "weapon" }
"""


@pytest.fixture
def market():
    stage = Stage("#@...#", WARES, live=True, shared=True)
    stage.bo = stage.join("Bo")
    stage.beads = give_item(stage.zone, create_item(stage.zone, "test_bead", 5), stage.hero)
    change_gold(stage.zone, stage.bo.view.hero, 100)
    return stage


def wealth(stage):
    return [
        (sum(i.count for i in inventory_of(p.view).items), inventory_of(p.view).gold) for p in (stage.player, stage.bo)
    ]


def haggle(stage, *lines):
    return [stage.do(line[3:], stage.bo) if line.startswith("bo ") else stage.do(line) for line in lines][-1]


OPENING = ("trade bo", "bo trade ada", "offer 2 beads", "bo offer 30 gold")


def test_give(market):
    assert haggle(market, "give 2 beads to bo") == "You give Bo 2 beads."
    haggle(market, "bo give 40 gold to ada")
    assert haggle(market, "bo give 61 gold to ada") == "You have only 60 gold."
    assert wealth(market) == [(3, 40), (2, 60)]


def test_give_reads_letters_and_all_and_keeps_what_is_worn(market):
    give_item(market.zone, create_item(market.zone, "test_apron"), market.hero)
    haggle(market, "equip apron")
    assert haggle(market, "give a to bo") == "You give Bo a bead."
    assert haggle(market, "give apron to bo") == "Your apron is in use. Put it away first."
    assert haggle(market, "bo give gold to ada") == "Name an item, or an amount of gold."
    haggle(market, "give all beads to bo", "bo give all gold to ada")
    assert wealth(market) == [(1, 100), (5, 0)]


@pytest.mark.parametrize(("offer", "terms"), [("bead", "a bead"), ("2 beads", "2 beads"), ("all beads", "5 beads")])
def test_an_offer_is_described_as_it_would_arrive(market, offer, terms):
    haggle(market, "trade bo", "bo trade ada", f"offer {offer}")
    assert market.bo.frontend.said[-1] == f"Ada now offers {terms}."


def test_a_trade_happens_only_when_both_confirm(market):
    haggle(market, *OPENING, "bo accept")
    assert "Bo offers 30 gold. If that suits you" in haggle(market, "accept")
    assert wealth(market) == [(5, 0), (0, 100)]
    haggle(market, "accept")
    assert wealth(market) == [(3, 30), (2, 70)]
    assert "not trading" in haggle(market, "accept")


def test_terms_changed_at_the_last_moment_are_not_accepted(market):
    haggle(market, *OPENING, "trade", "accept", "bo offer 1 gold", "bo accept", "accept")
    assert wealth(market) == [(5, 0), (0, 100)]


def test_a_trade_whose_goods_have_gone_changes_nothing(market):
    haggle(market, *OPENING, "trade", "accept")
    use_up(market.zone, market.beads, 4)
    assert haggle(market, "bo accept") == "Ada no longer has all that was offered. Change the offers, and accept again."
    assert wealth(market) == [(1, 0), (0, 100)]


def test_death_costs_gold_and_leaves_a_pack_that_only_its_owner_can_recover(market):
    change_gold(market.zone, market.hero, 100)
    kill(market.zone, market.hero, Maker())
    market.host.run_until_idle(2)
    assert (market.view.place.depth, wealth(market)[0]) == (0, (0, 0))
    market.host.order("ada", Send(at_depth(1)))
    market.host.run_until_idle(2)
    lost = market.one("lost_pack")
    assert market.do(Interact(lost), market.bo) == "It is not yours."
    assert [lost in [thing.id for thing in player.view.things] for player in (market.player, market.bo)] == [1, 0]
    market.do(Interact(lost))
    assert (wealth(market)[0], gold(market.zone, lost)) == ((5, 75), 0)


def die_and_return(market):
    kill(market.zone, market.hero, Maker())
    market.host.run_until_idle(2)
    market.host.order("ada", Send(at_depth(1)))
    market.host.run_until_idle(2)


def test_two_deaths_on_a_floor_leave_one_pack_and_what_does_not_fit_stays_in_it(market):
    for _ in range(2):
        change_gold(market.zone, market.hero, 40)
        for _ in range(PACK_SIZE - 1):
            give_item(market.zone, create_item(market.zone, "test_apron"), market.hero)
        die_and_return(market)
    lost = market.one("lost_pack")
    assert market.do(Interact(lost)) == "You take back what you have room for. The rest will keep."
    assert (wealth(market)[0], len(items_in(market.zone, lost))) == ((5 + PACK_SIZE - 1, 60), PACK_SIZE - 1)


def test_watching_needs_permission_and_ends_when_it_is_withdrawn(market):
    market.host.order("bo", Send(at_depth(0)))
    market.host.run_until_idle(2)
    assert haggle(market, "bo watch ada") == "Ada may not be watched."
    haggle(market, "watch allow", "bo watch ada")
    assert "depth 1" in haggle(market, "bo look")
    assert market.bo.view.name == "Ada"
    haggle(market, "watch forbid")
    assert market.bo.view.name == "Bo"


def test_a_trade_ends_with_a_login_and_can_be_begun_again(market):
    haggle(market, *OPENING)
    market.bo = market.join("Bo")
    assert haggle(market, "trade bo") == "You ask Bo to trade."
    assert "Ada wants to trade" in market.bo.frontend.said[-1]
    assert haggle(market, "bo trade ada", "trade") == "You offer nothing. Bo offers nothing."


def test_a_trade_that_does_not_fit_is_told_to_both_and_keeps_its_terms(market):
    aprons = [
        give_item(market.zone, create_item(market.zone, "test_apron"), market.bo.view.hero) for _ in range(PACK_SIZE)
    ]
    haggle(market, *OPENING, "trade", "accept")
    assert "Bo has no room" in haggle(market, "bo accept") and "Bo has no room" in market.player.frontend.said[-1]
    use_up(market.zone, aprons[0])
    haggle(market, "accept", "bo accept")
    assert wealth(market) == [(3, 30), (PACK_SIZE + 1, 70)]
