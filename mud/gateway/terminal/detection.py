"""What is known of the screen at the other end, and so whether it gets the full screen or lines.

Only the first name that a client gives decides: MUD clients name themselves first, and then the terminal that they
run in. Whatever is not known to be a terminal gets lines, which work everywhere.
"""

import re
from dataclasses import dataclass

from mud.view.screen.drawing.layout import MIN_HEIGHT, MIN_WIDTH
from mud.view.screen.drawing.theme import ColourDepth

MIN_SIZE = (MIN_WIDTH, MIN_HEIGHT)  # A smaller window gets lines.
MAX_SIZE = (250, 100)  # A larger window is drawn at this size, in its top left corner.

_TERMINAL = re.compile(
    r"xterm|screen|tmux|vt[1-9]\d\d|linux|rxvt|putty|alacritty|foot|konsole|gnome|vte|wezterm|st-|ms-terminal|vtnt"
)
_COLOURS: list[tuple[re.Pattern[str], ColourDepth]] = [
    (re.compile(r"^vt\d|-mono$|-m$|^dumb|^unknown"), "none"),
    (re.compile(r"truecolor|direct|kitty|ghostty|alacritty|foot|wezterm|konsole|ms-terminal"), "true"),
    (re.compile(r"256color|^xterm$|^putty|^tmux|^gnome|^vte"), "256"),
]
_ASCII_ONLY = re.compile(r"vt\d|vtnt|tinyfugue")
_MTTS = re.compile(r"mtts (\d{1,9})")
_MTTS_COLOURS: list[tuple[int, ColourDepth]] = [(256, "true"), (8, "256"), (1, "16")]
_MTTS_UTF8, _MTTS_SCREEN_READER = 4, 64


@dataclass
class TerminalInfo:
    name: str = ""
    width: int = 80
    height: int = 24
    colours: ColourDepth = "none"
    utf8: bool = True
    screen_reader: bool = False

    @property
    def is_terminal(self) -> bool:
        return bool(_TERMINAL.match(self.name))

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def has_room(self) -> bool:
        return self.width >= MIN_SIZE[0] and self.height >= MIN_SIZE[1]

    def learn(self, name: str) -> None:
        """Takes one of the names that the client gives itself, in the order given."""
        name = name.lower()
        if mtts := _MTTS.fullmatch(name):
            bits = int(mtts[1])
            self.colours = next((colours for bit, colours in _MTTS_COLOURS if bits & bit), "none")
            self.utf8, self.screen_reader = bool(bits & _MTTS_UTF8), bool(bits & _MTTS_SCREEN_READER)
            return
        colours = next((colours for pattern, colours in _COLOURS if pattern.search(name)), None)
        if not self.name:
            self.name, self.colours, self.utf8 = name, colours or "16", not _ASCII_ONLY.match(name)
        elif colours in ("true", "256"):
            self.colours = colours

    def resize(self, width: int, height: int) -> None:
        """Zero means that the client does not know."""
        self.width, self.height = min(width or self.width, MAX_SIZE[0]), min(height or self.height, MAX_SIZE[1])
