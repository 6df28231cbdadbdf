"""The Screen: gives each key to whatever is open, or else to the hero, and paints the whole."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from mud.core.errors import MudError, Refusal
from mud.grid.geometry import Cell
from mud.rules.reports import Report
from mud.rules.turns import Refused
from mud.view.descriptions.epitaph import ending_of
from mud.view.descriptions.examine import describe_cell
from mud.view.display.canvas import Canvas
from mud.view.menus.menu import AimRequest, Menu, ShowMenu
from mud.view.messages import Message
from mud.view.screen.actions import ABILITY_KEYS, KeyAction, click_outcome
from mud.view.screen.drawing.layout import MIN_HEIGHT, MIN_WIDTH, lay_out
from mud.view.screen.drawing.text import Box, TextBox, wrap
from mud.view.screen.drawing.theme import LAMP, NIGHT, TEXT, Display, text_style
from mud.view.screen.keys.keymap import Keymap
from mud.view.screen.modes.cursors import AimCursor, Cursor, ExamineCursor, examine_page
from mud.view.screen.modes.ending import EndingPage
from mud.view.screen.modes.floor_map import FloorMap
from mud.view.screen.modes.menus import MenuMode, OutputPage
from mud.view.screen.modes.mode import Meaning, Mode, TypedLine
from mud.view.screen.modes.prompts import CommandLine, ConfirmPrompt
from mud.view.screen.panes import bottom_bar
from mud.view.screen.panes.animation import Animation
from mud.view.screen.panes.hints import Hints
from mud.view.screen.panes.lighting import UNSEEN
from mud.view.screen.panes.map_pane import MapPane, Tint
from mud.view.screen.panes.message_log import MessageLog, description_lines
from mud.view.screen.panes.portraits import PortraitCache
from mud.view.screen.panes.side_panel import SidePanel
from mud.view.screen.preferences import DEFAULT_KEYMAP, PreferenceStore, load_preferences, save_preferences
from mud.view.view import View

MAX_MODES = 8
LINES_RECALLED = 50


class InputSink(Protocol):
    """How a screen acts on the game."""

    def press(self, meaning: Meaning) -> None: ...

    def type(self, line: str) -> None: ...

    def meaning_of(self, line: str, view: View) -> object:
        """What a line command that needs only the View would do."""


class Screen:
    def __init__(
        self, hands: InputSink, display: Display, shelf: PreferenceStore | None, frames_menus: bool = True
    ) -> None:
        """With no shelf there are no hints. Without `frames_menus`, the front end shows `menu` in its own window."""
        self.hands, self.display, self.frames_menus, self._shelf = hands, display, frames_menus, shelf
        self.keymap, self.hints = load_preferences(shelf) if shelf else (DEFAULT_KEYMAP, Hints(()))
        self.log, self.animation = MessageLog(), Animation()
        self.modes: list[Mode] = []  # The last one has the keys.
        self.line_history: deque[str] = deque(maxlen=LINES_RECALLED)
        self._last_key, self._deeds = "", 0
        self._pointer: tuple[int, int] | None = None
        self._answer: list[Message] | None = None  # What has been said since a line was typed, deeds aside.
        self._live = False
        self._ended: bool | None = None  # Whether the hero's ending has been shown.
        self._log_key: object = None
        self._bar_key: object = None
        self.resize(80, 24)

    @property
    def mode(self) -> Mode | None:
        return self.modes[-1] if self.modes else None

    @property
    def menu(self) -> MenuMode | None:
        """The one in sight. A cursor needs the map, so it hides any."""
        top = next((mode for mode in reversed(self.modes) if isinstance(mode, MenuMode | Cursor)), None)
        return top if isinstance(top, MenuMode) else None

    @property
    def menu_room(self) -> Box:
        menu, layout = self.menu, self.layout
        spills = menu and menu.wide and not self._live and menu.wanted_width() + 4 > layout.menus.width
        return layout.wide if spills else layout.menus

    @property
    def fits(self) -> bool:
        return self.canvas.width >= MIN_WIDTH and self.canvas.height >= MIN_HEIGHT

    def resize(self, width: int, height: int) -> None:
        self.canvas = Canvas(max(1, width), max(1, height))
        self.layout = lay_out(max(width, MIN_WIDTH), max(height, MIN_HEIGHT))
        self.map_pane = MapPane(self.canvas, self.layout.map, self.display)
        self._gallery = PortraitCache(self.layout.panel.width, self.display)
        self._covered = True  # Something has been drawn over the panel or the log.

    def set_keymap(self, keymap: Keymap) -> None:
        self.keymap, self._covered = keymap, True
        self._keep()

    def on_key(self, key: str, view: View) -> None:
        action = self.keymap.action_for(key)
        self._last_key, self._pointer, self._answer = key, None, None
        if key.startswith("alt+") and not action:  # A terminal can't tell this from Esc and then a quick key.
            self.on_key("escape", view)
            self.on_key(key.removeprefix("alt+"), view)
        elif self.mode and key in ("escape", "ctrl+c"):
            self.close(self.mode)
        elif self.mode:
            self.mode.on_key(key, view)
        elif action:
            self.run_action(action, view)

    def on_hover(self, x: int, y: int, view: View) -> None:
        self._pointer = x, y
        if self.mode:
            self.mode.on_hover(x, y, view)

    def on_click(self, x: int, y: int, examines: bool, view: View) -> None:
        if self.mode:
            self.mode.on_click(x, y, view)
        elif (cell := self.map_pane.cell_at(x, y)) and view.tile(cell):
            self.act(lambda view: examine_page(cell) if examines else click_outcome(cell, view), view)

    def run_action(self, action: KeyAction, view: View) -> None:
        self.act(lambda view: action.do(self, view), view)

    def act(self, meaning: Meaning, view: View) -> None:
        """What only concerns the screen happens at once. A command is asked for again when its turn comes."""
        try:
            outcome = meaning(view)
        except Refusal as refusal:
            outcome = [Message(str(refusal), "faint")]
        if isinstance(outcome, ShowMenu | AimRequest | Mode):
            self.open(outcome, view)
        elif outcome is not None:
            self.log.mark_read()
            self.hints.count_act()
            if isinstance(outcome, list):
                self.log.add(outcome)
            elif isinstance(outcome, TypedLine):
                self._answer = []
                self.hands.type(outcome.line)
            else:
                self.hands.press(partial(self._in_its_turn, meaning))

    def open(self, what: ShowMenu | AimRequest | Mode, view: View) -> None:
        if isinstance(what, ShowMenu):
            what = MenuMode(self, what)
        elif isinstance(what, AimRequest):
            what = AimCursor(self, what, view, self._last_key)
        if what.refresh(view):
            # What opens by itself waits behind a half-typed line.
            self.modes.insert(len(self.modes) - isinstance(self.mode, CommandLine), what)
            del self.modes[:-MAX_MODES]

    def close(self, *modes: Mode) -> None:
        self.modes = [mode for mode in self.modes if mode not in modes]

    def add_messages(self, messages: Sequence[Message]) -> None:
        self.log.add(messages)
        if self._answer is not None:
            self._answer = list(messages)

    def add_reports(self, reports: Sequence[Report], view: View) -> None:
        self._answer = None
        self._deeds += len(reports)
        self.log.join_last_batch()
        self.animation.add_reports(reports, self.display)
        for report in reports:
            if isinstance(deed := report.deed, Refused) and deed.confirm:
                self.close(*(mode for mode in self.modes if isinstance(mode, ConfirmPrompt)))
                self.open(ConfirmPrompt(self, deed.reason, deed.confirm, view, self._last_key), view)

    def refresh(self, view: View) -> None:
        if self.modes:
            self.close(*(mode for mode in self.modes if not mode.refresh(view)))
        if self._answer:
            said, self._answer, box = tuple(self._answer), None, self.layout.log
            if len(said) > 1 and sum(len(wrap(message.text, box.width - 2)) for message in said) >= box.height:
                title = self.line_history[-1] if self.line_history else ""
                self.open(OutputPage(self, ShowMenu(lambda view: Menu(title, text=said))), view)
        # A winner who plays on is shown its ending once, when the fight is done, and not at every login.
        if self._ended is None:
            self._ended = bool(ending_of(view)) and not view.over
        if not self._ended and ending_of(view) and (view.over or not view.foes):
            self._ended = True
            self.close(*(mode for mode in self.modes if not isinstance(mode, CommandLine)))
            self.open(EndingPage(self), view)

    def paint(self, view: View, now: float | None = None) -> Canvas:
        """The same Canvas each time, until a resize. `now` is in seconds, and without it nothing is animated."""
        canvas, layout, mode, self._live = self.canvas, self.layout, self.mode, view.place.live
        if not self.fits:
            return self._too_small()
        if self._covered:
            self._start_afresh()
        if self._shelf and not mode and not view.over and self.hints.update(view):
            self._keep()
        pointed = self.map_pane.cell_at(*self._pointer) if self._pointer and not mode else None
        pointed = pointed if pointed and view.tile(pointed) else None
        marks = self.animation.tints(view, now)
        marks += mode.tints(view) if mode else [Tint(pointed, LAMP, 0.4)] if pointed else []
        creatures = self._gallery.in_sight(view)
        self.map_pane.paint(view, mode.focus(view) if mode else view.cell, creatures, marks)
        self._panel.paint(view, creatures, self._deeds)
        self._paint_log(view)
        if isinstance(mode, MenuMode) and not mode.box.width:
            mode.lay_out(self.menu_room)  # Only then does it know whether it scrolls, which the last line says.
        self._paint_bar(view, pointed)
        if isinstance(mode, FloorMap):
            beside = layout.map.width >= view.memory.shape[1]
            room = layout.wide._replace(width=layout.map.width if beside else canvas.width)
            canvas.cells[: layout.bar.y, layout.map.width : room.width] = UNSEEN
            mode.paint(canvas, room, view)
            self._covered = True
        elif mode and (menu := self.menu) and self.frames_menus:
            menu.paint(canvas, self.menu_room)
            self._covered = True
        canvas.cursor = (mode.caret, layout.bar.y) if isinstance(mode, CommandLine) else None
        return canvas

    def _in_its_turn(self, meaning: Meaning, view: View) -> object:
        """If the game has moved on so far that it no longer means a command, it is dropped."""
        outcome = meaning(view)
        return None if isinstance(outcome, AimRequest | Mode | TypedLine) else outcome

    def _paint_log(self, view: View) -> None:
        box, mode = self.layout.log, self.mode
        if isinstance(mode, ExamineCursor):
            self._log_key = None
            self._log.show(description_lines(describe_cell(view, mode.cell), box.width, box.height, self.display))
        elif self._log_key != self.log.version:
            self._log_key = self.log.version
            self._log.show(self.log.lines(box.width, box.height, self.display, self.keymap.main_key("messages")))

    def _paint_bar(self, view: View, pointed: Cell | None) -> None:
        key, width = (self.hints.showing, view.over), self.canvas.width
        if self.mode:
            self._bar.show([self.mode.bottom_bar(view, width)])
        elif pointed:
            self._bar.show([bottom_bar.hover_bar(view, pointed, width)])
        elif key != self._bar_key:
            self._bar.show(
                [
                    bottom_bar.game_over_bar(self.keymap)
                    if view.over
                    else bottom_bar.idle_bar(self.keymap, self.hints, width)
                ]
            )
        self._bar_key = None if self.mode or pointed else key

    def _start_afresh(self) -> None:
        canvas, layout = self.canvas, self.layout
        canvas.cells.fill(ord(" ") | text_style(TEXT))
        keys = tuple(self.keymap.main_key(f"ability_{n + 1}") or " " for n in range(ABILITY_KEYS))
        self._panel = SidePanel(TextBox(canvas, layout.panel, text_style(TEXT)), self.display, keys)
        self._log, self._bar = (
            TextBox(canvas, layout.log, text_style(TEXT, NIGHT)),
            TextBox(canvas, layout.bar, text_style(TEXT)),
        )
        self._covered, self._log_key, self._bar_key = False, None, None

    def _keep(self) -> None:
        try:
            if self._shelf:
                save_preferences(self._shelf, self.keymap, self.hints)
        except MudError as error:
            self.log.add([Message(line, "warning") for line in str(error).splitlines()])

    def _too_small(self) -> Canvas:
        canvas = self.canvas
        text = f"This window is too small. It is {canvas.width}x{canvas.height}, and needs {MIN_WIDTH}x{MIN_HEIGHT}."
        for y, line in enumerate(wrap(text, max(2, canvas.width))):
            canvas.write(0, y, line, text_style(TEXT))
        return canvas
