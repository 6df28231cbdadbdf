import pytest

from mud.cli.main import main
from tests.store.saves import ROWS, changes, using


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "a folder #%" / "server.db"
    using(path, lambda store: store.commit(changes(1, ROWS)))
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.db"


@pytest.fixture
def command(capsys):
    """Runs `mud` in this process, and returns its status, output and errors."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, arguments)))
        return exit.value.code, *capsys.readouterr()

    return run
