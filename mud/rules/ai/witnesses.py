"""How a killing comes out: a shot is traced to the shooter, a death is seen, and a body is found."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.core.component import NOBODY, Entity, Word, component
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell, steps_between
from mud.rules.ai.mind import AttentionIndex, Mind, alert
from mud.rules.ai.noise import FIGHT_EARSHOT, listeners_of, make_noise
from mud.rules.combat.health import Died, alive
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.motion import Summoned
from mud.rules.reports import Narrated, report
from mud.rules.sides import HEROES, hostile, side_of
from mud.rules.space import Position, Spot, cell_of
from mud.rules.states.machines import is_locked
from mud.rules.zone import Zone

ARMS_LENGTH = 2  # In cells. A blow from farther off is a shot.
SHOT_EARSHOT = 7  # In steps from whoever is hit.
SHOT_TRACKED = 6 * ACTION  # For this much longer than usual, they know where the shooter is without seeing it.
WITNESS_DISTANCE = 5  # How far off a death is seen, or a body found.
SEARCH_PERIOD = 3 * ACTION
BODY_LASTS = 100 * ACTION
MAX_BODIES = 16  # On one floor. The oldest is forgotten.


@component
class Body:
    """Where a monster fell unseen, and when that no longer matters."""

    cell: Spot
    side: Word
    until: Tick


@component(name="mud.bodies")
class Bodies:
    """The bodies that are yet to be found. It is a component of the zone itself."""

    bodies: Annotated[tuple[Body, ...], Field(max_length=MAX_BODIES)] = ()


def trace_shot(zone: Zone, hurt: Hurt) -> None:
    """Set a monster and its friends on whoever hit it from afar, even from the dark, and even if it is dead."""
    cell, shooter = cell_of(zone, hurt.target), hurt.actor
    source = cell_of(zone, shooter)
    if cell is None or source is None or steps_between(cell, source) <= ARMS_LENGTH:
        return
    side = side_of(zone, hurt.target)
    friends = [each for each in listeners_of(zone, cell, SHOT_EARSHOT) if side_of(zone, each) == side]
    for monster in dict.fromkeys([hurt.target, *friends]):
        mind = zone.get(monster, Mind)
        if mind and not mind.close and alive(zone, monster) and hostile(zone, monster, shooter):
            alert(zone, monster, source, shooter)
            zone.set(monster, replace(zone.need(monster, Mind), sensed=zone.now + SHOT_TRACKED))


def on_death(zone: Zone, death: Died) -> None:
    """Set those who see a friend killed on its killer. If there are none, leave the body to be found."""
    dead, killer = death.actor, death.killer.entity
    cell, side = cell_of(zone, dead), side_of(zone, dead)
    if cell is None or side in ("", HEROES) or death.killer.side != HEROES or zone.has(dead, Summoned):
        return
    witnesses, source = [each for each in _onlookers(zone, cell, side) if each != dead], cell_of(zone, killer)
    for witness in witnesses:
        alert(zone, witness, source or cell, killer if source else NOBODY)
    if not witnesses:
        old = (zone.get(zone.id, Bodies) or Bodies()).bodies
        zone.set(zone.id, Bodies((*old, Body(cell, side, zone.now + BODY_LASTS))[-MAX_BODIES:]))


def find_bodies(zone: Zone) -> None:
    """Have whoever has come upon a friend's body raise the alarm. This is a periodic system."""
    if not (known := zone.get(zone.id, Bodies)):
        return
    unfound = []
    for body in known.bodies:
        if body.until <= zone.now:
            continue
        if finders := _onlookers(zone, body.cell, body.side):
            report(zone, Narrated(finders[0], NOBODY, "$actor [find|finds] the body, and [cry|cries] out.", "warning"))
            make_noise(zone, zone.need(finders[0], Position).cell, FIGHT_EARSHOT, body.cell)
        else:
            unfound.append(body)
    if not unfound:
        zone.remove(zone.id, Bodies)
    elif len(unfound) < len(known.bodies):
        zone.set(zone.id, Bodies(tuple(unfound)))


def _onlookers(zone: Zone, cell: Cell, side: str) -> list[Entity]:
    """Return the members of a side who are awake, suspect nothing, and have the cell in view."""
    asleep, sees = zone.cache(AttentionIndex).asleep, zone.ground.sight_lines.sees
    return [
        each
        for each in listeners_of(zone, cell, WITNESS_DISTANCE)
        if each not in asleep
        and side_of(zone, each) == side
        and not is_locked(zone, each)
        and sees(cell, zone.need(each, Position).cell, WITNESS_DISTANCE)
    ]
