"""The rule of each side branch, and the trick of each of its monsters, tried in a bare hall that has that rule."""

import pytest

from mud.rules.abilities.casting import Released, Strike, WoundUp
from mud.rules.ai.mind import Mind, alert
from mud.rules.combat.health import Health, kill, wound
from mud.rules.combat.hurtbox import hurt
from mud.rules.effects.statuses import active_status, give_status
from mud.rules.habitat import Boss, FoundPart
from mud.rules.items.loot import LootTable, loot_table_of
from mud.rules.items.stacks import change_gold, gold
from mud.rules.kinds import Kind
from mud.rules.lighting.flares import flares_in
from mud.rules.movement.links import LinkGroup
from mud.rules.movement.travel import Destination
from mud.rules.perception.lamps import lamp_reach, oil_left
from mud.rules.perception.light import Brightness, light_on
from mud.rules.progression.area_rules import rules_of
from mud.rules.sides import Maker, maker_of
from mud.rules.space import place
from mud.rules.stats import stat
from mud.rules.zone import Address
from mud.sim.directives import Send
from tests.stage import Stage, at_depth, world

CATALOG = world()[1]
BRANCHES = [link.to.area for link in CATALOG.get(LinkGroup, "side_branches").members(CATALOG)]
STOOGE = '[class.stooge]\ninherit = "tester"\nhealth = 10000\nabilities = ["brace"]\n'
HALL = """
#################
#...............#
#...............#
#...............#
#....@...m......#
#...............#
#...............#
#...............#
#################
"""


def hall(rule=None, monster="dummy", *, beside=False, alerted=True):
    """Stage a monster in a hall of the main descent, to which a branch's rule has been moved."""
    toml = STOOGE + (f'[area_rule.{rule}]\narea = "gloamdeep"' if rule else "")
    s = Stage(HALL.replace("@...m", "@m...") if beside else HALL, toml, "stooge", m=monster)
    for entity in s.zone.entities.query(Mind) if alerted else ():
        alert(s.zone, entity, s.cell(), s.hero)
    return s, s.one(monster)


