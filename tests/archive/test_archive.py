"""What earlier versions wrote still opens, and the same commands still lead to the same game."""

import gzip
import json

import pytest

from mud.core.component import encode
from mud.host.replay.film import Film
from mud.sim.decoding import decode_row
from mud.sim.features import built_in_registry
from mud.sim.replays.recording import FramesLine, read
from mud.sim.replays.replay import check_file
from mud.store.database import open_read_only
from mud.store.migrate import create_or_upgrade
from mud.store.paths import hero_save, server_save
from mud.store.rows import read_all
from mud.store.verify import find_damage
from mud.view.display.cells import cell_colours
from tests.archive.renew import FORMAT, HERE, WHERE, changed_components, goldens, schema, schema_path, world_of
from tests.server.rig import ServerThread
from tests.support import mud

RENEW = "If that is on purpose, run: python -m tests.archive.renew"
FORMATS = range(1, FORMAT + 1)


def test_no_component_changes_without_a_migration():
    assert schema_path().exists(), f"There is a new migration. {RENEW}"
    kept, today = json.loads(schema_path().read_text()), schema()
    changed = changed_components(kept, today)
    assert not changed, f"{changed} changed, so saves need a migration. See docs/saves.md."
    assert today.keys() == kept.keys(), f"There are new components. {RENEW}"


def test_there_are_goldens():
    assert len(goldens()) >= 2


@pytest.mark.parametrize("golden", goldens(), ids=lambda path: path.stem)
def test_a_golden_recording_gives_the_same_hashes(golden):
    result = check_file(golden, *world_of(golden))
    assert result.problem is None, RENEW
    assert result.ticks > 500


def unpack(format, name, path):
    """Write an archived save to `path`. Return what `where` said just before it was saved."""
    folder = schema_path(format).parent
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.decompress((folder / f"{name}.db.gz").read_bytes()))
    return json.loads((folder / "places.json").read_text(encoding="utf-8"))[name]


@pytest.mark.parametrize("name", ["hero", "server"])
@pytest.mark.parametrize("format", FORMATS)
def test_the_migrations_leave_every_row_as_the_game_would_write_it(format, name, tmp_path):
    unpack(format, name, path := tmp_path / "save.db")
    create_or_upgrade(path)
    registry = built_in_registry()
    with open_read_only(path) as db:
        rows = read_all(db)
    assert rows and [row for row in rows if encode(decode_row(registry, row)) != row.data] == []
    assert not find_damage(path)


@pytest.mark.parametrize("format", FORMATS)
def test_an_old_hero_stands_where_it_stood_and_plays_on(format, tmp_path):
    place = unpack(format, "hero", hero_save(tmp_path, "Zoë"))
    played = mud("play", "--name", "zoë", "--data", tmp_path, input="where\ninventory\nwait\nexplore anyway\nscore\n")
    assert (played.returncode, played.stderr) == (0, "") and place in played.stdout


@pytest.mark.parametrize("format", FORMATS)
def test_an_old_server_knows_its_accounts_and_plays_on(format, tmp_path):
    place = unpack(format, "server", server_save(tmp_path))
    host = ServerThread(tmp_path)
    try:
        ada = host.player("Ada", "connect")
        assert place in ada.ask("where", WHERE)
        ada.ask("up", "You go up the stairs")
    finally:
        host.stop()


def test_a_recording_of_the_first_format_can_still_be_watched():
    """This file is never renewed. Its rules are long gone, and watching must not need them."""
    film = Film(line for line in read(HERE / "watch-1.rec") if isinstance(line, FramesLine))
    assert (film.hero, len(film), film.times[-1]) == ("Bot", 24, 4.15)
    y, line = next((y, line) for y, line in enumerate(film[-1].lines()) if "@" in line)
    assert (line.index("@"), y, cell_colours(int(film[-1].cells[y, line.index("@")]))) == (
        21,
        9,
        ((255, 246, 226), (80, 52, 20)),
    )
