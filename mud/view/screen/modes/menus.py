"""Any Menu, as a box of lines. It is made anew whenever the game moves, and a choice is checked when it is made."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mud.view.display.canvas import REVERSE, Canvas
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message, capital
from mud.view.screen.drawing.text import Box, TextLine, draw_line, justify, shorten, text_width, wrap
from mud.view.screen.drawing.theme import BRIGHT, FAINT, LAMP, RULE, SLATE, TEXT, TONE_COLOURS, text_style
from mud.view.screen.modes.mode import Mode, key_hints
from mud.view.view import View

if TYPE_CHECKING:
    from mud.view.screen.screen import Screen

NARROWEST, COMFORTABLE, WIDEST = 36, 64, 100
# Walking into someone opens a menu, so no key that walks is handed out: held down, it would choose.
DIGITS, LETTERS = "123456789", "acdefgimopqrstvwxzACDEFGIMOPQRSTVWXZ"
MOVES = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -10_000, "end": 10_000}


def _paragraphs(messages: Iterable[Message], width: int, indent: str = "") -> list[TextLine]:
    return [((text, text_style(TONE_COLOURS[m.tone])),) for m in messages for text in wrap(m.text, width, indent)]


def _details(choice: Choice) -> list[Message]:
    return [*choice.detail, *([Message(choice.refusal, "warning")] if choice.refusal else [])]


class MenuMode(Mode):
    wide = False  # It may cover the panel, unless time is passing.

    def __init__(self, screen: "Screen", show: ShowMenu, from_end: bool = False) -> None:
        super().__init__(screen)
        self.show, self.menu = show, Menu("")
        self.index = 0  # Of the highlighted choice.
        self.keys: list[str] = []  # Of each choice.
        self.box = Box(0, 0, 0, 0)
        self.rows: list[int | None] = []  # The choice on each line, as last laid out.
        self.more = ""  # Says so when some lines are out of sight.
        self._top = MOVES["end"] if from_end else 0

    def refresh(self, view: View) -> bool:
        if (menu := self.show.make(view)) is None:
            return False
        self.menu, self.index = menu, max(0, min(self.index, len(menu.choices) - 1))
        unkeyed = sum(1 for choice in menu.choices if choice.action and not choice.key)
        taken = {choice.key for choice in menu.choices}
        offered = next((keys for keys in (DIGITS, LETTERS) if unkeyed <= len(keys)), "")
        free = (key for key in offered if key not in taken)
        self.keys = [choice.key or (next(free, "") if choice.action else "") for choice in menu.choices]
        return True

    def on_key(self, key: str, view: View) -> None:
        if key in self.keys:
            self.choose(self.keys.index(key), view)
        elif key in MOVES:
            self.move(MOVES[key])
        elif key in ("j", "k"):
            self.move(1 if key == "j" else -1)
        elif key == "enter" and self.menu.choices:
            self.choose(self.index, view)
        elif key == " " and self.more.startswith("more"):
            self.move(MOVES["pagedown"])
        elif key in ("enter", " ", "backspace"):
            self.screen.close(self)

    def on_hover(self, x: int, y: int, view: View) -> None:
        if (index := self._choice_at(x, y)) is not None:
            self.index = index

    def on_click(self, x: int, y: int, view: View) -> None:
        if not self.box.contains(x, y):
            self.screen.close(self)
        elif (index := self._choice_at(x, y)) is not None:
            self.choose(index, view)

    def _choice_at(self, x: int, y: int) -> int | None:
        row = y - self.box.y - 1
        index = self.rows[row] if self.box.contains(x, y) and 0 <= row < len(self.rows) else None
        return index if index is not None and index < len(self.menu.choices) else None

    def move(self, lines: int) -> None:
        if count := len(self.menu.choices):
            self.index = (self.index + lines) % count if abs(lines) == 1 else max(0, min(count - 1, self.index + lines))
        else:
            self._top = max(0, self._top + lines)

    def choose(self, index: int, view: View) -> None:
        self.index, choice = index, self.menu.choices[index]
        if choice.refusal:
            self.screen.log.add([Message(choice.refusal, "faint")])
        elif choice.action is not None:
            if not choice.keeps_open and not isinstance(choice.action, ShowMenu):
                self.screen.close(*(mode for mode in self.screen.modes if isinstance(mode, MenuMode)))
            self.screen.act(lambda view: self._again(choice, view), view)

    def bottom_bar(self, view: View, width: int) -> TextLine:
        arrows, choices = self.screen.display.glyph("↑↓", "Up/Down"), self.menu.choices
        chooses = any(choice.action for choice in choices)
        moves = (arrows * bool(choices or self.more), "move" if choices else "scroll")
        return key_hints(
            moves, ("Enter" * chooses, "or its key chooses" if any(self.keys) else "chooses"), ("Esc", "closes")
        )

    def lay_out(self, room: Box) -> tuple[Box, list[TextLine]]:
        """Where its frame goes, and the lines within it. They start two columns in, and one line down."""
        menu, most = self.menu, room.height - 2
        width = min(self.wanted_width(), room.width - 4)
        text = self.text(width)
        tallest = max((len(_paragraphs(_details(choice), width)) for choice in menu.choices), default=0)
        listed = self._listing(width)
        above = text + [()] * bool(text and listed)
        # The details get all they need before the list does, but the list always keeps a few lines.
        spare = most - len(above) - min(len(listed), 5)
        steady = min(tallest + 1, max(most // 3, most - len(above) - len(listed)))
        needed = len(_paragraphs(_details(menu.choices[self.index]), width)) + 1 if tallest else 0
        below = max(steady, min(needed, spare)) if tallest else 0
        body: list[tuple[int | None, TextLine]] = [*((None, line) for line in above), *listed]
        body = self._scroll(body, most - below)
        self.rows, lines = [index for index, _ in body], [line for _, line in body]
        if below:
            rule: TextLine = ((self.screen.display.glyph("─", "-") * width, text_style(RULE)),)
            lines += [rule, *_paragraphs(_details(menu.choices[self.index]), width), *[()] * below][:below]
        wide, high = width + 4, len(lines) + 2
        self.box = Box(room.x + (room.width - wide) // 2, room.y + (room.height - high) // 2, wide, high)
        return self.box, lines

    def paint(self, canvas: Canvas, room: Box) -> None:
        (x, y, width, height), lines = self.lay_out(room)
        across, down, *corners = list(self.screen.display.glyph("─│╭╮╰╯", "-|++++"))
        edge, title = text_style(LAMP), f" {shorten(self.menu.title, width - 6)} "
        more = f" {self.more} " * bool(self.more)
        top = (corners[0] + across, edge), (title, text_style(BRIGHT, bold=True)), (across * width, edge)
        bottom = (corners[2] + across * (width - 3 - len(more)), edge), (more, text_style(FAINT)), (across, edge)
        framed = [top, *(((f"{down} ", edge), *line) for line in lines), bottom]
        for row, line in enumerate(framed):
            draw_line(canvas, x, y + row, line, width - 1, edge)
            canvas.write(
                x + width - 1, y + row, corners[1] if not row else corners[3] if row == height - 1 else down, edge
            )

    def _again(self, choice: Choice, view: View) -> object:
        """What a choice means by the time that its turn comes."""
        menu = self.show.make(view)
        same = [now for now in (menu.choices if menu else ()) if now.label == choice.label]
        if not same:
            return [Message("That is no longer on offer.", "faint")]
        now = next((now for now in same if (now.key, now.action) == (choice.key, choice.action)), None)
        return [Message(now.refusal, "faint")] if now and now.refusal else choice.action

    def text(self, width: int) -> list[TextLine]:
        return _paragraphs(self.menu.text, width)

    def wanted_width(self) -> int:
        menu = self.menu
        rows = [text_width(choice.label + choice.note) + 9 for choice in menu.choices]
        prose = [text_width(m.text) for m in (*menu.text, *(m for choice in menu.choices for m in choice.detail))]
        longest = max(prose, default=0)
        return min(WIDEST, max(NARROWEST, text_width(menu.title) + 4, longest if longest <= 80 else COMFORTABLE, *rows))

    def _listing(self, width: int) -> list[tuple[int | None, TextLine]]:
        lines: list[tuple[int | None, TextLine]] = []
        group, glyphs = "", any(choice.glyph for choice in self.menu.choices)
        for index, choice in enumerate(self.menu.choices):
            if choice.group != group:
                group = choice.group
                lines.append((None, ((capital(group), text_style(FAINT, bold=True)),)))
            lines += [(index, line) for line in self._row(index, choice, width, glyphs)]
        return lines

    def _row(self, index: int, choice: Choice, width: int, glyphs: bool) -> list[TextLine]:
        display, here = self.screen.display, index == self.index
        paper = display.highlight if here else SLATE
        label = text_style(FAINT if choice.refusal else BRIGHT if here else TEXT, paper) | REVERSE * (
            here and not display.has_shades
        )
        start = [
            (f"{display.glyph('▸', '>') if here else ' '}{self.keys[index] or ' '} ", text_style(LAMP, paper, True))
        ]
        if glyphs:
            glyph = choice.glyph if display.unicode or choice.glyph.isascii() else "*"
            start.append((f"{glyph or ' '} ", text_style(choice.colour or TEXT, paper)))
        indent, note = 3 + 2 * glyphs, shorten(choice.note, max(width // 2, width - text_width(choice.label) - 8))
        first, *rest = wrap(choice.label, width - indent - text_width(note) - 2)
        lines = [justify((*start, (first, label)), ((f"{note} ", text_style(TEXT if here else FAINT, paper)),), width)]
        return lines + [justify(((" " * indent + text, label),), (), width) for text in rest]

    def _scroll(self, body: list[tuple[int | None, TextLine]], height: int) -> list[tuple[int | None, TextLine]]:
        if chosen := [row for row, (index, _) in enumerate(body) if index == self.index]:
            self._top = max(min(self._top, chosen[0] - 1 if self.index else 0), chosen[-1] - height + 1)
        self._top = top = max(0, min(self._top, len(body) - height))
        self.more = "more below" if top + height < len(body) else "the rest is above" if top else ""
        return body[top : top + height]


class OutputPage(MenuMode):
    """What a typed command said, when it is too long for the log. A key that does not scroll it goes on to the game."""

    def refresh(self, view: View) -> bool:
        shown = super().refresh(view)
        self.wide = any("  " in message.text for message in self.menu.text)  # Tables and pictures don't wrap well.
        return shown

    def text(self, width: int) -> list[TextLine]:
        """The indent shows where each line starts, as it does in the log."""
        return _paragraphs(self.menu.text, width, "  ")

    def on_key(self, key: str, view: View) -> None:
        if self.more and (key in MOVES or key == " "):
            super().on_key(key, view)
        else:
            self.screen.close(self)
            self.screen.on_key(key, view)
