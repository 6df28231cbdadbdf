"""Each monster is staged against a hero, and its trick must show. No test here depends on how hard it hits."""

from collections import Counter

import pytest

from mud.dungeon.regions import Region
from mud.grid.geometry import steps_between
from mud.rules.abilities.caster import AbilitiesPart, AttackPart
from mud.rules.abilities.casting import Casting, Released, Strike, WoundUp
from mud.rules.abilities.definition import Ability
from mud.rules.ai.mind import Mind, alert
from mud.rules.combat.health import Health, heal, kill, wound
from mud.rules.combat.hurtbox import Hurt, hurt
from mud.rules.effects.motion import Summoned
from mud.rules.effects.statuses import StatusGained, active_status, give_status
from mud.rules.habitat import Boss, FoundPart
from mud.rules.items.stacks import create_item, items_in, stow
from mud.rules.kinds import Kind
from mud.rules.perception.sight import sees
from mud.rules.sides import Maker, maker_of
from mud.rules.space import danger, nearest_free, place
from mud.rules.states.definition import MovementMachine, StateChanged
from mud.rules.terrain.gas import puffs_at
from tests.stage import Stage, world

PROPS = """
[class.stooge]
inherit = "tester"
health = 100000

[monster.ally]
inherit = "dummy"
mind = true
"""
HALL = """
###############
#.............#
#.............#
#.............#
#....@...m....#
#.............#
#.............#
#.............#
###############
"""
MONSTERS = {kind.id: kind for kind in world(PROPS)[1].section(Kind, "monster")}
WILD = [id for id, kind in MONSTERS.items() if kind.part(FoundPart)]
BOSSES = [id for id, kind in MONSTERS.items() if kind.part(Boss) and not kind.part(Boss).area]  # Of the main descent.


def boss_depth(id):
    return MONSTERS[id].part(Boss).floor(world(PROPS)[1]).depth


def meet(kind, picture=HALL, toml=""):
    s = Stage(picture, PROPS + toml, "stooge", m=kind, f="ally")
    for entity in s.zone.entities.query(Mind):
        alert(s.zone, entity, s.cell(), s.hero)
    return s, s.one(kind)


def with_ally(kind):
    s, monster = meet(kind, HALL.replace("@...m", "@f..m"))
    wound(s.zone, s.one("ally"), 60, Maker())
    return s, monster


def blow(s, monster, amount=1, type="physical"):
    hurt(s.zone, monster, amount, type, maker_of(s.zone, s.hero))
    s.zone.events.drain()


def slay(s, monster):
    kill(s.zone, monster, maker_of(s.zone, s.hero))
    s.zone.events.drain()


def gained(s, entity):
    return {gain.status.id for gain in s.seen(StatusGained) if gain.target == entity}


def used(s, monster):
    return {release.ability.id for release in s.seen(Released) if release.actor == monster}


def its_abilities(kind):
    abilities, attack = MONSTERS[kind].part(AbilitiesPart), MONSTERS[kind].part(AttackPart)
    return {*(abilities.value if abilities else ()), *([attack.value] if attack else [])}


def test_there_are_forty_monsters_and_seven_bosses_and_no_two_of_a_region_look_alike():
    assert len(WILD) >= 40
    assert sorted(boss_depth(id) for id in BOSSES) == [3, 3, 6, 6, 9, 9, 12]
    for region in (each for each in world(PROPS)[1].all(Region).values() if each.depths):
        low, high = region.depths
        here = [id for id in WILD if (d := MONSTERS[id].part(FoundPart).depths)[0] <= high and d[1] >= low]
        here = [id for id in here if not MONSTERS[id].part(FoundPart).area]
        here += [id for id in BOSSES if low <= boss_depth(id) <= high]
        glyphs = Counter(MONSTERS[id].glyph for id in here)
        assert all(glyph.isalpha() and count == 1 for glyph, count in glyphs.items()), (region.id, glyphs)


@pytest.mark.parametrize("kind", [id for id in WILD if its_abilities(id)])
def test_it_uses_all_that_it_knows(kind):
    helper = kind in ("goblin_mosswife", "verger", "drummer")
    s, monster = with_ally(kind) if helper else meet(kind)
    wound(s.zone, monster, s.hp(monster) * 6 // 10, Maker())
    if kind == "corpse_candle":
        place(s.zone, monster, (6, 4))
    s.wait(32 if kind == "goblin_tinker" else 16)
    assert its_abilities(kind) <= used(s, monster)


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        ("rust_mite", "corroded"),
        ("cave_spider", "rooted"),
        ("trapdoor_beetle", "exposed"),
        ("glare_moth", "blinded"),
        ("moss_adder", "poisoned"),
        ("drowned", "rooted"),
        ("chorister", "silenced"),
        ("bell_ringer", "stunned"),
        ("lamprey", "weakened"),
        ("undertow", "wet"),
        ("soloist", "asleep"),
        ("arbalester", "bleeding"),
        ("gloam_hound", "slowed"),
        ("keener", "afraid"),
        ("pyre_keeper", "burning"),
    ],
)
def test_it_afflicts_a_hero_who_stands_there(kind, status):
    s, _ = meet(kind)
    s.wait(12)
    assert status in gained(s, s.hero)


