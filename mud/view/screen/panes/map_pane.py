"""The map: the lit ground, what is on it, and the tints and marks over it."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from mud.grid.geometry import Cell
from mud.view.display.canvas import Canvas
from mud.view.display.cells import REVERSE, UNDERLINE, rgb
from mud.view.knowledge.light import glow_of_safe_place, moving_lights, shades_in_sight
from mud.view.knowledge.stamps import memory_stamp, things_stamp, used_things_stamp
from mud.view.screen.drawing.contrast import CLEAR
from mud.view.screen.drawing.text import Box
from mud.view.screen.drawing.theme import BRIGHT, NO_BACKGROUND, Display, text_style
from mud.view.screen.panes import lighting
from mud.view.screen.panes.camera import Camera
from mud.view.screen.panes.edge_markers import MAX_MARKERS, EdgeMarker, edge_markers
from mud.view.screen.panes.portraits import Portrait
from mud.view.screen.panes.tints import (
    FRIENDLY_MARK,
    FRIENDLY_MARK_GLYPH,
    MARK_GLYPH,
    Tint,
    marked,
    over_ground,
    over_shadow,
    tinted,
)
from mud.view.view import View

TOWN_MIN_LIGHT = 2
HERO = ord("@") | text_style(BRIGHT, NO_BACKGROUND, bold=True)


class _KnownThings:
    """The items, fixtures and people that a hero knows of, as arrays, so that hundreds cost a frame little."""

    def __init__(self, view: View, display: Display) -> None:
        self._stamp, self._used_stamp = things_stamp(view), used_things_stamp(view)
        on_top = {thing.cell: thing.look for thing in sorted(view.things, key=lambda thing: thing.section != "fixture")}
        self.cells = on_top.keys()
        self.xs, self.ys = np.array(list(self.cells), np.intp).reshape(-1, 2).T
        seen, remembered = [], []
        for look in on_top.values():
            char, colour = ord(display.glyph(look.symbol, look.glyph)), rgb(look.colour)
            seen.append(char | text_style(colour, NO_BACKGROUND))
            remembered.append(char | text_style(lighting.faded(colour, 0.4), NO_BACKGROUND))
        self.seen, self.remembered = np.array(seen, np.int64), np.array(remembered, np.int64)

    def is_current(self, view: View) -> bool:
        return self._stamp is things_stamp(view) and self._used_stamp is used_things_stamp(view)


class MapPane:
    """The window onto the floor. The lit ground is kept between frames, and whatever moves is drawn over a copy."""

    def __init__(self, canvas: Canvas, box: Box, display: Display) -> None:
        self.box, self.display = box, display
        self._camera = Camera(box.width, box.height)
        self._cells = canvas.cells[box.slices]
        self._ground = np.empty_like(self._cells)
        self._ground_stamp: object = None
        self._palette: list[object] = []
        self._table = lighting.cell_table((), display)
        self._things: _KnownThings | None = None
        self._beyond_edge: list[tuple[Cell, int]] = []  # The stairs and things in sight that the window leaves out.
        self._markers: dict[Cell, EdgeMarker] = {}

    @property
    def top_left(self) -> Cell:
        """The floor's cell in the pane's top left corner."""
        return self._camera.top_left

    def cell_at(self, x: int, y: int) -> Cell | None:
        """Return the floor's cell at a position on the screen, or the one that a marker there points to."""
        if not self.box.contains(x, y):
            return None
        cell = x - self.box.x + self.top_left[0], y - self.box.y + self.top_left[1]
        return self._markers[cell].target if cell in self._markers else cell

    def paint(self, view: View, focus: Cell, creatures: Sequence[tuple[Cell, Portrait]], tints: list[Tint]) -> None:
        self._camera.follow(view, focus, [cell for cell, portrait in creatures if portrait.creature.hostile])
        if self._things is None or not self._things.is_current(view):
            self._things, self._ground_stamp = _KnownThings(view, self.display), None
        stamp = (view.place, self.top_left, memory_stamp(view), view.place.safe or (view.sight, moving_lights(view)))
        if stamp != self._ground_stamp:
            self._ground_stamp = stamp
            self._paint_ground(view, self._things)
        self._cells[:] = self._ground
        self._paint_overlays(view, self._things)
        self._paint_creatures(view, creatures)
        if tints or view.wind_ups:
            self._paint_tints_and_marks(view, tints, {view.cell, *dict(creatures), *self._things.cells})
        self._paint_edge_markers(view, focus, creatures, self._things)

    def _paint_ground(self, view: View, things: _KnownThings) -> None:
        display, (left, top) = self.display, self.top_left
        if view.palette != self._palette:
            self._palette = list(view.palette)
            self._table = lighting.cell_table(tuple(lighting.paint_of(tile, display) for tile in view.palette), display)
        index = view.memory.astype(np.intp)  # Into the table of cells, once the light is added.
        window = slice(max(0, top), top + self.box.height), slice(max(0, left), left + self.box.width)
        if view.place.safe:  # The town has its own lamps, so a step there changes two cells and not two hundred.
            index[window] += 256 * np.maximum(glow_of_safe_place(view, window), TOWN_MIN_LIGHT)
        else:
            index[view.sight.window] += 256 * shades_in_sight(view)
        shown = index[window]
        self._ground.fill(lighting.UNSEEN)
        self._ground[max(0, -top) :, max(0, -left) :][: shown.shape[0], : shown.shape[1]] = self._table.take(shown)
        self._beyond_edge = [
            (cell, self._table.item(index[cell[1], cell[0]]))
            for cell in view.way_cells
            if not self._camera.shows(cell) and cell in view.sight
        ]
        if things.cells:
            self._paint_things(things, index[things.ys, things.xs] >= 256)

    def _paint_things(self, things: _KnownThings, is_lit: NDArray[np.bool_]) -> None:
        """Draw the things within the window on the ground, and note the first few lit ones beyond it."""
        xs, ys = things.xs - self.top_left[0], things.ys - self.top_left[1]
        inside = (xs >= 0) & (xs < self.box.width) & (ys >= 0) & (ys < self.box.height)
        for i in np.flatnonzero(is_lit & ~inside)[:MAX_MARKERS].tolist():
            self._beyond_edge.append(((things.xs.item(i), things.ys.item(i)), things.seen.item(i)))
        figures, spots = np.where(is_lit, things.seen, things.remembered)[inside], (ys[inside], xs[inside])
        grounds = self._ground[spots]
        self._ground[spots] = list(map(over_ground, figures.tolist(), grounds.tolist(), repeat(self.display.colours)))

    def _paint_overlays(self, view: View, things: _KnownThings) -> None:
        display = self.display
        for overlay in view.overlays:
            if spot := self._spot(overlay.cell):
                cell = self._cells.item(spot)
                if overlay.background:
                    cell = tinted(cell, rgb(overlay.background), 0.85, "", False, display)
                # A thing keeps its glyph only where the background can show the fire or gas around it.
                if overlay.cell not in things.cells or not (overlay.background and display.has_shades):
                    figure = ord(display.glyph(overlay.symbol, overlay.glyph)) | text_style(overlay.colour)
                    cell = over_ground(figure, cell, display.colours, CLEAR)
                self._cells[spot] = cell

    def _paint_creatures(self, view: View, creatures: Sequence[tuple[Cell, Portrait]]) -> None:
        figures = {cell: portrait.map_cell for cell, portrait in creatures}
        # With few colours, bold alone does not set the player's @ apart from other heroes.
        needs_emphasis = view.place.shared and not self.display.has_shades
        figures[view.cell] = HERO | REVERSE if needs_emphasis else HERO
        if view.place.shared and view.cell in view.marked_cells:  # A mark gives every hero under it the same colours.
            figures[view.cell] |= UNDERLINE
        for cell, figure in figures.items():
            if spot := self._spot(cell):
                self._cells[spot] = over_shadow(figure, self._cells.item(spot), self.display.colours)

    def _paint_tints_and_marks(self, view: View, tints: list[Tint], occupied: set[Cell]) -> None:
        """Paint faint tints, then marked cells, then cursors. What occupies a cell always keeps its glyph."""
        display = self.display
        for tint in (*self._friendly_marks(view), *(tint for tint in tints if not tint.strong)):
            self._apply_tint(tint, occupied)
        if view.marked_cells:
            keeps_glyph = occupied | {tint.cell for tint in tints if tint.glyph} | {o.cell for o in view.overlays}
            for cell in view.marked_cells:
                if spot := self._spot(cell):
                    glyph = "" if cell in keeps_glyph or _is_notable(view, cell) else display.glyph(*MARK_GLYPH)
                    self._cells[spot] = marked(self._cells.item(spot), glyph, display)
        for tint in tints:
            if tint.strong:
                self._apply_tint(tint, occupied)

    def _friendly_marks(self, view: View) -> Iterator[Tint]:
        glyph = self.display.glyph(*FRIENDLY_MARK_GLYPH)
        for wind_up in view.wind_ups:
            for cell in wind_up.cells:
                if cell not in view.marked_cells:
                    yield Tint(cell, FRIENDLY_MARK, 0.5, "" if _is_notable(view, cell) else glyph)

    def _apply_tint(self, tint: Tint, occupied: set[Cell]) -> None:
        if spot := self._spot(tint.cell):
            glyph = "" if tint.cell in occupied else tint.glyph
            old = self._cells.item(spot)
            self._cells[spot] = tinted(old, tint.colour, round(tint.share, 2), glyph, tint.strong, self.display)

    def _paint_edge_markers(
        self, view: View, focus: Cell, creatures: Sequence[tuple[Cell, Portrait]], things: _KnownThings
    ) -> None:
        self._markers = {}
        if view.place.safe:  # Nothing there is urgent, and it may be crowded.
            return
        beyond = [(cell, portrait.map_cell) for cell, portrait in creatures if not self._camera.shows(cell)]
        if beyond := beyond + self._beyond_edge:
            busy = {view.cell, focus, *dict(creatures), *view.marked_cells, *view.way_cells, *things.cells}
            self._markers = edge_markers(beyond, self._camera, busy, self.display)
            left, top = self.top_left
            for (x, y), marker in self._markers.items():
                self._cells[y - top, x - left] = marker.canvas_cell

    def _spot(self, cell: Cell) -> tuple[int, int] | None:
        """Return a cell's row and column in the pane, or None if it is outside."""
        left, top = self._camera.top_left
        row, column = cell[1] - top, cell[0] - left
        return (row, column) if 0 <= row < self.box.height and 0 <= column < self.box.width else None


def _is_notable(view: View, cell: Cell) -> bool:
    """Return whether a cell's tile is one that a mark must not hide from someone looking for a way out."""
    tile = view.tile(cell)
    return bool(tile and (tile.hazard or tile.stairs or tile.opens_to))
