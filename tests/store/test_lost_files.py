"""A save's files are deleted or replaced while its game runs."""

import asyncio
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from mud.core.errors import MudError
from mud.host import loop
from mud.rules.movement.walking import Move
from mud.store.backups import backups_of, copy_save
from mud.store.database import open_read_only, shm_path, wal_path
from mud.store.lock import SaveInUse, lock_save
from mud.store.rows import read_progress
from mud.store.store import SaveLost, Store
from mud.store.verify import find_damage
from tests.store.saved_host import async_test, saved_host
from tests.store.test_failures import until
from tests.support import mud

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be deleted")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "server.db"


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch):
    monkeypatch.setattr(loop, "RETRY_SECONDS", 0.001)
    monkeypatch.setattr(loop, "FILE_CHECK_SECONDS", 0.001)


def progress_on_disk(path):
    with open_read_only(path) as db:
        return read_progress(db)


def replace_by_a_copy(path):
    copy_save(path, other := path.with_name("other"))
    other.replace(path)


def overwrite_by_a_copy(path):
    copy_save(path, other := path.with_name("other"))
    path.write_bytes(other.read_bytes())


def checkpoint(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


ACCIDENTS = {
    "save": Path.unlink,
    "log": lambda path: wal_path(path).unlink(),
    "index": lambda path: shm_path(path).unlink(),
    "folder": lambda path: shutil.rmtree(path.parent),
    "folder moved": lambda path: path.parent.rename(path.parent.with_name("elsewhere")),
    "replaced": replace_by_a_copy,
    "emptied": lambda path: path.write_bytes(b""),
    "log emptied": lambda path: wal_path(path).write_bytes(b""),
}


@pytest.mark.parametrize("accident", ACCIDENTS)
@pytest.mark.parametrize("server", [True, False])
@async_test
async def test_the_game_writes_its_save_again_says_so_and_plays_on(path, accident, server, caplog):
    async with saved_host(path, server=server) as game:
        ada = await game.join("Ada")
        await game.store.records.put("accounts", "ada", 1)
        ACCIDENTS[accident](path)
        await game.order("ada", Move((1, 0)))
        assert progress_on_disk(path) == (game.sim.steps, game.sim.hash) and not find_damage(path)
        assert "written again" in (caplog.text if server else "".join(ada.frontend.said))
        with pytest.raises(SaveInUse):
            await Store.open(path)
    assert len(backups_of(path, "replaced")) == (accident in ("replaced", "emptied", "log emptied"))
    async with saved_host(path, server=server) as game:
        assert (await game.join("Ada")).view.cell == (2, 1) and await game.store.records.get("accounts", "ada") == 1


@async_test
async def test_an_idle_game_notices_too(path):
    async with saved_host(path, server=True) as game:
        await game.join("Ada")
        running = asyncio.create_task(game.loop.run())
        await game.loop.idle.wait()
        path.unlink()
        await until(path.exists)
        game.loop.stop()
        await running
    assert progress_on_disk(path) == (game.sim.steps, game.sim.hash)


@async_test
async def test_a_save_that_cannot_be_put_back_pauses_the_game_and_nobody_is_told_that_it_is_saved(path):
    async with saved_host(path, server=True) as game:
        ada, bo = await game.join("Ada"), await game.join("Bo")
        shutil.rmtree(path.parent)
        path.parent.touch()  # So the folder can't be made again.
        running = asyncio.create_task(game.loop.run())
        ada.press(lambda view: Move((1, 0)))
        await until(lambda: game.loop.paused)
        assert "deleted or replaced" in ada.frontend.said[-1] and "Nothing is lost" not in ada.frontend.said[-1]
        bo.type("quit")
        await until(lambda: bo.frontend.farewell)
        assert "may not be kept" in bo.frontend.farewell
        path.parent.unlink()
        await until(lambda: not game.loop.paused)
        game.loop.stop()
        await running
    assert progress_on_disk(path) == (game.sim.steps, game.sim.hash)


@async_test
async def test_a_game_that_took_the_place_is_left_alone_and_the_first_is_kept_among_the_backups(path):
    async with saved_host(path, server=True) as game:
        await game.join("Ada")
        shutil.rmtree(path.parent)
        second = await Store.open(path)
        try:
            game.loop.stop()
            with pytest.raises(SaveLost, match=r"rescued\.bak"):
                await game.loop.run()
        finally:
            await second.close()
    [rescued] = backups_of(path)
    assert (progress_on_disk(rescued), progress_on_disk(path)) == ((game.sim.steps, game.sim.hash), (0, 0))


@async_test
async def test_a_rescued_copy_that_is_deleted_in_turn_is_made_again(path):
    async with saved_host(path, server=True) as game:
        await game.join("Ada")
        shutil.rmtree(path.parent)
        with lock_save(path), pytest.raises(SaveLost):
            await game.store.check_files()
        shutil.rmtree(path.parent)
        await game.store.check_files()
    assert progress_on_disk(path) == (game.sim.steps, game.sim.hash)


@async_test
async def test_a_save_overwritten_beyond_what_memory_holds_pauses_the_game(path):
    async with saved_host(path, server=True) as game:
        await game.join("Ada")
        await game.store.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        await game.store.check_files()
        await game.store.database.execute("PRAGMA shrink_memory")
        path.write_bytes(b"a letter" * 10_000)
        game.loop.stop()
        with pytest.raises(SaveLost, match="mud restore"):
            await game.loop.run()


@pytest.mark.parametrize("write", [checkpoint, overwrite_by_a_copy])
@async_test
async def test_a_write_by_another_program_that_leaves_the_game_whole_is_only_logged(path, write, caplog):
    async with saved_host(path, server=True) as game:
        await game.join("Ada")
        write(path)
        await game.order("ada", Move((1, 0)))
    assert "It still holds this game" in caplog.text and not backups_of(path)
    assert progress_on_disk(path) == (game.sim.steps, game.sim.hash) and not find_damage(path)


@async_test
async def test_deleting_the_lock_file_lets_nobody_else_in(path, tmp_path):
    lock = Path(f"{path}.lock")
    async with saved_host(path, server=True) as game:
        copy_save(path, tmp_path / "copy")
        lock.unlink()
        for _ in range(2):  # Before the game has noticed.
            status, _, err = mud("restore", tmp_path / "copy", "--data", path.parent)
            assert status == 1 and "in use" in err
        await game.store.check_files()
        assert lock.exists()
        with pytest.raises(MudError, match="in use"), lock_save(path):
            pass
    lock.unlink(missing_ok=True)
    async with saved_host(path, server=True):
        pass
