"""The stage that puts the ends of links on a finished floor. It moves nothing else, so a new link changes no layout."""

from dataclasses import replace

import numpy as np

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.rng import Rng
from mud.dungeon.plan import FloorPlan
from mud.dungeon.population import QUIET_RADIUS
from mud.dungeon.regions import Palette, Region
from mud.grid.geometry import Cell
from mud.rules.areas import Floor
from mud.rules.drawings import marked_cells
from mud.rules.kinds import Kind
from mud.rules.movement.links import LinkEnd, drawn_mark, ends_on
from mud.rules.movement.travel import LinkSite
from mud.rules.tiles import Tile


def with_links(catalog: Catalog, seed: str, floor: Floor, plan: FloorPlan) -> FloorPlan:
    """Return the plan with a site, and a tile, for each end of a link that this seed has on the floor."""
    palette, cells, sites = list(plan.palette), plan.cells.copy(), list[LinkSite]()
    for end in ends_on(catalog, seed, floor):
        sites.append(LinkSite(end.name, _cells_for(catalog, seed, end, plan, sites)))
        if end.is_way:
            if (tile := tile_for(catalog, seed, end)) not in palette:
                palette.append(tile)
            for x, y in sites[-1].cells:
                cells[y, x] = palette.index(tile)
    used = sorted(palette[index] for index in np.bincount(cells.ravel()).nonzero()[0].tolist())
    codes = np.array([used.index(tile) if tile in used else 0 for tile in palette], np.uint8)
    return replace(plan, palette=tuple(used), cells=codes[cells], sites=tuple(sites))


def tile_for(catalog: Catalog, seed: str, end: LinkEnd) -> str:
    """Return the id of the tile that an end of a link is shown as."""
    if chosen := (end.link.tile if end.side == "at" else end.link.back):
        return chosen
    area = end.floor.area
    if area.map and (mark := drawn_mark(catalog, end)):
        drawn = catalog.get(Tile, area.legend[mark].tile)
        if drawn.is_way and drawn.is_safe:
            return drawn.id
    tiles = Palette() if area.map else catalog.get(Region, end.floor.region).tiles
    if end.side == "at":
        return tiles.stairs_down
    near = catalog.get(Tile, tile_for(catalog, seed, end.far_end(catalog, seed)))
    return {"down": tiles.stairs_up, "up": tiles.stairs_down}.get(near.stairs or "", near.id)


def _cells_for(catalog: Catalog, seed: str, end: LinkEnd, plan: FloorPlan, others: list[LinkSite]) -> tuple[Cell, ...]:
    area = end.floor.area
    if area.map:
        return marked_cells(area.map)[drawn_mark(catalog, end) or ""]
    if end.is_main:
        return (plan.goal if end.side == "at" else plan.start,)
    taken = [plan.start, plan.goal, *(cell for site in others for cell in site.cells)]
    foes = [spawn.cell for spawn in plan.spawns if catalog.get(Kind, spawn.kind).fights]
    # Heroes arrive here too, so it is kept as far from monsters as the floor allows.
    for clearance in (QUIET_RADIUS, QUIET_RADIUS // 2, 1):
        near = np.zeros(plan.cells.shape, bool)
        for x, y in [*taken, *foes] if clearance > 1 else taken:
            near[max(0, y - clearance) : y + clearance + 1, max(0, x - clearance) : x + clearance + 1] = True
        if quiet := [cell for cell in plan.spare if not near[cell[::-1]]]:
            return (Rng.of(seed, "link", end.name, "cell").choice(quiet),)
    raise MudError(f'There is no room for the link "{end.link.id}" at depth {end.floor.depth} of "{area.id}".')
