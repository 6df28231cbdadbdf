"""Explore, travel, run, rest, fight and follow: each stops for a reason, keeps out of harm, and never loops."""

import pytest

from mud.rules.abilities.casting import Cast
from mud.rules.activities.activity import Halted
from mud.rules.activities.travelling import DeferredCommand, Travel
from mud.rules.combat.health import wound
from mud.rules.combat.hurtbox import Hurt
from mud.rules.movement.interact import Interacted
from mud.rules.sides import Maker
from mud.rules.space import Moved, place, spawn
from mud.rules.terrain.gas import release_gas
from mud.rules.turns import Occupied, SkipTurns, perform
from tests.stage import Stage

PROPS = """
[tile.test_pit]
name = "pit"
glyph = ":"
hazard = "You would fall."

[fixture.test_spikes]
name = "spike"
glyph = "^"
hitbox = { damage = [1, 1], hits = "all" }

[fixture.test_crank]
name = "crank"
glyph = "&"
solid = true
use = { prompt = "open the sluice", effects = [{ do = "heal", amount = 1 }] }

[item.test_bead]
name = "bead"
glyph = "*"

[monster.test_weakling]
inherit = "dummy"
name = "weakling"
health = 3

[monster.test_brute]
inherit = "dummy"
name = "brute"
stats = { damage = 10 }
abilities = ["test_slam"]

[status.test_stuck]
name = "stuck"
lasts = 40
modifiers = { move_speed = -100 }

[fixture.test_glue]
name = "glue"
glyph = "_"
use = { prompt = "touch it", effects = [{ do = "status", status = "test_stuck" }] }

[ability.test_slam]
name = "slam"
windup = 24
heavy = true
shape = { is = "target", range = 3 }
effects = [{ do = "damage", amount = [9, 9] }]
"""
LEGEND = {":": "test_pit", "^": "test_spikes", "&": "test_crank", "*": "test_bead"}
LEGEND |= {"_": "test_glue", "w": "test_weakling", "B": "test_brute"}


def stage(picture, **options):
    return Stage(picture, PROPS, legend=dict(LEGEND), **options)


def cells_stepped_on(game):
    return [moved.cell for moved in game.seen(Moved) if moved.entity == game.hero and moved.origin]


def test_explore_opens_doors_and_says_when_it_is_done():
    game = stage("#########\n#@..+...#\n#######.#\n#.......#\n#########")
    assert game.do("explore") == "You have explored all of this place."
    assert game.view.tile((1, 3))
    now = game.zone.now
    assert game.do("explore") == "You have explored all of this place."
    assert game.zone.now == now


def test_explore_stops_for_a_foe_and_then_refuses_until_told_anyway():
    game = stage("############\n#@.+...d.+.#\n############")
    assert game.do("explore") == "You stop: you see a dummy."
    assert game.do("explore") == "There is a foe in sight: a dummy, 5 east."
    assert "The way is not clear" in game.do("explore anyway")
    assert game.cell() == (6, 1)
    assert not game.seen(Hurt)


def test_a_foe_across_a_chasm_does_not_matter():
    game = stage("#########\n#.+@:::d#\n#########")
    assert "foe" not in game.do("explore")
    assert game.view.tile((1, 1))


@pytest.mark.parametrize("hazard", ":^")
def test_travel_goes_round_known_harm(hazard):
    game = stage(f"#######\n#@.{hazard}..#\n#.....#\n#######")
    assert game.do("go 5,1") == "You arrive."
    assert game.cell() == (5, 1)
    assert (3, 1) not in cells_stepped_on(game)


def test_travel_waits_while_the_hero_is_held_fast():
    game = stage("######\n#_@..#\n######")
    game.do("use glue")
    assert game.do("east") == "You are held fast."
    game.do("go 4,1")
    assert game.cell() == (4, 1)


def test_explore_says_what_keeps_it_from_the_rest():
    game = stage("#######\n#@.^.+#\n#####.#\n#######")
    assert game.do("explore") == "You have explored all that you safely can. 2 east: The spike would hurt you."
    assert game.hp() == 100


def test_travel_plans_again_when_harm_appears_on_its_route():
    game = stage("############\n#@.........#\n#..........#\n############", live=True)
    game.player.type("go 10,1")
    game.host.run_until_idle(3)
    spawn(game.zone, "test_spikes", (7, 1))
    game.host.run_until_idle(40)
    assert game.cell() == (10, 1)
    assert game.hp() == 100


