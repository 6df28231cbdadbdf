"""The "fortress" layout: two wings that mirror one another about a great hall, with a round tower at each corner."""

from collections.abc import Iterator

from mud.core.rng import Rng
from mud.dungeon.cellset import HEIGHT, WIDTH, CellSet, bounds, box, grown, moved_to, oval, shrunk, single_cell
from mud.dungeon.regions import Layout, Sketch

Room = tuple[int, int, int, int]  # x, y, width, height.
MIN_ROOM_WIDTH, MIN_ROOM_HEIGHT = 5, 3


class Fortress(Layout):
    """A layout of halls that share their walls, in mirrored wings."""

    key = "fortress"

    def sketch(self, rng: Rng, space: CellSet) -> Sketch:
        x, y, width, height = bounds(space)
        corner = single_cell((x - 1, y - 1))
        towers, halls, pillars, heart = (moved_to(part, corner) for part in _keep(rng, width + 2, height + 2))
        # What the vaults and the towers leave too thin to be a room is filled in.
        return Sketch((grown(shrunk(halls & space & ~grown(towers))) & ~pillars | towers) & space, heart=heart)


def _keep(rng: Rng, across: int, down: int) -> tuple[CellSet, CellSet, CellSet, CellSet]:
    """Draw a keep that fills a rectangle at (0, 0). Return its towers, its halls, their pillars and its heart."""
    left, top = max(4, rng.between(4, 7) * across // WIDTH), max(3, rng.between(3, 4) * down // HEIGHT)
    height, half_width = down - 2 * top, max(4, rng.between(5, 7) * across // WIDTH)
    hall_left, hall_width = across // 2 - half_width, 2 * half_width + across % 2
    towers = sum(oval(x, y, 9, 5) for x in (left - 3, across - left - 6) for y in (top - 2, down - top - 3))
    floor = 0
    for x, y, width, room_height in _divide(rng, (left, top, hall_left - left - 1, height)):
        if not rng.chance(12):  # Some are left solid, so that not every wall has a room behind it.
            floor |= box(x, y, width, room_height) | box(across - x - width, y, width, room_height)
    least = min(4, height // 5)  # The rows north and south of the hall, each of which hold an anteroom.
    hall_height = min(rng.between(12, 16) * down // HEIGHT, height - 2 * least)
    hall_top = top + rng.between(least, height - hall_height - least)
    floor |= box(hall_left, hall_top, hall_width, hall_height)
    floor |= box(hall_left + 2, top - 1, hall_width - 4, hall_top - top)
    floor |= box(hall_left + 2, hall_top + hall_height + 1, hall_width - 4, top + height - hall_top - hall_height)
    heart = box(hall_left + 4, hall_top + 3, hall_width - 8, hall_height - 6)
    return towers, floor, _pillars(hall_left, hall_top, hall_width, hall_height), heart


def _pillars(x: int, y: int, width: int, height: int) -> CellSet:
    """Return two rows of pillars down the sides of a hall."""
    return sum(
        single_cell((column, row)) for column in (x + 2, x + width - 3) for row in range(y + 2, y + height - 1, 3)
    )


def _divide(rng: Rng, room: Room) -> Iterator[Room]:
    """Split a room in two with a wall, again and again, and yield the rooms that are too small to split."""
    x, y, width, height = room
    can_split_width, can_split_height = width > 2 * MIN_ROOM_WIDTH + 2, height > 2 * MIN_ROOM_HEIGHT + 1
    if can_split_width and (not can_split_height or width > 2 * height or rng.chance(30)):
        cut = rng.between(MIN_ROOM_WIDTH, width - MIN_ROOM_WIDTH - 1)
        yield from _divide(rng, (x, y, cut, height))
        yield from _divide(rng, (x + cut + 1, y, width - cut - 1, height))
    elif can_split_height:
        cut = rng.between(MIN_ROOM_HEIGHT, height - MIN_ROOM_HEIGHT - 1)
        yield from _divide(rng, (x, y, width, cut))
        yield from _divide(rng, (x, y + cut + 1, width, height - cut - 1))
    else:
        yield room
