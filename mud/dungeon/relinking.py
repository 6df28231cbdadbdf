"""Gives a saved generated floor the links that changed packs put on it, and takes away those that are gone."""

from dataclasses import replace

from mud.core.registry import Registry
from mud.dungeon.floors import plan_floor
from mud.dungeon.link_sites import tile_for
from mud.dungeon.redrawing import planned_floor
from mud.dungeon.regions import Region
from mud.grid.geometry import Cell, squared_distance
from mud.rules.areas import floor_at
from mud.rules.movement.links import ends_on
from mud.rules.movement.travel import LinkSite, LinkSites
from mud.rules.save_hooks import REPAIR_ZONE
from mud.rules.space import cells_outward, entities_at
from mud.rules.tiles import MAX_PALETTE
from mud.rules.zone import Zone


def _relink(zone: Zone) -> bool:
    """Make a floor's links and its stairs down those that it would now be made with. Return whether any changed."""
    floor = planned_floor(zone)
    if floor is None or floor.area.map:
        return False
    catalog, where = zone.catalog, zone.place
    tiles = catalog.get(Region, floor.region).tiles
    old = {site.name: site for site in (zone.get(zone.id, LinkSites) or LinkSites()).sites}
    ends, sites, painted = ends_on(catalog, where.seed, floor), list[LinkSite](), dict[Cell, str]()
    for end in ends:
        if end.is_main:
            cells: tuple[Cell, ...] = (where.goal if end.side == "at" else where.start,)
        elif end.name in old and not {where.start, where.goal} & {*old[end.name].cells}:
            cells = old[end.name].cells
        else:
            planned = next(site for site in plan_floor(catalog, where.seed, floor).sites if site.name == end.name)
            cells = (_room_for_link(zone, planned.cells[0], [*old.values(), *sites]),)
        sites.append(LinkSite(end.name, cells))
        if end.is_way:
            painted[cells[0]] = tile_for(catalog, where.seed, end)
    if floor_at(catalog, replace(where.address, floor=floor.number + 1)):
        stairs = zone.ground.tile(where.goal)
        painted[where.goal] = stairs.id if stairs.stairs == "down" else tiles.stairs_down
    for cell, tile in ({site.cells[0]: tiles.floor for site in old.values()} | painted).items():
        if zone.ground.tile(cell).id != tile and len(zone.ground.tiles) < MAX_PALETTE:
            zone.ground.change(cell, tile)
    if sites != list(old.values()):
        zone.set(zone.id, LinkSites(tuple(sites)))
    zone.flush()
    return bool(zone.entities.journal)


def _room_for_link(zone: Zone, wanted: Cell, others: list[LinkSite]) -> Cell:
    """Return the plain and empty cell that is nearest to the one wanted, of those that can be walked to."""
    taken = {zone.place.start, zone.place.goal, *(cell for site in others for cell in site.cells)}
    plain = (
        cell
        for cell in cells_outward(zone, zone.place.start)
        if cell not in taken and not zone.ground.tile(cell).is_way and not entities_at(zone, cell)
    )
    return min(plain, key=lambda cell: squared_distance(cell, wanted), default=wanted)


def register(registry: Registry) -> None:
    registry.hook(REPAIR_ZONE, _relink)
