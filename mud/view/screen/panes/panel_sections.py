"""The lines of each of the side panel's sections. `side_panel.py` decides which of them there is room for."""

from functools import lru_cache
from itertools import chain

from mud.core.component import Entity
from mud.core.ticks import turns
from mud.grid.geometry import Cell
from mud.rules.activities.caution import is_health_low
from mud.rules.campaign import campaign, format_money, game_words
from mud.rules.lighting.shutter import WARNINGS as OIL_WARNINGS
from mud.rules.perception.light import Brightness
from mud.view.descriptions.character import describe_cost
from mud.view.display.cells import Rgb, rgb
from mud.view.display.columns import text_width, wrap
from mud.view.knowledge.character import progress
from mud.view.knowledge.items import KnownItem, carried_tools
from mud.view.knowledge.lamp import is_dark, light_on_hero, own_lamp
from mud.view.knowledge.overview import overview
from mud.view.knowledge.town import quest_note
from mud.view.messages import capital
from mud.view.screen.drawing.text import TextLine, justify
from mud.view.screen.drawing.theme import BAD, FAINT, GOOD, LAMP, TEXT, WARNING, Display, text_style
from mud.view.screen.panes.gauges import HEALTHY, flow_spans, gauge, name_line, panel_style, status_spans
from mud.view.seen import KnownThing
from mud.view.view import View

WOUNDED, DYING, GROWTH = (196, 146, 44), (208, 52, 44), (120, 96, 170)
SHUTTER_COLOURS = {"bright": (214, 176, 70), "dim": (140, 108, 52), "shut": (84, 84, 104)}
MAX_STATUS_LINES = 4
MAX_WARNINGS = 3


def heading(view: View, width: int, display: Display) -> list[TextLine]:
    place = view.place
    kind = view.kind.name if text_width(view.name + view.kind.name) < width else ""
    area = view.floor.area
    is_haven = area.section == "town" or (area.is_safe and area.id == campaign(view.catalog).start)
    haven = capital(game_words(view.catalog).haven) if is_haven else ""
    depth = f"Depth {place.depth}" if place.depth else haven
    name = capital(place.name if text_width(place.name + depth) < width else place.name.removeprefix("the "))
    return [
        justify(((view.name, text_style(LAMP, bold=True)),), ((kind, text_style(FAINT)),), width),
        justify(((name, text_style(TEXT)),), ((depth, text_style(FAINT)),), width),
    ]


def _meter(name: str, current: int, maximum: int, colour: Rgb, width: int, display: Display) -> TextLine:
    return gauge(name, f"{current}/{maximum}", current / max(1, maximum), colour, width, display)


def meters(view: View, width: int, display: Display) -> list[TextLine]:
    health, energy = view.health, view.energy
    if is_health_low(health):
        label, colour = "LOW HEALTH" if health.current else "Health", DYING
    else:
        label, colour = "Health", WOUNDED if health.percent <= 60 else HEALTHY
    lines = [_meter(label, health.current, health.maximum, colour, width, display)]
    if energy:
        lines.append(_meter(capital(energy.name), energy.current, energy.maximum, rgb(energy.colour), width, display))
    return lines


def lamp_meter(view: View, width: int, display: Display) -> list[TextLine]:
    """Return the lamp's bar. It warns a hero who is better lit than its own shutter would have it."""
    if not (lamp := own_lamp(view) if is_dark(view) else None):
        return []
    level = light_on_hero(view)
    is_exposed = level > {"bright": Brightness.BRIGHT, "dim": Brightness.DIM}.get(lamp.state, Brightness.DARK)
    label = f"{capital(lamp.state)}, LIT" if is_exposed else f"{capital(lamp.name)} {lamp.state}"
    colour = DYING if lamp.percent <= min(OIL_WARNINGS) else SHUTTER_COLOURS[lamp.shutter]
    return [gauge(label, f"{lamp.percent}%", lamp.percent / 100, colour, width, display)]


def growth(view: View, width: int, display: Display) -> list[TextLine]:
    """Return the level's bar, and any skill points and improvements to spend."""
    now = progress(view)
    lines = [_meter(f"Level {now.level}", now.experience.current, now.experience.maximum, GROWTH, width, display)]
    if now.skill_points:
        lines.append(((f" Skill points: {now.skill_points}", text_style(GOOD)),))
    if now.improvements:
        lines.append(((f" Improvements: {now.improvements}", text_style(GOOD)),))
    return lines


def reserves(view: View, width: int) -> TextLine:
    """Return the line with the hero's vigour and gold."""
    faint = text_style(FAINT)
    vigour, gold = f" Vigour {view.vigour}", f"{format_money(view.catalog, view.gold)} "
    if len(vigour + gold) >= width:
        gold = f"${view.gold} "
    return justify(((vigour, faint),), ((gold, faint),), width)


def statuses(view: View, width: int, display: Display) -> list[TextLine]:
    """Return the hero's statuses, with the harmful ones first in case there is no room for all."""
    harmful_first = tuple(sorted(view.statuses, key=lambda seen: not seen.status.harmful))
    return flow_spans(status_spans(harmful_first, display), width, " ")[:MAX_STATUS_LINES]


def blow_advice(view: View) -> str:
    """Return the word for a hero who stands where a blow will land, and nothing for any other."""
    if view.cell not in view.marked_cells or view.over:
        return ""
    if view.can_duck:
        return "WAIT!" if view.is_ducking else "DUCK!"
    return "HELD!" if view.held else "MOVE!"


