"""Where entities are on the map. No two solid bodies share a cell, and a cell's contents are found without a scan."""

from bisect import insort
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, NamedTuple

from pydantic import Field

from mud.core.component import NOBODY, Entity, component
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.grid.geometry import COMPASS, MAX_SIDE, Cell, disc, heading, within
from mud.rules.kinds import INIT_ENTITY, Kind, create_entity
from mud.rules.zone import Zone

_Coordinate = Annotated[int, Field(ge=0, lt=MAX_SIDE)]
_Unit = Annotated[int, Field(ge=-1, le=1)]
Spot = tuple[_Coordinate, _Coordinate]  # A `Cell` whose range is checked.
UnitStep = tuple[_Unit, _Unit]


class DangerSource(NamedTuple):
    """One sort of harm that may lie in a cell."""

    cells: Callable[[Zone], Collection[Cell]]  # Returns a live index of where it may be. It is asked once for a zone.
    warning: Callable[[Zone, Entity, Cell], str | None]  # What the entity knows of it in one of those cells.


DANGER: Hook[DangerSource] = Hook("what harm may lie in a cell, besides its tile's")
BEFORE_LEAVING: Hook[Callable[[Zone, Entity], None]] = Hook("what to clean up before a creature leaves its zone")


@component(name="position")
class Position:
    """The cell that an entity is in, and the direction that it faces."""

    cell: Spot
    facing: UnitStep = (0, 1)


@component(name="solid")
class Solid:
    """The mark of a body: an entity that fills its cell, so that no other body can enter."""


@event(name="moved")
class Moved:
    """An entity has been put on a cell, whether by a step, a push, a teleport or its creation."""

    entity: Entity
    origin: Cell | None  # None when it has just come onto the map.
    cell: Cell


@event(name="tile_changed")
class TileChanged:
    """The ground of a cell has changed from one tile to another."""

    cell: Cell
    before: str
    after: str


class Occupancy:
    """An index from each occupied cell to the entities in it."""

    def __init__(self, zone: Zone) -> None:
        self.cells: dict[Cell, tuple[Entity, ...]] = {}
        self.solids = zone.table(Solid)
        zone.entities.watch(Position, self._on_position)

    def _on_position(self, entity: Entity, old: Position | None, new: Position | None) -> None:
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


class _CellsOfHolders:
    """An index from each cell to those entities in it that have one class of component."""

    def __init__(self, kind: type, zone: Zone) -> None:
        self.cells: dict[Cell, list[Entity]] = {}
        self._cell_of: dict[Entity, Cell] = {}
        self._holders: Mapping[Entity, object] = zone.table(kind)
        self._positions = zone.table(Position)
        zone.entities.watch(kind, self._reindex, among=())
        zone.entities.watch(Position, self._reindex, among=self._holders)

    def _reindex(self, entity: Entity, old: object, new: object) -> None:
        if cell := self._cell_of.pop(entity, None):
            self.cells[cell].remove(entity)
            if not self.cells[cell]:
                del self.cells[cell]
        if entity in self._holders and (position := self._positions.get(entity)):
            self._cell_of[entity] = position.cell
            insort(self.cells.setdefault(position.cell, []), entity)


def index_by_cell(kind: type) -> Callable[[Zone], Mapping[Cell, Sequence[Entity]]]:
    """Make a function for `Zone.cache`, whose index has each cell's entities with this component, in id order."""
    return lambda zone: _CellsOfHolders(kind, zone).cells


def cell_of(zone: Zone, entity: Entity) -> Cell | None:
    """Return an entity's cell, or None if it is held by another or is gone."""
    position = zone.get(entity, Position)
    return position.cell if position else None


def entities_at(zone: Zone, cell: Cell) -> Sequence[Entity]:
    """Return every entity in a cell, in id order."""
    return zone.cache(Occupancy).cells.get(cell, ())


def body_at(zone: Zone, cell: Cell) -> Entity:
    """Return the solid body in a cell, or NOBODY."""
    occupancy = zone.cache(Occupancy)
    return occupancy.body(cell) if cell in occupancy.cells else NOBODY


def near(zone: Zone, centre: Cell, radius: int) -> list[Entity]:
    """Return every entity within `radius`, even behind walls, in id order. The cost is bounded by the area."""
    cells, offsets = zone.cache(Occupancy).cells, disc(radius)
    if len(cells) < len(offsets):  # Go through whichever is shorter.
        return sorted(e for cell, here in cells.items() if within(centre, cell, radius) for e in here)
    return sorted(e for dx, dy in offsets for e in cells.get((centre[0] + dx, centre[1] + dy), ()))


def placed_within(zone: Zone, entities: Iterable[Entity], centre: Cell, radius: int) -> list[tuple[Entity, Cell]]:
    """Return those of the entities that are `within` a radius of a cell, with their cells, in the order given."""
    (centre_x, centre_y), limit, positions = centre, radius * (radius + 1), zone.table(Position)
    found = []
    for entity in entities:
        if entity in positions:
            x, y = cell = positions[entity].cell
            if (x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y) <= limit:
                found.append((entity, cell))
    return found


