"""The things that a hero remembers seeing on the floors that it is not on."""

from typing import NamedTuple

from mud.grid.geometry import Cell
from mud.rules.areas import Floor
from mud.rules.items.identification import remembered_look
from mud.rules.kinds import Kind
from mud.rules.movement.itinerary import other_floors
from mud.rules.perception.sight import Look
from mud.rules.zone import Address
from mud.view.view import View


class DistantThing(NamedTuple):
    """An item, fixture or person on another floor."""

    look: Look
    section: str
    floor: Floor
    address: Address
    cell: Cell


def things_on_other_floors(view: View) -> list[DistantThing]:
    """List what the hero remembers of other floors, shallowest first."""
    zone, hero = view._zone, view.hero
    return [
        DistantThing(
            remembered_look(zone, hero, seen), view.catalog.get(Kind, seen.kind).section, floor, address, seen.cell
        )
        for floor, address, sightings in other_floors(zone, hero)
        for seen in sightings
    ]
