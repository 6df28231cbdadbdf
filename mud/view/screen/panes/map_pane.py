"""The map: the ground, what is on it, and the tints over it. The camera moves in jumps, so frames differ little."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mud.grid.geometry import Cell
from mud.grid.sight import MAX_SIGHT
from mud.view.display.canvas import (
    BACKGROUND_MASK,
    BOLD,
    CHAR_MASK,
    REVERSE,
    UNDERLINE,
    Canvas,
    Rgb,
    cell_colours,
    rgb,
    shaded_background,
    style,
)
from mud.view.knowledge.light import glow_in_sight, glow_of_safe_place, light_around
from mud.view.knowledge.stamps import memory_stamp, things_stamp
from mud.view.screen.drawing.text import Box
from mud.view.screen.drawing.theme import BRIGHT, NIGHT, NO_BACKGROUND, WARNING, Display, mix, text_style
from mud.view.screen.panes import lighting
from mud.view.screen.panes.portraits import Portrait
from mud.view.view import View

LAMP_REACH = 9  # Cells over which the hero's light falls off.
TOWN_MIN_LIGHT = 2
HERO_MARGIN = 12, 6  # The camera jumps when the hero comes within this many columns or lines of an edge.
CURSOR_MARGIN = 2, 0
THREAT: Rgb = (190, 30, 24)
FRIENDLY_BLOW: Rgb = (50, 90, 150)
HERO = ord("@") | text_style(BRIGHT, NO_BACKGROUND, bold=True)


class Tint(NamedTuple):
    """A colour laid over one cell of the map, as for a cursor, a flash or a marked cell."""

    cell: Cell
    colour: Rgb
    share: float  # Its opacity, from 0 to 1.
    glyph: str = ""  # Drawn where there is only ground.
    strong: bool = False  # Shown in reverse where there are too few colours for a tint.


def _scroll_to_show(start: int | None, focus: int, shown: int, whole: int, margin: int) -> int:
    """Return the first cell to show along one axis: `start`, unless `focus` has come within `margin` of an edge."""
    if whole <= shown:
        return (whole - shown) // 2
    margin = min(margin, (shown - 1) // 2)
    if start is None or not margin <= focus - start < shown - margin:
        start = focus - shown // 2
    return max(-margin, min(start, whole - shown + margin))


class MapPane:
    """The window onto the floor. The lit ground is kept between frames, and whatever moves is drawn over a copy."""

    def __init__(self, canvas: Canvas, box: Box, display: Display) -> None:
        self.box, self.display = box, display
        self.top_left: Cell = (0, 0)  # The floor's cell in the pane's top left corner.
        self._cells = canvas.cells[box.slices]
        self._anchor: tuple[int | None, int | None] = (None, None)  # `top_left`, if no foe were in sight.
        self._place: object = None
        self._ground = np.empty_like(self._cells)
        self._ground_key: object = None
        self._palette: list[object] = []
        self._table = lighting.cell_table((), display)
        self._things: dict[Cell, tuple[int, int]] = {}  # How each looks in sight, and from memory.
        self._things_key: object = None

    def cell_at(self, x: int, y: int) -> Cell | None:
        """Return the floor's cell at a position on the screen, or None if that is outside the pane."""
        if not self.box.contains(x, y):
            return None
        return x - self.box.x + self.top_left[0], y - self.box.y + self.top_left[1]

    def paint(self, view: View, focus: Cell, creatures: Sequence[tuple[Cell, Portrait]], tints: list[Tint]) -> None:
        self._aim_camera(view, focus, creatures)
        key = (view.place, self.top_left, memory_stamp(view), things_stamp(view), view.place.safe or view.sight)
        if key != self._ground_key:
            self._ground_key = key
            self._paint_ground(view)
        self._cells[:] = self._ground
        self._paint_overlays_and_creatures(view, creatures)
        if tints := [*self._wind_up_tints(view), *tints]:
            covered = {view.cell, *dict(creatures), *self._things}
            for tint in tints:
                self._apply_tint(tint, tint.cell in covered)

    def _aim_camera(self, view: View, focus: Cell, creatures: Sequence[tuple[Cell, Portrait]]) -> None:
        (height, width), box = view.memory.shape, self.box
        if view.place is not self._place and view.place != self._place:
            self._place, self._anchor = view.place, (None, None)
        on_hero = focus == view.cell
        if on_hero or None in self._anchor:
            (left, top), margin = self._anchor, HERO_MARGIN
        else:
            (left, top), margin = self.top_left, CURSOR_MARGIN
        left = _scroll_to_show(left, focus[0], box.width, width, margin[0])
        top = _scroll_to_show(top, focus[1], box.height, height, margin[1])
        self._anchor = left, top
        # A short window shows less than the hero can see, so it leans toward the foes, the nearest last.
        if on_hero and box.height <= 2 * MAX_SIGHT:
            for (_, y), portrait in reversed(creatures):
                if portrait.creature.hostile:
                    top = max(min(top, y), y - box.height + 1)
        self.top_left = left, top

    def _paint_ground(self, view: View) -> None:
        display, memory, (left, top) = self.display, view.memory, self.top_left
        if view.palette != self._palette:
            self._palette = list(view.palette)
            self._table = lighting.cell_table(tuple(lighting.paint_of(tile, display) for tile in view.palette), display)
        index, sight = memory.astype(np.intp), view.sight  # Into the table of cells, once the light is added.
        if view.place.safe:  # The town has its own lamps, so a step there changes two cells and not two hundred.
            index += 256 * np.maximum(glow_of_safe_place(view), TOWN_MIN_LIGHT)
        else:
            lit = np.maximum(light_around(view.cell, LAMP_REACH, sight), glow_in_sight(view))
            index[sight.window] += 256 * lit
        shown = index[max(0, top) : top + self.box.height, max(0, left) : left + self.box.width]
        self._ground.fill(lighting.UNSEEN)
        self._ground[max(0, -top) :, max(0, -left) :][: shown.shape[0], : shown.shape[1]] = self._table.take(shown)
        if things_stamp(view) is not self._things_key:
            self._things_key = things_stamp(view)
            self._cache_things(view)
        for cell, (seen, remembered) in self._things.items():
            self._put(self._ground, cell, seen if view.place.safe or cell in sight else remembered)

    def _cache_things(self, view: View) -> None:
        self._things = {}
        for thing in sorted(view.things, key=lambda thing: thing.section != "fixture"):
            char, colour = ord(self.display.glyph(thing.look.symbol, thing.look.glyph)), rgb(thing.look.colour)
            faded = lighting.faded(colour, 0.4)
            self._things[thing.cell] = (
                char | text_style(colour, NO_BACKGROUND),
                char | text_style(faded, NO_BACKGROUND),
            )

    def _paint_overlays_and_creatures(self, view: View, creatures: Sequence[tuple[Cell, Portrait]]) -> None:
        display = self.display
        for overlay in view.overlays:
            if overlay.background:
                self._apply_tint(Tint(overlay.cell, rgb(overlay.background), 0.85), covered=True)
            if overlay.cell not in self._things or not overlay.background:
                char = ord(display.glyph(overlay.symbol, overlay.glyph))
                self._put(self._cells, overlay.cell, char | text_style(overlay.colour, NO_BACKGROUND))
        for cell, portrait in dict(creatures).items():
            self._put(self._cells, cell, portrait.map_cell, shadow=True)
        # With few colours, bold alone does not set the player's @ apart from other heroes.
        needs_emphasis = view.place.shared and not display.has_shades
        self._put(self._cells, view.cell, HERO | REVERSE if needs_emphasis else HERO, shadow=True)

    def _wind_up_tints(self, view: View) -> Iterable[Tint]:
        for blow in view.wind_ups:
            for cell in blow.cells:
                yield Tint(cell, THREAT, 0.8, "!", True) if blow.threatens else Tint(cell, FRIENDLY_BLOW, 0.5, ":")

    def _put(self, cells: np.ndarray, cell: Cell, figure: int, shadow: bool = False) -> None:
        """Draw a character over the background that is there. A shadow makes it stand out from busy ground."""
        x, y = cell[0] - self.top_left[0], cell[1] - self.top_left[1]
        if 0 <= x < self.box.width and 0 <= y < self.box.height:
            under = cells.item(y, x)
            cells[y, x] = (shaded_background(under) if shadow else under & BACKGROUND_MASK) | figure

    def _apply_tint(self, tint: Tint, covered: bool) -> None:
        """Tint a cell. If something stands or lies there, it is `covered`, and keeps its own glyph."""
        x, y = tint.cell[0] - self.top_left[0], tint.cell[1] - self.top_left[1]
        if not (0 <= x < self.box.width and 0 <= y < self.box.height):
            return
        self._cells[y, x] = _tinted(
            self._cells.item(y, x),
            tint.colour,
            round(tint.share, 2),
            "" if covered else tint.glyph,
            tint.strong,
            self.display.has_shades,
        )


@lru_cache(maxsize=4096)
def _tinted(old: int, tint: Rgb, share: float, glyph: str, strong: bool, shades: bool) -> int:
    (colour, background), char, attributes = cell_colours(old), old & CHAR_MASK, old & (BOLD | UNDERLINE)
    if glyph:
        char, colour = ord(glyph), WARNING if tint == THREAT else mix(tint, BRIGHT, 0.6)
    if shades:
        background = mix(background, tint, share)
        colour = NIGHT if sum(background) > 440 else mix(colour, BRIGHT, share / 2)
    elif strong:
        colour, attributes = tint, REVERSE
    return char | style(colour, background, attributes)
