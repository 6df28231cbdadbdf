"""The map: the lit ground, what is on it, and the tints and marks over it."""

from collections.abc import Iterator, Sequence

from mud.grid.geometry import Cell
from mud.view.display.canvas import Canvas
from mud.view.display.cells import REVERSE, UNDERLINE, rgb
from mud.view.knowledge.scene import Scene
from mud.view.screen.drawing.contrast import CLEAR
from mud.view.screen.drawing.text import Box
from mud.view.screen.drawing.theme import BRIGHT, NO_BACKGROUND, Display, text_style
from mud.view.screen.panes.camera import Camera
from mud.view.screen.panes.edge_markers import EdgeMarker, edge_markers
from mud.view.screen.panes.ground_layer import GroundLayer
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
)
from mud.view.view import View

HERO = ord("@") | text_style(BRIGHT, NO_BACKGROUND, bold=True)


class _Spots(dict[Cell, int | None]):
    """Each floor cell's index in a canvas's flattened cells, or None outside the pane. It fills as it is read."""

    def __init__(self, box: Box, canvas_width: int, top_left: Cell) -> None:
        self._box, self._canvas_width, self.top_left = box, canvas_width, top_left

    def __missing__(self, cell: Cell) -> int | None:
        left, top, width, height = self._box
        x, y = cell[0] - self.top_left[0], cell[1] - self.top_left[1]
        self[cell] = spot = (top + y) * self._canvas_width + left + x if 0 <= x < width and 0 <= y < height else None
        return spot


