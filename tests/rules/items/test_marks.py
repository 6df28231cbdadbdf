from functools import partial

import pytest

from mud.content.problems import Problems
from mud.core.errors import Refusal
from mud.rules.combat.hurtbox import hurt
from mud.rules.effects.base import affect
from mud.rules.effects.motion import Summoned
from mud.rules.items.effects import Identify
from mud.rules.items.handling import Put
from mud.rules.items.improving import Improvements
from mud.rules.items.marks import Mark
from mud.rules.items.stacks import PERSONAL, Marked, create_item, items_in, stow
from mud.rules.kinds import create_entity
from mud.rules.multiplayer.trading import Goods, OfferedStack, check_goods
from mud.rules.perception.memory import Discovered
from mud.rules.sides import maker_of
from mud.rules.space import place
from mud.rules.stats import stat
from mud.view.descriptions.items import item_facts
from mud.view.knowledge.items import inventory_of, items_on_map
from tests.stage import Stage, world

MARKS = """
[slot.fist]
name = "fists"
marked = 50

[item.club]
name = "club"
glyph = ")"
equip = { slot = "fist", improves = { damage = 1 } }
throw = { effects = ["strike"] }

[mark.keen]
name = "of keenness"
slots = ["fist"]
modifiers = { armour = 2 }
improves = { armour = 3 }
reactions = [{ on = "hit", stronger = 100, effects = [{ do = "damage", amount = 10, type = "bleeding" }] }]

[mark.sticky]
name = "of glue"
slots = ["fist"]
clings = 100
modifiers = { evasion = -5 }

[mark.grim]
name = "of grimness"
slots = ["fist"]
depths = [5, 9]
reactions = [
    { on = "kill", radius = 1, effects = [{ do = "damage", amount = 7, type = "bleeding" }] },
    { on = "hurt", close = true, effects = [{ do = "damage", amount = 3, type = "bleeding" }] },
]
"""


def marked_club(stage, mark):
    club = create_item(stage.zone, "club")
    stage.zone.set(club, Marked(mark, clings=stage.zone.catalog.get(Mark, mark).clings))
    return club


def carrying(mark, picture="#@d..#", **options):
    stage = Stage(picture, MARKS, **options)
    return stage, stow(stage.zone, marked_club(stage, mark), stage.hero)


def test_a_mark_gives_nothing_away_until_it_is_worn():
    said = []
    for mark in ("keen", "sticky"):
        stage, _ = carrying(mark)
        [club] = inventory_of(stage.view).items
        said.append((club, item_facts(stage.view, club)))
    assert said[0] == said[1]
    assert said[0][0].name == "a marked club"
    assert "The mark comes clear: it is a club of glue." in stage.do("equip club")


def test_an_assay_shows_a_bad_mark_without_its_clinging():
    stage, _ = carrying("sticky")
    affect(stage.zone, [Identify()], maker_of(stage.zone, stage.hero), stage.hero)
    assert stage.do("drop club").endswith("You drop the club of glue.")


def test_a_mark_changes_stats_and_blows_and_grows_with_improvements():
    stage, _ = carrying("keen")
    armour = partial(stat, stage.zone, stage.hero, "armour")
    stage.do("equip club")
    stage.do("hit dummy")
    assert (armour(), stage.hp(stage.one())) == (2, 100 - 1 - 10)
    stage.zone.set(stage.hero, Improvements(1))
    stage.do("improve club")
    stage.do("hit dummy")
    assert (armour(), stage.hp(stage.one())) == (5, 89 - 2 - 20)
    stage.do("unequip club")
    stage.do("hit dummy")
    assert (armour(), stage.hp(stage.one())) == (0, 66)


def test_reactions_answer_only_a_neighbour_when_they_say_so():
    stage, _ = carrying("grim", "#@d.d#")
    stage.do("equip club")
    for dummy in stage.all("dummy"):
        hurt(stage.zone, stage.hero, 1, "physical", maker_of(stage.zone, dummy))
    stage.wait()
    assert [stage.hp(dummy) for dummy in stage.all("dummy")] == [97, 100]


