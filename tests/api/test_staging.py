"""Setting a scene with the test kit, and reading it: areas, placing, people, fixtures and a vault's legend."""

import pytest

from mud import Game, MudError, assert_recording

AREAS = '''
[area.inn]
inherit = "drawn"
name = "the inn"
safe = true
map = """
#######
#@...b#
#######
"""
legend.b = "floor"
spots.bar = "b"

[area.crypt]
name = "the crypt"
region = "REGION"
floors = 2
depth = 3
'''


@pytest.fixture
def game():
    region = Game(seed=1)._harness.sim.catalog.section_by_name("region")[0].id
    return Game(seed=1, strict=True, toml=AREAS.replace("REGION", region))


def whereabouts(hero):
    return hero.area, hero.depth, hero.position


def test_a_hero_is_placed_by_area_spot_and_cell(game):
    hero = game.join("Ada")
    assert hero.area == "lanterns_end"
    hero.place(area="inn")
    assert whereabouts(hero) == ("inn", 0, (1, 1))
    hero.place(spot="bar")
    assert hero.position == (5, 1)
    hero.place((3, 1))
    assert hero.position == (3, 1)
    for where, wanted in [
        ({"area": "crypt"}, ("crypt", 3)),
        ({"depth": 3}, ("gloamdeep", 3)),
        ({"area": "crypt", "depth": 4}, ("crypt", 4)),
        ({"depth": 0}, ("lanterns_end", 0)),
    ]:
        hero.place(**where)
        assert (hero.area, hero.depth) == wanted


def test_join_spawn_and_map_take_an_area(game):
    ada, bo = game.join("Ada", area="inn", spot="bar"), game.join("Bo", area="inn", position=(2, 1))
    cy = game.join("Cy", area="crypt", depth=4)
    assert (whereabouts(ada), whereabouts(bo), cy.depth) == (("inn", 0, (5, 1)), ("inn", 0, (2, 1)), 4)
    assert game.spawn("chest", (3, 1), area="inn").area == "inn"
    assert game.map(area="inn").split("\n")[1][4:] == ".@#"
    assert game.map(area="crypt") == game.map(4, area="crypt")
    with pytest.raises(MudError, match="No hero has been there"):
        game.map(depth=4)
    with pytest.raises(MudError, match="several floors"):
        game.map()


def test_a_hero_joins_on_a_cell_of_a_drawn_map():
    assert Game.from_map("#@..#").join("Ada", position=(3, 0)).position == (3, 0)


def test_a_hero_in_a_delve_is_placed_within_it():
    game = Game(seed=1, server=True)
    ada, bo = game.join("Ada"), game.join("Bo", depth=2)
    ada.do("delve")
    ada.place(depth=2)
    assert (ada.depth, "Bo" in ada.do("look"), "Ada" in bo.do("look")) == (2, False, False)
    with pytest.raises(MudError, match="several copies of that floor"):
        game.map(2)


