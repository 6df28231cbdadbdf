"""Brings a saved zone into line with a drawn map that the packs have changed.

Only what the packs have changed is touched, so an open door stays open and a pulled lever stays pulled.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mud.core.component import NOBODY, Count, Entity, Word, component
from mud.core.registry import Registry
from mud.dungeon.floors import plan_floor
from mud.dungeon.plan import FloorPlan, Spawn
from mud.grid.flood import FloodFill
from mud.grid.geometry import Cell, squared_distance
from mud.rules.areas import Floor, floor_at
from mud.rules.belongings import destroy
from mud.rules.habitat import TownPart
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.items.piles import put_down
from mud.rules.items.stacks import items_in
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.interact import Interactable
from mud.rules.movement.travel import LinkSites
from mud.rules.multiplayer.restock import DrawnMonsters, OriginalStock, take_stock
from mud.rules.multiplayer.vault_reset import SpawnPoint
from mud.rules.perception.memory import MapMemory, Sightings
from mud.rules.save_hooks import REDRAW_ZONE, REPAIR_ZONE
from mud.rules.space import Position, Solid, Spot, is_free, nearest_free, place, spawn
from mud.rules.terrain.mechanisms import Wired
from mud.rules.tiles import MAX_PALETTE, Terrain, Tile
from mud.rules.zone import Zone


@component
class DrawnThing:
    """Something that a drawn map places, and the entity that was made for it, which may since have gone."""

    kind: Word
    cell: Spot
    wired: tuple[Spot, ...]
    entity: Entity


@component(name="mud.drawing")
class Drawing:
    """The drawn map as the packs last gave it, with which a changed one is compared. It is on the zone's entity."""

    width: Count
    palette: tuple[Word, ...]
    cells: bytes
    things: tuple[DrawnThing, ...]


def note_drawing(zone: Zone, plan: FloorPlan, entities: Iterable[Entity]) -> None:
    """Record the plan that a drawn zone now follows. `entities` are those that stand for its spawns, in order."""
    things = tuple(_as_thing(each, entity) for each, entity in zip(plan.spawns, entities, strict=True))
    zone.set(zone.id, Drawing(plan.cells.shape[1], plan.palette, plan.cells.tobytes(), things))
    if monsters := [each for each in plan.spawns if zone.catalog.get(Kind, each.kind).section == "monster"]:
        zone.set(zone.id, DrawnMonsters(tuple(SpawnPoint(each.kind, each.cell) for each in monsters)))
    else:
        zone.remove(zone.id, DrawnMonsters)


def _as_thing(each: Spawn, entity: Entity = NOBODY) -> DrawnThing:
    wired = next((value.cells for value in each.components if isinstance(value, Wired)), ())
    return DrawnThing(each.kind, each.cell, wired, entity)


def planned_floor(zone: Zone) -> Floor | None:
    """Return the floor that a zone follows, or None if the packs no longer have it or a test drew the zone."""
    return floor_at(zone.catalog, zone.place.address) if zone.place.region else None


def _redraw(zone: Zone) -> bool:
    """Change the zone's Place and Terrain to fit its drawn map. Return whether either changed."""
    if not (floor := planned_floor(zone)):
        return False
    old_place, old_terrain = zone.place, zone.need(zone.id, Terrain)
    new_place = replace(old_place, name=floor.name, depth=floor.depth, safe=floor.area.is_safe)
    terrain = old_terrain
    if floor.area.map:
        plan = plan_floor(zone.catalog, old_place.seed, floor)
        new_place = replace(new_place, region=plan.region, start=plan.start, goal=plan.goal)
        terrain = _merged_terrain(zone, plan)
    if terrain != old_terrain:
        zone.set(zone.id, terrain)
        for hero in heroes(zone):
            zone.set(hero, MapMemory(zone.id, bytes(len(terrain.cells))))
            zone.set(hero, Sightings())
    zone.set(zone.id, new_place)
    return (new_place, terrain) != (old_place, old_terrain)


