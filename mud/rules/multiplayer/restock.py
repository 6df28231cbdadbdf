"""Restocking: a server's common dungeon fills up again, out of sight, even while heroes are in it.

It runs in rounds, on the zone's own clock, so leaving and coming back hurries nothing.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from mud.core.component import NOBODY, Count, Entity, component
from mud.core.registry import Registry
from mud.core.ticks import TICKS_PER_SECOND, Tick
from mud.grid.geometry import Cell, within
from mud.grid.sight import MAX_SIGHT
from mud.rules.areas import floor_of
from mud.rules.belongings import contents, destroy
from mud.rules.effects.motion import Summoned
from mud.rules.followers import Follower
from mud.rules.habitat import Boss, FoundPart, always_found_at, bosses_of, counts_as, found_at
from mud.rules.heroes import heroes
from mud.rules.items.stacks import Litter
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.travel import Arrived
from mud.rules.multiplayer.vault_reset import (
    SpawnPoint,
    VaultMechanisms,
    free_if_shut_in,
    record_mechanisms,
    reset_vaults,
)
from mud.rules.progression.endings import Feats
from mud.rules.space import Position, change_tile, danger, entities_at, is_free, spawn
from mud.rules.zone import Zone

RESTOCK_INTERVAL = 15 * TICKS_PER_SECOND
ROUNDS_PER_ITEM = 8
ROUNDS_PER_BOSS = 20  # But a boss comes back at once for a hero who has yet to beat it.
ROUNDS_PER_SUPPLY = 20  # For the items that a floor always has, such as oil.
CLEAR_OF_STAIRS = 6  # Nothing is added within this many cells of the stairs up.
PLACEMENT_TRIES = 30


@component(name="stock")
class OriginalStock:
    """What a floor had when it was made, and when its next round of restocking is due."""

    monsters: Count
    items: Count
    cells: bytes
    next: Tick
    rounds: Count = 0


@component(name="mud.drawn_monsters")
class DrawnMonsters:
    """The monsters that a drawn map places. These are what its zone is restocked with, and nothing else is."""

    points: tuple[SpawnPoint, ...]


def _kinds_on_floor(zone: Zone, section: str) -> list[str]:
    """Return the kind of each entity of a section on the floor.

    What was summoned, dropped or led here is left out, so that nobody can stop a floor from filling by littering it.
    """
    own = [e for e in zone.entities.query(Position, Identity) if not zone.has(e, Summoned) and not zone.has(e, Litter)]
    kinds = [zone.need(entity, Identity).kind for entity in own if not zone.has(entity, Follower)]
    return [kind for kind in kinds if zone.catalog.get(Kind, kind).section == section]


def _unseen(zone: Zone, cell: Cell) -> bool:
    spots = [zone.need(hero, Position).cell for hero in heroes(zone)]
    return not any(cell in zone.ground.sight_lines.sight(spot, MAX_SIGHT) for spot in spots)


def _quiet_cell(zone: Zone) -> Cell | None:
    """Pick a cell that is out of sight, away from the stairs, and can be walked to. Return None if none turns up."""
    start = zone.place.start
    reached = zone.ground.paths.field(start)
    for _ in range(PLACEMENT_TRIES):
        cell = zone.rng.below(zone.ground.width), zone.rng.below(zone.ground.height)
        quiet = is_free(zone, cell) and not within(start, cell, CLEAR_OF_STAIRS) and _unseen(zone, cell)
        if quiet and not danger(zone, NOBODY, cell) and reached.step(cell):
            return cell
    return None


def _add_one(zone: Zone, section: str) -> None:
    """Spawn one item, or one group of monsters, of those that are found at this depth."""
    kinds = found_at(zone.catalog, floor_of(zone), lambda kind: kind.section == section)
    if kinds and (cell := _quiet_cell(zone)):
        kind = zone.rng.weighted(kinds)
        for id in kind.parts[FoundPart.key].roll_group(kind, zone.rng) if kind.acts else [kind.id]:
            spawn(zone, id, cell)


def _bring_back_supplies(zone: Zone) -> None:
    """Spawn one of each item that the floor always has, and is short of."""
    lying = Counter(_kinds_on_floor(zone, "item"))
    for kind, count in always_found_at(zone.catalog, floor_of(zone)):
        if lying[kind.id] < count and (cell := _quiet_cell(zone)):
            spawn(zone, kind.id, cell)


def _bring_back_drawn_monster(zone: Zone) -> None:
    """Spawn one of a drawn map's missing monsters where it was drawn, if nobody would see it come."""
    points = (zone.get(zone.id, DrawnMonsters) or DrawnMonsters(())).points
    missing = Counter(point.kind for point in points) - Counter(_kinds_on_floor(zone, "monster"))
    for point in points:
        is_boss = zone.catalog.get(Kind, point.kind).part(Boss)
        if missing[point.kind] and not is_boss and is_free(zone, point.cell) and _unseen(zone, point.cell):
            spawn(zone, point.kind, point.cell)
            return


