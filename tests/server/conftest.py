import pytest

from tests.server.cluster_rig import ClusterThread
from tests.server.rig import ServerThread


@pytest.fixture
def host(tmp_path, caplog):
    """Starts servers, of any number of `realms`. A test fails if one logged a traceback, unless it clears the log."""
    started = []

    def start(**settings):
        started.append((ClusterThread if "realms" in settings else ServerThread)(tmp_path / "data", **settings))
        return started[-1]

    yield start
    for hosted in started:
        hosted.stop()
    assert not [record for record in caplog.get_records("call") + caplog.records if record.exc_info]


@pytest.fixture
def game(host):
    return host()
