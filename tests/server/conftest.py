import pytest

from tests.server.rig import ServerThread


@pytest.fixture
def host(tmp_path, caplog):
    """Starts servers. A test fails if one logged a traceback, unless it clears the log."""
    started = []

    def start(**settings):
        started.append(ServerThread(tmp_path / "data", **settings))
        return started[-1]

    yield start
    for hosted in started:
        hosted.stop()
    assert not [record for record in caplog.get_records("call") + caplog.records if record.exc_info]


@pytest.fixture
def game(host):
    return host()