@pytest.mark.parametrize(
    ("kind", "status"), [("goblin_mosswife", "mending"), ("verger", "shielded"), ("drummer", "hasted")]
)
def test_it_helps_its_ally_and_not_itself(kind, status):
    s, monster = with_ally(kind)
    s.wait(4)
    assert status in gained(s, s.one("ally")) - gained(s, monster)


@pytest.mark.parametrize("kind", ["canary", "sporeling", "pyre_keeper"])
def test_its_death_leaves_gas(kind):
    s, monster = meet(kind)
    slay(s, monster)
    assert puffs_at(s.zone, (9, 4))


@pytest.mark.parametrize("kind", BOSSES)
def test_a_boss_uses_all_that_it_knows_and_more_as_it_is_hurt(kind):
    s, boss = meet(kind)
    phases = []
    for percent in (100, 55, 25):
        for turn in range(48):
            heal(s.zone, boss, 1000)
            if loss := s.zone.need(boss, Health).maximum * (100 - percent) // 100:
                wound(s.zone, boss, loss, Maker())
            if turn == 24:  # Out of its reach, but not out of its sight.
                x, y = s.cell(boss)
                place(s.zone, s.hero, nearest_free(s.zone, (x + 6 if x < 7 else x - 6, y)))
            s.wait()
        phases.append(used(s, boss))
    assert phases[0] < phases[1] < phases[2]
    assert its_abilities(kind) <= phases[2]
    assert any(warning.ability.heavy for warning in s.seen(WoundUp) if warning.actor == boss)


def test_every_heavy_blow_can_be_walked_out_of_in_the_open():
    catalog = world(PROPS)[1]
    for kind in WILD:
        if any(catalog.get(Ability, id).heavy for id in its_abilities(kind)):
            s, monster = meet(kind)
            for _ in range(12):
                if casting := s.zone.get(monster, Casting):
                    break
                s.wait()
            free = [(x, y) for x in range(1, 14) for y in range(1, 8) if (x, y) not in casting.cells]
            turns = (casting.until - s.zone.now + 7) // 8
            assert min(steps_between(s.cell(), cell) for cell in free if cell != s.cell(monster)) <= turns, kind


def test_a_hewer_hits_its_own_side():
    s, hewer = meet("goblin_hewer", "#####\n#@m.#\n#d..#\n#####")
    s.wait(6)
    assert s.hp(s.one()) < 100
    assert {each.target for each in s.seen(Hurt) if each.actor == hewer} == {s.hero, s.one()}


def test_the_last_rat_runs():
    s, rat = meet("rat")
    wound(s.zone, rat, s.hp(rat) - 1, Maker())
    s.wait(3)
    assert s.zone.need(rat, MovementMachine).state == "flee"
    assert steps_between(s.cell(), s.cell(rat)) > 4


def test_a_bat_wheels_away_after_each_bite():
    s, bat = meet("pit_bat")
    s.wait(10)
    went = [
        change.after for change in s.seen(StateChanged) if change.entity == bat and change.machine is MovementMachine
    ]
    assert "attack wheel chase attack wheel" in " ".join(went)


def test_a_wound_stops_the_lookouts_whistle():
    s, lookout = meet("goblin_lookout")
    s.wait(2)
    assert s.zone.has(lookout, Casting)
    blow(s, lookout)
    s.wait(8)
    assert "whistle" not in used(s, lookout)


def test_a_snatcher_takes_one_thing_and_runs():
    s, thief = meet("goblin_snatcher")
    stow(s.zone, create_item(s.zone, "healing_potion", 2), s.hero)
    s.wait(14)
    assert len(items_in(s.zone, thief)) == len(items_in(s.zone, s.hero)) == 1
    assert steps_between(s.cell(), s.cell(thief)) > 3


def test_a_slug_lays_a_fuse_to_itself():
    s, slug = meet("oil_slug")
    s.wait(5)
    assert s.zone.ground.tile((9, 4)).id == "oil"
    blow(s, slug, type="fire")
    assert slug not in s.zone.entities
    s.wait(2)
    assert danger(s.zone, s.hero, (9, 4))


def test_a_mould_splits_its_health_under_a_blade_and_not_under_fire():
    s, mould = meet("slime_mould")
    blow(s, mould, type="fire")
    assert s.all("slime_mould") == [mould]
    before = s.hp(mould)
    blow(s, mould)
    _, copy = s.all("slime_mould")
    assert s.hp(mould) + s.hp(copy) == before - 1
    assert s.zone.has(copy, Summoned)


