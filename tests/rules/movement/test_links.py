"""Areas joined by links: going through, locks and conditions, journeys, quests, death and delves."""

import pytest

from mud.content.problems import Problems
from mud.dungeon.floors import plan_floor
from mud.dungeon.validation import dungeon_faults
from mud.rules.areas import floors_of
from mud.rules.items.effects import take_away
from mud.rules.movement.travel import Destination
from mud.rules.multiplayer.restock import RESTOCK_INTERVAL
from mud.rules.progression.endings import Feats
from mud.rules.zone import Address
from mud.sim.delves import OpenDelve
from mud.sim.directives import Send
from mud.sim.features import load_world
from mud.sim.staging import Affect
from tests.places import PLACES, in_places, where
from tests.stage import PROPS, at_depth, plan_at, world


def send(stage, area, floor=1, near="start", instance="main", player=None):
    return stage.do(Send(Destination(Address(instance, area, floor), near)), player)


def apply(stage, effect):
    return stage.do(Affect(stage.hero, effect))


def test_a_door_is_walked_through_both_ways():
    stage = in_places()
    assert "door to Saltmarsh" in stage.do("look")
    assert "You leave by the door.\nYou are in Saltmarsh." in stage.do("go saltmarsh")
    assert (where(stage), stage.cell(), stage.view.place.safe) == (("harbour", 1), (0, 1), True)
    stage.do("east")
    stage.do("west")
    assert (where(stage), stage.cell()) == (("lanterns_end", 1), (47, 9))
    stage.do("enter")
    stage.do("west")  # Out of a door in the outer wall.
    assert where(stage) == ("lanterns_end", 1)


def test_a_walk_passes_over_a_portal_that_it_is_not_bound_for():
    stage = in_places()
    send(stage, "harbour", near=(5, 3))
    apply(stage, '{"do": "gold", "amount": 500}')
    stage.do("east 2")
    assert (where(stage), stage.cell()) == (("harbour", 1), (7, 3))


def test_a_conditional_link_refuses_in_its_own_words_and_a_one_way_link_has_no_way_back():
    stage = in_places()
    send(stage, "harbour", near=(5, 3))
    assert stage.do("east") == "The stone wants a richer passenger." and stage.cell() == (5, 3)
    apply(stage, '{"do": "gold", "amount": 500}')
    assert "The world turns over." in stage.do("east")
    assert (where(stage), stage.cell()) == (("lanterns_end", 1), (4, 5))
    assert stage.cell() not in stage.view.ways


def test_a_key_unlocks_a_link_for_good_for_its_holder_alone():
    stage = in_places(shared=True)
    bo = stage.join("Bo")
    send(stage, "harbour")
    assert "It is locked. You need the crypt key." in stage.do("down")
    stage.do("get key")
    assert "You unlock it with the crypt key.\nYou go down the stairs." in stage.do("down")
    assert "You are at" in stage.do("where") and "in the crypt (depth 4)." in stage.do("where")
    take_away(stage.zone, stage.hero, "crypt_key")
    stage.do("up")
    assert stage.cell() == (3, 2)
    assert "unlock" not in stage.do("down") and where(stage) == ("crypt", 1)
    send(stage, "harbour", player=bo)
    assert "It is locked." in stage.do("down", bo)
    stage.do("get key", bo)  # Each hero has its own to take.
    stage.do("down", bo)
    assert where(stage, bo) == ("crypt", 1)


def test_go_crosses_areas_by_the_ways_that_have_been_seen():
    stage = in_places()
    assert "You know of no" in stage.do("go crypt")
    stage.do("go saltmarsh")
    stage.do("get key")
    stage.do("go crypt")
    stage.do("explore")
    while where(stage) == ("crypt", 1):
        stage.do("explore")
        stage.do("down")
    stage.do("go chandlery")
    assert (where(stage), stage.view.room.name) == (("lanterns_end", 1), "the chandlery")
    stage.do("go crypt depth 5")
    assert where(stage) == ("crypt", 2)
    stage.do("go town")
    assert where(stage) == ("harbour", 1)
    stage.do("go depth 1")
    assert where(stage) == ("gloamdeep", 1)
    assert stage.zone.need(stage.hero, Feats).deepest == 1  # The crypt is no part of the main descent.


def test_a_journey_stops_at_a_lock_and_does_not_start_again_by_itself():
    stage = in_places()
    stage.do("go saltmarsh")
    stage.do("go lantern's end")
    assert "It is locked." in stage.do("go crypt") and where(stage) == ("harbour", 1)
    stage.do("enter reef")
    stage.do("wait")
    assert where(stage) == ("reef", 1)