def _merged_terrain(zone: Zone, plan: FloorPlan) -> Terrain:
    """Return the plan's ground, but with what play has made of each cell that the packs have left as it was.

    The ground never shrinks, so no saved cell falls outside it. What a smaller map leaves over is filled with wall.
    """
    ground, drawing = zone.ground, zone.get(zone.id, Drawing)
    now = np.array([tile.id for tile in ground.tiles], object)[ground.cells]
    if drawing:
        before = np.array(drawing.palette, object)[np.frombuffer(drawing.cells, np.uint8).reshape(-1, drawing.width)]
    else:
        before = np.array([tile.closes_to or tile.id for tile in ground.tiles], object)[ground.cells]
    wanted = np.array(plan.palette, object)[plan.cells]
    tiles = [zone.catalog.get(Tile, id) for id in plan.palette]
    counts = np.bincount(plan.cells.ravel(), minlength=len(tiles))
    wall = max(zip(tiles, counts, strict=True), key=lambda each: (not each[0].walkable, each[1]))[0]

    merged = np.full((max(ground.height, wanted.shape[0]), max(ground.width, wanted.shape[1])), wall.id, object)
    merged[: wanted.shape[0], : wanted.shape[1]] = wanted
    both = tuple(slice(min(sides)) for sides in zip(before.shape, wanted.shape, now.shape, strict=True))
    merged[both] = np.where(before[both] == wanted[both], now[both], wanted[both])

    ids = merged.ravel().tolist()
    palette = [*zone.need(zone.id, Terrain).palette]
    palette += sorted(set(ids) - set(palette))
    palette = palette if len(palette) <= MAX_PALETTE else sorted(set(ids))
    if merged.shape == now.shape and (merged == now).all():
        return zone.need(zone.id, Terrain)
    codes = {id: code for code, id in enumerate(palette)}
    return Terrain(merged.shape[1], tuple(palette), bytes(map(codes.__getitem__, ids)))


def _refurnish(zone: Zone) -> bool:
    """Put a drawn zone's links and things where its map now says. Return whether anything changed."""
    floor = planned_floor(zone)
    if floor is None or not floor.area.map:
        return False
    plan = plan_floor(zone.catalog, zone.place.seed, floor)
    before = zone.get(zone.id, Drawing)
    if LinkSites(plan.sites) != (zone.get(zone.id, LinkSites) or LinkSites()):
        zone.set(zone.id, LinkSites(plan.sites))
    entities = _match_things(zone, plan, before)
    note_drawing(zone, plan, entities)
    if zone.need(zone.id, Drawing) != before:
        _free_the_walled_in(zone, plan, {*entities})
        if zone.has(zone.id, OriginalStock):
            take_stock(zone)
    return bool(zone.entities.journal)


def _match_things(zone: Zone, plan: FloorPlan, before: Drawing | None) -> list[Entity]:
    """Keep, move or make an entity for each of the plan's spawns, and remove those that the map no longer places."""
    old = list(before.things) if before else _things_of_old_town(zone)
    wanted = [_as_thing(each) for each in plan.spawns]
    unmatched = {replace(thing, entity=NOBODY): thing for thing in old}
    matches = [unmatched.pop(thing, None) for thing in wanted]
    for index, thing in enumerate(wanted):
        if not matches[index] and (moved := next((key for key in unmatched if key.kind == thing.kind), None)):
            matches[index] = unmatched.pop(moved)
    for gone in unmatched.values():
        _remove(zone, gone.entity)

    entities, claimed = [], {match.entity for match in matches if match}
    for each, thing, match in zip(plan.spawns, wanted, matches, strict=True):
        kind, entity = zone.catalog.get(Kind, each.kind), match.entity if match else NOBODY
        if zone.has(entity, Position):
            if match and (match.cell, match.wired) != (thing.cell, thing.wired):
                _move(zone, entity, thing)
        # What is missing has been killed, picked up or used up, unless it claims a spot or is new.
        elif (kind.part(TownPart) and kind.section != "item") or (not match and (before or kind.section != "item")):
            entity = _unclaimed(zone, kind, claimed) or spawn(zone, each.kind, each.cell, *each.components)
            if entity:
                zone.entities.tag(entity, *each.tags)
            claimed.add(entity)
        entities.append(entity)
    return entities


