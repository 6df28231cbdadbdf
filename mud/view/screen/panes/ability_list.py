"""The side panel's list of abilities: a named line for each, or just their keys when foes need the room."""

from collections.abc import Sequence

from mud.core.ticks import turns
from mud.view.messages import capital
from mud.view.screen.drawing.text import Span, TextLine, justify, line_width
from mud.view.screen.drawing.theme import FAINT, GOOD, LAMP, TEXT, WARNING, Display, text_style
from mud.view.seen import AbilitySlot, Meter
from mud.view.view import View

_BRIEF_COLUMN = 7  # Wide enough for "4 NOW!" and a space.


def readiness(slot: AbilitySlot, energy: Meter | None, display: Display, brief: bool) -> Span:
    """Say how ready an ability is. One that can't be used never looks ready, whatever charges it has."""
    ability = slot.ability
    if slot.wait:
        return f"{turns(slot.wait)}t", text_style(FAINT)
    if slot.refusal:
        if energy and energy.current < ability.cost and not brief:
            return f"needs {ability.cost}", text_style(FAINT)
        return "combo" if ability.combo and not slot.combo_ready and not brief else "-", text_style(FAINT)
    if slot.combo_ready:
        return "NOW!", text_style(WARNING, bold=True)
    if ability.charges > 1:
        pips = display.glyph("●", "*") * slot.charges + display.glyph("○", "-") * (ability.charges - slot.charges)
        return f"x{slot.charges}" if brief else pips, text_style(GOOD)
    return "ok" if brief else "ready", text_style(GOOD)


def named_lines(view: View, keys: Sequence[str], width: int, display: Display) -> list[TextLine]:
    lines = []
    for slot, key in zip(view.abilities, keys, strict=False):
        name = capital(slot.ability.name), text_style(FAINT if slot.refusal else TEXT)
        state = readiness(slot, view.energy, display, brief=False)
        lines.append(justify(((f"{key} ", text_style(LAMP)), name), (state,), width))
    return lines


def brief_lines(view: View, keys: Sequence[str], width: int, display: Display) -> list[TextLine]:
    """Return rows such as "1 ok   2 3t   3 -"."""
    lines: list[TextLine] = []
    for slot, key in zip(view.abilities, keys, strict=False):
        entry: TextLine = (f"{key} ", text_style(LAMP)), readiness(slot, view.energy, display, brief=True)
        entry += ((" " * max(1, _BRIEF_COLUMN - line_width(entry)), text_style(TEXT)),)
        if lines and line_width(lines[-1]) + line_width(entry) <= width:
            lines[-1] += entry
        else:
            lines.append(entry)
    return lines
