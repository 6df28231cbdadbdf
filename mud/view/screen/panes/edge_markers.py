"""Markers on the map's edge, such as `↑g`, for what the hero can see but the window is too small to show."""

from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from mud.grid.geometry import Cell
from mud.view.display.cells import BOLD, style
from mud.view.screen.drawing.theme import BRIGHT, NIGHT, Display
from mud.view.screen.panes.camera import Camera
from mud.view.screen.panes.tints import over_ground

MAX_MARKERS = 12
_BACKGROUND = (58, 58, 74)
_ARROWS = {"up": ("↑", "^"), "down": ("↓", "v"), "left": ("←", "<"), "right": ("→", ">")}
_SIDESTEPS = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8, -8)  # Tried in turn, when a spot is taken.


class EdgeMarker(NamedTuple):
    """One half of a marker: the arrow, or the glyph of what it points to."""

    target: Cell  # The cell beyond the edge.
    canvas_cell: int


def edge_markers(
    beyond: Iterable[tuple[Cell, int]], camera: Camera, busy: Container[Cell], display: Display
) -> dict[Cell, EdgeMarker]:
    """Place a marker for each cell beyond the edge, given with its figure, and the most important first.

    Return them by the cell of the map that each covers. None covers a `busy` cell.
    """
    markers: dict[Cell, EdgeMarker] = {}
    arrow_style = style(BRIGHT, _BACKGROUND if display.has_shades else NIGHT, BOLD)
    for target, figure in islice(beyond, MAX_MARKERS):
        edge = _edge_toward(target, camera)
        for spot in _spots(target, edge, camera):
            if all(camera.shows(cell) and cell not in busy and cell not in markers for cell in spot):
                markers[spot[0]] = EdgeMarker(target, ord(display.glyph(*_ARROWS[edge])) | arrow_style)
                markers[spot[1]] = EdgeMarker(target, over_ground(figure, arrow_style, display.colours))
                break
    return markers


def _edge_toward(target: Cell, camera: Camera) -> str:
    left, top = camera.top_left
    if target[1] < top:
        return "up"
    if target[1] >= top + camera.height:
        return "down"
    return "left" if target[0] < left else "right"


def _spots(target: Cell, edge: str, camera: Camera) -> Iterator[tuple[Cell, Cell]]:
    """Yield pairs of cells for an arrow and a glyph, nearest to the target first."""
    left, top = camera.top_left
    x = max(left + 1, min(target[0], left + camera.width - 1))
    y = max(top, min(target[1], top + camera.height - 1))
    for step in _SIDESTEPS:
        glyph_x, glyph_y = (x + step, y) if edge in ("up", "down") else (x, y + step)
        yield (glyph_x - 1, glyph_y), (glyph_x, glyph_y)
