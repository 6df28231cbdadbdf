"""The Screen: it routes each key to the open mode or to an action, and keeps the log and the stack of modes."""

from collections import deque
from collections.abc import Sequence
from functools import partial

from mud.core.component import Command
from mud.core.errors import MudError, Refusal
from mud.rules.reports import Report
from mud.rules.turns import Refused
from mud.view.descriptions.rooms import room_description
from mud.view.display.canvas import Canvas
from mud.view.display.columns import wrap
from mud.view.knowledge.character import ending_of
from mud.view.menus.menu import AimRequest, Menu, ShowMenu
from mud.view.messages import Message, capital
from mud.view.screen.actions import ACTIONS_BY_NAME, click_outcome
from mud.view.screen.compositor import Compositor
from mud.view.screen.drawing.layout import ScreenLayout
from mud.view.screen.drawing.text import Box
from mud.view.screen.drawing.theme import Display
from mud.view.screen.keys.keymap import Keymap
from mud.view.screen.modes.cursors import AimCursor, Cursor, examine_page
from mud.view.screen.modes.ending import EndingPage
from mud.view.screen.modes.menus import MenuMode, OutputPage
from mud.view.screen.modes.mode import InputSink, Meaning, Mode, RunLine
from mud.view.screen.modes.prompts import CommandLine, ConfirmPrompt
from mud.view.screen.panes.animation import Animation
from mud.view.screen.panes.hints import Hints
from mud.view.screen.panes.map_pane import MapPane
from mud.view.screen.panes.message_log import MessageLog
from mud.view.screen.preferences import DEFAULT_KEYMAP, PreferenceStore, load_preferences, save_preferences
from mud.view.verb import VerbResult
from mud.view.view import View

MAX_MODES = 8  # Open at once. Opening another closes the oldest.
MAX_LINE_HISTORY = 50


