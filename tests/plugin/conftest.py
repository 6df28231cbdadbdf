import pytest

from mud.sim import plugins
from tests.server.rig import ServerThread


@pytest.fixture
def install(monkeypatch):
    """Return a function that makes a `register` function stand for an installed plugin."""
    installed = {}
    monkeypatch.setattr(plugins, "_installed", installed.__getitem__)
    return installed.__setitem__


@pytest.fixture
def serve(tmp_path, install):
    """Return a function that starts a server with one plugin, after stopping the last one."""
    servers = []

    def start(register):
        for server in servers:
            server.stop()
        install("trial", register)
        servers.append(ServerThread(tmp_path, plugins=["trial"] if register else []))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
