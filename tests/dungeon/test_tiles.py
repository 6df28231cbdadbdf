"""The built-in tiles can be told apart without colour."""

from collections import defaultdict

import pytest
from wcwidth import wcwidth

from mud.dungeon.regions import Region
from mud.rules.terrain.fire import Flame
from mud.rules.terrain.gas import Gas
from mud.rules.tiles import Tile
from mud.sim.features import load_world

_, CATALOG = load_world()
HAZARDS = [*CATALOG.all(Flame).values(), *CATALOG.all(Gas).values()]


@pytest.mark.parametrize("character", [lambda it: it.glyph, lambda it: it.symbol or it.glyph], ids=["ascii", "unicode"])
def test_what_plays_differently_is_drawn_differently(character):
    rules = defaultdict(set)
    for tile in CATALOG.all(Tile).values():
        parts = tuple(key for key in tile.parts if key not in ("secret", "glow"))
        rules[character(tile)].add((tile.walkable, tile.transparent, tile.hazard, tile.stairs, parts))
    for hazard in HAZARDS:
        rules[character(hazard)].add(hazard.id)
    assert {glyph: sorts for glyph, sorts in rules.items() if len(sorts) > 1 or wcwidth(glyph) != 1} == {}


def test_a_secret_door_looks_just_like_its_wall():
    for region in CATALOG.all(Region).values():
        wall, secret = (CATALOG.get(Tile, id) for id in (region.tiles.wall, region.tiles.secret_door))
        assert wall.model_dump(exclude={"id", "parts"}) == secret.model_dump(exclude={"id", "parts"})
