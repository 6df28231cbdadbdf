"""A Mode is whatever has the keys instead of the hero: a menu, a cursor, the command line, a question."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mud.grid.geometry import Cell
from mud.view.screen.drawing.text import TextLine
from mud.view.screen.drawing.theme import FAINT, LAMP, SLATE, text_style
from mud.view.screen.panes.map_pane import Tint
from mud.view.view import View

if TYPE_CHECKING:
    from mud.view.screen.screen import Screen

Meaning = Callable[[View], object]  # Gives a command, a Show, an Aim, a Mode, a Typed or Messages. It changes nothing.


@dataclass(frozen=True)
class TypedLine:
    """A line command, as if it had been typed."""

    line: str


class Mode:
    def __init__(self, screen: "Screen") -> None:
        self.screen = screen

    def on_key(self, key: str, view: View) -> None:
        """Any key but Esc, which always closes."""
        raise NotImplementedError

    def bottom_bar(self, view: View, width: int) -> TextLine:
        """The last line of the screen."""
        raise NotImplementedError

    def refresh(self, view: View) -> bool:
        """Catches up with the game. False if it no longer makes sense, and should close."""
        return True

    def on_hover(self, x: int, y: int, view: View) -> None:
        """The mouse is over this place on the screen."""

    def on_click(self, x: int, y: int, view: View) -> None:
        pass

    def focus(self, view: View) -> Cell:
        """What the camera follows."""
        return view.cell

    def tints(self, view: View) -> Iterable[Tint]:
        return ()


def key_hints(*pairs: tuple[str, str]) -> TextLine:
    """Keys, each with what it does."""
    return tuple(
        span
        for key, does in pairs
        if key
        for span in ((f" {key}", text_style(LAMP)), (f" {does} ", text_style(FAINT, SLATE)))
    )
