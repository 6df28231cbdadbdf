"""Works out which floor, and which cell of it, a test means by `area`, `depth`, `spot` and `position`."""

from mud.api.harness import GameHarness
from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.dungeon.floors import plan_floor
from mud.grid.geometry import MAX_SIDE, Cell
from mud.rules.areas import Floor, deepest, find_floor
from mud.rules.tiles import Ground, Terrain
from mud.rules.zone import Zone


def named_floor(catalog: Catalog, area: str | None, depth: int | None) -> Floor | None:
    """Return the floor that an area and a depth name, or None if neither is given."""
    if area is None and depth is not None and not 0 <= depth <= deepest(catalog):
        raise MudError(f"depth must be from 0 to {deepest(catalog)}, not {depth}. For another area's, give area=.")
    return None if area is None and depth is None else find_floor(catalog, area, depth)


def named_cell(floor: Floor, position: Cell | None, spot: str | None) -> Cell | None:
    """Return the cell that a position or a spot names, or None if neither is given."""
    if spot is None:
        return None if position is None else checked_cell(position)
    if position is not None:
        raise MudError("Give either a position or a spot, not both.")
    if problem := floor.area.why_no_spot(spot):
        raise MudError(problem)
    return floor.area.cells_of(spot)[0]


def checked_cell(position: Cell) -> Cell:
    match position:
        case (int(x), int(y)) if 0 <= x < MAX_SIDE and 0 <= y < MAX_SIDE:
            return x, y
        case (int(), int()):
            raise MudError(f"{position} is outside the map.")
    raise MudError(f"A position is two whole numbers, as in (3, 4), not {position!r:.60}.")


def check_standing_room(harness: GameHarness, floor: Floor, instance: str, cell: Cell) -> None:
    """Raise `MudError` unless something can stand on a cell. A floor that has not been made is judged by its plan."""
    (x, y), catalog, address = cell, harness.sim.catalog, floor.address(instance)
    if zone := harness.zone_at(address):
        ground = zone.ground
    else:
        plan = plan_floor(catalog, harness.sim.roster.instances[address.instance].seed, floor)
        ground = Ground(catalog, Terrain(plan.cells.shape[1], plan.palette, plan.cells.tobytes()))
    if not ground.paths.contains(cell):
        raise MudError(f"{cell} is outside the map, which is {ground.width} by {ground.height}.")
    if not ground.paths.is_open(cell):
        raise MudError(f"Nothing can stand at {x},{y}.")


def find_zone(harness: GameHarness, area: str | None, depth: int | None) -> Zone:
    """Return the zone that an area and a depth mean. Where they leave a choice, it is the one that heroes are in."""
    zones = harness.zones_in_play()
    if floor := named_floor(harness.sim.catalog, area, depth):
        zones = [zone for zone in zones if zone.place.address.area == floor.area.id]
        zones = [zone for zone in zones if depth is None or zone.place.address.floor == floor.number]
        zones = zones or list(filter(None, [harness.zone_at(floor.address())]))
    if not zones:
        raise MudError("No hero has been there yet. Join one first.")
    if len({(zone.place.address.area, zone.place.address.floor) for zone in zones}) > 1:
        raise MudError("Heroes are on several floors, so give a depth or an area.")
    if len(zones) > 1:
        raise MudError("Heroes are in several copies of that floor, in different delves.")
    return zones[0]
