"""Plans a floor from the content, the seed and the depth.

The order keeps the promises. Vaults go first and the ground is joined without them, so the way down passes through
none. Each later stage leaves that ground in one piece.
"""

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.rng import Rng
from mud.dungeon.area import (
    EVERYWHERE,
    WIDTH,
    Area,
    first,
    fits,
    flood,
    grown,
    oval,
    pick,
    ripples,
    shrunk,
    spots,
    spread,
)
from mud.dungeon.draft import Draft
from mud.dungeon.filling import CALM, fill
from mud.dungeon.joining import dead_ends, doorways, joins, short_cuts
from mud.dungeon.patches import lay_patches
from mud.dungeon.plan import Plan
from mud.dungeon.regions import Region, Sketch, deepest, region_at
from mud.dungeon.town import plan_town
from mud.dungeon.vaults import place_vaults

__all__ = ["deepest", "plan_floor"]

ATTEMPTS = 20
LONGEST_PASSAGE = 6  # Of those that are dug straight.
LEAST_GROUND = 400
ARENA = 13, 7


def plan_floor(catalog: Catalog, seed: str, depth: int) -> Plan:
    """Depth 0 is the town."""
    if depth == 0:
        return plan_town(catalog)
    region, rng = region_at(catalog, depth), Rng.of(seed, depth, "layout")
    for _ in range(ATTEMPTS):
        draft = Draft(catalog, rng, depth, region.tiles.wall)
        place_vaults(draft, region)
        sketch = region.layout.sketch(rng, draft.free)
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
            fill(draft, region)
            return draft.plan(region.name, region.id)
    raise MudError(
        f"[region.{region.id}] leaves too little open ground at depth {depth}. Give it fewer lakes or vaults."
    )


def _build(draft: Draft, region: Region, sketch: Sketch) -> None:
    rng, tiles = draft.rng, region.tiles
    floor, doors = sketch.floor, sketch.doors
    draft.paint((floor | doors | draft.porches) & draft.free, tiles.floor)
    for find in (joins, short_cuts):
        for way in find(rng, draft.ground, draft.free & ~draft.safe, LONGEST_PASSAGE):
            doors |= first(way & spread(draft.ground))
            draft.paint(way, tiles.floor)
    draft.paint(sum(door for door in spots(doors & ~grown(draft.porches)) if rng.chance(region.doors)), tiles.door)


def _clear_arena(draft: Draft, region: Region, heart: Area) -> None:
    """A region ends with its boss, whose blows need room to be stepped out of."""
    width, height = ARENA
    shape = oval(0, 0, width, height)
    to_middle = height // 2 * WIDTH + width // 2
    sites = fits(shape, draft.free) << to_middle & draft.ground
    for _ in range(2):  # The less there is to knock down, the better.
        sites = sites & heart or shrunk(sites) or sites
    if goal := pick(draft.rng, sites):
        draft.goal, draft.arena = goal, shape * goal >> to_middle
        draft.paint(draft.arena, region.tiles.floor)


def _tidy(draft: Draft, region: Region) -> None:
    """Fills in dead ends, and takes away doors that have lost their walls."""
    draft.paint(dead_ends(draft.ground, draft.porches | spread(draft.hazards)), region.tiles.wall)
    doors = draft.where(region.tiles.door) & draft.free
    sound = doorways(EVERYWHERE & ~draft.safe & ~draft.hazards, draft.safe & ~doors)
    draft.paint(doors & ~sound, region.tiles.floor)


def _is_whole(ground: Area) -> bool:
    return flood(first(ground), ground) == ground


def _place_stairs(draft: Draft, region: Region) -> bool:
    rng, ground = draft.rng, draft.ground
    roomy = shrunk(ground) & draft.where(region.tiles.floor)
    draft.goal = draft.goal or pick(rng, _far_from(pick(rng, ground), ground, roomy))
    quiet = roomy & ~grown(draft.guards, CALM) & ~grown(draft.goal, CALM + 2)
    draft.start = pick(rng, _far_from(draft.goal, ground, quiet))
    draft.paint(draft.start, region.tiles.stairs_up)
    draft.free &= ~draft.start
    if draft.depth < deepest(draft.catalog):
        draft.paint(draft.goal, region.tiles.stairs_down)
        draft.free &= ~draft.goal
    return bool(draft.start and draft.goal)


def _far_from(origin: Area, ground: Area, among: Area) -> Area:
    """The farthest quarter, by distance on foot."""
    rings = [ring & among for ring in ripples(origin, ground) if ring & among]
    return sum(rings[len(rings) * 3 // 4 :])


def _hide_doors(draft: Draft, region: Region) -> None:
    walls = draft.where(region.tiles.wall)
    doors = draft.where(region.tiles.door) & draft.free & doorways(walls, draft.safe)
    left = draft.rng.between(*region.secret_doors)
    for door in draft.rng.shuffled(spots(doors)):
        rest = (draft.ground | draft.start | draft.goal) & ~door
        if left and not dead_ends(rest, draft.porches | spread(draft.hazards)) and _is_whole(rest):
            draft.paint(door, region.tiles.secret_door)
            left -= 1
