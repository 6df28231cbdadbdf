"""The "rooms" layout: each room is built on to those before it, through a door or a short passage."""

from mud.core.rng import Rng
from mud.dungeon.cellset import (
    SIDES,
    CellSet,
    box,
    grown,
    moved_to,
    oval,
    placements,
    random_cell,
    shifted,
    single_cell,
)
from mud.dungeon.regions import Layout, Sketch

TRIES = 36
MARGIN = 5  # A room is drawn this far from the origin, which leaves space for its passage on any side.


class Rooms(Layout):
    """A layout of rooms of many shapes, packed close."""

    key = "rooms"

    def sketch(self, rng: Rng, space: CellSet) -> Sketch:
        room = _room(rng, large=True)
        return add_rooms(rng, space, moved_to(room, random_cell(rng, placements(room, space))), TRIES)


def add_rooms(rng: Rng, space: CellSet, floor: CellSet, tries: int) -> Sketch:
    """Try `tries` times to build a new room on to `floor`, within `space`."""
    doors = 0
    for attempt in range(tries):
        room = _room(rng, large=attempt < tries // 3)
        rock = space & ~grown(floor | doors)
        if not (places := placements(room, rock)):
            continue
        for side in rng.shuffled(SIDES):
            passage, door = _way_out(rng, room, side)
            fits = places & placements(passage, rock) & placements(door, space)
            opens_on_floor = placements(shifted(door, side), floor)
            if origin := random_cell(rng, fits & opens_on_floor):
                floor |= moved_to(room | passage, origin)
                doors |= moved_to(door, origin)
                break
    return Sketch(floor, doors)


def _room(rng: Rng, large: bool) -> CellSet:
    """Draw a room of a random size and shape, with its top left at (MARGIN, MARGIN)."""
    width, height = (rng.between(9, 15), rng.between(5, 7)) if large else (rng.between(4, 9), rng.between(3, 5))
    whole = box(MARGIN, MARGIN, width, height)
    match rng.below(5) if height >= 5 and width >= 7 else None:
        case 0:
            return oval(MARGIN, MARGIN, width, height)
        case 1:  # A cross.
            return box(MARGIN + 2, MARGIN, width - 4, height) | box(MARGIN, MARGIN + 1, width, height - 2)
        case 2:  # An L.
            return whole & ~box(MARGIN + rng.choice((0, width - 4)), MARGIN + rng.choice((0, height - 2)), 4, 2)
        case 3:  # A hall with two rows of pillars.
            for x in range(2, (width - 1) // 2, 3):
                for column in (MARGIN + x, MARGIN + width - 1 - x):
                    whole &= ~single_cell((column, MARGIN + 1)) & ~single_cell((column, MARGIN + height - 2))
    return whole


def _way_out(rng: Rng, room: CellSet, side: int) -> tuple[CellSet, CellSet]:
    """Return a passage (often empty) from one side of a room, and the door at its end."""
    edge = room & ~shifted(grown(room), -2 * side)
    door, passage = shifted(random_cell(rng, edge & ~shifted(room, -side)), side), 0
    for _ in range(rng.between(2, 3) if rng.chance(25) else 0):
        door, passage = shifted(door, side), passage | door
    return passage, door
