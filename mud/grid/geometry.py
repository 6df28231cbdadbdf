"""Cells, directions and shapes. (0, 0) is the top left, and a cell is (x, y)."""

from functools import cache

Cell = tuple[int, int]

MAX_SIDE = 1024

DIRECTIONS: dict[str, Cell] = {
    "north": (0, -1),
    "east": (1, 0),
    "south": (0, 1),
    "west": (-1, 0),
    "northeast": (1, -1),
    "southeast": (1, 1),
    "southwest": (-1, 1),
    "northwest": (-1, -1),
}
STEPS = tuple(DIRECTIONS.values())  # This order breaks every tie between equal steps.
COMPASS = {step: name for name, step in DIRECTIONS.items()}


def add(a: Cell, b: Cell) -> Cell:
    return a[0] + b[0], a[1] + b[1]


def steps_between(a: Cell, b: Cell) -> int:
    """Return the number of moves between two cells over open ground. A diagonal counts as one."""
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    return across if across > down else down  # Twice as fast as `max`, and asked all the time.


def squared_distance(a: Cell, b: Cell) -> int:
    dx, dy = a[0] - b[0], a[1] - b[1]
    return dx * dx + dy * dy


def within(a: Cell, b: Cell, radius: int) -> bool:
    """Return whether `b` is in the round disc about `a` that sight, range and bursts use. Radius 1 is 3 by 3."""
    dx, dy = a[0] - b[0], a[1] - b[1]
    return dx * dx + dy * dy <= radius * (radius + 1)


def heading(origin: Cell, target: Cell) -> Cell:
    """Return the nearest of the eight directions from one cell to another; (0, 0) from a cell to itself."""
    dx, dy = target[0] - origin[0], target[1] - origin[1]
    # 5/12 is close to tan 22.5°, the edge between a straight and a diagonal direction.
    x = 0 if 12 * abs(dx) <= 5 * abs(dy) else 1 if dx > 0 else -1
    y = 0 if 12 * abs(dy) <= 5 * abs(dx) else 1 if dy > 0 else -1
    return x, y


@cache
def disc(radius: int) -> tuple[Cell, ...]:
    """Return the offsets within `radius`, nearest first."""
    side = range(-radius, radius + 1)
    offsets = [(x, y) for y in side for x in side if within((0, 0), (x, y), radius)]
    return tuple(sorted(offsets, key=lambda offset: squared_distance((0, 0), offset)))


def in_cone(origin: Cell, toward: Cell, cell: Cell) -> bool:
    """Return whether `cell` is within 45° of the line from `origin` toward another cell."""
    dot = (toward[0] - origin[0]) * (cell[0] - origin[0]) + (toward[1] - origin[1]) * (cell[1] - origin[1])
    return dot > 0 and 2 * dot * dot >= squared_distance(origin, toward) * squared_distance(origin, cell)


def ray(origin: Cell, through: Cell, length: int, lean: int = 0) -> list[Cell]:
    """Return `length` cells after `origin` on a straight line. `lean`, 0 or 1, picks the side where it splits two."""
    dx, dy = through[0] - origin[0], through[1] - origin[1]
    if not (span := max(abs(dx), abs(dy))):
        return []
    return [
        (origin[0] + (2 * dx * i + span - lean) // (2 * span), origin[1] + (2 * dy * i + span - lean) // (2 * span))
        for i in range(1, length + 1)
    ]
