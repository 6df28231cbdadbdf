"""The map: the lit ground, what is on it, and the tints and marks over it."""

from collections.abc import Iterator, Sequence

from mud.grid.geometry import Cell
from mud.view.display.canvas import Canvas
from mud.view.display.cells import REVERSE, UNDERLINE, rgb
from mud.view.screen.drawing.contrast import CLEAR
from mud.view.screen.drawing.text import Box
from mud.view.screen.drawing.theme import BRIGHT, NO_BACKGROUND, Display, text_style
from mud.view.screen.panes.camera import Camera
from mud.view.screen.panes.edge_markers import EdgeMarker, edge_markers
from mud.view.screen.panes.ground_layer import GroundLayer, ground_stamp
from mud.view.screen.panes.portraits import Portrait
from mud.view.screen.panes.tints import (
    FRIENDLY_MARK,
    FRIENDLY_MARK_GLYPH,
    MARK_GLYPH,
    Tint,
    Wash,
    marked,
    over_ground,
    over_shadow,
    tinted,
    washed,
)
from mud.view.view import View

HERO = ord("@") | text_style(BRIGHT, NO_BACKGROUND, bold=True)


class MapPane:
    """The window onto the floor. The ground is kept between frames, and whatever moves is drawn over a copy."""

    def __init__(self, canvas: Canvas, box: Box, display: Display) -> None:
        self.box, self.display = box, display
        self._camera = Camera(box.width, box.height)
        self._cells = canvas.cells[box.slices]
        self._ground = GroundLayer(self._camera, display)
        self._stamp: object = None
        self._ground_stamp: object = None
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

    def invalidate(self) -> None:
        """Have the next `paint` draw, even if nothing has changed, because the canvas has been drawn over."""
        self._stamp = None

    def paint(
        self, view: View, focus: Cell, creatures: Sequence[tuple[Cell, Portrait]], tints: Sequence[Tint | Wash]
    ) -> None:
        ground = ground_stamp(view)
        if (stamp := (view.cell, focus, creatures, ground, tints, view.overlays, view.wind_ups)) != self._stamp:
            self._stamp = stamp
            self._camera.follow(view, focus, [cell for cell, portrait in creatures if portrait.creature.hostile])
            if (ground, self.top_left) != self._ground_stamp:
                self._ground_stamp = ground, self.top_left
                self._ground.paint(view)
            self._cells[:] = self._ground.cells
            self._paint_overlays(view)
            self._paint_creatures(view, creatures)
            if tints or view.wind_ups:
                self._paint_tints_and_marks(view, tints, {view.cell, *dict(creatures)})
            self._paint_edge_markers(view, focus, creatures)

    def _paint_overlays(self, view: View) -> None:
        display = self.display
        for overlay in view.overlays:
            if spot := self._spot(overlay.cell):
                cell = self._cells.item(spot)
                if overlay.background:
                    cell = tinted(cell, rgb(overlay.background), 0.85, "", False, display)
                # A thing keeps its glyph only where the background can show the fire or gas around it.
                if not (overlay.cell in self._ground.cells_with_things and overlay.background and display.has_shades):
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

    def _paint_tints_and_marks(self, view: View, tints: Sequence[Tint | Wash], occupied: set[Cell]) -> None:
        """Paint faint tints, then marked cells, then cursors. What occupies a cell always keeps its glyph."""
        for mark in self._friendly_marks(view) if view.wind_ups else ():
            self._apply_tint(mark, occupied)
        cursors = []
        for tint in tints:
            if isinstance(tint, Wash):
                self._apply_wash(tint)
            elif tint.strong:
                cursors.append(tint)
            else:
                self._apply_tint(tint, occupied)
        if view.marked_cells:
            glyphs = (tint.cell for tint in tints if isinstance(tint, Tint) and tint.glyph)
            self._paint_marks(view, {*occupied, *glyphs, *(overlay.cell for overlay in view.overlays)})
        for cursor in cursors:
            self._apply_tint(cursor, occupied)

    def _paint_marks(self, view: View, keeps_glyph: set[Cell]) -> None:
        for cell in view.marked_cells:
            if spot := self._spot(cell):
                is_bare = not (cell in keeps_glyph or cell in self._ground.cells_with_things or _is_notable(view, cell))
                glyph = self.display.glyph(*MARK_GLYPH) if is_bare else ""
                self._cells[spot] = marked(self._cells.item(spot), glyph, self.display)

    def _friendly_marks(self, view: View) -> Iterator[Tint]:
        glyph = self.display.glyph(*FRIENDLY_MARK_GLYPH)
        for wind_up in view.wind_ups:
            for cell in wind_up.cells:
                if cell not in view.marked_cells:
                    yield Tint(cell, FRIENDLY_MARK, 0.5, "" if _is_notable(view, cell) else glyph)

    def _apply_tint(self, tint: Tint, occupied: set[Cell]) -> None:
        if spot := self._spot(tint.cell):
            glyph = tint.glyph
            if glyph and (tint.cell in occupied or tint.cell in self._ground.cells_with_things):
                glyph = ""
            old = self._cells.item(spot)
            self._cells[spot] = tinted(old, tint.colour, round(tint.share, 2), glyph, tint.strong, self.display)

    def _apply_wash(self, wash: Wash) -> None:
        in_pane, in_mask = self._camera.overlap(wash.window, wash.mask.shape)
        cells, mask = self._cells[in_pane], wash.mask[in_mask]
        cells[mask] = washed(cells[mask].tobytes(), wash.colour, wash.share, self.display)

    def _paint_edge_markers(self, view: View, focus: Cell, creatures: Sequence[tuple[Cell, Portrait]]) -> None:
        self._markers = {}
        if view.place.safe or self._camera.shows_all(view.sight):  # A town has nothing urgent, and may be crowded.
            return
        beyond = [(cell, portrait.map_cell) for cell, portrait in creatures if not self._camera.shows(cell)]
        if beyond := beyond + self._ground.beyond_edge:
            things = self._ground.cells_with_things
            busy = {view.cell, focus, *dict(creatures), *view.marked_cells, *view.way_cells, *things}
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
