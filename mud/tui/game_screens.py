"""The Textual screens of a running game. They only show the front end's Canvas, and pass the mouse back to it."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.timer import Timer

from mud.host.frontends.screen import FRAME_SECONDS, ScreenFrontend
from mud.tui.canvas_widget import CanvasWidget
from mud.view.display.canvas import Canvas
from mud.view.screen.drawing.text import Box, TextBox
from mud.view.screen.drawing.theme import TEXT, text_style
from mud.view.screen.modes.menus import FRAME_HEIGHT, FRAME_WIDTH, MenuMode
from mud.view.screen.modes.prompts import CommandLine
from mud.view.view import View


class CanvasScreen(Screen[None]):
    """A screen of one CanvasWidget, whose mouse events go to the game."""

    COMMANDS: ClassVar[set[Any]] = {lambda: PaletteProvider}

    def __init__(self, frontend: ScreenFrontend) -> None:
        super().__init__()
        self.frontend, self.canvas_widget = frontend, CanvasWidget(frontend.screen.display)

    def compose(self) -> ComposeResult:
        yield self.canvas_widget

    def on_click(self, event: events.Click) -> None:
        self.frontend.queue_input(
            partial(self.frontend.screen.on_click, event.screen_x, event.screen_y, event.button != 1)
        )

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.frontend.hover(partial(self.frontend.screen.on_hover, event.screen_x, event.screen_y))


class PlayScreen(CanvasScreen):
    """The game: the map, the panel and the log. It puts a MenuWindow over itself while a menu is open."""

    def __init__(self, frontend: ScreenFrontend) -> None:
        super().__init__(frontend)
        self._window: MenuWindow | None = None
        self._next_frame: Timer | None = None
        self._dirty = False

    def on_mount(self) -> None:
        self.frontend.resize(*self.app.size)
        self.request_frame()

    def request_frame(self) -> None:
        """Schedule a repaint. All the requests made before the next idle moment become one frame."""
        if self.is_running and not self._dirty:
            self._dirty = True
            self.call_later(self.frontend.player.host.when_committed, self._paint)

    def _paint(self) -> None:
        self._dirty = False
        if not self.is_running:
            return
        self.canvas_widget.show(self.frontend.frame(time.monotonic()))
        self._sync_menu_window()
        if self.frontend.animating and not self._next_frame:
            self._next_frame = self.set_timer(FRAME_SECONDS, self._next_animation_frame)

    def _next_animation_frame(self) -> None:
        self._next_frame = None
        self.request_frame()

    def _sync_menu_window(self) -> None:
        menu = self.frontend.screen.menu if self.frontend.screen.fits else None
        if menu and not self._window and self.app.screen is self:
            self._window = MenuWindow(self.frontend)
            self.app.push_screen(self._window)
        elif not menu and self._window and self.app.screen is self._window:
            self._window = None
            self.app.pop_screen()
        if menu and self._window:
            self._window.show(menu)

    def on_screen_resume(self) -> None:
        self.request_frame()


class MenuWindow(CanvasScreen, ModalScreen[None]):
    """The window that shows the open menu. The game goes on being drawn around it."""

    def __init__(self, frontend: ScreenFrontend) -> None:
        super().__init__(frontend)
        self._box = Box(0, 0, 0, 0)

    def show(self, menu: MenuMode) -> None:
        box, lines = menu.lay_out(self.frontend.screen.menu_room)
        if box != self._box:
            self._box, styles = box, self.canvas_widget.styles
            styles.offset, styles.width, styles.height = (box.x, box.y), box.width, box.height
        canvas = Canvas(box.width - FRAME_WIDTH, box.height - FRAME_HEIGHT)
        TextBox(canvas, Box(0, 0, canvas.width, canvas.height), text_style(TEXT)).show(lines)
        self.canvas_widget.border_title = Content(menu.menu.title)
        self.canvas_widget.border_subtitle = Content(menu.more)
        self.canvas_widget.show(canvas)

    def on_mouse_scroll_down(self) -> None:
        self.frontend.key("down")

    def on_mouse_scroll_up(self) -> None:
        self.frontend.key("up")


class PaletteProvider(Provider):
    """The command palette: every action with its key, and then every line command."""

    def _entries(self) -> Iterator[tuple[str, str, partial[None]]]:
        """Yield each entry's name, its help (for a line command only), and what choosing it calls."""
        for frontend in (screen.frontend for screen in self.app.screen_stack if isinstance(screen, PlayScreen)):
            screen = frontend.screen
            for action in screen.keymap.actions.values():
                if not action.step:
                    key = screen.keymap.main_key(action.name)
                    name = f"{action.help}  ({key})" if key else action.help
                    yield name, "", partial(frontend.queue_input, partial(screen.run_action, action.name))
            for verb in frontend.player.vocabulary.verbs:
                yield (
                    f"{verb.name} {verb.usage}",
                    verb.help,
                    partial(frontend.queue_input, partial(_start_typing, frontend, verb.name)),
                )

    async def discover(self) -> Hits:
        for name, help, run in self._entries():
            if not help:
                yield DiscoveryHit(Content(name), run)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for name, help, run in self._entries():
            if score := matcher.match(name):
                yield Hit(score, Content.assemble(name, (f"  {help}", "$text-muted")), run)


def _start_typing(frontend: ScreenFrontend, verb: str, view: View) -> None:
    frontend.screen.open(CommandLine(frontend.screen, f"{verb} "), view)
