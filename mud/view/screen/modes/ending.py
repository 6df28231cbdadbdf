"""The page that ends a run: the town's lamps, lit or dark, over how it went."""

from functools import lru_cache
from math import hypot
from typing import TYPE_CHECKING

from mud.rules.progression.endings import Feats
from mud.view.descriptions.epitaph import ending_menu, ending_of
from mud.view.display.canvas import style
from mud.view.knowledge.character import character_menu
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message
from mud.view.screen.drawing.banner import GLOW, LANTERN
from mud.view.screen.drawing.text import Span, TextLine, text_width, wrap
from mud.view.screen.drawing.theme import BRIGHT, FAINT, LAMP, RULE, SLATE, TONE_COLOURS, Display, mix, text_style
from mud.view.screen.modes.menus import MenuMode
from mud.view.screen.modes.mode import TypedLine
from mud.view.view import View

if TYPE_CHECKING:
    from mud.view.screen.screen import Screen

WIDTH, SPACING = 76, 14  # Columns: of the page, and from one lamp to the next.
LAMPS_NEED = 22  # Lines of the screen. With fewer, the words would have to scroll.


def _menu(view: View) -> Menu | None:
    if not (ending := ending_of(view)) or not (menu := ending_menu(view)):
        return None
    kills = view.zone.need(view.hero, Feats).kills
    deeds = Message(f"Level {ending.level}   Turns {ending.turns}   Kills {kills}", "faint")
    choices = (
        *[Choice("Play on", [Message("You play on.")], "p")] * (not view.over),
        Choice("Leave", TypedLine("quit"), "S"),
        Choice("Character sheet", ShowMenu(character_menu), "@"),
    )
    return Menu(menu.title, choices, (menu.text[0], Message(""), Message(f"Score {ending.score}", "warning"), deeds))


class EndingPage(MenuMode):
    wide = True

    def __init__(self, screen: "Screen") -> None:
        super().__init__(screen, ShowMenu(_menu))
        self._won = False

    def refresh(self, view: View) -> bool:
        ending = ending_of(view)
        self._won = ending is not None and ending.outcome == "won"
        return super().refresh(view)

    def wanted_width(self) -> int:
        return WIDTH

    def text(self, width: int) -> list[TextLine]:
        words: list[TextLine] = [
            ((" " * ((width - text_width(text)) // 2) + text, text_style(TONE_COLOURS[message.tone])),)
            for message in self.menu.text
            for text in wrap(message.text, min(width, WIDTH - SPACING))
        ]
        has_room = self.screen.canvas.height >= LAMPS_NEED
        return [*_lamps(width, self._won, self.screen.display) * has_room, (), *words]


@lru_cache(maxsize=16)
def _lamps(width: int, lit: bool, display: Display) -> list[TextLine]:
    reach = (width // 2 - 4) // SPACING
    hooks = [width // 2 + SPACING * n for n in range(-reach, reach + 1)]
    flame = len(LANTERN) - 1  # Its row, under the wire.
    rows = [display.glyph("┬", "+"), *(display.glyph(*part) for part in LANTERN), "", ""]

    def cell(x: int, y: int) -> Span:
        off = min((x - hook for hook in hooks), key=abs)
        near = max(0.0, 1 - hypot(off / 9, (y - flame) / 3.4))
        paper = mix(SLATE, GLOW, near**1.5) if lit and display.colours == "true" else SLATE
        if (off, y) == (0, flame) and not lit:
            return " ", text_style(FAINT)
        if abs(off) <= len(rows[y]) // 2 and rows[y]:
            colour = BRIGHT if (off, y) == (0, flame) else RULE if y < 2 else LAMP if lit else FAINT
            return rows[y][off + len(rows[y]) // 2], style(colour, paper)
        return " " if y else display.glyph("─", "-"), style(RULE, paper)

    return [tuple(cell(x, y) for x in range(width)) for y in range(len(rows))]