class Screen:
    """One player's full-screen interface. Modes and actions know it only as a `ScreenContext`."""

    def __init__(
        self, sink: InputSink, display: Display, store: PreferenceStore | None, frames_menus: bool = True
    ) -> None:
        """Without a `store`, no hints are shown. Without `frames_menus`, the front end draws `menu` itself."""
        self.sink, self.display, self.frames_menus, self._store = sink, display, frames_menus, store
        self.keymap, self.hints = load_preferences(store) if store else (DEFAULT_KEYMAP, Hints(()))
        self.log, self.animation = MessageLog(), Animation()
        self.modes: list[Mode] = []  # A stack: the last one gets the keys.
        self.line_history: deque[str] = deque(maxlen=MAX_LINE_HISTORY)
        self.notice = ""
        self._last_key = ""
        self._mouse: tuple[int, int] | None = None
        self._reply: list[Message] | None = None  # The answer to the last typed line. None if none is expected.
        self._ending_shown: bool | None = None  # None until the first View is seen.
        self._described: set[tuple[str, str]] = set()  # Each region and room whose description has been logged.
        self._last_stop: object = None  # Where the hero last stood still.
        self.resize(80, 24)

    @property
    def mode(self) -> Mode | None:
        """The mode that gets the keys, if any is open."""
        return self.modes[-1] if self.modes else None

    @property
    def menu(self) -> MenuMode | None:
        """The menu to draw. A cursor needs the map, so it hides the menus beneath it."""
        for mode in reversed(self.modes):
            if isinstance(mode, (MenuMode, Cursor)):
                return mode if isinstance(mode, MenuMode) else None
        return None

    @property
    def menu_room(self) -> Box:
        """The part of the screen that `menu` may cover."""
        return self._compositor.room_for(self.menu)

    @property
    def fits(self) -> bool:
        """Whether the window is large enough to play in."""
        return self._compositor.fits

    @property
    def canvas(self) -> Canvas:
        return self._compositor.canvas

    @property
    def layout(self) -> ScreenLayout:
        return self._compositor.layout

    @property
    def map_pane(self) -> MapPane:
        return self._compositor.map_pane

    def resize(self, width: int, height: int) -> None:
        self._compositor = Compositor(self, width, height, self.hints, self.animation)

    def set_keymap(self, keymap: Keymap) -> None:
        self.keymap = keymap
        self._compositor.invalidate()
        self._save_preferences()

    def on_key(self, key: str, view: View) -> None:
        action = self.keymap.action_for(key)
        self._last_key, self._mouse, self._reply = key, None, None
        self.notice = ""
        if key.startswith("alt+") and not action:  # A terminal can't tell this from Esc and then a quick key.
            self.on_key("escape", view)
            self.on_key(key.removeprefix("alt+"), view)
        elif self.mode and key in ("escape", "ctrl+c"):
            self.close(self.mode)
        elif self.mode:
            self.mode.on_key(key, view)
        elif action:
            self.run_action(action.name, view)
        elif key != "escape":  # With nothing open, Esc has already done its work by stopping a long walk.
            self.reject_key(key)

    def reject_key(self, key: str) -> None:
        """Tell the player that a key did nothing."""
        self.notice = self.keymap.explain_unused(key, in_mode=bool(self.mode))

    def on_hover(self, x: int, y: int, view: View) -> None:
        self._mouse, self.notice = (x, y), ""
        if self.mode:
            self.mode.on_hover(x, y, view)

    def on_click(self, x: int, y: int, examines: bool, view: View) -> None:
        """Handle a click. `examines` is true for any button but the left."""
        self.notice = ""
        if self.mode:
            self.mode.on_click(x, y, view)
        elif (cell := self.map_pane.cell_at(x, y)) and view.tile(cell):
            self.act(lambda view: examine_page(cell) if examines else click_outcome(cell, view), view)

    def run_action(self, name: str, view: View) -> None:
        self.act(partial(ACTIONS_BY_NAME[name].outcome, self), view)

    def act(self, meaning: Meaning, view: View) -> None:
        """Carry out an input. Menus and messages appear at once; a command is worked out again on the hero's turn."""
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
            elif isinstance(outcome, RunLine):
                self._reply = []
                self.sink.type(outcome.line)
            else:
                self.sink.press(partial(_command_or_none, meaning))

    def open(self, what: ShowMenu | AimRequest | Mode, view: View) -> None:
        if isinstance(what, ShowMenu):
            what = MenuMode(self, what)
        elif isinstance(what, AimRequest):
            what = AimCursor(self, what, view, self._last_key)
        if not what.refresh(view):
            return
        self.notice = ""
        if isinstance(self.mode, CommandLine):  # Nothing may take the keys from a half-typed line.
            self.modes.insert(-1, what)
        else:
            self.modes.append(what)
        del self.modes[:-MAX_MODES]

    def close(self, *modes: Mode) -> None:
        self.modes = [mode for mode in self.modes if mode not in modes]

    def add_messages(self, messages: Sequence[Message]) -> None:
        self.log.add(messages)
        if self._reply is not None:
            self._reply = list(messages)

    def add_reports(self, reports: Sequence[Report], view: View) -> None:
        """React to events that the hero witnessed. Their sentences have just come through `add_messages`."""
        self._reply = None
        self._compositor.events_seen += len(reports)
        self.log.join_last_batch()
        self.animation.add_reports(reports, self.display)
        for report in reports:
            if isinstance(event := report.deed, Refused) and event.confirm:
                self.close(*(mode for mode in self.modes if isinstance(mode, ConfirmPrompt)))
                self.open(ConfirmPrompt(self, event.reason, event.confirm, view, self._last_key), view)

    def refresh(self, view: View) -> None:
        """Catch up with the game: close modes that no longer make sense, and open any page that is due."""
        if (view.place, view.cell) != self._last_stop:
            self._describe_new_room(view)
        if self.modes and (outdated := [mode for mode in self.modes if not mode.refresh(view)]):
            self.close(*outdated)
        if self._reply:
            reply, self._reply = tuple(self._reply), None
            self._page_if_long(reply, view)
        self._show_ending_if_due(view)

    def paint(self, view: View, now: float | None = None) -> Canvas:
        """Draw a frame, on the same Canvas until a resize. `now` is in seconds; without it nothing is animated."""
        if self.modes:
            return self._compositor.paint(view, self.modes[-1], self.menu, self._mouse, now)
        if self._store and self._compositor.fits and self.hints.update(view):
            self._save_preferences()
        return self._compositor.paint(view, None, None, self._mouse, now)

    def paint_log(self) -> Canvas:
        """Draw the last frame again with the newest messages, while there is no View."""
        return self._compositor.paint_log()

    def _describe_new_room(self, view: View) -> None:
        """Log the description of a room or a region when the hero first stops in it. `look` gives it again."""
        if view.occupied:
            return
        self._last_stop, room = (view.place, view.cell), view.room
        where = view.place.region, room.name if room else ""
        if where not in self._described:
            self._described.add(where)
            if text := room_description(view):
                self.log.add([Message(f"{capital(room.name)}. {text}" if room else text, "faint")])

    def _page_if_long(self, reply: tuple[Message, ...], view: View) -> None:
        """Show the answer to a typed line on a page of its own, if the log can't hold it."""
        box = self.layout.log
        if len(reply) > 1 and sum(len(wrap(message.text, box.width - 2)) for message in reply) >= box.height:
            title = self.line_history[-1] if self.line_history else ""
            self.open(OutputPage(self, ShowMenu(lambda view: Menu(title, text=reply))), view)

    def _show_ending_if_due(self, view: View) -> None:
        """Open the ending. A winner who plays on sees it once, when the fight is done, and not at every login."""
        if self._ending_shown is None:
            self._ending_shown = bool(ending_of(view)) and not view.over
        if not self._ending_shown and ending_of(view) and (view.over or not view.foes):
            self._ending_shown = True
            self.close(*(mode for mode in self.modes if not isinstance(mode, CommandLine)))
            self.open(EndingPage(self), view)

    def _save_preferences(self) -> None:
        try:
            if self._store:
                save_preferences(self._store, self.keymap, self.hints)
        except MudError as error:
            self.log.add([Message(line, "warning") for line in str(error).splitlines()])


def _command_or_none(meaning: Meaning, view: View) -> VerbResult | None:
    """Work out a queued input again on its turn. Drop it if the game has changed so that it needs the screen."""
    outcome = meaning(view)
    return outcome if isinstance(outcome, Command | ShowMenu | str | list) else None
