"""The Screen: gives each key to whatever is open, or else to the hero, and paints the whole."""

from collections import deque
from collections.abc import Sequence
from typing import Protocol

from mud.core.errors import Refusal
from mud.rules.reports import Report
from mud.rules.turns import Refused
from mud.view.canvas import Canvas
from mud.view.menu import Aim, Show
from mud.view.prose import Message
from mud.view.screen.actions import ACTIONS, BAR_SLOTS, Action
from mud.view.screen.asking import CommandLine, Question
from mud.view.screen.chart import Chart
from mud.view.screen.cursors import Aiming
from mud.view.screen.keymap import Keymap
from mud.view.screen.layout import MIN_HEIGHT, MIN_WIDTH, lay_out
from mud.view.screen.log import Log
from mud.view.screen.menus import OpenMenu
from mud.view.screen.mode import Meaning, Mode, Typed, prompts
from mud.view.screen.panel import panel
from mud.view.screen.text import Line, Page, wrap
from mud.view.screen.theme import NIGHT, TEXT, Display, ink
from mud.view.view import View

MAX_MODES = 8
LINES_RECALLED = 50


class Hands(Protocol):
    """How a screen acts on the game."""

    def press(self, meaning: Meaning) -> None: ...

    def type(self, line: str) -> None: ...


class Screen:
    def __init__(self, hands: Hands, display: Display, frames_menus: bool = True) -> None:
        """Without `frames_menus`, the front end shows `menu` in a window of its own."""
        self.hands, self.display, self.frames_menus = hands, display, frames_menus
        self.keymap = Keymap(ACTIONS, {})
        self.log = Log()
        self.modes: list[Mode] = []  # The last one has the keys.
        self.typed: deque[str] = deque(maxlen=LINES_RECALLED)
        self._last_key = ""
        self._log_version = -1
        self.resize(80, 24)

    @property
    def mode(self) -> Mode | None:
        return self.modes[-1] if self.modes else None

    @property
    def menu(self) -> OpenMenu | None:
        return self.mode if isinstance(self.mode, OpenMenu) else None

    @property
    def fits(self) -> bool:
        return self.canvas.width >= MIN_WIDTH and self.canvas.height >= MIN_HEIGHT

    def resize(self, width: int, height: int) -> None:
        self.canvas = Canvas(max(1, width), max(1, height))
        self.layout = lay_out(max(width, MIN_WIDTH), max(height, MIN_HEIGHT))
        self.chart = Chart(self.canvas, self.layout.map, self.display)
        self.canvas.cells.fill(ord(" ") | ink(TEXT))
        self._panel = Page(self.canvas, self.layout.panel, ink(TEXT))
        self._bar = Page(self.canvas, self.layout.bar, ink(TEXT))
        self._forget_log()

    def key(self, key: str, view: View) -> None:
        self._last_key = key
        if self.mode and key == "escape":
            self.close(self.mode)
        elif self.mode:
            self.mode.key(key, view)
        elif action := self.keymap.action(key):
            self.do(action, view)

    def do(self, action: Action, view: View) -> None:
        self.act(lambda view: action.do(self, view), view)

    def act(self, meaning: Meaning, view: View) -> None:
        """What only concerns the screen happens at once. A command is asked for again when its turn comes."""
        try:
            outcome = meaning(view)
        except Refusal as refusal:
            outcome = [Message(str(refusal), "faint")]
        if isinstance(outcome, Show | Aim | Mode):
            self.open(outcome, view)
        elif isinstance(outcome, list):
            self.tell(outcome, view)
        elif outcome is not None:
            self.log.age()
            if isinstance(outcome, Typed):
                self.hands.type(outcome.line)
            else:
                self.hands.press(meaning)

    def open(self, what: Show | Aim | Mode, view: View) -> None:
        if isinstance(what, Show):
            what = OpenMenu(self, what)
        elif isinstance(what, Aim):
            what = Aiming(self, what, view, self._last_key)
        if what.refresh(view):
            # What opens by itself waits behind a half-typed line.
            self.modes.insert(len(self.modes) - isinstance(self.mode, CommandLine), what)
            del self.modes[:-MAX_MODES]

    def close(self, *modes: Mode) -> None:
        self.modes = [mode for mode in self.modes if mode not in modes]

    def tell(self, messages: Sequence[Message], view: View | None) -> None:
        self.log.add(messages)

    def witness(self, reports: Sequence[Report], view: View) -> None:
        for report in reports:
            if isinstance(deed := report.deed, Refused) and deed.confirm:
                self.open(Question(self, deed.reason, deed.confirm, view), view)

    def refresh(self, view: View) -> None:
        if self.modes:
            self.close(*(mode for mode in self.modes if not mode.refresh(view)))

    def paint(self, view: View) -> Canvas:
        """The same Canvas each time, until a resize."""
        canvas, layout, mode = self.canvas, self.layout, self.mode
        if not self.fits:
            return self._too_small()
        self.chart.paint(view, mode.focus(view) if mode else view.cell, mode.marks(view) if mode else ())
        keys = tuple(self.keymap.first(f"ability_{n + 1}") or " " for n in range(BAR_SLOTS))
        self._panel.show(panel(view, layout.panel.width, layout.panel.height, self.display, keys))
        if self._log_version != self.log.version:
            self._log_version = self.log.version
            box = layout.log
            self._log.show(self.log.lines(box.width, box.height, self.display, self.keymap.first("messages")))
        if self.menu and self.frames_menus:
            self.menu.paint(canvas, layout.menus)
            self._forget_log()
        self._bar.show([mode.bar(view, canvas.width) if mode else self._keys_bar()])
        canvas.cursor = (mode.caret, layout.bar.y) if isinstance(mode, CommandLine) else None
        return canvas

    def _keys_bar(self) -> Line:
        names = ("explore", "fight", "examine", "inventory", "command")
        return prompts(*((self.keymap.first(name), name) for name in names))

    def _forget_log(self) -> None:
        self._log, self._log_version = Page(self.canvas, self.layout.log, ink(TEXT, NIGHT)), -1

    def _too_small(self) -> Canvas:
        canvas = self.canvas
        text = f"This window is too small. It is {canvas.width}x{canvas.height}, and needs {MIN_WIDTH}x{MIN_HEIGHT}."
        for y, line in enumerate(wrap(text, max(2, canvas.width))):
            canvas.write(0, y, line, ink(TEXT))
        return canvas
