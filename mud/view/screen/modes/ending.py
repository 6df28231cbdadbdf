"""The page shown when a run ends: the score, under any lanterns, which are lit for a win and dark for a death."""

from functools import lru_cache
from math import hypot

from mud.rules.campaign import campaign
from mud.view.display.cells import style
from mud.view.display.columns import text_width, wrap
from mud.view.knowledge.character import ending_of, progress
from mud.view.menus.character import character_menu
from mud.view.menus.ending import ending_menu
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message
from mud.view.screen.drawing.banner import GLOW, LANTERN
from mud.view.screen.drawing.text import Span, TextLine
from mud.view.screen.drawing.theme import BRIGHT, FAINT, LAMP, RULE, SLATE, TONE_COLOURS, Display, mix, text_style
from mud.view.screen.modes.menus import MenuMode
from mud.view.screen.modes.mode import RunLine, ScreenContext
from mud.view.view import View

PAGE_WIDTH, LAMP_SPACING = 76, 14
MIN_HEIGHT_FOR_LAMPS = 22  # On a shorter screen they would make the text scroll.


def _ending_menu(view: View) -> Menu | None:
    if not (ending := ending_of(view)) or not (menu := ending_menu(view)):
        return None
    totals = Message(f"Level {ending.level}   Turns {ending.turns}   Kills {progress(view).kills}", "faint")
    choices = [Choice("Leave", RunLine("quit"), "S"), Choice("Character sheet", ShowMenu(character_menu), "@")]
    if not view.over:
        choices.insert(0, Choice("Play on", [Message("You play on.")], "p"))
    text = (menu.text[0], Message(""), Message(f"Score {ending.score}", "warning"), totals)
    return Menu(menu.title, tuple(choices), text)


class EndingPage(MenuMode):
    """The page that tells how the run ended."""

    wide = True

    def __init__(self, screen: ScreenContext) -> None:
        super().__init__(screen, ShowMenu(_ending_menu))
        self._won = self._lanterns = False

    def refresh(self, view: View) -> bool:
        ending = ending_of(view)
        self._won = ending is not None and ending.outcome == "won"
        self._lanterns = campaign(view.catalog).lanterns
        return super().refresh(view)

    def wanted_width(self) -> int:
        return PAGE_WIDTH

    def text(self, width: int) -> list[TextLine]:
        words: list[TextLine] = [
            ((" " * ((width - text_width(text)) // 2) + text, text_style(TONE_COLOURS[message.tone])),)
            for message in self.menu.text
            for text in wrap(message.text, min(width, PAGE_WIDTH - LAMP_SPACING))
        ]
        if not self._lanterns or self.screen.canvas.height < MIN_HEIGHT_FOR_LAMPS:
            return [(), *words]
        return [*_lamps(width, self._won, self.screen.display), (), *words]


@lru_cache(maxsize=16)
def _lamps(width: int, lit: bool, display: Display) -> list[TextLine]:
    """Draw a row of lanterns that hang from a wire."""
    each_side = (width // 2 - 4) // LAMP_SPACING
    lamp_columns = [width // 2 + LAMP_SPACING * n for n in range(-each_side, each_side + 1)]
    flame_y = len(LANTERN) - 1
    rows = [display.glyph("┬", "+"), *(display.glyph(*part) for part in LANTERN), "", ""]
    lantern_colour = LAMP if lit else FAINT

    def cell(x: int, y: int) -> Span:
        offset = min((x - column for column in lamp_columns), key=abs)  # From the nearest lamp.
        near = max(0.0, 1 - hypot(offset / 9, (y - flame_y) / 3.4))
        background = mix(SLATE, GLOW, near**1.5) if lit and display.colours == "true" else SLATE
        if (offset, y) == (0, flame_y):
            return (display.glyph("♦", "*"), style(BRIGHT, background)) if lit else (" ", text_style(FAINT))
        if abs(offset) <= len(rows[y]) // 2 and rows[y]:
            colour = RULE if y < 2 else lantern_colour  # The first two rows are the wire and the chain.
            return rows[y][offset + len(rows[y]) // 2], style(colour, background)
        return " " if y else display.glyph("─", "-"), style(RULE, background)

    return [tuple(cell(x, y) for x in range(width)) for y in range(len(rows))]
