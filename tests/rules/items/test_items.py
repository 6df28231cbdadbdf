from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.content.problems import Problems
from mud.rules.belongings import Held
from mud.rules.combat.health import kill
from mud.rules.effects.base import Impact, affect
from mud.rules.effects.motion import Summoned
from mud.rules.items.effects import GiveItem, MapFloor, Steal, Whisk, count_carried
from mud.rules.items.equipment import Equip, Gear, Unequip, Worn
from mud.rules.items.handling import Drop, Get, Put
from mud.rules.items.improving import Improve
from mud.rules.items.piles import CLAIM_DURATION, LITTER_LIFETIME
from mud.rules.items.stacks import PACK_SIZE, PERSONAL, InventoryLetter, Purse, Stack, create_item, gold, items_in, stow
from mud.rules.items.using import Consumable, Missile, Throw, Use
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.interact import Interact
from mud.rules.movement.walking import Move
from mud.rules.sides import Maker, maker_of
from mud.rules.space import Position, place, spawn
from mud.rules.stats import stat
from mud.sim.directives import Send
from mud.view.descriptions.items import item_facts
from mud.view.knowledge.items import container_contents, inventory_of, items_on_map, throwing_ability
from mud.view.menus.items import item_menu, known_items_menu
from tests.stage import Stage, at_depth, world

THINGS = """
[item.club]
name = "club"
glyph = ")"
price = 10
equip = { slot = "weapon", modifiers = { damage = 2 }, improves = { damage = 1 }, attack = "poke" }

[attack.poke]
name = "poke"
shape = { is = "line", range = 2 }
effects = ["strike"]

[item.maul]
name = "maul"
glyph = ")"
equip = { slot = "weapon", modifiers = { damage = 5, armour = 1 } }

[item.band]
name = "band"
glyph = "="
equip = { slot = "ring", modifiers = { armour = 1 }, retorts = [{ do = "damage", amount = 7, type = "bleeding" }] }

[item.pebble]
name = "pebble"
glyph = "("
price = 1
stack = { found = 3 }
throw = { effects = [{ do = "damage", amount = 2 }], breaks = 0 }

[item.sting]
inherit = "potion"
name = "potion of stinging"
found = false
consume = { effects = [{ do = "damage", amount = 9 }] }

[item.polish]
name = "polish"
glyph = "?"
consume = { effects = ["improve"] }

[item.pennies]
name = "pennies"
glyph = "$"
coins = { per_depth = 2 }

[item.bag]
name = "bag"
glyph = "("
container = { capacity = 2 }

[loot.pebbles]
draws = [{ item = "pebble" }, { item = "club" }]

[fixture.box]
inherit = "chest"
name = "box"
found = false
loot = "pebbles"

[monster.hoarder]
inherit = "dummy"
name = "hoarder"
health = 1
loot = "pebbles"

[monster.lucky]
inherit = "dummy"
loot = "chest"

[class.squire]
inherit = "tester"
kit = ["club", "sting", { item = "pebble", count = 2 }]
"""
LEGEND = {")": "club", "(": "pebble", "!": "sting", "$": "pennies", "B": "box", "h": "hoarder", "L": "lucky"}
HALL = "#########\n#.......#\n#@...d..#\n#.......#\n#########"


def staged(picture=HALL, *kinds, **options):
    s = Stage(picture, THINGS, legend=LEGEND, **options)
    for kind in kinds:
        stow(s.zone, create_item(s.zone, kind), s.hero)
    return s


def names(s, player=None):
    return sorted(item.look.name for item in inventory_of((player or s.player).view).items)


def test_walking_takes_gold_and_supplies_but_leaves_gear_until_asked():
    s = staged("#@$(()#")
    said = [s.do("e") for _ in range(4)]
    assert said == ["You take 6 pennies.", "You take 3 pebbles (a).", "You take 3 pebbles (a).", "Here: a club."]
    assert s.do("get") == "You take a club (b)."
    assert (names(s), gold(s.zone, s.hero)) == (["6 pebbles", "club"], 6)


