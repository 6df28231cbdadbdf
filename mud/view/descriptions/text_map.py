"""The `map` command's picture of the surroundings, in ASCII, with its key."""

from collections.abc import Mapping

from mud.grid.geometry import Cell
from mud.view.messages import Message, PictureRow
from mud.view.view import View

Mark = tuple[str, str]  # A glyph, and the name of what it stands for.

NEAR_REACH = 20, 8  # Cells to each side of the hero, and above and below it.
WIDE_REACH = 60, 30
UNDER_WIND_UP: Mark = "_", "a blow lands here"
HERO: Mark = "@", "you"
UNSEEN: Mark = " ", ""
OBVIOUS_GLYPHS = " .#@"  # These are left out of the key.


def text_map(view: View, reach: Cell = NEAR_REACH) -> list[Message]:
    # Where several things share a cell, the later ones are drawn on top.
    marks = {thing.cell: (thing.look.glyph, thing.look.name) for thing in view.things}
    marks |= {overlay.cell: (overlay.glyph, overlay.name) for overlay in view.overlays}
    marks |= dict.fromkeys(view.marked_cells, UNDER_WIND_UP)
    marks |= {creature.cell: (creature.look.glyph, creature.look.name) for creature in view.creatures}
    marks[view.cell] = HERO
    rows = map_rows(view, marks, reach)
    key = dict.fromkeys([HERO, *(mark for row in rows for mark in row if mark[0] not in OBVIOUS_GLYPHS)])
    picture = _cropped(["".join(glyph for glyph, _ in row).rstrip() for row in rows])
    return [*map(PictureRow, picture), Message("   ".join(f"{glyph} {name}" for glyph, name in key), "faint")]


def map_rows(view: View, marks: Mapping[Cell, Mark], reach: Cell) -> list[list[Mark]]:
    """Return the rows of cells within `reach` of the hero: each cell's mark if it has one, and otherwise its tile."""

    def mark_at(cell: Cell) -> Mark:
        if cell in marks:
            return marks[cell]
        tile = view.tile(cell)
        return (tile.glyph, tile.name) if tile else UNSEEN

    (hero_x, hero_y), (across, down) = view.cell, reach
    columns = range(hero_x - across, hero_x + across + 1)
    return [[mark_at((x, y)) for x in columns] for y in range(hero_y - down, hero_y + down + 1)]


def _cropped(rows: list[str]) -> list[str]:
    """Cut the blank margins from above, below and the left of a picture."""
    drawn = [number for number, row in enumerate(rows) if row]
    indent = min(len(row) - len(row.lstrip()) for row in rows if row)
    return [row[indent:] for row in rows[drawn[0] : drawn[-1] + 1]]
