"""What `mud.plugin` offers is kept for ever, so it changes only on purpose."""

import ast
import inspect
import re
from pathlib import Path

import pytest

from mud import plugin
from mud.core.registry import Registry
from tests.stage import Stage

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
EXAMPLES = sorted((ROOT / "examples").glob("*/gloamdeep_*.py"))

KEPT = """
    Registry component command event Command FreeCommand Refusal System Entity NOBODY Tick Cell Count Word Ref
    Zone heroes near cell_of alive kind_of part_of spawn destroy affect maker_of spend tell report Narrated
    Spawned Arrived Moved Interacted Hurt Died
    Effect Impact Condition KindPart Definition Model Duration Fault Catalog
    VERBS EXAMINE MENU_ROWS Verb View perceive find_target Message Choice Menu ShowMenu
    LOGIN LOGOUT CHAT SESSION_VERBS Session SessionVerb Chat
"""

# The first parameters of each function and class, which a plugin may give by position.
SIGNATURES = {
    "heroes": "zone",
    "near": "zone centre radius",
    "cell_of": "zone entity",
    "alive": "zone entity",
    "kind_of": "zone entity",
    "part_of": "zone entity part",
    "spawn": "zone kind cell",
    "destroy": "zone entity",
    "affect": "zone effects maker target",
    "maker_of": "zone entity",
    "spend": "zone entity",
    "tell": "zone hero text",
    "Narrated": "actor target template",
    "System": "priority run every",
    "Spawned": "entity",
    "Arrived": "entity",
    "Moved": "entity origin cell",
    "Interacted": "actor thing",
    "Hurt": "actor target amount type maker",
    "Died": "actor killer",
    "Impact": "maker target cell power",
    "Verb": "name usage help run aliases topic",
    "SessionVerb": "name usage help run aliases topic",
    "perceive": "view entity kind",
    "find_target": "view words",
    "Message": "text tone",
    "Choice": "label action key note",
    "Menu": "title choices text",
    "Chat": "channel text",
}


def test_the_exports_are_those_that_are_kept():
    assert sorted(plugin.__all__) == sorted(KEPT.split())


@pytest.mark.parametrize("name", SIGNATURES)
def test_parameters_keep_their_names_and_places(name):
    kept = SIGNATURES[name].split()
    assert list(inspect.signature(getattr(plugin, name)).parameters)[: len(kept)] == kept


def test_the_manual_has_every_export():
    spans = " ".join(re.findall(r"`([^`\n]+)`", MANUAL))
    assert [name for name in plugin.__all__ if not re.search(rf"\b{name}\b", spans)] == []


def test_every_member_in_the_manual_exists():
    stage = Stage("#@#")
    holders = {"zone": stage.zone, "view": stage.view, "session": plugin.Session, "registry": plugin.Registry}
    members = set(re.findall(r"`(zone|view|session|registry)\.(\w+)", MANUAL))
    assert {holder for holder, _ in members} == holders.keys()
    assert [each for each in members if not hasattr(holders[each[0]], each[1])] == []


def test_the_games_registry_takes_what_the_protocol_promises():
    for name, method in vars(plugin.Registry).items():
        if not name.startswith("_"):
            promised = list(inspect.signature(method).parameters)
            assert list(inspect.signature(getattr(Registry, name)).parameters)[: len(promised)] == promised


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL), ids=lambda code: "")
def test_the_code_in_the_manual_runs(code):
    names = {"__name__": __name__}
    exec(code, names)
    registry = Registry()
    registry.plugin = "manual"
    names["register"](registry)
    assert list(registry.plugin_components) == ["trophies"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_imports_nothing_else_of_the_game(example):
    imports = [node for node in ast.walk(ast.parse(example.read_bytes())) if isinstance(node, ast.ImportFrom)]
    assert {node.module for node in imports if node.module.startswith("mud")} == {"mud.plugin"}
