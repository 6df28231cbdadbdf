"""The lowest layer of the map: the ground in its light, and the things that lie on it."""

from collections.abc import Collection
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from mud.grid.geometry import Cell
from mud.grid.sight import Mask
from mud.view.display.cells import rgb
from mud.view.knowledge.light import glow_of_safe_place, glow_stamp, light_in_sight, shades_in_sight
from mud.view.knowledge.stamps import memory_stamp, things_stamp, used_things_stamp
from mud.view.screen.drawing.theme import NO_BACKGROUND, Display, text_style
from mud.view.screen.panes import lighting
from mud.view.screen.panes.camera import Camera
from mud.view.screen.panes.edge_markers import MAX_MARKERS
from mud.view.screen.panes.tints import Wash, over_ground, washed
from mud.view.view import View

TOWN_MIN_LIGHT = 2
_SHADE = 256  # What one shade of light adds to an index into the table of cells.


class _KnownThings:
    """The items, fixtures and people that a hero knows of, as arrays, so that hundreds cost a frame little."""

    def __init__(self, view: View, display: Display) -> None:
        self.stamp = things_stamp(view), used_things_stamp(view)
        on_top = {thing.cell: thing.look for thing in sorted(view.things, key=lambda thing: thing.section != "fixture")}
        self.cells = on_top.keys()
        self.xs, self.ys = np.array(list(self.cells), np.intp).reshape(-1, 2).T
        seen, remembered = [], []
        for look in on_top.values():
            char, colour = ord(display.glyph(look.symbol, look.glyph)), rgb(look.colour)
            seen.append(char | text_style(colour, NO_BACKGROUND))
            remembered.append(char | text_style(lighting.faded(colour, 0.4), NO_BACKGROUND))
        self.seen, self.remembered = np.array(seen, np.int64), np.array(remembered, np.int64)


class _ThingsInWindow:
    """Those of the known things that a camera shows, each with its index into the flattened floor and pane."""

    def __init__(self, things: _KnownThings, camera: Camera, floor_width: int) -> None:
        self.stamp = things, camera.top_left, floor_width
        xs, ys = things.xs - camera.top_left[0], things.ys - camera.top_left[1]
        self.inside = inside = (xs >= 0) & (xs < camera.width) & (ys >= 0) & (ys < camera.height)
        self.on_floor = (things.ys * floor_width + things.xs)[inside]
        self.in_pane = (ys * camera.width + xs)[inside]
        self.seen, self.remembered = things.seen[inside], things.remembered[inside]


class GroundLayer:
    """The canvas cells of the ground that a camera shows. A cell is one look-up in a table of tiles and shades."""

    def __init__(self, camera: Camera, display: Display) -> None:
        self.cells = np.empty((camera.height, camera.width), np.int64)
        self.beyond_edge: list[tuple[Cell, int]] = []  # The stairs and things in sight that the window leaves out.
        self._camera, self._display = camera, display
        self._stamp: object = None
        self._palette: list[object] = []
        self._table = lighting.cell_table((), display)
        self.cells_with_things: Collection[Cell] = ()
        self._washed: tuple[Wash, NDArray[np.int64]] | None = None
        self._things: _KnownThings | None = None
        self._in_window: _ThingsInWindow | None = None

    def paint(self, view: View) -> None:
        """Bring `cells` up to date. Nothing is done unless the camera, the light or what the hero knows has changed."""
        display, camera, (left, top) = self._display, self._camera, self._camera.top_left
        light, things = None if view.place.safe else light_in_sight(view), (things_stamp(view), used_things_stamp(view))
        if (stamp := (light or glow_stamp(view), view.place, left, top, memory_stamp(view), things)) == self._stamp:
            return
        self._stamp = stamp
        if view.palette != self._palette:
            self._palette = list(view.palette)
            self._table = lighting.cell_table(tuple(lighting.paint_of(tile, display) for tile in view.palette), display)
        index = view.memory.astype(np.intp)  # Into the table of cells, once the light is added.
        window = slice(max(0, top), top + camera.height), slice(max(0, left), left + camera.width)
        if light:
            index[view.sight.window] += _SHADE * shades_in_sight(view, light)
        else:  # The town has its own lamps, so a step there changes two cells and not two hundred.
            index[window] += _SHADE * np.maximum(glow_of_safe_place(view, window), TOWN_MIN_LIGHT)
        shown, row, column = index[window], max(0, -top), max(0, -left)
        self.cells.fill(lighting.UNSEEN)
        self.cells[row : row + shown.shape[0], column : column + shown.shape[1]] = self._table.take(shown)
        if self._things is None or self._things.stamp != things:
            self._things = _KnownThings(view, display)
            self.cells_with_things = self._things.cells
        if self._in_window is None or self._in_window.stamp != (self._things, camera.top_left, index.shape[1]):
            self._in_window = _ThingsInWindow(self._things, camera, index.shape[1])
        self._paint_things(self._in_window, index)
        self.beyond_edge, self._washed = [], None
        if not (view.place.safe or camera.shows_all(view.sight)):
            self._look_beyond_edge(view, self._things, ~self._in_window.inside, index)

    def washed(self, wash: Wash) -> NDArray[np.int64]:
        """Return `cells` with a wash over them."""
        if self._washed is None or self._washed[0] is not wash:
            in_pane, in_mask = self._camera.overlap(wash.window, wash.mask.shape)
            self._washed = wash, self.cells.copy()
            cells, mask = self._washed[1][in_pane], wash.mask[in_mask]
            cells[mask] = washed(cells[mask].tolist(), wash.colour, wash.share, self._display)
        return self._washed[1]

    def _paint_things(self, things: _ThingsInWindow, index: NDArray[np.intp]) -> None:
        if len(things.in_pane):
            figures = np.where(index.take(things.on_floor) >= _SHADE, things.seen, things.remembered).tolist()
            grounds = self.cells.take(things.in_pane).tolist()
            self.cells.put(things.in_pane, list(map(over_ground, figures, grounds, repeat(self._display.colours))))

    def _look_beyond_edge(self, view: View, things: _KnownThings, outside: Mask, index: NDArray[np.intp]) -> None:
        """Note the ways out and the first few things that are in sight, and outside the window."""
        _, shown = self._camera.overlap(view.sight.window, view.sight.mask.shape)
        if np.count_nonzero(view.sight.mask[shown]) == np.count_nonzero(view.sight.mask):
            return
        ways = (cell for cell in view.way_cells if not self._camera.shows(cell) and cell in view.sight)
        self.beyond_edge = [(cell, self._table.item(index[cell[1], cell[0]])) for cell in ways]
        for i in np.flatnonzero(outside & (index[things.ys, things.xs] >= _SHADE))[:MAX_MARKERS].tolist():
            self.beyond_edge.append(((things.xs.item(i), things.ys.item(i)), things.seen.item(i)))
