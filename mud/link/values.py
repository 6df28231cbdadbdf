"""The values that cross the link: what a client is like, what it typed, and how to write to it."""

import struct
from collections.abc import Iterator
from dataclasses import field
from typing import Literal, NamedTuple

from mud.link.codec import message
from mud.view.screen.drawing.page_layout import PageLayout
from mud.view.screen.drawing.theme import ColourDepth

StyledLine = tuple[str, str]  # A line of text and its tone, such as "warning".
ConnectionEvent = Literal["accepted", "refused", "dropped", "closed"]
FRAME_ROW = 1024  # A position is y * FRAME_ROW + x, so the one after a row's last is never the next row's first.


@message("terminal")
class TerminalInfo:
    """What is known of the program and the screen at the other end of a connection."""

    name: str = ""
    width: int = 80
    height: int = 24
    colours: ColourDepth = "none"
    utf8: bool = True  # It can show all of Unicode.
    encoding: str = ""  # One of the `ENCODINGS`, if the client has named it.
    screen_reader: bool = False
    is_terminal: bool = False  # It is known to obey cursor movements, which MUD clients don't.
    identified: bool = False  # There is no more to wait for before choosing between the full screen and lines.
    gives_keys: bool = False  # It can send each key as it is pressed, as far as is known.
    hides_input: bool = False  # It can keep a password off the screen.
    wants_gmcp: bool = False
    page: PageLayout | None = None  # Only a browser has one. Its width and height are then those of the map alone.

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


class TextStyle(NamedTuple):
    """How to write lines for one client."""

    colours: ColourDepth
    encoding: str  # Of what is sent. A character that it lacks is replaced by one that looks like it.
    width: int  # 0 leaves wrapping to the client.


@message("frame")
class Frame:
    """The cells of a screen that have changed since the last frame."""

    width: int
    height: int
    whole: bool  # It holds every cell, and what was shown before is to be cleared.
    positions: bytes  # Of 32 bits each, little-endian.
    cells: bytes  # Of 64 bits each, as `view.display.cells` packs them.
    clusters: dict[int, str]  # As a Canvas has them.
    cursor: tuple[int, int] | None

    def changes(self) -> Iterator[tuple[int, int]]:
        """Return each changed cell's position, and the cell, in reading order."""
        count = len(self.positions) // 4
        return zip(struct.unpack(f"<{count}I", self.positions), struct.unpack(f"<{count}q", self.cells), strict=True)


@message("claim")
class SessionClaim:
    """Whose a session is. The gateway keeps it, and shows it to whichever realm takes the session up."""

    account: str | None = None  # Its password has been given.
    notes: dict[str, str] = field(default_factory=dict)  # What a realm needs to carry on. The gateway reads none.


@message("line")
class TypedLine:
    """A whole line, free of control characters."""

    text: str


@message("key")
class KeyPress:
    """A key, named as Textual names it, such as "up" or "ctrl+f". A printable key is its own character."""

    key: str


@message("paste")
class PastedText:
    """Text that was pasted into the full screen, and so must not be taken for keys."""

    text: str


@message("refused_input")
class RefusedInput:
    """Input that was not passed on, with the reason to give the player."""

    reason: str
    is_line: bool = False  # A whole line was refused, so the prompt is due again.


@message("undecodable")
class UndecodableInput:
    """A line or a key that was not passed on, because its bytes are not in the connection's encoding."""


@message("pointer")
class Pointer:
    """What a mouse or a finger did at a cell of a page's map. A position outside it means that the mouse has left."""

    gesture: Literal["hover", "click", "examine"]
    x: int
    y: int


@message("button")
class ButtonPress:
    """A press of a page's button, which stands for the key map's action of this name."""

    action: str


@message("menu_pick")
class MenuPick:
    """A row of a page's menu that was pointed at or chosen. Its label shows whether the menu has changed since."""

    index: int
    label: str
    chooses: bool


@message("complete")
class CompleteLine:
    """A page's request for the ways to finish a half-typed line."""

    text: str


PageInput = Pointer | ButtonPress | MenuPick | CompleteLine
ClientInput = TypedLine | KeyPress | PastedText | RefusedInput | UndecodableInput | PageInput
