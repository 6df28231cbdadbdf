"""The behaviours of the combat machine's states, and ducking, which is the answer to a blow that fills a passage."""

from dataclasses import replace

from mud.core.component import Command, Entity
from mud.core.ticks import ACTION
from mud.rules.abilities.casting import Casting
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.shapes import Cone, LineShape
from mud.rules.abilities.wind_ups import threatens
from mud.rules.combat.hitbox import Dodged
from mud.rules.combat.hurtbox import protect
from mud.rules.effects.statuses import StatusId, end_status, give_status
from mud.rules.reports import report
from mud.rules.roles import STATES
from mud.rules.sides import maker_of
from mud.rules.space import body_at, cell_of
from mud.rules.states.definition import Behaviour, CombatMachine, EntityContext, MachineDefinition
from mud.rules.states.machines import machine_driver, traits_of
from mud.rules.turns import Wait, spend
from mud.rules.zone import Zone

PASSAGE_EXITS = 2  # A cell with no more steps out of it than this leaves no room to step aside.


def _ticks_left(context: EntityContext) -> int:
    """Return how long the state that has just been entered will last. One with no time of its own counts as a turn."""
    machine = context.read()
    until = machine.due() if machine else None
    return ACTION if until is None else max(1, until - context.now)


class HoldStatus(Behaviour):
    """Gives the creature a status for as long as a timed state lasts."""

    key = "hold_status"
    status: StatusId
    """Which status."""

    def enter(self, context: EntityContext) -> None:
        zone, entity = context.zone, context.entity
        give_status(zone, entity, self.status, maker_of(zone, entity), _ticks_left(context))

    def exit(self, context: EntityContext) -> None:
        end_status(context.zone, context.entity, self.status)


class SlipBlows(Behaviour):
    """Makes the creature invulnerable to blows for as long as a timed state lasts."""

    key = "slip_blows"

    def enter(self, context: EntityContext) -> None:
        protect(context.zone, context.entity, _ticks_left(context))

    def exit(self, context: EntityContext) -> None:
        protect(context.zone, context.entity, 0)


class KeepStill(Behaviour):
    """Ends a pushed state as soon as the creature does anything but wait."""

    key = "keep_still"

    def handle(self, context: EntityContext, command: Command) -> bool:
        if not isinstance(command, Wait) and (machine := context.read()):
            machine_driver(context.zone).pop(context, machine.state)
        return False


def can_duck(zone: Zone, hero: Entity, caster: Entity) -> bool:
    """Return whether a hero could duck a wind-up: it is a line or a cone, and the hero is in a passage."""
    casting, here = zone.get(caster, Casting), cell_of(zone, hero)
    if casting is None or here not in casting.cells or not threatens(zone, caster, hero):
        return False
    machine = zone.catalog.get(MachineDefinition, zone.need(hero, CombatMachine).chart)
    sweeps = isinstance(zone.catalog.get(Ability, casting.ability).shape, LineShape | Cone)
    return sweeps and STATES.duck in machine.states and len(zone.ground.paths.graph.steps(here)) <= PASSAGE_EXITS


def duck(zone: Zone, hero: Entity) -> bool:
    """Press a hero to the wall until each blow that it can duck has landed. Return False if there is no such blow."""
    castings = zone.table(Casting)
    landings = [castings[caster].until for caster in castings if can_duck(zone, hero, caster)]
    if landings:
        machine_driver(zone).push(EntityContext(zone, hero, CombatMachine), STATES.duck, max(landings) + 1 - zone.now)
        spend(zone, hero)
    return bool(landings)


def is_ducking(zone: Zone, entity: Entity) -> bool:
    return traits_of(zone, entity, CombatMachine).state == STATES.duck


def spare_duckers(zone: Zone, caster: Entity) -> None:
    """Take the cell of each hero who is ducking out of a wind-up that is about to land, fire and flood included."""
    casting = zone.need(caster, Casting)
    bodies = {cell: body_at(zone, cell) for cell in casting.cells}
    ducked = [cell for cell, body in bodies.items() if is_ducking(zone, body) and can_duck(zone, body, caster)]
    for cell in ducked:
        report(zone, Dodged(bodies[cell]))
    if ducked:
        zone.set(caster, replace(casting, cells=tuple(cell for cell in casting.cells if cell not in ducked)))
