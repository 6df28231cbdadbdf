"""The whole floor at once. Where it is taller than the screen, each line shows two rows, as half blocks."""

import numpy as np

from mud.grid.geometry import Cell
from mud.rules.activities.travelling import Travel
from mud.rules.tiles import Tile
from mud.view.display.canvas import Canvas
from mud.view.display.cells import REVERSE, Rgb, rgb, style
from mud.view.screen.drawing.contrast import legible
from mud.view.screen.drawing.text import Box, TextLine
from mud.view.screen.drawing.theme import BAD, BRIGHT, HALF_BLOCKS, LAMP, NIGHT, TEXT, Display, mix, text_style
from mud.view.screen.modes.cursors import Cursor
from mud.view.screen.modes.mode import ScreenContext
from mud.view.screen.panes.bottom_bar import cell_summary, text_and_keys
from mud.view.screen.panes.panel_sections import blow_advice
from mud.view.view import View

WALL: Rgb = (34, 38, 58)
GROUND: Rgb = (112, 96, 72)
ASCII_HALF_BLOCKS = {(False, False): " ", (False, True): ".", (True, False): "'", (True, True): ":"}
HAZARD_GLYPH = "░", "~"  # In Unicode and in ASCII. A chasm's own colon would pass for ground.


def _tile_colour(tile: Tile | None) -> Rgb:
    if tile is None:
        return NIGHT
    if tile.opens_to or tile.closes_to or tile.hazard:
        return mix(rgb(tile.background), rgb(tile.colour), 0.1 if tile.hazard else 0.55)
    return mix(GROUND, rgb(tile.colour), 0.3) if tile.walkable else WALL


def _two_tile_cell(upper: Tile | None, lower: Tile | None, display: Display) -> int:
    """Return the canvas cell that shows one tile above another."""
    safe = bool(upper and upper.is_safe), bool(lower and lower.is_safe)
    hazard = next((tile for tile in (upper, lower) if tile and tile.hazard), None)
    if hazard and not any(safe):
        return ord(display.glyph(*HAZARD_GLYPH)) | style(legible(rgb(hazard.colour), NIGHT, display.colours), NIGHT)
    if display.has_shades and display.unicode:
        return ord("▀") | style(_tile_colour(upper), _tile_colour(lower))
    return ord(display.glyph(HALF_BLOCKS[safe], ASCII_HALF_BLOCKS[safe])) | style(mix(GROUND, TEXT, 0.3), NIGHT)


class FloorMap(Cursor):
    """An overview of the remembered floor, with a cursor for choosing where to travel."""

    def __init__(self, screen: ScreenContext, view: View) -> None:
        super().__init__(screen, view.cell)
        self._corner = 0, 0  # Where on the screen the floor's top left cell is.
        self._rows_per_line = 1

    def tab_stops(self, view: View) -> list[Cell]:
        return [*view.way_cells, *(thing.cell for thing in view.things)]

    def on_key(self, key: str, view: View) -> None:
        action = self.screen.keymap.action_for(key)
        if action and action.name in ("up", "down"):
            if stairs := view.remembered_cells(lambda tile: tile.stairs == action.name):
                self.move_to(stairs[0], view)
        elif action and action.name == "map":
            self.screen.close(self)
        else:
            super().on_key(key, view)

    def accept(self, view: View) -> None:
        self.screen.close(self)
        if (cell := self.cell) != view.cell:
            self.screen.act(lambda view: Travel(cell), view)

    def cell_at(self, x: int, y: int, view: View) -> Cell | None:
        """Return the cell at a position on the screen. Of two that share it, prefer a landmark, then open ground."""
        x, y = x - self._corner[0], (y - self._corner[1]) * self._rows_per_line
        cells = [(x, y + row) for row in range(self._rows_per_line)]
        stops = self.tab_stops(view)
        return max(cells, key=lambda cell: (cell in stops, bool((tile := view.tile(cell)) and tile.walkable)))

    def bottom_bar(self, view: View, width: int) -> TextLine:
        health = (f" Health {view.health.current}/{view.health.maximum} ", text_style(TEXT))
        keys = (("Enter", "go"), ("Tab", "next"), ("Esc", "close"))
        summary = f" {cell_summary(view, self.cell)}", text_style(BRIGHT)
        if advice := blow_advice(view):  # The floor's map may cover the panel, and it shows no marked cells.
            return text_and_keys((health, (f" {advice}", text_style(BAD, bold=True)), summary), keys, width)
        return text_and_keys((health, summary), keys, width)

    def paint(self, canvas: Canvas, room: Box, view: View) -> None:
        display, memory, tiles = self.screen.display, view.memory, [None, *view.palette]
        self._rows_per_line = rows = 1 if memory.shape[0] <= room.height else 2
        padded = np.pad(memory, ((0, memory.shape[0] % rows), (0, 0)))
        pairs = np.array([[_two_tile_cell(upper, lower, display) for lower in tiles] for upper in tiles])
        picture = pairs[padded[::rows], padded[rows - 1 :: rows]]
        background = mix(GROUND, NIGHT, 0.6) if display.has_shades else NIGHT
        for (x, y), (char, colour) in self._landmarks(view).items():
            picture[y // rows, x] = ord(char) | style(legible(colour, background, display.colours), background)
        x, y = self.cell[0], self.cell[1] // rows
        under = self._landmarks(view).get(self.cell, ("X", LAMP))[0]
        picture[y, x] = ord(under) | style(LAMP, NIGHT, REVERSE)
        # A floor from a pack may be larger still, and then the picture follows the cursor.
        left = max(0, min(x - room.width // 2, picture.shape[1] - room.width))
        top = max(0, min(y - room.height // 2, picture.shape[0] - room.height))
        picture = picture[top : top + room.height, left : left + room.width]
        box = Box(
            room.x + (room.width - picture.shape[1]) // 2,
            room.y + (room.height - len(picture)) // 2,
            picture.shape[1],
            len(picture),
        )
        self._corner = box.x - left, box.y - top
        canvas.cells[room.slices] = ord(" ") | text_style(TEXT, NIGHT)
        canvas.cells[box.slices] = picture

    def paint_known(self, view: View, widest: int, tallest: int) -> Canvas:
        """Return a canvas of only the part of the floor that is known, for a front end that can enlarge it."""
        height, width = view.memory.shape
        whole = Canvas(min(width, widest), min(height, tallest))
        self.paint(whole, Box(0, 0, whole.width, whole.height), view)
        if (whole.height, whole.width) != (height, width):
            return whole
        ys, xs = np.nonzero(view.memory)
        xs, ys = np.append(xs, self.cell[0]), np.append(ys, self.cell[1])
        left, top = int(xs.min()), int(ys.min())
        known = whole.cells[top : ys.max() + 1, left : xs.max() + 1]
        canvas, self._corner = Canvas(known.shape[1], known.shape[0]), (-left, -top)
        canvas.cells[:] = known
        return canvas

    def _landmarks(self, view: View) -> dict[Cell, tuple[str, Rgb]]:
        """Return the glyph and colour of all that is drawn over the ground. Later entries hide earlier ones."""
        stairs = [(cell, view.tile(cell)) for cell in view.way_cells]
        return {
            **{thing.cell: (thing.look.glyph, rgb(thing.look.colour)) for thing in view.things},
            **{each.cell: (each.look.glyph, rgb(each.look.colour)) for each in view.creatures},
            **{cell: (tile.glyph, rgb(tile.colour)) for cell, tile in stairs if tile},
            view.cell: ("@", BRIGHT),
        }
