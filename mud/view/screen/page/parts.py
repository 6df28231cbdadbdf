"""The parts of a page outside its map, as JSON values. `static/parts.js` shows each, and has the same shapes.

| Part | Is |
|---|---|
| `panel` | The side panel's lines. |
| `bar` | A hint, a notice or the open mode's keys. |
| `card` | The description of what is being examined. |
| `menu` | The open menu. |
| `controls`, `abilities` | The buttons. |
| `keys` | Which keys the page takes from the browser, and which open its line for typing. |
| `peril` | Whether the hero is close to death. |
| `allows_visitors` | Whether the player lets visitors watch. |
| `completions` | The answer to a request to finish a line. |
"""

import re
from contextlib import suppress
from functools import lru_cache

from mud.view.display.cells import BOLD, Rgb, cell_colours, rgb
from mud.view.messages import capital
from mud.view.screen.drawing.contrast import legible
from mud.view.screen.drawing.text import TextLine
from mud.view.screen.drawing.theme import SLATE, TEXT, text_style
from mud.view.screen.keys.keymap import Keymap
from mud.view.screen.keys.names import BadKey, parse_key
from mud.view.screen.modes.menus import MenuMode, OutputPage, details_of
from mud.view.screen.page.controls import label_of
from mud.view.screen.panes.bottom_bar import KeyLabel
from mud.view.screen.panes.hints import Hint

Json = dict[str, object]

_PLAIN_BACKGROUND = cell_colours(text_style(TEXT))[1]
_KEYS_BY_LABEL = {"Esc": "escape"}


def _css(colour: Rgb) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


@lru_cache(maxsize=4096)
def styled(line: TextLine) -> list[tuple[str, str, str, bool]]:
    """Return each span's text, its colour, its background unless that is plain, and whether it is bold."""
    spans = []
    for text, style in line:
        ink, paper = cell_colours(style)
        if text:
            spans.append((text, _css(ink), "" if paper == _PLAIN_BACKGROUND else _css(paper), bool(style & BOLD)))
    return spans


def panel_line(line: TextLine) -> object:
    """Return a line of the side panel: its spans or, for a section's heading, only the title."""
    is_heading = len(line) == 2 and set(line[1][0]) == {"─"}
    return line[0][0].strip() if is_heading else styled(line)


def bar(line: TextLine) -> list[Json]:
    """Return a bottom bar as pieces of text, and a button for each key that it offers."""
    pieces: list[Json] = []
    spans = iter(line)
    for text, style in spans:
        if isinstance(text, KeyLabel):
            label, does = text.strip(), next(spans)[0].strip()
            with suppress(BadKey):  # The arrows are no one key, and need no button.
                key = _KEYS_BY_LABEL.get(label) or parse_key(label)
                pieces.append({"label": capital(does), "shown_key": label, "key": key})
        elif text.strip():
            pieces.append({"text": text.strip(), "ink": _css(cell_colours(style)[0])})
    return pieces


def hint_bar(hint: Hint, keymap: Keymap, touch: bool) -> list[Json]:
    """Return a hint, with a button for each action that it names. For touch that has the action's name on it."""
    pieces: list[Json] = []
    for index, part in enumerate(re.split(r"\{(\w+)\}", hint.text)):
        if index % 2 and (action := keymap.actions.get(part)):
            key = "" if touch else keymap.main_key(part)
            pieces.append({"label": "" if key else label_of(action), "shown_key": key, "action": part})
        elif part:
            pieces.append({"text": part, "is_hint": True})
    return pieces


def menu(mode: MenuMode, width: int, touch: bool) -> Json:
    """Return an open menu. Its `text` is prose, and its `picture` is lines that the menu has laid out itself."""
    shown = mode.menu
    is_prose = type(mode).text in (MenuMode.text, OutputPage.text)
    choices = [
        {
            "label": choice.label,
            "key": key,
            "note": choice.note,
            "glyph": choice.glyph,
            "ink": _css(legible(rgb(choice.colour) if choice.colour else TEXT, SLATE, "true")),
            "group": capital(choice.group),
            "is_refused": bool(choice.refusal),
            # A finger can't hover, so its first tap only shows what there is to know.
            "asks_twice": touch and bool(details_of(choice)),
        }
        for choice, key in zip(shown.choices, mode.keys, strict=True)
    ]
    return {
        "title": shown.title,
        "text": list(shown.text) if is_prose else [],
        "picture": [] if is_prose else list(map(styled, mode.text(min(width, mode.wanted_width())))),
        "choices": choices,
        "index": mode.index,
        "details": details_of(shown.choices[mode.index]) if shown.choices else [],
        "has_details": any(map(details_of, shown.choices)),
        "from_end": mode.from_end,
    }
