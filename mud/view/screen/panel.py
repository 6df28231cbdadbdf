"""The side panel: the hero's health, statuses and abilities, and then each creature in sight."""

from functools import lru_cache

from mud.core.component import Entity
from mud.core.ticks import ACTION, turns
from mud.grid.geometry import Cell
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.energy import Energy
from mud.rules.activities.caution import is_low
from mud.rules.growth.experience import Experience
from mud.rules.growth.recovery import Recovery
from mud.rules.growth.skills import Skills
from mud.rules.health import Health
from mud.rules.items.lore import Lore
from mud.rules.items.stacks import Purse, gold
from mud.rules.sight import Look
from mud.rules.statuses import afflictions
from mud.view.canvas import Rgb, rgb
from mud.view.character import progress
from mud.view.prose import capital
from mud.view.screen.text import Line, Page, Span, columns, head, length, shorten, spread
from mud.view.screen.theme import BAD, BRIGHT, FAINT, GOOD, LAMP, RULE, SLATE, TEXT, WARNING, Display, ink, mix
from mud.view.view import Ailment, Creature, Slot, View

HALE, WOUNDED, DYING = (70, 150, 84), (196, 146, 44), (208, 52, 44)
FOE: Rgb = (170, 56, 50)
NOTED_FOR = 10 * ACTION  # Ticks that the list of things is kept, if no thing comes or goes.


