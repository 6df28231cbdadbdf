"""Floor generation from start to finish: `plan_floor` runs each stage in turn, for each sector of a floor.

The order of the stages is what makes every floor playable. Vaults go first and the ground is joined without them, so
the way down passes through none. Each later stage leaves that ground in one piece.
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
    moved_to,
    oval,
    placements,
    random_cell,
    shrunk,
)
from mud.dungeon.draft import FloorDraft
from mud.dungeon.drawn_areas import plan_drawn
from mud.dungeon.link_sites import with_links
from mud.dungeon.passages import dead_ends, doorways, joining_passages, short_cuts
from mud.dungeon.patches import lay_patches
from mud.dungeon.plan import FloorPlan
from mud.dungeon.population import QUIET_RADIUS, populate
from mud.dungeon.regions import Region, Sketch
from mud.dungeon.sectors import Sector, divide, stitch
from mud.dungeon.vaults import place_vaults
from mud.rules.areas import Floor, floors_of, is_descent
from mud.rules.habitat import bosses_at
from mud.rules.movement.links import ends_on

ATTEMPTS = 20
LONGEST_PASSAGE = 6  # In cells, for those that are dug straight.
LEAST_GROUND = 400  # In cells, for each 64 by 32. A sector with less open ground is made again.
ARENA = 13, 7  # Width and height.
FEW_SPARE_CELLS = 16


def plan_floor(catalog: Catalog, seed: str, floor: Floor) -> FloorPlan:
    """Make the plan of one floor, drawn or generated, from the content and a seed."""
    if floor.area.map:
        return plan_drawn(catalog, seed, floor)
    return with_links(catalog, seed, floor, _generate(catalog, seed, floor))


def stream_name(catalog: Catalog, seed: str, floor: Floor) -> tuple[str | int, ...]:
    """Return what a floor's random streams are named by. A seed's main descent is the same whatever its id."""
    return (seed, floor.depth) if is_descent(catalog, floor.area.id) else (seed, floor.area.id, floor.number)


def _generate(catalog: Catalog, seed: str, floor: Floor) -> FloorPlan:
    sectors = divide(Rng.of(*stream_name(catalog, seed, floor), "sectors"), *floor.area.dimensions)
    return stitch([(sector, _generate_sector(catalog, seed, floor, sector)) for sector in sectors])


def _generate_sector(catalog: Catalog, seed: str, floor: Floor, sector: Sector) -> FloorPlan:
    region, stream = catalog.get(Region, floor.region), (*stream_name(catalog, seed, floor), *sector.stream)
    rng, below = Rng.of(*stream, "layout"), floors_of(catalog, floor.area.id)[floor.number :]
    has_arena = not below or below[0].region != floor.region or (bosses_at(catalog, floor) and floor.area.region)
    is_cramped = sector.share(LEAST_GROUND) < LEAST_GROUND
    for attempt in range(2 * ATTEMPTS if is_cramped else ATTEMPTS):
        draft = FloorDraft(catalog, rng, floor, region.tiles.wall, sector)
        if attempt < ATTEMPTS:  # After that, a small sector does without.
            place_vaults(draft, region)
        sketch = region.layout.sketch(rng, draft.editable)
        _dig(draft, region, sketch)
        if has_arena and sector.has_goal:
            _clear_arena(draft, region, sketch.heart)
        lay_patches(draft, region)
        _tidy(draft, region)
        sound = _is_connected(draft.ground) and draft.ground.bit_count() >= sector.share(LEAST_GROUND)
        if sound and _place_stairs(draft, seed, region):
            _hide_doors(draft, region)
            # Spawns have their own random stream, so that a pack's new monster or item moves no stairs.
            draft.rng = Rng.of(*stream, "filling")
            populate(draft, region, seed)
            draft.paint(sector.ports, region.tiles.floor)
            return draft.to_plan(_spare_cells(draft, region))
    raise MudError(
        f"[region.{region.id}] leaves too little open ground at depth {floor.depth}. Give it fewer lakes or vaults."
    )


def _dig(draft: FloorDraft, region: Region, sketch: Sketch) -> None:
    """Dig out a layout's sketch, join its parts, add short cuts, and hang doors."""
    rng, tiles = draft.rng, region.tiles
    floor, doors = sketch.floor, sketch.doors
    draft.paint((floor | doors | draft.porches) & draft.editable, tiles.floor)
    for find in (joining_passages, short_cuts):
        for way in find(rng, draft.ground, draft.editable & ~draft.safe, LONGEST_PASSAGE):
            doors |= first_cell(way & grown_straight(draft.ground))
            draft.paint(way, tiles.floor)
    draft.paint(sum(door for door in each_cell(doors & ~grown(draft.porches)) if rng.chance(region.doors)), tiles.door)