def test_explore_fetches_what_lies_about_and_stops_for_what_can_be_used():
    game = stage("#########\n#*.@.+.&#\n#########")
    told = game.do("explore")
    assert "You take a bead" in told
    assert told.endswith("You find a crank, 3 east.")


def test_travel_uses_only_ground_that_the_hero_has_seen():
    game = stage("#######\n#@.+.>#\n#######")
    assert game.do("go 5,1") == "You have not seen that place."
    assert game.do("down") == "You know of no stairs down here. Explore to find some."
    assert game.do("explore") == "You find stairs down, 3 east."
    game.do("down")
    assert game.view.place.depth == 2


def test_down_works_from_anywhere_in_the_town():
    game = Stage()
    game.do("go 4.door")
    game.do("down")
    assert game.view.place.depth == 1


def test_travel_with_a_foe_in_sight_is_the_players_choice():
    game = stage("#########\n#d.@...>#\n#########")
    assert game.do("down") == "There is a foe in sight: a dummy, 2 west."
    game.do("down anyway")
    assert game.view.place.depth == 2


def test_a_deferred_command_is_done_from_beside_its_object_and_outlasts_a_save():
    game = stage("##########\n#@......&#\n##########", live=True)
    game.player.type("open crank")
    game.host.run_until_idle(4)
    game.reload()
    game.host.run_until_idle(12)
    assert game.cell() == (7, 1)
    assert [used.thing for used in game.seen(Interacted)] == [game.one("test_crank")]


def test_a_deferred_command_that_can_no_longer_be_read_is_forgotten():
    game = stage("#####\n#@..#\n#####")
    assert game.do(Travel((3, 1), then=DeferredCommand("gone", "{}"))) == "You have forgotten what you came for."


def test_run_follows_bends_and_stops_at_a_junction():
    game = stage("#######\n#@..###\n###.###\n#.....#\n#######")
    assert game.do("run east") == "You come to an opening."
    assert game.cell() == (3, 3)


def test_run_stops_short_of_harm_and_after_one_lap():
    game = stage("######\n#@..:#\n######")
    assert game.do("run e") == "You stop short. You would fall."
    game = stage("#####\n#@..#\n#.#.#\n#...#\n#####")
    assert game.do("run e") == "You have come full circle."


def test_rest_lasts_while_it_does_good():
    game = stage("####\n#@.#\n####", kind="warden")
    assert game.do("rest") == "You are fully rested."
    assert game.zone.now <= 1
    spawn(game.zone, "test_spikes", (2, 1))
    game.do("east anyway")
    assert "no place to rest" in game.do("rest")
    game.do("west")
    assert game.view.health.percent < 100
    assert game.do("rest") == "You are fully rested."
    assert game.view.health.percent == 100


def test_fight_takes_one_turn_and_refuses_at_low_health():
    game = stage("######\n#@.d.#\n######")
    game.do("fight")
    assert (game.cell(), game.hp(game.one())) == ((2, 1), 100)
    game.do("fight")
    assert game.hp(game.one()) == 99
    wound(game.zone, game.hero, 70, Maker())
    assert "too badly hurt" in game.do("fight")
    assert game.hp(game.one()) == 99


def test_attack_goes_on_until_the_foe_is_dead():
    game = stage("#######\n#@...w#\n#######")
    assert "The weakling dies." in game.do("attack weak")
    assert not game.zone.has(game.hero, Occupied)


def test_attack_strikes_once_when_badly_hurt_or_under_a_blow():
    game = stage("#####\n#@B.#\n#####")
    brute = game.one("test_brute")
    perform(game.zone, brute, Cast("test_slam", game.cell()))
    assert "a blow is coming" in game.do("attack")
    assert game.hp(brute) == 99
    assert "A blow is about to land" in game.do("fight")
    game.wait(3)
    wound(game.zone, game.hero, 60, Maker())
    assert "badly hurt" in game.do("attack")
    assert game.hp(brute) == 98


@pytest.mark.parametrize(("hideout", "killed"), [((5, 3), True), ((1, 3), False)])
def test_attack_follows_a_foe_as_far_as_where_it_was_last_seen(hideout, killed):
    game = stage("#######\n#@...w#\n#####.#\n#.....#\n#######", live=True)
    game.player.type("attack")
    game.host.run_until_idle(1)
    place(game.zone, game.one("test_weakling"), hideout)
    game.host.run_until_idle(120)
    assert (not game.all("test_weakling"), bool(game.seen(Halted))) == (killed, not killed)


