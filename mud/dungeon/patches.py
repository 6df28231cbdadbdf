"""The stage that lays lakes, chasms, grass and the like over a floor, and bridges whatever a lake cuts off."""

from mud.dungeon.cellset import (
    CellSet,
    blob,
    connected_parts,
    crowded,
    grown,
    grown_straight,
    noise,
    random_cell,
    shrunk,
)
from mud.dungeon.draft import FloorDraft
from mud.dungeon.passages import joining_passages, short_cuts
from mud.dungeon.regions import Patch, Region
from mud.rules.tiles import Tile

LONGEST_BRIDGE = 12
SMALLEST_ISLAND = 10  # In cells. Smaller ground that a lake cuts off is drowned, not bridged.


def lay_patches(draft: FloorDraft, region: Region) -> None:
    """Lay each of the region's patches that belongs at this depth."""
    for patch in region.patches:
        if patch.depths[0] <= draft.depth <= patch.depths[1]:
            tile = draft.catalog.get(Tile, patch.tile)
            if tile.is_safe:
                lay = _lay_growth
            elif tile.walkable or tile.transparent:
                lay = _lay_lake
            else:
                lay = _lay_vein
            for _ in range(draft.roll(patch.count)):
                lay(draft, region, patch)


def _plain_floor(draft: FloorDraft, region: Region) -> CellSet:
    """Return the plain floor that a patch may cover."""
    return draft.cells_of(region.tiles.floor) & draft.editable


def _lay_growth(draft: FloorDraft, region: Region, patch: Patch) -> None:
    """Lay a patch of safe ground, such as grass or carpet, over the floor."""
    rng, floor = draft.rng, _plain_floor(draft, region)
    if patch.inset:
        rooms = [room for room in connected_parts(shrunk(floor)) if patch.size[0] <= room.bit_count() <= patch.size[1]]
        area = rng.choice(rooms) if rooms else 0
    else:
        area = blob(rng, random_cell(rng, shrunk(floor)), floor, rng.between(*patch.size))
        area |= grown_straight(area) & floor & noise(rng, 4)
    if patch.rim:
        draft.paint((grown_straight(area) | grown(area, 2) & noise(rng, 6)) & floor, patch.rim)
    draft.paint(area, patch.tile)


def _lay_vein(draft: FloorDraft, region: Region, patch: Patch) -> None:
    """Lay a patch of another kind of wall in the rock, where it shows from open ground."""
    rng, rock = draft.rng, draft.cells_of(region.tiles.wall) & draft.editable
    exposed_rock = rock & crowded(draft.ground, 3)
    draft.paint(blob(rng, random_cell(rng, exposed_rock), rock, rng.between(*patch.size)), patch.tile)


def _lay_lake(draft: FloorDraft, region: Region, patch: Patch) -> None:
    """Lay a patch that can't be crossed safely, such as deep water or a chasm, and bridge it."""
    rng, ground = draft.rng, draft.ground
    # Keeping clear of other lakes means that the way across is always over this one.
    dry = ground | draft.cells_of(region.tiles.wall)
    within = shrunk(shrunk(draft.editable & dry)) & ~grown(draft.porches | draft.arena) & ~draft.cells_of(patch.bridge)
    lake = blob(rng, random_cell(rng, shrunk(ground) & within), within, draft.roll(patch.size))
    ground &= ~lake
    for part in connected_parts(ground):
        if part.bit_count() < SMALLEST_ISLAND and not part & draft.porches:
            lake, ground = lake | part, ground & ~part
    if patch.rim:
        draft.paint(grown(lake) & _plain_floor(draft, region), patch.rim)
    draft.paint(lake, patch.tile)
    offshore = lake & ~grown_straight(draft.cells_of(region.tiles.wall))  # A bridge along a wall is a last resort.
    for find, medium in ((joining_passages, offshore), (joining_passages, lake), (short_cuts, offshore)):
        for bridge in find(rng, draft.ground, medium & ~draft.safe, LONGEST_BRIDGE):
            draft.paint(bridge, patch.bridge)
