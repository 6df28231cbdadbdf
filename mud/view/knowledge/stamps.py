"""Stamps: cheap values that tell a front end whether something has changed since it was last drawn.

A server draws every player's screen on every tick, and building a record costs far more than comparing two stamps.
While a stamp is equal to the last one, what it stands for is unchanged. Comparing is all that a stamp is for.
"""

from mud.core.component import Entity
from mud.core.ticks import ACTION, turns
from mud.grid.geometry import Cell
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.energy import Energy
from mud.rules.ai.mind import Mind
from mud.rules.allies.band import Duty
from mud.rules.belongings import contents
from mud.rules.combat.health import Health
from mud.rules.effects.statuses import Statuses, active_statuses
from mud.rules.items.identification import ItemKnowledge
from mud.rules.items.improving import Improvements
from mud.rules.items.stacks import Stack
from mud.rules.items.tools import SpentCharges
from mud.rules.movement.interact import UsedOnce
from mud.rules.perception.memory import MapMemory, Sightings
from mud.rules.progression.experience import Experience
from mud.rules.progression.skills import Skills
from mud.rules.sides import Side
from mud.rules.space import Position
from mud.rules.states.definition import CombatMachine, MovementMachine
from mud.view.view import View

Stamp = object

_CREATURE_COMPONENTS = (Health, MovementMachine, CombatMachine, Side, Statuses)


def memory_stamp(view: View) -> Stamp:
    """Return the stamp of `view.memory`."""
    return view._zone.need(view.hero, MapMemory)


def things_stamp(view: View) -> Stamp:
    """Return the stamp of which `view.things` there are, and where. An unchanged one is the very same object."""
    return view._zone.need(view.hero, Sightings)


def used_things_stamp(view: View) -> Stamp:
    """Return the stamp of which things the hero has had its one use of, and so of how they look to it."""
    return view._zone.get(view.hero, UsedOnce)


def item_names_stamp(view: View) -> Stamp:
    """Return the stamp of which items the hero has identified, and so of what they are called."""
    return view._zone.get(view.hero, ItemKnowledge)


def tools_stamp(view: View) -> Stamp:
    """Return the stamp of the tools in the pack, and of their whole charges."""
    zone = view._zone
    stack, spent = zone.entities.table(Stack).get, zone.entities.table(SpentCharges)
    return [(item, stack(item), item in spent and spent[item].count) for item in contents(zone, view.hero)]


def growth_stamp(view: View) -> Stamp:
    """Return the stamp of the hero's level, experience, skill points and unspent improvements."""
    get, hero = view._zone.get, view.hero
    return get(hero, Experience), get(hero, Skills), get(hero, Improvements)


def energy_stamp(view: View) -> Stamp:
    """Return the stamp of `view.energy`."""
    energy = view._zone.get(view.hero, Energy)
    return (energy.at(view.now), energy.maximum) if energy else None


def statuses_stamp(view: View) -> Stamp:
    """Return the stamp of the hero's statuses, with their time left in whole turns."""
    statuses = active_statuses(view._zone, view.hero)
    return (statuses, [turns(status.until - view.now) for status in statuses]) if statuses else None


def abilities_stamp(view: View) -> Stamp:
    """Return the stamp of `view.abilities`, with their waits in whole turns."""
    caster, statuses = view._zone.need(view.hero, Caster), active_statuses(view._zone, view.hero)
    return caster, energy_stamp(view), statuses, view.place.safe, _cooldowns(view, caster)


def _cooldowns(view: View, caster: Caster) -> Stamp:
    """Return the part of the abilities' stamp that changes with time alone."""
    now = view.now
    in_global_cooldown = (caster.global_until or 0) > now
    if not caster.recent and all(refill.at <= now for refill in caster.refilled):
        return in_global_cooldown
    abilities = (view.catalog.get(Ability, known.ability) for known in caster.known)
    return in_global_cooldown, [
        (turns(caster.ticks_until_ready(ability, now)), caster.charges(ability, now), caster.combo_ready(ability, now))
        for ability in abilities
    ]


def creature_stamps(view: View) -> list[tuple[Entity, Cell, Stamp]]:
    """List each other creature in sight, in id order, with its cell and the stamp of the rest of `view.creature(id)`.

    A safe place may be crowded, and only names are shown there, so there the stamp never changes.
    """
    entities = view._zone.entities
    positions = entities.table(Position)
    if view.place.safe:
        return [(entity, positions[entity].cell, None) for entity in view.creature_ids]
    health, movement, combat, side, statuses = (entities.table(kind).get for kind in _CREATURE_COMPONENTS)
    minds, duties = entities.table(Mind).get, entities.table(Duty).get
    moment = view.now // ACTION if view.place.live else view.now
    stamps: list[tuple[Entity, Cell, Stamp]] = []
    for entity in view.creature_ids:
        active = statuses(entity)
        # Time matters only to a creature that has statuses to count down.
        stamp = health(entity), movement(entity), combat(entity), side(entity), active, moment if active else None
        mind, duty = minds(entity), duties(entity)
        business = mind.target if mind else duty and (duty.post, duty.quarry, duty.target)
        stamps.append((entity, positions[entity].cell, (stamp, business)))
    return stamps
