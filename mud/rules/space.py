"""Where things are. No two solid bodies share a cell, and a cell's contents are found without a scan."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated

from pydantic import Field

from mud.core.component import NOBODY, Entity, component
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.grid.geometry import MAX_SIDE, Cell, disc, heading, steps_between, within
from mud.rules.kinds import INIT_ENTITY, Kind, create_entity
from mud.rules.zone import Zone

_Coordinate = Annotated[int, Field(ge=0, lt=MAX_SIDE)]
_Unit = Annotated[int, Field(ge=-1, le=1)]
Spot = tuple[_Coordinate, _Coordinate]  # A `Cell` whose range is checked.
UnitStep = tuple[_Unit, _Unit]

DANGER: Hook[Callable[[Zone, Entity, Cell], str | None]] = Hook("what harm this entity knows to lie in a cell")
BEFORE_LEAVING: Hook[Callable[[Zone, Entity], None]] = Hook("what to clean up before a creature leaves its zone")


@component(name="position")
class Position:
    cell: Spot
    facing: UnitStep = (0, 1)


@component(name="solid")
class Solid:
    pass


@event(name="moved")
class Moved:
    entity: Entity
    origin: Cell | None  # None when it has just come onto the map.
    cell: Cell


@event(name="tile_changed")
class TileChanged:
    cell: Cell
    before: str
    after: str


class Occupancy:
    def __init__(self, zone: Zone) -> None:
        self.cells: dict[Cell, tuple[Entity, ...]] = {}
        self.solids = zone.entities.table(Solid)
        zone.entities.watch(Position, self._moved)

    def _moved(self, entity: Entity, old: Position | None, new: Position | None) -> None:
        if old and (here := self.cells.pop(old.cell)) != (entity,):
            self.cells[old.cell] = tuple(other for other in here if other != entity)
        if new:
            there = self.cells.get(new.cell)
            self.cells[new.cell] = tuple(sorted((*there, entity))) if there else (entity,)

    def body(self, cell: Cell) -> Entity:
        for entity in self.cells.get(cell, ()):
            if entity in self.solids:
                return entity
        return NOBODY


def cell_of(zone: Zone, entity: Entity) -> Cell | None:
    position = zone.get(entity, Position)
    return position.cell if position else None


def entities_at(zone: Zone, cell: Cell) -> Sequence[Entity]:
    """Everything in a cell, in id order."""
    return zone.cache(Occupancy).cells.get(cell, ())


def body_at(zone: Zone, cell: Cell) -> Entity:
    """The solid body in a cell, or NOBODY."""
    return zone.cache(Occupancy).body(cell)


def near(zone: Zone, centre: Cell, radius: int) -> list[Entity]:
    """Everything within `radius`, walls or no walls, in id order. It costs no more than the area."""
    cells, offsets = zone.cache(Occupancy).cells, disc(radius)
    if len(cells) < len(offsets):
        return sorted(e for cell, here in cells.items() if within(centre, cell, radius) for e in here)
    return sorted(e for dx, dy in offsets for e in cells.get((centre[0] + dx, centre[1] + dy), ()))


def touching(zone: Zone, a: Cell, b: Cell) -> bool:
    """The same cell, or a neighbour that is not round a corner."""
    return steps_between(a, b) <= 1 and zone.ground.paths.clears_corners(a, b)


def is_free(zone: Zone, cell: Cell) -> bool:
    """Whether a solid body could be put here now."""
    return zone.ground.paths.is_open(cell) and not zone.ground.tile(cell).opens_to and not body_at(zone, cell)


def danger(zone: Zone, entity: Entity, cell: Cell) -> str | None:
    """Why `entity` would rather not step here, as a sentence."""
    if hazard := zone.ground.tile(cell).hazard:
        return hazard
    for answer in zone.registry.answers(DANGER):
        if reason := answer(zone, entity, cell):
            return reason
    return None


def cells_outward(zone: Zone, origin: Cell) -> Iterator[Cell]:
    """Every cell that can be walked to from `origin`, nearest first."""
    queue, seen = deque([origin]), {origin}
    while queue:
        yield (cell := queue.popleft())
        for step in zone.ground.paths.graph.steps(cell):
            if step not in seen and (not zone.ground.tile(step).hazard or zone.ground.tile(cell).hazard):
                seen.add(step)
                queue.append(step)


def nearest_free(zone: Zone, origin: Cell, entity: Entity = NOBODY) -> Cell | None:
    """The nearest cell that is free and safe, on this side of the walls."""
    return next((c for c in cells_outward(zone, origin) if is_free(zone, c) and not danger(zone, entity, c)), None)


def place(zone: Zone, entity: Entity, cell: Cell) -> None:
    """Puts an entity on a cell, facing the way it came. The caller has checked that there is room."""
    old = zone.get(entity, Position)
    if old is None:
        zone.set(entity, Position(cell))
    else:
        zone.set(entity, Position(cell, heading(old.cell, cell) if cell != old.cell else old.facing))
    zone.emit(Moved(entity, old.cell if old else None, cell))


def face(zone: Zone, entity: Entity, toward: Cell) -> None:
    position = zone.need(entity, Position)
    if (facing := heading(position.cell, toward)) not in ((0, 0), position.facing):
        zone.set(entity, Position(position.cell, facing))


def spawn(zone: Zone, kind: str, cell: Cell, *components: object) -> Entity:
    """Makes an entity on `cell`, or as near as its body fits. NOBODY if the floor is full."""
    crowded = _is_solid(zone.catalog.get(Kind, kind)) and body_at(zone, cell)
    room = nearest_free(zone, cell) if crowded else cell
    if room is None:
        return NOBODY
    entity = create_entity(zone, kind, Position(room), *components)
    zone.emit(Moved(entity, None, room))
    return entity


def change_tile(zone: Zone, cell: Cell, tile: str) -> None:
    before = zone.ground.tile(cell).id
    if before != tile:
        zone.ground.change(cell, tile)
        zone.emit(TileChanged(cell, before, tile))


def _is_solid(kind: Kind) -> bool:
    return (kind.acts or kind.section == "person") if kind.solid is None else kind.solid


def _outfit(zone: Zone, entity: Entity, kind: Kind) -> None:
    if _is_solid(kind):
        zone.set(entity, Solid())


def register(registry: Registry) -> None:
    registry.component(Position, Solid)
    registry.hook(INIT_ENTITY, _outfit)
