"""Lays lakes, chasms, grass and the like over a floor. Whatever a lake cuts off is bridged."""

from mud.dungeon.area import Area, blob, crowded, grown, noise, pick, pieces, shrunk, spread
from mud.dungeon.draft import Draft
from mud.dungeon.joining import joins, short_cuts
from mud.dungeon.regions import Patch, Region
from mud.rules.tiles import Tile

LONGEST_BRIDGE = 12
ISLET = 10  # Ground that a lake leaves this small is drowned, not bridged.


def lay_patches(draft: Draft, region: Region) -> None:
    for patch in region.patches:
        if patch.depths[0] <= draft.depth <= patch.depths[1]:
            tile = draft.catalog.get(Tile, patch.tile)
            lay = _growth if tile.is_safe else _lake if tile.walkable or tile.transparent else _vein
            for _ in range(draft.rng.between(*patch.count)):
                lay(draft, region, patch)


def _floor(draft: Draft, region: Region) -> Area:
    return draft.where(region.tiles.floor) & draft.free


def _growth(draft: Draft, region: Region, patch: Patch) -> None:
    rng, floor = draft.rng, _floor(draft, region)
    if patch.inset:
        rooms = [room for room in pieces(shrunk(floor)) if patch.size[0] <= room.bit_count() <= patch.size[1]]
        area = rng.choice(rooms) if rooms else 0
    else:
        area = blob(rng, pick(rng, shrunk(floor)), floor, rng.between(*patch.size))
        area |= spread(area) & floor & noise(rng, 4)
    if patch.rim:
        draft.paint((spread(area) | grown(area, 2) & noise(rng, 6)) & floor, patch.rim)
    draft.paint(area, patch.tile)


def _vein(draft: Draft, region: Region, patch: Patch) -> None:
    rng, rock = draft.rng, draft.where(region.tiles.wall) & draft.free
    face = rock & crowded(draft.ground, 3)
    draft.paint(blob(rng, pick(rng, face), rock, rng.between(*patch.size)), patch.tile)


def _lake(draft: Draft, region: Region, patch: Patch) -> None:
    rng, ground = draft.rng, draft.ground
    # Keeping clear of other lakes means that the way across is always over this one.
    dry = ground | draft.where(region.tiles.wall)
    within = shrunk(shrunk(draft.free & dry)) & ~grown(draft.porches | draft.arena) & ~draft.where(patch.bridge)
    lake = blob(rng, pick(rng, shrunk(ground) & within), within, rng.between(*patch.size))
    ground &= ~lake
    for part in pieces(ground):
        if part.bit_count() < ISLET and not part & draft.porches:
            lake, ground = lake | part, ground & ~part
    if patch.rim:
        draft.paint(grown(lake) & _floor(draft, region), patch.rim)
    draft.paint(lake, patch.tile)
    offshore = lake & ~spread(draft.where(region.tiles.wall))  # A bridge along a wall is a last resort.
    for find, medium in ((joins, offshore), (joins, lake), (short_cuts, offshore)):
        for bridge in find(rng, draft.ground, medium & ~draft.safe, LONGEST_BRIDGE):
            draft.paint(bridge, patch.bridge)
