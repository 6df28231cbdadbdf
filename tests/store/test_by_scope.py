"""A server reconciles and records only the scopes that it reads."""

import pytest

from mud.rules.items.stacks import items_in
from mud.rules.turns import Wait
from mud.sim.directives import Leave
from mud.sim.replays.recording import SegmentLine, parse_lines
from mud.sim.replays.replay import check_lines
from mud.store import rows
from mud.store.backups import backups_of
from mud.store.database import open_read_only
from mud.store.reconcile.records import SET_ASIDE
from mud.store.recorder import recorded_lines
from tests.stage import world, zone_behind
from tests.store.saved_host import async_test, saved_host
from tests.store.test_reconcile import PACK, kinds, renamed, take

FANCY = '[item.pike_x]\nname = "ashwood pike"\nglyph = ")"'


async def leave_with_a_pike(game, *names):
    for name in names:
        await take(game, await game.join(name), "pike_x")
        await game.order(name.lower(), Leave())


def carried(player):
    zone = zone_behind(player.view)
    return kinds(zone, items_in(zone, player.view.hero))


async def count_sqlite_steps(game, work):
    counted = []
    await game.store.database.set_progress_handler(lambda: counted.append(1), 1)
    await work
    await game.store.database.set_progress_handler(None, 1)
    return len(counted)


@async_test
async def test_a_reload_does_no_more_work_for_more_offline_heroes(tmp_path):
    work = []
    for heroes in (2, 12):
        async with saved_host(tmp_path / f"{heroes}.db", PACK, server=True) as game:
            await leave_with_a_pike(game, *(f"Hero{number}" for number in range(heroes)))
            game.sim.drop_sleeping()
            work.append(await count_sqlite_steps(game, game.loop.swap_content(*world())))
    assert work[0] == work[1]


@pytest.mark.parametrize("toml", [PACK, ""], ids=["same content", "other content"])
@async_test
async def test_a_start_reads_no_offline_hero(path, toml, monkeypatch):
    async with saved_host(path, PACK, server=True) as game:
        await leave_with_a_pike(game, "Ada", "Bo")
    read, read_scope = set(), rows.read_scope
    monkeypatch.setattr(rows, "read_scope", lambda db, scope: read.add(scope) or read_scope(db, scope))
    monkeypatch.delattr(rows, "read_all")
    async with saved_host(path, toml, server=True):
        assert read == {"world"}


@async_test
async def test_an_offline_hero_is_reconciled_and_told_by_name_when_it_returns(path, caplog):
    async with saved_host(path, FANCY, server=True) as game:
        await leave_with_a_pike(game, "Ada", "Bo")
        before = await game.rows()
        await game.loop.swap_content(*world())
        ada = await game.join("Ada")
        assert carried(ada) == [] and 'ada: The kind "pike_x"' in caplog.text
        assert [line for line in ada.frontend.said if "pike" in line] == [
            'The item "ashwood pike" is no longer in the game, so it is kept aside until it returns.'
        ]
        await game.order("ada", Leave())
        await game.loop.swap_content(*world(FANCY))
        ada, bo = await game.join("Ada"), await game.join("Bo")
        assert carried(ada) == carried(bo) == ["pike_x"] and await game.store.records.all(SET_ASIDE) == {}
        assert not any("pike" in line for line in bo.frontend.said)
    with open_read_only(backups_of(path, "refit")[0]) as db:
        assert rows.read_all(db) == before


@async_test
async def test_a_rename_reaches_a_hero_who_was_offline_for_all_the_time_that_it_was_declared(path, tmp_path):
    async with saved_host(path, PACK, server=True) as game:
        await leave_with_a_pike(game, "Ada")
        await game.loop.swap_content(*renamed(tmp_path))
    async with saved_host(path, PACK.replace("[item.pike_x]", "[item.lance_x]"), server=True) as game:
        assert carried(await game.join("Ada")) == ["lance_x"]


@async_test
async def test_a_servers_save_opened_whole_has_its_offline_heroes_reconciled_too(path):
    async with saved_host(path, PACK, server=True) as game:
        await leave_with_a_pike(game, "Ada")
        await game.loop.swap_content(*world())
    async with saved_host(path) as game:
        assert not any(b'"pike_x"' in row.data for row in await game.rows())


@pytest.mark.parametrize("limit", [2**20, 60_000], ids=["one segment", "many"])
@async_test
async def test_a_servers_recording_checks_while_heroes_are_reconciled_between_its_steps(path, limit):
    async with saved_host(path, PACK, server=True) as game:
        await leave_with_a_pike(game, "Ada", "Bo", "Cy")
    async with saved_host(path, server=True) as game:
        await game.store.start_recording(*world(), limit)
        for name in ("Ada", "Bo", "Ada"):
            await game.join(name)
            await game.order(name.lower(), *[Wait()] * 100, Leave())
            game.sim.drop_sleeping()
    lines = list(parse_lines(recorded_lines(path)))
    starts = [i for i, line in enumerate(lines) if isinstance(line, SegmentLine) and line.content == world()[1].digest]
    result = check_lines(lines[starts[0] :], *world())
    assert (result.problem, int(result.hash, 16)) == (None, game.store.hash) and result.steps > 50
    assert not any(getattr(line, "scope", "") == "hero/cy" for line in lines[starts[0] :])
