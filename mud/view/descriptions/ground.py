"""The ground in words: what is underfoot, what lies beside the hero, and the nearest of each sort beyond that."""

from collections.abc import Iterable

from mud.grid.geometry import DIRECTIONS, Cell, add, squared_distance
from mud.rules.perception.phrases import bearing
from mud.rules.terrain.fire import Burns
from mud.view.descriptions.lists import joined, listing
from mud.view.knowledge.ground import GroundInSight, notable_tile, patches
from mud.view.messages import Message
from mud.view.view import View

MOST_SIDES = 6  # With ground on this many of the eight sides, it is shorter to name the others.


def hazards(view: View) -> list[GroundInSight]:
    """List all in sight that would harm a hero who stepped there, nearest first: ground, flames, gases and traps."""
    traps: dict[str, GroundInSight] = {}
    for thing in view.harmful_things:
        if thing.in_sight:
            traps.setdefault(thing.look.name, GroundInSight(thing.look.name, [], harmful=True)).cells.append(thing.cell)
    found = [*(patch for patch in patches(view) if patch.harmful), *traps.values()]
    found += _other_dangers(view, {cell for patch in found for cell in patch.cells})
    return sorted(found, key=lambda patch: squared_distance(view.cell, patch.cells[0]))


def _other_dangers(view: View, explained: set[Cell]) -> list[GroundInSight]:
    """List the neighbouring cells that are unsafe for any other reason, such as a creature that hurts all about it."""
    by_reason: dict[str, list[Cell]] = {}
    for step in DIRECTIONS.values():
        cell = add(view.cell, step)
        if cell not in explained and (reason := view.danger(cell)) and not view.is_blocked(cell):
            by_reason.setdefault(reason[0].lower() + reason[1:].rstrip("."), []).append(cell)
    return [GroundInSight(reason, cells, harmful=True) for reason, cells in by_reason.items()]


def harmless_ground(view: View) -> list[GroundInSight]:
    """List the notable ground in sight that does no harm by itself, leaving out the hero's own cell."""
    others = (patch._replace(cells=[c for c in patch.cells if c != view.cell]) for patch in patches(view))
    return [patch for patch in others if patch.cells and not patch.harmful]


def marked_ground(view: View) -> list[GroundInSight]:
    """List the cells that each blow which threatens the hero will land on."""
    return [
        GroundInSight(
            f"{blow.name} will land", sorted(blow.cells, key=lambda cell: squared_distance(view.cell, cell)), True
        )
        for blow in view.wind_ups
        if blow.threatens
    ]


def describe_patches(view: View, found: Iterable[GroundInSight]) -> list[Message]:
    """Return a "Beware" line for the patches that are harmful, and a "Ground" line for the rest."""
    entries: dict[bool, list[str]] = {True: [], False: []}
    for patch in found:
        entries[patch.harmful].append(f"{_label(patch.name, patch.burns)}, {_whereabouts(view, patch.cells)}")
    return listing("Beware", entries[True], "warning") + listing("Ground", entries[False])


def ground_underfoot(view: View) -> str:
    """Return the name of the notable ground that the hero stands on, such as "straw (burns)", or nothing."""
    tile = notable_tile(view, view.cell)
    return _label(tile.name, tile.part(Burns) is not None) if tile else ""


def footing(view: View, cell: Cell) -> str:
    """Return what a creature stands in, such as ", in shallow water", or nothing if that is plain floor."""
    tile = notable_tile(view, cell)
    if tile is None:
        return ""
    if tile.hazard:
        return f", at the {tile.name}"
    lies_flat = tile.transparent and tile.part(Burns) is not None
    return f", {'on' if lies_flat else 'in'} {tile.name}"


def sides_with(view: View, cells: list[Cell]) -> list[str]:
    """List the directions in which one step leads to one of these cells."""
    return [direction for direction, step in DIRECTIONS.items() if add(view.cell, step) in cells]


def _label(name: str, burns: bool) -> str:
    return f"{name} (burns)" if burns else name


def _whereabouts(view: View, cells: list[Cell]) -> str:
    """Name every one of the cells that is within a step or, if there is none, the nearest."""
    sides = sides_with(view, cells)
    if not sides:
        return bearing(view.cell, cells[0])
    if len(sides) == len(DIRECTIONS):
        beside = "all around you"
    elif len(sides) >= MOST_SIDES:
        beside = f"all around you but {joined([direction for direction in DIRECTIONS if direction not in sides])}"
    else:
        beside = f"beside you to the {joined(sides)}"
    return f"here and {beside}" if view.cell in cells else beside
