"""Fire, gas, water, foliage and chasms, on small maps."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.grid.geometry import DIRECTIONS
from mud.rules.combat.hurtbox import hurt
from mud.rules.effects.base import apply_effects
from mud.rules.effects.statuses import active_status, give_status
from mud.rules.movement.walking import Move, Open
from mud.rules.perception.sight import sees
from mud.rules.sides import Maker, maker_of
from mud.rules.space import danger, place
from mud.rules.terrain.fire import blazes, kindle
from mud.rules.terrain.gas import ReleaseGas, puffs, puffs_at, release_gas
from mud.rules.terrain.reshaping import Reshape, flood_outward, reshape
from tests.stage import Stage

TOML = """
[tile.grass]
burns = { catches = 100, turns = 2 }
[tile.door]
burns = { catches = 100 }
[monster.bat_dummy]
inherit = "dummy"
tags = ["flying"]
[monster.salamander_dummy]
inherit = "dummy"
stats = { resist_fire = 100 }
[monster.boss_dummy]
inherit = "dummy"
boss = { depth = 1 }
"""
LEGEND = {'"': "grass", "{": "foliage", "~": "shallow_water", "}": "deep_water", ":": "chasm", "|": "bars"}
LEGEND |= {"f": "bat_dummy", "s": "salamander_dummy", "B": "boss_dummy"}
NATURE = Maker()


def staged(*rows, **options):
    edge = "#" * (len(rows[0]) + 2)
    return Stage("\n".join([edge, *(f"#{row}#" for row in rows), edge]), TOML, legend=LEGEND, **options)


def step(stage, way="east", sure=False):
    return stage.do(Move(DIRECTIONS[way], sure))


def row(stage, y=1):
    return "".join(stage.zone.ground.tile((x, y)).glyph for x in range(1, stage.zone.ground.width - 1))


def gassed(stage):
    return {puff.cell for puff in puffs(stage.zone)}


def test_fire_spreads_a_cell_a_turn_through_grass_and_doors_and_dies():
    stage = staged('@.""+""."')
    kindle(stage.zone, [(3, 1)], "fire", NATURE)
    stage.wait()
    assert list(blazes(stage.zone)) == [(3, 1), (4, 1)]
    stage.wait(12)
    assert row(stage) == '..,,,,,."'
    assert not blazes(stage.zone)


def test_fire_burns_heroes_and_monsters_alike_and_is_known_as_a_danger():
    stage = staged("@.ds")
    dummy, salamander = stage.one(), stage.one("salamander_dummy")
    kindle(stage.zone, [(2, 1), (3, 1), (4, 1)], "fire", NATURE, turns=5)
    assert danger(stage.zone, dummy, (2, 1)) and not danger(stage.zone, salamander, (2, 1))
    assert "You would burn" in step(stage)
    assert stage.cell() == (1, 1)
    step(stage, sure=True)
    stage.wait(2)
    assert stage.hp() < 100 and stage.hp(dummy) < 100 and stage.hp(salamander) == 100


def test_a_burning_creature_lights_the_grass_that_it_stands_in():
    stage = staged('@.."""d')
    place(stage.zone, stage.one(), (4, 1))
    give_status(stage.zone, stage.one(), "burning", NATURE)
    stage.wait(10)
    assert row(stage) == "...,,,."


def test_water_puts_out_a_creature_and_stops_a_fire():
    stage = staged('@~.""~""')
    give_status(stage.zone, stage.hero, "burning", NATURE)
    step(stage)
    assert not active_status(stage.zone, stage.hero, "burning")
    kindle(stage.zone, [(4, 1), (6, 1)], "fire", NATURE, turns=3)
    stage.wait(20)
    assert row(stage) == '.~.,,~""'
    assert active_status(stage.zone, stage.hero, "wet")


