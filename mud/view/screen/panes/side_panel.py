"""The side panel. Danger comes first: the hero's health, blows about to land, and foes get their lines before the rest.

From the top down come the hero, the creatures in sight and what lies around. From the bottom up come the abilities
and, on a tall panel, the pack, gear and quests. So nothing that is read by its position moves when a foe appears.
"""

from collections.abc import Sequence

from mud.grid.geometry import Cell
from mud.view.knowledge.scene import Scene
from mud.view.screen.drawing.text import TextBox, TextLine, line_width
from mud.view.screen.drawing.theme import FAINT, Display, text_style
from mud.view.screen.panes.gauges import section_heading
from mud.view.screen.panes.panel_contents import PanelContents
from mud.view.screen.panes.portraits import Portrait
from mud.view.view import View

TALL = 30  # From this many lines, sections are spaced out, and there are more of them.
MIN_FOE_LINES = 8  # The abilities leave the panel before a crowd of foes is cut to fewer lines than this.
MAX_ALLY_LINES, TOWN_LINES = 4, 7  # What allies, and the people of a town, may take from the abilities' names.
MAX_TOOL_LINES = 4


def _more(count: int) -> TextLine:
    return ((f"  and {count} more", text_style(FAINT)),)


def _more_foes(foes: list[Portrait], width: int) -> TextLine:
    """Count the foes that have no line of their own, and show as many of their glyphs as fit."""
    count = (*_more(len(foes)), (" ", text_style(FAINT)))
    return *count, *(foe.glyph for foe in foes[: max(0, width - line_width(count))])


def _cut(lines: list[TextLine], room: int, total: int | None = None) -> list[TextLine]:
    """Fit a list of one-line entries into `room` lines. `total` counts the entries, if `lines` is only their start."""
    total = len(lines) if total is None else total
    if total <= room:
        return lines
    return [*lines[: room - 1], _more(total - room + 1)] if room >= 2 else []


def _cut_uncounted(lines: list[TextLine], room: int) -> list[TextLine]:
    """Fit lines into `room`, with no count of the rest: a quest takes several lines, and stats are not items."""
    if len(lines) <= room:
        return lines
    return [*lines[: room - 1], (("  and more", text_style(FAINT)),)] if room >= 2 else []


def _whole_entries(entries: list[list[TextLine]], room: int) -> list[TextLine]:
    """Return the lines of as many of the first entries as fit whole."""
    lines: list[TextLine] = []
    for entry in entries:
        if len(lines) + len(entry) > room:
            break
        lines += entry
    return lines


def _foe_lines(foes: list[Portrait], room: int, width: int) -> list[TextLine]:
    """List foes in `room` lines: each in full if all fit so, and otherwise as many as fit briefly."""
    if len(foes) <= room and len(full := [line for foe in foes for line in foe.full]) <= room:
        return full
    lines: list[TextLine] = []
    for shown, foe in enumerate(foes):
        room_for_count = 0 if shown == len(foes) - 1 else 1
        if len(lines) + len(foe.brief) + room_for_count > room:
            return [*lines, _more_foes(foes[shown:], width)]
        lines += foe.brief
    return lines