@pytest.mark.parametrize(("kind", "costly", "free"), [("thornback", 6, 9), ("mirror_guard", 9, 6)])
def test_it_answers_a_blow_from_one_distance_only(kind, costly, free):
    s, monster = meet(kind)
    for x, hurts in ((free, False), (costly, True)):
        place(s.zone, monster, (x, 4))
        blow(s, monster)
        assert (s.hp() < 100000) == hurts


def test_a_toad_drags_you_in_and_an_usher_changes_places():
    for kind in ("lash_toad", "usher"):
        s, monster = meet(kind)
        s.wait(4)
        assert s.cell()[0] >= 7
        assert (s.cell(monster)[0] < s.cell()[0]) == (kind == "usher")


def test_a_mossback_heals_unless_it_bleeds():
    s, mossback = meet("mossback")
    wound(s.zone, mossback, s.hp(mossback) // 2, Maker())
    low = s.hp(mossback)
    s.wait(3)
    high = s.hp(mossback)
    give_status(s.zone, mossback, "bleeding", Maker())
    s.wait(3)
    assert low < high > s.hp(mossback)


def test_a_beetle_lies_unseen_until_you_are_close():
    s = Stage("#@....m#", PROPS, "stooge", m="trapdoor_beetle")
    beetle, seen = s.one("trapdoor_beetle"), []
    for _ in range(3):
        s.do("east")
        seen.append(sees(s.zone, s.hero, beetle))
    assert seen == [False, False, True]


def test_a_shade_is_unseen_on_its_way_in():
    s, shade = meet("shade")
    s.wait(2)
    assert not sees(s.zone, s.hero, shade)
    s.wait(4)
    assert sees(s.zone, s.hero, shade)


def test_a_crab_shuts_for_a_turn_after_each_blow():
    s, crab = meet("reliquary_crab", "#@m#")
    for _ in range(4):
        s.do(Strike((2, 0)))
    assert sum(each.target == crab for each in s.seen(Hurt)) == 2


def test_a_canon_gets_up_again_and_is_then_worth_nothing():
    s, canon = meet("old_canon")
    slay(s, canon)
    assert s.one("bone_heap")
    s.wait(8)
    assert not s.all("bone_heap")
    assert s.zone.has(s.one("old_canon"), Summoned)


def test_a_mourner_rages_when_an_ally_falls():
    s, mourner = with_ally("mourner")
    assert not active_status(s.zone, mourner, "enraged")
    slay(s, s.one("ally"))
    assert active_status(s.zone, mourner, "enraged")


def test_a_pikeman_strikes_past_its_comrade():
    s, pikeman = meet("gloam_soldier", "#@fm#")
    s.wait(8)
    assert any(each.actor == pikeman and each.target == s.hero for each in s.seen(Hurt))


def test_a_knight_steps_out_from_under_a_blow():
    s, knight = meet("gloam_knight", "#####\n#@m.#\n#...#\n#####")
    s.zone.set(s.hero, Casting("melee", (2, 1), ((2, 1),), s.zone.now + 40))
    s.wait(1)
    assert s.cell(knight) != (2, 1)


def test_a_headsman_cuts_deeper_below_half_health():
    s, _ = meet("headsman", "#@m#", toml="\n[monster.headsman]\nabilities = []")  # Its plain cuts alone.
    s.wait(10)
    gentle = 100000 - s.hp()
    wound(s.zone, s.hero, 60000, Maker())
    before = s.hp()
    s.wait(10)
    assert before - s.hp() > 2 * gentle


def test_a_rat_that_is_running_does_not_turn_back_once_out_of_sight():
    s, rat = meet("rat", "###########\n#@.m......#\n#########.#\n#.........#\n###########")
    wound(s.zone, rat, s.hp(rat) - 1, Maker())
    s.wait(20)
    went = [
        change.after for change in s.seen(StateChanged) if change.entity == rat and change.machine is MovementMachine
    ]
    assert not sees(s.zone, s.hero, rat)
    assert went[went.index("flee") :] in (["flee"], ["flee", "patrol"])


def test_whoever_kills_a_sporeling_has_time_to_step_out_of_its_spores():
    s, sporeling = meet("sporeling", HALL.replace("@...m", "@m..."))
    wound(s.zone, sporeling, s.hp(sporeling) - 1, Maker())
    s.do("attack")
    assert puffs_at(s.zone, s.cell())
    s.do("west")
    s.wait(3)
    assert not [gained for gained in s.seen(StatusGained) if gained.target == s.hero]


def test_an_attack_on_a_far_foe_breaks_off_when_another_lands_a_blow():
    s, _ = meet("goblin", "#############\n#.m.........#\n#.@........d#\n#############")
    assert "You break off: the goblin is upon you." in s.do("attack dummy")
    assert s.hp(s.one()) == 100