def _things_of_old_town(zone: Zone) -> list[DrawnThing]:
    """List what stands in a town that was saved with no Drawing, and is of a kind that claims a spot."""
    kinds = {entity: zone.need(entity, Identity).kind for entity in zone.entities.query(Identity, Position)}
    first = {kind: entity for entity, kind in reversed(kinds.items()) if zone.catalog.get(Kind, kind).part(TownPart)}
    return [DrawnThing(kind, zone.need(entity, Position).cell, (), entity) for kind, entity in sorted(first.items())]


def _unclaimed(zone: Zone, kind: Kind, claimed: set[Entity]) -> Entity:
    """Return a person or a fixture of this kind that is here already, as one is who has come back with its pack."""
    here = zone.entities.query(Identity, Position) if kind.section in ("person", "fixture") else ()
    return next((e for e in here if e not in claimed and zone.need(e, Identity).kind == kind.id), NOBODY)


def _move(zone: Zone, entity: Entity, thing: DrawnThing) -> None:
    if thing.cell != zone.need(entity, Position).cell:
        crowded = zone.has(entity, Solid) and not is_free(zone, thing.cell) and zone.ground.tile(thing.cell).is_safe
        place(zone, entity, (nearest_free(zone, thing.cell) if crowded else None) or thing.cell)
    if thing.wired != (zone.get(entity, Wired) or Wired(())).cells:
        zone.set(entity, Wired(thing.wired))
        if zone.has(entity, Interactable):  # Its new gate is shut, so it must work again.
            zone.set(entity, Interactable())


def _remove(zone: Zone, entity: Entity) -> None:
    """Destroy something that the map no longer places. What it held is left behind, since a hero may have put it in."""
    if position := zone.get(entity, Position):
        for item in items_in(zone, entity):
            put_down(zone, item, position.cell if zone.ground.paths.is_open(position.cell) else zone.place.start)
        destroy(zone, entity)


def _free_the_walled_in(zone: Zone, plan: FloorPlan, drawn: set[Entity]) -> None:
    """Move whatever is now in a wall or a hazard, and each hero who is cut off from every way out, to open ground."""
    ground = zone.ground
    walkable = np.array([tile.walkable for tile in ground.tiles])[ground.cells]
    hazards = np.array([bool(tile.hazard) for tile in ground.tiles])[ground.cells]
    entrances = {plan.start, *(site.cells[0] for site in plan.sites)}
    floods = [FloodFill(walkable, hazards, cell) for cell in sorted(entrances)]

    def is_joined(cell: Cell) -> bool:
        return any(flood.reaches(cell, walkable.size) for flood in floods)

    for entity in zone.entities.query(Position):
        cell = zone.need(entity, Position).cell
        buried = not ground.tile(cell).is_safe and not (entity in drawn and zone.has(entity, Wired))
        if buried or (zone.has(entity, PlayerHero) and not is_joined(cell)):
            by_nearness = sorted(
                ((x, y) for y, x in np.argwhere(walkable & ~hazards).tolist()), key=lambda c: squared_distance(cell, c)
            )
            place(zone, entity, next((c for c in by_nearness if is_free(zone, c) and is_joined(c)), plan.start))


def register(registry: Registry) -> None:
    registry.component(Drawing)
    registry.hook(REDRAW_ZONE, _redraw)
    registry.hook(REPAIR_ZONE, _refurnish, priority=-1)
