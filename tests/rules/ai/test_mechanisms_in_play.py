"""Each of the engine's rarer mechanisms, shown through the monster of the campaign that leans on it."""

from itertools import pairwise

from mud.rules.abilities.caster import grant_ability
from mud.rules.abilities.casting import Cast, Casting, WoundUp
from mud.rules.abilities.energy import change_energy
from mud.rules.combat.health import Health, wound
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.statuses import active_status
from mud.rules.sides import Maker
from mud.rules.space import change_tile, place, spawn
from mud.rules.states.definition import CombatMachine, StateChanged
from tests.rules.ai.test_bestiary import HALL, PROPS, blow, meet
from tests.stage import Stage

BESIDE = HALL.replace("@...m", "@m...")


def fighting_states(s, monster):
    return [each.after for each in s.seen(StateChanged) if each.entity == monster and each.machine is CombatMachine]


def wait_for(s, monster, state):
    for _ in range(30):
        if s.zone.need(monster, CombatMachine).state == state:
            return
        s.wait()
    raise AssertionError(f"it was never {state}")


def damage_from(s, monster):
    before = s.hp(monster)
    blow(s, monster, 10)
    return before - s.hp(monster)


def test_a_thurifers_hitbox_is_a_ring_that_stops_at_walls():
    def is_scorched(picture):
        s = Stage(picture, PROPS + "[monster.thurifer]\nstats.move_speed = 0", "stooge", m="thurifer")
        place(s.zone, s.hero, (1, 0))
        s.wait(2)
        return any(each.type.id == "fire" for each in s.seen(Hurt))

    assert [is_scorched(picture) for picture in ("#@m#", "#@.m#", "#@..m#", "#@#m#")] == [False, True, False, False]


def test_the_global_cooldown_keeps_a_tinker_rummaging_between_tricks():
    s, tinker = meet("goblin_tinker")
    begun = []
    for _ in range(30):
        s.wait()
        if (casting := s.zone.get(tinker, Casting)) and (casting.until, casting.ability) not in begun:
            begun.append((casting.until, casting.ability))
    assert len({ability for _, ability in begun}) >= 2
    assert all(later - earlier >= 80 for (earlier, _), (later, _) in pairwise(begun))


def test_a_fencers_guard_answers_a_blow_and_then_drops():
    s, fencer = meet("gloam_fencer", BESIDE)
    wait_for(s, fencer, "taking_guard")
    before = s.hp()
    assert damage_from(s, fencer) == 1
    assert s.hp() < before
    wait_for(s, fencer, "overreached")
    before = s.hp()
    assert damage_from(s, fencer) == 15
    assert s.hp() == before
    s.wait(6)
    assert s.hp() < before


def test_the_mule_is_soft_only_while_it_lies_on_its_side():
    s, mule = meet("iron_mule")
    plated = damage_from(s, mule)
    wait_for(s, mule, "derailed")
    assert damage_from(s, mule) >= 3 * plated
    assert "The Iron Mule crashes back onto its wheels." in s.wait(6)
    assert "derailed righting_itself ready" in " ".join(fighting_states(s, mule))
    assert damage_from(s, mule) == plated


def test_a_hewer_is_wide_open_after_its_swing():
    s, hewer = meet("goblin_hewer", BESIDE)
    wait_for(s, hewer, "overreached")
    assert active_status(s.zone, hewer, "wide_open")
    s.wait(4)
    assert len([each for each in s.seen(WoundUp) if each.actor == hewer]) == 2


def test_a_shade_puts_out_lamps_as_it_hides():
    s, _ = meet("shade")
    change_tile(s.zone, (9, 0), "wall_lamp")
    assert "The wall lamp goes out." in s.wait(2)
    assert s.zone.ground.tile((9, 0)).id == "wall_lamp_out"


def test_a_beetle_breaks_the_floor_as_it_is_revealed():
    s = Stage("#########\n#@....m.#\n#########", PROPS, "stooge", m="trapdoor_beetle")
    assert "The floor tips up" in "".join(s.do("east") for _ in range(3))
    assert "rubble" in [s.zone.ground.tile((x, 1)).id for x in (5, 6)]


def test_the_sextons_tenants_put_out_lamps_as_they_appear():
    s = Stage(HALL.replace("m", "."), PROPS, "stooge")
    change_tile(s.zone, (9, 0), "wall_lamp")
    spawn(s.zone, "late_tenant", (9, 4))
    s.zone.events.drain()
    assert s.zone.ground.tile((9, 0)).id == "wall_lamp_out"


def test_the_sexton_is_stunned_by_a_flash_and_not_by_a_steady_light_nor_twice_running():
    s, sexton = meet("drowned_sexton", BESIDE)
    assert "full in the eyes" not in s.wait(8)
    s.do("lamp dim")
    assert "The Sexton opens his eyes wide." in s.wait()
    s.do("lamp bright")
    assert "The light catches the Sexton full in the eyes." in s.wait()
    assert active_status(s.zone, sexton, "stunned")
    s.do("lamp dim")
    s.wait(2)
    s.do("lamp bright")
    s.wait()
    assert not active_status(s.zone, sexton, "stunned")


def test_the_dowager_feeds_on_a_bright_lamp_and_starves_by_a_dim_one():
    gains = {}
    for shutter in ("bright", "dim"):
        s, dowager = meet("moth_dowager", BESIDE)
        s.do(f"lamp {shutter}")
        wound(s.zone, dowager, 40, Maker())
        s.wait(12)
        gains[shutter] = s.hp(dowager) - (s.zone.need(dowager, Health).maximum - 40)
    assert gains["dim"] == 0 < gains["bright"]


def test_the_global_cooldown_of_a_second_wind_holds_back_a_brace():
    s = Stage(HALL.replace("m", "."), kind="warden")
    grant_ability(s.zone, s.hero, "second_wind")
    change_energy(s.zone, s.hero, 6)
    s.do(Cast("second_wind"))
    assert "You can use another ability in 2 turns." in s.do(Cast("brace"))
    s.wait(2)
    assert "You brace." in s.do(Cast("brace"))