def test_what_was_dropped_stays_dropped_and_autopickup_can_be_turned_off():
    s = staged("#@(.!#")
    s.do("e")
    assert s.do("drop 2 pebbles") == "You drop 2 pebbles."
    s.do("w")
    assert s.do("e") == "Here: 2 pebbles."
    s.do("autopickup off")
    s.do("e")
    s.do("e")
    assert names(s) == ["pebble"]


def test_letters_last_through_drops_stairs_and_saves():
    s = staged(HALL, "club", "maul", "band")
    s.do("drop b")
    s.do(Send(at_depth(0)))
    s.reload()
    assert {item.look.name: item.letter for item in inventory_of(s.view).items} == {"club": "a", "band": "c"}


def test_a_full_pack_still_takes_gold_and_more_of_a_stack():
    s = staged("#@$(!#", "pebble", *["band"] * (PACK_SIZE - 1))
    s.do("e")
    s.do("e")
    assert "Your pack is full." in s.do("e")
    now = s.zone.now
    assert s.do("get") == "Your pack is full."
    assert (gold(s.zone, s.hero), count_carried(s.zone, s.hero, "pebble"), s.zone.now) == (6, 4, now)


def test_get_walks_to_what_is_named():
    s = staged("#@....)#")
    assert s.do("get club") == "You take a club (a)."
    assert "You know of no" in s.do("get maul")


def test_a_kit_is_known_and_worn():
    s = staged(kind="squire")
    assert names(s) == ["2 pebbles", "club", "potion of stinging"]
    assert (stat(s.zone, s.hero, "damage"), s.view.attack.id) == (3, "poke")


@pytest.mark.parametrize("off", ["unequip club", "drop club", "put club in bag"])
def test_gear_comes_off_exactly(off):
    s = staged(HALL, "club", "bag")
    s.do("wield club")
    s.do(off)
    assert (stat(s.zone, s.hero, "damage"), s.view.attack.id, s.zone.entities.query(Worn)) == (1, "melee", [])


def test_a_slot_holds_so_many_and_the_oldest_makes_way():
    s = staged(HALL, "band", "band", "band")
    for letter in "bac":
        s.do(f"equip {letter}")
    assert [item.letter for item in inventory_of(s.view).items if item.worn] == ["a", "c"]
    assert stat(s.zone, s.hero, "armour") == 2


def test_gear_is_compared_with_what_it_would_replace():
    s = staged(HALL, "club", "maul")
    s.do("equip club")
    assert item_facts(s.view, inventory_of(s.view).items[1])[-1].text.startswith(
        "Against your club: +1 armour, +3 damage"
    )


def test_an_improvement_waits_until_it_is_given():
    s = staged(HALL, "club", "maul", "polish")
    s.do("equip club")
    s.do("use polish")
    assert [choice.label for choice in s.player.frontend.menus[-1].make(s.view).choices] == ["club"]
    s.reload()
    assert s.do("improve maul") == "That is as good as it will get."
    assert "a +1 club" in s.do("improve club")
    assert stat(s.zone, s.hero, "damage") == 4
    assert s.do("improve club") == "You have nothing to improve it with."


def test_a_retort_answers_a_neighbour_once():
    s = staged("#@d#", "band")
    s.do("equip band")
    strike = s.view.attack.effects
    affect(s.zone, strike, maker_of(s.zone, s.one()), s.hero)
    s.wait()
    assert s.hp(s.one()) == 93


def test_an_unknown_potion_gives_nothing_away_until_it_is_drunk():
    s = staged(HALL, "sting", "sting")
    [item] = inventory_of(s.view).items
    shown = repr((item, item_menu(item.id, s.view).text, throwing_ability(s.view, item)))
    assert item.kind is None and "sting" not in shown and "radius=0" in shown
    assert "is a potion of stinging" in s.do("drink potion")
    assert (s.hp(), names(s)) == (91, ["potion of stinging"])
    notes = {choice.label: choice.note for choice in known_items_menu(s.view).choices}
    assert notes["potion of stinging"] in item.look.name


