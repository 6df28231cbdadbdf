"""The real Textual app under its pilot, with a real save."""

import asyncio
import functools
from contextlib import asynccontextmanager

from mud.host.choice import LocalChoice
from mud.tui.app import Gloamdeep
from tests.desk import CONTENT
from tests.stage import world


def piloted(test):
    return functools.wraps(test)(lambda *args, **fixtures: asyncio.run(test(*args, **fixtures)))


def shown(app):
    return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())


async def until(check):
    async with asyncio.timeout(30):
        while not check():
            await asyncio.sleep(0.01)


async def sees(app, words):
    try:
        await until(lambda: words in shown(app))
    except TimeoutError:
        raise AssertionError(f"no {words!r} in:\n{shown(app)}") from None


async def settled(app):
    await until(lambda: app.game.loop.idle.is_set() and app.playing.face.player.idle)


@asynccontextmanager
async def running(data, name="Ada", size=(80, 24), kind="adept", seed="1"):
    choice = LocalChoice(name, kind, seed)
    app = Gloamdeep(lambda: world(CONTENT), data, choice)
    try:
        if name:
            await app.open(choice)
        async with app.run_test(size=size) as pilot:
            await sees(app, "Health" if name else "New hero")
            yield app, pilot
    finally:
        await app.put_away()
