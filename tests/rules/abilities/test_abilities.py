"""Abilities: costs and cooldowns, wind-ups, shapes and bolts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.core.errors import Refusal
from mud.rules.abilities.caster import grant_ability, why_unusable
from mud.rules.abilities.casting import Cast, Casting, Interrupted
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.projectiles import Landed, Projectile, launch
from mud.rules.combat.hurtbox import Hurt, hurt
from mud.rules.effects.statuses import give_status
from mud.rules.movement.ways import TakeStairs
from mud.rules.perception.sight import sees
from mud.rules.sides import Maker, maker_of
from mud.rules.states.definition import CombatMachine, MovementMachine
from mud.rules.states.machines import traits_of
from mud.rules.turns import perform, spend
from tests.stage import Stage

HALL = """
##########
#........#
#@..d..>.#
#........#
##########
"""
BOOK = """
[class.mage]
inherit = "tester"
energy = { name = "ink", maximum = 6, period = 16 }
abilities = ["zap", "hex", "skip", "chant", "crown", "snap", "daze"]

[ability.zap]
name = "zap"
cost = 4
shape = { is = "bolt", range = 8 }
effects = [{ do = "damage", amount = 8 }]

[ability.hex]
name = "hex"
cooldown = 80
shape = { is = "target", range = 5 }
effects = [{ do = "damage", amount = 1 }]

[ability.skip]
name = "skip"
charges = 2
cooldown = 40
hits = "allies"
state = "dodging"
shape = "self"
effects = [{ do = "protect", lasts = 8 }]

[ability.chant]
name = "chant"
windup = 32
fragile = true
shape = { is = "burst", radius = 3 }
effects = [{ do = "damage", amount = 5 }]

[ability.crown]
name = "crown"
combo = { after = ["hex", "skip"], within = 24 }
shape = { is = "line", range = 8 }
effects = [{ do = "damage", amount = 20 }]

[ability.snap]
name = "snap"
recovery = 1
global_cooldown = 12
hits = "allies"
shape = "self"
effects = [{ do = "heal", amount = 1 }]

[ability.daze]
name = "daze"
shape = { is = "target", range = 5 }
effects = [{ do = "status", status = "stunned" }]

[ability.maul]
name = "maul"
heavy = true
windup = 24
shape = { is = "line", range = 4 }
effects = [{ do = "damage", amount = 30 }]

[ability.shove]
name = "shove"
shape = { is = "target", range = 5 }
effects = [{ do = "push", cells = 9 }]

[ability.slow_shot]
inherit = "zap"
shape = { speed = 5 }

