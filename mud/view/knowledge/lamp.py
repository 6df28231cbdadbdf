"""What a hero knows of its own lamp, of the light in sight, and of the lamps that stand around."""

from typing import NamedTuple

from mud.grid.geometry import Cell, squared_distance
from mud.rules.kinds import Kind
from mud.rules.lighting.shutter import oil_percent
from mud.rules.lighting.standing_lamps import FixtureLamp, TileLamp
from mud.rules.perception.lamps import Shutter, lamp_of, lamp_reach, lamp_rules, lighting_of
from mud.rules.perception.light import Brightness, light_at, light_on
from mud.rules.perception.memory import remembered_things
from mud.view.view import View


class OwnLamp(NamedTuple):
    """A hero's lamp."""

    name: str
    fuel: str
    shutter: Shutter
    percent: int  # How full it is.
    reach: int  # In cells, here and now.

    @property
    def state(self) -> str:
        """Its shutter, or "out" if it is empty."""
        return self.shutter if self.percent else "out"


class KnownLamp(NamedTuple):
    """A wall lamp, a brazier or the like, as the hero last saw it."""

    name: str
    cell: Cell
    part: TileLamp | FixtureLamp


def own_lamp(view: View) -> OwnLamp | None:
    """Return the hero's lamp, or None in a game that has none."""
    zone, hero = view._zone, view.hero
    if not (rules := lamp_rules(zone)):
        return None
    return OwnLamp(rules.name, rules.fuel, lamp_of(zone, hero).shutter, oil_percent(zone, hero), lamp_reach(zone, hero))


def lamp_stamp(view: View) -> object:
    """Return the stamp of the hero's shutter, its oil and the light on it, wherever those matter."""
    zone, hero = view._zone, view.hero
    return is_dark(view) and (lamp_of(zone, hero).shutter, oil_percent(zone, hero), light_on(zone, hero))


def is_dark(view: View) -> bool:
    """Return whether only what shines lights the hero's floor."""
    return lighting_of(view._zone) != "lit"


def is_gloomy(view: View) -> bool:
    return lighting_of(view._zone) == "gloom"


def light_on_hero(view: View) -> Brightness:
    return light_on(view._zone, view.hero)


def light_in(view: View, cell: Cell) -> Brightness | None:
    """Return how well a cell is lit, or None if it is out of sight."""
    return light_at(view._zone, cell) if cell in view.sight else None


def known_lamps(view: View) -> list[KnownLamp]:
    """List the standing lamps on the hero's map, nearest first."""
    tiles = ((cell, view.tile(cell)) for cell in view.remembered_cells(lambda tile: tile.part(TileLamp)))
    lamps = [KnownLamp(tile.name, cell, tile.parts[TileLamp.key]) for cell, tile in tiles if tile]
    for id, things in remembered_things(view._zone, view.hero).by_kind.items():
        kind = view.catalog.get(Kind, id)
        if part := kind.part(FixtureLamp):
            lamps += [KnownLamp(kind.name, thing.cell, part) for thing in things]
    return sorted(lamps, key=lambda lamp: squared_distance(view.cell, lamp.cell))
