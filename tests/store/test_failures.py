import asyncio

import pytest

from mud.host import loop
from mud.host.frontends.screen import ScreenFrontend
from mud.rules.movement.walking import Move
from mud.sim.replays.recording import parse_lines
from mud.sim.replays.replay import check_lines
from mud.store.database import SaveFailed
from mud.store.recorder import recorded_lines
from mud.view.screen.drawing.theme import Display
from tests.stage import Notebook, world
from tests.store.saved_host import async_test, saved_host


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(loop, "RETRY_SECONDS", 0.001)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.001)


def refuse_writes(game, refuse=True):
    return game.store.database.execute(f"PRAGMA query_only = {refuse}")


@async_test
async def test_a_failed_write_pauses_the_world_shows_only_what_is_saved_and_resumes(path, caplog):
    async with saved_host(path, server=True) as game:
        ada = await game.join("Ada")
        running = asyncio.create_task(game.loop.run())
        await refuse_writes(game)
        ada.press(lambda view: Move((1, 0)))
        await until(lambda: game.loop.paused)
        assert "paused" in ada.frontend.said[-1] and str(path) not in ada.frontend.said[-1] and str(path) in caplog.text

        ada.type("say can anyone hear me")
        bo = game.host.add_player("Bo", "tester", Notebook())
        await until(lambda: bo.frontend.said)
        assert "can anyone hear me" in ada.frontend.said[-1] and "paused" in bo.frontend.said[0]
        assert (ada.view.cell, game.sim.hash) == ((1, 1), game.store.hash)

        await refuse_writes(game, False)
        await until(lambda: bo.idle and ada.idle)
        assert ada.view.cell == (2, 1) and "The game is saved, and goes on." in ada.frontend.said
        game.loop.stop()
        await running
        await game.settle()
    result = check_lines(parse_lines(recorded_lines(path)), *world())
    assert (result.problem, int(result.hash, 16)) == (None, game.sim.hash)


@async_test
async def test_stopping_while_paused_says_why_and_keeps_the_last_saved_step(path):
    async with saved_host(path) as game:
        ada = await game.join("Ada")
        running = asyncio.create_task(game.loop.run())
        await refuse_writes(game)
        ada.press(lambda view: Move((1, 0)))
        await until(lambda: game.loop.paused)
        assert str(path) in ada.frontend.said[-1]
        game.loop.stop()
        with pytest.raises(SaveFailed):
            await running
    async with saved_host(path) as game:
        assert (await game.join("Ada")).view.cell == (1, 1)


@async_test
async def test_a_failed_read_pauses_the_world_too(path):
    async with saved_host(path, server=True) as game:
        ada = await game.join("Ada")
        await game.store.database.set_progress_handler(lambda: 1, 1)  # Every statement is interrupted.
        bo = game.host.add_player("Bo", "tester", Notebook())
        stepping = asyncio.create_task(game.settle())
        await until(lambda: game.loop.paused)
        await game.store.database.set_progress_handler(None, 1)
        await stepping
        assert bo.view and "The game is saved, and goes on." in ada.frontend.said


@pytest.mark.parametrize("keys", [["ctrl+c"], ["l", "i", "escape", "S"], ["enter", *"quit", "enter"]])
@pytest.mark.parametrize("early", [False, True])
@async_test
async def test_a_player_can_leave_the_full_screen_while_paused(path, keys, early):
    """Even with keys that were typed ahead of the pause."""
    async with saved_host(path) as game:
        farewells = []
        frontend = ScreenFrontend(lambda: None, farewells.append, Display())
        frontend.player = game.host.add_player("Ada", "tester", frontend)
        await game.settle()
        await refuse_writes(game)
        for key in ["l", *keys] if early else ["l"]:
            frontend.key(key)
        stepping = asyncio.create_task(game.settle())
        await until(lambda: game.loop.paused)
        for key in [] if early else keys:
            frontend.key(key)
        assert farewells == ["All that you saw is saved."]
        await refuse_writes(game, False)
        await stepping
        assert frontend.player.view.cell == (2, 1)


@async_test
async def test_while_paused_a_query_is_answered_an_act_is_refused_and_quit_leaves(path):
    async with saved_host(path) as game:
        ada = await game.join("Ada")
        await refuse_writes(game)
        ada.type("east; east; where")
        stepping = asyncio.create_task(game.settle())
        await until(lambda: game.loop.paused)
        assert "You can wait, or quit." in ada.frontend.said[-2] and "You are at 1,1" in ada.frontend.said[-1]
        bo = game.host.add_player("Bo", "tester", Notebook())  # It has no body yet.
        for player in (ada, bo):
            player.type("QUIT")
            assert player.frontend.farewell
        await refuse_writes(game, False)
        await stepping
