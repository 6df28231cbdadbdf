"""Fills a floor from the kinds that say they are found at its depth."""

from mud.dungeon.area import Area, around, grown, pick, shrunk
from mud.dungeon.draft import Draft
from mud.dungeon.regions import Region
from mud.rules.habitat import MAX_GROUP, Found, bosses_at, found_at

CALM = 8  # No monster starts within this many cells of the stairs by which heroes arrive.


def fill(draft: Draft, region: Region) -> None:
    ground = draft.safe & draft.free & ~draft.where(region.tiles.door)
    for boss in bosses_at(draft.catalog, draft.depth):
        lair = draft.goal & draft.free or grown(draft.goal) & ground
        draft.put(boss.id, pick(draft.rng, lair & ~draft.taken))
    _scatter(draft, "monster", region.monsters, ground & ~grown(draft.start, CALM))
    _scatter(draft, "item", region.items, ground)
    _scatter(draft, "fixture", region.fixtures, shrunk(ground))


def _scatter(draft: Draft, section: str, budget: tuple[int, int], ground: Area) -> None:
    rng = draft.rng
    kinds = found_at(draft.catalog, draft.depth, lambda kind: kind.section == section)
    left = rng.between(*budget)
    while kinds and left > 0 and (middle := pick(rng, ground & ~draft.taken)):
        kind = rng.weighted(kinds)
        near = around(middle, ground, 3)
        for _ in range(max(1, min(rng.between(*kind.parts[Found.key].group), MAX_GROUP))):
            if spot := pick(rng, near & ~draft.taken):
                draft.put(kind.id, spot)
            left -= 1
        ground &= ~grown(near)
