"""Changes one value of the built-in pack at a time. Each result must be refused in words, or else be playable."""

import copy
import tomllib

import pytest
import tomlkit

from mud import Game, MudError
from mud.core.rng import Rng
from tests.support import ROOT

ODD = [0, 1, -1, 2, 99, 1000, 10**6, "", "x", "goblin", "floor", "wall", True, False, [], {}, [0, 0], ["x"], 1.5]


def definitions():
    files = (tomllib.loads(path.read_text("utf-8")) for path in sorted((ROOT / "world").rglob("*.toml")))
    sections = ((section, tables) for file in files if "version" not in file for section, tables in file.items())
    return [(section, id, table) for section, tables in sections for id, table in tables.items()]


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
    return tomlkit.dumps({section: {id: {"override": True, **table}}})


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 60))])
def test_no_pack_ends_in_a_traceback(seed):
    rng, choices = Rng.of("mutants", seed), definitions()
    for _ in range(15):
        text = mutant(rng, choices)
        try:
            hero = Game(seed, toml=text).join("Ada", depth=rng.between(1, 12))
            for line in ("look", "explore", "attack", "inventory", "score"):
                hero.do(line)
            hero.screen()
        except MudError:
            continue
        except Exception as error:
            error.add_note(text)
            raise
