"""Help, and the changing of keys. Both are made from the live key map."""

from itertools import zip_longest
from typing import TYPE_CHECKING

from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message
from mud.view.screen.drawing.text import TextLine, justify, line_width, shorten, wrap
from mud.view.screen.drawing.theme import BRIGHT, FAINT, LAMP, TEXT, WARNING, text_style
from mud.view.screen.keys.keymap import Keymap, is_bindable, key_label
from mud.view.screen.modes.menus import MenuMode
from mud.view.screen.modes.mode import Mode, key_hints
from mud.view.view import View

if TYPE_CHECKING:
    from mud.view.screen.screen import Screen

COLUMN = 25
_ROSE = (("northwest", "north", "northeast"), ("west", "wait", "east"), ("southwest", "south", "southeast"))
_BESIDE_ROSE = ("or the arrows", "or the numpad;", "Shift runs")
_LEGEND = "An underlined creature has not noticed you. A blow will land on each red !"
_COMMANDS = "Type help for the commands."
_POINTER = " Ctrl+P searches them. Click to travel."


class HelpPage(MenuMode):
    wide = True

    def __init__(self, screen: "Screen") -> None:
        super().__init__(screen, ShowMenu(lambda view: Menu("Help")))

    def wanted_width(self) -> int:
        return 3 * COLUMN + 1

    def text(self, width: int) -> list[TextLine]:
        keymap = self.screen.keymap
        topics: dict[str, list[TextLine]] = {"Moving": _rose(keymap)}
        for action in keymap.actions.values():
            if action.topic not in ("Steps", "Runs", "Abilities"):
                topics.setdefault(action.topic, []).append(_entry(keymap.main_key(action.name), action.help))
        topics["Fighting"].append(
            _entry(f"{keymap.main_key('ability_1')}-{keymap.main_key('ability_9')}", "Use an ability")
        )
        stacks: list[list[TextLine]] = [[] for _ in range(max(1, width // COLUMN))]
        for topic, entries in sorted(topics.items(), key=lambda topic: -len(topic[1])):
            stack = min(stacks, key=len)
            stack += [*[()] * bool(stack), ((topic, text_style(BRIGHT, bold=True)),), *entries]
        rows = [
            tuple(span for line in row for span in (*line, (" " * (COLUMN - line_width(line)), text_style(TEXT))))
            for row in zip_longest(*stacks, fillvalue=())
        ]
        notes = (_LEGEND, _COMMANDS + _POINTER * (not self.screen.frames_menus))
        return [*rows, (), *(((text, text_style(FAINT)),) for note in notes for text in wrap(note, width))]


def _entry(key: str, does: str) -> TextLine:
    return (f"{key:<6} ", text_style(LAMP)), (shorten(does, COLUMN - max(6, len(key)) - 1), text_style(TEXT))


def _rose(keymap: Keymap) -> list[TextLine]:
    def letter(name: str) -> str:
        return next((key for key in keymap.keys[name] if len(key) == 1), " ")

    return [
        ((" ".join(map(letter, row)) + "  ", text_style(LAMP)), (words, text_style(TEXT)))
        for row, words in zip(_ROSE, _BESIDE_ROSE, strict=True)
    ]


def keys_menu(screen: "Screen") -> Menu:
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
    """Gives an action one more key. One that is in use is taken only if it is pressed twice."""

    def __init__(self, screen: "Screen", name: str) -> None:
        super().__init__(screen)
        self.action = screen.keymap.actions[name]
        self._offered = self._objection = ""

    def on_key(self, key: str, view: View) -> None:
        keymap, name = self.screen.keymap, self.action.name
        keys = {"backspace": self.action.keys, "delete": ()}.get(key, (key, *keymap.keys[name]))
        if not is_bindable(key):
            self._objection = f"{key_label(key)} can't be bound. Press another."
            return
        changed = keymap.rebound(name, list(dict.fromkeys(keys)))
        robbed = [
            a.help
            for a in keymap.actions.values()
            if a is not self.action and changed.keys[a.name] != keymap.keys[a.name]
        ]
        if not changed.keys["keys"]:
            self._objection = "That would leave no key for this menu. Press another."
        elif robbed and key != self._offered:
            self._offered, self._objection = key, f'In use for "{robbed[0]}". Press {key_label(key)} again to take it.'
        else:
            self.screen.close(self)
            self.screen.set_keymap(changed)
            self.screen.refresh(view)

    def bottom_bar(self, view: View, width: int) -> TextLine:
        if self._objection:
            return justify(((f" {self._objection}", text_style(WARNING)),), key_hints(("Esc", "cancel")), width)
        keys = key_hints(("Backspace", "default"), ("Del", "none"), ("Esc", "cancel"))
        return justify(((f" Press a key: {self.action.help}", text_style(BRIGHT, bold=True)),), keys, width)
