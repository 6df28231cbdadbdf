"""Stamps: cheap values that tell a front end whether something has changed since it was last drawn.

A server looks at many screens on every tick, and building a record costs far more than comparing two stamps.
While a stamp is equal to the last one, what it stands for is unchanged. Comparing is all that a stamp is for.
"""

from mud.core.ticks import turns
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.energy import Energy
from mud.rules.belongings import contents
from mud.rules.effects.statuses import Statuses
from mud.rules.items.handling import LootHistory
from mud.rules.items.identification import ItemKnowledge
from mud.rules.items.improving import Improvements
from mud.rules.items.stacks import Stack
from mud.rules.items.tools import SpentCharges
from mud.rules.movement.interact import UsedOnce
from mud.rules.perception.memory import MapMemory, Sightings
from mud.rules.progression.experience import Experience
from mud.rules.progression.skills import Skills
from mud.rules.states.machines import traits_of
from mud.rules.stats import Modifiers
from mud.view.knowledge.revisions import SheetToken
from mud.view.view import View

Stamp = object


def memory_stamp(view: View) -> Stamp:
    """Return the stamp of `view.memory`."""
    return view._zone.need(view.hero, MapMemory)


def things_stamp(view: View) -> Stamp:
    """Return the stamp of which `view.things` there are, and where. An unchanged one is the very same object."""
    return view._zone.need(view.hero, Sightings)


def used_things_stamp(view: View) -> Stamp:
    """Return the stamp of which things the hero has opened or used up, and so of how they look to it."""
    return view._zone.get(view.hero, UsedOnce), view._zone.get(view.hero, LootHistory)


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


def energy_stamp(view: View) -> tuple[int, int] | None:
    """Return the stamp of `view.energy`."""
    energy = view._zone.get(view.hero, Energy)
    return (energy.at(view.now), energy.maximum) if energy else None


def statuses_stamp(view: View) -> Stamp:
    """Return the stamp of the hero's statuses, with their time left in whole turns."""
    statuses = view._zone.get(view.hero, Statuses)
    return (statuses, turns_left(statuses, view.now)) if statuses else None


def turns_left(statuses: Statuses, now: int) -> list[int]:
    return [turns(status.until - now) for status in statuses.held]


def timers_stamp(view: View, sheet: SheetToken) -> Stamp:
    """Return the stamp of the hero's energy, statuses and cooldowns. If none is running, note that on its `sheet`."""
    energy, statuses = energy_stamp(view), statuses_stamp(view)
    cooldowns = _cooldowns(view, view._zone.need(view.hero, Caster))
    sheet.is_still = not (statuses or cooldowns or (energy and energy[0] < energy[1]))
    return None if sheet.is_still else (energy, statuses, cooldowns)


def known_abilities_stamp(view: View) -> Stamp:
    """Return the stamp of which abilities the hero has, ready or not."""
    return view.hero, view._zone.need(view.hero, Caster).known


def abilities_stamp(view: View) -> Stamp:
    """Return the stamp of `view.abilities`, with their waits in whole turns."""
    zone, hero = view._zone, view.hero
    caster, hindrances = zone.need(hero, Caster), (zone.get(hero, Modifiers), traits_of(zone, hero), view.over)
    return caster, energy_stamp(view), hindrances, view.place.safe, _cooldowns(view, caster)


def _cooldowns(view: View, caster: Caster) -> Stamp:
    """Return the part of the abilities' stamp that changes with time alone."""
    now = view.now
    in_global_cooldown = (caster.global_until or 0) > now
    if not (caster.recent or (caster.refilled and any(refill.at > now for refill in caster.refilled))):
        return in_global_cooldown
    abilities = (view.catalog.get(Ability, known.ability) for known in caster.known)
    return in_global_cooldown, [
        (turns(caster.ticks_until_ready(ability, now)), caster.charges(ability, now), caster.combo_ready(ability, now))
        for ability in abilities
    ]
