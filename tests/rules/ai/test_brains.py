"""The three styles of brain, with no game at all: `decide` is pure."""

import re
from pathlib import Path

import pytest

from mud.content.problems import Problems
from mud.rules.ai.brains import Brain
from mud.rules.ai.options import BrainState
from mud.rules.ai.senses import Percept
from tests.stage import world

BRAINS = """
[brain.as_table.states]
patrol = [{ when = ["foe"], go = "chase" }]
chase = [{ when = ["can_attack"], go = "attack" }, { unless = ["foe"], go = "patrol" }]
attack = [{ unless = ["can_attack"], go = "chase" }]

[brain.as_scores]
utility = [
  { go = "patrol", score = 10 },
  { go = "attack", when = ["can_attack"], score = 50 },
  { go = "chase", when = ["foe"], score = 30 },
]

[brain.as_tree]
tree = [{ when = ["foe"], first = [{ when = ["can_attack"], go = "attack" }, { go = "chase" }] }, { go = "patrol" }]

[brain.waverer]
loyalty = 10
utility = [
  { go = "chase", score = 50 },
  { go = "flee", score = 45, factors = [{ when = [{ is = "health_below", percent = 50 }], add = 20 }] },
]

[brain.dancer]
tree = [
  { once = true, when = [{ is = "health_below", percent = 50 }], say = "phase two" },
  { when = ["foe"], sequence = [{ go = "attack", use = "melee" }, { go = "evade" }, { go = "keep_range" }] },
  { go = "patrol" },
]
"""
NOTHING, FOE = Percept(), Percept(foe=True, lead=True, distance=4)
BESIDE = FOE._replace(distance=1, can_attack=True, usable=("melee",))


def decisions(name, percepts, state="patrol"):
    brain, brain_state, made = world(BRAINS)[1].get(Brain, name), BrainState(state), []
    for percept in percepts:
        brain_state, _, say = brain.decide(brain_state, percept)
        made.append(say or brain_state.state)
    return made


@pytest.mark.parametrize("name", ["as_table", "as_scores", "as_tree"])
def test_each_style_can_say_the_same_thing(name):
    assert decisions(name, [NOTHING, FOE, BESIDE, FOE, NOTHING]) == ["patrol", "chase", "attack", "chase", "patrol"]


def test_loyalty_keeps_a_near_tie_from_dithering():
    assert decisions("waverer", [FOE, FOE._replace(health=40), FOE], "chase") == ["chase", "flee", "flee"]


def test_a_sequence_runs_to_its_end_even_if_its_condition_lapses():
    assert decisions("dancer", [BESIDE, NOTHING, NOTHING, NOTHING]) == ["attack", "evade", "keep_range", "patrol"]


def test_an_ability_that_is_not_ready_is_passed_over():
    assert decisions("dancer", [FOE]) == ["patrol"]


def test_a_phase_cuts_in_and_runs_once():
    hurt = BESIDE._replace(health=30)
    assert decisions("dancer", [BESIDE, hurt, hurt, hurt]) == ["attack", "phase two", "attack", "evade"]


@pytest.mark.parametrize(
    ("toml", "fault"),
    [
        ('tree = [{ go = "chace" }]', 'unknown state "chace"'),
        ("states = { patrol = [], hunt = [] }", 'unknown state "hunt"'),
        ('utility = [{ go = "stunned", score = 1 }]', 'unknown state "stunned"'),
        ('states = { patrol = [{ go = "chase" }] }', 'could never leave "chase"'),
        ('tree = [{ when = ["foe"], go = "chase" }, { go = "doze" }]', 'may not go from "patrol" to "doze"'),
        ('tree = [{ go = "patrol" }, { when = ["foe"], go = "chase" }]', "can never run, since number 1"),
        ('tree = [{ when = ["foe"], go = "chase" }, { when = ["can_attack"], go = "attack" }]', "can never run"),
        ('tree = [{ first = [{ when = ["foe"], go = "chase" }, { go = "guard" }] }, { go = "patrol" }]', "never run"),
        ('tree = [{ unless = ["foe"], first = [{ when = ["can_attack"], go = "attack" }] }]', "rule it out"),
        ('utility = [{ when = ["foe"], unless = ["foe"], go = "chase", score = 1 }]', "opposite things"),
        ('tree = [{ when = ["foe"] }]', "exactly one of: `first`"),
        ('tree = [{ first = [{ use = "meele" }] }]', "meele"),
        ('tree = [{ when = ["fo"], go = "chase" }]', 'unknown sense "fo"'),
        ("states = { patrol = [], search = [] }", 'no rule leads to "search"'),
        ('start = "patrol"', "exactly one of `states`"),
    ],
)
def test_a_faulty_brain_is_refused_at_load(toml, fault):
    with pytest.raises(Problems) as problems:
        world(f"[brain.faulty]\n{toml}")
    assert fault in str(problems.value)


def test_a_sleeper_needs_a_brain_that_can_wake():
    with pytest.raises(Problems, match="could never wake"):
        world(BRAINS + '[monster.dreamer]\ninherit = "dummy"\nmind = { brain = "as_table", asleep = 50 }')


def test_the_manuals_examples_load():
    manual = (Path(__file__).parents[3] / "docs" / "minds.md").read_text(encoding="utf-8")
    _, catalog = world("\n".join(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)))
    assert {"watchdog", "coward", "champion"} <= set(catalog.all(Brain))
