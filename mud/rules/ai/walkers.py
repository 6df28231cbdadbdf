"""People and fixtures that have a mind, and so walk about. They think as monsters do, but wait to be spoken to."""

from collections.abc import Collection

from mud.core.component import Entity
from mud.core.ticks import TICKS_PER_SECOND
from mud.grid.geometry import Cell
from mud.rules.abilities.caster import Caster
from mud.rules.ai.mind import Mind, MindPart
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.kinds import Identity, kind_of
from mud.rules.movement.interact import Interactable
from mud.rules.perception.memory import remember_things
from mud.rules.roles import MACHINES
from mud.rules.space import Moved, Position, near, touching
from mud.rules.states.definition import CombatMachine
from mud.rules.states.machines import start_machine
from mud.rules.turns import Ready, is_walker, walkers_in
from mud.rules.zone import Zone

WAITS_FOR = 120 * TICKS_PER_SECOND  # How long a walker stands by a hero who does nothing, as one reading a menu does.


def is_attending(zone: Zone, walker: Entity, here: Cell) -> bool:
    """Return whether a walker stands still for a hero beside it, so that a talk or a sale is not broken off."""
    if not zone.has(walker, Interactable) or not is_walker(zone, walker):
        return False
    return any(
        zone.has(other, PlayerHero)
        and touching(zone, here, zone.need(other, Position).cell)
        and zone.now - zone.need(other, Ready).at < WAITS_FOR
        for other in near(zone, here, 1)
    )


def walkers_on_every_map(zone: Zone) -> Collection[Entity] | None:
    """Return the live set of a safe place's walkers. Elsewhere, return None."""
    return walkers_in(zone) if zone.place.safe else None


def keep_on_maps(zone: Zone, moved: Moved) -> None:
    """Move a walker on every hero's map of a safe place, where heroes know where everyone is."""
    if moved.origin:
        for hero in heroes(zone):
            remember_things(zone, hero, [moved.entity])


def give_turns(zone: Zone, entity: Entity) -> None:
    """Give a saved entity what every creature that acts is made with."""
    zone.set(entity, Ready(zone.now))
    zone.set(entity, zone.get(entity, Caster) or Caster())
    start_machine(zone, entity, CombatMachine, MACHINES.fighting)


def start_walking(zone: Zone, entity: Entity) -> bool:
    """Give turns and a mind to a saved entity whose kind has a mind that it was made without. Return whether it did."""
    kind = kind_of(zone, entity)
    if kind is None or not kind.acts or not (part := kind.part(MindPart)) or zone.has(entity, Ready):
        return False
    give_turns(zone, entity)
    if not zone.has(entity, Mind):
        part.attach(zone, entity)
    return True


def start_new_walkers(zone: Zone) -> bool:
    """Set walking the people to whom a pack has given a mind since the zone was saved. Return whether any were."""
    started = [entity for entity in zone.entities.query(Identity, Position) if start_walking(zone, entity)]
    return bool(started)
