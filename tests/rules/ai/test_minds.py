"""Perception, hunting and crowds, with monsters of the tests' own."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.grid.geometry import STEPS, steps_between
from mud.rules.abilities.casting import Cast, Strike
from mud.rules.ai import perception
from mud.rules.ai.mind import Mind, alert
from mud.rules.ai.noise import make_noise
from mud.rules.ai.thinking import THOUGHTS_PER_TICK
from mud.rules.combat.hurtbox import Hurt, hurt
from mud.rules.effects.statuses import give_status
from mud.rules.movement.walking import Move
from mud.rules.movement.ways import TakeStairs
from mud.rules.sides import Maker, maker_of
from mud.rules.space import Position, face, place
from mud.rules.states.definition import MovementMachine, StateChanged
from mud.rules.turns import Ready, Wait, is_calm
from tests.stage import Stage

PROPS = """
[class.sneak]
inherit = "tester"
stats = { stealth = 5 }

[class.wall_of_meat]
inherit = "tester"
health = 100000

[monster.hunter]
inherit = "dummy"
mind = true

[monster.watcher]
inherit = "dummy"
mind = { brain = "sentry" }

[monster.sleeper]
inherit = "dummy"
mind = { asleep = 100 }

[monster.archer]
inherit = "dummy"
attack = "test_arrow"
mind = { brain = "skirmisher" }

[attack.test_arrow]
name = "arrow"
cooldown = 24
shape = { is = "bolt", range = 6 }
effects = ["strike"]

[monster.crier]
inherit = "hunter"
abilities = ["test_cry"]

[ability.test_cry]
name = "cry"
cooldown = 1000
hits = "allies"
shape = "self"
effects = [{ do = "alarm", steps = 20 }]

