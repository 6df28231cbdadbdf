"""Activities, swaps, monsters and the View agree on which wind-ups are a threat."""

import pytest

from mud.rules.abilities.caster import grant_ability
from mud.rules.abilities.casting import Cast
from mud.rules.abilities.wind_ups import under_wind_up
from mud.rules.space import place, spawn
from mud.rules.turns import perform
from tests.stage import Stage

PROPS = """
[ability.test_slam]
name = "slam"
windup = 200
shape = { is = "target", range = 3 }
effects = [{ do = "damage", amount = 9 }]

[ability.test_blessing]
inherit = "test_slam"
hits = "allies"
effects = [{ do = "heal", amount = 9 }]

[monster.test_friend]
inherit = "dummy"
name = "friend"
side = "heroes"
"""
WIND_UPS = pytest.mark.parametrize(
    ("caster", "ability", "is_threat"),
    [
        ("dummy", "test_slam", True),
        ("dummy", "test_blessing", False),
        ("test_friend", "test_slam", False),
        ("test_friend", "test_blessing", False),
    ],
)


def winding_up(caster, ability, cell):
    """Stage a caster behind bars, too far off to threaten the hero, winding up at a cell."""
    stage = Stage("#########\n#@...=c.#\n#########", PROPS, c=caster, legend={"=": "bars"})
    grant_ability(stage.zone, stage.one(caster), ability)
    perform(stage.zone, stage.one(caster), Cast(ability, cell))
    stage.wait()
    return stage


@WIND_UPS
def test_only_a_wind_up_that_would_harm_the_hero_is_shown_and_avoided(caster, ability, is_threat):
    stage = winding_up(caster, ability, (3, 1))
    assert under_wind_up(stage.zone, stage.hero, (3, 1)) is is_threat
    assert ((3, 1) in stage.view.marked_cells) is is_threat
    stage.do("run east")
    assert stage.cell() == ((2, 1) if is_threat else (4, 1))


@WIND_UPS
def test_a_friend_makes_way_unless_a_wind_up_would_then_harm_it(caster, ability, is_threat):
    stage = winding_up(caster, ability, (3, 1))
    place(stage.zone, stage.hero, (3, 1))
    friend = spawn(stage.zone, "test_friend", (4, 1))
    stage.do("east")
    assert stage.cell(friend) == ((4, 1) if is_threat else (3, 1))