def test_knowledge_is_the_heros_own_and_looks_hold_everywhere():
    s = staged(HALL, "sting", "sting")
    bob = s.join("Bob")
    stow(s.zone, create_item(s.zone, "sting", 2), bob.view.hero)
    [seems] = names(s, bob)
    assert names(s) == [seems]
    s.do("use potion")
    s.do(Send(at_depth(0)), bob)
    s.reload()
    assert (names(s), names(s, bob)) == (["potion of stinging"], [seems])


def test_looks_differ_between_seeds():
    assert len({names(staged(HALL, "sting", seed=str(seed)))[0] for seed in range(6)}) > 2


def test_a_thrown_potion_splashes_and_is_learnt():
    s = staged("#########\n#....d..#\n#@...d.d#\n#########", "sting")
    assert "is a potion of stinging" in s.do("throw potion at 5,2")
    assert ([s.hp(dummy) for dummy in s.all("dummy")], s.all("sting")) == ([91, 91, 100], [])


def test_a_missile_falls_where_it_hit():
    s = staged(HALL, "pebble", "pebble")
    s.do("throw pebble")
    assert (s.hp(s.one()), names(s)) == (98, ["pebble"])
    assert [thing.cell for thing, _ in items_on_map(s.view)] == [s.cell(s.one())]


def test_nothing_is_left_lying_in_a_chasm():
    s = Stage("#######\n#@.XXX#\n#######", THINGS, legend={"X": "chasm"})
    stow(s.zone, create_item(s.zone, "pebble"), s.hero)
    s.do("throw pebble at 4,1")
    assert s.cell(s.one("pebble")) == (2, 1)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("throw club", "That is not made for throwing."),
        ("throw pebble at me", "Aim away from yourself."),
        ("equip pebble", "That can't be worn or wielded."),
        ("unequip club", "That is not in use."),
        ("drop sword", 'You are carrying no "sword".'),
        ("put bag in bag", "One bag will not go in another."),
        ("get", "There is nothing here to pick up."),
    ],
)
def test_a_refusal_costs_nothing(line, answer):
    s = staged(HALL, "club", "pebble", "bag")
    assert (s.do(line), s.zone.now, names(s)) == (answer, 0, ["bag", "club", "pebble"])


def test_a_bag_has_its_own_contents_and_capacity():
    s = staged(HALL, "bag", "club", "maul", "band")
    s.do("put club in bag")
    s.do("put maul in bag")
    assert s.do("put band in bag") == "There is no more room in the bag."
    s.do("drop bag")
    assert "You know of no" in s.do("get club")
    s.do("get")
    s.do(Send(at_depth(0)))
    s.do("get all from bag")
    assert names(s) == ["bag", "band", "club", "maul"]


def test_a_chest_is_filled_once():
    s = staged("#@..B#")
    s.do("open box")
    assert s.player.frontend.menus[-1].make(s.view).title == "Opened box"
    s.do("get all")
    s.do("open box")
    assert (names(s), container_contents(s.view, s.one("box"))) == (["3 pebbles", "club"], [])


def test_on_a_server_a_chest_and_a_prize_are_there_for_each_hero_once():
    s = staged("#####\n#.B.#\n#@).#\n#...#\n#####", shared=True, live=True)
    s.zone.entities.tag(prize := s.one("club"), PERSONAL)
    players = [s.player, s.join("Bob")]
    for player in players * 2:
        s.do("open box", player)
    bobs = [item.id for item in container_contents(players[1].view, s.one("box"))]
    assert (len(bobs), s.do(Get(bobs[0]))) == (2, "That is someone else's, for now.")
    for player in players * 2:
        s.do("get all from box", player)
        s.do(Get(prize), player)
    assert [names(s, player) for player in players] == [["3 pebbles", "club", "club"]] * 2
    assert [prize in [thing.id for thing in player.view.things] for player in (*players, s.join("Cy"))] == [0, 0, 1]


def test_a_trap_sprung_by_what_a_hero_throws_spares_other_heroes():
    vent = '[fixture.vent]\nname = "vent"\nglyph = "^"\ntrap = { effects = [{ do = "ignite", turns = 3, radius = 1 }] }'
    s = Stage(HALL.replace("d", "v"), THINGS + vent, shared=True, live=True, v="vent")
    bob = s.join("Bob")
    place(s.zone, bob.view.hero, (5, 1))
    dummy = spawn(s.zone, "dummy", (5, 3))
    s.do(Throw(stow(s.zone, create_item(s.zone, "pebble"), s.hero), (5, 2)))
    s.wait(2)
    assert s.hp(dummy) < s.hp(bob.view.hero) == 100


