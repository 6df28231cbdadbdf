import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import product
from pathlib import PureWindowsPath

import pytest

from mud.core.errors import MudError
from mud.sim.changes import Row, hash_of
from mud.store.database import file_uri
from mud.store.paths import SUMMARY_RECORD, hero_save, local_heroes
from mud.store.records import DamagedRecord, open_records
from mud.store.store import SaveFailed, Store
from tests.store.tiny_save import ROWS, changes, with_store


def test_a_reopened_save_stands_where_it_stood(save):
    async def work(store):
        assert (store.step, store.hash) == (1, hash_of(ROWS))
        assert await store.read("zone/town") == ROWS
        assert await store.read("zone/nowhere") == []
        await store.commit(changes(2, [ROWS[0]._replace(data=None), ROWS[1]._replace(data=None), ROWS[1]]))
        assert await store.read("zone/town") == ROWS[1:]

    with_store(save, work)


def test_a_save_in_use_is_refused_until_it_is_closed(save):
    async def work(store):
        with pytest.raises(MudError, match="in use"):
            await Store.open(save)

    with_store(save, work)
    assert with_store(save, lambda store: store.read("zone/town")) == ROWS


def test_a_full_disk_loses_nothing_and_the_step_can_be_tried_again(save):
    big = changes(2, [ROWS[0]._replace(data=None), Row("world", 1, "map", b'"' + b"#" * 100_000 + b'"')])

    async def work(store):
        await store.database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(SaveFailed, match="full"):
            await store.commit(big)
        assert (store.step, await store.read("zone/town")) == (1, ROWS)
        await store.database.execute("PRAGMA max_page_count = 1000")
        await store.commit(big)
        assert (store.step, await store.read("world")) == (2, big.rows[1:])

    with_store(save, work)


