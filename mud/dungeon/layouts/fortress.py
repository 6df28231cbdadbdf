"""A fortress: two wings that mirror one another about a great hall, with a round tower at each corner."""

from collections.abc import Iterator

from mud.core.rng import Rng
from mud.dungeon.cellset import HEIGHT, WIDTH, CellSet, box, grown, oval, shrunk, single_cell
from mud.dungeon.regions import Layout, Sketch

Room = tuple[int, int, int, int]  # x, y, width, height.
NARROWEST, LOWEST = 5, 3


class Fortress(Layout):
    """Halls that share their walls, in mirrored wings."""

    key = "fortress"

    def sketch(self, rng: Rng, space: CellSet) -> Sketch:
        left, top = rng.between(4, 7), rng.between(3, 4)
        height, half = HEIGHT - 2 * top, rng.between(5, 7)
        middle = WIDTH // 2 - half
        towers = sum(oval(x, y, 9, 5) for x in (left - 3, WIDTH - left - 6) for y in (top - 2, HEIGHT - top - 3))
        floor = 0
        for x, y, width, deep in _divide(rng, (left, top, middle - left - 1, height)):
            if not rng.chance(12):  # Some are left solid, so that not every wall has a room behind it.
                floor |= box(x, y, width, deep) | box(WIDTH - x - width, y, width, deep)
        hall = rng.between(12, 16)
        ends = rng.between(4, height - hall - 4)
        floor |= box(middle, top + ends, 2 * half, hall)
        floor |= box(middle + 2, top - 1, 2 * half - 4, ends)
        floor |= box(middle + 2, top + ends + hall + 1, 2 * half - 4, height - ends - hall)
        pillars = _pillars(middle, top + ends, 2 * half, hall)
        rooms = floor & space & ~grown(towers)
        # What the vaults and the towers leave too thin to be a room is filled in.
        return Sketch(
            (grown(shrunk(rooms)) & ~pillars | towers) & space,
            heart=box(middle + 4, top + ends + 3, 2 * half - 8, hall - 6),
        )


def _pillars(x: int, y: int, width: int, height: int) -> CellSet:
    return sum(
        single_cell((column, row)) for column in (x + 2, x + width - 3) for row in range(y + 2, y + height - 1, 3)
    )


def _divide(rng: Rng, room: Room) -> Iterator[Room]:
    x, y, width, height = room
    upright, across = width > 2 * NARROWEST + 2, height > 2 * LOWEST + 1
    if upright and (not across or width > 2 * height or rng.chance(30)):
        cut = rng.between(NARROWEST, width - NARROWEST - 1)
        yield from _divide(rng, (x, y, cut, height))
        yield from _divide(rng, (x + cut + 1, y, width - cut - 1, height))
    elif across:
        cut = rng.between(LOWEST, height - LOWEST - 1)
        yield from _divide(rng, (x, y, width, cut))
        yield from _divide(rng, (x, y + cut + 1, width, height - cut - 1))
    else:
        yield room
