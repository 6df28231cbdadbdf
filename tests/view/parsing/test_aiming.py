import pytest

from mud.rules.abilities.casting import Cast
from mud.rules.abilities.definition import Ability
from mud.rules.turns import perform
from mud.view.menus.menu import AimRequest
from mud.view.parsing.aiming import choose_target
from mud.view.screen.modes.cursors import AimCursor
from tests.stage import Stage

PROPS = """
[ability.test_prod]
name = "prod"
shape = { is = "target", range = 3 }
effects = ["strike"]

[ability.test_stun]
inherit = "test_prod"
effects = [{ do = "status", status = "stunned" }]

[ability.test_shove]
inherit = "test_prod"
effects = ["push"]

[ability.test_slam]
name = "slam"
windup = 40
shape = { is = "target", range = 6 }
effects = ["strike"]

[monster.test_ogre]
inherit = "dummy"
abilities = ["test_slam"]

[monster.test_rock]
inherit = "test_ogre"
immune = ["stunned"]
stats = { footing = 1 }
"""


@pytest.mark.parametrize(
    ("row", "ability", "column"),
    [
        ("d@.O", "test_stun", 3),
        ("d@.O", "test_shove", 3),
        ("d@.O", "test_prod", 0),
        ("d@.R", "test_stun", 0),
        ("d@.R", "test_shove", 0),
        ("d@....O", "test_stun", 0),
    ],
)
def test_aim_starts_on_a_wind_up_that_it_would_break(row, ability, column):
    stage = Stage(row, PROPS, O="test_ogre", R="test_rock")
    perform(stage.zone, stage.view.foes[-1].id, Cast("test_slam", stage.view.cell))
    view, ability = stage.view, stage.zone.catalog.get(Ability, ability)
    cursor = AimCursor(None, AimRequest("", ability, Cast), view, "1")
    assert choose_target(view, ability, "").cell == cursor.cell == (column, 0)
