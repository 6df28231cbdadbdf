"""Fills a floor from the kinds that say they are found at its depth."""

from collections.abc import Callable

from mud.dungeon.area import Area, around, grown, pick, shrunk
from mud.dungeon.draft import Draft
from mud.dungeon.regions import Region
from mud.rules.habitat import Found, bosses_at
from mud.rules.kinds import Kind
from mud.rules.terrain.mechanisms import Trap

CALM = 8  # No monster starts within this many cells of the stairs by which heroes arrive.


def fill(draft: Draft, region: Region) -> None:
    rng, ground = draft.rng, draft.ground & ~draft.where(region.tiles.door)
    lair = draft.goal & draft.free  # The goal itself, on the last floor; elsewhere the stairs are there.
    bosses = bosses_at(draft.catalog, draft.depth)
    for boss in bosses:
        draft.put(boss.id, lair or pick(rng, around(draft.goal, ground, 2) & ground & ~draft.taken))
        lair = 0
    # There is always a way round what has open ground on every side.
    roomy = shrunk(ground) & ~grown(draft.goal)
    for key in draft.keys:
        vacant = roomy & ~grown(draft.taken)
        draft.put(key, pick(rng, vacant & ~grown(draft.porches, CALM) or vacant))
    wild = ground & ~grown(draft.start, CALM)
    if bosses:
        wild &= ~grown(draft.goal, CALM)
    _scatter(draft, region.monsters, wild, lambda kind: kind.section == "monster")
    _scatter(draft, region.items, ground, lambda kind: kind.section == "item")
    _scatter(draft, region.fixtures, roomy & ~grown(draft.taken), lambda kind: _is_fixture(kind, trap=False))
    unguarded = roomy & ~grown(draft.taken) & ~grown(draft.start, 3)
    _scatter(draft, region.traps, unguarded, lambda kind: _is_fixture(kind, trap=True))


def _is_fixture(kind: Kind, trap: bool) -> bool:
    return kind.section in ("fixture", "person") and bool(kind.part(Trap)) == trap


def _scatter(draft: Draft, budget: tuple[int, int], ground: Area, wanted: Callable[[Kind], bool]) -> None:
    rng, kinds = draft.rng, draft.found(wanted, draft.depth)
    left = rng.between(*budget)
    while kinds and left > 0 and (middle := pick(rng, ground & ~draft.taken)):
        kind = rng.weighted(kinds)
        near = around(middle, ground, 3)
        for id in kind.parts[Found.key].band(kind, rng):
            if spot := pick(rng, near & ~draft.taken):
                draft.put(id, spot)
            left -= 1
        ground &= ~grown(near)
