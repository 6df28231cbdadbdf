"""How each creature in sight is drawn, on the map and in the panel. It is kept until that creature changes."""

from mud.core.component import Entity
from mud.core.lazy import lazy
from mud.grid.geometry import Cell, squared_distance
from mud.view.display.cells import BOLD, REVERSE, UNDERLINE, Rgb
from mud.view.display.columns import shorten, wrap
from mud.view.knowledge.scene import CreatureStamp, Scene
from mud.view.knowledge.stamps import Stamp
from mud.view.messages import capital
from mud.view.screen.drawing.text import Span, TextLine
from mud.view.screen.drawing.theme import BRIGHT, FAINT, NO_BACKGROUND, WARNING, Display, text_style
from mud.view.screen.panes.gauges import HEALTHY, flow_spans, gauge, name_line, panel_style, status_spans
from mud.view.seen import SeenCreature
from mud.view.view import View

FOE: Rgb = (170, 56, 50)


class Portrait:
    """One creature as it is drawn: its cell on the map, and its lines in the panel at three levels of detail."""

    def __init__(self, creature: SeenCreature, stamp: Stamp, width: int, display: Display) -> None:
        self.creature, self.stamp, self._width, self._display = creature, stamp, width, display
        look = creature.look
        self._glyph = display.glyph(look.symbol, look.glyph)
        weight = 0 if look.glyph == "@" else BOLD  # Only the player's own @ is bold.
        emphasis = UNDERLINE if creature.unaware else weight
        if creature.leader:  # It may be of a kind that is also a foe, so its glyph is not enough.
            emphasis |= REVERSE
        self.map_cell = ord(self._glyph) | text_style(look.colour, NO_BACKGROUND) | emphasis

    @lazy
    def glyph(self) -> Span:
        return self._glyph, panel_style(self.creature.look.colour, self._display, bold=True)

    @lazy
    def name_only(self) -> TextLine:
        return name_line(self.creature.look, self._width, self._display)

    @lazy
    def brief(self) -> list[TextLine]:
        """Its health bar, with what it is doing written on it. That is one line, except for a boss."""
        return self._bar_lines("" if self.creature.leader else self._doing)  # A follower's health matters more.

    @lazy
    def full(self) -> list[TextLine]:
        """Its health bar, and under that what it is doing and its statuses."""
        creature, badge = self.creature, self.creature.badge
        badge = f"{badge} " if badge and (self._display.unicode or badge.isascii()) else ""
        urgent = creature.hostile and not creature.unaware
        spans = status_spans(creature.statuses, self._display)
        if self._doing:
            spans.insert(0, (shorten(badge + self._doing, self._width - 3), text_style(WARNING if urgent else FAINT)))
        return [*self._bar_lines(""), *flow_spans(spans, self._width, "   ")]

    def wide_bar(self, width: int) -> TextLine:
        """Return a health bar of this width with its whole name on it, or nothing if the name does not fit."""
        name = capital(self.creature.look.name)
        bar = self._health_bar(name, width)
        return bar if name in "".join(text for text, _ in bar) else ()

    def _health_bar(self, label: str, width: int, note: str = "") -> TextLine:
        """Return its health as a gauge. A `note` is written in place of the figures."""
        health = self.creature.health
        share, figure = (health.current / health.maximum, f"{health.current}/{health.maximum}") if health else (1, "")
        return gauge(label, note or figure, share, FOE if self.creature.hostile else HEALTHY, width, self._display)

    @property
    def _doing(self) -> str:
        creature = self.creature
        needs_no_label = creature.hostile or creature.is_hero or creature.leader
        return creature.doing if needs_no_label else f"ally, {creature.doing}".rstrip(", ")

    def _bar_lines(self, note: str) -> list[TextLine]:
        look, width = self.creature.look, self._width - 2
        glyph = f"{self._glyph} ", self.glyph[1]
        if not self.creature.boss:
            return [(glyph, *self._health_bar(capital(look.name), width, note))]
        # A boss's name is never cut, so it has lines of its own.
        indent, name_style = ("  ", text_style(FAINT)), text_style(BRIGHT, bold=True)
        first, *rest = wrap(capital(look.name), width)
        names = [(glyph, (first, name_style)), *((indent, (text, name_style)) for text in rest)]
        return [*names, (indent, *self._health_bar(note, width))]


class PortraitCache:
    """The portraits of the creatures that one hero sees, each kept from frame to frame until its creature changes."""

    def __init__(self, width: int, display: Display) -> None:
        """`width` is the panel's."""
        self._width, self._display = width, display
        self._portraits: dict[Entity, Portrait] = {}
        self._viewer: object = None
        self.boss: Portrait | None = None  # The first of those that `in_sight` last gave.
        self._in_sight: list[tuple[Cell, Portrait]] = []
        self._stamp: object = None

    def in_sight(self, view: View, scene: Scene) -> list[tuple[Cell, Portrait]]:
        """Return each creature's cell and portrait: bosses, other foes by distance, and friends in a steady order.

        While none of them changes, it is the same list. Don't change it.
        """
        viewer, stamps = (view.hero, view.place.safe), scene.creatures
        if (stamp := (viewer, view.cell, stamps)) != self._stamp:
            self._stamp, self._in_sight = stamp, self._portray(view, viewer, stamps)
        return self._in_sight

    def _portray(self, view: View, viewer: object, stamps: list[CreatureStamp]) -> list[tuple[Cell, Portrait]]:
        previous = self._portraits if viewer == self._viewer else {}
        self._portraits, self._viewer = {}, viewer
        foes: list[tuple[Cell, Portrait]] = []
        friends: list[tuple[Cell, Portrait]] = []
        for entity, cell, stamp in stamps:
            portrait = previous.get(entity)
            if portrait is None or portrait.stamp != stamp:
                portrait = Portrait(view.creature(entity), stamp, self._width, self._display)
            self._portraits[entity] = portrait
            (foes if portrait.creature.hostile else friends).append((cell, portrait))
        if len(foes) > 1:
            foes.sort(key=lambda foe: (not foe[1].creature.boss, squared_distance(view.cell, foe[0])))
        self.boss = None
        for _, portrait in reversed(in_sight := foes + friends):
            if portrait.creature.boss:
                self.boss = portrait
        return in_sight
