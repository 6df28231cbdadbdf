"""Makes a zone from a FloorPlan, and a FloorPlan from a small map drawn as text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mud.content.catalog import Catalog
from mud.core.component import NOBODY
from mud.core.entities import COUNTER_BITS
from mud.core.errors import MudError, suggest
from mud.core.rng import Rng
from mud.dungeon.floors import stream_name
from mud.dungeon.plan import FloorPlan, Spawn
from mud.dungeon.redrawing import note_drawing
from mud.grid.geometry import MAX_SIDE
from mud.rules.areas import Floor
from mud.rules.kinds import Kind
from mud.rules.movement.travel import LinkSites
from mud.rules.space import spawn
from mud.rules.tiles import Terrain, Tile
from mud.rules.zone import COMMON_WORLD, Address, Clock, Place, Zone
from mud.sim.roster import Instance
from mud.sim.scopes import Scope
from mud.sim.simulation import Simulation

TREASURE_TAGS = frozenset({"chest", "shrine"})
DRAWN_TILES = {
    "#": "wall",
    " ": "wall",
    ".": "floor",
    "+": "door",
    "'": "open_door",
    ">": "stairs_down",
    "<": "stairs_up",
}


def create_zone(sim: Simulation, scope: Scope, plan: FloorPlan, instance: Instance, floor: Floor) -> Zone:
    """Fill an empty scope with a new zone and all that its plan spawns."""
    world = sim.roster.change_world(zones=sim.roster.world.zones + 1)
    if instance.id != COMMON_WORLD and scope.name not in instance.scopes:
        sim.roster.put(replace(instance, scopes=(*instance.scopes, scope.name)))
    address, safe = Address(instance.id, floor.area.id, floor.number), floor.area.is_safe and bool(plan.region)
    place = Place(plan.name, plan.region, address, floor.depth, plan.start, plan.goal, instance.seed, safe)
    place = replace(place, live=instance.live, shared=world.shared, barren=instance.barren, casual=world.casual)
    own: list[object] = [
        place,
        Clock(0, 0, Rng.of(*stream_name(sim.catalog, instance.seed, floor), "play").state),
        Terrain(plan.cells.shape[1], plan.palette, plan.cells.tobytes()),
        LinkSites(plan.sites),
    ]
    scope.rebuild(sim.registry, sim.catalog, {world.zones << COUNTER_BITS: own})
    zone = scope.zone
    assert zone
    zone.entities.journal.update({(zone.id, type(value)): None for value in own})  # So that they are saved.
    spawned = []
    for each in plan.spawns:
        withheld = instance.barren and _is_treasure(sim.catalog, each.kind)
        spawned.append(NOBODY if withheld else spawn(zone, each.kind, each.cell, *each.components))
        if spawned[-1]:
            zone.entities.tag(spawned[-1], *each.tags)
    if floor.area.map and plan.region:
        note_drawing(zone, plan, spawned)
    zone.events.drain()
    return zone


def _is_treasure(catalog: Catalog, id: str) -> bool:
    kind = catalog.get(Kind, id)
    return kind.section == "item" or not TREASURE_TAGS.isdisjoint(kind.tags)


def plan_from_drawing(catalog: Catalog, rows: Sequence[str], legend: Mapping[str, str]) -> FloorPlan:
    """Plan a drawn floor. `legend` gives a kind or a tile for each further character; heroes start at `@`."""
    width = max(map(len, rows), default=0)
    if not 0 < width <= MAX_SIDE or len(rows) > MAX_SIDE:
        raise MudError(f"A map must be from 1 to {MAX_SIDE} cells wide and high.")
    tiles, kinds = catalog.all(Tile), catalog.all(Kind)
    for name in legend.values():
        if name not in tiles and name not in kinds:
            raise MudError(f'The legend names "{name}", which is no kind or tile.{suggest(name, [*tiles, *kinds])}')
    meanings = {**DRAWN_TILES, "@": "floor", **legend}
    cells = {(x, y): char for y, row in enumerate(rows) for x, char in enumerate(row.ljust(width))}
    for (x, y), char in cells.items():
        if char not in meanings:
            raise MudError(f'The map has "{char}" at {x},{y}, which is not in the legend.')
    ground = [meanings[char] if meanings[char] in tiles else "floor" for char in cells.values()]
    palette = tuple(sorted(set(ground)))
    starts = [cell for cell, char in cells.items() if char == "@"] or [c for c, char in cells.items() if char == "."]
    if not starts:
        raise MudError('The map has no "@" and no floor for a hero to start on.')
    return FloorPlan(
        name="a drawn map",
        region="",
        palette=palette,
        cells=np.array([palette.index(tile) for tile in ground], np.uint8).reshape(len(rows), width),
        start=starts[0],
        goal=next((cell for cell, char in cells.items() if char == ">"), starts[0]),
        spawns=tuple(Spawn(meanings[char], cell) for cell, char in cells.items() if meanings[char] not in tiles),
    )