def test_a_lever_works_in_a_drawn_area():
    stage = in_places()
    send(stage, "reef")
    stage.do("use lever")
    assert stage.zone.ground.tile((4, 2)).walkable


def test_the_travel_effect_takes_a_hero_to_a_spot():
    stage = in_places()
    apply(stage, '{"do": "travel", "to": {"area": "harbour", "spot": "bar"}}')
    stage.wait()
    assert (where(stage), stage.cell()) == (("harbour", 1), (10, 1))


def test_a_hero_wakes_in_the_last_refuge_and_is_told_where_its_pack_lies():
    stage = in_places(shared=True)
    send(stage, "harbour")
    apply(stage, '{"do": "gold", "amount": 40}')
    send(stage, "crypt", 2)
    told = apply(stage, '{"do": "damage", "amount": 1000}') + stage.wait()
    assert "in the crypt, depth 5." in told and where(stage) == ("harbour", 1)


BRANCH = """
[area.burrow]
name = "the burrow"
region = "bare"
depth = 3
borrows = ["item"]

[link.burrow]
at = { depth = [2, 4] }
to = "burrow"
chance = 50

[monster.mole]
inherit = "dummy"
found = { area = "burrow" }

[monster.old_mole]
inherit = "dummy"
name = "old mole"
boss = { area = "burrow" }

[quest.moles]
name = "Moles"
giver = "healer"
goal = { is = "vanquish", area = "burrow" }
offer = "."
reminder = "."
thanks = "."
"""


def has_burrow(plan):
    return any(site.name == "burrow/at" for site in plan.sites)


def test_the_seed_alone_says_whether_and_where_a_branch_is_and_it_moves_no_wall():
    plain, catalog = world()[1], world(PLACES + BRANCH)[1]
    found = set()
    for seed in map(str, range(40)):
        plans = {depth: plan_at(catalog, seed, depth) for depth in (2, 3, 4)}
        found.add(depths := tuple(depth for depth, plan in plans.items() if has_burrow(plan)))
        for depth in depths:
            before, after = plan_at(plain, seed, depth), plans[depth]
            tiles = [[plan.palette[code] for code in plan.cells.flat] for plan in (before, after)]
            changed = {divmod(at, 64)[::-1] for at, (old, new) in enumerate(zip(*tiles, strict=True)) if old != new}
            assert {site.cells[0] for site in (*before.sites, *after.sites)} >= changed != set()
            assert before.spawns == after.spawns
    assert found == {(), (2,), (3,), (4,)}
    assert [fault for seed in "123" for fault in dungeon_faults(catalog, seed)] == []


def test_an_area_has_its_own_kinds_and_only_what_it_borrows():
    catalog = world(PLACES + BRANCH)[1]
    kinds = {spawn.kind for spawn in plan_floor(catalog, "1", floors_of(catalog, "burrow")[0]).spawns}
    monsters = {id for id in kinds if id in {kind.id for kind in catalog.section_by_name("monster")}}
    assert monsters == {"mole", "old_mole"} and kinds - monsters
    assert not any(spawn.kind == "mole" for spawn in plan_at(catalog, "1", 3).spawns)


def seed_with_burrow(catalog):
    floors = ((str(seed), depth) for seed in range(9) for depth in (2, 3, 4))
    sites = ((seed, depth, site) for seed, depth in floors for site in plan_at(catalog, seed, depth).sites)
    return next((seed, depth, site.cells[0]) for seed, depth, site in sites if site.name == "burrow/at")


def test_a_side_areas_boss_does_not_win_the_game():
    stage = in_places(BRANCH)
    send(stage, "burrow")
    boss = stage.one("old_mole")
    stage.do(Affect(boss, '{"do": "damage", "amount": 99}'))
    send(stage, "burrow", near=stage.cell(boss))
    told = stage.do("attack old mole")
    [quest] = [each for each in stage.sim.catalog.section_by_name("quest") if each.id == "moles"]
    assert quest.goal.task(stage.sim.catalog) == "Bring down the old mole in the burrow"
    assert quest.goal.progress(stage.zone, stage.hero, 0) == (1, 1)
    assert "old mole dies" in told and "won" not in told and "way down" not in told and not stage.view.over


