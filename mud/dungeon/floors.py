"""Plans a floor from the content, the seed and the depth.

The order keeps the promises. Vaults go first and the ground is joined without them, so the way down passes through
none. Each later stage leaves that ground in one piece.
"""

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.rng import Rng
from mud.dungeon.cellset import (
    EVERYWHERE,
    WIDTH,
    CellSet,
    each_cell,
    first_cell,
    flood,
    flood_rings,
    grown,
    grown_straight,
    oval,
    placements,
    random_cell,
    shrunk,
)
from mud.dungeon.draft import FloorDraft
from mud.dungeon.passages import dead_ends, doorways, joining_passages, short_cuts
from mud.dungeon.patches import lay_patches
from mud.dungeon.plan import FloorPlan
from mud.dungeon.population import QUIET_RADIUS, populate
from mud.dungeon.regions import Region, Sketch, deepest, region_at
from mud.dungeon.town import plan_town
from mud.dungeon.vaults import place_vaults

__all__ = ["deepest", "plan_floor"]

ATTEMPTS = 20
LONGEST_PASSAGE = 6  # Of those that are dug straight.
LEAST_GROUND = 400
ARENA = 13, 7


def plan_floor(catalog: Catalog, seed: str, depth: int) -> FloorPlan:
    """Depth 0 is the town."""
    if depth == 0:
        return plan_town(catalog)
    region, rng = region_at(catalog, depth), Rng.of(seed, depth, "layout")
    for _ in range(ATTEMPTS):
        draft = FloorDraft(catalog, rng, depth, region.tiles.wall)
        place_vaults(draft, region)
        sketch = region.layout.sketch(rng, draft.editable)
        _build(draft, region, sketch)
        if depth == region.depths[1]:
            _clear_arena(draft, region, sketch.heart)
        lay_patches(draft, region)
        _tidy(draft, region)
        sound = _is_whole(draft.ground) and draft.ground.bit_count() >= LEAST_GROUND
        if sound and _place_stairs(draft, region):
            _hide_doors(draft, region)
            # A stream of its own, so that a new monster or item moves no stairs.
            draft.rng = Rng.of(seed, depth, "filling")
            populate(draft, region)
            return draft.to_plan(region.name, region.id)
    raise MudError(
        f"[region.{region.id}] leaves too little open ground at depth {depth}. Give it fewer lakes or vaults."
    )


def _build(draft: FloorDraft, region: Region, sketch: Sketch) -> None:
    rng, tiles = draft.rng, region.tiles
    floor, doors = sketch.floor, sketch.doors
    draft.paint((floor | doors | draft.porches) & draft.editable, tiles.floor)
    for find in (joining_passages, short_cuts):
        for way in find(rng, draft.ground, draft.editable & ~draft.safe, LONGEST_PASSAGE):
            doors |= first_cell(way & grown_straight(draft.ground))
            draft.paint(way, tiles.floor)
    draft.paint(sum(door for door in each_cell(doors & ~grown(draft.porches)) if rng.chance(region.doors)), tiles.door)


def _clear_arena(draft: FloorDraft, region: Region, heart: CellSet) -> None:
    """A region ends with its boss, whose blows need room to be stepped out of."""
    width, height = ARENA
    shape = oval(0, 0, width, height)
    to_middle = height // 2 * WIDTH + width // 2
    sites = placements(shape, draft.editable) << to_middle & draft.ground
    for _ in range(2):  # The less there is to knock down, the better.
        sites = sites & heart or shrunk(sites) or sites
    if goal := random_cell(draft.rng, sites):
        draft.goal, draft.arena = goal, shape * goal >> to_middle
        draft.paint(draft.arena, region.tiles.floor)


def _tidy(draft: FloorDraft, region: Region) -> None:
    """Fills in dead ends, and takes away doors that have lost their walls."""
    draft.paint(dead_ends(draft.ground, draft.porches | grown_straight(draft.hazards)), region.tiles.wall)
    doors = draft.cells_of(region.tiles.door) & draft.editable
    sound = doorways(EVERYWHERE & ~draft.safe & ~draft.hazards, draft.safe & ~doors)
    draft.paint(doors & ~sound, region.tiles.floor)


def _is_whole(ground: CellSet) -> bool:
    return flood(first_cell(ground), ground) == ground


def _place_stairs(draft: FloorDraft, region: Region) -> bool:
    rng, ground = draft.rng, draft.ground
    roomy = shrunk(ground) & draft.cells_of(region.tiles.floor)
    draft.goal = draft.goal or random_cell(rng, _far_from(random_cell(rng, ground), ground, roomy))
    quiet = roomy & ~grown(draft.guards, QUIET_RADIUS) & ~grown(draft.goal, QUIET_RADIUS + 2)
    draft.start = random_cell(rng, _far_from(draft.goal, ground, quiet))
    draft.paint(draft.start, region.tiles.stairs_up)
    draft.editable &= ~draft.start
    if draft.depth < deepest(draft.catalog):
        draft.paint(draft.goal, region.tiles.stairs_down)
        draft.editable &= ~draft.goal
    return bool(draft.start and draft.goal)


def _far_from(origin: CellSet, ground: CellSet, among: CellSet) -> CellSet:
    """The farthest quarter, by distance on foot."""
    rings = [ring & among for ring in flood_rings(origin, ground) if ring & among]
    return sum(rings[len(rings) * 3 // 4 :])


def _hide_doors(draft: FloorDraft, region: Region) -> None:
    walls = draft.cells_of(region.tiles.wall)
    doors = draft.cells_of(region.tiles.door) & draft.editable & doorways(walls, draft.safe)
    left = draft.rng.between(*region.secret_doors)
    for door in draft.rng.shuffled(each_cell(doors)):
        rest = (draft.ground | draft.start | draft.goal) & ~door
        if left and not dead_ends(rest, draft.porches | grown_straight(draft.hazards)) and _is_whole(rest):
            draft.paint(door, region.tiles.secret_door)
            left -= 1
