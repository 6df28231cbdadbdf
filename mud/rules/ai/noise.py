"""Noise from footsteps, blows and alarms, which wakes monsters. It goes round walls and not through them."""

from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Entity
from mud.grid.geometry import Cell, steps_between
from mud.grid.paths import STRAIGHT, open_distance
from mud.rules.abilities.shapes import MAX_RANGE
from mud.rules.ai.mind import AttentionIndex, Mind, alert, is_hunted, think_soon
from mud.rules.combat.health import alive
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Effect, Impact
from mud.rules.perception.sight import Hidden, Unseen
from mud.rules.roles import STATS
from mud.rules.sides import hostile
from mud.rules.space import Moved, Position, cell_of, near
from mud.rules.stats import stat
from mud.rules.turns import Ready, actors_around
from mud.rules.zone import Zone

FIGHT_EARSHOT = 5  # How far a fight is heard, in steps.
FOOTSTEP_EARSHOT = 5
FEW_LISTENERS = 8  # It is quicker to measure how far off this many are than to look up who is near.
WAKE_CHANCE = 18  # The chance, per cent, that one footstep wakes a sleeper who hears it.
WAKE_CHANCE_PER_STEALTH = 4  # What each point of stealth takes off that.
LEAST_WAKE_CHANCE = 3  # No stealth takes it lower.
AMBUSH_DISTANCE = 2  # How near a hero comes before a hidden monster springs out.


def _within_earshot(zone: Zone, listeners: set[Entity], cell: Cell, steps: int) -> list[Entity]:
    """Return the listeners within `steps` of a cell, ignoring walls, in id order."""
    (x, y), positions = cell, zone.table(Position)
    if len(listeners) > FEW_LISTENERS:
        listeners = listeners & actors_around(zone, cell, steps)
    found = []
    for listener in listeners:
        if listener in positions:
            other_x, other_y = positions[listener].cell
            if abs(other_x - x) <= steps and abs(other_y - y) <= steps and zone.has(listener, Ready):
                found.append(listener)
    found.sort()
    return found


def _carries(zone: Zone, cell: Cell, listener: Entity, steps: int) -> bool:
    """Return whether a noise at `cell` reaches a listener, in a straight line or by a short enough way round."""
    there = zone.need(listener, Position).cell
    if zone.ground.sight_lines.sees(cell, there, MAX_RANGE):
        return True
    reach = steps * STRAIGHT
    return open_distance(cell, there) <= reach and zone.ground.paths.field(cell).distance(there) <= reach


def listeners_of(zone: Zone, cell: Cell, steps: int) -> list[Entity]:
    """Return the idle monsters that would heed a noise at `cell`, in id order. Hidden ones stay where they are."""
    near_enough = _within_earshot(zone, zone.cache(AttentionIndex).idle, cell, steps)
    return [each for each in near_enough if not zone.has(each, Hidden) and _carries(zone, cell, each, steps)]


def make_noise(zone: Zone, cell: Cell, steps: int, lead: Cell | None = None) -> None:
    """Send idle monsters in earshot to search `lead`, or else the noise's cell."""
    for listener in listeners_of(zone, cell, steps):
        alert(zone, listener, lead or cell)


def on_step(zone: Zone, moved: Moved) -> None:
    """Let a hero's footstep wake sleepers and spring ambushes, and have the hunters beside it think at once."""
    hero, cell = moved.entity, moved.cell
    if not zone.table(Mind) or cell_of(zone, hero) != cell:
        return
    if zone.has(hero, Unseen):
        return
    for listener in _within_earshot(zone, zone.cache(AttentionIndex).asleep, cell, FOOTSTEP_EARSHOT):
        if not hostile(zone, listener, hero):
            continue
        if zone.has(listener, Hidden):
            wakes = steps_between(cell, zone.need(listener, Position).cell) <= AMBUSH_DISTANCE
        else:
            chance = WAKE_CHANCE - WAKE_CHANCE_PER_STEALTH * stat(zone, hero, STATS.stealth)
            wakes = zone.rng.chance(max(LEAST_WAKE_CHANCE, chance))
        if wakes and _carries(zone, cell, listener, FOOTSTEP_EARSHOT):
            alert(zone, listener, cell)
    if not is_hunted(zone, hero):
        return
    for neighbour in near(zone, cell, 1):
        if (mind := zone.get(neighbour, Mind)) and mind.lead and not mind.close:
            think_soon(zone, neighbour)


def on_hurt(zone: Zone, hurt: Hurt) -> None:
    """Alert a wounded monster to its attacker, and let others hear the fight."""
    victim, attacker = hurt.target, hurt.maker.entity
    cell, source = cell_of(zone, victim), cell_of(zone, attacker)
    if cell is None:
        return
    if (mind := zone.get(victim, Mind)) and alive(zone, victim):
        foe = attacker if hurt.actor and source and hostile(zone, victim, attacker) else NOBODY
        if mind.lead is None or (foe and not mind.close and (not mind.target or mind.sensed < zone.now - 1)):
            alert(zone, victim, source if foe and source else cell, foe)
    # A sneak attack that kills is silent.
    if hurt.actor and not (hurt.sneak and not alive(zone, victim)):
        make_noise(zone, cell, FIGHT_EARSHOT)


class Alarm(Effect):
    """A noise from whoever caused it, which brings monsters to the cell aimed at."""

    key = "alarm"
    reach = "once"
    steps: Annotated[int, Field(ge=1, le=60)] = 20
    """How far it carries."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        make_noise(zone, cell_of(zone, impact.maker.entity) or impact.cell, self.steps, impact.cell)

    def describe(self, catalog: Catalog) -> str:
        return f"rouses monsters within {self.steps} steps"
