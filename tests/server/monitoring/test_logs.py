import logging
import stat
import sys

import pytest

from mud.server.monitoring.logs import server_logs


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_logs_stay_private_through_a_rotation(tmp_path, monkeypatch):
    monkeypatch.setattr("mud.server.monitoring.logs.MAX_BYTES", 100)
    with server_logs(tmp_path):
        for _ in range(3):
            logging.getLogger("mud.server").info("x" * 60)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
    assert {"server.log", "server.log.1"} < modes.keys() and set(modes.values()) == {0o600}
