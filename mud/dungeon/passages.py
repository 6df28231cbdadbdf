"""Passages that join separate ground and give it loops. They cross a `medium`: rock to dig, or a lake to bridge."""

from collections.abc import Iterator
from itertools import islice

from mud.core.rng import Rng
from mud.dungeon.cellset import (
    EAST,
    SIDES,
    SOUTH,
    CellSet,
    first_cell,
    flood,
    flood_rings,
    grown,
    grown_straight,
    random_cell,
    shifted,
)

DETOUR = 22  # A short cut is made where the way round is longer than this.


def _crossings(near: CellSet, far: CellSet, medium: CellSet, longest: int) -> Iterator[tuple[CellSet, int, int]]:
    """Yield the straight ways through `medium` from `near` to `far`, shortest first.

    Each result is (the last cells of all such ways, their direction, their length).
    """
    # A way must not run alongside open ground, or it would only widen a room.
    across = medium & ~shifted(near | far, SOUTH) & ~shifted(near | far, -SOUTH)
    down = medium & ~shifted(near | far, EAST) & ~shifted(near | far, -EAST)
    heads = dict.fromkeys(SIDES, near)
    for length in range(1, longest + 1):
        for side in SIDES:
            heads[side] = shifted(heads[side], side) & (across if abs(side) == EAST else down)
            if ends := heads[side] & shifted(far, -side):
                yield ends, side, length


def _line(end: CellSet, side: int, length: int) -> CellSet:
    """Return the `length` cells that lead up to `end` in the direction `side`."""
    return sum(shifted(end, -side * back) for back in range(length))


def _winding_way(rng: Rng, near: CellSet, far: CellSet, medium: CellSet) -> CellSet:
    """Return a shortest way from `near` to `far` that turns as seldom as it can, or 0 if there is none."""
    rings = []
    for ring in flood_rings(near, medium):
        rings.append(ring)
        if spot := random_cell(rng, ring & grown_straight(far)):
            break
    else:
        return 0
    way, heading = spot, EAST
    for ring in reversed(rings[1:-1]):
        heading = next(side for side in (heading, *SIDES) if shifted(spot, side) & ring)
        spot = shifted(spot, heading)
        way |= spot
    return way


def joining_passages(rng: Rng, ground: CellSet, medium: CellSet, longest: int) -> list[CellSet]:
    """Return ways through `medium` that join all of `ground`. Each is straight if `longest` cells will do."""
    ways, joined = [], flood(first_cell(ground), ground)
    while apart := ground & ~joined:
        if straight := next(_crossings(joined, apart, medium, longest), None):
            way = _line(random_cell(rng, straight[0]), *straight[1:])
        elif not (way := _winding_way(rng, joined, apart, medium)):
            break
        ways.append(way)
        medium &= ~way
        joined |= flood(way, apart)
    return ways


def short_cuts(rng: Rng, ground: CellSet, medium: CellSet, longest: int) -> list[CellSet]:
    """Return straight ways through `medium` between places that are far apart on foot."""
    ways: list[CellSet] = []
    tried = 0
    for ends, side, length in list(_crossings(ground, ground, medium, longest)):
        while side > 0 and (end := random_cell(rng, ends & ~tried)):
            way = _line(end, side, length)
            clear = not grown(way) & sum(ways)
            near_mouth, far_mouth = shifted(end, -side * length), shifted(end, side)
            if clear and not _are_near(near_mouth, far_mouth, ground, DETOUR + 2 * length):
                ways.append(way)
                ground |= way
            tried |= grown(end, 2)
    return ways


def _are_near(one: CellSet, other: CellSet, ground: CellSet, steps: int) -> bool:
    """Return whether two cells of the ground are at most `steps` straight steps apart."""
    return any(ring & other for ring in islice(flood_rings(one, ground), steps + 1))


def doorways(walls: CellSet, ground: CellSet) -> CellSet:
    """Return the cells with wall on two opposite sides, and ground on the other two."""

    def between(area: CellSet, side: int) -> CellSet:
        return shifted(area, side) & shifted(area, -side)

    return between(walls, EAST) & between(ground, SOUTH) | between(walls, SOUTH) & between(ground, EAST)


def dead_ends(ground: CellSet, kept: CellSet) -> CellSet:
    """Return the cells of passages that lead nowhere. One that ends at a `kept` cell leads somewhere."""
    left = ground
    while True:
        north, east, south, west = (shifted(left, side) for side in SIDES)
        through = (north | south) & (east | west) | north & south | east & west
        if not (tips := left & ~through & ~kept):
            return ground & ~left
        left ^= tips