def test_an_attack_that_gets_nowhere_ends():
    game = Stage("####\n#@d#\n####", "[monster.test_rock]\ninherit = 'dummy'\nhealth = 5000", d="test_rock")
    assert game.do("attack").endswith("This is getting you nowhere, so you stop.")


def strike_hero(game):
    game.host.run_until_idle(10)
    perform(game.zone, game.one(), Cast("melee", game.cell()))
    game.host.run_until_idle(30)


def test_an_idle_hero_in_a_live_zone_fights_back_until_told_otherwise():
    game = stage("#####\n#@d.#\n#####", live=True)
    strike_hero(game)
    assert game.hp(game.one()) < 100
    game.do("stop")
    health = game.hp(game.one())
    strike_hero(game)
    assert game.hp(game.one()) == health
    game.do("wait")
    strike_hero(game)
    assert game.hp(game.one()) < health


def test_stopping_a_walk_or_opening_a_menu_does_not_disarm_a_hero():
    game = stage("#####\n#@..#\n#####", live=True)
    game.do("stop")
    spawn(game.zone, "dummy", (2, 1))
    strike_hero(game)
    health = game.hp(game.one())
    game.player.press(lambda view: "Only a question.")
    game.host.run_until_idle(30)
    assert game.hp(game.one()) < health < 100


def test_a_follower_does_not_run_the_clock_on_an_idle_leader():
    game = stage("#####\n#@..#\n#####")
    bea = game.join("Bea")
    game.host.order(game.player.key, SkipTurns())
    assert game.do("follow ada", bea) == "You follow Ada.\nYour leader is idle, so you stop following."


def test_a_hero_who_fights_back_stands_its_ground():
    game = stage("#######\n#@d...#\n#######", live=True)
    strike_hero(game)
    place(game.zone, game.one(), (5, 1))
    game.host.run_until_idle(30)
    assert game.cell() == (1, 1)
    assert not game.view.occupied


def test_an_idle_hero_who_is_shot_at_closes_in():
    archer = (
        '[monster.archer]\ninherit = "dummy"\nattack = "shot"\n[attack.shot]\nname = "shot"\neffects = ["strike"]\n'
    )
    game = Stage("#@...a#", archer + 'shape = { is = "target", range = 5 }', live=True, a="archer")
    perform(game.zone, game.one("archer"), Cast("shot", game.cell()))
    game.host.run_until_idle(60)
    assert game.hp(game.one("archer")) < 100


def test_a_typed_command_goes_ahead_of_an_attack_even_while_blows_land():
    game = stage("#####\n#.@d#\n#####", live=True)
    game.player.type("attack")
    game.host.run_until_idle(11)
    game.player.type("west")
    perform(game.zone, game.one(), Cast("melee", game.cell()))
    game.host.run_until_idle(12)
    assert game.cell() == (1, 1)


def test_travel_begun_in_gas_leads_out_of_it():
    game = stage("#" * 15 + "\n#.....@......>#\n" + "#" * 15)
    for x in (5, 6, 7):
        release_gas(game.zone, (x, 1), "chokedamp", 1, Maker())
    assert game.view.danger(game.cell())
    game.do("go 12,1")
    assert not game.view.danger(game.cell())


def test_being_hurt_ends_travel():
    game = stage("##########\n#d@......#\n##########", live=True)
    game.player.type("go 8,1 anyway")
    game.host.run_until_idle(1)
    place(game.zone, game.one(), (2, 1))
    perform(game.zone, game.one(), Cast("melee", game.cell()))
    game.host.run_until_idle(30)
    assert [halted.why for halted in game.seen(Halted)] == ["harm"]


def test_a_follower_keeps_up_and_takes_the_stairs_too():
    game = Stage(live=True, shared=True)
    bea = game.join("Bea")
    game.do("follow ada", bea)
    assert "following you" in game.do("follow bea")
    game.do("go 2.door")
    game.host.run_until_idle(20)
    assert max(abs(a - b) for a, b in zip(bea.view.cell, game.cell(), strict=True)) <= 2
    game.do("down")
    game.host.run_until_idle(40)
    assert bea.view.place.depth == 1
    assert bea.view.occupied


def test_two_who_travel_one_corridor_both_arrive():
    game = stage("############\n#@.........#\n############")
    bea = game.join("Bea")
    game.player.type("go 10,1")
    bea.type("go 9,1")
    game.host.run_until_idle(20)
    for player in (game.player, bea):
        game.host.order(player.key, SkipTurns())
    game.host.run_until_idle(20)
    assert [halted.reason for halted in game.seen(Halted)] == ["You arrive."] * 2
    assert game.zone.now < 60
