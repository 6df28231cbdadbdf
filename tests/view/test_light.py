"""The light of glowing tiles."""

import numpy as np

from mud.grid.sight import Sight
from mud.rules.space import change_tile, place
from mud.view.knowledge.light import light_around, light_in_sight, shades_in_sight
from tests.stage import Stage

LAMP = '[tile.beacon]\nname = "beacon"\nglyph = "*"\nglow.radius = 12\n'


def test_what_is_lit_in_sight_is_what_every_lamp_on_the_map_would_light():
    stage = Stage("\n".join(["#" * 100, "#@" + "." * 97 + "#", *["#" + "." * 98 + "#"] * 47, "#" * 100]), LAMP)
    expected = np.zeros((50, 100), np.intp)
    for lamp in [(15, 16), (47, 31), (64, 5), (98, 48)]:
        change_tile(stage.zone, lamp, "beacon")
        sight = Sight(stage.zone.ground.sight_lines.transparent, lamp, 12)
        expected[sight.window] = np.maximum(expected[sight.window], light_around(lamp, 12, sight))
        for cell in [(lamp[0] - 14, lamp[1]), (70, 31), (36, 16), (45, 5), (90, 40)]:
            place(stage.zone, stage.hero, cell)
            stage.wait()
            seen = stage.view.sight
            own = light_around(cell, 9, seen)
            assert (
                shades_in_sight(stage.view, light_in_sight(stage.view))
                == np.where(seen.mask, np.maximum(own, expected[seen.window]), 0)
            ).all()
    assert (shades_in_sight(stage.view, light_in_sight(stage.view)) > own).any()
