"""A monster that shoots keeps its distance, but not so much that it can't shoot."""

from mud.rules.ai.mind import alert
from tests.stage import Stage


def test_a_skirmisher_does_not_watch_for_ever_from_just_out_of_range():
    stage = Stage("#######\n#@....#\n#.....#\n#.....#\n#.....#\n#....s#\n#######", s="goblin_slinger")
    alert(stage.zone, stage.one("goblin_slinger"), stage.cell(), stage.hero)
    stage.wait(12)
    assert stage.hp() < 100
