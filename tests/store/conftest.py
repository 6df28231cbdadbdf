import pytest

from tests.store.tiny_save import ROWS, commit, with_store


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "a folder #%" / "server.db"
    with_store(path, lambda store: commit(store, 1, ROWS))
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.db"
