"""Packs that shorten or reshape the descent. Each of them passed `mud check` in release 0.1.0."""

import pytest

from mud import Game
from mud.content.problems import Problems
from tests.released.test_newer_ids import pack_of
from tests.support import mud

FOUR_FLOORS = """
region.lampworks.depths = [1, 1]
region.mossvault.depths = [2, 2]
region.drowned_choir.depths = [3, 3]
region.gloam_keep.depths = [4, 4]
monster.foreman.boss.depth = 1
monster.sporemother.boss.depth = 2
monster.precentor.boss.depth = 3
monster.lightless_king.boss.depth = 4
quest.last_shift.goal.depth = 1
quest.glowcap.goal.depth = 2
quest.clapper.goal.depth = 3
quest.surveyor.goal.depth = 4
"""
WON_AT_SIX = """
monster.precentor.boss = false
monster.lightless_king.boss = false
quest.clapper.goal.depth = 5
quest.surveyor.goal.depth = 6
"""
OTHER_BOSSES = """
monster.foreman.boss.depth = 2
quest.last_shift.goal.depth = 2
monster.precentor.boss = false
monster.lightless_king.boss = false
monster.usurper = { inherit = "goblin", name = "usurper", without = ["found"], boss.depth = 12 }
region.gloam_keep = { override = true, name = "the Pot", depths = [10, 12], layout = "caves" }
"""


@pytest.mark.parametrize("toml", [FOUR_FLOORS, WON_AT_SIX, OTHER_BOSSES], ids=["four", "six", "other"])
def test_it_is_still_sound(tmp_path, toml):
    pack_of(tmp_path, toml)
    checked = mud("check", tmp_path, "--seeds", 1)
    assert checked.returncode == 0, checked


def test_a_king_who_was_moved_up_is_the_end(tmp_path):
    toml = FOUR_FLOORS + "monster.lightless_king.health = 1"
    game = Game.from_map("#####\n#@L.#\n#####", {"L": "lightless_king"}, packs=pack_of(tmp_path, toml))
    hero = game.join("Ada")
    assert any("You have won" in hero.do("attack king") for _ in range(3))


def test_a_newer_pack_is_told_to_move_the_links_itself(tmp_path):
    with pytest.raises(Problems, match="There is no depth 10"):
        Game(seed=1, packs=pack_of(tmp_path, FOUR_FLOORS, "gloamdeep >= 0.1.1"))