@pytest.mark.parametrize(("summoned", "health"), [(False, 93), (True, 100)])
def test_a_kill_sets_off_reactions_round_the_dead_unless_it_was_summoned(summoned, health):
    stage, _ = carrying("grim", "#@dd.d#")
    stage.do("equip club")
    first, second, far = stage.all("dummy")
    if summoned:
        stage.zone.set(first, Summoned(far))
    hurt(stage.zone, first, 100, "physical", maker_of(stage.zone, stage.hero))
    stage.wait()
    assert (stage.hp(second), stage.hp(far), stage.hp()) == (health, 100, 100)


def test_a_bad_mark_resists_every_way_of_parting_with_it():
    stage, club = carrying("sticky")
    assert "It clings!" in stage.do("equip club")
    spare, bag = (stow(stage.zone, create_item(stage.zone, kind), stage.hero) for kind in ("club", "satchel"))
    stage.wait(100)
    stage.reload()
    for attempt in ("unequip a", "drop a", "throw a at dummy", "equip b", Put(club, bag)):
        assert "clings to you, for 100 more cells" in stage.do(attempt)
    with pytest.raises(Refusal, match="clings to Ada"):
        check_goods(stage.zone, stage.hero, Goods((OfferedStack(club, 1),)))
    assert items_in(stage.zone, stage.hero) == [club, spare, bag]


@pytest.mark.parametrize("remedy", ["new ground", "an improvement"])
def test_a_bad_mark_lets_go_for_good(remedy):
    stage, _ = carrying("sticky")
    stage.do("equip club")
    if remedy == "new ground":
        stage.zone.emit(Discovered(stage.hero, 100))
        stage.wait()
    else:
        stage.zone.set(stage.hero, Improvements(1))
        assert "lets go of you" in stage.do("improve club")
    assert "You put away" in stage.do("unequip club")
    assert "clings" not in stage.do("equip club")


def test_a_mark_is_remembered_out_of_sight_and_copied_with_a_vaults_prize():
    stage = Stage("#@" + "." * 20 + "#", MARKS, shared=True)
    club = marked_club(stage, "keen")
    stage.zone.entities.tag(club, PERSONAL)
    place(stage.zone, club, (2, 0))
    for _ in range(15):
        stage.do("east")
    [(thing, seen)] = items_on_map(stage.view)
    assert (thing.in_sight, seen.name, seen.marked, seen.mark) == (False, "a marked club", True, None)
    stage.do("get club")
    [copy] = items_in(stage.zone, stage.hero)
    assert copy != club
    assert stage.zone.need(copy, Marked).mark == "keen"


def rolled_marks(seed, depth):
    zone = Stage(toml=MARKS, seed=seed, depth=depth).zone
    return [marked and marked.mark for marked in (zone.get(create_entity(zone, "club"), Marked) for _ in range(60))]


def test_found_gear_is_marked_from_the_seed_by_the_slots_chance_and_the_depth():
    shallow = rolled_marks("1", 1)
    assert shallow == rolled_marks("1", 1) != rolled_marks("2", 1)
    assert set(shallow) == {None, "keen", "sticky"}
    assert 15 < shallow.count(None) < 45
    assert "grim" in rolled_marks("1", 5)


def test_gear_that_is_bought_given_or_drawn_in_a_scene_is_never_marked():
    floor, scene = Stage(toml=MARKS, depth=1).zone, Stage("#@.#", MARKS).zone
    assert not any(floor.has(create_item(floor, "club"), Marked) for _ in range(30))
    assert not any(scene.has(create_entity(scene, "club"), Marked) for _ in range(30))


def test_a_mark_must_do_something():
    with pytest.raises(Problems, match="a mark needs `modifiers`, `improves` or `reactions`"):
        world('[mark.blank]\nname = "of nothing"\nslots = ["weapon"]')
