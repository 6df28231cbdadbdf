import sqlite3
from contextlib import closing

import pytest

from tests.server.solo.rig import IN_RUN, finished_ids, play_and_give_up, wait_for_chores, where
from tests.support import mud


@pytest.mark.parametrize("layout", [{}, {"realms": 2}], ids=["one save", "a bundle"])
def test_a_backup_brings_back_runs_under_way_and_finished_ones(host, tmp_path, layout):
    game = host(**layout)
    ada, solo, backup = game.player("Ada"), game.data / "solo", tmp_path / "all.bak"
    play_and_give_up(ada, "solo", "7")
    wait_for_chores(game)
    [run_id] = finished_ids(game)
    recording = (solo / f"finished/{run_id}.rec").read_bytes()
    ada.ask("solo 7", IN_RUN)
    ada.ask("down")
    place = where(ada)
    (damaged := solo / f"playing/{'0' * 16}.db").write_text("not a save")
    assert mud("backup", backup, "--data", game.data).returncode == 0
    ada.ask("solo abandon", r"(?s)is over.*> ")
    wait_for_chores(game)
    game.stop()

    assert "The solo runs that were there" in mud("restore", backup, "--data", game.data).stdout
    assert [path.read_bytes() for path in solo.glob("finished/*.rec")] == [recording]
    assert len(list(game.data.glob("backups/*.solo/finished/*.rec"))) == 2
    assert damaged.read_text() == "not a save"
    with closing(sqlite3.connect(game.data / "server.db")) as db:
        assert not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlar'").fetchall()
    ada = host(**layout).player("Ada", "connect")
    ada.ask("solo", IN_RUN)
    assert where(ada) == place