def test_a_reward_of_several_is_named_as_they_would_be_in_the_pack():
    catalog = world(THINGS)[1]
    assert [GiveItem(item=id, count=2).describe(catalog) for id in ("pebble", "sting")] == [
        "2 pebbles",
        "2 potions of stinging",
    ]


def test_on_a_server_a_drop_is_reserved_for_a_while_and_crumbles_at_last():
    s = staged("####\n#@.#\n####", "club", "maul", shared=True, live=True)
    bob = s.join("Bob")
    s.do("drop club")
    s.do("drop maul")
    assert s.do("get club", bob) == "That is someone else's, for now."
    s.zone.tick(s.zone.now + CLAIM_DURATION)
    assert s.do("get club", bob) == "You take a club (a)."
    s.zone.tick(s.zone.now + LITTER_LIFETIME)
    assert (len(s.all("club")), s.all("maul")) == (1, [])


def test_what_another_takes_out_of_sight_is_still_thought_to_be_there():
    s = staged("#####\n#@#)#\n#.#.#\n#...#\n#####", shared=True, live=True)
    bob = s.join("Bob")
    MapFloor().apply(s.zone, Impact(Maker(), s.hero, s.cell()))
    [(was, seemed)] = items_on_map(s.view)
    stow(s.zone, club := s.one("club"), bob.view.hero)
    s.do("equip club", bob)
    assert [(thing, item.gear, item.worn) for thing, item in items_on_map(s.view)] == [(was, seemed.gear, False)]
    assert was.id == club


def test_a_gift_that_does_not_fit_is_kept_for_its_hero():
    s = staged("####\n#@.#\n####", *["maul"] * PACK_SIZE, shared=True, live=True)
    bob = s.join("Bob")
    affect(s.zone, [GiveItem(item="club")], Maker(), s.hero)
    s.zone.tick(s.zone.now + 2 * CLAIM_DURATION)
    assert s.do(Get(s.one("club")), bob) == "That is someone else's, for now."


@pytest.mark.parametrize(("shared", "prizes"), [(True, [1, 2]), (False, [1, 3])])
def test_a_boss_that_comes_back_pays_each_hero_once(shared, prizes):
    s = Stage(HALL, THINGS + '[monster.chief]\ninherit = "hoarder"\nboss = { depth = 1 }', shared=shared, live=True)
    counts = []
    for _ in prizes:
        kill(s.zone, spawn(s.zone, "chief", (7, 1)), maker_of(s.zone, s.hero))
        s.join("Bob")
        counts.append(len(s.all("club")))
    assert counts == prizes


def test_get_goes_back_to_a_chest_that_has_been_opened():
    s = staged("########\n#B@....#\n########")
    assert s.do("get all from box") == "You have not looked in the box. Open it first."
    for line in ("open box", "e", "e", "get club from box", "e", "e", "get all from box"):
        s.do(line)
    assert names(s) == ["3 pebbles", "club"]
    assert s.do("get all from sack") == 'You know of no container here called "sack".'


def test_monsters_drop_their_loot_unless_summoned():
    s = staged("#h@.#")
    spawn(s.zone, "hoarder", (3, 0), Summoned(s.hero))
    assert "drops" not in s.do("e")
    assert "The hoarder drops 3 pebbles and a club." in s.do("w")


def test_loot_does_not_depend_on_what_happened_first():
    def drops(order):
        s = staged("#@.L.L#", seed="5")
        for monster in [s.all("lucky")[index] for index in order]:
            s.zone.rng.bits()
            kill(s.zone, monster, maker_of(s.zone, s.hero))
            s.wait()
        return sorted((thing.cell, item.look.name) for thing, item in items_on_map(s.view))

    assert drops([0, 1]) == drops([1, 0]) != []


