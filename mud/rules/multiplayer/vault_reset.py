"""Resetting the common dungeon's vaults for the next hero: gates shut, levers go back, and ambushers return.

A gate shuts only far from every hero, with nothing of a hero's behind it, and along with the means to open it.
"""

from collections.abc import Callable, Iterable

import numpy as np

from mud.core.component import Entity, component
from mud.grid.flood import FloodFill
from mud.grid.geometry import Cell, within
from mud.grid.sight import MAX_SIGHT
from mud.rules.belongings import contents, destroy
from mud.rules.heroes import heroes
from mud.rules.items.stacks import Claim
from mud.rules.kinds import Identity, KindId, kind_of, part_of
from mud.rules.movement.interact import Interactable
from mud.rules.movement.travel import is_bound_to_floor
from mud.rules.reports import tell
from mud.rules.space import Position, Spot, change_tile, entities_at, is_free, nearest_free, place, spawn
from mud.rules.terrain.mechanisms import Gate, Lock, Wired
from mud.rules.terrain.secrets import Secret
from mud.rules.tiles import Tile, TileId
from mud.rules.zone import Zone

_Gates = tuple[tuple[Spot, TileId], ...]


@component
class SpawnPoint:
    """A kind, and the cell where one of it stood when the floor was made."""

    kind: KindId
    cell: Spot


@component
class VaultMechanism:
    """A lever, a lock or a plate, with its gates, as they were when the floor was made."""

    fixture: SpawnPoint
    wired: Wired
    gates: _Gates
    tenants: tuple[SpawnPoint, ...]  # The monsters that its gates held back.


@component(name="workings")
class VaultMechanisms:
    """All of a floor's vault mechanisms. It is a component of the zone itself."""

    all: tuple[VaultMechanism, ...]


def record_mechanisms(zone: Zone) -> None:
    """Record the floor's mechanisms as they stand. Call it before any hero has touched the floor."""
    mechanisms = []
    for entity in zone.entities.query(Wired, Position):
        wired = zone.need(entity, Wired)
        if gates := tuple((cell, tile.id) for cell in wired.cells if (tile := zone.ground.tile(cell)).part(Gate)):
            tenants = [_spawn_point(zone, e) for e in _behind(zone, wired.cells) if _section(zone, e) == "monster"]
            mechanisms.append(VaultMechanism(_spawn_point(zone, entity), wired, gates, tuple(tenants)))
    zone.set(zone.id, VaultMechanisms(tuple(mechanisms)))


def _spawn_point(zone: Zone, entity: Entity) -> SpawnPoint:
    return SpawnPoint(zone.need(entity, Identity).kind, zone.need(entity, Position).cell)


def _section(zone: Zone, entity: Entity) -> str:
    return kind.section if (kind := kind_of(zone, entity)) else ""


def _mechanisms(zone: Zone) -> tuple[VaultMechanism, ...]:
    return (zone.get(zone.id, VaultMechanisms) or VaultMechanisms(())).all


def _cuts_off(zone: Zone, gates: Iterable[Cell]) -> Callable[[Cell], bool]:
    """Return a test of whether these gates, shut, bar every way from a cell to the stairs up, or every safe way."""

    def passable(tile: Tile) -> bool:
        return tile.walkable or tile.part(Secret) is not None

    ground, start = zone.ground, zone.place.start
    shut = np.array([passable(tile) for tile in ground.tiles])[ground.cells]
    opened, hazards = shut.copy(), np.array([bool(tile.hazard) for tile in ground.tiles])[ground.cells]
    for x, y in gates:
        opened[y, x], shut[y, x] = True, False
    floods = [
        (FloodFill(opened, avoid, start), FloodFill(shut, avoid, start)) for avoid in (hazards, np.zeros_like(hazards))
    ]
    return lambda cell: any(a.reaches(cell, shut.size) and not b.reaches(cell, shut.size) for a, b in floods)


def _behind(zone: Zone, gates: Iterable[Cell]) -> list[Entity]:
    """Return the entities that these gates would shut in."""
    cut_off = _cuts_off(zone, gates)
    return [entity for entity in zone.entities.query(Position) if cut_off(zone.need(entity, Position).cell)]


def _far_from_heroes(zone: Zone, cells: Iterable[Cell]) -> bool:
    spots = [zone.need(hero, Position).cell for hero in heroes(zone)]
    return not any(within(spot, cell, MAX_SIGHT) for cell in cells for spot in spots)


def _may_be_shut_in(zone: Zone, entity: Entity) -> bool:
    section = _section(zone, entity)
    if section == "monster":
        return not contents(zone, entity) and not is_bound_to_floor(zone, entity)
    return section in ("fixture", "item") and not zone.has(entity, Claim)


def reset_vaults(zone: Zone, room: int) -> None:
    """Reset each opened vault that may be. `room` is how many monsters the floor lacks, and can be negative."""
    for mechanism in _mechanisms(zone):
        opened = [(cell, tile) for cell, tile in mechanism.gates if zone.ground.tile(cell).id != tile]
        cells, fixture = [cell for cell, _ in opened], mechanism.fixture
        if (
            not opened
            or any(entities_at(zone, cell) for cell in cells)
            or not _far_from_heroes(zone, [fixture.cell, *cells])
        ):
            continue
        behind = _behind(zone, cells)
        if all(_may_be_shut_in(zone, entity) for entity in behind):
            for cell, tile in opened:
                change_tile(zone, cell, tile)
            _rearm(zone, mechanism)
            if room + len(mechanism.tenants) > 0:
                still_inside = sum(_section(zone, entity) == "monster" for entity in behind)
                _respawn(zone, mechanism.tenants[still_inside:])


def _respawn(zone: Zone, tenants: Iterable[SpawnPoint]) -> None:
    for tenant in tenants:
        if is_free(zone, tenant.cell) and _far_from_heroes(zone, [tenant.cell]):
            spawn(zone, tenant.kind, tenant.cell)


def _rearm(zone: Zone, mechanism: VaultMechanism) -> None:
    """Make a mechanism usable again, putting its fixture back if that is gone."""
    fixture = mechanism.fixture
    if standing := [entity for entity in entities_at(zone, fixture.cell) if zone.get(entity, Wired) == mechanism.wired]:
        if zone.has(standing[0], Interactable):
            zone.set(standing[0], Interactable())
    elif lock := part_of(zone, spawn(zone, fixture.kind, fixture.cell, mechanism.wired), Lock):
        # A new stand has a key for everyone, so that no one who has spent theirs is locked out for good.
        for stand in zone.entities.query(Identity, Position):
            if (old := _spawn_point(zone, stand)).kind == lock.key_from:
                destroy(zone, stand)
                spawn(zone, old.kind, old.cell)


def free_if_shut_in(zone: Zone, hero: Entity) -> None:
    """Move a hero to the stairs if it left from inside a vault, and has come back to find the gate shut."""
    gates = [gate for mechanism in _mechanisms(zone) for gate in mechanism.gates]
    shut = [cell for cell, tile in gates if zone.ground.tile(cell).id == tile]
    if shut and _cuts_off(zone, shut)(zone.need(hero, Position).cell):
        place(zone, hero, nearest_free(zone, zone.place.start, hero) or zone.place.start)
        tell(zone, hero, "The gate was shut while you were away. You have been shown to the stairs.", "warning")
