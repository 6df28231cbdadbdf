"""The town: one drawn map, the same for every seed, with marked spots that people and fixtures claim."""

from mud.content.catalog import Catalog
from mud.content.model import Definition, Glyph, Name, Text
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.dungeon.area import Area, at, first, ripples
from mud.dungeon.draft import Draft
from mud.dungeon.plan import Plan
from mud.rules.habitat import InTown
from mud.rules.kinds import Kind
from mud.rules.tiles import Tile, TileId


class Town(Definition):
    name: Name
    description: Text = ""
    map: str
    """Rows of characters. `@` is where heroes start."""
    legend: dict[Glyph, TileId]
    spots: dict[Name, Glyph]
    """The places that a kind can claim with `town = { spot = NAME }`, and the character that marks each."""


def plan_town(catalog: Catalog) -> Plan:
    [town] = catalog.all(Town).values()
    rows = town.map.strip("\n").splitlines()
    marks: dict[str, Area] = {}
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            marks[mark] = marks.get(mark, 0) | at((x, y))
    draft = Draft(catalog, Rng(0), 0, town.legend[rows[0][0]])
    for mark, area in marks.items():
        draft.paint(area, town.legend[mark])
        if catalog.get(Tile, town.legend[mark]).stairs == "down":
            draft.goal = first(area)
    draft.start = first(marks["@"])
    for kind in catalog.all(Kind).values():
        if claim := kind.part(InTown):
            vacant = draft.safe & ~(draft.taken | draft.start | draft.goal)
            rings = ripples(marks[town.spots[claim.spot]], draft.safe)
            draft.put(kind.id, next(first(ring & vacant) for ring in rings if ring & vacant))
    return draft.plan(town.name, town.id, len(rows[0]), len(rows))


def register(registry: Registry) -> None:
    registry.section("town", Town)
