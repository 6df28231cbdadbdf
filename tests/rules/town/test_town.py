import re

import pytest

from mud.content.problems import Problems
from mud.rules.combat.health import kill
from mud.rules.effects.motion import Summoned
from mud.rules.items.effects import count_carried
from mud.rules.items.piles import give_item
from mud.rules.items.stacks import change_gold, create_item, gold, stow
from mud.rules.items.using import Consumable, Use
from mud.rules.kinds import Kind
from mud.rules.multiplayer.parties import PartyMember
from mud.rules.sides import Maker
from mud.rules.space import place
from mud.rules.town.conversation import AcceptQuest, ChooseReply
from mud.rules.town.quests import Quest, quest_stage, start_quest
from mud.rules.town.shop import Buy
from mud.sim.directives import Send
from mud.view.knowledge.items import inventory_of
from mud.view.menus.town import dialogue_menu
from tests.stage import Stage, at_depth, world, zone_behind
from tests.support import ROOT

FOLK = """
[person.pedlar]
inherit = "townsfolk"
name = "Pedlar"
town = { spot = "square" }
dialogue = "pedlar"
shop = { pays = 50, wares = [{ item = "nail" }, { item = "cup", when = [{ is = "quest", quest = "a_cull" }] }] }

[dialogue.pedlar.nodes.start]
says = "Well?"
replies = [
    { text = "A secret.", to = "secret", cost = 5, effects = [{ do = "tag", tag = "told" }] },
    { text = "About that secret.", when = [{ is = "tagged", tag = "told" }] },
]

[dialogue.pedlar.nodes.secret]
says = "There is none."

[item.nail]
name = "nail"
glyph = "("
stack = true
price = 4

[item.cup]
name = "cup"
glyph = "("
price = 10

[monster.pest]
inherit = "dummy"
name = "pest"
health = 1

[quest.a_cull]
name = "Cull"
giver = "pedlar"
goal = { is = "slay", monster = "pest", count = 2, depth = 1 }
offer = "Cull?"
reminder = "Cull!"
thanks = "Culled."
rewards = [{ do = "gold", amount = 7 }]

[quest.b_cup]
inherit = "a_cull"
without = ["goal"]
name = "Cup"
goal = { is = "fetch", item = "cup", depth = 1 }
offer = "Cup?"
after = ["a_cull"]
"""
CELLAR = "##########\n#@.......#\n#........#\n#........#\n##########"


def in_town(coins=0, **options):
    s = Stage(CELLAR, FOLK, depth=1, **options)
    change_gold(s.zone, s.hero, coins)
    go(s, 0)
    return s


def go(s, depth, player=None):
    return s.do(Send(at_depth(depth)), player)


def says(s):
    s.do("talk pedlar")
    return dialogue_menu(s.view).text[0].text.strip('"')


def take_on(s, id, *players):
    for player in players:
        start_quest(s.zone, player.view.hero, s.zone.catalog.get(Quest, id))
    for player in players:
        go(s, 1, player)


def stage_of(id, player):
    view = player.view
    return quest_stage(zone_behind(view), view.hero, view.catalog.get(Quest, id))


def test_a_giver_takes_what_is_finished_then_reminds_then_offers():
    s = in_town()
    assert says(s) == "Cull?"
    assert s.do(AcceptQuest("b_cup")) == "No one is asking that of you."
    s.do(AcceptQuest("a_cull"))
    assert dialogue_menu(s.view).text[0].text == '"Cull!"'
    assert says(s) == "Cull!"
    assert "this is the floor" in go(s, 1)
    assert "Return to" not in s.do("attack pest")
    assert "Cull: done. Return to Pedlar." in s.do("attack pest")
    go(s, 0)
    assert (says(s), dialogue_menu(s.view).choices[0].label) == ("Culled.", "Is there work for me?")
    assert (says(s), gold(s.zone, s.hero)) == ("Cup?", 7)


