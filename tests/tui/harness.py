"""The real Textual app under its pilot, with a real save."""

import asyncio
import functools
from contextlib import asynccontextmanager

from mud.host.local_choice import LocalChoice
from mud.tui.app import GloamdeepApp
from tests.screen_harness import CONTENT
from tests.stage import world


def piloted(test):
    """Run an async test in an event loop of its own."""
    return functools.wraps(test)(lambda *args, **fixtures: asyncio.run(test(*args, **fixtures)))


def screen_text(app):
    return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())


async def until(check):
    async with asyncio.timeout(30):
        while not check():
            await asyncio.sleep(0.01)


async def wait_for_text(app, words):
    try:
        await until(lambda: words in screen_text(app))
    except TimeoutError:
        raise AssertionError(f"no {words!r} in:\n{screen_text(app)}") from None


async def settled(app):
    await until(lambda: app.game.loop.idle.is_set() and app.play_screen.frontend.player.idle)


@asynccontextmanager
async def running_app(data, name="Ada", size=(80, 24), kind="adept", seed="1"):
    choice = LocalChoice(name, kind, seed)
    app = GloamdeepApp(lambda: world(CONTENT), data, choice)
    try:
        if name:
            await app.open_game(choice)
        async with app.run_test(size=size) as pilot:
            await wait_for_text(app, "Health" if name else "New hero")
            yield app, pilot
    finally:
        await app.close_game()
