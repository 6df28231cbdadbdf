"""The PageScreen: a Screen whose log is handed on line by line, and which has buttons and a real line to type in."""

from collections.abc import Callable, Iterable, Sequence

from mud.view.menus.menu import AimRequest, ShowMenu
from mud.view.messages import Message
from mud.view.screen.drawing.page_layout import PageLayout
from mud.view.screen.drawing.theme import Display
from mud.view.screen.modes.help import HelpPage
from mud.view.screen.modes.menus import OutputPage
from mud.view.screen.modes.mode import InputSink, Mode, RunLine
from mud.view.screen.modes.prompts import CommandLine
from mud.view.screen.page.compositor import PageCompositor
from mud.view.screen.page.controls import MORE, ActionList, touch_help
from mud.view.screen.panes.message_log import MessageLog
from mud.view.screen.preferences import PreferenceStore
from mud.view.screen.screen import Screen
from mud.view.view import View

WriteLines = Callable[[Sequence[Message]], None]


class _ForwardedLog(MessageLog):
    def __init__(self, write: WriteLines) -> None:
        super().__init__()
        self._write = write

    def add(self, messages: Iterable[Message]) -> None:
        added = list(messages)
        super().add(added)
        if added:
            self._write(added)


class PageScreen(Screen):
    """One player's interface in a browser. Its canvas is only the map, and `parts` has the rest."""

    _compositor: PageCompositor

    def __init__(self, sink: InputSink, store: PreferenceStore | None, write: WriteLines) -> None:
        """`write` is given each message as it joins the log."""
        self.page = PageLayout()  # Set it before a `resize`.
        super().__init__(sink, Display(), store)
        self.log = _ForwardedLog(write)

    @property
    def parts(self) -> dict[str, object]:
        return self._compositor.parts

    def resize(self, width: int, height: int) -> None:
        self.display = Display()  # The player's choice of colours is for their terminal.
        self._compositor = PageCompositor(self, width, height, self.hints, self.animation, self.page)

    def open(self, what: ShowMenu | AimRequest | Mode, view: View) -> None:
        super().open(ShowMenu(touch_help) if self.page.touch and isinstance(what, HelpPage) else what, view)

    def on_line(self, line: str, view: View) -> None:
        """Carry out a line that was typed in the page."""
        self.notice = ""
        self.close(*(mode for mode in self.modes if isinstance(mode, OutputPage | CommandLine)))
        if line := line.strip():
            self.line_history.append(line)
            self.act(lambda view: RunLine(line), view)

    def on_button(self, name: str, view: View) -> None:
        """Close whatever is open, and carry out the action of this name."""
        self.notice, self._last_key, self._reply = "", "", None
        self.close(*self.modes)
        if name == MORE:
            self.open(ActionList(self, self.page.touch), view)
        elif name in self.keymap.actions:
            self.run_action(name, view)

    def on_pick(self, index: int, label: str, chooses: bool, view: View) -> None:
        """Highlight or choose a row of the open menu, if that row still has the label that the player saw."""
        menu = self.menu
        if menu and menu is self.mode and index < len(menu.menu.choices) and menu.menu.choices[index].label == label:
            menu.index, self.notice = index, ""
            if chooses:
                menu.choose(index, view)