class MapPane:
    """The window onto the floor. The ground is kept between frames, and whatever moves is drawn over a copy."""

    def __init__(self, canvas: Canvas, box: Box, display: Display) -> None:
        self.box, self.display = box, display
        self._camera = Camera(box.width, box.height)
        self._pane, self._canvas_width = canvas.cells[box.slices], canvas.width
        self._cells = canvas.cells.ravel().data  # Unlike NumPy, a memoryview reads and writes one cell quickly.
        self._spots = _Spots(box, canvas.width, self._camera.top_left)
        self._ground = GroundLayer(self._camera, display)
        self._backdrop = self._ground.cells  # With any wash over it.
        self._stamp: object = None
        self._backdrop_stamp: object = None
        self._ground_stamp: object = None
        self._needs_markers = False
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
        self,
        view: View,
        scene: Scene,
        focus: Cell,
        creatures: Sequence[tuple[Cell, Portrait]],
        tints: Sequence[Tint],
        wash: Wash | None,
    ) -> None:
        backdrop = scene.viewpoint, focus, wash, self._camera.leans_toward_foes and creatures
        if (stamp := (backdrop, creatures, tints, scene.overlays, scene.wind_ups)) == self._stamp:
            return
        self._stamp = stamp
        if backdrop != self._backdrop_stamp:
            self._backdrop_stamp = backdrop
            self._paint_backdrop(view, scene, focus, creatures, wash)
        self._pane[:] = self._backdrop
        if scene.overlays:
            self._paint_overlays(view)
        self._paint_creatures(view, scene, creatures)
        if tints or scene.wind_ups:
            self._paint_tints_and_marks(view, scene, tints, {view.cell, *dict(creatures)})
        self._markers = {}
        if self._needs_markers:
            self._paint_edge_markers(view, focus, creatures)

    def _paint_backdrop(
        self, view: View, scene: Scene, focus: Cell, creatures: Sequence[tuple[Cell, Portrait]], wash: Wash | None
    ) -> None:
        """Move the camera, and bring the ground that it shows up to date."""
        camera = self._camera
        camera.follow(view, focus, (cell for cell, portrait in creatures if portrait.creature.hostile))
        if camera.top_left != self._spots.top_left:
            self._spots = _Spots(self.box, self._canvas_width, camera.top_left)
        # A town has nothing urgent, and may be crowded.
        self._needs_markers = not (view.place.safe or camera.shows_all(view.sight))
        if (ground := (scene.viewpoint, camera.top_left)) != self._ground_stamp:
            self._ground_stamp = ground
            self._ground.paint(view)
        self._backdrop = self._ground.washed(wash) if wash else self._ground.cells

    def _paint_overlays(self, view: View) -> None:
        display = self.display
        for overlay in view.overlays:
            if (spot := self._spots[overlay.cell]) is not None:
                cell = self._cells[spot]
                if overlay.background:
                    cell = tinted(cell, rgb(overlay.background), 0.85, "", False, display)
                # A thing keeps its glyph only where the background can show the fire or gas around it.
                if not (overlay.cell in self._ground.cells_with_things and overlay.background and display.has_shades):
                    figure = ord(display.glyph(overlay.symbol, overlay.glyph)) | text_style(overlay.colour)
                    cell = over_ground(figure, cell, display.colours, CLEAR)
                self._cells[spot] = cell

    def _paint_creatures(self, view: View, scene: Scene, creatures: Sequence[tuple[Cell, Portrait]]) -> None:
        hero = HERO
        if view.place.shared:
            if not self.display.has_shades:  # Bold alone would not set the player's @ apart from other heroes.
                hero |= REVERSE
            if scene.wind_ups and view.cell in view.marked_cells:  # A mark gives every hero under it the same colours.
                hero |= UNDERLINE
        figures = {cell: portrait.map_cell for cell, portrait in creatures}
        figures[view.cell] = hero
        cells, spots, colours = self._cells, self._spots, self.display.colours
        for cell, figure in figures.items():
            if (spot := spots[cell]) is not None:
                cells[spot] = over_shadow(figure, cells[spot], colours)

    def _paint_tints_and_marks(self, view: View, scene: Scene, tints: Sequence[Tint], occupied: set[Cell]) -> None:
        """Paint faint tints, then marked cells, then cursors. What occupies a cell always keeps its glyph."""
        if not scene.wind_ups:
            self._apply_tints(tints, occupied)
            return
        self._apply_tints([*self._friendly_marks(view), *(tint for tint in tints if not tint.strong)], occupied)
        glyphs = (tint.cell for tint in tints if tint.glyph)
        self._paint_marks(view, {*occupied, *glyphs, *(overlay.cell for overlay in view.overlays)})
        self._apply_tints([tint for tint in tints if tint.strong], occupied)

    def _paint_marks(self, view: View, keeps_glyph: set[Cell]) -> None:
        for cell in view.marked_cells:
            if (spot := self._spots[cell]) is not None:
                is_bare = not (cell in keeps_glyph or cell in self._ground.cells_with_things or _is_notable(view, cell))
                glyph = self.display.glyph(*MARK_GLYPH) if is_bare else ""
                self._cells[spot] = marked(self._cells[spot], glyph, self.display)

    def _friendly_marks(self, view: View) -> Iterator[Tint]:
        glyph = self.display.glyph(*FRIENDLY_MARK_GLYPH)
        for wind_up in view.wind_ups:
            for cell in wind_up.cells:
                if cell not in view.marked_cells:
                    yield Tint(cell, FRIENDLY_MARK, 0.5, "" if _is_notable(view, cell) else glyph)

    def _apply_tints(self, tints: Sequence[Tint], occupied: set[Cell]) -> None:
        cells, spots, things = self._cells, self._spots, self._ground.cells_with_things
        for cell, colour, share, glyph, strong in tints:
            if (spot := spots[cell]) is not None:
                is_bare = glyph and cell not in occupied and cell not in things
                cells[spot] = tinted(cells[spot], colour, share, glyph if is_bare else "", strong, self.display)

    def _paint_edge_markers(self, view: View, focus: Cell, creatures: Sequence[tuple[Cell, Portrait]]) -> None:
        beyond = [(cell, portrait.map_cell) for cell, portrait in creatures if not self._camera.shows(cell)]
        if beyond := beyond + self._ground.beyond_edge:
            things = self._ground.cells_with_things
            busy = {view.cell, focus, *dict(creatures), *view.marked_cells, *view.way_cells, *things}
            self._markers = edge_markers(beyond, self._camera, busy, self.display)
            left, top = self.top_left
            for (x, y), marker in self._markers.items():
                self._pane[y - top, x - left] = marker.canvas_cell


def _is_notable(view: View, cell: Cell) -> bool:
    """Return whether a cell's tile is one that a mark must not hide from someone looking for a way out."""
    tile = view.tile(cell)
    return bool(tile and (tile.hazard or tile.stairs or tile.opens_to))
