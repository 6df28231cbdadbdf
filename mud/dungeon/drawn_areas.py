"""The plan of a drawn area: its map, what its legend places, and the people and fixtures that claim its spots."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.rng import Rng
from mud.dungeon.link_sites import with_links
from mud.dungeon.plan import FloorPlan, Spawn
from mud.dungeon.vaults import choose_kind
from mud.grid.geometry import STEPS, Cell, add
from mud.rules.areas import START_MARK, Floor
from mud.rules.drawings import marked_cells, rows_of
from mud.rules.habitat import TownPart, bosses_at
from mud.rules.items.stacks import PERSONAL
from mud.rules.kinds import Kind
from mud.rules.terrain.mechanisms import Wired
from mud.rules.tiles import Tile


def plan_drawn(catalog: Catalog, seed: str, floor: Floor) -> FloorPlan:
    """Make a drawn area's plan. The seed decides only which links it has, and what `any` stands for."""
    area, marks = floor.area, marked_cells(floor.area.map)
    tiles = {mark: catalog.get(Tile, area.legend[mark].tile) for mark in marks}
    palette, rows = tuple(sorted({tile.id for tile in tiles.values()})), rows_of(area.map)
    outside = max(tiles, key=lambda mark: (not tiles[mark].walkable, not tiles[mark].transparent, len(marks[mark])))
    codes = {mark: palette.index(tile.id) for mark, tile in tiles.items()}
    cells = np.array([[codes.get(mark, codes[outside]) for mark in row] for row in rows], np.uint8)

    start = marks[START_MARK][0]
    safe = {cell for mark, tile in tiles.items() if tile.is_safe for cell in marks[mark]}
    stairs = [marks[mark][0] for mark, tile in tiles.items() if tile.stairs == "down"]
    goal = stairs[-1] if stairs else [*_rings([start], safe)][-1][0]
    plan = FloorPlan(floor.name, floor.region, palette, cells, start, goal, tuple(_legend_spawns(catalog, seed, floor)))
    return _with_claimants(catalog, floor, with_links(catalog, seed, floor, plan))


def _legend_spawns(catalog: Catalog, seed: str, floor: Floor) -> Iterator[Spawn]:
    """Yield what each character stands for, in each of its cells. One character's monsters are all of a kind."""
    marks = marked_cells(floor.area.map)
    for mark, cells in marks.items():
        entry, kind = floor.area.legend[mark], None
        rng, wiring = Rng.of(seed, floor.area.id, mark), (Wired(marks[entry.wire]),) if entry.wire else ()
        for cell in cells if entry.kind or entry.any else ():
            if kind is None or not kind.fights:
                kind = choose_kind(catalog, rng, floor, entry)
            if kind:
                yield Spawn(kind.id, cell, (PERSONAL,) if kind.section == "item" else (), wiring)


def _with_claimants(catalog: Catalog, floor: Floor, plan: FloorPlan) -> FloorPlan:
    """Add each kind that claims a spot, and each boss that is not drawn, on the nearest cell that blocks no way."""
    area, spawns = floor.area, list(plan.spawns)
    claims: list[tuple[Kind, Collection[Cell]]] = [
        (kind, area.cells_of(claim.spot))
        for kind in catalog.all(Kind).values()
        if (claim := kind.part(TownPart)) and claim.areas(catalog)[0].id == area.id
    ]
    placed = {*(spawn.kind for spawn in spawns), *(kind.id for kind, _ in claims)}
    claims += [(boss, [plan.goal]) for boss in bosses_at(catalog, floor) if boss.id not in placed]

    tiles = [catalog.get(Tile, id) for id in plan.palette]
    safe = {(x, y) for y, x in np.argwhere(np.array([tile.is_safe for tile in tiles])[plan.cells]).tolist()}
    ways = [(x, y) for y, x in np.argwhere(np.array([tile.is_way for tile in tiles])[plan.cells]).tolist()]
    ways += [cell for site in plan.sites for cell in site.cells]
    taken = {plan.start, *(spawn.cell for spawn in spawns), *ways, *(add(way, s) for way in ways for s in STEPS[:4])}
    for kind, cells in claims:
        vacant = (cell for ring in _rings(cells, safe) for cell in ring if cell in safe and cell not in taken)
        if (cell := next(vacant, None)) is None:
            raise MudError(f'There is no room for {kind.id} in "{area.id}". Put fewer things there.')
        taken.add(cell)
        spawns.append(Spawn(kind.id, cell))
    return replace(plan, spawns=tuple(spawns))


def _rings(origin: Collection[Cell], ground: Collection[Cell]) -> Iterator[list[Cell]]:
    """Yield `origin`, then the ground that is one straight step further, and so on, each in reading order."""
    ring, seen = set(origin), set(origin)
    while ring:
        yield sorted(ring, key=lambda cell: cell[::-1])
        ring = {beside for cell in ring for step in STEPS[:4] if (beside := add(cell, step)) in ground} - seen
        seen |= ring
