import asyncio

import pytest

from mud.host import loop
from mud.host.screen import ScreenFace
from mud.rules.walking import Move
from mud.sim.replays.checking import check
from mud.sim.replays.recording import parse_all
from mud.store.database import SaveFailed
from mud.store.recorder import recorded
from mud.view.screen.theme import Display
from tests.stage import Notebook, world
from tests.store.hosting import hosted, story


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(loop, "RETRY_SECONDS", 0.001)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.001)


def refuse_writes(game, refuse=True):
    return game.store.database.execute(f"PRAGMA query_only = {refuse}")


@story
async def test_a_failed_write_pauses_the_world_shows_only_what_is_saved_and_resumes(path, caplog):
    async with hosted(path, server=True) as game:
        ada = await game.join("Ada")
        running = asyncio.create_task(game.loop.run())
        await refuse_writes(game)
        ada.press(lambda view: Move((1, 0)))
        await until(lambda: game.loop.paused)
        assert "paused" in ada.face.said[-1] and str(path) not in ada.face.said[-1] and str(path) in caplog.text

        ada.type("say can anyone hear me")
        bo = game.table.seat("Bo", "tester", Notebook())
        await until(lambda: bo.face.said)
        assert "can anyone hear me" in ada.face.said[-1] and "paused" in bo.face.said[0]
        assert (ada.view.cell, game.sim.hash) == ((1, 1), game.store.hash)

        await refuse_writes(game, False)
        await until(lambda: bo.idle and ada.idle)
        assert ada.view.cell == (2, 1) and "The game is saved, and goes on." in ada.face.said
        game.loop.stop()
        await running
        await game.settle()
    verdict = check(parse_all(recorded(path)), *world())
    assert (verdict.problem, int(verdict.hash, 16)) == (None, game.sim.hash)


@story
async def test_stopping_while_paused_says_why_and_keeps_the_last_saved_step(path):
    async with hosted(path) as game:
        ada = await game.join("Ada")
        running = asyncio.create_task(game.loop.run())
        await refuse_writes(game)
        ada.press(lambda view: Move((1, 0)))
        await until(lambda: game.loop.paused)
        assert str(path) in ada.face.said[-1]
        game.loop.stop()
        with pytest.raises(SaveFailed):
            await running
    async with hosted(path) as game:
        assert (await game.join("Ada")).view.cell == (1, 1)


@story
async def test_a_failed_read_pauses_the_world_too(path):
    async with hosted(path, server=True) as game:
        ada = await game.join("Ada")
        await game.store.database.set_progress_handler(lambda: 1, 1)  # Every statement is interrupted.
        bo = game.table.seat("Bo", "tester", Notebook())
        stepping = asyncio.create_task(game.settle())
        await until(lambda: game.loop.paused)
        await game.store.database.set_progress_handler(None, 1)
        await stepping
        assert bo.view and "The game is saved, and goes on." in ada.face.said


@pytest.mark.parametrize("keys", [["ctrl+c"], ["l", "i", "escape", "S"], ["enter", *"quit", "enter"]])
@pytest.mark.parametrize("early", [False, True])
@story
async def test_a_player_can_leave_the_full_screen_while_paused(path, keys, early):
    """Even with keys that were typed ahead of the pause."""
    async with hosted(path) as game:
        farewells = []
        face = ScreenFace(lambda: None, farewells.append, Display())
        face.player = game.table.seat("Ada", "tester", face)
        await game.settle()
        await refuse_writes(game)
        for key in ["l", *keys * early]:
            face.key(key)
        stepping = asyncio.create_task(game.settle())
        await until(lambda: game.loop.paused)
        for key in keys * (not early):
            face.key(key)
        assert farewells == ["All that you saw is saved."]
        await refuse_writes(game, False)
        await stepping
        assert face.player.view.cell == (2, 1)


@story
async def test_while_paused_a_query_is_answered_an_act_is_refused_and_quit_leaves(path):
    async with hosted(path) as game:
        ada = await game.join("Ada")
        await refuse_writes(game)
        ada.type("east; east; where")
        stepping = asyncio.create_task(game.settle())
        await until(lambda: game.loop.paused)
        assert "You can wait, or quit." in ada.face.said[-2] and "You are at 1,1" in ada.face.said[-1]
        bo = game.table.seat("Bo", "tester", Notebook())  # It has no body yet.
        for player in (ada, bo):
            player.type("QUIT")
            assert player.face.farewell
        await refuse_writes(game, False)
        await stepping
