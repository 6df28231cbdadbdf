"""The side panel: the hero's health, statuses and abilities, then each creature in sight, then the things around.

A server draws it for every player on most ticks, so each part is kept until what it is made from has changed.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from mud.core.ticks import ACTION, turns
from mud.grid.geometry import Cell
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.energy import Energy
from mud.rules.activities.caution import is_low
from mud.rules.growth.experience import Experience
from mud.rules.growth.recovery import vigour
from mud.rules.growth.skills import Skills
from mud.rules.items.lore import Lore
from mud.rules.items.stacks import gold
from mud.rules.statuses import afflictions
from mud.view.canvas import Rgb, rgb
from mud.view.character import progress
from mud.view.prose import capital
from mud.view.screen.gauges import HALE, ailments, flow, gauge, heading, named
from mud.view.screen.portraits import Portrait
from mud.view.screen.text import Line, Page, columns, spread
from mud.view.screen.theme import BAD, FAINT, GOOD, LAMP, TEXT, WARNING, Display, ink
from mud.view.town import business
from mud.view.view import Meter, Slot, Thing, View

T = TypeVar("T")

WOUNDED, DYING, GROWTH = (196, 146, 44), (208, 52, 44), (120, 96, 170)
NOTED_FOR = 20 * ACTION  # Ticks that the list of things is kept, if none comes or goes.


def _slot(slot: Slot, key: str, energy: Meter | None, width: int, display: Display) -> Line:
    ability = slot.ability
    if slot.wait:
        state = (f"{turns(slot.wait)}t", ink(FAINT))
    elif energy and energy.current < ability.cost:
        state = (f"needs {ability.cost}", ink(FAINT))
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


def _more(count: int) -> list[Line]:
    return [((f"  and {count} more", ink(FAINT)),)] * bool(count)


def _creatures(portraits: list[Portrait], room: int, safe: bool) -> list[Line]:
    """In full while there is room, and otherwise a line each."""
    if not safe and len(portraits) <= room and len(full := [line for p in portraits for line in p.full]) <= room:
        return full
    shown = portraits if len(portraits) <= room else portraits[: room - 1]
    return [p.name if safe else p.brief for p in shown] + _more(len(portraits) - len(shown))


class Panel:
    def __init__(self, page: Page, display: Display, keys: tuple[str, ...]) -> None:
        """`keys` are those of the ability bar."""
        self._page, self._width, self._display, self._keys = page, page.box.width, display, keys
        self._gap: list[Line] = [()] * (page.box.height >= 30)
        self._kept: dict[object, tuple[object, list[Any]]] = {}

    def paint(self, view: View, creatures: Sequence[tuple[Cell, Portrait]], deeds: int) -> None:
        """`deeds` counts what the hero has witnessed: it takes a deed to change who has work to give."""
        zone, hero, now = view.zone, view.hero, view.now
        part, height = self._part, self._page.box.height
        statuses, caster, pool = afflictions(zone, hero), zone.need(hero, Caster), zone.get(hero, Energy)
        energy = pool and (pool.at(now), pool.maximum)
        lines = [
            *self._gap,
            *part(Panel._heading, view, view.place, hero),
            *part(Panel._meters, view, view.health, energy),
            *part(Panel._growth, view, zone.get(hero, Experience), zone.get(hero, Skills)),
            *part(Panel._purse, view, vigour(zone, hero), gold(zone, hero)),
            *part(Panel._statuses, view, statuses, statuses and [turns(each.until - now) for each in statuses]),
            *part(Panel._abilities, view, caster, energy, statuses, view.place.safe, _countdown(view, caster)),
        ]
        for blow in view.blows:
            if blow.threatens and view.cell in blow.cells and not view.over:
                warning = ((f"{'HELD' if view.held else 'MOVE'}! {capital(blow.name)}", ink(BAD, bold=True)),)
                lines.append(spread(warning, ((f"{turns(blow.ticks_left)}t", ink(BAD)),), self._width))
        if creatures:
            lines += self._section("In sight")
            lines += _creatures([portrait for _, portrait in creatures], max(1, height - len(lines)), view.place.safe)
        if height - len(lines) > len(self._gap) + 1:
            lately = now // NOTED_FOR, view.place.safe and deeds
            things = part(Panel._things, view, view.recollection[1], zone.get(hero, Lore), lately)
            if around := [line for cell, line in things if view.place.safe or cell in view.sight]:
                lines += self._section("Around you") + around
        self._page.show(lines)

    def _part(self, make: Callable[["Panel", View], list[T]], view: View, *made_from: object) -> list[T]:
        kept = self._kept.get(make)
        if kept is None or kept[0] != made_from:
            kept = self._kept[make] = made_from, make(self, view)
        return kept[1]

    def _section(self, title: str) -> list[Line]:
        return [*self._gap, heading(title, self._width, self._display)]

    def _heading(self, view: View) -> list[Line]:
        place, kind = view.place, view.kind.name * (columns(view.name + view.kind.name) < self._width)
        depth = f"Depth {place.depth}" if place.depth else "Town"
        name = capital(place.name if columns(place.name + depth) < self._width else place.name.removeprefix("the "))
        return [
            spread(((view.name, ink(LAMP, bold=True)),), ((kind, ink(FAINT)),), self._width),
            spread(((name, ink(TEXT)),), ((depth, ink(FAINT)),), self._width),
        ]

    def _meter(self, name: str, now: int, most: int, colour: Rgb) -> Line:
        return gauge(name, f"{now}/{most}", now / max(1, most), colour, self._width, self._display)

    def _meters(self, view: View) -> list[Line]:
        health, energy, low = view.health, view.energy, is_low(view.health)
        colour = DYING if low else WOUNDED if health.percent <= 60 else HALE
        lines = [
            self._meter("LOW HEALTH" if low and health.current else "Health", health.current, health.maximum, colour)
        ]
        if energy:
            lines.append(self._meter(capital(energy.name), energy.current, energy.maximum, rgb(energy.colour)))
        return lines

    def _growth(self, view: View) -> list[Line]:
        grown = progress(view)
        bar = self._meter(f"Level {grown.level}", grown.experience.current, grown.experience.maximum, GROWTH)
        return [bar, *[((f" Skill points: {grown.skill_points}", ink(GOOD)),)] * bool(grown.skill_points)]

    def _purse(self, view: View) -> list[Line]:
        left, right = f" Vigour {vigour(view.zone, view.hero)}", f"{gold(view.zone, view.hero)} gold "
        return [spread(((left, ink(FAINT)),), ((right, ink(FAINT)),), self._width)]

    def _statuses(self, view: View) -> list[Line]:
        return flow(ailments(view.me.statuses), self._width, " ")[:4]

    def _abilities(self, view: View) -> list[Line]:
        slots = [
            _slot(slot, key, view.energy, self._width, self._display)
            for slot, key in zip(view.abilities, self._keys, strict=False)
        ]
        return self._section("Abilities") + slots if slots else []

    def _things(self, view: View) -> list[tuple[Cell, Line]]:
        """Items first, then people and whatever else can be used."""
        things = [thing for thing in view.things if thing.prompt or thing.section == "item"]
        things.sort(key=lambda thing: (thing.section != "item", thing.section != "person", thing.id))
        return [(thing.cell, _thing(view, thing, self._width, self._display)) for thing in things]


def _thing(view: View, thing: Thing, width: int, display: Display) -> Line:
    look = thing.look
    has = business(view, thing.id) if thing.section == "person" and thing.id in view.zone.entities else ""
    if has and columns(look.name + has) + 3 > width:
        look, has = look._replace(name=look.name.partition(" the ")[0]), has.rpartition(" ")[2]
    return named(look, width, display, has)


def _countdown(view: View, caster: Caster) -> object:
    """Changes whenever the passing of time changes the ability bar."""
    now, held_up = view.now, (caster.global_until or 0) > view.now
    if not caster.recent and all(mark.at <= now for mark in caster.refilled):
        return held_up
    abilities = (view.zone.catalog.get(Ability, known.ability) for known in caster.known)
    return held_up, [
        (turns(caster.wait(a, now)), caster.charges(a, now), caster.combo_ready(a, now)) for a in abilities
    ]
