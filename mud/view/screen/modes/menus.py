"""Showing any Menu on the full screen, as a framed box that scrolls."""

from collections.abc import Iterable

from mud.view.display.canvas import Canvas
from mud.view.display.cells import REVERSE, rgb
from mud.view.display.columns import shorten, text_width, wrap
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message, capital
from mud.view.screen.drawing.contrast import legible
from mud.view.screen.drawing.text import Box, TextLine, draw_line, justify
from mud.view.screen.drawing.theme import BRIGHT, FAINT, LAMP, RULE, SLATE, TEXT, TONE_COLOURS, text_style
from mud.view.screen.modes.mode import Mode, ScreenContext
from mud.view.screen.panes.bottom_bar import key_hints
from mud.view.view import View

MIN_TEXT_WIDTH, PROSE_WIDTH, MAX_TEXT_WIDTH = 36, 64, 100
FRAME_WIDTH, FRAME_HEIGHT = 4, 2  # What the border and padding add to a menu's text.
MIN_LIST_LINES = 5
# Keys for choices that name none. No movement key is here: walking into someone opens a menu, and a key that was still
# held down would choose from it.
DIGITS, LETTERS = "123456789", "acdefgimopqrstvwxzACDEFGIMOPQRSTVWXZ"
SCROLL_KEYS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -10_000, "end": 10_000}

MenuRow = tuple[int | None, TextLine]  # A line, after the index of the choice that it belongs to, if any.


def _paragraphs(messages: Iterable[Message], width: int, indent: str = "") -> list[TextLine]:
    return [((text, text_style(TONE_COLOURS[m.tone])),) for m in messages for text in wrap(m.text, width, indent)]


def details_of(choice: Choice) -> list[Message]:
    return [*choice.detail, *([Message(choice.refusal, "warning")] if choice.refusal else [])]


def _abridged(details: list[Message], width: int, height: int) -> list[TextLine]:
    """Fit details into too few lines: leave out the flavour, run the rest together, and show where they are cut."""
    facts = " ".join(message.text for message in details if message.tone != "faint")
    lines = wrap(facts or " ".join(message.text for message in details), width)
    if len(lines) > height > 0:
        lines[height - 1 :] = [shorten(" ".join(lines[height - 1 :]), width)]
    return [((text, text_style(TEXT)),) for text in lines]


def _fitted_note(note: str, room: int, most: int) -> str:
    """Fit a note into the `room` beside its label, by dropping its first parts: "ability, from level 3, 0/2".

    If even its last part is too long, it takes up to `most` columns, and the label wraps.
    """
    parts = note.split(", ")
    endings = (", ".join(parts[start:]) for start in range(len(parts)))
    return next((ending for ending in endings if text_width(ending) <= room), shorten(note, max(room, most)))


