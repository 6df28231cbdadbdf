"""Noise: footsteps, blows and alarms. It goes round walls and not through them, and it is what wakes a sleeper."""

from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Entity
from mud.grid.geometry import Cell, steps_between
from mud.grid.paths import STRAIGHT, open_distance
from mud.rules.abilities.shapes import MAX_RANGE
from mud.rules.ai.mind import AttentionIndex, Mind, alert, think_soon
from mud.rules.combat.health import alive
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Effect, Impact
from mud.rules.heroes import PlayerHero
from mud.rules.perception.sight import Hidden
from mud.rules.sides import hostile
from mud.rules.space import Moved, Position, cell_of, near
from mud.rules.stats import stat
from mud.rules.zone import Zone

BLOW = 5  # How far a fight is heard, in steps.
FOOTSTEP = 5
WAKING, WAKING_PER_STEALTH = 18, 4  # The chance, per cent, that one footstep wakes a sleeper who hears it.
AMBUSH = 2  # How near a hero comes before what lies in wait springs.


def _within_earshot(zone: Zone, listeners: set[Entity], cell: Cell, steps: int) -> list[Entity]:
    positions = zone.entities.table(Position)
    return sorted([e for e in listeners if e in positions and steps_between(cell, positions[e].cell) <= steps])


def _carries(zone: Zone, cell: Cell, listener: Entity, steps: int) -> bool:
    there = zone.need(listener, Position).cell
    if zone.ground.optics.sees(cell, there, MAX_RANGE):
        return True
    reach = steps * STRAIGHT
    return open_distance(cell, there) <= reach and zone.ground.paths.field(cell).distance(there) <= reach


def make_noise(zone: Zone, cell: Cell, steps: int, lead: Cell | None = None) -> None:
    """Brings those who suspected nothing to look at `lead`, or at the noise. What lies in wait stays put."""
    for listener in _within_earshot(zone, zone.cache(AttentionIndex).idle, cell, steps):
        if not zone.has(listener, Hidden) and _carries(zone, cell, listener, steps):
            alert(zone, listener, lead or cell)


def on_step(zone: Zone, moved: Moved) -> None:
    hero, cell = moved.entity, moved.cell
    if not zone.has(hero, PlayerHero) or not zone.entities.table(Mind) or cell_of(zone, hero) != cell:
        return
    for listener in _within_earshot(zone, zone.cache(AttentionIndex).asleep, cell, FOOTSTEP):
        if not hostile(zone, listener, hero):
            continue
        if zone.has(listener, Hidden):
            wakes = steps_between(cell, zone.need(listener, Position).cell) <= AMBUSH
        else:
            wakes = zone.rng.chance(WAKING - WAKING_PER_STEALTH * stat(zone, hero, "stealth"))
        if wakes and _carries(zone, cell, listener, FOOTSTEP):
            alert(zone, listener, cell)
    for neighbour in near(zone, cell, 1) if hero in zone.cache(AttentionIndex).hunters else ():
        if (mind := zone.get(neighbour, Mind)) and mind.lead and not mind.close:
            think_soon(zone, neighbour)


def on_hurt(zone: Zone, blow: Hurt) -> None:
    victim, attacker = blow.target, blow.maker.entity
    cell, source = cell_of(zone, victim), cell_of(zone, attacker)
    if cell is None:
        return
    if (mind := zone.get(victim, Mind)) and alive(zone, victim):
        foe = attacker if blow.actor and source and hostile(zone, victim, attacker) else NOBODY
        if mind.lead is None or (foe and mind.sensed < zone.now - 1 and not mind.close):
            alert(zone, victim, source if foe and source else cell, foe)
    # A sneak attack that kills is silent.
    if blow.actor and not (blow.sneak and not alive(zone, victim)):
        make_noise(zone, cell, BLOW)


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
