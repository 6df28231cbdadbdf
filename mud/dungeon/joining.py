"""Makes ground whole and gives it loops, by passages through rock or by bridges over a lake."""

from collections.abc import Iterator

from mud.core.rng import Rng
from mud.dungeon.area import EAST, SIDES, SOUTH, Area, around, first, flood, grown, moved, pick, ripples, spread

DETOUR = 22  # A short cut is made where the way round is longer than this.


def _crossings(near: Area, far: Area, medium: Area, longest: int) -> Iterator[tuple[Area, int, int]]:
    """The straight ways through `medium` from `near` to `far`, shortest first, as (last cells, direction, length)."""
    across, down = (
        medium & ~moved(near | far, SOUTH) & ~moved(near | far, -SOUTH),
        medium & ~moved(near | far, EAST) & ~moved(near | far, -EAST),
    )
    heads = dict.fromkeys(SIDES, near)
    for length in range(1, longest + 1):
        for side in SIDES:
            heads[side] = moved(heads[side], side) & (across if abs(side) == EAST else down)
            if ends := heads[side] & moved(far, -side):
                yield ends, side, length


def _line(end: Area, side: int, length: int) -> Area:
    return sum(moved(end, -side * back) for back in range(length))


def _winding_way(rng: Rng, near: Area, far: Area, medium: Area) -> Area:
    """A shortest way that turns as seldom as it can, or nothing if there is none."""
    rings = []
    for ring in ripples(near, medium):
        rings.append(ring)
        if spot := pick(rng, ring & spread(far)):
            break
    else:
        return 0
    way, heading = spot, EAST
    for ring in reversed(rings[1:-1]):
        heading = next(side for side in (heading, *SIDES) if moved(spot, side) & ring)
        spot = moved(spot, heading)
        way |= spot
    return way


def joins(rng: Rng, ground: Area, medium: Area, longest: int) -> list[Area]:
    """Ways through `medium` that join the parts of `ground`, straight where that is no longer than `longest`."""
    ways, joined = [], flood(first(ground), ground)
    while apart := ground & ~joined:
        if straight := next(_crossings(joined, apart, medium, longest), None):
            way = _line(pick(rng, straight[0]), *straight[1:])
        elif not (way := _winding_way(rng, joined, apart, medium)):
            break
        ways.append(way)
        medium &= ~way
        joined |= flood(way, apart)
    return ways


def short_cuts(rng: Rng, ground: Area, medium: Area, longest: int) -> list[Area]:
    """Straight ways through `medium` between places that are far apart on foot."""
    ways: list[Area] = []
    tried = 0
    for ends, side, length in list(_crossings(ground, ground, medium, longest)):
        while side > 0 and (end := pick(rng, ends & ~tried)):
            way = _line(end, side, length)
            clear = not grown(way) & sum(ways)
            if clear and not around(moved(end, side), ground, DETOUR + 2 * length) & moved(end, -side * length):
                ways.append(way)
                ground |= way
            tried |= grown(end, 2)
    return ways


def doorways(walls: Area, ground: Area) -> Area:
    """The cells with wall on two opposite sides, and ground on the other two."""

    def between(area: Area, side: int) -> Area:
        return moved(area, side) & moved(area, -side)

    return between(walls, EAST) & between(ground, SOUTH) | between(walls, SOUTH) & between(ground, EAST)


def dead_ends(ground: Area, kept: Area) -> Area:
    """The passages that lead nowhere."""
    left = ground
    while True:
        north, east, south, west = (moved(left, side) for side in SIDES)
        through = (north | south) & (east | west) | north & south | east & west
        if not (tips := left & ~through & ~kept):
            return ground & ~left
        left ^= tips