@lru_cache(maxsize=2048)
def gauge(label: str, figure: str, share: float, colour: Rgb, width: int, display: Display) -> Line:
    """A bar with its words written on it, or beside it where there are no shades."""
    if not display.shades:
        size = min(10, width // 4)
        full = -int(-share * size // 1)
        bar = f" {display.glyph('█', '=') * full}{display.glyph('░', '-') * (size - full)}"
        return spread(((label, ink(TEXT)),), ((figure, ink(TEXT)), (bar, ink(colour))), width)
    text = "".join(text for text, _ in spread(((f" {label}", 0),), ((f"{figure} ", 0),), width))
    filled = head(text, -int(-share * width // 1))
    return (filled, ink(BRIGHT, mix(colour, SLATE, 0.3))), (text[len(filled) :], ink(TEXT, mix(colour, SLATE, 0.82)))


@lru_cache(maxsize=64)
def _heading(title: str, width: int, display: Display) -> Line:
    return (f"{title} ", ink(FAINT)), (display.glyph("─", "-") * (width - len(title) - 1), ink(RULE))


def _flow(words: list[Span], width: int, indent: str = "") -> list[Line]:
    lines: list[Line] = []
    for text, look in words:
        if lines and length(lines[-1]) + columns(text) + 2 <= width:
            lines[-1] += ((f"  {text}", look),)
        else:
            lines.append(((indent + text, look),))
    return lines


def _ailments(ailments: tuple[Ailment, ...]) -> list[Span]:
    return [
        (f"{a.status.name}{f' x{a.stacks}' * (a.stacks > 1)} {turns(a.ticks_left)}t", ink(a.status.colour))
        for a in ailments
    ]


def _condition(view: View) -> object:
    """All that the hero's own part of the panel is made from. Time counts only while something is running out."""
    zone, hero, now = view.zone, view.hero, view.now
    caster, statuses, energy = zone.need(hero, Caster), afflictions(zone, hero), zone.get(hero, Energy)
    moments = [caster.global_until or 0, *(mark.at for mark in caster.refilled), *(each.until for each in statuses)]
    parts = [zone.get(hero, part) for part in (Health, Experience, Skills, Recovery, Purse)]
    abilities = (zone.catalog.get(Ability, known.ability) for known in caster.known if caster.recent)
    timed = max(moments) > now or any(caster.combo_ready(ability, now) for ability in abilities)
    return view.place, caster, statuses, energy and (energy.at(now), energy.maximum), parts, timed and now


def _vitals(view: View, width: int, display: Display) -> list[Line]:
    health, energy, grown, place = view.health, view.energy, progress(view), view.place
    low = is_low(health)
    colour = DYING if low else WOUNDED if health.percent <= 60 else HALE
    meters = [("LOW HEALTH" if low else "Health", health.current, health.maximum, colour)]
    if energy:
        meters.append((capital(energy.name), energy.current, energy.maximum, rgb(energy.colour)))
    meters.append((f"Level {grown.level}", grown.experience.current, grown.experience.maximum, (120, 96, 170)))
    depth = f"Depth {place.depth}" if place.depth else "Town"
    return [
        spread(
            ((view.name, ink(LAMP, bold=True)),),
            ((view.kind.name * (columns(view.name + view.kind.name) < width), ink(FAINT)),),
            width,
        ),
        spread(((capital(place.name), ink(TEXT)),), ((depth, ink(FAINT)),), width),
        *(gauge(name, f"{now}/{most}", now / max(1, most), hue, width, display) for name, now, most, hue in meters),
        spread(
            ((f" Vigour {grown.vigour}", ink(FAINT)),), ((f"{gold(view.zone, view.hero)} gold ", ink(FAINT)),), width
        ),
        *[((f" Skill points: {grown.skill_points}", ink(GOOD)),)] * bool(grown.skill_points),
    ]


def _slot(slot: Slot, key: str, width: int, display: Display) -> Line:
    ability = slot.ability
    if slot.wait:
        state = (f"{turns(slot.wait)}t", ink(FAINT))
    elif slot.on_offer:
        state = ("NOW!", ink(WARNING, bold=True))
    elif ability.combo:
        state = ("combo", ink(FAINT))
    elif ability.charges > 1:
        spent = ability.charges - slot.charges
        state = (display.glyph("●", "*") * slot.charges + display.glyph("○", "-") * spent, ink(ability.colour))
    else:
        state = ("-", ink(FAINT)) if slot.refusal else ("ready", ink(GOOD))
    name = (capital(ability.name), ink(FAINT if slot.refusal else TEXT))
    return spread(((f"{key} ", ink(LAMP)), name), (state,), width)


def _creature(creature: Creature, width: int, display: Display, roomy: bool) -> list[Line]:
    look, health = creature.look, creature.health
    glyph = (f"{display.glyph(look.symbol, look.glyph)} ", ink(look.colour, bold=True))
    doing = creature.doing if creature.hostile or creature.is_hero else f"ally, {creature.doing}".rstrip(", ")
    share, colour = health.current / health.maximum if health else 1, FOE if creature.hostile else HALE
    figure = f"{health.current}/{health.maximum}" if health else ""
    if not roomy:
        return [(glyph, *gauge(look.name, doing or figure, share, colour, width - 2, display))]
    badge = f"{creature.badge} " if creature.badge and (display.unicode or creature.badge.isascii()) else ""
    urgent = creature.hostile and not creature.unaware
    notes = [(shorten(badge + doing, width - 2), ink(WARNING if urgent else FAINT))] * bool(doing)
    return [
        (glyph, *gauge(capital(look.name), figure, share, colour, width - 2, display)),
        *_flow(notes + _ailments(creature.statuses), width, "  "),
    ]


def _named(look: Look, width: int, display: Display) -> Line:
    glyph = f"{display.glyph(look.symbol, look.glyph)} "
    return (glyph, ink(look.colour)), (shorten(capital(look.name), width - 2), ink(TEXT))


def _more(count: int) -> list[Line]:
    return [((f"  and {count} more", ink(FAINT)),)] * bool(count)


def _in_sight(view: View, width: int, room: int, display: Display) -> list[Line]:
    """Two lines each while there is room, and otherwise one."""
    total = len(view.others)
    creatures = view.foremost(total if total <= room else room - 1)
    if 2 * total <= room + 1:
        lines = [line for creature in creatures for line in _creature(creature, width, display, True)]
        if len(lines) <= room:
            return lines
    lines = [line for creature in creatures for line in _creature(creature, width, display, False)]
    return lines + _more(total - len(creatures))


class Panel:
    def __init__(self, page: Page, display: Display, keys: tuple[str, ...]) -> None:
        """`keys` are those of the ability bar."""
        self._page, self._display, self._keys = page, display, keys
        self._gap: list[Line] = [()] * (page.box.height >= 30)
        self._own: list[Line] = []
        self._own_key: object = None
        self._noted: tuple[object, list[tuple[Cell, Line]]] = None, []
        self._names: tuple[list[Entity], list[Line]] = [], []

    def paint(self, view: View) -> None:
        _, _, width, height = self._page.box
        if (key := _condition(view)) != self._own_key:
            self._own_key, self._own = key, self._hero(view, width)
        lines = self._own.copy()
        for blow in view.blows:
            if blow.threatens and view.cell in blow.cells:
                warning = ((f"MOVE! {capital(blow.name)}", ink(BAD, bold=True)),)
                lines.append(spread(warning, ((f"{turns(blow.ticks_left)}t", ink(BAD)),), width))
        if view.others:
            lines += [*self._gap, _heading("In sight", width, self._display)]
            room = max(1, height - len(lines))
            lines += (
                self._company(view, width, room) if view.place.safe else _in_sight(view, width, room, self._display)
            )
        if (room := height - len(lines) - len(self._gap) - 1) > 0 and (things := self._things(view, width)):
            lines += [*self._gap, _heading("Around you", width, self._display), *things[:room]]
        self._page.show(lines)

    def _things(self, view: View, width: int) -> list[Line]:
        """The items, the people and the things to use that are in sight; in the town, all of them."""
        key = view.recollection[1], view.zone.get(view.hero, Lore), view.now // NOTED_FOR
        if self._noted[0] != key:
            things = sorted(
                (t for t in view.things if t.prompt or t.section == "item"), key=lambda t: (t.section != "item", t.id)
            )
            self._noted = key, [(thing.cell, _named(thing.look, width, self._display)) for thing in things]
        return [line for cell, line in self._noted[1] if view.place.safe or cell in view.sight]

    def _company(self, view: View, width: int, room: int) -> list[Line]:
        """In the town names are enough, and they keep their order, so that a crowd is cheap to show."""
        shown = view.others if len(view.others) <= room else view.others[: room - 1]
        if shown != self._names[0]:
            self._names = shown, [_named(view.look(entity), width, self._display) for entity in shown]
        return self._names[1] + _more(len(view.others) - len(shown))

    def _hero(self, view: View, width: int) -> list[Line]:
        display = self._display
        lines = [*self._gap, *_vitals(view, width, display), *_flow(_ailments(view.me.statuses), width, " ")[:3]]
        if slots := view.abilities:
            lines += [*self._gap, _heading("Abilities", width, display)]
            lines += [_slot(slot, key, width, display) for slot, key in zip(slots, self._keys, strict=False)]
        return lines
