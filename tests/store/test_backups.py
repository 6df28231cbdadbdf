import asyncio
import os
import shutil
import sys

import pytest

from mud.core.errors import MudError
from mud.sim.changes import Row
from mud.store import backups
from mud.store.backups import DAMAGED, ROUTINE, backups_of, make_routine_backup, run_backup_schedule
from mud.store.database import SaveFailed, open_read_only, wal_path
from mud.store.paths import SUMMARY_RECORD, hero_save
from mud.store.restore import back_up
from mud.store.rows import read_all, read_progress
from tests import support
from tests.store.saved_host import edit
from tests.store.tiny_save import ROWS, changes, commit, with_store


@pytest.fixture
def mud(save):
    def run(*arguments, data=save.parent):
        status, out, err = support.mud(*arguments, "--data", data)
        return status, out + err

    return run


def step_of(path):
    with open_read_only(path) as db:
        return read_progress(db)[0]


def test_a_backup_under_load_holds_one_whole_step(save, tmp_path):
    async def work(store):
        steps = set()
        while len(steps) < 3:
            copying = asyncio.create_task(asyncio.to_thread(backups.copy_save, save, tmp_path / "copy"))
            while not copying.done():
                step = store.step + 1
                await store.commit(changes(step, [Row("world", n, "step", b"%d" % step) for n in range(500)]))
            await copying
            with open_read_only(tmp_path / "copy") as db:
                assert {int(row.data) for row in read_all(db) if row.kind == "step"} <= {read_progress(db)[0]}
            steps.add(step_of(tmp_path / "copy"))

    with_store(save, work)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have no such names")
def test_a_backup_can_have_a_name_that_is_not_utf8(save, tmp_path):
    back_up(save, copy := tmp_path / os.fsdecode(b"caf\xe9.bak"))
    assert step_of(copy) == step_of(save)


def test_restore_brings_a_backup_back_and_keeps_what_it_replaces(save, mud, tmp_path):
    assert mud("backup", tmp_path / "copy")[0] == 0
    with_store(save, lambda store: commit(store, 2, [ROWS[0]._replace(data=None)]))
    status, said = mud("restore", tmp_path / "copy")
    [kept] = backups_of(save)
    assert status == 0 and str(kept) in said and str(kept) in mud("restore")[1]
    assert with_store(save, lambda store: store.read("zone/town")) == ROWS
    assert mud("restore", kept)[0] == 0
    assert (step_of(save), step_of(tmp_path / "copy")) == (2, 1)


def test_restore_after_a_kill_keeps_the_steps_in_the_log_out_of_the_restored_save(save, mud, tmp_path):
    async def work(store):
        await commit(store, 2, [])
        shutil.copytree(save.parent, tmp_path / "killed")

    mud("backup", tmp_path / "copy")
    with_store(save, work)
    killed = tmp_path / "killed" / save.name
    assert wal_path(killed).exists()
    assert mud("restore", tmp_path / "copy", data=killed.parent)[0] == 0
    assert [step_of(file) for file in (killed, *backups_of(killed))] == [1, 2]


def test_a_damaged_save_is_not_backed_up_and_is_kept_as_it_is_when_replaced(save, mud, tmp_path):
    mud("backup", tmp_path / "copy")
    save.write_bytes(cut := save.read_bytes()[:5000])
    assert mud("backup", tmp_path / "copy")[0] == 1
    assert mud("restore", tmp_path / "copy")[0] == 0
    assert step_of(save) == 1
    assert [kept.read_bytes() for kept in backups_of(save)] == [cut]


def test_refusals_change_nothing(save, mud, tmp_path):
    letter = tmp_path / "letter"
    letter.write_text("Dear Ada,")
    before = save.read_bytes()
    for arguments, cause in [
        (("backup", letter), "left alone"),
        (("backup", save), "left alone"),
        (("backup", tmp_path), "left alone"),
        (("backup", tmp_path / "nowhere" / "copy"), "No such file"),
        (("backup", tmp_path / "copy", "--name", "Bo"), "no local hero"),
        (("restore", letter), "not a Gloamdeep save"),
        (("restore", tmp_path / "missing"), "no save at"),
        (("restore", save), "the save itself"),
    ]:
        status, said = mud(*arguments)
        assert status == 1 and cause in said
    assert (letter.read_text(), save.read_bytes(), backups_of(save)) == ("Dear Ada,", before, [])


def test_a_running_save_can_be_backed_up_but_not_restored(save, mud, tmp_path):
    async def work(store):
        await commit(store, 2, [])
        assert mud("backup", tmp_path / "copy")[0] == 0
        status, said = mud("restore", tmp_path / "copy")
        assert status == 1 and "in use" in said

    with_store(save, work)
    assert step_of(tmp_path / "copy") == 2


def test_a_local_hero_goes_back_to_its_own_file(mud, tmp_path):
    home, elsewhere = tmp_path / "home", tmp_path / "elsewhere"
    with_store(hero_save(home, "Zoë"), lambda store: store.records.put(*SUMMARY_RECORD, {"name": "Zoë"}))
    assert mud("backup", tmp_path / "copy", data=home)[0] == 0
    with_store(hero_save(home, "Bo"), lambda store: store.records.put(*SUMMARY_RECORD, {"name": "Bo"}))
    assert "Choose one with --name" in mud("backup", tmp_path / "copy", data=home)[1]
    assert mud("backup", tmp_path / "copy", "--name", "ZOË", data=home)[0] == 0
    assert mud("restore", tmp_path / "copy", data=elsewhere)[0] == 0
    assert list(elsewhere.rglob("*.db")) == [hero_save(elsewhere, "Zoë")]


