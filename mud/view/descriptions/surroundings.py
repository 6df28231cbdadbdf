"""The surroundings in words: the place, what is in it with direction and distance, and the ways on."""

from itertools import groupby

from mud.core.ticks import ACTION
from mud.grid.geometry import COMPASS, DIRECTIONS, Cell, add, heading
from mud.rules.perception.phrases import bearing, indefinite_name
from mud.view.descriptions.followers import describe_followers
from mud.view.descriptions.ground import (
    describe_patches,
    footing,
    ground_underfoot,
    harmless_ground,
    hazards,
    marked_ground,
)
from mud.view.descriptions.light import describe_light
from mud.view.descriptions.lists import MAX_LISTED, condition_note, listing, numbered_names
from mud.view.descriptions.rooms import describe_room
from mud.view.descriptions.threats import can_step_safely, describe_threats
from mud.view.knowledge.creatures import companions
from mud.view.knowledge.crowd_cache import cached_description, crowd_stamp
from mud.view.knowledge.exits import PASSAGE, UNEXPLORED, exits
from mud.view.knowledge.ground import GroundInSight, notable_tile
from mud.view.knowledge.stamps import memory_stamp, things_stamp
from mud.view.messages import Message, capital
from mud.view.seen import SeenCreature
from mud.view.view import View

MAX_KEPT_TICKS = 8 * ACTION  # For what no stamp can cover: a plugin's `Disguise` may depend on anything.


def describe_surroundings(view: View) -> list[Message]:
    """Return the answer to `look`: the place, then any danger, then everything else."""
    place = view.place
    if place.safe and place.live:  # A server's town, which may be crowded.
        period = view.now // MAX_KEPT_TICKS
        return [
            *cached_description(view, describe_room, place),
            *describe_followers(view),
            *cached_description(view, _describe_company, (crowd_stamp(view), period)),
            *cached_description(view, _describe_scenery, (things_stamp(view), memory_stamp(view), period)),
        ]
    return [
        *describe_room(view),
        *describe_light(view),
        *describe_foes(view),
        *describe_threats(view),
        *describe_patches(view, [*marked_ground(view), *hazards(view), *_useful_ground(view)]),
        *describe_followers(view),
        *_describe_company(view),
        *_describe_scenery(view),
    ]


def describe_foes(view: View) -> list[Message]:
    if view.place.safe:
        return []
    labels = numbered_names(foe.look.name for foe in view.foes)
    entries = [f"{label}, {locate_foe(view, foe)}" for label, foe in zip(labels, view.foes, strict=True)]
    return listing("Foes", entries, "warning")


def locate_foe(view: View, foe: SeenCreature) -> str:
    """Return where a foe is and how it fares, such as "2 north, in shallow water (asleep)"."""
    return f"{bearing(view.cell, foe.cell)}{footing(view, foe.cell)}{condition_note(foe)}"


def _useful_ground(view: View) -> list[GroundInSight]:
    """List the harmless ground, except in a safe place, where nothing burns or fights."""
    return [] if view.place.safe else harmless_ground(view)


def describe_underfoot(view: View, *, items: bool = True, ground: bool = True) -> list[Message]:
    """Name the way out, the notable ground and the things in the hero's own cell."""
    names = [view.way_name(view.cell)] if view.cell in view.way_cells else []
    if ground and not names and not view.place.safe and (underfoot := ground_underfoot(view)):
        names.append(underfoot)
    names += [indefinite_name(thing.look) for thing in view.things_at(view.cell) if items or thing.section != "item"]
    return listing("Here", names)


def describe_exits(view: View) -> list[Message]:
    """Name the stairs and doors with their distances, and give only the directions of the passages."""
    ways = exits(view)
    doors = [way for way in ways if way.name not in (PASSAGE, UNEXPLORED)]
    labels = numbered_names(way.name for way in doors)
    entries = [f"{label}, {bearing(view.cell, way.cell)}" for label, way in zip(labels, doors, strict=True)]
    for name in (UNEXPLORED, PASSAGE):
        if directions := [COMPASS[heading(view.cell, way.cell)] for way in ways if way.name == name]:
            entries.append(f"{name} {', '.join(directions)}")
    return listing("Exits", entries or ["none that you know"])


def describe_directions(view: View) -> list[Message]:
    """Say how far the hero can walk each way, and what stops it. It stands in for a picture of the place."""
    names = {thing.cell: thing.look.name for thing in view.things}
    names |= {overlay.cell: overlay.name for overlay in view.overlays}
    names |= {cell: f"where {blow.name} will land" for blow in view.wind_ups if blow.threatens for cell in blow.cells}
    names |= {creature.cell: creature.look.name for creature in view.creatures}
    return [Message(f"{capital(way)}: {_walk(view, step, names)}.") for way, step in DIRECTIONS.items()]


def _walk(view: View, step: Cell, names: dict[Cell, str]) -> str:
    """Describe a straight walk, as far as the first obstacle or the first cell that is in `names`."""
    cell, crossed = view.cell, []
    while (ahead := add(cell, step)) in view.sight and ahead not in names and can_step_safely(view, cell, ahead):
        ground = notable_tile(view, ahead)
        crossed.append(ground.name if ground else "clear")
        cell = ahead
    tile = view.tile(ahead) if ahead in view.sight else None
    if tile is None:
        obstacle = "out of sight"
    elif tile.walkable and not view.touching(cell, ahead):
        obstacle = "a corner"
    else:
        obstacle = names.get(ahead, tile.name)
    stretches = [f"{len(list(cells))} {ground}" for ground, cells in groupby(crossed)]
    return ", then ".join([*stretches, obstacle])


def _describe_company(view: View) -> list[Message]:
    nearest, total = companions(view, MAX_LISTED)
    return listing("With you", [f"{name}, {bearing(view.cell, cell)}" for name, cell in nearest], total=total)


def _describe_scenery(view: View) -> list[Message]:
    return [*_describe_things(view), *describe_underfoot(view), *describe_exits(view)]


def _describe_things(view: View) -> list[Message]:
    labels = numbered_names(thing.look.name for thing in view.things)
    groups: dict[str, list[str]] = {"People": [], "Items": [], "Things": []}
    for label, thing in zip(labels, view.things, strict=True):
        if (thing.in_sight or view.place.safe) and thing.cell != view.cell:
            title = {"person": "People", "item": "Items"}.get(thing.section, "Things")
            groups[title].append(f"{label}, {bearing(view.cell, thing.cell)}")
    return [line for title, entries in groups.items() for line in listing(title, entries)]
