"""The last line of the screen, while nothing is open."""

from mud.grid.geometry import Cell
from mud.view.screen.cursors import glance
from mud.view.screen.hints import Hints
from mud.view.screen.keymap import Keymap
from mud.view.screen.mode import prompts
from mud.view.screen.text import Line, length, spread
from mud.view.screen.theme import BRIGHT, LAMP, SPEECH, TEXT, ink
from mud.view.view import View

MOST_USED = ("help", "explore", "fight", "examine", "inventory", "command", "map", "rest", "skills", "quests", "quit")


def resting(keymap: Keymap, hints: Hints, width: int) -> Line:
    """A hint, or else as many keys as fit."""
    if hints.showing:
        pieces = hints.pieces(keymap)
        return (" ", ink(TEXT)), *((text, ink(LAMP, bold=True) if key else ink(SPEECH)) for text, key in pieces)
    line: Line = ()
    for name in MOST_USED:
        if length(longer := line + prompts((keymap.first(name), name))) <= width:
            line = longer
    return line


def pointing(view: View, cell: Cell, width: int) -> Line:
    keys = prompts(("Click", "go"), ("Right-click", "examine"))
    return spread(((f" {glance(view, cell)}", ink(BRIGHT)),), keys, width)


def ended(keymap: Keymap) -> Line:
    return (" Your run is over. ", ink(BRIGHT)), *prompts(*((keymap.first(n), n) for n in ("messages", "quit")))