def _dismiss_strays(zone: Zone) -> None:
    """Remove unseen summoned entities whose summoner is gone, unless they hold something."""
    for entity in zone.entities.query(Summoned, Position):
        stray = zone.need(entity, Summoned).by not in zone.entities and not contents(zone, entity)
        if stray and _unseen(zone, zone.need(entity, Position).cell):
            destroy(zone, entity)


def _bring_back_bosses(zone: Zone, *, anyway: bool) -> None:
    for boss in bosses_of(zone):
        wanted = anyway or any(counts_as(boss) not in zone.need(hero, Feats).bosses for hero in heroes(zone))
        if wanted and boss.id not in _kinds_on_floor(zone, boss.section):
            drawn = (zone.get(zone.id, DrawnMonsters) or DrawnMonsters(())).points
            goal = next((point.cell for point in drawn if point.kind == boss.id), zone.place.goal)
            if cell := (goal if _unseen(zone, goal) else _quiet_cell(zone)):
                spawn(zone, boss.id, cell)


def _regrow(zone: Zone, stock: OriginalStock) -> None:
    """Restore original tiles, such as grass and doors, but none that would block a way or open a drop."""
    ground = zone.ground
    original = np.frombuffer(stock.cells, np.uint8).reshape(ground.cells.shape)
    for y, x in np.argwhere(original != ground.cells).tolist():
        tile = ground.tiles[original[y, x]]
        if tile.walkable and not tile.hazard and not entities_at(zone, (x, y)) and _unseen(zone, (x, y)):
            change_tile(zone, (x, y), tile.id)


def _is_restocked(zone: Zone) -> bool:
    return zone.place.is_common and not zone.place.safe and floor_of(zone).area.restocks


def _restock(zone: Zone, _: Entity) -> None:
    if not _is_restocked(zone):
        zone.remove(zone.id, OriginalStock)
        return
    stock = zone.need(zone.id, OriginalStock)
    zone.set(zone.id, stock := replace(stock, next=zone.now + RESTOCK_INTERVAL, rounds=(stock.rounds + 1) % 1000))
    _bring_back_bosses(zone, anyway=stock.rounds % ROUNDS_PER_BOSS == 0)
    is_drawn = bool(floor_of(zone).area.map and zone.place.region)
    if is_drawn:
        _bring_back_drawn_monster(zone)
    elif len(_kinds_on_floor(zone, "monster")) < stock.monsters:
        _add_one(zone, "monster")
    if not is_drawn and stock.rounds % ROUNDS_PER_SUPPLY == 0:
        _bring_back_supplies(zone)
    if stock.rounds % ROUNDS_PER_ITEM == 0:
        _regrow(zone, stock)
        _dismiss_strays(zone)
        reset_vaults(zone, stock.monsters - len(_kinds_on_floor(zone, "monster")))
        if not is_drawn and len(_kinds_on_floor(zone, "item")) < stock.items:
            _add_one(zone, "item")


def take_stock(zone: Zone) -> None:
    """Record what a floor has now, as what restocking will bring it back to."""
    monsters, items = len(_kinds_on_floor(zone, "monster")), len(_kinds_on_floor(zone, "item"))
    zone.set(zone.id, OriginalStock(monsters, items, zone.ground.cells.tobytes(), zone.now + RESTOCK_INTERVAL))
    record_mechanisms(zone)


def _on_arrival(zone: Zone, arrived: Arrived) -> None:
    if not _is_restocked(zone):
        return
    if not zone.has(zone.id, OriginalStock):
        take_stock(zone)
    elif zone.has(arrived.entity, Feats):
        _bring_back_bosses(zone, anyway=False)
        free_if_shut_in(zone, arrived.entity)


def register(registry: Registry) -> None:
    registry.component(OriginalStock, DrawnMonsters, VaultMechanisms)
    registry.timer(OriginalStock, lambda stock: stock.next, _restock, priority=80)
    registry.on(Arrived, _on_arrival)
