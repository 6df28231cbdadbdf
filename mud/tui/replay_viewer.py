"""The viewer of `mud replay --watch`: it plays a recording's frames, with pause, step, speed and seek."""

import asyncio
from bisect import bisect_right
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from mud.core.errors import MudError
from mud.host.replay.film import Film
from mud.tui.base_app import BaseApp
from mud.tui.canvas_widget import CanvasWidget
from mud.view.display.canvas import Canvas
from mud.view.display.cells import BACKGROUND_MASK, UNDERLINE
from mud.view.screen.drawing.text import draw_line, justify
from mud.view.screen.drawing.theme import BRIGHT, NO_BACKGROUND, TEXT, text_style
from mud.view.screen.panes.bottom_bar import key_hints

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)
FRAME_SECONDS = 0.04
SEEK_SECONDS = 10


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


class ReplayViewer(BaseApp):
    """An app that plays a Film. `index` is the frame shown, and `speed` is an index into SPEEDS."""

    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,p", "pause"),
        Binding("right,full_stop,l", "step(1)"),
        Binding("left,comma,h", "step(-1)"),
        Binding("up,plus,equals_sign", "speed(1)"),
        Binding("down,minus", "speed(-1)"),
        Binding("pagedown,right_square_bracket", f"skip({SEEK_SECONDS})"),
        Binding("pageup,left_square_bracket", f"skip({-SEEK_SECONDS})"),
        Binding("home", "seek(0)"),
        Binding("end", "seek(1)"),
        *(Binding(str(tenth), f"seek({tenth / 10})") for tenth in range(10)),
        Binding("q,escape,ctrl+c", "quit"),
    ]

    def __init__(self, film: Film) -> None:
        super().__init__()
        self.film, self.canvas_widget = film, CanvasWidget(self.terminal_display)
        self.index, self.seconds, self.speed, self.paused = 0, 0.0, SPEEDS.index(1), False
        self.error: MudError | None = None

    def compose(self) -> ComposeResult:
        yield self.canvas_widget

    def on_mount(self) -> None:
        self.set_interval(FRAME_SECONDS, self._advance)

    def on_resize(self) -> None:
        self.call_later(self._paint)

    def on_click(self, event: events.Click) -> None:
        if event.screen_y == self.size.height - 1:
            self.action_seek(event.screen_x / max(1, self.size.width - 1))

    def action_pause(self) -> None:
        self.paused = not self.paused
        self._seek_to(0 if not self.paused and self.index == len(self.film) - 1 else self.seconds)

    def action_step(self, by: int) -> None:
        self.paused, self.index = True, max(0, min(len(self.film) - 1, self.index + by))
        self.seconds = self.film.times[self.index]
        self._paint()

    def action_speed(self, by: int) -> None:
        self.speed = max(0, min(len(SPEEDS) - 1, self.speed + by))
        self._paint()

    def action_skip(self, seconds: float) -> None:
        self._seek_to(self.seconds + seconds)

    def action_seek(self, share: float) -> None:
        self._seek_to(share * self.film.times[-1])

    def _advance(self) -> None:
        if not self.paused:
            self._seek_to(self.seconds + FRAME_SECONDS * SPEEDS[self.speed])

    def _seek_to(self, seconds: float) -> None:
        self.seconds = max(0, min(self.film.times[-1], seconds))
        self.index = max(0, bisect_right(self.film.times, self.seconds) - 1)
        self.paused = self.paused or self.index == len(self.film) - 1
        self._paint()

    def _paint(self) -> None:
        try:
            frame = self.film[self.index]
        except MudError as error:
            self.error = error
            self.exit()
            return
        # The film's last line only lists the player's keys, so the controls take its place.
        canvas = frame.fitted(max(1, self.size.width), max(1, self.size.height), frame.height - 1)
        self._draw_controls(canvas, frame)
        self.canvas_widget.show(canvas)

    def _draw_controls(self, canvas: Canvas, frame: Canvas) -> None:
        """Draw the last line: the time and the keys, over a bar that shows how much has been played."""
        width, length = canvas.width, self.film.times[-1]
        if self.index == len(self.film) - 1:
            state = "the end"
        else:
            state = "paused" if self.paused else f"x{SPEEDS[self.speed]:g}"
        if width < frame.width or canvas.height < frame.height:
            state += f", needs {frame.width}x{frame.height}"
        keys = key_hints(("Space", "pause"), (", .", "step"), ("- +", "speed"), ("0-9", "seek"), ("q", "quit"))
        line = justify(((f" {_clock(self.seconds)}/{_clock(length)} {state}", text_style(BRIGHT)),), keys, width)
        draw_line(canvas, 0, canvas.height - 1, line, width, text_style(TEXT))
        played = canvas.cells[-1, : round(width * self.seconds / length) if length else width]
        played &= ~BACKGROUND_MASK
        played |= text_style(NO_BACKGROUND, self.terminal_display.highlight)
        if not self.terminal_display.has_shades:
            played |= UNDERLINE


def watch(film: Film) -> None:
    viewer = ReplayViewer(film)
    asyncio.run(viewer.run_in_terminal())
    if viewer.error:
        raise viewer.error
