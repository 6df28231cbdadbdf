"""The picture behind the front page: a floor, by the light of a hero who has just arrived."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mud.grid.geometry import Cell
from mud.rules.kinds import Kind
from mud.rules.tiles import Tile
from mud.view.display.canvas import Canvas
from mud.view.knowledge.light import LEVELS
from mud.view.screen.drawing.page_layout import MAX_PAGE_COLUMNS, MAX_PAGE_ROWS
from mud.view.screen.drawing.theme import NO_BACKGROUND, Display, text_style
from mud.view.screen.panes import lighting
from mud.view.screen.panes.map_pane import HERO
from mud.view.screen.panes.tints import over_ground

CELLS_PER_LEVEL = 3  # Of light, across. A cell is about twice as tall as it is wide.


def draw_backdrop(ground: NDArray[np.uint8], tiles: Sequence[Tile], people: Mapping[Cell, Kind], hero: Cell) -> Canvas:
    """`ground` holds indexes into `tiles`."""
    ground, display = ground[:MAX_PAGE_ROWS, :MAX_PAGE_COLUMNS], Display()
    ys, xs = np.indices(ground.shape)
    distances = np.hypot(xs - hero[0], 1.6 * (ys - hero[1]))
    levels = np.clip(LEVELS - 1 - (distances / CELLS_PER_LEVEL).astype(np.intp), 1, None)
    table = lighting.cell_table(tuple(lighting.paint_of(tile, display) for tile in tiles), display)
    canvas = Canvas(ground.shape[1], ground.shape[0])
    canvas.cells[:] = table.take(256 * levels + ground + 1)
    figures = {
        cell: ord(kind.symbol or kind.glyph) | text_style(kind.colour, NO_BACKGROUND) for cell, kind in people.items()
    }
    for (x, y), figure in (figures | {hero: HERO}).items():
        if x < canvas.width and y < canvas.height:
            canvas.cells[y, x] = over_ground(figure, canvas.cells.item(y, x), display.colours)
    return canvas
