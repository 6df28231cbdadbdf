import pytest

from mud.rules.combat.health import Died, Health, wound
from mud.rules.effects.statuses import Statuses, active_status, cleanse, give_status
from mud.rules.sides import Maker, maker_of
from mud.rules.states.definition import MovementMachine
from mud.rules.stats import Modifiers, stat
from tests.stage import Stage

AILMENTS = """
[status.itch]
name = "itching"
lasts = 24
effects = [{ do = "damage", amount = 2 }]

[status.rot]
inherit = "itch"
stacking = "stack"
cap = 3

[status.gash]
inherit = "itch"
stacking = "strongest"

[status.balm]
name = "soothed"
harmful = false
lasts = 24
effects = [{ do = "heal", amount = 3 }]
blocks = ["itch"]

[status.bulk]
name = "bulky"
harmful = false
lasts = 8
modifiers = { max_health = "+33%", accuracy = 7 }

[status.haze]
name = "hazy"
lasts = 16
modifiers = { accuracy = "-33%" }

[monster.test_statue]
inherit = "dummy"
immune = ["itch"]
"""


@pytest.fixture
def stage():
    return Stage("#@dd.s#", AILMENTS, s="test_statue")


def give(stage, status, **how):
    return give_status(stage.zone, stage.all("dummy")[0], status, maker_of(stage.zone, stage.hero), **how)


def health_after(stage, turns):
    for _ in range(turns):
        stage.wait()
        stage.reload()
    return [stage.hp(dummy) for dummy in stage.all("dummy")]


def test_damage_over_time_is_each_holder_s_own_and_ends(stage):
    give(stage, "itch")
    assert health_after(stage, 6) == [94, 100]
    assert not stage.zone.entities.query(Statuses)


def test_healing_over_time(stage):
    wound(stage.zone, stage.all("dummy")[0], 50, Maker())
    give(stage, "balm")
    assert health_after(stage, 5)[0] == 59


def test_refresh_starts_the_time_over_without_delaying_the_next_pulse(stage):
    give(stage, "itch")
    stage.wait(2)
    give(stage, "itch")
    assert health_after(stage, 6)[0] == 90


def test_stacks_stop_at_the_cap(stage):
    for _ in range(5):
        give(stage, "rot")
    assert health_after(stage, 1)[0] == 94


def test_the_strongest_wins(stage):
    assert [give(stage, "gash", power=power) for power in (100, 300, 200)] == [True, True, False]
    assert health_after(stage, 1)[0] == 94


def test_modifiers_come_off_exactly_in_any_order(stage):
    dummy, accuracy = stage.all("dummy")[0], []
    give(stage, "bulk")
    give(stage, "haze")
    for _ in range(3):
        accuracy.append(stat(stage.zone, dummy, "accuracy"))
        stage.wait()
    assert accuracy == [71, 67, 100]
    assert stage.zone.need(dummy, Health) == Health(100, 100, 100)
    assert not stage.zone.has(dummy, Modifiers)


def test_immunity_blocking_and_cleansing(stage):
    dummy = stage.all("dummy")[0]
    assert not give_status(stage.zone, stage.one("test_statue"), "itch", Maker())
    give(stage, "itch")
    give(stage, "balm")
    assert not active_status(stage.zone, dummy, "itch")
    assert not give(stage, "itch")
    give(stage, "haze")
    cleanse(stage.zone, dummy)
    assert [each.status for each in stage.zone.need(dummy, Statuses).held] == ["balm"]


def test_a_stun_pushes_a_state_and_cannot_be_chained(stage):
    dummy, stunned = stage.all("dummy")[0], []
    for _ in range(8):
        give(stage, "stunned", lasts=16)
        stunned.append(stage.zone.need(dummy, MovementMachine).state == "stunned")
        stage.wait()
    assert stunned == [True, True, False, False, False, False, True, True]


def test_a_sleeper_takes_a_sneak_attack_and_wakes(stage):
    give(stage, "asleep")
    assert stage.do("east").endswith("You catch the dummy unawares for 2!\nThe dummy wakes.")


def test_a_status_kills_in_its_maker_s_name_and_ends_with_its_holder(stage):
    wound(stage.zone, stage.all("dummy")[0], 99, Maker())
    give(stage, "itch")
    stage.wait(4)
    assert [death.killer.name for death in stage.seen(Died)] == ["Ada"]
    assert not stage.zone.entities.query(Statuses)
