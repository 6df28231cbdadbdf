import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from mud.core.errors import MudError
from mud.sim.changes import hash_of
from mud.store.backups import backups_of
from mud.store.database import format_version, open_read_only, wal_path
from mud.store.migrate import MIGRATIONS, create_or_upgrade, migrations
from mud.store.verify import find_damage
from tests.store.tiny_save import ROWS, changes, with_store

NEWEST = len(migrations())
HALF = "db.execute('DELETE FROM components'); db.execute('CREATE TABLE half (x)')"


@pytest.fixture
def later(tmp_path):
    """Makes the migrations of a later version: today's, and then those given."""

    def make(*files):
        folder = tmp_path / "migrations"
        shutil.copytree(MIGRATIONS, folder)
        for number, (suffix, text) in enumerate(files, NEWEST + 1):
            (folder / f"{number:04}_later{suffix}").write_text(text)
        return folder

    return make


def dump(path):
    with open_read_only(path) as db:
        return format_version(db), list(db.iterdump())


def test_sql_and_python_run_in_order_after_a_backup_and_the_hash_follows(save, later):
    before = dump(save)
    folder = later(
        (".sql", 'CREATE TABLE notes (text); -- a; b\nINSERT INTO notes VALUES (\'{"hp":9,"a;b":1}\');'),
        (
            ".py",
            "def migrate(db): db.execute(\"UPDATE components SET data = (SELECT * FROM notes) WHERE kind='health'\")",
        ),
    )

    async def work(store):
        rows = await store.read("zone/town")
        assert rows == [ROWS[0]._replace(data=b'{"hp":9,"a;b":1}'), ROWS[1]]
        assert (store.step, store.hash) == (1, hash_of(rows))

    with_store(save, work, migrations=folder)
    with_store(save, work, migrations=folder)
    assert dump(save)[0] == NEWEST + 2
    assert [dump(backup) for backup in backups_of(save)] == [before]


@pytest.mark.parametrize(
    "migration",
    [
        (".sql", "DELETE FROM components; CREATE TABLE half (x); SELECT * FROM nothing;"),
        (".sql", "DELETE FROM components; COMMIT; SELECT * FROM nothing;"),
        (".py", f"def migrate(db): {HALF}; 1 / 0"),
        (".py", f"def migrate(db): {HALF}; db.executescript('SELECT 1;'); 1 / 0"),
        (".py", f"def migrate(db): {HALF}; db.commit(); 1 / 0"),
    ],
)
def test_a_migration_that_fails_halfway_leaves_the_old_save_whole(save, later, migration):
    before = dump(save)
    with pytest.raises(MudError, match="_later"):
        create_or_upgrade(save, later(migration))
    assert dump(save) == before


def prepare_and_die(path, folder):
    script = "import sys, pathlib, mud.store.migrate as m; m.create_or_upgrade(*map(pathlib.Path, sys.argv[1:]))"
    assert subprocess.run([sys.executable, "-c", script, path, folder]).returncode == 9


# More than the page cache holds, so that half of the migration has reached the disk.
DYING = f"import os\ndef migrate(db): {HALF}; db.execute('INSERT INTO half VALUES (randomblob(5e6))'); os._exit(9)"


def test_a_migration_killed_halfway_leaves_the_old_save_whole(save, later):
    before = dump(save)
    prepare_and_die(save, later((".py", DYING)))
    assert wal_path(save).stat().st_size > 1_000_000
    assert with_store(save, lambda store: store.read("zone/town")) == ROWS
    assert dump(save) == before


def test_a_first_start_that_is_killed_leaves_no_half_made_save(tmp_path, later):
    prepare_and_die(tmp_path / "new.db", later((".py", DYING)))
    assert list(tmp_path.glob("*.db")) == []
    assert with_store(tmp_path / "new.db", lambda store: store.read("world")) == []
    assert list(tmp_path.glob("*.part*")) == []


def test_the_log_of_a_save_that_was_moved_away_stays_out_of_the_new_one(save):
    async def work(store):
        await store.commit(changes(2, [row._replace(entity=8) for row in ROWS]))
        return wal_path(save).read_bytes()

    log = with_store(save, work)
    save.unlink()
    wal_path(save).write_bytes(log)
    assert with_store(save, lambda store: store.read("zone/town")) == []
    assert [file.read_bytes() for file in (save.parent / "backups").iterdir()] == [log]


def test_a_gap_in_the_numbers_is_refused(later):
    folder = later()
    (folder / "0999_far.sql").touch()
    with pytest.raises(MudError, match="out of sequence"):
        migrations(folder)


def test_a_migration_does_not_hide_damage(save, later):
    with closing(sqlite3.connect(save)) as db, db:
        db.execute("UPDATE components SET data = '{\"hp\":8}' WHERE kind = 'health'")
    create_or_upgrade(save, later((".sql", "UPDATE components SET data = json_set(data, '$.new', 0)")))
    assert find_damage(save).scopes == ("zone/town",)
