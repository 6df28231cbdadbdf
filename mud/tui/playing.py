"""The game's own Textual screens. They hold no logic: they paint the face's Canvas, and pass the mouse back to it."""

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

from mud.host.screen import FRAME_SECONDS, ScreenFace
from mud.tui.easel import Easel
from mud.view.canvas import Canvas
from mud.view.screen.asking import CommandLine
from mud.view.screen.menus import OpenMenu
from mud.view.screen.text import Box, Page
from mud.view.screen.theme import TEXT, ink
from mud.view.view import View


class Pane(Screen[None]):
    COMMANDS: ClassVar[set[Any]] = {lambda: Commands}

    def __init__(self, face: ScreenFace) -> None:
        super().__init__()
        self.face, self.easel = face, Easel(face.screen.display.colours)

    def compose(self) -> ComposeResult:
        yield self.easel

    def on_click(self, event: events.Click) -> None:
        self.face.gesture(partial(self.face.screen.click, event.screen_x, event.screen_y, event.button != 1))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.face.glance(partial(self.face.screen.hover, event.screen_x, event.screen_y))


class Playing(Pane):
    def __init__(self, face: ScreenFace) -> None:
        super().__init__(face)
        self._window: MenuWindow | None = None
        self._next_frame: Timer | None = None
        self._dirty = False

    def on_mount(self) -> None:
        self.face.resize(*self.app.size)
        self.changed()

    def changed(self) -> None:
        """However many steps come before the next idle moment, they make one frame."""
        if self.is_running and not self._dirty:
            self._dirty = True
            self.call_later(self.face.player.table.soon, self._paint)

    def _paint(self) -> None:
        self._dirty = False
        if not self.is_running:
            return
        self.easel.show(self.face.frame(time.monotonic()))
        self._frame_menu()
        if self.face.animating and not self._next_frame:
            self._next_frame = self.set_timer(FRAME_SECONDS, self._animate_on)

    def _animate_on(self) -> None:
        self._next_frame = None
        self.changed()

    def _frame_menu(self) -> None:
        menu = self.face.screen.menu if self.face.screen.fits else None
        if menu and not self._window and self.app.screen is self:
            self._window = MenuWindow(self.face)
            self.app.push_screen(self._window)
        elif not menu and self._window and self.app.screen is self._window:
            self._window = None
            self.app.pop_screen()
        if menu and self._window:
            self._window.show(menu)

    def on_screen_resume(self) -> None:
        self.changed()


class MenuWindow(Pane, ModalScreen[None]):
    """Shows whichever menu is open. The game goes on being drawn around it."""

    def __init__(self, face: ScreenFace) -> None:
        super().__init__(face)
        self._box = Box(0, 0, 0, 0)

    def show(self, menu: OpenMenu) -> None:
        box, lines = menu.lay_out(self.face.screen.menu_room)
        if box != self._box:
            self._box, styles = box, self.easel.styles
            styles.offset, styles.width, styles.height = (box.x, box.y), box.width, box.height
        canvas = Canvas(box.width - 4, box.height - 2)
        Page(canvas, Box(0, 0, canvas.width, canvas.height), ink(TEXT)).show(lines)
        self.easel.border_title, self.easel.border_subtitle = Content(menu.menu.title), Content(menu.more)
        self.easel.show(canvas)

    def on_mouse_scroll_down(self) -> None:
        self.face.key("down")

    def on_mouse_scroll_up(self) -> None:
        self.face.key("up")


class Commands(Provider):
    """The command palette: every action with its key, and then every line command."""

    def _entries(self) -> Iterator[tuple[str, str, partial[None]]]:
        for face in (screen.face for screen in self.app.screen_stack if isinstance(screen, Playing)):
            screen = face.screen
            for action in screen.keymap.actions.values():
                if not action.step:
                    key = screen.keymap.first(action.name)
                    name = f"{action.help}  ({key})" if key else action.help
                    yield name, "", partial(face.gesture, partial(screen.do, action))
            for verb in face.player.vocabulary.verbs:
                yield f"{verb.name} {verb.usage}", verb.help, partial(face.gesture, partial(_start, face, verb.name))

    async def discover(self) -> Hits:
        for name, help, run in self._entries():
            if not help:
                yield DiscoveryHit(Content(name), run)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for name, help, run in self._entries():
            if score := matcher.match(name):
                yield Hit(score, Content.assemble(name, (f"  {help}", "$text-muted")), run)


def _start(face: ScreenFace, verb: str, view: View) -> None:
    face.screen.open(CommandLine(face.screen, f"{verb} "), view)
