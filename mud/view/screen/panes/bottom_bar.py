"""The last line of the screen: a hint, the keys to press, or the name of what the mouse is over."""

from collections.abc import Sequence
from functools import lru_cache

from mud.grid.geometry import Cell
from mud.view.descriptions.light import light_note
from mud.view.messages import capital
from mud.view.screen.drawing.text import TextLine, justify, line_width
from mud.view.screen.drawing.theme import BRIGHT, FAINT, LAMP, SPEECH, TEXT, WARNING, text_style
from mud.view.screen.keys.keymap import Keymap
from mud.view.screen.panes.hints import Hints
from mud.view.view import View

MOST_USED = ("help", "explore", "fight", "examine", "inventory", "command", "map", "rest", "skills", "quests", "quit")


class KeyLabel(str):
    """The text of a span that names a key. The next span says what it does, and a page makes a button of the two."""

    __slots__ = ()


def key_hints(*pairs: tuple[str, str]) -> TextLine:
    """Make a line of keys, each followed by what it does. A pair with an empty key is left out."""
    line: TextLine = ()
    for key, does in pairs:
        if key:
            line += (KeyLabel(f" {key}"), text_style(LAMP)), (f" {does} ", text_style(FAINT))
    return line


def text_and_keys(text: TextLine, keys: Sequence[tuple[str, str]], width: int) -> TextLine:
    """Make a bar with some text at its left and keys at its right. Where both don't fit, the keys give way."""
    keys = list(keys)
    while keys and line_width(text) + line_width(key_hints(*keys)) >= width:
        keys.pop()
    return justify(text, key_hints(*keys), width)


def cell_summary(view: View, cell: Cell) -> str:
    """Say in a few words what is in a cell."""
    if not (tile := view.tile(cell)):
        return "Unexplored."
    names = ["you"] if cell == view.cell else []
    names += [f"{c.look.name} ({c.doing})" if c.doing else c.look.name for c in view.creatures if c.cell == cell]
    names += [thing.look.name for thing in view.things if thing.cell == cell]
    names += [overlay.name for overlay in view.overlays if overlay.cell == cell]
    return capital(", ".join([*names, tile.name])) + (
        f"{light_note(view, cell)}." if cell in view.sight else " (remembered)."
    )


def idle_bar(keymap: Keymap, hints: Hints, width: int) -> TextLine:
    """Return the bar for when nothing is open: the current hint, or else as many keys as fit."""
    if hints.showing:
        key_style, prose_style = text_style(LAMP, bold=True), text_style(SPEECH)
        spans = ((text, key_style if is_key else prose_style) for text, is_key in hints.pieces(keymap, width - 1))
        return (" ", text_style(TEXT)), *spans
    return _most_used_keys(keymap, width)


@lru_cache(maxsize=64)
def _most_used_keys(keymap: Keymap, width: int) -> TextLine:
    line: TextLine = ()
    for name in MOST_USED:
        longer = line + key_hints((keymap.main_key(name), name))
        if line_width(longer) <= width:
            line = longer
    return line


def notice_bar(notice: str) -> TextLine:
    return ((f" {notice}", text_style(WARNING)),)


def hover_bar(view: View, cell: Cell, width: int) -> TextLine:
    keys = ("Click", "go"), ("Right-click", "examine")
    return text_and_keys(((f" {cell_summary(view, cell)}", text_style(BRIGHT)),), keys, width)


def game_over_bar(keymap: Keymap) -> TextLine:
    keys = key_hints((keymap.main_key("messages"), "messages"), (keymap.main_key("quit"), "quit"))
    return (" Your run is over. ", text_style(BRIGHT)), *keys
