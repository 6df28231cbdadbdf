"""The command line, and questions that take a yes or a no."""

from mud.core.text import clean
from mud.view.display.columns import shorten, text_width, truncate
from mud.view.screen.drawing.text import TextLine
from mud.view.screen.drawing.theme import BRIGHT, LAMP, WARNING, text_style
from mud.view.screen.modes.mode import Mode, RunLine, ScreenContext
from mud.view.screen.panes.bottom_bar import key_hints
from mud.view.view import View

MAX_TYPED = 500  # Characters in the command line.


class CommandLine(Mode):
    """The editor for a typed command. It has the bottom bar to itself, so no message can disturb a half-typed line."""

    def __init__(self, screen: ScreenContext, start: str = "") -> None:
        super().__init__(screen)
        self.before, self.after = start, ""  # On each side of the caret.
        self.caret = 0  # Its column, as last drawn.
        self._history_index = 0  # How many lines ago the recalled one was typed.

    def on_key(self, key: str, view: View) -> None:
        before, after = self.before, self.after
        edits = {  # What each editing key leaves before and after the caret.
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "ctrl+u": ("", after),
            "ctrl+w": (before[: before.rstrip().rfind(" ") + 1], after),
            **dict.fromkeys(("home", "ctrl+a"), ("", before + after)),
            **dict.fromkeys(("end", "ctrl+e"), (before + after, "")),
        }
        if key == "enter":
            self._send(clean(before + after).strip(), view)
        elif key in ("up", "down"):
            earlier = self.screen.line_history
            self._history_index = max(0, min(len(earlier), self._history_index + (1 if key == "up" else -1)))
            self.before, self.after = earlier[-self._history_index] if self._history_index else "", ""
        elif key in edits:
            self.before, self.after = edits[key]
        elif len(key) == 1 and len(before + after) < MAX_TYPED:
            self.before += clean(key)
        elif key == "ctrl+z":  # Other stray keys pass in silence, since a notice would hide the line.
            self.screen.reject_key(key)

    def bottom_bar(self, view: View, width: int) -> TextLine:
        visible = truncate(self.before[::-1], width - 5)[::-1]  # As much of its end as fits.
        self.caret = 3 + text_width(visible)
        return (" > ", text_style(LAMP, bold=True)), (visible + self.after, text_style(BRIGHT))

    def _send(self, line: str, view: View) -> None:
        self.screen.close(self)
        if line:
            if line not in list(self.screen.line_history)[-1:]:
                self.screen.line_history.append(line)
            self.screen.act(lambda view: RunLine(line), view)


class ConfirmPrompt(Mode):
    """A question before a risky command. It lapses if the hero moves.

    A key that is neither yes nor no closes it, and then does what it always does.
    """

    def __init__(self, screen: ScreenContext, reason: str, command: object, view: View, asked_by: str) -> None:
        super().__init__(screen)
        self.reason, self.command, self._asked_at = reason, command, (view.place, view.cell)
        self._yes = "Y" if asked_by == "y" else "y"  # Holding `y` to walk northwest must not answer.

    def on_key(self, key: str, view: View) -> None:
        self.screen.close(self)
        if key in (self._yes, "Y"):
            self.screen.act(lambda view: self.command if self.refresh(view) else None, view)
        elif key not in ("n", "N"):
            self.screen.on_key(key, view)

    def refresh(self, view: View) -> bool:
        return (view.place, view.cell) == self._asked_at

    def bottom_bar(self, view: View, width: int) -> TextLine:
        question = (shorten(f" {self.reason}", width - 26) + " Go ahead? ", text_style(WARNING, bold=True))
        return (question, *key_hints((self._yes, "yes"), ("n", "no")))
