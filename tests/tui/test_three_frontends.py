"""One run, played in Textual, on a terminal's screen and in lines, ends in one state."""

import asyncio

import pyte

from mud.gateway.terminal.keys import KeyDecoder
from mud.host.frontends.line import LineFrontend
from mud.host.frontends.screen import ScreenFrontend
from mud.host.local import open_local
from mud.host.local_choice import LocalChoice
from mud.view.screen.drawing.theme import Display
from tests.canvas_painter import CanvasPainter
from tests.screen_harness import CONTENT
from tests.stage import world
from tests.tui.harness import piloted, running_app, settled

# What is pressed in Textual, what a terminal sends, and what is typed in lines.
RUN = [
    (["left"], b"\x1b[D", "west"),
    (["k"], b"k", "north"),
    ([">"], b">", "down"),
    (["2"], b"2", "cast ward"),
    *[(["o"], b"o", "explore"), *[(["tab"], b"\t", "fight")] * 3] * 5,
    (["."], b".", "wait"),
    (["enter", *"rest", "enter"], b"\rrest\r", "rest"),
]


async def play(data, frontend, send):
    async with open_local(*world(CONTENT), data, LocalChoice("Ada", "adept", "1")) as game:
        frontend.player = game.add_player(frontend)
        loop = asyncio.create_task(game.loop.run())
        for entry in RUN:
            await game.loop.idle.wait()
            send(entry)
        await game.loop.idle.wait()
        game.loop.stop()
        await loop
        return game.host.sim.hash


@piloted
async def test_one_run_ends_in_the_same_hash_through_all_three_frontends(tmp_path):
    async with running_app(tmp_path / "textual") as (app, pilot):
        app.game.loop.step_delay = 0
        for keys, _, _ in RUN:
            await pilot.press(*keys)
            await settled(app)
        in_textual, view = app.game.host.sim.hash, app.game.view()
    assert view.place.depth == 1 and view.now > 40

    terminal, painter, decoder = pyte.Screen(80, 24), CanvasPainter("256"), KeyDecoder()
    screen = ScreenFrontend(lambda: None, print, Display("256"))
    on_a_terminal = await play(tmp_path / "ansi", screen, lambda entry: [*map(screen.key, decoder.feed(entry[1]))])
    pyte.ByteStream(terminal).feed(painter.paint(screen.frame()))
    assert f"{view.health.current}/{view.health.maximum}" in "".join(terminal.display)

    lines = LineFrontend(lambda messages: None)
    in_lines = await play(tmp_path / "lines", lines, lambda entry: lines.type(entry[2]))
    assert in_textual == on_a_terminal == in_lines
