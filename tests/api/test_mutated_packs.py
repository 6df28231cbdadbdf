"""Changes one value of the built-in pack at a time. Each result must be refused in words, or else be playable."""

import copy
import tomllib

import pytest
import tomlkit

from mud import Game, MudError
from mud.content.problems import Problems
from mud.core.rng import Rng
from mud.dungeon.validation import dungeon_faults
from mud.sim.features import load_world
from tests.support import ROOT

MUST_PLAY, MAX_TRIES = 12, 200
ODD = [0, 1, -1, 2, 99, 1000, 10**6, "", "x", "goblin", "floor", "wall", True, False, [], {}, [0, 0], ["x"], 1.5]


def definitions():
    files = (tomllib.loads(path.read_text("utf-8")) for path in sorted((ROOT / "world").glob("*/**/*.toml")))
    sections = ((section, tables) for file in files if "version" not in file for section, tables in file.items())
    return [
        (section, id, table)
        for section, tables in sections
        for id, table in tables.items()
        if not table.get("abstract")
    ]


def places(value):
    for key, inner in list(value.items() if isinstance(value, dict) else enumerate(value)):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


def mutant(rng, choices):
    section = rng.choice(sorted({section for section, _, _ in choices}))
    _, id, table = rng.choice([choice for choice in choices if choice[0] == section])
    table = copy.deepcopy(table)
    holder, key = rng.choice(list(places(table)) or [(table, "name")])
    if rng.chance(5):
        table["abstract"] = True
    elif rng.chance(30) and table:
        del holder[key]
    else:
        holder[key] = rng.choice(ODD)
    return section, id, tomlkit.dumps({section: {id: {"override": True, **table}}})


def refusal(text, seed):
    """Return what `mud check` would say is wrong with the pack, or "" if it passes."""
    try:
        _, catalog = load_world(text=text)
    except Problems as error:
        return str(error)
    try:
        return "\n".join(dungeon_faults(catalog, str(seed)))
    except MudError as error:
        return str(error)


def play(section, id, text, seed, depth):
    """Play a few turns with the changed definition in use. No error is caught, not even a MudError."""
    game = Game(seed, toml=text)
    items, abilities = ([id] if section == name else [] for name in ("item", "ability"))
    hero = game.join("Ada", id if section == "class" else "", depth=depth, items=items, abilities=abilities)
    if section in ("monster", "person", "fixture"):
        game.spawn(id, hero.position)
    elif section == "status":
        hero.apply("status", status=id, lasts=20)
    steps = game.steps
    for line in ("look", "wait", f"use {id}", f"cast {id}", "attack", "explore", "inventory", "score"):
        assert hero.do(line) or line == "wait"
    assert game.steps > steps
    assert hero.screen().strip()


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 60))])
@pytest.mark.slow
def test_a_pack_that_passes_the_check_can_be_played(seed):
    rng, choices, played = Rng.of("mutants", seed), definitions(), 0
    for _ in range(MAX_TRIES):
        section, id, text = mutant(rng, choices)
        try:
            if not refusal(text, seed):
                play(section, id, text, seed, depth=rng.between(1, 12))
                played += 1
        except Exception as error:
            error.add_note(text)
            raise
        if played == MUST_PLAY:
            return
    pytest.fail(f"only {played} of {MAX_TRIES} changed packs passed the check")
