"""The last line of the screen, while nothing is open."""

from mud.grid.geometry import Cell
from mud.view.screen.drawing.text import TextLine, justify, line_width
from mud.view.screen.drawing.theme import BRIGHT, LAMP, SPEECH, TEXT, text_style
from mud.view.screen.keys.keymap import Keymap
from mud.view.screen.modes.cursors import cell_summary
from mud.view.screen.modes.mode import key_hints
from mud.view.screen.panes.hints import Hints
from mud.view.view import View

MOST_USED = ("help", "explore", "fight", "examine", "inventory", "command", "map", "rest", "skills", "quests", "quit")


def idle_bar(keymap: Keymap, hints: Hints, width: int) -> TextLine:
    """A hint, or else as many keys as fit."""
    if hints.showing:
        pieces = hints.pieces(keymap)
        return (" ", text_style(TEXT)), *(
            (text, text_style(LAMP, bold=True) if key else text_style(SPEECH)) for text, key in pieces
        )
    line: TextLine = ()
    for name in MOST_USED:
        if line_width(longer := line + key_hints((keymap.main_key(name), name))) <= width:
            line = longer
    return line


def hover_bar(view: View, cell: Cell, width: int) -> TextLine:
    keys = key_hints(("Click", "go"), ("Right-click", "examine"))
    return justify(((f" {cell_summary(view, cell)}", text_style(BRIGHT)),), keys, width)


def game_over_bar(keymap: Keymap) -> TextLine:
    return (" Your run is over. ", text_style(BRIGHT)), *key_hints(
        *((keymap.main_key(n), n) for n in ("messages", "quit"))
    )