def test_routine_backups_rotate_and_outlast_a_failure(save, monkeypatch, caplog):
    made, copy = [], backups.copy_save
    precious = backups.new_backup_path(save, "replaced")
    copy(save, precious)
    (precious.parent / ".server.20260101-000000-000000.routine.bak.0badf00d.part").touch()

    def fail_once(source, target):
        made.append(target)
        if len(made) == 2:
            raise SaveFailed("The disk is full.")
        copy(source, target)

    async def run():
        task = asyncio.create_task(run_backup_schedule(save, every=0.001, keep=2))
        while len(made) < 5:
            await asyncio.sleep(0.001)
        task.cancel()

    monkeypatch.setattr(backups, "copy_save", fail_once)
    asyncio.run(run())
    assert sorted(precious.parent.iterdir()) == backups_of(save)
    assert [file.name.split(".")[1] for file in backups_of(save, ROUTINE)] == [
        file.name.split(".")[1] for file in made[-2:]
    ]
    assert precious.exists()
    assert "The disk is full." in caplog.text


def test_a_restart_does_not_hurry_the_next_backup(save):
    async def run():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(run_backup_schedule(save), 0.05)

    asyncio.run(run())
    asyncio.run(run())
    assert len(backups_of(save)) == 1


def test_the_last_good_backup_is_not_a_damaged_one_that_was_never_verified(save):
    make_routine_backup(save, keep=2)
    [good] = backups_of(save)
    edit(save, "UPDATE components SET data = '{' WHERE kind = 'health'")
    backups.copy_save(save, backups.new_backup_path(save, ROUTINE))
    backups.keep_last_good(save)
    assert [kept.read_bytes() for kept in backups_of(save, backups.LAST_GOOD)] == [good.read_bytes()]


def test_backups_are_good_again_once_a_damaged_record_is_set_aside(save):
    edit(save, "INSERT INTO records VALUES ('notices', 'ada', '{')")
    assert make_routine_backup(save, keep=2).records == ("notices/ada",)
    with_store(save, lambda store: store.records.set_aside("notices", "ada"))
    assert not make_routine_backup(save, keep=2)


def test_a_damaged_backup_never_pushes_out_a_good_one(save):
    assert not make_routine_backup(save, keep=2)
    [good] = backups_of(save)
    edit(save, "UPDATE components SET data = '{' WHERE kind = 'health'")
    for _ in range(4):
        assert make_routine_backup(save, keep=2).scopes == ("zone/town",)
    assert backups_of(save, ROUTINE) == [good] and len(backups_of(save, DAMAGED)) == 2


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        ("DELETE FROM components WHERE kind = 'health'", "in zone/town"),
        ("DELETE FROM components", "in zone/town"),
        ("UPDATE scopes SET hash = 'x'", "in zone/town"),
        ("UPDATE game SET hash = '0000000000000001'", "the game's hash"),
        ("INSERT INTO records VALUES ('bans', 'bo', '{')", "the record bans/bo"),
    ],
)
def test_a_backup_on_request_names_damage_and_replaces_no_earlier_one(save, tmp_path, damage, named):
    back_up(save, earlier := tmp_path / "earlier")
    before = earlier.read_bytes()
    edit(save, damage)
    for target, outcome in ((earlier, "left alone"), (tmp_path / "new", "copied to")):
        with pytest.raises(MudError, match=f"{named}.*{outcome}"):
            back_up(save, target)
    assert earlier.read_bytes() == before and step_of(tmp_path / "new") == 1


@pytest.mark.parametrize("killed", [False, True])
def test_a_backup_only_reads_the_save_and_so_works_from_a_read_only_disk(save, tmp_path, monkeypatch, killed):
    disk = tmp_path / "disk"

    async def work(store):
        await commit(store, 2, [])
        shutil.copytree(save.parent, tmp_path / "killed", ignore=shutil.ignore_patterns("*-shm"))

    with_store(save, work)
    shutil.copytree(tmp_path / "killed" if killed else save.parent, disk)
    before = {file: file.read_bytes() for file in disk.iterdir()}
    for file in disk.iterdir():
        file.chmod(0o400)
    disk.chmod(0o500)
    monkeypatch.setattr(os, "access", lambda path, mode: path != disk)  # For root, whom the modes do not stop.
    try:
        back_up(disk / save.name, tmp_path / "copy")
    finally:
        disk.chmod(0o700)
    assert step_of(tmp_path / "copy") == 2 and {file: file.read_bytes() for file in disk.iterdir()} == before


def test_a_snapshot_backs_up_the_moment_at_which_it_was_taken(save):
    async def work(store):
        write = backups.snapshot_for_backup(save, "refit")
        await commit(store, 2, [])
        await asyncio.to_thread(write)

    with_store(save, work)
    [backup] = (save.parent / "backups").iterdir()
    assert step_of(backup) == 1
