"""Loads share their parsed files, layers and checked definitions. That must never change what they give."""

import random

from mud.content import layering, loader
from mud.content.problems import Problems
from tests.content.conftest import Beast, Shelf

BASE = '[bird.a]\nname = "a"\nlife = 3\n[bird.b]\ninherit = "a"\ntricks = ["bite"]\n[story.s]\nabout = "b"\n'
EDITS = (
    '[bird.a]\nname = "nobody"',
    "[bird.a]\nlife = 7",
    '[bird.a]\nwithout = ["life"]',
    '[bird.b]\nwithout = ["life"]',
    '[bird.b]\ntricks = { append = [{ do = "call", friend = "c" }] }',
    '[bird.b]\noverride = true\nname = "b"',
    '[bird.c]\ninherit = "b"',
    "[bird.c]\nlife = 100",
    "[dog.d]",
)


def outcome(shelf, packs):
    try:
        catalog = shelf.load(*packs)
    except Problems as problems:
        return str(problems)
    return catalog.digest, [(each, catalog.last_mention(each)) for each in catalog]


def test_any_stack_of_packs_loads_as_it_does_with_no_cache(shelf, monkeypatch):
    base, edits, rng = shelf.pack(BASE), [shelf.pack(edit) for edit in EDITS], random.Random(1)
    stacks = [[base, *rng.sample(edits, rng.randint(1, 3))] for _ in range(60)]
    cached = [outcome(shelf, stack) for stack in stacks]
    for name in ("_vocabulary", "_assemble", "_check_layers", "_check"):
        monkeypatch.setattr(loader, name, getattr(loader, name).__wrapped__)
    monkeypatch.setattr(layering, "_read_layers", layering._read_layers.__wrapped__)
    assert cached == [outcome(shelf, stack) for stack in stacks]
    assert {type(each) for each in cached} == {str, tuple}


def test_a_registry_that_grows_after_a_load_changes_only_its_own_later_loads(shelf, tmp_path):
    other, dogs = Shelf(tmp_path), shelf.pack('[dog.d]\nname = "d"')
    assert "unknown section" in outcome(shelf, [dogs])
    shelf.registry.section("dog", Beast)
    assert shelf.beast("d", dogs).name == "d"
    assert "unknown section" in outcome(other, [dogs])