def test_a_flood_puts_out_flames():
    stage = staged("@...")
    kindle(stage.zone, [(4, 1)], "fire", NATURE, turns=50)
    reshape(stage.zone, (4, 1), "shallow_water")
    stage.wait()
    assert not blazes(stage.zone)


def test_water_carries_lightning_once_to_those_in_the_same_pool():
    stage = staged("@~~~.~", "ddf.d.")
    first, second, apart = stage.all("dummy")
    bat = stage.one("bat_dummy")
    for entity, x in ((first, 2), (bat, 3), (second, 4), (apart, 6)):
        place(stage.zone, entity, (x, 1))
    stage.wait()
    hurt(stage.zone, first, 8, "lightning", maker_of(stage.zone, stage.hero))
    stage.wait()
    assert [100 - stage.hp(each) for each in (first, second, bat, apart, stage.hero)] == [12, 9, 0, 0, 0]


def test_water_carries_lightning_from_a_trap_or_a_status_too():
    stage = staged("@~~~", "dd..")
    first, second = stage.all("dummy")
    place(stage.zone, first, (2, 1))
    place(stage.zone, second, (4, 1))
    stage.wait()
    hurt(stage.zone, first, 8, "lightning", NATURE, lingering=True)
    stage.wait()
    assert [100 - stage.hp(each) for each in (first, second)] == [12, 9]


def test_gas_passes_bars_is_held_by_a_door_until_it_opens_and_clears():
    stage = staged("@+..|..")
    release_gas(stage.zone, (3, 1), "firedamp", 20, NATURE)
    stage.wait(6)
    assert gassed(stage) == {(x, 1) for x in range(3, 8)}
    stage.do(Open((2, 1)))
    stage.wait(3)
    assert (1, 1) in gassed(stage)
    stage.wait(80)
    assert not gassed(stage)


def test_a_cloud_covers_about_the_cells_asked_for():
    stage = staged("@" + "." * 20, *["." * 21] * 20)
    release_gas(stage.zone, (11, 11), "firedamp", 30, NATURE)
    sizes = []
    for _ in range(12):
        stage.wait()
        sizes.append(len(gassed(stage)))
    assert 24 <= max(sizes) <= 40


def test_a_spark_sets_off_a_whole_cloud_and_no_other():
    stage = staged("@#..d..#.d")
    caught, spared = stage.all("dummy")
    release_gas(stage.zone, (5, 1), "firedamp", 10, NATURE)
    release_gas(stage.zone, (9, 1), "firedamp", 10, NATURE)
    stage.wait(3)
    assert stage.hp(caught) == 100
    kindle(stage.zone, [(3, 1)], "fire", NATURE)
    stage.wait()
    assert stage.hp(caught) <= 94 and stage.hp(spared) == 100
    assert gassed(stage) == {(9, 1), (10, 1)}


def test_gas_that_drifts_into_a_flame_explodes():
    stage = staged("@.......")
    kindle(stage.zone, [(8, 1)], "fire", NATURE, turns=20)
    release_gas(stage.zone, (5, 1), "firedamp", 10, NATURE)
    assert "The firedamp explodes!" in stage.wait(4)


def test_a_hazard_spares_other_heroes_but_not_its_maker():
    stage = staged("@...", shared=True, live=True)
    other = stage.join("Bo").view.hero
    ada = maker_of(stage.zone, stage.hero)
    everywhere = [(x, 1) for x in range(1, 5)]
    apply_effects(stage.zone, [ReleaseGas(gas="chokedamp")], ada, [], everywhere, (2, 1))
    kindle(stage.zone, everywhere, "fire", ada, turns=5)
    assert not danger(stage.zone, other, (2, 1))
    stage.wait(4)
    assert stage.hp(other) == 100 > stage.hp()


def test_foliage_hides_until_it_is_trampled():
    stage = staged("@{..d")
    assert not sees(stage.zone, stage.hero, stage.one())
    step(stage)
    step(stage, "west")
    assert sees(stage.zone, stage.hero, stage.one())


