import logging
import stat
import sys
from pathlib import Path

import pytest

from mud.server.monitoring.logs import server_logs


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_logs_stay_private_through_a_rotation(tmp_path, monkeypatch):
    monkeypatch.setattr("mud.server.monitoring.logs.MAX_BYTES", 100)
    with server_logs(tmp_path, verbose=False):
        for _ in range(3):
            logging.getLogger("mud.server").info("x" * 60)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
    assert {"server.log", "server.log.1"} < modes.keys() and set(modes.values()) == {0o600}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be deleted")
@pytest.mark.parametrize("name", ["server.log", "staff.log"])
def test_a_deleted_log_is_made_again(tmp_path, name):
    with server_logs(tmp_path, verbose=False):
        (tmp_path / name).unlink()
        logging.getLogger("mud.staff").info("Ada: kick Bo")
    assert (tmp_path / name).read_text().endswith("Ada: kick Bo\n")
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full")
def test_a_full_disk_is_reported_once_and_does_not_spoil_the_shutdown(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(Path, "touch", lambda *_: None)  # Only root may touch the device.
    (log := tmp_path / "server.log").symlink_to("/dev/full")
    with server_logs(tmp_path, verbose=False):
        for _ in range(3):
            logging.getLogger("mud.server").info("Ada logged in")
    assert capsys.readouterr().err == f"Cannot write {log}: No space left on device. It may lack entries.\n"