MISTAKES = {
    'no area "in". Did you mean "inn"': lambda game, hero: hero.place(area="in"),
    'no spot "baar"': lambda game, hero: hero.place(area="inn", spot="baar"),
    'no spot "cellar"': lambda game, hero: game.join("Bo", area="inn", spot="cellar"),
    '"crypt" has no depth 1': lambda game, hero: game.join("Bo", area="crypt", depth=1),
    "Nothing can stand at 0,0": lambda game, hero: hero.place((0, 0), area="inn"),
    "outside the map, which is 7 by 3": lambda game, hero: game.join("Bo", area="inn", position=(9, 1)),
    "not both": lambda game, hero: hero.place((1, 1), spot="bar"),
    "two whole numbers": lambda game, hero: hero.place("bar"),
    r"not \(1.5, 1\)": lambda game, hero: game.spawn("rat", (1.5, 1)),
    'no kind "xxx': lambda game, hero: game.spawn("x" * 300, hero.position),
    "4000 characters": lambda game, hero: hero.apply("narrate", words="x" * 5000),
    'no person "rat"': lambda game, hero: game.people("rat"),
    'no fixture "chets"': lambda game, hero: game.fixtures("chets"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(game, message):
    hero = game.join("Ada")
    before = game.hash()
    with pytest.raises(MudError, match=message):
        MISTAKES[message](game, hero)
    assert game.hash() == before


def test_people_and_fixtures_are_found_by_kind(game):
    hero = game.join("Ada")
    [chandler], [cage] = game.people("chandler"), game.fixtures("cage")
    assert chandler in game.people() and cage in game.fixtures() and cage not in game.people()
    hero.place(chandler.position)
    assert max(abs(a - b) for a, b in zip(hero.position, chandler.position, strict=True)) <= 1


def test_a_heros_quests_tags_experience_and_energy_can_be_read():
    toml = """
        [quest.errand]
        name = "Errand"
        giver = "healer"
        goal = { is = "fetch", item = "dagger", depth = 1 }
        offer = "Go."
        reminder = "Well?"
        thanks = "Good."
        rewards = [{ do = "experience", amount = 7 }, { do = "tag", tag = "helpful" }]
    """
    hero = Game(strict=True, toml=toml).join("Ada", "lamplighter")
    assert (hero.quests, hero.experience, "helpful" in hero.tags) == ({}, 0, False)
    hero.do("talk healer")
    hero.do("1")
    assert hero.quests == {"errand": "under way"}
    hero.give("dagger")
    assert hero.quests == {"errand": "finished"}
    hero.do("talk healer")
    hero.do("1")
    assert (hero.quests, hero.experience, "helpful" in hero.tags) == ({"errand": "done"}, 7, True)


def test_energy_is_spent():
    game = Game.from_map("#@..r#", {"r": "rat"}, strict=True)
    hero, [rat] = game.join("Ada", "lamplighter"), game.creatures()
    assert hero.energy == hero.max_energy > 0
    hero.do("cast 1")
    assert (hero.energy < hero.max_energy, rat.energy, rat.max_energy) == (True, 0, 0)


def test_a_vaults_legend_wires_a_lever_and_chooses_kinds(tmp_path):
    legend = {
        "#": {"tile": "wall"},
        "L": {"kind": "lever", "wire": "G"},
        "G": {"tile": "portcullis"},
        "m": {"any": "monster"},
        "r": "rat",
    }
    game = Game.from_map("#L@G.#mmm#r#", legend, strict=True)
    hero = game.join("Ada")
    assert [each.kind for each in game.fixtures()] == ["lever"]
    assert len(game.creatures()) == 4
    assert len({each.kind for each in game.creatures()[:3]}) == 1
    hero.do("pull lever;east;east")
    assert hero.position == (4, 0)
    game.record(tmp_path / "vault.rec")
    assert_recording(tmp_path / "vault.rec")


@pytest.mark.parametrize(
    ("text", "legend", "message"),
    [
        ("@x", {"x": {"knd": "rat"}}, 'legend.x.knd: unknown key. Did you mean "kind"'),
        ("@x", {"x": {"kind": "rta"}}, 'legend.x.kind: unknown kind "rta"'),
        ("@x", {"x": {"tile": "flor"}}, 'unknown tile "flor"'),
        ("@x", {"x": {"kind": "rat", "any": "item"}}, "either a kind or any"),
        ("@x", {"x": {"kind": "lever", "wire": "G"}}, '"x" is wired to "G", which is not on the map'),
        ("@x", {"x": {"deeper": 11}}, "legend.x.deeper: must be from 0 to 10"),
        ("@x", {"x": 3}, 'must give "x" an id, or a table'),
        ("@x", {"x": "y" * 300}, 'must give "x" an id, or a table'),
        ("@x", {1: "rat"}, "must be one character"),
        ("@x", ["rat"], "A legend is a dict"),
        pytest.param("@" + "." * 9999, {}, "cells each way", id="wide"),
    ],
)
def test_a_bad_map_or_legend_is_refused_in_plain_words(text, legend, message):
    with pytest.raises(MudError, match=message):
        Game.from_map(text, legend)