def test_a_thief_takes_what_is_loose_and_gives_it_up_in_death():
    s = staged("#@d#", "club", "maul", "pebble")
    s.do("equip club")
    for _ in range(3):
        affect(s.zone, [Steal()], maker_of(s.zone, s.one()), s.hero)
    assert names(s) == ["club", "maul"]
    s.zone.set(s.one(), Summoned(0))
    kill(s.zone, s.one(), maker_of(s.zone, s.hero))
    s.wait()
    assert s.do("e") == "You take a pebble (c)."


def test_whisking_goes_far_but_never_somewhere_sealed():
    for seed in range(8):
        s = staged("#@.......#........#", seed=str(seed))
        affect(s.zone, [Whisk()], maker_of(s.zone, s.hero), s.hero)
        assert 5 <= s.cell()[0] <= 8


def test_a_map_shows_the_floor_its_walls_and_its_items_but_not_the_rock():
    s = staged("###########\n#@#####.)##\n###########")
    affect(s.zone, [MapFloor()], maker_of(s.zone, s.hero), s.hero)
    assert [bool(s.view.tile((x, 1))) for x in range(11)] == [x not in (3, 4, 5, 10) for x in range(11)]
    assert [thing.look.name for thing in s.view.things] == ["club"]


def test_nothing_drops_where_the_seed_was_chosen():
    s = staged("#@h#")
    s.zone.set(s.zone.id, replace(s.zone.place, barren=True))
    s.do("e")
    assert (s.all("hoarder"), s.zone.entities.query(Stack)) == ([], [])


def test_too_few_looks_is_a_fault():
    with pytest.raises(Problems, match="has only 1 looks"):
        world('[guise.potion]\nlooks = [{ name = "red potion" }]')


def test_every_item_in_the_world_can_be_described_and_put_to_use():
    kinds = world()[1].section(Kind, "item")
    assert len(kinds) >= 60
    for kind in kinds:
        s = Stage(HALL)
        item = stow(s.zone, create_item(s.zone, kind.id), s.hero)
        for _ in range(2):
            stow(s.zone, create_item(s.zone, kind.id), s.hero)
        assert all(item_facts(s.view, each) and item_menu(each.id, s.view) for each in inventory_of(s.view).items)
        if kind.part(Gear):
            s.do(Equip(item))
            assert s.zone.has(item, Worn)
        if kind.part(Missile):
            assert "You throw" in s.do(Throw(item, s.cell(s.one())))
        if kind.part(Consumable) and not kind.part(Consumable).when:
            before = count_carried(s.zone, s.hero, kind.id)
            s.do(Use(item))
            assert count_carried(s.zone, s.hero, kind.id) == before - 1


def census(zone):
    total = Counter(pennies=sum(purse.gold for purse in zone.entities.table(Purse).values()))
    for item, stack in zone.entities.table(Stack).items():
        assert zone.has(item, Position) != zone.has(item, Held)
        total[zone.need(item, Identity).kind] += stack.count
    return total


@settings(max_examples=25, deadline=None)
@given(st.lists(st.tuples(*[st.integers(0, 50)] * 4), min_size=10, max_size=40))
def test_no_run_of_commands_makes_or_loses_an_item(moves):
    s = staged("#####\n#($)#\n#@B(#\n#####", "bag", "bag", "band", "maul", "pebble", live=True)
    players = [s.player, s.join("Bob")]
    s.do(Interact(box := s.one("box")))
    before = census(s.zone)
    for who, what, a, b in moves:
        things = [*s.zone.entities.query(Stack), box, s.hero]
        first, second = things[a % len(things)], things[b % len(things)]
        commands = [Get(), Get(first), Get(source=first), Drop(first, b % 3), Put(first, second, b % 2), Equip(first)]
        commands += [Unequip(first), Improve(first), Throw(first, (a % 5, b % 4)), Move((a % 3 - 1, b % 3 - 1))]
        s.do(commands[what % len(commands)], players[who % 2])
        assert census(s.zone) == before
        for player in players:
            letters = [s.zone.need(item, InventoryLetter).letter for item in items_in(s.zone, player.view.hero)]
            assert len(set(letters)) == len(letters)
