"""The side panel: the hero's health, statuses and abilities, then each creature in sight, then the things around.

A server draws it for every player on most ticks, so each part is kept until what it is made from has changed.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from mud.core.ticks import ACTION, turns
from mud.grid.geometry import Cell
from mud.rules.activities.caution import is_health_low
from mud.view.display.canvas import Rgb, rgb
from mud.view.knowledge import stamps
from mud.view.knowledge.character import progress
from mud.view.knowledge.town import quest_note
from mud.view.messages import capital
from mud.view.screen.drawing.text import TextBox, TextLine, justify, text_width
from mud.view.screen.drawing.theme import BAD, FAINT, GOOD, LAMP, TEXT, WARNING, Display, text_style
from mud.view.screen.panes.gauges import HEALTHY, flow_spans, gauge, name_line, section_heading, status_spans
from mud.view.screen.panes.portraits import Portrait
from mud.view.seen import AbilitySlot, KnownThing, Meter
from mud.view.view import View

T = TypeVar("T")

WOUNDED, DYING, GROWTH = (196, 146, 44), (208, 52, 44), (120, 96, 170)
THINGS_REFRESH = 20 * ACTION  # Ticks after which the list of things is rebuilt, even if none has come or gone.


def _ability_line(slot: AbilitySlot, key: str, energy: Meter | None, width: int, display: Display) -> TextLine:
    ability = slot.ability
    if slot.wait:
        state = (f"{turns(slot.wait)}t", text_style(FAINT))
    elif energy and energy.current < ability.cost:
        state = (f"needs {ability.cost}", text_style(FAINT))
    elif slot.combo_ready:
        state = ("NOW!", text_style(WARNING, bold=True))
    elif ability.combo:
        state = ("combo", text_style(FAINT))
    elif ability.charges > 1:
        spent = ability.charges - slot.charges
        state = (display.glyph("●", "*") * slot.charges + display.glyph("○", "-") * spent, text_style(ability.colour))
    else:
        state = ("-", text_style(FAINT)) if slot.refusal else ("ready", text_style(GOOD))
    name = (capital(ability.name), text_style(FAINT if slot.refusal else TEXT))
    return justify(((f"{key} ", text_style(LAMP)), name), (state,), width)


def _more(count: int) -> list[TextLine]:
    return [((f"  and {count} more", text_style(FAINT)),)] if count else []


def _creature_lines(portraits: list[Portrait], room: int, safe: bool) -> list[TextLine]:
    """List creatures in at most `room` lines: in full if they all fit, and otherwise a line each."""
    if not safe and len(portraits) <= room and len(full := [line for p in portraits for line in p.full]) <= room:
        return full
    shown = portraits if len(portraits) <= room else portraits[: room - 1]
    return [p.name_only if safe else p.brief for p in shown] + _more(len(portraits) - len(shown))


class SidePanel:
    """The column at the right of the map."""

    def __init__(self, box: TextBox, display: Display, keys: tuple[str, ...]) -> None:
        """`keys` are those of the ability bar."""
        self._box, self._width, self._display, self._keys = box, box.box.width, display, keys
        self._gap: list[TextLine] = [()] if box.box.height >= 30 else []
        self._cache: dict[object, tuple[object, list[Any]]] = {}

    def paint(self, view: View, creatures: Sequence[tuple[Cell, Portrait]], events_seen: int) -> None:
        """Draw the panel. `events_seen` counts what the hero has witnessed: only an event changes who has a quest."""
        part, height = self._part, self._box.box.height
        lines = [
            *self._gap,
            *part(SidePanel._heading, view, view.place, view.hero),
            *part(SidePanel._meters, view, view.health, stamps.energy_stamp(view)),
            *part(SidePanel._growth, view, stamps.growth_stamp(view)),
            *part(SidePanel._purse, view, view.vigour, view.gold),
            *part(SidePanel._statuses, view, stamps.statuses_stamp(view)),
            *part(SidePanel._abilities, view, stamps.abilities_stamp(view)),
        ]
        for blow in view.wind_ups:
            if blow.threatens and view.cell in blow.cells and not view.over:
                warning = ((f"{'HELD' if view.held else 'MOVE'}! {capital(blow.name)}", text_style(BAD, bold=True)),)
                lines.append(justify(warning, ((f"{turns(blow.ticks_left)}t", text_style(BAD)),), self._width))
        if creatures:
            lines += self._section("In sight")
            lines += _creature_lines(
                [portrait for _, portrait in creatures], max(1, height - len(lines)), view.place.safe
            )
        if height - len(lines) > len(self._gap) + 1:
            lately = view.now // THINGS_REFRESH, events_seen if view.place.safe else 0
            things = part(SidePanel._things, view, stamps.things_stamp(view), stamps.item_names_stamp(view), lately)
            if around := [line for cell, line in things if view.place.safe or cell in view.sight]:
                lines += self._section("Around you") + around
        self._box.show(lines)

    def _part(self, make: Callable[["SidePanel", View], list[T]], view: View, *stamp: object) -> list[T]:
        """Return `make(self, view)`, calling it afresh only when the stamp has changed."""
        cached = self._cache.get(make)
        if cached is None or cached[0] != stamp:
            cached = self._cache[make] = stamp, make(self, view)
        return cached[1]

    def _section(self, title: str) -> list[TextLine]:
        return [*self._gap, section_heading(title, self._width, self._display)]

    def _heading(self, view: View) -> list[TextLine]:
        place, kind = view.place, view.kind.name if text_width(view.name + view.kind.name) < self._width else ""
        depth = f"Depth {place.depth}" if place.depth else "Town"
        name = capital(place.name if text_width(place.name + depth) < self._width else place.name.removeprefix("the "))
        return [
            justify(((view.name, text_style(LAMP, bold=True)),), ((kind, text_style(FAINT)),), self._width),
            justify(((name, text_style(TEXT)),), ((depth, text_style(FAINT)),), self._width),
        ]

    def _meter(self, name: str, now: int, most: int, colour: Rgb) -> TextLine:
        return gauge(name, f"{now}/{most}", now / max(1, most), colour, self._width, self._display)

    def _meters(self, view: View) -> list[TextLine]:
        health, energy, low = view.health, view.energy, is_health_low(view.health)
        colour = DYING if low else WOUNDED if health.percent <= 60 else HEALTHY
        lines = [
            self._meter("LOW HEALTH" if low and health.current else "Health", health.current, health.maximum, colour)
        ]
        if energy:
            lines.append(self._meter(capital(energy.name), energy.current, energy.maximum, rgb(energy.colour)))
        return lines

    def _growth(self, view: View) -> list[TextLine]:
        grown = progress(view)
        bar = self._meter(f"Level {grown.level}", grown.experience.current, grown.experience.maximum, GROWTH)
        return [bar, ((f" Skill points: {grown.skill_points}", text_style(GOOD)),)] if grown.skill_points else [bar]

    def _purse(self, view: View) -> list[TextLine]:
        left, right = f" Vigour {view.vigour}", f"{view.gold} gold "
        return [justify(((left, text_style(FAINT)),), ((right, text_style(FAINT)),), self._width)]

    def _statuses(self, view: View) -> list[TextLine]:
        return flow_spans(status_spans(view.statuses), self._width, " ")[:4]

    def _abilities(self, view: View) -> list[TextLine]:
        slots = [
            _ability_line(slot, key, view.energy, self._width, self._display)
            for slot, key in zip(view.abilities, self._keys, strict=False)
        ]
        return self._section("Abilities") + slots if slots else []

    def _things(self, view: View) -> list[tuple[Cell, TextLine]]:
        """List the known items, then people, then whatever else can be used, each with its cell."""
        things = [thing for thing in view.things if thing.prompt or thing.section == "item"]
        things.sort(key=lambda thing: (thing.section != "item", thing.section != "person", thing.id))
        return [(thing.cell, _thing_line(view, thing, self._width, self._display)) for thing in things]


def _thing_line(view: View, thing: KnownThing, width: int, display: Display) -> TextLine:
    look = thing.look
    note = quest_note(view, thing.id) if thing.section == "person" else ""
    if note and text_width(look.name + note) + 3 > width:
        look, note = look._replace(name=look.name.partition(" the ")[0]), note.rpartition(" ")[2]
    return name_line(look, width, display, note)