def test_a_reply_has_a_price_a_condition_and_a_consequence():
    s = in_town(9)
    says(s)
    assert s.do(ChooseReply("start", 1)) == "The moment for that has passed."
    s.do(ChooseReply("start", 0))
    s.reload()
    menu = dialogue_menu(s.view)
    assert [choice.label for choice in menu.choices] == [
        "Is there work for me?",
        "A secret.",
        "About that secret.",
        "Goodbye.",
    ]
    assert s.do(menu.choices[1].action) == menu.choices[1].refusal == "That costs 5 gold, and you have 4."


def test_the_healer_sells_nothing_that_would_do_nothing():
    s = Stage()
    change_gold(s.zone, s.hero, 100)
    give_item(s.zone, create_item(s.zone, "haste_potion"), s.hero)
    s.do("talk ansel")
    for left in (2, 1):
        paid = [choice for choice in dialogue_menu(s.view).choices if choice.note]
        assert len(paid) == left
        s.do(paid[0].action)
    assert not any(choice.note for choice in dialogue_menu(s.view).choices)


def test_walking_away_ends_a_talk():
    s = in_town(9)
    says(s)
    s.do("go stairs")
    assert dialogue_menu(s.view) is None
    assert s.do(ChooseReply("start", 0)) == "The moment for that has passed."


def test_buying_and_selling():
    s = in_town(14)
    assert "You buy 3 nails for 12 gold" in s.do("buy 3 nails")
    assert s.do("buy nail") == "That costs 4 gold, and you have 2."
    assert s.do(Buy(s.one("pedlar"), "cup")) == "That is not for sale."
    s.do("sell nail")
    s.do("sell all nails")
    assert (gold(s.zone, s.hero), inventory_of(s.view).items) == (8, ())
    s.do("go stairs")
    assert s.do(Buy(s.one("pedlar"), "nail")) == "There is no shop within reach."


def test_a_shop_offers_the_same_for_all_that_is_unknown():
    s = in_town()
    for kind in ("improvement_scroll", "flood_potion"):
        stow(s.zone, create_item(s.zone, kind), s.hero)
    s.do("sell")
    assert [choice.note for choice in s.player.frontend.menus[-1].make(s.view).choices] == ["5 gold", "5 gold"]
    assert "is a scroll of improvement" in s.do("sell scroll")


def test_a_stash_is_the_heros_own_and_stays_in_the_town():
    s = in_town(live=True, shared=True)
    stow(s.zone, create_item(s.zone, "nail", 5), s.hero)
    assert "You put 3 nails in your stash." in s.do("stash 3 nails")
    bob = s.join("Bob")
    go(s, 0, bob)
    s.do("stash", bob)
    assert bob.frontend.menus[-1].make(bob.view).text[0].text == "It is empty."
    go(s, 1)
    s.reload()
    assert "no container here" in s.do("get nails from stash")
    go(s, 0)
    s.do("stash")
    s.do("get nails")
    assert count_carried(s.zone, s.hero, "nail") == 5


def test_a_taper_and_the_cage_make_a_round_trip_but_not_out_of_a_fight():
    s = Stage("#######\n#@..d.#\n#######")
    stow(s.zone, create_item(s.zone, "homing_taper", 2), s.hero)
    s.do("e")
    assert "no foe in sight" in s.do("use taper")
    kill(s.zone, s.one(), Maker())
    s.wait()
    s.do("use taper")
    assert s.view.place.safe and "only below ground" in s.do("use taper")
    s.reload()
    s.do("use cage")
    assert (s.view.place.depth, s.cell(), count_carried(s.zone, s.hero, "homing_taper")) == (1, (2, 1), 1)
    go(s, 0)
    assert "Take the stairs" in s.do("use cage")


def test_nothing_that_is_drunk_or_read_marks_the_town():
    s = in_town()
    ground = s.zone.ground.cells.tobytes()
    for kind in s.zone.catalog.section(Kind, "item"):
        if (use := kind.part(Consumable)) and not use.when:
            assert f"You {use.verb}" in s.do(Use(stow(s.zone, create_item(s.zone, kind.id), s.hero)))
            assert (s.zone.ground.cells.tobytes(), s.view.overlays, s.view.health.percent) == (ground, [], 100)