[fixture.test_spikes]
name = "spikes"
glyph = "^"
hitbox = { damage = 5 }
"""
LEGEND = {"h": "hunter", "w": "watcher", "z": "sleeper", "a": "archer", "c": "crier", "^": "test_spikes", "g": "goblin"}
EAST, WEST = Move((1, 0)), Move((-1, 0))


def stage(picture, **options):
    return Stage(picture, PROPS, legend=LEGEND, **options)


def room(width, height, **cells):
    """`room(9, 5, h=[(1, 1)])`, with the hero in the middle."""
    marks = {cell: char for char, listed in cells.items() for cell in listed} | {(width // 2, height // 2): "@"}
    edge = lambda x, y: x in (0, width - 1) or y in (0, height - 1)  # noqa: E731
    return "\n".join(
        "".join("#" if edge(x, y) else marks.get((x, y), ".") for x in range(width)) for y in range(height)
    )


def state(s, entity):
    return s.zone.need(entity, MovementMachine).state


def states(s, entity):
    return [c.after for c in s.seen(StateChanged) if c.entity == entity and c.machine is MovementMachine][1:]


def alert_to_hero(s, *entities):
    for entity in entities or s.zone.entities.query(Mind):
        alert(s.zone, entity, s.cell(), s.hero)


def until(s, wanted, turns=60):
    for _ in range(turns):
        if wanted():
            return
        s.wait()
    raise AssertionError("it never happened")


def blows(s):
    return [blow for blow in s.seen(Hurt) if blow.target == s.hero]


def test_a_goblin_patrols_chases_attacks_chases_searches_and_patrols():
    s = stage("############\n#@......g#.#\n############")
    goblin = s.one("goblin")
    until(s, lambda: state(s, goblin) == "attack")
    place(s.zone, s.hero, (10, 1))
    until(s, lambda: state(s, goblin) == "patrol")
    s.wait(10)
    assert states(s, goblin) == ["patrol", "chase", "attack", "chase", "search", "patrol"]


def test_a_searcher_goes_to_the_last_known_place_and_a_sentry_then_goes_home():
    s = stage("#" * 30 + "\n#@.....w" + "." * 19 + "#.#\n" + "#" * 30)
    watcher = s.one("watcher")
    alert_to_hero(s)
    s.wait()
    place(s.zone, s.hero, (28, 1))
    assert not is_calm(s.zone, s.hero)
    until(s, lambda: s.cell(watcher) == (1, 1))
    until(s, lambda: state(s, watcher) == "guard")
    assert states(s, watcher)[-3:] == ["search", "return", "guard"]
    assert s.cell(watcher) == (7, 1)
    assert is_calm(s.zone, s.hero)


@pytest.mark.parametrize(
    ("picture", "kind", "looks_at_hero", "noticed"),
    [
        ("#@......w#", "tester", True, True),
        ("#@......w#", "tester", False, False),
        ("#@......w#", "sneak", True, False),
        ("#@...#..w#", "tester", True, False),
        ("#@..........w#", "tester", True, False),
    ],
)
def test_noticing_needs_distance_facing_and_a_line(picture, kind, looks_at_hero, noticed):
    s = stage(picture, kind=kind)
    watcher = s.one("watcher")
    face(s.zone, watcher, (0 if looks_at_hero else 99, 0))
    s.wait()
    assert (state(s, watcher) != "guard") == noticed


@pytest.mark.parametrize(("kind", "felt"), [("tester", True), ("sneak", False)])
def test_only_the_stealthy_can_linger_at_its_back(kind, felt):
    s = stage("#@w#", kind=kind)
    watcher = s.one("watcher")
    for _ in range(8):
        face(s.zone, watcher, (99, 0))
        s.zone.set(watcher, Ready(s.zone.now + 16))  # So that it does not look about.
        s.wait()
    assert (state(s, watcher) != "guard") == felt


def test_a_sleeper_costs_nothing_and_sneaking_up_pays():
    s = stage("#@....z#", kind="sneak")
    sleeper = s.one("sleeper")
    for _ in range(4):
        s.do(EAST)
    assert s.zone.need(sleeper, Mind).next is None
    assert "unawares for 2" in s.do(EAST)
    assert "unawares" not in s.do(EAST)
    assert state(s, sleeper) == "attack"


@pytest.mark.parametrize("brain", ["prowler", "skirmisher", "duellist"])
def test_any_style_of_brain_sleeps_until_it_is_woken(brain):
    s = Stage("#@.z#", PROPS + f'[monster.napper]\ninherit = "sleeper"\nmind.brain = "{brain}"', z="napper")
    s.wait(3)
    assert state(s, s.one("napper")) == "doze"
    make_noise(s.zone, s.cell(), 5)
    s.wait(2)
    assert s.zone.need(s.one("napper"), Mind).target == s.hero


def test_footsteps_wake_a_sleeper_and_standing_still_does_not():
    s = stage("#@..z#")
    s.wait(30)
    assert state(s, s.one("sleeper")) == "doze"
    for _ in range(15):
        s.do(EAST), s.do(WEST)
    assert state(s, s.one("sleeper")) != "doze"


def test_noise_goes_round_walls_and_not_through_them():
    s = stage("#########\n#z#.@...#\n#######z#\n#########")
    walled, round_the_corner = s.all("sleeper")
    make_noise(s.zone, s.cell(), 5)
    s.wait()
    assert state(s, walled) == "doze"
    assert state(s, round_the_corner) != "doze"


def test_a_call_brings_allies():
    s = stage("#@.c" + "." * 14 + "z#")
    alert_to_hero(s, s.one("crier"))
    until(s, lambda: state(s, s.one("sleeper")) == "chase")


def test_one_out_of_sight_thinks_less_often_and_one_far_from_heroes_seldom(monkeypatch):
    monkeypatch.setattr(perception, "_would_notice", lambda *_: False)
    s = stage("#w..@#.w.#" + "." * 50 + "w#", live=True)
    moments = {watcher: set() for watcher in s.all("watcher")}
    for _ in range(160):
        s.host.run_until_idle(1)
        for watcher, seen in moments.items():
            seen.add(s.zone.need(watcher, Mind).next)
    near, unseen, far = map(len, moments.values())
    assert 40 <= near <= 41
    assert 20 <= unseen <= 21
    assert far <= 3


def test_the_budget_caps_thinking_but_never_delays_a_blow():
    crowd = [(x, y) for x in range(1, 40) for y in (1, 2, 3, 17, 18, 19)]
    s = stage(room(41, 21, h=[(21, 10), *crowd]), kind="wall_of_meat", live=True)
    beside = next(e for e in s.all("hunter") if s.cell(e) == (21, 10))
    alert_to_hero(s)
    struck, most = [], 0
    for _ in range(34):
        s.events.clear()
        before = dict(s.zone.entities.table(Mind))
        s.host.run_until_idle(1)
        struck += [s.zone.now for blow in blows(s) if blow.actor == beside]
        most = max(most, sum(s.zone.need(e, Mind) != mind and not mind.close for e, mind in before.items()))
    assert most == THOUGHTS_PER_TICK
    assert len(struck) >= 4
    assert {b - a for a, b in pairwise(struck)} == {8}


def test_backing_away_is_not_free_and_a_corner_is_no_escape():
    s = stage("#########\n#h@.....#\n#.#####.#\n#.......#\n#########")
    hunter = s.one("hunter")
    alert_to_hero(s)
    s.wait(2)
    before = s.hp()
    for step in [(1, 0)] * 5 + ([(0, 1)] * 2 + [(-1, 0)] * 6 + [(0, -1)] * 2 + [(1, 0)] * 6) * 2:
        s.do(Move(step))
        assert steps_between(s.cell(), s.cell(hunter)) == 1
    assert 4 <= before - s.hp() <= 20


def test_a_crowd_surrounds_its_target():
    s = stage(room(15, 9, h=[(x, y) for x in (1, 2) for y in range(2, 7)]), kind="wall_of_meat")
    alert_to_hero(s)
    s.wait(16)
    assert sum(steps_between(s.cell(), s.cell(hunter)) == 1 for hunter in s.all("hunter")) == 8


@pytest.mark.parametrize("picture", ["#@....z.h#", "#@...a..h#"])
def test_a_hunter_gets_past_an_ally_in_a_corridor(picture):
    s = stage(picture, kind="sneak")
    alert_to_hero(s, s.one("hunter"), *s.all("archer"))
    until(s, lambda: s.cell(s.one("hunter")) == (2, 0), 12)


def test_two_that_meet_in_a_corridor_pass():
    s = stage("#@#..h....h..#")
    left, right = s.all("hunter")
    alert(s.zone, left, (12, 0))
    alert(s.zone, right, (3, 0))
    until(s, lambda: s.cell(left) == (12, 0), 12)
    assert s.cell(right)[0] <= 7


def test_a_hunter_opens_doors_and_walks_round_what_would_hurt():
    s = stage("##########\n#@.^.+..h#\n#....#####\n##########")
    alert_to_hero(s)
    until(s, lambda: blows(s), 12)
    assert s.hp(s.one("hunter")) == 100


def test_a_hunter_that_is_shot_across_spikes_crosses_them():
    s = stage("#@.^.h#")
    hunter = s.one("hunter")
    alert_to_hero(s)
    s.wait(6)
    assert s.cell(hunter) == (4, 0)
    hurt(s.zone, hunter, 1, "physical", maker_of(s.zone, s.hero))
    until(s, lambda: blows(s), 6)


def test_an_archer_keeps_its_range_and_fights_when_cornered():
    s = stage("#@.a..#")
    archer = s.one("archer")
    alert_to_hero(s)
    s.wait(4)
    assert s.cell(archer) == (4, 0)
    for _ in range(12):
        s.do(EAST)
    assert s.cell(archer) == (5, 0)
    assert s.hp(archer) < 100
    assert len(blows(s)) >= 4


@pytest.mark.parametrize("status", ["stunned", "asleep", "afraid"])
def test_an_interruption_is_pushed_over_the_hunt_which_resumes(status):
    s = stage("#@h......#")
    hunter = s.one("hunter")
    alert_to_hero(s)
    s.wait(2)
    give_status(s.zone, hunter, status, Maker(), 24)
    health = s.hp()
    s.wait(2)
    assert [frame.state for frame in s.zone.need(hunter, MovementMachine).stack] == ["attack", status]
    assert s.hp() == health
    assert (s.cell(hunter) != (2, 0)) == (status == "afraid")
    until(s, lambda: s.hp() < health, 6)


def test_a_frightened_hero_can_only_back_away():
    s = stage("#.@.d#")
    give_status(s.zone, s.hero, "afraid", Maker())
    s.wait()
    assert s.do(EAST) == "You are too afraid to go nearer."
    assert s.do(Strike((3, 0))) == s.do(Cast("melee", (3, 0))) == "You are too afraid to attack."
    s.do(WEST)
    assert s.cell() == (1, 0)


def test_only_an_adjacent_pursuer_follows_on_the_stairs():
    s = stage("#hh@>#", kind="sneak")
    _, second = s.all("hunter")
    alert_to_hero(s, *s.all("hunter"))
    s.do(EAST)
    s.do(TakeStairs("down"))
    s.host.run_until_idle(2)
    assert s.zone.place.depth == 2
    assert s.all("hunter") == [second]
    s.events.clear()
    until(s, lambda: any(blow.actor == second for blow in blows(s)), 3)


MELEE = """
###########
#h..#..a..#
#.z.+..^.h#
#.@.#c..w.#
###########
"""


@settings(max_examples=8, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from([Wait(), *(Move(step, sure=True) for step in STEPS)]), min_size=15, max_size=30))
def test_under_random_play_bodies_never_overlap_and_a_reload_changes_nothing(commands):
    steady, reloaded = (stage(MELEE, kind="wall_of_meat") for _ in range(2))
    for s in (steady, reloaded):
        alert_to_hero(s, s.one("crier"))
    for command in commands:
        assert steady.do(command) == reloaded.do(command)
        reloaded.reload()
        cells = [steady.zone.need(e, Position).cell for e in (steady.hero, *steady.zone.entities.query(Mind))]
        assert len(set(cells)) == len(cells)
        assert all(map(steady.zone.ground.paths.is_open, cells))
    assert steady.sim.rows() == reloaded.sim.rows()
