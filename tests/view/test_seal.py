"""Nothing that a View offers leads back to the zone, or tells of what the hero does not know."""

import dataclasses
import subprocess
import sys
from pathlib import Path

import pytest

from mud.core.entities import Entities
from mud.rules.tiles import Ground
from mud.rules.zone import Place, Zone
from mud.view.knowledge import character, containers, creatures, exits, items, other_floors, stamps, town
from mud.view.verb import Verb
from mud.view.view import View
from tests.stage import Stage

ROOT = Path(__file__).parents[2]
SECRET = (Zone, Entities, Ground, Place)
TWO_ROOMS = """
    ###########
    #@.d!.#.g>#
    ###########
"""


@pytest.fixture
def stage():
    return Stage(TWO_ROOMS, kind="warden", legend={"g": "goblin", "!": "dart"})


def reachable(start):
    """Return every object that public attributes and the items of containers lead to."""
    found, pending = {}, [start]
    while pending:
        value = pending.pop()
        if id(value) in found or isinstance(value, type):
            continue
        found[id(value)] = value
        if isinstance(value, dict):
            pending += [*value, *value.values()]
        elif isinstance(value, list | tuple | set | frozenset):
            pending += value
        elif type(value).__module__.startswith("mud."):
            names = (name for name in dir(value) if not name.startswith(("_", "model_")))
            pending += [member for name in names if not callable(member := getattr(value, name, None))]
    return list(found.values())


def test_the_search_finds_a_zone_that_is_left_in_reach(stage):
    leak = dataclasses.replace(stage.view.me, badge=(stage.zone,))
    assert any(each is stage.zone for each in reachable([leak]))


def test_no_public_attribute_of_a_view_leads_to_the_zone(stage):
    found = reachable(stage.view)
    assert any(each is stage.view.foes[0] for each in found)
    assert [each for each in found if isinstance(each, SECRET)] == []


@pytest.mark.parametrize("module", [character, containers, creatures, exits, items, other_floors, stamps, town])
def test_no_answer_from_knowledge_leads_to_the_zone(stage, module):
    known = {"view": stage.view, "foe": stage.view.foes[0], "limit": 10}
    answers = []
    for name, function in vars(module).items():
        code = getattr(function, "__code__", None)
        if code and function.__module__ == module.__name__ and not name.startswith("_"):
            parameters = code.co_varnames[: code.co_argcount]
            if known.keys() >= set(parameters):
                answers.append(function(*(known[each] for each in parameters)))
    assert answers
    assert [each for each in reachable(answers) if isinstance(each, SECRET)] == []


def test_a_creature_out_of_sight_cannot_be_asked_about(stage):
    view, goblin = stage.view, stage.one("goblin")
    forged = dataclasses.replace(view.foes[0], id=goblin)
    questions = (
        lambda: view.creature(goblin),
        lambda: view.odds(goblin, view.hero),
        lambda: view.odds(view.hero, goblin),
        lambda: creatures.study(view, forged),
    )
    for ask in questions:
        with pytest.raises(LookupError):
            ask()


def test_the_linter_refuses_the_zone_to_a_front_end():
    command = [sys.executable, "-m", "ruff", "check", "--stdin-filename", "mud/host/frontends/spy.py"]
    source = "def spy(view):\n    return view._zone\n"
    assert "SLF001" in subprocess.run(command, input=source, cwd=ROOT, capture_output=True, text=True).stdout


def test_a_verb_may_be_written_as_the_first_release_wrote_it(stage):
    verb = Verb[View]("whoami", "", "Say who you are.", lambda view, rest: view.name)
    assert verb.run(stage.view, "") == "Ada"
