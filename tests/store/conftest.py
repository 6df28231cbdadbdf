import pytest

from tests.store.saves import ROWS, changes, using


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "a folder #%" / "server.db"
    using(path, lambda store: store.commit(changes(1, ROWS)))
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.db"
