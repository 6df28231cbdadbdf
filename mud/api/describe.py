"""Describes a game's true state in text, hidden things included, for a test that has failed."""

from mud.api.creature import Creature
from mud.api.harness import GameHarness
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import kind_of
from mud.rules.perception.sight import OVERLAYS
from mud.rules.space import Position, Solid
from mud.rules.turns import Ready
from mud.rules.zone import Zone
from mud.sim.changes import format_hash

EVENTS_SHOWN = 25


def draw(zone: Zone) -> str:
    """Return a whole zone in ASCII, with heroes on top of creatures, and creatures on top of things."""
    rows = [[zone.ground.tiles[index].glyph for index in row] for row in zone.ground.cells.tolist()]
    for overlay in (each for source in zone.registry.answers(OVERLAYS) for each in source.overlays(zone)):
        rows[overlay.cell[1]][overlay.cell[0]] = overlay.glyph
    for entity in sorted(zone.entities.query(Position), key=lambda e: (zone.has(e, PlayerHero), zone.has(e, Solid))):
        if kind := kind_of(zone, entity):
            x, y = zone.need(entity, Position).cell
            rows[y][x] = kind.glyph
    return "\n".join("".join(row) for row in rows)


def describe(harness: GameHarness) -> str:
    """Return the maps of the zones in play, who is on them, and the last events."""
    lines = [f"Step {harness.sim.steps}, hash {format_hash(harness.sim.hash)}"]
    for zone in harness.zones_in_play():
        lines += [f"Depth {zone.place.depth}, tick {zone.now}, in {zone.place.address.area}:", draw(zone)]
        lines += (repr(Creature(harness, zone, entity)) for entity in zone.entities.query(Ready, Position))
    return "\n".join([*lines, "Last events:", *map(str, harness.history.events(None, 0)[-EVENTS_SHOWN:])])