def pace(s, steps=20):
    for _ in range(steps // 2):
        s.do("north anyway"), s.do("south anyway")


def blow(s, monster, amount=1):
    hurt(s.zone, monster, amount, "physical", maker_of(s.zone, s.hero))
    s.zone.events.drain()


def slay(s, monster):
    kill(s.zone, monster, maker_of(s.zone, s.hero))
    s.zone.events.drain()


@pytest.mark.parametrize("area", BRANCHES)
def test_a_branch_has_a_rule_monsters_vaults_and_a_keeper_with_a_prize_that_is_found_nowhere_else(area):
    monsters = CATALOG.section(Kind, "monster")
    [keeper] = [kind for kind in monsters if (boss := kind.part(Boss)) and boss.area == area]
    own = [kind for kind in monsters if (found := kind.part(FoundPart)) and found.area == area]
    prize = CATALOG.get(Kind, CATALOG.get(LootTable, loot_table_of(keeper)).draws[0].item)
    assert rules_of(CATALOG, area) and len(own) >= 2 and "equip" in prize.parts and not prize.part(FoundPart)
    assert sum(vault.area == area for vault in CATALOG.section_by_name("vault")) >= 2
    s, boss = hall(area, keeper.id)
    s.wait(30)
    known = {*(keeper.parts["abilities"].value if "abilities" in keeper.parts else ())}
    assert known <= {each.ability.id for each in s.seen(Released) if each.actor == boss}
    assert any(each.ability.heavy for each in s.seen(WoundUp))


def test_a_rule_is_told_at_the_door_on_entry_by_look_and_on_the_sheet_and_ends_on_leaving():
    s, rule = Stage(toml=STOOGE, kind="stooge", depth=7), "nobody here can use an ability"
    assert rule in s.do(Send(Destination(Address("main", "lenten_crypt"))))
    assert rule in s.do("look") and rule in s.do("score")
    s.reload()
    assert s.view.abilities[0].refusal
    assert rule not in s.do("enter") and not s.view.abilities[0].refusal
    assert rule in s.do("examine veiled door")


def test_in_the_glassworks_everyone_takes_double_until_they_leave():
    s, monster = hall("old_glassworks")
    assert [stat(s.zone, each, "damage_taken") for each in (s.hero, monster)] == [200, 200]
    assert s.do(Send(at_depth(0))) and stat(s.zone, s.hero, "damage_taken") == 100


def test_in_the_seam_a_bright_step_burns_and_a_dim_one_does_not():
    s, _ = hall("fiery_seam")
    s.do("lamp dim"), pace(s), s.do("lamp bright"), s.wait(20)
    assert "burn" not in " ".join(s.player.frontend.said).replace("burnt", "")
    pace(s)
    assert "You burn" in " ".join(s.player.frontend.said)


def test_in_the_drift_a_blow_throws_its_victim_but_not_a_ballast_goblin():
    for kind, x in (("mossback", 8), ("ballast_goblin", 6)):
        s, monster = hall("fan_drift", kind, beside=True)
        blow(s, monster)
        assert s.cell(monster) == (x, 4)


@pytest.mark.parametrize(("shutter", "heals"), [("dim", True), ("shut", False)])
def test_in_the_forcing_house_light_heals_a_monster(shutter, heals):
    s, monster = hall("forcing_house", "thornback", beside=True)
    s.do(f"lamp {shutter}")
    wound(s.zone, monster, 20, Maker())
    s.wait(6)
    assert (s.zone.need(monster, Health).percent > 50) == heals


def test_in_the_warren_a_bright_hero_is_unseen_until_it_takes_a_step():
    s, monster = hall("blind_warren", "gloam_knight", alerted=False)
    s.wait(20)
    assert s.cell(monster) == (9, 4)
    s.do("west"), s.wait(3)
    assert s.cell(monster)[0] < 9


def test_in_the_exchequer_a_kill_gives_light_and_oil():
    s, monster = hall("lightless_exchequer")
    pace(s)
    oil = oil_left(s.zone, s.hero)
    slay(s, monster)
    assert lamp_reach(s.zone, s.hero) == 6 and oil_left(s.zone, s.hero) > oil
    assert [flare.cell for flare in flares_in(s.zone)] == [(9, 4)]


@pytest.mark.parametrize(("shutter", "is_hurt"), [("bright", True), ("shut", False)])
def test_the_chancellor_taxes_only_the_lit(shutter, is_hurt):
    s, _ = hall(monster="gloam_chancellor")
    while not s.seen(WoundUp):
        s.wait()
    s.do(f"lamp {shutter}")
    while not s.seen(Released):
        s.wait()
    assert (s.hp() < 10000) == is_hurt


def test_a_candle_goblin_lights_a_hero_whose_lamp_is_shut():
    s, _ = hall(monster="candle_goblin", beside=True)
    s.do("lamp shut")
    assert light_on(s.zone, s.hero) == Brightness.BRIGHT


@pytest.mark.parametrize(("shutter", "is_roused"), [("bright", True), ("dim", False)])
def test_bright_light_warms_a_newt(shutter, is_roused):
    s, newt = hall(monster="cinder_newt")
    s.do(f"lamp {shutter}"), s.wait(3)
    assert bool(active_status(s.zone, newt, "enraged")) == is_roused


@pytest.mark.parametrize(("shutter", "is_hurt"), [("dim", True), ("shut", False)])
def test_a_heliotrope_moves_only_in_light(shutter, is_hurt):
    s, _ = hall(monster="climbing_heliotrope", beside=True)
    s.do(f"lamp {shutter}"), s.wait(6)
    assert (s.hp() < 10000) == is_hurt


def test_a_gourd_spills_light_where_it_dies():
    s, gourd = hall(monster="lantern_gourd")
    slay(s, gourd)
    assert flares_in(s.zone)


def test_a_mole_changes_places_with_whom_it_bites():
    s, mole = hall(monster="heaving_mole", beside=True)
    while s.hp() == 10000:
        s.wait()
    assert (s.cell(), s.cell(mole)) == ((6, 4), (5, 4))


def test_a_wounded_cricket_brings_the_others():
    s = Stage("#" * 25 + "\n#@c" + "." * 20 + "k#\n" + "#" * 25, c="warren_cricket", k="gloam_knight")
    blow(s, s.one("warren_cricket"))
    assert s.zone.need(s.one("gloam_knight"), Mind).lead


def test_a_penitent_grows_while_it_sees_you():
    s, penitent = hall(monster="lenten_penitent")
    before = stat(s.zone, penitent, "damage")
    s.wait(14)
    assert stat(s.zone, penitent, "damage") >= 2 * before


def test_a_pardoner_takes_a_boon_away():
    s, _ = hall(monster="lenten_pardoner", beside=True)
    give_status(s.zone, s.hero, "shielded", Maker(), lasts=1000)
    s.wait(6)
    assert not active_status(s.zone, s.hero, "shielded")


def test_the_anchoress_is_open_after_a_swing_that_misses():
    s, anchoress = hall(monster="lenten_anchoress", beside=True)
    while not s.seen(WoundUp):
        s.wait()
    place(s.zone, s.hero, (7, 4))
    while not s.seen(Released):
        s.wait()
    assert stat(s.zone, anchoress, "damage_taken") == 200 and s.hp() == 10000


def test_a_gather_leaves_fire_where_it_backs_away():
    s, _ = hall(monster="molten_gather", beside=True)
    s.wait(3)
    assert any(overlay.name == "fire" for overlay in s.view.overlays)


def test_a_dancer_is_missed_by_most_plain_blows():
    s, dancer = hall(monster="spun_dancer", beside=True)
    s.do(Strike(s.cell(dancer)))
    assert s.view.odds(s.hero, dancer).chance < 50


def test_a_clerk_makes_every_wound_worse_and_a_bailiff_takes_gold():
    s, _ = hall(monster="tally_clerk", beside=True)
    s.wait(10)
    assert stat(s.zone, s.hero, "damage_taken") == 160
    s, _ = hall(monster="gloam_bailiff", beside=True)
    change_gold(s.zone, s.hero, 100)
    s.wait(10)
    assert gold(s.zone, s.hero) == 20


def test_a_rule_can_make_monsters_react_to_the_loss_of_an_ally():
    rule = """
        [area_rule.grief]
        area = "gloamdeep"
        name = "grief"
        words = "They avenge their dead."
        monsters.triggers = [{ on = "loss", effects = [{ do = "status", on = "self", status = "enraged" }] }]
    """
    s = Stage(HALL.replace("m.", "mm"), STOOGE + rule, "stooge", m="dummy")
    victim, mourner = (each for each in s.zone.entities.query(Health) if each != s.hero)
    slay(s, victim)
    assert active_status(s.zone, mourner, "enraged")
