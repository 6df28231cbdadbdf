"""The campaign's tools, marks, curios, treasuries and skill trees, each tried as a player would use it."""

import pytest

from mud.rules.effects.statuses import active_statuses, give_status
from mud.rules.items.equipment import Gear
from mud.rules.items.improving import Improvements
from mud.rules.items.marks import Mark
from mud.rules.items.stacks import Marked, create_item, stow
from mud.rules.items.tools import SpentCharges, ToolPart
from mud.rules.items.treasuries import Treasury
from mud.rules.kinds import Kind
from mud.rules.progression.skills import Skill
from mud.rules.sides import Maker
from mud.view.descriptions.items import item_facts, kind_facts
from mud.view.knowledge.items import inventory_of
from tests.screen_harness import ScreenHarness
from tests.stage import Stage, plan_at, world

CATALOG = world()[1]
ITEMS = CATALOG.section(Kind, "item")
HALL = """
    ############
    #..........#
    #..........#
    #@..d......#
    #..........#
    #..........#
    ############
"""
FOE = """
[monster.chaser]
inherit = "dummy"
health = 5000
mind = { brain = "prowler" }
"""


def holding(kind, picture=HALL, **options):
    stage = Stage(picture, FOE, **options)
    return stage, stow(stage.zone, create_item(stage.zone, kind), stage.hero)


def statuses(stage, entity):
    return {each.status for each in active_statuses(stage.zone, entity)}


def foe_is(*ids):
    return lambda stage: set(ids) <= statuses(stage, stage.one())


def ground_is(cell, tile):
    return lambda stage: stage.zone.ground.tile(cell).id == tile


# For each tool: what is typed, and what must then be true.
USES = {
    "signal_gun": (["lamp shut", "use a at 4,3"], lambda stage: len(stage.view.foes) == 1 and foe_is("blinded")(stage)),
    "long_snuffer": (["use a"], lambda stage: "shadow_veiled" in statuses(stage, stage.hero)),
    "burning_glass": (["use a"], lambda stage: stage.hp(stage.one()) < 95),
    "night_latch": (["lamp shut", "use a at 9,1"], lambda stage: stage.cell() == (9, 1)),
    "foxfire_chalk": (["use a", "lamp shut"], lambda stage: len(stage.view.foes) == 1),
    "tallow_press": (["east", "east", "use a"], foe_is("weakened")),
    "sappers_wedge": (["use a"], lambda stage: stage.hp(stage.one()) < 100 and ground_is((4, 3), "chasm")(stage)),
    "fern_sower": (["use a"], lambda stage: ground_is((3, 3), "foliage")(stage) and not stage.view.foes),
    "dowsing_fork": (["use a"], foe_is("wet", "slowed")),
    "grease_gun": (["use a"], lambda stage: ground_is((2, 3), "oil")(stage) and foe_is("oil_slicked")(stage)),
    "bee_smoker": (["use a", "wait"], lambda stage: not stage.view.foes),
    "storm_jar": (["east", "use a"], lambda stage: stage.hp(stage.one()) < 100 and not statuses(stage, stage.one())),
    "shaving_mirror": (["use a"], lambda stage: (stage.cell(), stage.cell(stage.one())) == ((4, 3), (1, 3))),
    "well_grapnel": (["use a"], lambda stage: stage.cell(stage.one()) == (2, 3)),
    "forge_bellows": (["use a"], lambda stage: (stage.cell(stage.one()), stage.hp(stage.one())) == ((8, 3), 100)),
    "vaulting_pole": (["use a at 5,1"], lambda stage: stage.cell() == (5, 1)),
    "sealing_ladle": (["use a"], foe_is("stunned", "wax_cased")),
    "felt_clapper": (["use a"], foe_is("silenced")),
    "overseers_watch": (["use a"], lambda stage: "hasted" in statuses(stage, stage.hero)),
}


@pytest.mark.parametrize("tool", USES)
def test_a_tool_does_what_it_is_for(tool):
    stage, item = holding(tool)
    lines, has_worked = USES[tool]
    said = [stage.do(line) for line in lines]
    assert stage.zone.need(item, SpentCharges).count == 1, said
    assert has_worked(stage), said


def test_the_drill_opens_a_wall_and_keeps_its_charge_on_open_ground():
    stage, drill = holding("rock_drill", "########\n#.@###.#\n########")
    assert stage.do("use drill at west") == "It would do nothing there."
    assert not stage.zone.has(drill, SpentCharges)
    stage.do("use drill at east")
    for _ in range(4):
        stage.do("east")
    assert stage.cell() == (6, 1)


def test_the_wedge_will_not_cut_the_only_way():
    stage, _ = holding("sappers_wedge", "#######\n#@.d..#\n#######")
    assert stage.do("use wedge") == "It would do nothing there."


def test_the_mallet_draws_a_monster_to_where_the_hero_is_not():
    stage, _ = holding("knockers_mallet", HALL.replace("d......", "......c"), c="chaser")
    stage.do("lamp shut")
    stage.do("use mallet at 7,1")
    trail = [stage.cell(stage.one("chaser")) for _ in range(6) if stage.wait() is not None]
    assert any(abs(x - 7) <= 1 and y <= 2 for x, y in trail)