def test_a_delve_has_its_own_copy_of_a_branch_and_all_of_it_goes_when_it_closes():
    seed, depth, cell = seed_with_burrow(world(PLACES + BRANCH)[1])
    stage = in_places(BRANCH, shared=True)
    stage.do(OpenDelve(seed, chosen=False))
    delve = stage.view.place.address.instance
    stage.do(Send(at_depth(depth, cell, delve)))
    stage.do("down anyway")
    assert stage.view.place.address == Address(delve, "burrow", 1)
    stage.do("up anyway")
    assert (stage.view.place.address, stage.cell()) == (Address(delve, "gloamdeep", depth), cell)
    send(stage, "harbour")
    stage.do(OpenDelve("other", chosen=False))
    assert [row for row in stage.sim.rows() if row.scope.startswith(f"zone/{delve}/")] == []


def test_a_server_brings_a_drawn_monster_back_where_it_was_drawn():
    stage = in_places(shared=True)
    send(stage, "reef")
    stage.do(Affect(stage.one(), '{"do": "damage", "amount": 1000}'))
    assert not stage.all("dummy")
    stage.wait(RESTOCK_INTERVAL // 8 + 2)
    assert stage.cell(stage.one()) == (7, 1)


LINK = '[link.x]\nat = { area = "harbour", spot = "bar" }\n'


@pytest.mark.parametrize(
    ("toml", "problem"),
    [
        (LINK + 'to = "cript"', 'unknown area "cript". Did you mean "crypt"?'),
        (LINK + 'to = "crypt"', 'the link "crypt_stairs" is there too'),
        (LINK + 'to = { area = "crypt", depth = 1 }', '"crypt" has no depth 1. Choose from 4 to 6.'),
        (LINK + 'to = { area = "crypt", spot = "bar" }', "is generated, so it has no spots"),
        (LINK + 'to = { area = "harbour", spot = "tom" }', 'has no spot "tom". Did you mean "tomb"?'),
        (LINK + 'to = { area = "harbour", spot = "tomb" }', "give each a spot of its own"),
        (LINK + 'to = { area = "reef", depth = 1 }', "is drawn, so name one of its spots"),
        (LINK + 'to = { depth = 2 }\ntile = "wall"', "must be safe to walk on"),
        ('[link.x]\nat = "reef"\nto = { depth = 2 }', '"reef" has no stairs down'),
        ('[area.x]\nname = "x"', "it needs a `map`, to be drawn, or a `region`"),
        ('[area.x]\nname = "x"\nregion = "bare"\nspots.a = "a"', "only an area with a `map`"),
        ('[area.x]\ninherit = "drawn"\nname = "x"\nmap = "###\\n#.#\\n###"', 'it needs an "@"'),
        (f'[area.x]\ninherit = "drawn"\nname = "x"\nmap = "{"#" * 257}"', "to 256 by 128"),
        ('[game.mine]\ntitle = "Mine"\nstart = "reef"', "there can be only one game"),
        ('[monster.x]\ninherit = "dummy"\nfound = true', "with `depths` or an `area`"),
        ('[monster.x]\ninherit = "dummy"\nboss = { area = "crypt", depth = 9 }', "has no depth 9"),
    ],
)
def test_a_bad_area_or_link_is_refused_with_its_cause(toml, problem):
    with pytest.raises(Problems) as refusal:
        load_world(text=f"{PROPS}{PLACES}\n{toml}")
    assert problem in str(refusal.value)


def test_an_area_cannot_be_renamed(tmp_path):
    (tmp_path / "pack.toml").write_text('name = "x"\nversion = "1"\nrenames.area.old = "gloamdeep"')
    with pytest.raises(Problems, match="can't be renamed"):
        load_world([tmp_path])


def test_the_largest_drawn_area_loads_and_can_be_crossed():
    rows = ["#" * 256, "#@" + "." * 253 + "#", *["#" + "." * 254 + "#"] * 125, "#" * 256]
    stage = in_places('[town.plain]\ninherit = "drawn"\nname = "x"\nmap = """\n' + "\n".join(rows) + '"""')
    send(stage, "plain")
    stage.do("go 254,126")
    assert stage.cell() == (254, 126)


@pytest.mark.parametrize(
    ("toml", "words"), [('[link.wade]\nto = "Reef"', "unknown area"), ("[area.reef]\nname = 3", "area.reef.name")]
)
def test_a_faulty_area_is_told_once_and_not_by_each_link(tmp_path, toml, words):
    (tmp_path / "pack.toml").write_text('name = "places"\nversion = "1"')
    (tmp_path / "places.toml").write_text(PLACES.replace('"dummy"', '"rat"'))
    with pytest.raises(Problems) as raised:
        load_world([tmp_path], text=toml)
    assert [words in problem.message for problem in raised.value.problems] == [True]
