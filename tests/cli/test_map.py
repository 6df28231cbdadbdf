import json

from mud import Grid
from mud.sim.features import load_world
from tests.stage import plan_at
from tests.support import mud


def test_json_gives_a_way_to_the_goal_and_the_same_hash_in_another_process():
    floor = json.loads(mud("map", "--seed", "7", "--depth", "5", "--json", PYTHONHASHSEED="99").stdout)
    grid = Grid.from_text("\n".join(floor["walkable"]).replace("0", "#").replace("1", "."))
    assert grid.path(tuple(floor["start"]), tuple(floor["goal"]))
    assert floor["hash"] == plan_at(load_world()[1], "7", 5).hash()


def test_a_pipe_gets_plain_ascii():
    drawn = mud("map", "--seed", "é", "--depth", "1").stdout
    assert drawn.isascii() and "\x1b" not in drawn and drawn.count("<") == drawn.count(">") == 1


def test_a_depth_that_is_not_there_is_refused():
    result = mud("map", "--seed", "7", "--depth", "13")
    assert (result.returncode, result.stderr) == (1, "There is no depth 13. The main descent goes from 1 to 12.\n")