def _clear_arena(draft: FloorDraft, region: Region, heart: CellSet) -> None:
    """Clear an oval round the goal of a region's last floor, so that there is room to dodge the boss."""
    width, height = ARENA
    shape = oval(0, 0, width, height)
    to_middle = height // 2 * WIDTH + width // 2
    sites = placements(shape, draft.editable) << to_middle & draft.ground
    for _ in range(2):  # The less there is to knock down, the better.
        sites = sites & heart or shrunk(sites) or sites
    if goal := random_cell(draft.rng, sites):
        draft.goal, draft.arena = goal, moved_to(shape, goal) >> to_middle
        draft.paint(draft.arena, region.tiles.floor)


def _tidy(draft: FloorDraft, region: Region) -> None:
    """Fill in dead ends, and remove doors that have lost their walls."""
    draft.paint(dead_ends(draft.ground, draft.porches | grown_straight(draft.hazards)), region.tiles.wall)
    doors = draft.cells_of(region.tiles.door) & draft.editable
    sound = doorways(EVERYWHERE & ~draft.safe & ~draft.hazards, draft.safe & ~doors)
    draft.paint(doors & ~sound, region.tiles.floor)


def _is_connected(ground: CellSet) -> bool:
    return flood(first_cell(ground), ground) == ground


def _place_stairs(draft: FloorDraft, seed: str, region: Region) -> bool:
    """Put the start and the goal far apart, or the one that this sector has far from its ports.

    Return whether there was room.
    """
    rng, ground, sector = draft.rng, draft.ground, draft.sector
    roomy = shrunk(ground) & draft.cells_of(region.tiles.floor)
    ways_in = grown_straight(sector.ports) & sector.inset(1, 1)
    if sector.has_goal and not draft.goal:
        draft.goal = random_cell(rng, _far_from(ways_in or random_cell(rng, ground), ground, roomy))
    if sector.has_start:
        quiet = roomy & ~grown(draft.guards, QUIET_RADIUS) & ~grown(draft.goal, QUIET_RADIUS + 2)
        # A neighbour's monsters may stand just beyond the two walls of a seam.
        quiet &= ~grown(grown_straight(sector.seams) & sector.inset(1, 1), QUIET_RADIUS - 3)
        draft.start = random_cell(rng, _far_from(draft.goal or ways_in, ground, quiet))
    floor = draft.floor
    if floor.number > 1:
        draft.paint(draft.start, region.tiles.stairs_up)
    draft.editable &= ~draft.start
    if floor.number < len(floors_of(draft.catalog, floor.area.id)):
        draft.paint(draft.goal, region.tiles.stairs_down)
        draft.editable &= ~draft.goal
    elif any(end.is_main and end.side == "at" for end in ends_on(draft.catalog, seed, floor)):
        draft.editable &= ~draft.goal  # The link is put there later.
    return (bool(draft.start), bool(draft.goal)) == (sector.has_start, sector.has_goal)


def _far_from(origin: CellSet, ground: CellSet, among: CellSet) -> CellSet:
    """Return the farthest quarter of `among`, by distance on foot from `origin`."""
    rings = [ring & among for ring in flood_rings(origin, ground) if ring & among]
    return sum(rings[len(rings) * 3 // 4 :])


def _spare_cells(draft: FloorDraft, region: Region) -> CellSet:
    """Return where a link could be put: on bare floor with room all round or, if that is scarce, on any bare floor."""
    vacant = draft.ground & ~draft.occupied
    roomy = shrunk(vacant) & draft.cells_of(region.tiles.floor)
    return roomy if roomy.bit_count() >= FEW_SPARE_CELLS else vacant & draft.cells_of(region.tiles.floor)


def _hide_doors(draft: FloorDraft, region: Region) -> None:
    """Make some doors secret: only those whose loss leaves the floor whole and with no dead end."""
    walls = draft.cells_of(region.tiles.wall)
    doors = draft.cells_of(region.tiles.door) & draft.editable & doorways(walls, draft.safe)
    left = draft.roll(region.secret_doors)
    for door in draft.rng.shuffled(each_cell(doors)):
        rest = (draft.ground | draft.start | draft.goal) & ~door
        if left and not dead_ends(rest, draft.porches | grown_straight(draft.hazards)) and _is_connected(rest):
            draft.paint(door, region.tiles.secret_door)
            left -= 1