def test_a_chasm_asks_first_then_drops_a_hero_a_floor():
    stage = Stage("#####\n#>@:#\n#####", legend={":": "chasm"})
    assert "would fall" in step(stage)
    assert "You fall into the dark." in step(stage, sure=True)
    assert stage.zone.place.depth == 2 and stage.hp() < 100


@pytest.mark.parametrize("picture", ["B>@:", "..@:"], ids=["past a boss", "from the last floor"])
def test_no_hero_falls(picture):
    stage = staged(picture)
    assert "climb back" in step(stage, sure=True)
    assert (stage.zone.place.depth, stage.cell()) == (1, (3, 1))


def test_a_chasm_takes_a_monster_but_not_a_flier_or_a_boss():
    stage = staged("@dfB", ">...", "::::")
    for x, kind in enumerate(("dummy", "bat_dummy", "boss_dummy"), 2):
        place(stage.zone, stage.one(kind), (x, 3))
    stage.wait()
    assert not stage.all("dummy")
    assert stage.cell(stage.one("bat_dummy")) == (3, 3) and stage.cell(stage.one("boss_dummy")) == (4, 2)


def test_deep_water_hurts_for_as_long_as_one_stays():
    stage = staged("@}")
    step(stage, sure=True)
    entered = stage.hp()
    stage.wait(2)
    assert stage.hp() < entered < 100
    step(stage, "west")
    left = stage.hp()
    stage.wait(2)
    assert stage.hp() >= left


def test_one_of_two_ways_may_be_cut_but_not_both():
    stage = staged("@...>", ".###.", ".....")
    assert reshape(stage.zone, (3, 1), "chasm")
    assert not reshape(stage.zone, (3, 3), "wall")
    assert not reshape(stage.zone, (5, 1), "shallow_water")


change = st.tuples(
    st.tuples(st.integers(0, 8), st.integers(0, 5)),
    st.sampled_from(["chasm", "wall", "deep_water", "floor", "grass"]),
    st.sampled_from(["ground", "walls", "hazards"]),
    st.integers(0, 3),
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(change, max_size=12))
def test_no_changes_cut_off_the_way_down_or_strand_any_ground(changes):
    zone = staged("@..#...", "...+.:.", ".#.#...", "...#..>").zone
    for cell, tile, over, radius in changes:
        apply_effects(zone, [Reshape(tile=tile, over=over, radius=radius)], NATURE, [], [cell], cell)
        safe = {(x, y) for x in range(9) for y in range(6) if zone.ground.tile((x, y)).is_safe}
        assert zone.ground.paths.path((1, 1), (7, 4))
        assert {cell for cell, _ in flood_outward(zone, (1, 1), safe.__contains__)} == safe


def test_fire_and_gas_go_on_alike_after_a_save():
    def burn(reload):
        stage = staged('@.""{""..', '..""{""d.')
        kindle(stage.zone, [(3, 1)], "fire", NATURE)
        release_gas(stage.zone, (9, 2), "chokedamp", 8, NATURE)
        for _ in range(6):
            stage.wait()
            if reload:
                stage.reload()
        return blazes(stage.zone), puffs_at(stage.zone, (8, 2)), row(stage), stage.hp(stage.one())

    assert burn(reload=True) == burn(reload=False)


def test_nothing_burns_or_changes_in_the_town():
    zone = Stage().zone
    kindle(zone, [zone.place.start], "fire", NATURE, turns=5)
    release_gas(zone, zone.place.start, "chokedamp", 10, NATURE)
    assert not blazes(zone) and not puffs(zone) and not reshape(zone, zone.place.start, "grass")


def test_gas_stacks_poison_no_higher_than_its_cap():
    stage = staged("@")
    release_gas(stage.zone, stage.cell(), "chokedamp", 10, NATURE)
    stage.wait(6)
    assert active_status(stage.zone, stage.hero, "poisoned").stacks == 2