def test_the_glass_wants_light_and_the_latch_wants_dark():
    stage, _ = holding("burning_glass")
    stow(stage.zone, create_item(stage.zone, "night_latch"), stage.hero)
    assert "will not lift" in stage.do("use latch at 5,1")
    stage.do("lamp dim")
    assert "needs you to stand in bright light" in stage.do("use glass at east")


@pytest.mark.parametrize(("tool", "status"), [("storm_jar", "wet"), ("forge_bellows", "burning")])
def test_a_tool_does_more_to_a_foe_who_has_been_prepared(tool, status):
    losses = []
    for prepared in (False, True):
        stage, _ = holding(tool)
        stage.do("east")
        if prepared:
            give_status(stage.zone, stage.one(), status, Maker())
        stage.do("use a")
        losses.append(100 - stage.hp(stage.one()))
    assert losses[1] >= losses[0] + 2


@pytest.mark.parametrize("weapon", ["pile_driver", "dancing_foil"])
def test_a_weapon_that_opens_a_gap_does_not_keep_a_foe_off_for_ever(weapon):
    stage, _ = holding(weapon, "#" * 83 + "\n#" + "." * 40 + "@c" + "." * 39 + "#\n" + "#" * 83, c="chaser")
    stage.do("equip a")
    health = stage.hp()
    for _ in range(12):
        stage.do("fight")
    assert stage.hp() < health


def test_the_full_screen_shows_charges_and_works_a_tool_in_three_keys():
    game = ScreenHarness()
    stow(game.zone, create_item(game.zone, "signal_gun"), game.view.hero)
    game.spawn("dummy", (game.view.cell[0] + 3, game.view.cell[1]))
    game.press("e")
    assert "2/2 charges" in game.text
    game.press("enter", "enter")
    assert any("Signal gun" in line and "1/2" in line for line in game.panel)


def test_there_are_enough_finds_to_choose_among():
    assert sum(kind.part(ToolPart) is not None for kind in ITEMS) >= 14
    assert sum(not mark.clings for mark in CATALOG.all(Mark).values()) >= 16


@pytest.mark.parametrize("mark", CATALOG.all(Mark).values(), ids=lambda mark: mark.id)
def test_each_mark_gains_by_an_improvement(mark):
    stage, item = holding({"weapon": "mace", "body": "leather_coat"}[mark.slots[0]])
    stage.zone.set(item, Marked(mark.id))
    stage.zone.set(stage.hero, Improvements(1))
    stage.do("equip a")
    [growth] = (fact.text for fact in item_facts(stage.view, inventory_of(stage.view).items[0]) if "Each" in fact.text)
    assert "," in growth  # Something besides what the bare item gains.
    assert mark.name in stage.do("improve a")


def test_all_gear_that_can_be_found_can_be_improved():
    assert [kind.id for kind in ITEMS if "found" in kind.parts and (g := kind.part(Gear)) and not g.improves] == []


@pytest.mark.parametrize("seed", "123")
def test_a_run_has_a_treasury_in_each_region(seed):
    kinds = {kind.id for kind in CATALOG.all(Kind).values() if kind.part(Treasury)}
    depths = [depth for depth in range(1, 13) for each in plan_at(CATALOG, seed, depth).spawns if each.kind in kinds]
    assert depths == [2, 4, 7, 10]


@pytest.mark.parametrize("depth", [2, 4, 7, 10])
def test_a_treasury_shows_five_things(depth):
    stage = Stage("#@c#", depth=depth, c="pledge_case")
    stage.do("use case")
    menu = stage.player.frontend.menus[-1].make(stage.view)
    assert len({choice.label for choice in menu.choices}) == 5
    assert f"{menu.choices[2].label} (a)" in stage.do(f"take {menu.choices[2].label}")


def lineage(skill):
    return [skill, *(each for need in skill.needs for each in lineage(CATALOG.get(Skill, need)))]


def excludes(one, other):
    """Return whether two skills exclude each other, themselves or through what they need."""
    return any(rival in lineage(other) for each in lineage(one) for rival in each.rivals(CATALOG))


def largest_build(skills):
    """Return the most skills that one hero could own, with points enough, as a list."""
    if not skills:
        return []
    first, *rest = skills
    rivals = [other for other in rest if excludes(first, other)]
    with_it = [first, *largest_build([skill for skill in rest if skill not in rivals])]
    return max(with_it, largest_build(rest), key=len) if any(rival in rest for rival in rivals) else with_it


@pytest.mark.parametrize("tree", ["cutpurse", "lamplighter", "warden", "yardmaster"])
def test_no_hero_can_own_more_than_three_fifths_of_its_tree_or_more_abilities_than_there_are_keys(tree):
    skills = [skill for skill in CATALOG.all(Skill).values() if skill.tree == tree]
    assert len(largest_build(skills)) <= 0.6 * len(skills)
    granted = {skill.grants for skill in largest_build([skill for skill in skills if skill.grants])}
    assert len(granted | set(CATALOG.get(Kind, tree).parts["abilities"].value)) <= 9


def test_what_an_improvement_adds_to_gear_and_to_its_mark_is_summed():
    view = Stage().view
    facts = kind_facts(view, view.catalog.get(Kind, "soot_cloak"), mark=view.catalog.get(Mark, "mole_mark"))
    assert "Each improvement: +1 armour, +4 evasion." in [fact.text for fact in facts]