def test_a_target_killed_by_a_stranger_is_made_again_and_a_party_shares_the_credit():
    s = in_town(live=True, shared=True)
    bob, cy = s.join("Bob"), s.join("Cy")
    go(s, 0, bob)
    for player in (s.player, bob):
        s.zone.set(player.view.hero, PartyMember(1))
    take_on(s, "a_cull", s.player, bob)
    for killer, left in ((cy, 2), (bob, 1), (bob, 0)):
        kill(s.zone, s.all("pest")[0], Maker(killer.view.hero))
        s.wait()
        assert len(s.all("pest")) == left
    assert [stage_of("a_cull", player) for player in (s.player, bob, cy)] == ["finished", "finished", "open"]


def test_coming_and_going_posts_no_more_guards():
    errand = '[quest.c_errand]\ninherit = "b_cup"\ngoal = { is = "fetch", item = "cup", depth = 1, guards = 2 }'
    gallery = "\n".join(["#" * 40, "#@" + "." * 37 + "#", *["#" + "." * 38 + "#"] * 2, "#" * 40])
    s = Stage(gallery, FOLK + errand, shared=True)
    take_on(s, "c_errand", s.player)
    for row, guard in enumerate(s.zone.entities.query(Summoned), 2):
        place(s.zone, guard, (2, row))
    go(s, 0)
    go(s, 1)
    assert len(s.zone.entities.query(Summoned)) == 2


def test_each_hero_has_its_own_item_to_fetch_and_none_is_left_behind():
    s = in_town(live=True, shared=True)
    bob = s.join("Bob")
    go(s, 0, bob)
    take_on(s, "b_cup", s.player, bob)
    assert len(s.all("cup")) == 2
    go(s, 0, bob)
    assert "Cup: done." in s.do("get cup")
    go(s, 1, bob)
    s.do("get cup", bob)
    assert (len(s.all("cup")), stage_of("b_cup", bob)) == (2, "finished")
    go(s, 0)
    says(s)
    assert (count_carried(s.zone, s.hero, "cup"), gold(s.zone, s.hero)) == (0, 7)


@pytest.mark.parametrize(
    ("toml", "fault"),
    [
        ('[dialogue.x.nodes.start]\nsays = ""\nreplies = [{ text = "a", to = "strat" }]', 'Did you mean "start"'),
        ('[dialogue.x.nodes]\nstart.says = ""\nlost.says = ""', 'no reply leads to "lost"'),
        ('[dialogue.x.nodes.hello]\nsays = ""', 'a node called "start"'),
        ('[person.x]\nname = "x"\nglyph = "x"\ndialogue = "pedlar"', "no hero can begin"),
        ('[quest.x]\ninherit = "a_cull"\nafter = ["x"]', "comes after itself"),
        ('[quest.x]\ninherit = "a_cull"\ngiver = "wick"', "needs both `town` and `dialogue`"),
        ('[quest.x]\ninherit = "wick"\ngoal.person = "pedlar"', 'the effect "free"'),
        ('[quest.x]\ninherit = "sounding"\ngoal = { is = "vanquish", depth = 1 }', "depth 1 has no boss"),
        ('[quest.x]\ninherit = "sounding"\ngoal.depth = 500', "could never be finished"),
        ('[person.x]\ninherit = "pedlar"\nshop.wares = [{ item = "iron_key" }]', "needs a `price`"),
    ],
)
def test_faults(toml, fault):
    with pytest.raises(Problems, match=fault):
        world(f"{FOLK}\n{toml}")


@pytest.mark.parametrize("page", ["allies", "dungeon", "finds", "items", "light", "town"])
def test_the_manuals_example_loads(page):
    example = "\n".join(re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text("utf-8"), re.DOTALL))
    assert world(example)[1].digest != world()[1].digest