class MenuMode(Mode):
    """An open menu. It is rebuilt whenever the game moves, and a choice is checked again when its turn comes."""

    wide = False  # Whether it may cover the side panel, when no harm can come meanwhile.

    def __init__(self, screen: ScreenContext, show: ShowMenu, from_end: bool = False) -> None:
        super().__init__(screen)
        self.show, self.menu, self.from_end = show, Menu(""), from_end
        self.index = 0  # Of the highlighted choice.
        self.keys: list[str] = []  # Of each choice.
        self.box = Box(0, 0, 0, 0)
        self.rows: list[int | None] = []  # The choice on each line, as last laid out.
        self.more = ""  # A note for the frame, when some lines are scrolled out of sight.
        self._top = SCROLL_KEYS["end"] if from_end else 0  # The first line shown.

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
        elif key in SCROLL_KEYS:
            self.move(SCROLL_KEYS[key])
        elif key in ("j", "k"):
            self.move(1 if key == "j" else -1)
        elif key == "enter" and self.menu.choices:
            self.choose(self.index, view)
        elif key == " " and self.more.startswith("more"):
            self.move(SCROLL_KEYS["pagedown"])
        elif key in ("enter", " ", "backspace"):
            self.screen.close(self)
        else:
            self.screen.reject_key(key)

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
        """Move the highlight, or scroll a page that has no choices. A single step wraps around."""
        if count := len(self.menu.choices):
            self.index = (self.index + lines) % count if abs(lines) == 1 else max(0, min(count - 1, self.index + lines))
        else:
            self._top = max(0, self._top + lines)

    def choose(self, index: int, view: View) -> None:
        self.index, choice = index, self.menu.choices[index]
        if choice.refusal:
            self.screen.log.add([Message(choice.refusal, "faint")])
        elif choice.action is not None:
            if choice.on_chosen:
                choice.on_chosen()
            if not choice.keeps_open and not isinstance(choice.action, ShowMenu):
                self.screen.close(*(mode for mode in self.screen.modes if isinstance(mode, MenuMode)))
            self.screen.act(lambda view: self._recheck(choice, view), view)

    def bottom_bar(self, view: View, width: int) -> TextLine:
        choices, keys = self.menu.choices, []
        if choices or self.more:
            keys.append((self.screen.display.glyph("↑↓", "Up/Down"), "move" if choices else "scroll"))
        if any(choice.action for choice in choices):
            keys.append(("Enter", "or its key chooses" if any(self.keys) else "chooses"))
        return key_hints(*keys, ("Esc", "closes"))

    def lay_out(self, room: Box) -> tuple[Box, list[TextLine]]:
        """Return the box of the menu's frame, and the lines within it, which start two columns in and one line down.

        From the top, those are the menu's text, its choices, and the details of the highlighted choice.
        """
        width, max_height = min(self.wanted_width(), room.width - FRAME_WIDTH), room.height - FRAME_HEIGHT
        text, listing = self.text(width), self._listing(width)
        if text and listing:
            text = [*text, ()]
        details = self._detail_lines(width, max_height, len(text), len(listing))
        body = self._scroll([*((None, line) for line in text), *listing], max_height - len(details))
        self.rows = [index for index, _ in body]
        lines = [line for _, line in body] + details
        box_width, box_height = width + FRAME_WIDTH, len(lines) + FRAME_HEIGHT
        x, y = room.x + (room.width - box_width) // 2, room.y + (room.height - box_height) // 2
        self.box = Box(x, y, box_width, box_height)
        return self.box, lines

    def _detail_lines(self, width: int, max_height: int, text_height: int, list_height: int) -> list[TextLine]:
        """Return a rule and the highlighted choice's details, padded so that the menu's size seldom changes."""
        details = [_paragraphs(details_of(choice), width) for choice in self.menu.choices]
        if not any(details):
            return []
        left_over = max_height - text_height - list_height
        usual = min(1 + max(map(len, details)), max(max_height // 3, left_over))
        # Long details take lines from the list, which always keeps a few.
        most = max_height - text_height - min(list_height, MIN_LIST_LINES)
        height = max(usual, min(1 + len(details[self.index]), most))
        rule: TextLine = ((self.screen.display.glyph("─", "-") * width, text_style(RULE)),)
        lines = details[self.index]
        if len(lines) >= height:
            lines = _abridged(details_of(self.menu.choices[self.index]), width, height - 1)
        return [rule, *lines, *[()] * height][:height]

    def paint(self, canvas: Canvas, room: Box) -> None:
        (x, y, width, _), lines = self.lay_out(room)
        across, down, top_left, top_right, bottom_left, bottom_right = list(
            self.screen.display.glyph("─│╭╮╰╯", "-|++++")
        )
        edge, title = text_style(LAMP), f" {shorten(self.menu.title, width - 6)} "
        more = f" {self.more} " if self.more else ""
        top = (top_left + across, edge), (title, text_style(BRIGHT, bold=True)), (across * width, edge)
        bottom = (bottom_left + across * (width - 3 - len(more)), edge), (more, text_style(FAINT)), (across, edge)
        framed = [(top, top_right), *((((f"{down} ", edge), *line), down) for line in lines), (bottom, bottom_right)]
        for row, (line, right_edge) in enumerate(framed, y):
            draw_line(canvas, x, row, line, width - 1, edge)
            canvas.write(x + width - 1, row, right_edge, edge)

    def _recheck(self, choice: Choice, view: View) -> object:
        """Return a choice's action if the menu still offers it, and otherwise a message that says why not."""
        menu = self.show.make(view)
        same = [now for now in (menu.choices if menu else ()) if now.label == choice.label]
        if not same:
            return [Message("That is no longer on offer.", "faint")]
        now = next((now for now in same if (now.key, now.action) == (choice.key, choice.action)), None)
        return [Message(now.refusal, "faint")] if now and now.refusal else choice.action

    def text(self, width: int) -> list[TextLine]:
        """Return the lines above the choices. A page with a layout of its own overrides this."""
        return _paragraphs(self.menu.text, width)

    def wanted_width(self) -> int:
        """Return the width that the menu would like within its frame."""
        menu = self.menu
        rows = [text_width(choice.label + choice.note) + 9 for choice in menu.choices]
        prose = [text_width(m.text) for m in (*menu.text, *(m for choice in menu.choices for m in choice.detail))]
        longest = max(prose, default=0)
        prose_width = longest if longest <= 80 else PROSE_WIDTH  # Text that must wrap anyway reads better narrow.
        return min(MAX_TEXT_WIDTH, max(MIN_TEXT_WIDTH, text_width(menu.title) + 4, prose_width, *rows))

    def _listing(self, width: int) -> list[MenuRow]:
        lines: list[MenuRow] = []
        group, glyphs = "", any(choice.glyph for choice in self.menu.choices)
        for index, choice in enumerate(self.menu.choices):
            if choice.group != group:
                group = choice.group
                lines.append((None, ((capital(group), text_style(FAINT, bold=True)),)))
            lines += [(index, line) for line in self._choice_lines(index, choice, width, glyphs)]
        return lines

    def _choice_lines(self, index: int, choice: Choice, width: int, glyphs: bool) -> list[TextLine]:
        display, highlighted = self.screen.display, index == self.index
        background = display.highlight if highlighted else SLATE
        colour = BRIGHT if highlighted else TEXT
        label = text_style(FAINT if choice.refusal else colour, background)
        if highlighted and not display.has_shades:
            label |= REVERSE
        pointer = display.glyph("▸", ">") if highlighted else " "
        start = [(f"{pointer}{self.keys[index] or ' '} ", text_style(LAMP, background, bold=True))]
        if glyphs:
            glyph = choice.glyph if display.unicode or choice.glyph.isascii() else "*"
            glyph_colour = legible(rgb(choice.colour) if choice.colour else TEXT, background, display.colours)
            start.append((f"{glyph or ' '} ", text_style(glyph_colour, background)))
        indent = 5 if glyphs else 3
        note = _fitted_note(choice.note, width - indent - text_width(choice.label) - 2, width // 2)
        first, *rest = wrap(choice.label, width - indent - text_width(note) - 2)
        lines = [
            justify(
                (*start, (first, label)), ((f"{note} ", text_style(TEXT if highlighted else FAINT, background)),), width
            )
        ]
        return lines + [justify(((" " * indent + text, label),), (), width) for text in rest]

    def _scroll(self, body: list[MenuRow], height: int) -> list[MenuRow]:
        """Return the rows that fit, scrolled so that the highlighted choice is among them."""
        if chosen := [row for row, (index, _) in enumerate(body) if index == self.index]:
            self._top = max(min(self._top, chosen[0] - 1 if self.index else 0), chosen[-1] - height + 1)
        self._top = top = max(0, min(self._top, len(body) - height))
        if top + height < len(body):
            self.more = "more below"
        else:
            self.more = "the rest is above" if top else ""
        return body[top : top + height]


class OutputPage(MenuMode):
    """The answer to a typed command, when it is too long for the log. Any key that does not scroll goes to the game."""

    def refresh(self, view: View) -> bool:
        shown = super().refresh(view)
        self.wide = any("  " in message.text for message in self.menu.text)  # Tables and pictures don't wrap well.
        return shown

    def text(self, width: int) -> list[TextLine]:
        # Wrapped lines are indented, as in the log, to show where each message starts.
        return _paragraphs(self.menu.text, width, "  ")

    def on_key(self, key: str, view: View) -> None:
        if self.more and (key in SCROLL_KEYS or key == " "):
            super().on_key(key, view)
        else:
            self.screen.close(self)
            self.screen.on_key(key, view)
