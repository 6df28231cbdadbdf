"""The things that a hero remembers seeing on the floors that it is not on."""

from typing import NamedTuple

from mud.rules.items.identification import remembered_look
from mud.rules.kinds import Kind
from mud.rules.movement.itinerary import other_floors
from mud.rules.perception.sight import Look
from mud.view.view import View


class DistantThing(NamedTuple):
    """An item, fixture or person on another floor."""

    look: Look
    section: str
    depth: int  # 0 for the town.


def things_on_other_floors(view: View) -> list[DistantThing]:
    """List what the hero remembers of the town, and then of each floor of the last dungeon that it was in."""
    zone, hero = view._zone, view.hero
    return [
        DistantThing(remembered_look(zone, hero, seen), view.catalog.get(Kind, seen.kind).section, depth)
        for depth, sightings in other_floors(zone, hero)
        for seen in sightings
    ]
