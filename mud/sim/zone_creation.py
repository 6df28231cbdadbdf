"""Makes a zone from a FloorPlan, and a FloorPlan from a small map drawn as text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mud.content.catalog import Catalog
from mud.content.line_numbers import format_key_path
from mud.content.validation import validate
from mud.core.component import NOBODY
from mud.core.entities import COUNTER_BITS
from mud.core.errors import MudError, suggest
from mud.core.rng import Rng
from mud.dungeon.floors import stream_name
from mud.dungeon.plan import FloorPlan, Spawn
from mud.dungeon.redrawing import note_drawing
from mud.dungeon.vaults import choose_kind
from mud.grid.geometry import MAX_SIDE
from mud.rules.areas import Floor, starting_floor
from mud.rules.drawings import LegendEntry, marked_cells, wire_faults
from mud.rules.habitat import note_rivals
from mud.rules.kinds import Kind
from mud.rules.movement.travel import LinkSites
from mud.rules.roles import TAGS, TILES
from mud.rules.space import spawn
from mud.rules.terrain.mechanisms import Wired
from mud.rules.tiles import Terrain, Tile
from mud.rules.zone import COMMON_WORLD, Address, Clock, Place, Zone
from mud.sim.roster import Instance
from mud.sim.scopes import Scope
from mud.sim.simulation import Simulation

DRAWN_TILES = {
    "#": TILES.wall,
    " ": TILES.wall,
    ".": TILES.floor,
    "+": TILES.door,
    "'": TILES.open_door,
    ">": TILES.stairs_down,
    "<": TILES.stairs_up,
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
    note_rivals(zone, (each.kind for each in plan.spawns))
    zone.events.drain()
    return zone


def _is_treasure(catalog: Catalog, id: str) -> bool:
    kind = catalog.get(Kind, id)
    return kind.section == "item" or any(tag in kind.tags for tag in TAGS.treasure)


def plan_from_drawing(
    catalog: Catalog, rows: Sequence[str], legend: Mapping[str, object], seed: str = "", floor: Floor | None = None
) -> FloorPlan:
    """Plan a drawn floor, on which heroes start at `@`.

    For each further character, `legend` gives a kind, a tile, or a table as a vault's does. `seed` and `floor` decide
    what a table's `any` stands for.
    """
    width = max(map(len, rows), default=0)
    if not 0 < width <= MAX_SIDE or len(rows) > MAX_SIDE:
        raise MudError(f"A map must be from 1 to {MAX_SIDE} cells wide and high.")
    meanings = {mark: LegendEntry(tile=tile) for mark, tile in {**DRAWN_TILES, "@": TILES.floor}.items()}
    meanings |= {mark: _legend_entry(catalog, mark, meaning) for mark, meaning in legend.items()}
    cells = {(x, y): char for y, row in enumerate(rows) for x, char in enumerate(row.ljust(width))}
    for (x, y), char in cells.items():
        if char not in meanings:
            raise MudError(f'The map has "{char}" at {x},{y}, which is not in the legend.')
    for _, fault in wire_faults("\n".join(rows), meanings):
        raise MudError(f"In the legend, {fault}.")
    ground = [meanings[char].tile for char in cells.values()]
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
        spawns=tuple(_drawn_spawns(catalog, "\n".join(rows), meanings, Rng.of(seed, "drawn"), floor)),
    )


def _legend_entry(catalog: Catalog, mark: str, meaning: object) -> LegendEntry:
    tiles, kinds = catalog.all(Tile), catalog.all(Kind)
    if isinstance(meaning, str):
        if meaning not in tiles and meaning not in kinds:
            hint = suggest(meaning, [*tiles, *kinds])
            raise MudError(f'The legend names "{meaning}", which is no kind or tile.{hint}')
        return LegendEntry(tile=meaning) if meaning in tiles else LegendEntry(kind=meaning)
    entry, faults = validate(LegendEntry, meaning)
    if entry:
        faults = list(entry.faults(catalog))
        for key, id, known in (("tile", entry.tile, tiles), ("kind", entry.kind, kinds)):
            if id is not None and id not in known:
                faults.append(((key,), f'unknown {key} "{id}".{suggest(id, known)}'))
    if faults or not entry:
        raise MudError("; ".join(f"{format_key_path(('legend', mark, *keys))}: {text}" for keys, text in faults))
    return entry


def _drawn_spawns(
    catalog: Catalog, map: str, legend: Mapping[str, LegendEntry], rng: Rng, floor: Floor | None
) -> Iterator[Spawn]:
    """Yield what stands on a map, in reading order. One character's monsters are all of a kind."""
    chosen: dict[str, Kind | None] = {}
    for y, row in enumerate(map.split("\n")):
        for x, mark in enumerate(row):
            entry, kind = legend[mark], chosen.get(mark)
            if (entry.kind or entry.any) and not (kind and kind.fights):
                kind = chosen[mark] = choose_kind(catalog, rng, floor or starting_floor(catalog), entry)
            if kind:
                yield Spawn(kind.id, (x, y), (), (Wired(marked_cells(map)[entry.wire]),) if entry.wire else ())
