"""Brief flashes over the map. They are drawn over a game that has already moved on, so they never delay a key."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mud.grid.geometry import Cell, add, disc, squared_distance
from mud.rules.abilities.casting import Released
from mud.rules.abilities.projectiles import Landed
from mud.rules.abilities.shapes import Bolt
from mud.rules.combat.health import Died
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.damage import Healed
from mud.rules.progression.experience import Levelled
from mud.rules.reports import Report
from mud.rules.states.machines import StateCue
from mud.rules.terrain.gas import Exploded
from mud.view.display.canvas import Rgb, rgb
from mud.view.screen.drawing.theme import GOOD, LAMP, TEXT, WARNING, Display
from mud.view.screen.panes.map_pane import Tint
from mud.view.view import View

MAX_FLASHES = 400
FADE, PER_CELL, FLICKER = 0.22, 0.02, 0.8  # Seconds.
BLOOD: Rgb = (220, 40, 30)
AROUND = ((0, -1), (1, 0), (0, 1), (-1, 0))  # Clockwise.


@dataclass(slots=True)
class Flash:
    cell: Cell
    colour: Rgb
    delay: float = 0
    glyph: str = ""
    lasts: float = FADE
    began: float | None = None  # Set by the first frame that is given a time.


def _ripple(centre: Cell, cells: Sequence[Cell], colour: Rgb, delay: float = 0) -> list[Flash]:
    return [Flash(cell, colour, delay + PER_CELL * squared_distance(centre, cell) ** 0.5) for cell in cells]


def _cue(animation: str, cell: Cell, delay: float) -> list[Flash]:
    """No glyph is drawn, so it never hides a creature or the mark of a blow."""
    around = [add(cell, offset) for offset in AROUND]
    if animation == "reel":
        return [Flash(at, WARNING, delay + i * FADE / 3, lasts=FADE / 2) for i, at in enumerate(around)]
    if animation == "gather":
        return [*(Flash(at, LAMP, delay, lasts=FADE / 2) for at in around), Flash(cell, LAMP, delay + FADE / 2)]
    return [Flash(cell, TEXT, delay)]


def _flashes(reports: Sequence[Report], display: Display) -> Iterator[Flash]:
    delay = 0.0  # What follows a bolt waits for it to arrive.
    for report in reports:
        deed, figures = report.deed, report.figures
        subject = figures.get("target") or figures.get("actor")
        cell = subject.cell if subject else None
        if isinstance(deed, Landed) and isinstance(bolt := deed.ability.shape, Bolt):
            glyph, delay = display.glyph(bolt.symbol or bolt.glyph, bolt.glyph), PER_CELL * len(deed.route)
            yield from (Flash(at, rgb(bolt.colour), PER_CELL * i, glyph, 0.1) for i, at in enumerate(deed.route))
            yield from _ripple(deed.at, deed.cells, rgb(deed.ability.colour), delay)
        elif isinstance(deed, Released) and not deed.ability.plain:
            yield from _ripple(cell or deed.at, deed.cells, rgb(deed.ability.colour))
        elif isinstance(deed, Exploded):
            yield from _ripple(deed.at, [add(deed.at, offset) for offset in disc(2)], LAMP)
        elif cell and isinstance(deed, Hurt) and deed.amount:
            yield Flash(cell, BLOOD if deed.target == report.hero else rgb(deed.type.colour), delay)
        elif cell and isinstance(deed, Died):
            yield Flash(cell, BLOOD, delay, "x", 2 * FADE)
        elif cell and isinstance(deed, StateCue) and deed.animation:
            yield from _cue(deed.animation, cell, delay)
        elif cell and isinstance(deed, Healed):
            yield Flash(cell, GOOD)
        elif cell and isinstance(deed, Levelled):
            yield from _ripple(cell, [add(cell, offset) for offset in disc(3)], LAMP)


class Animation:
    def __init__(self) -> None:
        self.running = False
        self._flashes: deque[Flash] = deque(maxlen=MAX_FLASHES)
        self._stirred = (-1, 0.0)  # The tick last drawn, and when it first was.

    def add_reports(self, reports: Sequence[Report], display: Display) -> None:
        self._flashes.extend(_flashes(reports, display))

    def tints(self, view: View, now: float | None) -> list[Tint]:
        """With no time, nothing is animated."""
        if now is None:
            self._flashes.clear()
            return []
        marks = self._flicker(view, now)
        self.running = bool(marks or self._flashes)
        for _ in range(len(self._flashes)):
            flash = self._flashes.popleft()
            flash.began = now if flash.began is None else flash.began
            age = (now - flash.began - flash.delay) / flash.lasts
            if age < 1:
                self._flashes.append(flash)
            if 0 <= age < 1 and flash.cell in view.sight:
                marks.append(Tint(flash.cell, flash.colour, 0.7 * (1 - age), flash.glyph))
        return marks

    def _flicker(self, view: View, now: float) -> list[Tint]:
        """Flames and fumes stir for a moment after time passes. Then they rest, so an idle game costs nothing.

        On a server time never stops, so there they would cost a frame every tick, and are left still.
        """
        if view.now != self._stirred[0]:
            self._stirred = (view.now, now)
        if view.place.shared or now - self._stirred[1] > FLICKER:
            return []
        beat = int(now * 10)
        return [
            Tint(o.cell, rgb(o.colour), 0.07 * ((o.cell[0] * 7 + o.cell[1] * 13 + beat) ** 2 % 5))
            for o in view.overlays
            if o.background
        ]
