"""Every way of moving gets the care that a step has."""

import pytest

from mud.rules.abilities.caster import Caster, grant_ability
from mud.rules.abilities.casting import Cast
from mud.rules.combat.hurtbox import Hurt
from mud.rules.movement.walking import Move
from mud.rules.perception.sight import Hidden
from mud.rules.sides import Maker
from mud.rules.space import danger, place, spawn
from mud.rules.terrain.gas import release_gas
from mud.rules.turns import Refused
from tests.stage import Stage

PROPS = """
[fixture.test_trap]
name = "trap"
glyph = "^"
trap = { effects = [{ do = "damage", amount = 5 }] }

[fixture.test_spikes]
name = "spike"
glyph = "x"
hitbox = { damage = 5, hits = "all" }

[ability.test_backflip]
name = "backflip"
cooldown = 80
shape = "target"
effects = [{ do = "leap", away = true, cells = 2 }]

[ability.test_switch]
name = "switch"
cooldown = 80
shape = { is = "target", range = 4 }
effects = ["exchange"]
"""
LEGEND = {"^": "test_trap", "x": "test_spikes", ":": "chasm"}
TRAP = "You would set off the trap."


def stage_with(ability, row, **options):
    stage = Stage(f"{'#' * len(row)}\n{row}\n{'#' * len(row)}", PROPS, legend=dict(LEGEND), **options)
    grant_ability(stage.zone, stage.hero, ability)
    return stage


def refusal_at_no_cost(stage, command):
    before = stage.zone.now, stage.cell(), stage.zone.need(stage.hero, Caster)
    stage.do(command)
    assert (stage.zone.now, stage.cell(), stage.zone.need(stage.hero, Caster)) == before
    return stage.seen(Refused)[-1]


@pytest.mark.parametrize(
    ("ability", "row", "aim", "warning", "landing"),
    [
        ("tumble", "#@.^.#", 3, TRAP, 3),
        ("flicker", "#@::^#", 4, TRAP, 4),
        ("tumble", "#@.x.#", 3, "The spike would hurt you.", 3),
        ("tumble", "#@.^d#", 4, TRAP, 3),
        ("rush", "#@.^d#", 4, TRAP, 3),
        ("test_backflip", "#^.@d#", 4, TRAP, 1),
        ("tumble", "#@.::#", 4, "You can't land on the chasm, and would stop short of it.", 2),
    ],
)
def test_a_leap_asks_before_a_bad_landing_and_goes_if_confirmed(ability, row, aim, warning, landing):
    stage = stage_with(ability, row)
    refused = refusal_at_no_cost(stage, Cast(ability, (aim, 1)))
    assert refused.reason == warning
    stage.do(refused.confirm)
    assert stage.cell() == (landing, 1)


@pytest.mark.parametrize(
    ("ability", "row", "aim", "reason"),
    [
        ("tumble", "#@:..#", 2, "There is nowhere to land that way."),
        ("tumble", "#@:::.#", 4, "There is nowhere to land that way."),
        ("flicker", "#@d..#", 4, "There is nowhere to land that way."),
        ("flicker", "#@...#", 0, "There is nowhere to land that way."),
        ("test_backflip", "#:@d#", 3, "There is nowhere to land that way."),
        ("rush", "#@.::d#", 5, "You would land too far off to strike."),
        ("test_switch", "#@...#", 3, "You can't change places with that."),
    ],
)
def test_a_move_that_would_be_wasted_is_refused_and_the_view_says_so_first(ability, row, aim, reason):
    stage = stage_with(ability, row)
    assert stage.view.why_unusable(stage.view.abilities[0].ability, (aim, 1)) == reason
    refused = refusal_at_no_cost(stage, Cast(ability, (aim, 1)))
    assert (refused.reason, refused.confirm) == (reason, None)


@pytest.mark.parametrize(
    ("ability", "row", "aim", "landing"),
    [("tumble", "#@^:.#", 4, 4), ("tumble", "#@.#", 1, 1), ("rush", "#@d#", 2, 1), ("test_switch", "#@.d#", 3, 3)],
)
def test_a_sound_move_is_made_without_a_question(ability, row, aim, landing):
    stage = stage_with(ability, row)
    stage.do(Cast(ability, (aim, 1)))
    assert (stage.cell(), stage.seen(Refused), stage.hp()) == ((landing, 1), [], 100)


def test_changing_places_asks_about_the_cell_that_the_other_stands_on():
    stage = stage_with("test_switch", "#@.d#")
    spawn(stage.zone, "test_trap", (3, 1))
    assert refusal_at_no_cost(stage, Cast("test_switch", (3, 1))).reason == TRAP


@pytest.mark.parametrize(("row", "secret"), [("#@.^#", "test_trap"), ("#@d.#", "dummy")])
def test_no_warning_gives_away_what_is_hidden(row, secret):
    stage = stage_with("tumble", row)
    stage.zone.set(stage.one(secret), Hidden())
    stage.do(Cast("tumble", (3, 1)))
    assert not stage.seen(Refused)


@pytest.mark.parametrize("command", [Move((1, 0)), Cast("tumble", (2, 1))])
def test_standing_in_gas_does_not_silence_the_warning_of_a_trap(command):
    stage = stage_with("tumble", "#@^.#")
    for x in (1, 2):
        release_gas(stage.zone, (x, 1), "chokedamp", 1, Maker())
    assert refusal_at_no_cost(stage, command).reason == TRAP


def test_a_follower_goes_round_a_trap_and_does_not_wait_in_gas():
    stage = Stage("##########\n#@.......#\n#....^...#\n##########", PROPS, legend=dict(LEGEND), live=True)
    bea = stage.join("Bea")
    place(stage.zone, stage.hero, (8, 2))
    place(stage.zone, bea.view.hero, (2, 2))
    stage.do("follow ada", bea)
    stage.host.run_until_idle(40)
    assert (bea.view.cell[0], stage.seen(Hurt)) == (6, [])
    release_gas(stage.zone, gassed := bea.view.cell, "chokedamp", 1, Maker())
    stage.host.run_until_idle(6)
    assert bea.view.cell != gassed


@pytest.mark.parametrize("command", [Move((1, 0)), Cast("tumble", (3, 1))])
def test_standing_on_a_sprung_trap_is_safe_and_does_not_silence_the_warning_of_the_next(command):
    stage = stage_with("tumble", "#@^^.#")
    stage.do(refusal_at_no_cost(stage, Move((1, 0))).confirm)
    assert stage.cell() == (2, 1) and danger(stage.zone, stage.hero, (2, 1)) is None
    assert refusal_at_no_cost(stage, command).reason == TRAP
