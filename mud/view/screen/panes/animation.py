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
from mud.view.display.cells import Rgb, rgb
from mud.view.screen.drawing.theme import GOOD, LAMP, TEXT, WARNING, Display
from mud.view.screen.panes.tints import Tint
from mud.view.view import View

MAX_FLASHES = 400
FADE_TIME = 0.22  # Seconds, like every time here.
DELAY_PER_CELL = 0.02  # How fast a bolt flies or a ripple spreads.
FLICKER_TIME = 0.8
_FADE = (0.7, 0.56, 0.42, 0.28, 0.14)  # A flash's opacity as it ages. With few steps, its colours are soon all cached.
BLOOD: Rgb = (220, 40, 30)
CLOCKWISE = ((0, -1), (1, 0), (0, 1), (-1, 0))


@dataclass(slots=True)
class Flash:
    """A tint on one cell, which appears after `delay` and then fades."""

    cell: Cell
    colour: Rgb
    delay: float = 0
    glyph: str = ""
    lasts: float = FADE_TIME
    began: float | None = None  # Set by the first frame that is given a time.


def _ripple(centre: Cell, cells: Sequence[Cell], colour: Rgb, delay: float = 0) -> list[Flash]:
    """Flash some cells in turn, outward from a centre."""
    return [Flash(cell, colour, delay + DELAY_PER_CELL * squared_distance(centre, cell) ** 0.5) for cell in cells]


def _state_flashes(animation: str, cell: Cell, delay: float) -> list[Flash]:
    """Animate a creature's change of state. No glyph is drawn, so it never hides a creature or a marked cell."""
    around = [add(cell, offset) for offset in CLOCKWISE]
    if animation == "reel":
        return [Flash(at, WARNING, delay + i * FADE_TIME / 3, lasts=FADE_TIME / 2) for i, at in enumerate(around)]
    if animation == "gather":
        return [
            *(Flash(at, LAMP, delay, lasts=FADE_TIME / 2) for at in around),
            Flash(cell, LAMP, delay + FADE_TIME / 2),
        ]
    return [Flash(cell, TEXT, delay)]


def _flashes(reports: Sequence[Report], display: Display) -> Iterator[Flash]:
    delay = 0.0  # What follows a bolt waits for it to arrive.
    for report in reports:
        event, figures = report.deed, report.figures
        subject = figures.get("target") or figures.get("actor")
        cell = subject.cell if subject else None
        if isinstance(event, Landed) and isinstance(bolt := event.ability.shape, Bolt):
            glyph, delay = display.glyph(bolt.symbol or bolt.glyph, bolt.glyph), DELAY_PER_CELL * len(event.route)
            yield from (Flash(at, rgb(bolt.colour), DELAY_PER_CELL * i, glyph, 0.1) for i, at in enumerate(event.route))
            yield from _ripple(event.at, event.cells, rgb(event.ability.colour), delay)
        elif isinstance(event, Released) and not event.ability.plain:
            yield from _ripple(cell or event.at, event.cells, rgb(event.ability.colour))
        elif isinstance(event, Exploded):
            yield from _ripple(event.at, [add(event.at, offset) for offset in disc(2)], LAMP)
        elif cell and isinstance(event, Hurt) and event.amount:
            yield Flash(cell, BLOOD if event.target == report.hero else rgb(event.type.colour), delay)
        elif cell and isinstance(event, Died):
            yield Flash(cell, BLOOD, delay, "x", 2 * FADE_TIME)
        elif cell and isinstance(event, StateCue) and event.animation:
            yield from _state_flashes(event.animation, cell, delay)
        elif cell and isinstance(event, Healed):
            yield Flash(cell, GOOD)
        elif cell and isinstance(event, Levelled):
            yield from _ripple(cell, [add(cell, offset) for offset in disc(3)], LAMP)


class Animation:
    """The flashes that are under way. While `running` is true, the front end should keep asking for frames."""

    def __init__(self) -> None:
        self.running = False
        self._flashes: deque[Flash] = deque(maxlen=MAX_FLASHES)
        self._last_tick = (-1, 0.0)  # The tick that was drawn last, and the time of its first frame.

    def add_reports(self, reports: Sequence[Report], display: Display) -> None:
        self._flashes.extend(_flashes(reports, display))

    def tints(self, view: View, now: float | None) -> list[Tint]:
        """Return the tints for the frame at time `now`, and drop the flashes that are over. None drops them all."""
        if now is None:
            self._flashes.clear()
            return []
        tints = [] if view.place.shared else self._flicker(view, now)
        self.running = bool(tints or self._flashes)
        if not self.running:
            return tints
        for _ in range(len(self._flashes)):
            flash = self._flashes.popleft()
            flash.began = now if flash.began is None else flash.began
            age = (now - flash.began - flash.delay) / flash.lasts
            if age < 1:
                self._flashes.append(flash)
            if 0 <= age < 1 and flash.cell in view.sight:
                tints.append(Tint(flash.cell, flash.colour, _FADE[int(age * len(_FADE))], flash.glyph))
        return tints

    def _flicker(self, view: View, now: float) -> list[Tint]:
        """Make flames and fumes flicker for a moment after each turn. Then they rest, so an idle game costs nothing.

        On a server time never stops, so there they would cost a frame every tick, and are left still.
        """
        if view.now != self._last_tick[0]:
            self._last_tick = (view.now, now)
        if now - self._last_tick[1] > FLICKER_TIME:
            return []
        beat = int(now * 10)
        return [
            Tint(overlay.cell, rgb(overlay.colour), 0.07 * _noise(overlay.cell, beat))
            for overlay in view.overlays
            if overlay.background
        ]


def _noise(cell: Cell, beat: int) -> int:
    """Return a number from 0 to 4 that looks random from cell to cell and from beat to beat."""
    return (cell[0] * 7 + cell[1] * 13 + beat) ** 2 % 5
