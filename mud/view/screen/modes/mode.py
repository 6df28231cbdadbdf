"""The base class of modes, and the two interfaces that let a mode act: on the screen, and on the game."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from mud.grid.geometry import Cell
from mud.view.display.canvas import Canvas
from mud.view.knowledge.scene import Scene
from mud.view.menus.menu import AimRequest, FrontendAction, ShowMenu
from mud.view.screen.drawing.text import TextLine
from mud.view.screen.drawing.theme import Display
from mud.view.screen.keys.keymap import Keymap
from mud.view.screen.panes.map_pane import MapPane
from mud.view.screen.panes.message_log import MessageLog
from mud.view.screen.panes.tints import Tint, Wash
from mud.view.verb import VerbResult
from mud.view.view import View

# What an input means, given the game as it stands: a command, a ShowMenu, an AimRequest, a Mode, a RunLine or a list
# of Messages. It must change nothing, because a command's Meaning is called again when the hero's turn comes.
Meaning = Callable[[View], object]


@dataclass(frozen=True)
class RunLine(FrontendAction):
    """A line command to run as if the player had typed it."""

    line: str


class InputSink(Protocol):
    """Where a screen sends the player's input. The host's front end provides it."""

    def press(self, meaning: Callable[[View], VerbResult | None]) -> None:
        """Queue an input whose command is worked out when the hero's turn comes."""

    def type(self, line: str) -> None:
        """Queue a line command."""

    def meaning_of(self, line: str, view: View) -> VerbResult:
        """Return what a line command would do, without doing it. The command must need only the View."""


class ScreenContext(Protocol):
    """All that a mode or a key's action may use of the Screen, which implements it."""

    sink: InputSink
    display: Display
    keymap: Keymap
    log: MessageLog
    modes: list["Mode"]
    line_history: deque[str]
    notice: str  # Shown on the last line, until the next input.
    frames_menus: bool  # False where the front end draws menus in windows of its own, as Textual does.

    @property
    def canvas(self) -> Canvas: ...

    @property
    def map_pane(self) -> MapPane: ...

    def open(self, what: "ShowMenu | AimRequest | Mode", view: View) -> None: ...

    def close(self, *modes: "Mode") -> None: ...

    def act(self, meaning: Meaning, view: View) -> None: ...

    def on_key(self, key: str, view: View) -> None: ...

    def reject_key(self, key: str) -> None: ...

    def set_keymap(self, keymap: Keymap) -> None: ...

    def refresh(self, view: View) -> None: ...


class Mode(FrontendAction):
    """Something that gets the keys instead of the hero: a menu, a cursor, the command line or a question."""

    wash: Wash | None = None  # A colour over the ground, as of the last call of `tints`.

    def __init__(self, screen: ScreenContext) -> None:
        self.screen = screen

    def on_key(self, key: str, view: View) -> None:
        """Handle a key. Esc never arrives here: it always closes the mode."""
        raise NotImplementedError

    def bottom_bar(self, view: View, width: int) -> TextLine:
        """Return the last line of the screen, which usually lists this mode's keys."""
        raise NotImplementedError

    def refresh(self, view: View) -> bool:
        """Catch up with the game. Return False if the mode no longer makes sense, and should close."""
        return True

    def on_hover(self, x: int, y: int, view: View) -> None:
        """Handle the mouse moving to a position on the screen."""

    def on_click(self, x: int, y: int, view: View) -> None:
        """Handle a click at a position on the screen."""

    def focus(self, view: View) -> Cell:
        """Return the cell that the camera should follow."""
        return view.cell

    def tints(self, view: View, scene: Scene) -> Iterable[Tint]:
        """Return the highlights to draw over the map."""
        return ()
