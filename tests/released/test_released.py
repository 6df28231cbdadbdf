"""Programs written against a release keep working. Each folder here is one release's copy, and is never updated."""

import json
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from mud.content.model import Strategy
from mud.core.component import component
from mud.core.events import EVENT_CLASSES
from mud.core.naming import declared_name, stable_name
from mud.core.registry import Registry
from mud.sim.features import built_in_registry
from tests.support import ENVIRONMENT

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def field_names(cls):
    return {field.name for field in fields(cls)}


@each_release
def test_the_examples_of_a_release_pass_their_own_tests(release):
    examples = release / "examples"
    pytest_there = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--confcutdir", examples, examples]
    ran = subprocess.run(pytest_there, capture_output=True, text=True, env=ENVIRONMENT, timeout=300)
    assert ran.returncode == 0, ran.stdout + ran.stderr


@each_release
def test_commands_events_and_sections_keep_their_released_names(release):
    released, registry = json.loads((release / "names.json").read_text()), built_in_registry()
    for name, kept in released["commands"].items():
        assert field_names(registry.commands[name]) >= set(kept), name
    for name, kept in released["events"].items():
        assert field_names(EVENT_CLASSES[name]) >= set(kept), name
    # A `Ref` may give a section, or the name that the sections of one model share. Each must mean what it did.
    models = {stable_name(model): model for model in registry.sections.values()} | registry.sections
    for section, name in released["sections"].items():
        assert models[name] is registry.sections[section]


def test_no_name_of_the_games_own_is_derived_from_a_class():
    registry = built_in_registry()
    events = [cls for cls in EVENT_CLASSES.values() if cls.__module__.startswith("mud.")]
    families = [family for family in registry.strategies if issubclass(family, Strategy)]
    classes = [*registry.names, *registry.sections.values(), *events, *families]
    assert [cls.__name__ for cls in classes if not declared_name(cls)] == []


def test_a_plugins_component_is_saved_under_its_class_name_unless_it_gives_one():
    @component
    class BurningFuse:
        pass

    @component(name="wick")
    class RenamedSinceThen:
        pass

    registry = Registry()
    registry.component(BurningFuse, RenamedSinceThen)
    assert (registry.names[BurningFuse], registry.names[RenamedSinceThen]) == ("burning_fuse", "wick")