def warnings(view: View, width: int) -> list[TextLine]:
    """Return a line for each blow that is about to land on the hero, the soonest first."""
    if not (view.wind_ups and (advice := blow_advice(view))):
        return []
    blows = sorted((b for b in view.wind_ups if b.threatens and view.cell in b.cells), key=lambda b: b.ticks_left)
    return [
        justify(
            ((f"{advice} {capital(blow.name)}", text_style(BAD, bold=True)),),
            ((f"{turns(blow.ticks_left)}t", text_style(BAD)),),
            width,
        )
        for blow in blows[:MAX_WARNINGS]
    ]


class ThingList:
    """The known items, then people, then whatever else can be used. A line is made only when it is first shown."""

    def __init__(self, view: View, width: int, display: Display) -> None:
        self._width, self._display = width, display
        self._lines: dict[Entity, TextLine] = {}
        self._by_cell: dict[Cell, list[KnownThing]] = {}
        listed = (thing for thing in view.things if thing.prompt or thing.section == "item")
        for thing in sorted(listed, key=lambda thing: (thing.section != "item", thing.section != "person", thing.id)):
            self._by_cell.setdefault(thing.cell, []).append(thing)

    def cells_in_sight(self, view: View) -> list[Cell]:
        """List the cells in sight that have things to list. All of a town counts."""
        return list(self._by_cell) if view.place.safe else view.sight.visible_cells(self._by_cell)

    def lines(self, view: View, cells: list[Cell], most: int) -> tuple[list[TextLine], int]:
        """Return lines for the first `most` things in these cells, and how many there are in all."""
        things = list(chain.from_iterable(map(self._by_cell.__getitem__, cells)))
        for thing in things[:most]:
            if thing.id not in self._lines:
                self._lines[thing.id] = _thing_line(view, thing, self._width, self._display)
        return [self._lines[thing.id] for thing in things[:most]], len(things)


def _thing_line(view: View, thing: KnownThing, width: int, display: Display) -> TextLine:
    look = thing.look
    note = quest_note(view, thing.id) if thing.section == "person" else ""
    if note and text_width(look.name + note) + 3 > width:
        look, note = look._replace(name=look.name.partition(" the ")[0]), note.rpartition(" ")[2]
    return name_line(look, width, display, note)


def tiles_in_sight(view: View) -> set[int]:
    """Return the numbers in `view.memory` of the sorts of ground in sight."""
    return set(view.memory[view.sight.window][view.sight.mask].tobytes())


def ground_legend(view: View, width: int, display: Display) -> list[TextLine]:
    """Name each sort of ground in sight, hazards first. Plain floors and walls need no explaining."""
    seen = sorted(tiles_in_sight(view))
    tiles = {tile.name: tile for index in seen if index and (tile := view.palette[index - 1]).glyph not in ".#"}
    return [
        _legend_line(
            tile.name, display.glyph(tile.symbol or tile.glyph, tile.glyph), tile.colour, tile.hazard, width, display
        )
        for tile in sorted(tiles.values(), key=lambda tile: not tile.hazard)
    ]


@lru_cache(maxsize=512)
def _legend_line(name: str, glyph: str, colour: str, hazard: str, width: int, display: Display) -> TextLine:
    return justify(
        ((f"{glyph} ", panel_style(colour, display)), (capital(name), text_style(TEXT))),
        (("danger" if hazard else "", text_style(WARNING)),),
        width,
    )


def ability_notes(view: View, width: int, display: Display) -> list[list[TextLine]]:
    """Return the lines that say what each ability does."""
    notes = []
    for slot in view.abilities:
        ability = slot.ability
        facts = ability.description, *ability.facts(view.catalog), describe_cost(view, ability)
        notes.append(_note_lines(f"{capital(ability.name)}: {' '.join(filter(None, facts))}", width))
    return notes


@lru_cache(maxsize=512)
def _note_lines(text: str, width: int) -> list[TextLine]:
    return [((line, text_style(FAINT)),) for line in wrap(text, width, "  ")]


def overview_sections(view: View, width: int, display: Display) -> list[tuple[str, list[TextLine]]]:
    """Return the titles and lines of the sections that a tall panel adds: quests, gear and the pack."""
    summary = overview(view)
    items = summary.inventory.items
    quests: list[TextLine] = [
        ((text, text_style(GOOD if is_finished else TEXT)),)
        for task, is_finished in summary.tasks
        for text in wrap(task, width, "  ")
    ]
    stats = flow_spans([(f"{capital(name)} {value}", text_style(FAINT)) for name, value in summary.stats], width)
    return [
        ("Quests", quests),
        ("Gear", [*(_item_line(item, width, display) for item in items if item.worn), *stats]),
        ("Pack", [_item_line(item, width, display) for item in items if not item.worn]),
    ]


def tools(view: View, width: int, display: Display) -> list[TextLine]:
    """Return a line for each tool in the pack, with its charges."""
    return [
        name_line(item.look, width, display, f"{charges.left}/{charges.most}", GOOD if charges.left else FAINT)
        for item in carried_tools(view)
        if (charges := item.charges)
    ]


def _item_line(item: KnownItem, width: int, display: Display) -> TextLine:
    return name_line(item.look, width, display, item.letter, FAINT)
