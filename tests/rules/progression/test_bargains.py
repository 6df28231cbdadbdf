"""Altars, and the bargains that they offer."""

import pytest

from mud import Game
from mud.content.problems import Problems
from mud.rules.combat.health import kill, wound
from mud.rules.movement.interact import Interact
from mud.rules.progression.bargains import MAX_BARGAINS, Bargain, StrikeBargain, bargains_of, offers_at
from mud.rules.sides import Maker, maker_of
from mud.rules.stats import stat
from mud.sim.directives import Send
from mud.sim.features import load_world
from mud.view.menus.character import character_menu
from tests.stage import Stage, at_depth, plan_at, world

ALL_SHOWN = "[fixture.bargain_altar]\naltar.offers = 9"
CHAPEL = "#####\n#AAA#\n#A@d#\n#...#\n#####"


def chapel(toml=ALL_SHOWN, **options):
    s = Stage(CHAPEL, toml, A="bargain_altar", **options)
    return s, s.all("bargain_altar")


def test_both_terms_are_shown_before_a_bargain_is_struck_and_are_then_on_the_sheet():
    hero = Game.from_map("#@A#", legend={"A": "bargain_altar"}).join("Ada")
    shown = hero.do("use stone")
    name, terms = shown.splitlines()[1].split(". ", 1)
    assert shown.count("Gain:") == shown.count("Price:") == 2 and terms not in hero.do("score")
    hero.do("use stone"), hero.do("1")
    assert "The offer stands" in hero.do("1") and terms not in hero.do("score")
    hero.do("use stone"), hero.do("1")
    assert "You strike" in hero.do("2") and f"{name}. {terms}" in hero.do("score")
    assert "You have made your bargain here" in hero.do("use stone")


def test_a_bargain_lasts_through_stairs_saving_and_a_death():
    s, altars = chapel(shared=True)
    s.do(StrikeBargain(altars[0], "pit_prop_bargain"))
    s.do(Send(at_depth(2))), s.reload()
    kill(s.zone, s.hero, Maker())
    s.zone.events.drain(), s.wait()
    assert s.view.place.safe
    assert (stat(s.zone, s.hero, "armour"), stat(s.zone, s.hero, "move_speed")) == (4, 80)
    row = character_menu(s.view).choices[0]
    assert row.label == "The pit prop's bargain" and "Price:" in row.detail[0].text


def test_a_bargain_can_give_a_trigger():
    s, altars = chapel()
    s.do(StrikeBargain(altars[0], "lampreys_bargain"))
    wound(s.zone, s.hero, 40, Maker())
    before = s.hp()
    kill(s.zone, s.one(), maker_of(s.zone, s.hero))
    s.zone.events.drain()
    assert s.hp() == before + 8


def test_a_hero_keeps_only_so_many_and_each_once():
    s, altars = chapel()
    for altar in altars:
        told = s.do(StrikeBargain(altar, offers_at(s.zone, s.hero, altar)[0].id))
    assert f"more than {MAX_BARGAINS}" in told
    assert len({each.id for each in bargains_of(s.zone, s.hero)}) == MAX_BARGAINS


def test_only_what_an_altar_beside_the_hero_offers_can_be_struck_and_each_hero_has_its_own_go():
    s, (altar, *_) = chapel("", shared=True, live=True)
    offered = [each.id for each in offers_at(s.zone, s.hero, altar)]
    other = next(id for id in s.zone.catalog.all(Bargain) if id not in offered)
    for order in (StrikeBargain(altar, other), StrikeBargain(altar, "nonsense"), StrikeBargain(s.one(), offered[0])):
        assert "not on offer" in s.do(order)
    assert "You strike" in s.do(StrikeBargain(altar, offered[0]))
    assert "made your bargain" in s.do(StrikeBargain(altar, offered[1]))
    bo = s.join("Bo")
    s.do("south")
    assert "not on offer" in s.do(StrikeBargain(altar, offered[1]))
    s.do(bo.view.approach(s.cell(altar), Interact(altar)), bo), s.wait(4)
    assert "You strike" in s.do(StrikeBargain(altar, offered[0]), bo)


def test_a_run_meets_a_few_altars():
    catalog = world()[1]
    plans = (plan_at(catalog, str(seed), depth) for seed in range(8) for depth in range(1, 13))
    assert 2 <= sum(spawn.kind == "bargain_altar" for plan in plans for spawn in plan.spawns) / 8 <= 5
    assert len(catalog.all(Bargain)) >= 6


@pytest.mark.parametrize(
    ("toml", "problem"),
    [
        ('[bargain.x]\nname = "x"\ngain.modifiers.armour = 1\nprice = {}', "needs `modifiers` or `triggers`"),
        ('[bargain.lampreys_bargain]\nwithout = ["gain.words"]', "say what these do"),
        ('[fixture.bargain_altar]\nuse.times = "once"', "free to look and come back"),
    ],
)
def test_a_bad_bargain_or_altar_is_refused_with_its_cause(toml, problem):
    with pytest.raises(Problems, match=problem):
        load_world(text=toml)