def touching(zone: Zone, a: Cell, b: Cell) -> bool:
    """Return whether two cells are the same, or are neighbours with no wall's corner between them."""
    return -1 <= a[0] - b[0] <= 1 and -1 <= a[1] - b[1] <= 1 and zone.ground.paths.clears_corners(a, b)


def is_free(zone: Zone, cell: Cell) -> bool:
    """Return whether a solid body could be put in this cell."""
    return zone.ground.paths.is_open(cell) and not zone.ground.tile(cell).opens_to and not body_at(zone, cell)


def _danger_sources(zone: Zone) -> list[tuple[Collection[Cell], Callable[[Zone, Entity, Cell], str | None]]]:
    return [(source.cells(zone), source.warning) for source in zone.registry.answers(DANGER)]


def danger(zone: Zone, entity: Entity, cell: Cell) -> str | None:
    """Return a sentence that says what harm `entity` knows to lie in a cell, or None if it knows of none."""
    if hazard := zone.ground.tile(cell).hazard:
        return hazard
    for cells, warning in zone.cache(_danger_sources):
        if cell in cells and (reason := warning(zone, entity, cell)):
            return reason
    return None


def suspect_cells(zone: Zone) -> set[Cell]:
    """Return every cell in which `danger` might find harm other than its tile's. A search need ask about no other."""
    return set().union(*[cells for cells, _ in zone.cache(_danger_sources)])


def new_danger(zone: Zone, entity: Entity, cell: Cell) -> str | None:
    """Return a known harm in a cell that the entity is not already standing in, such as a trap under the same gas."""
    if hazard := zone.ground.tile(cell).hazard:
        return hazard
    for cells, warning in zone.cache(_danger_sources):
        if cell in cells and (reason := warning(zone, entity, cell)):
            here = zone.need(entity, Position).cell
            if here not in cells or reason != warning(zone, entity, here):
                return reason
    return None


def cells_outward(zone: Zone, origin: Cell) -> Iterator[Cell]:
    """Yield every cell that can be walked to from `origin`, nearest first, without stepping into a hazard."""
    queue, seen = deque([origin]), {origin}
    while queue:
        yield (cell := queue.popleft())
        for step in zone.ground.paths.graph.steps(cell):
            if step not in seen and (not zone.ground.tile(step).hazard or zone.ground.tile(cell).hazard):
                seen.add(step)
                queue.append(step)


def nearest_free(zone: Zone, origin: Cell, entity: Entity = NOBODY) -> Cell | None:
    """Return the nearest free cell that is safe for `entity` and can be walked to from `origin`, if any."""
    return next((c for c in cells_outward(zone, origin) if is_free(zone, c) and not danger(zone, entity, c)), None)


def place(zone: Zone, entity: Entity, cell: Cell) -> None:
    """Put an entity on a cell, facing the way that it moved. The caller must check that there is room."""
    old = zone.get(entity, Position)
    if old is None:
        zone.set(entity, Position(cell))
    else:
        step = cell[0] - old.cell[0], cell[1] - old.cell[1]
        facing = step if step in COMPASS else old.facing if step == (0, 0) else heading(old.cell, cell)
        zone.set(entity, Position(cell, facing))
    zone.emit(Moved(entity, old.cell if old else None, cell))


def face(zone: Zone, entity: Entity, toward: Cell) -> None:
    """Turn an entity toward a cell."""
    position = zone.need(entity, Position)
    if (facing := heading(position.cell, toward)) not in ((0, 0), position.facing):
        zone.set(entity, Position(position.cell, facing))


def spawn(zone: Zone, kind: str, cell: Cell, *components: object) -> Entity:
    """Create an entity on `cell`, or as near as its body fits. Return NOBODY if the floor is full."""
    if not zone.ground.paths.contains(cell):
        raise ValueError(f"{cell} is off the map, so no {kind} can be put there")
    crowded = is_solid(zone.catalog.get(Kind, kind)) and body_at(zone, cell)
    room = nearest_free(zone, cell) if crowded else cell
    if room is None:
        return NOBODY
    entity = create_entity(zone, kind, Position(room), *components)
    zone.emit(Moved(entity, None, room))
    return entity


def change_tile(zone: Zone, cell: Cell, tile: str) -> None:
    """Change the ground of a cell, and tell the other rules."""
    before = zone.ground.tile(cell).id
    if before != tile:
        zone.ground.change(cell, tile)
        zone.emit(TileChanged(cell, before, tile))


def is_solid(kind: Kind) -> bool:
    if kind.solid is not None:
        return kind.solid
    return kind.acts or kind.section == "person"


def _make_solid(zone: Zone, entity: Entity, kind: Kind) -> None:
    if is_solid(kind):
        zone.set(entity, Solid())


def register(registry: Registry) -> None:
    registry.component(Position, Solid)
    registry.hook(INIT_ENTITY, _make_solid)