class SidePanel:
    """The column at the right of the map."""

    def __init__(self, box: TextBox, display: Display, ability_keys: tuple[str, ...]) -> None:
        self.box, self._display = box, display
        self._width, self._height = box.box.width, box.box.height
        self._gap: list[TextLine] = [()] if self._height >= TALL else []
        self._title_height = len(self._gap) + 1
        self._contents = PanelContents(self._width, display, ability_keys, self._height >= TALL)
        self._creatures: Sequence[tuple[Cell, Portrait]] = ()
        self._portraits: list[Portrait] = []
        self._lines: list[TextLine] = []

    def paint(self, view: View, scene: Scene, creatures: Sequence[tuple[Cell, Portrait]], events_seen: int) -> None:
        """Draw the panel. `events_seen` counts what the hero has witnessed: only an event changes who has a quest."""
        portraits = self._portraits if creatures is self._creatures else [portrait for _, portrait in creatures]
        if self._contents.refresh(view, scene, events_seen) or portraits != self._portraits:
            self._portraits, self._lines = portraits, self._lay_out(view, portraits)
        self._creatures = creatures
        self.box.show(self._lines)

    def _lay_out(self, view: View, portraits: list[Portrait]) -> list[TextLine]:
        contents = self._contents
        foes = [portrait for portrait in portraits if portrait.creature.hostile]
        friends = [portrait for portrait in portraits if not portrait.creature.hostile]
        named = self._section("Abilities", contents.named_abilities)
        brief = self._section("Abilities", contents.brief_abilities)
        top = self._hero_and_foes(foes, len(brief))
        bottom = self._fitting_abilities(view, named, brief, self._height - len(top), len(friends))

        room = self._height - len(top) - len(bottom) - self._title_height

        def fill(part: list[TextLine], title: str, lines: list[TextLine]) -> None:
            """Add a section to a part of the panel, and count the lines that a further one could have."""
            nonlocal room
            if lines:
                part += self._section(title, lines)
                room -= self._title_height + len(lines)

        tools: list[TextLine] = []
        extras: list[TextLine] = []
        if view.place.safe:  # A crowd of heroes must not hide who has work to give.
            fill(top, "Around you", self._things(view, room))
        if friends:
            fill(top, "Others" if foes else "In sight", self._friends(view, friends, room))
        if contents.tools and not view.place.safe:
            fill(tools, "Tools", _cut(contents.tools, min(room, MAX_TOOL_LINES)))
        if contents.cells_with_things and not view.place.safe:
            fill(top, "Around you", self._things(view, room))
        for title, lines in contents.overview:
            if lines and room > 0:
                fill(extras, title, _cut_uncounted(lines, room))
        if room > 0:
            fill(top, "Ground", _cut(contents.legend, room))
            fill(top, "What abilities do", _whole_entries(contents.ability_notes, room))
        return [*top, *[()] * (room + self._title_height), *extras, *tools, *bottom]

    def _hero_and_foes(self, foes: list[Portrait], abilities_height: int) -> list[TextLine]:
        """Return the panel's top. The lamp, the level and the purse give way to foes, and at last the abilities do."""
        contents = self._contents
        vitals, growth = self._gap + contents.vitals, [*contents.lamp, *contents.growth, contents.reserves]
        alerts = contents.statuses + contents.warnings
        if not foes:
            return vitals + growth + alerts
        room = self._height - len(vitals) - len(alerts) - self._title_height
        needed = sum(len(foe.brief) for foe in foes[:room])
        if room - abilities_height - len(growth) >= needed:
            vitals += growth
            room -= abilities_height + len(growth)
        elif room - abilities_height >= min(needed, MIN_FOE_LINES):
            room -= abilities_height
        return vitals + alerts + self._section("In sight", _foe_lines(foes, room, self._width))

    def _fitting_abilities(
        self, view: View, named: list[TextLine], brief: list[TextLine], room: int, friends: int
    ) -> list[TextLine]:
        """Choose the form of the abilities. A long list gives up its names before it hides people or allies."""
        others = TOWN_LINES if view.place.safe else min(friends, MAX_ALLY_LINES)
        is_long = len(named) - len(brief) > 2
        if len(named) + (self._title_height + others if others and is_long else 0) <= room:
            return named
        return brief if len(brief) <= room else []

    def _friends(self, view: View, friends: list[Portrait], room: int) -> list[TextLine]:
        shown = friends[: max(0, room)]
        if view.place.safe:
            return _cut([friend.name_only for friend in shown], room, len(friends))
        if len(friends) <= room and len(full := [line for friend in friends for line in friend.full]) <= room:
            return full
        return _cut([friend.brief[0] for friend in shown], room, len(friends))

    def _things(self, view: View, room: int) -> list[TextLine]:
        if room <= 0:
            return []
        lines, total = self._contents.things.lines(view, self._contents.cells_with_things, room)
        return _cut(lines, room, total)

    def _section(self, title: str, lines: list[TextLine]) -> list[TextLine]:
        return [*self._gap, section_heading(title, self._width, self._display), *lines] if lines else []