[ability.swift_shot]
inherit = "zap"
shape = { speed = 10000 }
"""
DUMMY = (4, 2)


@pytest.fixture
def stage():
    return Stage(HALL, BOOK, kind="mage")


def maul(stage):
    grant_ability(stage.zone, stage.one(), "maul")
    perform(stage.zone, stage.one(), Cast("maul", stage.cell()))


def test_a_refusal_gives_its_reason_and_costs_nothing(stage):
    stage.do(Cast("zap", DUMMY))
    before = stage.sim.hash
    assert (
        stage.do(Cast("zap", DUMMY))
        == why_unusable(stage.zone, stage.hero, "zap")
        == "Zap needs 4 ink, and you have 2."
    )
    assert stage.do(Cast("hex", (8, 2))) == "That is out of reach."
    assert stage.do(Cast("maul", DUMMY)) == "You don't know how to do that."
    assert stage.sim.hash == before


def test_energy_comes_back_with_the_clock(stage):
    stage.do(Cast("zap", DUMMY))
    stage.wait(3)
    assert stage.view.energy.current == 4


def test_no_reload_or_stairway_shortens_a_cooldown(stage):
    for _ in range(3):
        stage.do("northeast" if stage.cell()[1] == 2 else "east")
    while stage.cell() != (7, 2):
        stage.do("southeast" if stage.cell()[0] == 6 else "east")
    stage.do(Cast("hex", DUMMY))
    stage.reload()
    stage.do(TakeStairs("down"))
    assert stage.view.place.depth == 2
    assert stage.view.abilities[1].wait == 80 - 8 - 2


def test_charges_refill_one_by_one(stage):
    charges = []
    for command in [Cast("skip")] * 2 + ["wait"] * 8:
        stage.do(command)
        charges.append(stage.view.abilities[2].charges)
    assert charges == [1, 0, 0, 0, 1, 1, 1, 1, 1, 2]


def test_the_global_cooldown_holds_other_abilities_but_not_steps(stage):
    stage.do(Cast("snap"))
    assert stage.do(Cast("hex", DUMMY)) == "You can use another ability in 2 turns."
    stage.do("east")
    assert stage.cell() == (2, 2)


@pytest.mark.parametrize(("pause", "lands"), [(1, True), (2, False)])
def test_a_sequence_within_its_window_unlocks_the_finisher_once(stage, pause, lands):
    assert stage.do(Cast("crown", DUMMY)) == "Crown is a finisher: it follows hex, then skip."
    stage.do(Cast("hex", DUMMY))
    stage.do(Cast("skip"))
    stage.wait(pause)
    assert stage.view.abilities[4].combo_ready is lands
    stage.do(Cast("crown", DUMMY))
    stage.do(Cast("crown", DUMMY))
    assert stage.hp(stage.one()) == (79 if lands else 99)


def test_a_cast_time_locks_the_caster_and_survives_a_reload():
    stage = Stage(HALL, BOOK, kind="mage", live=True)
    stage.player.press(lambda view: Cast("chant"))
    stage.host.run_until_idle(20)
    stage.reload()
    assert not stage.view.ready
    assert stage.view.me.doing == "casting"
    stage.host.run_until_idle(12)
    assert stage.hp(stage.one()) == 95


def test_damage_interrupts_a_fragile_cast():
    stage = Stage(HALL, BOOK, kind="mage", live=True)
    stage.player.press(lambda view: Cast("chant"))
    stage.host.run_until_idle(5)
    hurt(stage.zone, stage.hero, 1, "physical", Maker())
    stage.host.run_until_idle(40)
    assert len(stage.seen(Interrupted)) == 1
    assert stage.hp(stage.one()) == 100
    assert stage.view.ready


def test_a_heavy_blow_marks_its_cells_and_lands_on_whoever_stays(stage):
    maul(stage)
    stage.wait()
    [blow] = stage.view.wind_ups
    assert (blow.cells, blow.ticks_left, blow.threatens) == (((3, 2), (2, 2), (1, 2)), 16, True)
    stage.wait(2)
    assert stage.hp() == 70


@pytest.mark.parametrize("answer", ["north", Cast("skip"), Cast("daze", DUMMY), Cast("shove", DUMMY)])
def test_a_heavy_blow_can_be_left_dodged_or_interrupted_at_the_last_moment(stage, answer):
    grant_ability(stage.zone, stage.hero, "shove")
    maul(stage)
    stage.wait(2)
    stage.do(answer)
    stage.wait(2)
    assert stage.hp() == 100
    assert not stage.zone.has(stage.one(), Casting)
    assert traits_of(stage.zone, stage.one(), CombatMachine).state == "ready"


@pytest.mark.parametrize("stunned_first", [True, False])
def test_a_heavy_blow_always_leaves_its_target_one_action(stunned_first):
    stage = Stage(HALL, BOOK, kind="mage", live=True)
    steps = [lambda: give_status(stage.zone, stage.hero, "stunned", Maker(), lasts=60), lambda: maul(stage)]
    for step in steps if stunned_first else reversed(steps):
        step()
        stage.host.run_until_idle(1)
    stage.do("north")
    stage.wait(3)
    assert (stage.cell(), stage.hp()) == ((1, 1), 100)


def test_a_busy_target_is_waited_for(stage):
    spend(stage.zone, stage.hero, 50)
    maul(stage)
    assert stage.zone.need(stage.one(), Casting).until == stage.zone.now + 58


def test_the_two_machines_run_side_by_side(stage):
    give_status(stage.zone, stage.hero, "afraid", Maker())
    perform(stage.zone, stage.hero, Cast("skip"))
    assert [traits_of(stage.zone, stage.hero, kind).state for kind in (MovementMachine, CombatMachine)] == [
        "afraid",
        "dodging",
    ]


def test_a_push_ends_at_the_wall(stage):
    grant_ability(stage.zone, stage.hero, "shove")
    stage.do(Cast("shove", DUMMY))
    assert stage.cell(stage.one()) == (8, 2)


@pytest.mark.parametrize(
    ("shape", "cells"),
    [
        ('"self"', {(1, 2)}),
        ('{ is = "target", range = 4 }', {(4, 2)}),
        ('{ is = "bolt", range = 8 }', {(2, 2), (3, 2), (4, 2)}),
        ('{ is = "line", range = 4 }', {(2, 2), (3, 2), (4, 2), (5, 2)}),
        ('{ is = "cone", range = 1 }', {(2, 1), (2, 2), (2, 3)}),
        ('{ is = "burst", radius = 1 }', {(x, y) for x in (1, 2) for y in (1, 2, 3)}),
    ],
)
def test_shapes(shape, cells):
    stage = Stage(HALL, f'[ability.probe]\nname = "probe"\nshape = {shape}\neffects = ["strike"]')
    assert set(stage.view.covered_cells(stage.zone.catalog.get(Ability, "probe"), DUMMY)) == cells


@pytest.mark.parametrize("ability", ["slow_shot", "zap", "swift_shot"])
@pytest.mark.parametrize(("row", "end"), [("#@..d.d..#", (4, 0)), ("#@..#.d..#", (3, 0)), ("#@..+.d..#", (4, 0))])
def test_no_bolt_passes_a_wall_or_a_body_at_any_speed(ability, row, end):
    stage = Stage(row, BOOK)
    launch(stage.zone, maker_of(stage.zone, stage.hero), stage.zone.catalog.get(Ability, ability), (1, 0), (6, 0))
    for _ in range(9):
        stage.wait()
        stage.reload()
    assert [landing.at for landing in stage.seen(Landed)] == [end]
    assert stage.hp(stage.all("dummy")[-1]) == 100
    assert not stage.zone.entities.query(Projectile)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from("....#d"), min_size=63, max_size=63))
def test_a_bolt_only_hits_what_could_see_its_shooter(cells):
    cells[27] = "@"
    stage = Stage("\n".join("".join(cells[i : i + 9]) for i in range(0, 63, 9)), BOOK)
    zone = stage.zone
    for y in range(7):
        for x in range(1, 9):
            launch(zone, maker_of(zone, stage.hero), zone.catalog.get(Ability, "swift_shot"), (0, 3), (x, y), power=1)
    stage.wait()
    assert all(sees(zone, blow.target, stage.hero) for blow in stage.seen(Hurt))


@pytest.mark.parametrize(
    ("status", "usable"),
    [("silenced", []), ("stunned", []), ("asleep", []), ("afraid", ["flicker"]), ("rooted", ["flicker", "firebolt"])],
)
def test_what_is_shown_as_ready_is_what_the_rules_accept(status, usable):
    for ability in ("flicker", "firebolt"):
        stage = Stage("#..@..d#")
        grant_ability(stage.zone, stage.hero, ability)
        give_status(stage.zone, stage.hero, status, Maker())
        stage.zone.events.drain()
        shown = stage.view.abilities[0].refusal
        try:
            perform(stage.zone, stage.hero, Cast(ability, (1, 0)))
            refused = None
        except Refusal as refusal:
            refused = str(refusal)
        assert shown == refused
        assert (shown is None) == (ability in usable)
