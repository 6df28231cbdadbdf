"""Checks for what has no place to be, and for drawn maps that promise what they don't have."""

from collections.abc import Iterator

from mud.content.catalog import Catalog
from mud.content.model import Finding
from mud.core.errors import MudError, suggest
from mud.dungeon.floors import plan_floor
from mud.dungeon.regions import Region
from mud.dungeon.vaults import Vault, vaults_of
from mud.lint.reach.geography import ANY_SEED, main_end
from mud.lint.reach.world import WorldRules
from mud.lint.sites import Sites
from mud.rules.areas import Floor, deepest, every_floor, floors_of
from mud.rules.campaign import campaign
from mud.rules.drawings import marked_cells
from mud.rules.habitat import Boss, FoundPart
from mud.rules.movement.links import drawn_mark, ends_in
from mud.rules.progression.endings import final_bosses
from mud.rules.tiles import Tile


def homeless_content(sites: Sites) -> Iterator[Finding]:
    """Yield each found kind, vault and boss that no floor can have."""
    catalog, chosen = sites.catalog, sites.derived(WorldRules).population.chosen
    for site in sites.of(FoundPart):
        found, section = site.model, site.definition.section
        # An item of the main descent may be found below it, since loot can be chosen from `deeper`.
        is_judged = found.area or (section != "item" and found.depths[0] > deepest(catalog))
        if is_judged and site.definition.id not in chosen:
            key, reason = _why_homeless(catalog, found.area, found.depths, section)
            yield site.finding(reason, key, harmless=True)
    generated = [floor for floor in every_floor(catalog) if not floor.area.map]
    with_vaults = [floor for floor in generated if catalog.get(Region, floor.region).vaults[1]]
    placed = {vault.id for floor in with_vaults for vault in vaults_of(catalog, floor)}
    for vault in catalog.all(Vault).values():
        if (vault.area or vault.depths[0] > deepest(catalog)) and vault.id not in placed:
            key, reason = _why_homeless(catalog, vault.area, vault.depths, "vault")
            yield Finding(vault, (key,), reason, harmless=True)
    for boss in sites.of(Boss):
        if (area := boss.model.floor(catalog).area).is_safe:
            yield boss.finding(f'"{area.id}" is safe, so nothing could bring it down there; give that safe = false')


def _why_homeless(catalog: Catalog, area: str | None, depths: tuple[int, int], section: str) -> tuple[str, str]:
    """Return the key that is to blame, and the reason."""
    if area is None:
        last = deepest(catalog)
        return "depths", f"there is no such floor: they go from 1 to {last}" if last else _NO_DESCENT
    floors = floors_of(catalog, area)
    top, bottom = floors[0].depth, floors[-1].depth
    if depths[1] < top or depths[0] > bottom:
        return "depths", f'"{area}" has no such floor: its depths go from {top} to {bottom}'
    if floors[0].area.map:
        remedy = "name a generated area" if section == "vault" else "put it in that area's legend"
        return "area", f'"{area}" is drawn, so nothing is scattered over it; {remedy}'
    return "area", f'the region of "{area}" has no room for any; raise its number of them'


_NO_DESCENT = "no area borrows it at these depths, and the game has no main descent; name its `area`"


def unused_regions(sites: Sites) -> Iterator[Finding]:
    used = {floor.region for floor in every_floor(sites.catalog) if not floor.area.map}
    for region in sites.catalog.all(Region).values():
        if region.id not in used:
            yield Finding(region, (), f'no floor is made in this style; give an area region = "{region.id}"')


def faulty_drawings(sites: Sites) -> Iterator[Finding]:
    """Yield each room that is not on its map, each stairway to nowhere, and each map with no room for its people."""
    for floor in every_floor(sites.catalog):
        if not (area := floor.area).map:
            continue
        for key, room in area.rooms.items():
            if absent := [mark for mark in room.marks if mark not in marked_cells(area.map)]:
                message = f'there is no "{absent[0]}" on the map; draw it inside the room, or take it out of `marks`'
                yield Finding(area, ("rooms", key, "marks"), message, harmless=True)
        yield from _stairs_to_nowhere(sites.catalog, floor)
        try:
            plan_floor(sites.catalog, ANY_SEED, floor)
        except MudError as error:
            yield Finding(area, ("map",), str(error))


def _stairs_to_nowhere(catalog: Catalog, floor: Floor) -> Iterator[Finding]:
    area = floor.area
    linked = {drawn_mark(catalog, end) for end in ends_in(catalog, area)}
    for mark, cells in marked_cells(area.map).items():
        tile = catalog.get(Tile, area.legend[mark].tile)
        is_way_in = tile.stairs == "up" and area.id == campaign(catalog).start  # As if from outside the game.
        if tile.stairs and mark not in linked and not is_way_in and not main_end(catalog, floor, tile):
            remedy = (
                f'add a [link.ID] with {"at" if tile.stairs == "down" else "to"} = "{area.id}", or draw floor there'
            )
            yield Finding(area, ("map", cells[0][1]), f'the stairs "{mark}" lead nowhere; {remedy}')


def lost_finale(sites: Sites) -> Iterator[Finding]:
    """Yield the game's finale if the pack that wrote it names no final boss. A later pack may set it aside."""
    game = campaign(sites.catalog)
    if game.finale and game.finale.boss not in (final := final_bosses(sites.catalog)):
        message = f'"{game.finale.boss}" is not a final boss, so this never happens.{suggest(game.finale.boss, final)}'
        yield Finding(game, ("finale", "boss"), message, harmless=True)