def sql(statement):
    def damage(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute(statement)

    return damage


def rewrite(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (sql("PRAGMA user_version = 999"), "newer version"),
        (sql("PRAGMA application_id = 0"), "another program"),
        (sql("ALTER TABLE records RENAME COLUMN value TO walue"), "damaged"),
        (sql("DROP TABLE game"), "damaged"),
        (rewrite(lambda data: b""), "cut off"),
        (rewrite(lambda data: data[:-1]), "cut off"),
        (rewrite(lambda data: data[:-512]), "cut off"),
        (rewrite(lambda data: data[:8192]), "cut off"),
        (rewrite(lambda data: data[:8192] + b"\xff" * (len(data) - 8192)), "damaged"),
        (rewrite(lambda data: b"a letter" * 512), "not a Gloamdeep save"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_left_untouched(save, damage, cause):
    damage(save)
    before = {file: file.read_bytes() for file in save.parent.iterdir()}
    with pytest.raises(MudError, match=cause) as refusal:
        asyncio.run(Store.open(save))
    assert str(save) in str(refusal.value)
    assert {file: file.read_bytes() for file in save.parent.iterdir()} == before


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MudError, match="Cannot write"):
        asyncio.run(Store.open(tmp_path / "file" / "data" / "server.db"))


def test_records(save):
    async def work(store):
        records = store.records
        assert await records.get("accounts", "ada") is None
        assert await records.insert("accounts", "ada", {"n": 1})
        assert not await records.insert("accounts", "ada", {"n": 2})
        await records.put("accounts", "'; DROP TABLE records; --", [1])
        assert await records.all("accounts") == {"'; DROP TABLE records; --": [1], "ada": {"n": 1}}
        assert await records.delete("accounts", "ada")
        assert not await records.delete("accounts", "ada")

    with_store(save, work)


def test_one_damaged_record_leaves_the_others_readable(save):
    sql("INSERT INTO records VALUES ('accounts', 'ada', '{'), ('accounts', 'bo', '1')")(save)

    async def work():
        async with open_records(save) as records:
            assert await records.all("accounts") == {"bo": 1}
            with pytest.raises(MudError, match='"ada" of accounts'):
                await records.get("accounts", "ada")

    asyncio.run(work())


def test_another_process_writes_records_while_the_save_is_run(save):
    script = """if True:
        import asyncio, pathlib, sys
        from mud.store.records import open_records
        async def main():
            async with open_records(pathlib.Path(sys.argv[1])) as records:
                await records.put("bans", "bo", True)
        asyncio.run(main())"""

    async def work(store):
        await store.commit(changes(2, []))
        subprocess.run([sys.executable, "-c", script, save], check=True)
        await store.commit(changes(3, []))
        assert await store.records.get("bans", "bo") is True

    with_store(save, work)


def test_each_name_has_one_file_that_is_safe_everywhere(tmp_path):
    assert hero_save(tmp_path, "Zoë") == hero_save(tmp_path, "ZOE\u0308")
    paths = [hero_save(tmp_path, name) for name in ("Zoë", "Zoe", "CON", "../x", "龍", "虎", "a" * 999)]
    assert len(set(paths)) == len(paths)
    assert all(path.parent == tmp_path / "heroes" and path.name.isascii() and len(path.name) < 50 for path in paths)


def test_local_heroes_are_listed_even_while_played_or_damaged(tmp_path):
    async def work(store):
        await store.records.put(*SUMMARY_RECORD, {"name": "龍", "depth": 3})
        hero_save(tmp_path, "Bo").write_text("junk")
        assert {hero.name: hero.summary.get("depth") for hero in local_heroes(tmp_path)} == {"龍": 3, "bo": None}

    assert local_heroes(tmp_path) == []
    with_store(hero_save(tmp_path, "龍"), work)


@pytest.mark.parametrize("value", ["'{'", "x'22ff22'", "'[1]'", "'null'", f"'{'[' * 5000}'"], ids=range(5))
@pytest.mark.usefixtures("paused_collector")
def test_a_record_of_the_wrong_shape_is_logged_once_and_keeps_its_key(save, value, caplog):
    sql(f"INSERT INTO records VALUES ('bans', 'ada', {value}), ('bans', 'bo', '7')")(save)

    async def work(store):
        records = store.records
        assert await records.all("bans", int) == await records.all("bans", int) == {"bo": 7}
        with pytest.raises(DamagedRecord):
            await records.get("bans", "ada", int)
        assert await records.keys("bans") == ["ada", "bo"] and not await records.insert("bans", "ada", 1)
        assert await records.set_aside("bans", "ada")
        assert (await records.keys("bans"), await records.keys("damaged")) == (["bo"], ["bans/ada"])

    with_store(save, work)
    assert caplog.text.count('"ada" of bans') == 1


@pytest.mark.parametrize("damage", ["DELETE FROM game", "UPDATE game SET hash = 'x'", "UPDATE game SET step = 'x'"])
def test_the_step_and_hash_are_worked_out_again(save, damage):
    async def work(store):
        assert store.hash == hash_of(ROWS) and "worked out again" in store.database.warnings[0]

    sql(damage)(save)
    with_store(save, work)


@pytest.mark.parametrize("stride", [97, pytest.param(1, marks=pytest.mark.soak)])
def test_a_flipped_bit_in_the_first_page_is_refused_by_name_or_does_no_harm(save, stride):
    async def work(store):
        await store.records.put("bans", "bo", 1)
        await store.commit(changes(2, ROWS))
        return await store.read("zone/town")

    sound, refused = save.read_bytes(), 0
    used = [offset for offset in range(4096) if offset < 120 or sound[offset]]
    for offset, bit in list(product(used, range(8)))[::stride]:
        for file in save.parent.glob("server.db-*"):
            file.unlink()
        save.write_bytes(sound[:offset] + bytes([sound[offset] ^ 1 << bit]) + sound[offset + 1 :])
        try:
            assert with_store(save, work) == ROWS
        except MudError as refusal:
            assert str(save) in str(refusal)
            refused += 1
    assert refused > 50


def test_a_unc_path_has_its_host_in_the_path_of_its_uri():
    assert file_uri(PureWindowsPath(r"\\nas\games\a b\server.db")) == "file:////nas/games/a%20b/server.db"
    assert file_uri(PureWindowsPath(r"C:\games\server.db")) == "file:///C:/games/server.db"


def test_an_old_sqlite_is_refused_by_name(save, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    with pytest.raises(MudError, match=r"needs SQLite 3\.27"):
        asyncio.run(Store.open(save))


def test_only_the_game_makes_checkpoints_and_they_reach_the_disk_on_macos(save):
    def pragma(db, name):
        return db.execute(f"PRAGMA {name}").fetchone()[0]

    async def work(store):
        assert await store.database.call(pragma, "checkpoint_fullfsync") == 1
        assert await store.database.call(pragma, "wal_autocheckpoint") > 0
        async with open_records(save) as records:
            assert await records.database.call(pragma, "wal_autocheckpoint") == 0

    with_store(save, work)
