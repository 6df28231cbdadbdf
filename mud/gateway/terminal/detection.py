"""Works out what a client can show, from the names that it gives itself.

Only the first name decides whether it is a terminal: MUD clients name themselves first, and then the terminal that
they run in. Whatever is not known to be a terminal gets lines, which work everywhere.
"""

import re
from dataclasses import replace

from mud.link.values import TerminalInfo
from mud.view.screen.drawing.theme import ColourDepth

MAX_SIZE = (250, 100)  # A larger window is drawn at this size, in its top left corner.

_TERMINAL = re.compile(
    r"xterm|screen|tmux|vt[1-9]\d\d|linux|rxvt|putty|alacritty|foot|konsole|gnome|vte|wezterm|st-|ms-terminal|vtnt"
)
_COLOURS: list[tuple[re.Pattern[str], ColourDepth]] = [
    (re.compile(r"^vt\d|-mono$|-m$|^dumb|^unknown"), "none"),
    (re.compile(r"truecolor|direct|kitty|ghostty|alacritty|foot|wezterm|konsole|ms-terminal"), "true"),
    (re.compile(r"256color|^xterm$|^putty|^tmux|^gnome|^vte"), "256"),
]
_ASCII_ONLY = re.compile(r"vt\d|vtnt|ansi$|tinyfugue")
_MTTS = re.compile(r"mtts (\d{1,9})")
_MTTS_COLOURS: list[tuple[int, ColourDepth]] = [(256, "true"), (8, "256"), (1, "16")]
_MTTS_UTF8, _MTTS_SCREEN_READER = 4, 64


def with_name(terminal: TerminalInfo, name: str) -> TerminalInfo:
    """Return what is known once the client has given one more name. An MTTS "name" is a set of capability bits."""
    name = name.lower()
    if mtts := _MTTS.fullmatch(name):
        bits = int(mtts[1])
        return replace(
            terminal,
            colours=next((colours for bit, colours in _MTTS_COLOURS if bits & bit), "none"),
            utf8=bool(bits & _MTTS_UTF8),
            screen_reader=bool(bits & _MTTS_SCREEN_READER),
        )
    colours = next((colours for pattern, colours in _COLOURS if pattern.search(name)), None)
    if not terminal.name:
        is_terminal, utf8 = bool(_TERMINAL.match(name)), not _ASCII_ONLY.match(name)
        return replace(terminal, name=name, is_terminal=is_terminal, colours=colours or "16", utf8=utf8)
    return replace(terminal, colours=colours) if colours in ("true", "256") else terminal


def with_size(terminal: TerminalInfo, width: int, height: int) -> TerminalInfo:
    """Return what is known once the client has given its window's size. Zero means that it does not know."""
    width, height = width or terminal.width, height or terminal.height
    return replace(terminal, width=min(width, MAX_SIZE[0]), height=min(height, MAX_SIZE[1]))
