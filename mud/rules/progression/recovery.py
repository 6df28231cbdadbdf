"""Healing out of combat, and vigour, the resource that it spends.

There is no hunger clock, since nobody should starve while away from a server. Instead, healing past half health spends
vigour, which comes only from seeing new ground and from kills that give experience. So a wound has a price, but a hero
is never stuck at death's door.
"""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from mud.core.component import Entity, component
from mud.core.registry import Hook
from mud.core.ticks import ACTION, Tick
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.energy import Energy
from mud.rules.ai.mind import hunter_can_reach
from mud.rules.combat.health import Died, Health, alive, heal
from mud.rules.combat.hurtbox import Hurtbox
from mud.rules.heroes import PlayerHero
from mud.rules.perception.memory import Discovered
from mud.rules.progression.credit import credited_heroes
from mud.rules.progression.experience import experience_for_kill
from mud.rules.zone import Zone

FULL_HEALTH = 10_000  # Vigour is counted in ten-thousandths of the hero's maximum health.
MAX_VIGOUR = 2 * FULL_HEALTH
VIGOUR_PER_CELL, VIGOUR_PER_KILL = 9, 600
FREE_UP_TO = 50  # Below this percentage of health, healing costs no vigour.
QUIET_TICKS = 4 * ACTION  # Healing starts this long after the last wound.
TURNS_TO_HEAL = 25  # From no health to full.

THREATS: Hook[Callable[[Zone, Entity], list[Entity]]] = Hook("which foes in sight could soon attack this hero")


@component(name="recovery")
class Recovery:
    """A hero's vigour, and when it next heals."""

    vigour: Annotated[int, Field(ge=0, le=MAX_VIGOUR)] = FULL_HEALTH
    next: Tick | None = None


def vigour(zone: Zone, hero: Entity) -> int:
    """Return how many points of health the hero's vigour would heal."""
    return zone.need(hero, Recovery).vigour * zone.need(hero, Health).maximum // FULL_HEALTH


def _next_heal(zone: Zone, hero: Entity) -> int:
    """Return how many points the next turn of rest would heal."""
    health = zone.get(hero, Health)
    if health is None or health.current == health.maximum or not alive(zone, hero):
        return 0
    pace = min(health.maximum - health.current, -(-health.maximum // TURNS_TO_HEAL))
    return pace if _heals_for_free(zone, health) else min(pace, vigour(zone, hero))


def _heals_for_free(zone: Zone, health: Health) -> bool:
    return zone.place.safe or health.percent < FREE_UP_TO


def recovering(zone: Zone, hero: Entity) -> bool:
    """Return whether resting would bring back anything: health, energy or a charge."""
    energy = zone.get(hero, Energy)
    return (
        (_next_heal(zone, hero) > 0 and zone.need(hero, Recovery).next is not None)
        or (energy is not None and energy.period > 0 and energy.at(zone.now) < energy.maximum)
        or any(refill.at > zone.now for refill in zone.need(hero, Caster).refilled)
    )


def start_recovery(zone: Zone, hero: Entity, gain: int = 0) -> None:
    """Add `gain` to the hero's vigour, and schedule healing if there is any to do."""
    # A class with no player, as in the arena, has no map from which to tell whether it is out of danger.
    if zone.has(hero, PlayerHero) and (old := zone.get(hero, Recovery)):
        if gain and old.vigour < MAX_VIGOUR:
            zone.set(hero, old := Recovery(min(MAX_VIGOUR, old.vigour + gain), old.next))
        if old.next is None and _next_heal(zone, hero):
            zone.set(hero, Recovery(old.vigour, zone.now + ACTION))


def recover(zone: Zone, hero: Entity) -> None:
    """Heal the hero by one turn's worth if it is out of combat, and schedule the next."""
    left, health = zone.need(hero, Recovery).vigour, zone.need(hero, Health)
    last_hurt = zone.need(hero, Hurtbox).last_hurt
    amount, quiet = _next_heal(zone, hero), last_hurt is None or zone.now - last_hurt >= QUIET_TICKS
    if amount and quiet and _is_out_of_combat(zone, hero):
        heal(zone, hero, amount)
        if not _heals_for_free(zone, health):
            left -= amount * FULL_HEALTH // health.maximum
    zone.set(hero, Recovery(max(0, left)))
    start_recovery(zone, hero)


def _is_out_of_combat(zone: Zone, hero: Entity) -> bool:
    """Return whether no foe can get at the hero. One that only watches from a cage does not stop its healing."""
    if hunter_can_reach(zone, hero):
        return False
    return not any(threats(zone, hero) for threats in zone.registry.answers(THREATS))


def on_discovery(zone: Zone, found: Discovered) -> None:
    start_recovery(zone, found.hero, VIGOUR_PER_CELL * found.cells)


def on_death(zone: Zone, death: Died) -> None:
    for hero in credited_heroes(zone, death):
        start_recovery(zone, hero, VIGOUR_PER_KILL if experience_for_kill(zone, death.actor, hero) else 0)
