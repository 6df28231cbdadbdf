"""A small picture of the surroundings in ASCII, with its key."""

from mud.grid.geometry import Cell
from mud.view.messages import Message, PictureRow
from mud.view.view import View

NEAR_REACH = 20, 8  # Cells to each side of the hero, and above and below it.
WIDE_REACH = 60, 30
MARKED = "_", "a blow lands here"


def text_map(view: View, reach: Cell = NEAR_REACH) -> list[Message]:
    marks = {thing.cell: (thing.look.glyph, thing.look.name) for thing in view.things}
    marks |= {overlay.cell: (overlay.glyph, overlay.name) for overlay in view.overlays}
    marks |= {cell: MARKED for blow in view.wind_ups if blow.threatens for cell in blow.cells}
    marks |= {creature.cell: (creature.look.glyph, creature.look.name) for creature in view.creatures}
    marks[view.cell] = "@", "you"
    (x, y), (across, down) = view.cell, reach
    rows, key = [], {marks[view.cell]: None}
    for j in range(y - down, y + down + 1):
        row = ""
        for i in range(x - across, x + across + 1):
            tile = view.tile((i, j))
            glyph, name = marks.get((i, j)) or ((tile.glyph, tile.name) if tile else (" ", ""))
            row += glyph
            if glyph not in " .#@":
                key[glyph, name] = None
        rows.append(row.rstrip())
    drawn = [number for number, row in enumerate(rows) if row]
    indent = min(len(rows[number]) - len(rows[number].lstrip()) for number in drawn)
    picture = [PictureRow(row[indent:]) for row in rows[drawn[0] : drawn[-1] + 1]]
    return [*picture, Message("   ".join(f"{glyph} {name}" for glyph, name in key), "faint")]
