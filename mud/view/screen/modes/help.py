"""The help page and the menu for changing keys. Both are made from the player's current key map."""

from itertools import zip_longest

from mud.view.display.columns import shorten, wrap
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message
from mud.view.screen.drawing.text import TextLine, line_width
from mud.view.screen.drawing.theme import BRIGHT, FAINT, LAMP, TEXT, WARNING, text_style
from mud.view.screen.keys.keymap import Keymap
from mud.view.screen.keys.names import is_bindable, key_label
from mud.view.screen.modes.menus import MenuMode
from mud.view.screen.modes.mode import Mode, ScreenContext
from mud.view.screen.panes.bottom_bar import text_and_keys
from mud.view.screen.panes.tints import MARK_GLYPH
from mud.view.view import View

COLUMN_WIDTH = 25
_COMPASS = (("northwest", "north", "northeast"), ("west", "wait", "east"), ("southwest", "south", "southeast"))
_BESIDE_COMPASS = ("or the arrows", "or the numpad;", "Shift runs")
_LEGEND = "An underlined creature has not noticed you. A blow will land on each red {}"
_COMMANDS = "Type help for the commands."
_TEXTUAL_ONLY = " Ctrl+P searches them. Click to travel."


class HelpPage(MenuMode):
    """Every key, by topic, in as many columns as fit."""

    wide = True

    def __init__(self, screen: ScreenContext) -> None:
        super().__init__(screen, ShowMenu(lambda view: Menu("Help")))

    def wanted_width(self) -> int:
        return 3 * COLUMN_WIDTH + 1

    def text(self, width: int) -> list[TextLine]:
        keymap = self.screen.keymap
        topics: dict[str, list[TextLine]] = {"Moving": _compass(keymap)}
        for action in keymap.actions.values():
            if action.topic not in ("Steps", "Runs", "Abilities"):
                topics.setdefault(action.topic, []).append(_entry(keymap.main_key(action.name), action.help))
        topics["Fighting"].append(
            _entry(f"{keymap.main_key('ability_1')}-{keymap.main_key('ability_9')}", "Use an ability")
        )
        columns: list[list[TextLine]] = [[] for _ in range(max(1, width // COLUMN_WIDTH))]
        for topic, entries in sorted(topics.items(), key=lambda topic: -len(topic[1])):
            column = min(columns, key=len)
            if column:
                column.append(())
            column += [((topic, text_style(BRIGHT, bold=True)),), *entries]
        rows = [_side_by_side(row) for row in zip_longest(*columns, fillvalue=())]
        legend = _LEGEND.format(self.screen.display.glyph(*MARK_GLYPH))
        notes = (legend, _COMMANDS if self.screen.frames_menus else _COMMANDS + _TEXTUAL_ONLY)
        return [*rows, (), *(((text, text_style(FAINT)),) for note in notes for text in wrap(note, width))]


def _side_by_side(lines: tuple[TextLine, ...]) -> TextLine:
    row: TextLine = ()
    for line in lines:
        row += *line, (" " * (COLUMN_WIDTH - line_width(line)), text_style(TEXT))
    return row


def _entry(key: str, does: str) -> TextLine:
    return (f"{key:<6} ", text_style(LAMP)), (shorten(does, COLUMN_WIDTH - max(6, len(key)) - 2), text_style(TEXT))


def _compass(keymap: Keymap) -> list[TextLine]:
    """Lay out the letters that move the hero, as a compass."""

    def letter(name: str) -> str:
        return next((key for key in keymap.keys[name] if len(key) == 1), " ")

    return [
        ((" ".join(map(letter, row)) + "  ", text_style(LAMP)), (words, text_style(TEXT)))
        for row, words in zip(_COMPASS, _BESIDE_COMPASS, strict=True)
    ]


def keys_menu(screen: ScreenContext) -> Menu:
    keymap = screen.keymap
    choices = [
        Choice(
            action.help,
            RebindPrompt(screen, action.name),
            note=" ".join(map(key_label, keymap.keys[action.name])) or "none",
            detail=(Message(f'In a file of keys, this is "{action.name}".', "faint"),),
            group=action.topic,
            keeps_open=True,
        )
        for action in keymap.actions.values()
    ]
    return Menu("Keys", tuple(choices))


class RebindPrompt(Mode):
    """A prompt for one more key for an action. A key that is in use is taken only if it is pressed twice."""

    def __init__(self, screen: ScreenContext, name: str) -> None:
        super().__init__(screen)
        self.action = screen.keymap.actions[name]
        self._contested_key = self._warning = ""

    def on_key(self, key: str, view: View) -> None:
        keymap, name = self.screen.keymap, self.action.name
        keys = {"backspace": self.action.keys, "delete": ()}.get(key, (key, *keymap.keys[name]))
        if not is_bindable(key):
            self._warning = f"{key_label(key)} can't be bound. Press another."
            return
        changed = keymap.rebound(name, list(dict.fromkeys(keys)))
        losers = [
            a.help
            for a in keymap.actions.values()
            if a is not self.action and changed.keys[a.name] != keymap.keys[a.name]
        ]
        if not changed.keys["keys"]:
            self._warning = "That would leave no key for this menu. Press another."
        elif losers and key != self._contested_key:
            self._contested_key, self._warning = (
                key,
                f'In use for "{losers[0]}". Press {key_label(key)} again to take it.',
            )
        else:
            self.screen.close(self)
            self.screen.set_keymap(changed)
            self.screen.refresh(view)

    def bottom_bar(self, view: View, width: int) -> TextLine:
        if self._warning:
            return text_and_keys(((f" {self._warning}", text_style(WARNING)),), (("Esc", "cancel"),), width)
        keys = (("Backspace", "default"), ("Del", "none"), ("Esc", "cancel"))
        return text_and_keys(((f" Press a key: {self.action.help}", text_style(BRIGHT, bold=True)),), keys, width)
