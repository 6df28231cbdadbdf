"""One bad row, in any scope or table, stops no server."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from mud.rules.items.stacks import items_in
from mud.rules.multiplayer.lost_packs import lost_packs_here
from mud.rules.turns import Wait
from mud.sim.delves import EnterDelve, OpenDelve
from mud.sim.directives import Leave, Send
from mud.sim.staging import Affect
from mud.store.backups import LAST_GOOD, backups_of, make_routine_backup, run_backup_schedule
from mud.store.reconcile.records import SET_ASIDE
from mud.store.verify import find_damage
from tests.stage import at_depth, world, zone_behind
from tests.store.saved_host import async_test, edit, saved_host
from tests.store.test_failures import until
from tests.store.test_reconcile import take

TOWN = at_depth(0)
DELVE = "scope GLOB 'zone/delve*'"


async def make_world(path):
    """Ada is offline, and her delve holds her lost pack. Bo was on the first floor when the server stopped."""
    async with saved_host(path, server=True) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(TOWN), OpenDelve("7", chosen=False))
        await take(game, ada, "iron_key")
        await game.order("ada", Affect(ada.view.hero, '{"do": "die"}'))
        await take(game, ada, "healing_potion")
        await game.order("ada", Leave())
        await take(game, await game.join("Bo", "warden"), "iron_key")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    asyncio.run(make_world(path := tmp_path_factory.mktemp("world") / "server.db"))
    return path


@pytest.fixture
def path(made, tmp_path):
    return shutil.copy(made, tmp_path / "server.db")


def hero_ids(path):
    with closing(sqlite3.connect(path)) as db:
        return dict(db.execute("SELECT json_extract(data, '$.key'), entity FROM components WHERE kind = 'hero'"))


async def visit_everywhere(game):
    """Start as a server does, and take both heroes through every scope. Return their ids."""
    for key in sorted(game.sim.roster.present):
        await game.order(key, Leave())
    ada, bo = await game.join("Ada"), await game.join("Bo", "warden")
    await game.order("bo", Send(at_depth(1)), Wait(), Send(TOWN))
    await game.order("ada", Send(TOWN), EnterDelve(), Wait(), Send(TOWN), OpenDelve("8", chosen=False))
    for player in (ada, bo):
        for line in ("look", "inventory", "score", "abilities"):
            player.type(line)
            await game.settle()
    return {"ada": ada.view.hero, "bo": bo.view.hero}


ONE_ROW = "(scope, entity, kind) IN (SELECT scope, entity, kind FROM components WHERE {} LIMIT 1)"
KEEPS_EVERY_HERO = [
    *(
        f"{change} WHERE {ONE_ROW.format(where)}"
        for change in ("UPDATE components SET data = '{'", "DELETE FROM components")
        for where in (
            f"{DELVE} AND kind = 'terrain'",
            f"{DELVE} AND kind = 'identity'",
            "scope = 'zone/main/gloamdeep/1' AND kind = 'clock'",
            "scope = 'zone/main/lanterns_end/1' AND kind = 'place'",
            "scope = 'hero/ada' AND kind = 'letter'",
            "kind = 'world'",
            "kind = 'dungeon'",
            "kind = 'dungeon' AND entity > 2",
            "kind = 'presence'",
        )
    ),
    f"UPDATE components SET entity = 'x' WHERE {DELVE} AND kind = 'clock'",
    f"UPDATE components SET kind = CAST(x'ff' AS TEXT) WHERE {DELVE} AND kind = 'clock'",
    f"UPDATE components SET scope = 'hero/ada' WHERE {DELVE} AND kind = 'clock'",
    f"DELETE FROM components WHERE {DELVE}",
    "DELETE FROM components WHERE scope = 'world'",
    "UPDATE scopes SET hash = 'x' WHERE scope = 'hero/ada'",
    "DELETE FROM scopes",
    "DELETE FROM game",
]


@pytest.mark.parametrize("damage", KEEPS_EVERY_HERO)
@async_test
async def test_a_server_logs_a_bad_row_keeps_its_heroes_and_starts_again(path, damage, caplog):
    heroes = hero_ids(path)
    edit(path, damage)
    async with saved_host(path, server=True, check_hash=False) as game:
        assert await visit_everywhere(game) == heroes
    assert caplog.records and not any(record.exc_info for record in caplog.records)
    async with saved_host(path, server=True, check_hash=False) as game:
        await game.loop.repair(find_damage(path).scopes)
    assert not find_damage(path)


@pytest.mark.parametrize(
    "damage",
    [
        *(f"UPDATE records SET value = '{value}' WHERE section = 'content'" for value in ("{", "[1]", "null")),
        *(f"INSERT INTO records VALUES ('notices', 'ada', '{value}')" for value in ("{", "7", "[7]", '"text"')),
        'INSERT INTO records VALUES (\'kept\', \'00000000\', \'{"what": "thing", "scope": "hero/ada"}\'),'
        " ('content', 'x', '')",
        "UPDATE tape SET line = x'ff', segment = 'x'",
    ],
)
@async_test
async def test_nor_does_a_bad_record_or_line_of_the_recording(path, damage, caplog):
    heroes = hero_ids(path)
    edit(path, damage)
    async with saved_host(path, server=True) as game:
        assert await visit_everywhere(game) == heroes
    assert "tape" in damage or "is damaged" in caplog.text


@pytest.mark.parametrize(
    ("kind", "news"),
    [
        *(
            (kind, "Your hero was damaged in the save")
            for kind in ("experience", "skills", "recovery", "feats", "lore", "hurtbox", "side")
        ),
        ("purse", "Your hero is not as it was saved"),
        ("held", "Something of yours was damaged"),
    ],
)
@async_test
async def test_a_player_is_told_of_a_missing_row_and_has_a_hero_that_works(path, kind, news, caplog):
    not_the_stash = "entity NOT IN (SELECT entity FROM components WHERE kind = 'stash')"
    row = ONE_ROW.format(f"scope = 'hero/ada' AND kind = '{kind}' AND {not_the_stash}")
    edit(path, f"DELETE FROM components WHERE {row}")
    async with saved_host(path, server=True, check_hash=False) as game:
        ada = await game.join("Ada")
        ada.type("score; skills; known")
        await game.settle()
        assert sum(news in line for line in ada.frontend.said) == 1
    assert not any(record.exc_info for record in caplog.records)


@async_test
async def test_a_damaged_floor_is_set_aside_and_made_afresh_and_its_lost_packs_go_to_the_town(path, caplog):
    edit(path, f"UPDATE components SET data = '{{}}' WHERE {DELVE} AND kind = 'clock'")
    async with saved_host(path, server=True, check_hash=False) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(TOWN), EnterDelve())
        assert ada.view.place.depth == 1 and "A floor was damaged in zone/delve" in caplog.text
        assert any("Your pack is where heroes begin" in line for line in ada.frontend.said)
        await game.order("ada", Send(TOWN))
        [pack] = lost_packs_here(town := zone_behind(ada.view))
        assert len(items_in(town, pack)) == 1
        [floor] = (await game.store.records.all(SET_ASIDE)).values()
        assert ["clock", "{}"] in [row[1:] for row in floor["rows"]]


@async_test
async def test_the_main_dungeon_keeps_its_seed_if_that_can_still_be_read(path):
    edit(path, "UPDATE components SET data = replace(data, '}', '') WHERE kind = 'dungeon' AND entity = 2")
    async with saved_host(path, server=True) as game:
        assert game.sim.roster.instances["main"].seed == "1"


@pytest.mark.parametrize("reload", [False, True])
@async_test
async def test_a_scope_that_is_in_memory_is_written_again_from_there(path, reload, caplog):
    async with saved_host(path, server=True) as game:
        bo = await game.join("Bo")
        before = await game.rows()
        edit(
            path,
            "UPDATE components SET data = '{' WHERE scope = 'zone/main/gloamdeep/1' AND kind IN ('terrain', 'health')",
        )
        await (game.loop.swap_content(*world()) if reload else game.loop.repair(["zone/main/gloamdeep/1"]))
        assert await game.rows() == before and bo.view.place.depth == 1 and "from memory" in caplog.text


@async_test
async def test_damage_that_a_backup_finds_is_set_aside_and_the_last_good_backup_outlives_the_rotation(path):
    make_routine_backup(path, keep=1)
    [first] = backups_of(path)
    good = first.read_bytes()
    edit(path, "UPDATE components SET data = '{' WHERE scope = 'hero/ada' AND kind = 'health'")
    async with saved_host(path, server=True, check_hash=False) as game:
        schedule = asyncio.create_task(run_backup_schedule(path, 0.2, 1, game.loop.repair))
        await until(lambda: not first.exists())
        schedule.cancel()
    assert [kept.read_bytes() for kept in backups_of(path, LAST_GOOD)] == [good] and not find_damage(path)


@pytest.mark.soak
@pytest.mark.parametrize("change", ["UPDATE components SET data = '{'", "DELETE FROM components"])
@async_test
async def test_every_sort_of_row_in_every_scope(made, tmp_path, change, caplog):
    with closing(sqlite3.connect(made)) as db:
        is_hero = "entity IN (SELECT entity FROM components WHERE kind = 'hero')"
        sorts = db.execute(
            f"SELECT scope, min(entity), kind FROM components GROUP BY scope, kind, {is_hero}"
        ).fetchall()
    failures = []
    for number, row in enumerate(sorts):
        edit(
            path := shutil.copy(made, tmp_path / f"{number}.db"),
            f"{change} WHERE (scope, entity, kind) = (?, ?, ?)",
            *row,
        )
        caplog.clear()
        async with saved_host(path, server=True, check_hash=False) as game:
            await visit_everywhere(game)
        if not caplog.records or any(record.exc_info for record in caplog.records):
            failures.append((row, [repr(record.exc_info[1]) for record in caplog.records if record.exc_info][:1]))
    assert not failures
