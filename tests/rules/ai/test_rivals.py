"""A seed has one of two bosses on each of three floors, and all that depends on a boss works with either."""

from collections import Counter

import pytest

from mud.content.problems import Problems
from mud.rules.areas import find_floor
from mud.rules.belongings import destroy
from mud.rules.combat.health import kill
from mud.rules.habitat import Rivals, choose_bosses
from mud.rules.items.loot import LootSeed
from mud.rules.kinds import Kind
from mud.rules.movement.travel import depart
from mud.rules.movement.ways import GoThrough
from mud.rules.sides import maker_of
from mud.rules.space import place, spawn
from mud.rules.town.quests import Quest
from tests.lint.test_reach import problems
from tests.stage import Stage, at_depth, plan_at, world

PAIRS = {3: ("foreman", "iron_mule"), 6: ("sporemother", "moth_dowager"), 9: ("precentor", "drowned_sexton")}
CATALOG = world()[1]


def chosen(seed, depth, catalog=CATALOG):
    return [boss.id for boss in choose_bosses(catalog, find_floor(catalog, None, depth), str(seed))]


def seed_with(boss, depth=3):
    return next(str(seed) for seed in range(1, 50) if chosen(seed, depth) == [boss])


def slay(s, boss):
    kill(s.zone, s.one(boss), maker_of(s.zone, s.hero))
    return s.wait()


def test_seeds_have_every_combination_about_equally():
    counts = Counter(tuple(chosen(seed, depth)[0] for depth in PAIRS) for seed in range(400))
    assert len(counts) == 8
    assert min(counts.values()) > 30


@pytest.mark.parametrize(("depth", "boss"), [(depth, boss) for depth, pair in PAIRS.items() for boss in pair])
def test_a_floor_has_only_the_seeds_boss_which_bars_the_stairs_until_it_falls(depth, boss):
    s = Stage(seed=seed_with(boss, depth), depth=depth)
    assert [kind for kind in PAIRS[depth] if s.all(kind)] == [boss]
    assert s.zone.has(s.one(boss), LootSeed)
    place(s.zone, s.hero, s.zone.place.goal)
    assert f"while {CATALOG.get(Kind, boss).name} lives" in s.do(GoThrough())
    assert "The way down is open." in slay(s, boss)
    place(s.zone, s.hero, s.zone.place.goal)
    s.do(GoThrough())
    assert s.zone.place.depth == depth + 1


@pytest.mark.parametrize("boss", PAIRS[3])
def test_the_quest_names_both_and_takes_either(boss):
    s, goal = Stage(seed=seed_with(boss), depth=3), CATALOG.get(Quest, "last_shift").goal
    assert "the Foreman or the Iron Mule" in goal.task(CATALOG)
    assert goal.targets(s.zone, s.hero) == [s.one(boss)]
    slay(s, boss)
    assert goal.progress(s.zone, s.hero, 0) == (1, 1)


def come_back_as_a_newcomer(s):
    s.player = s.join("Bob")
    depart(s.zone, s.hero, at_depth(3))
    s.wait()


def test_a_server_brings_back_the_rival():
    s = Stage(seed=seed_with("iron_mule"), depth=3, shared=True)
    slay(s, "iron_mule")
    s.reload()
    come_back_as_a_newcomer(s)
    assert (len(s.all("iron_mule")), s.all("foreman")) == (1, [])


def test_a_floor_that_was_saved_before_there_were_rivals_keeps_its_boss():
    s = Stage(seed=seed_with("iron_mule"), depth=3, shared=True)
    cell = s.cell(s.one("iron_mule"))
    destroy(s.zone, s.one("iron_mule"))
    s.zone.remove(s.zone.id, Rivals)
    spawn(s.zone, "foreman", cell)
    place(s.zone, s.hero, s.zone.place.goal)
    assert "while the Foreman lives" in s.do(GoThrough())
    slay(s, "foreman")
    come_back_as_a_newcomer(s)
    assert (len(s.all("foreman")), s.all("iron_mule")) == (1, [])


def test_a_packs_second_boss_stands_beside_either():
    catalog = world('[monster.ogre]\ninherit = "dummy"\nboss = { depth = 3 }')[1]
    for boss in PAIRS[3]:
        assert {boss, "ogre"} <= {spawn.kind for spawn in plan_at(catalog, seed_with(boss), 3).spawns}


@pytest.mark.parametrize(
    "toml",
    [
        "[monster.foreman]\nhealth = 200",
        '[quest.grudge]\ninherit = "slate"\ngoal = { is = "slay", monster = "foreman", depth = 3 }',
        '[game.gloamdeep]\nfinal_bosses = ["foreman"]',
    ],
)
def test_a_pack_that_builds_on_a_boss_meets_it_on_every_seed(toml):
    catalog = world(toml)[1]
    assert {chosen(seed, 3, catalog)[0] for seed in range(20)} == {"foreman"}
    assert len({chosen(seed, 6, catalog)[0] for seed in range(20)}) == 2


def test_a_pack_that_takes_a_boss_away_takes_its_rival_too():
    assert chosen(seed_with("moth_dowager", 6), 6, world("[monster.sporemother]\nboss = false")[1]) == []


@pytest.mark.parametrize(
    ("boss", "fault"),
    [('instead_of = "foreman", depth = 4', "give no depth"), ('instead_of = "iron_mule"', "a rival itself")],
)
def test_a_rival_that_makes_no_sense_is_refused(boss, fault):
    with pytest.raises(Problems, match=fault):
        world(f'[monster.ogre]\ninherit = "dummy"\nboss = {{ {boss} }}')


PIT = """
[item.key]
name = "key"
glyph = "-"
[loot.the_key]
draws = [{ item = "key" }]
[area.pit]
name = "pit"
region = "mossvault"
floors = 1
depth = 3
[link.drop]
at = { area = "lanterns_end", spot = "lane" }
to = "pit"
one_way = true
[link.out]
at = "pit"
to = "lanterns_end"
one_way = true
key = "key"
[monster.ogre]
inherit = "rat"
found = false
boss = { area = "pit" }
loot = "the_key"
[monster.troll]
inherit = "rat"
found = false
boss = { instead_of = "ogre" }
loot = "%s"
"""


def test_mud_check_counts_on_a_prize_only_if_either_boss_has_it(tmp_path):
    assert problems(tmp_path, PIT % "the_key") == []
    [(_, message)] = problems(tmp_path, PIT % "boss")
    assert 'without the item "key"' in message
