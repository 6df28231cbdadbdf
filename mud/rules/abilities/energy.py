"""Energy, which pays for abilities. The present amount is computed from the clock, so it costs nothing per tick."""

from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Colour, Duration, Name
from mud.core.component import Amount, Count, Entity, component
from mud.core.ticks import Tick
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Effect, Impact
from mud.rules.kinds import KindPart, part_of
from mud.rules.roles import STATS
from mud.rules.stats import StatsChanged, apply_modifiers
from mud.rules.zone import Zone


@component(name="energy")
class Energy:
    """A creature's store of energy."""

    amount: Count  # As it stood at `since`.
    since: Tick
    maximum: Count
    period: Count  # Ticks for each point to come back; 0 if none does.

    def at(self, now: int) -> int:
        """Return the amount held at a tick."""
        return min(self.maximum, self.amount + ((now - self.since) // self.period if self.period else 0))


class EnergyPart(KindPart):
    """The energy that pays for a creature's abilities. A kind without it casts for nothing."""

    key = "energy"
    name: Name
    """What it is called, such as "spark"."""
    colour: Colour = "#5f87d7"
    """The colour of its bar."""
    maximum: Annotated[int, Field(ge=1, le=10_000)]
    """The most that it holds, before the stat `max_energy`."""
    period: Duration = 0
    """How long each point takes to come back."""
    per_blow: Count = 0
    """What it gains for each blow that it lands or takes."""
    per_follower_blow: Count = 0
    """What it gains for each blow that one of its followers lands."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        zone.set(entity, Energy(self.maximum, zone.now, self.maximum, self.period))


def energy_name(zone: Zone, entity: Entity) -> str:
    part = part_of(zone, entity, EnergyPart)
    return part.name if part else "energy"


def _maximum(zone: Zone, entity: Entity, old: Energy) -> int:
    part = part_of(zone, entity, EnergyPart)
    return apply_modifiers(zone, entity, STATS.max_energy, part.maximum) if part else old.maximum


def change_energy(zone: Zone, entity: Entity, amount: int) -> None:
    """Add to a creature's energy, or with a negative amount take from it, and bring its maximum up to date."""
    if not (old := zone.get(entity, Energy)):
        return
    held, maximum = old.at(zone.now), _maximum(zone, entity, old)
    # Progress toward the next point is kept, unless there was no room for one.
    progress = (zone.now - old.since) % old.period if old.period and held < old.maximum else 0
    zone.set(entity, Energy(max(0, min(maximum, held + amount)), zone.now - progress, maximum, old.period))


def update_maximum(zone: Zone, changed: StatsChanged) -> None:
    if (old := zone.get(changed.entity, Energy)) and old.maximum != _maximum(zone, changed.entity, old):
        change_energy(zone, changed.entity, 0)


def gain_from_blow(zone: Zone, hurt: Hurt) -> None:
    """Give both the attacker and the victim their `per_blow` energy."""
    if not hurt.actor or not hurt.amount:
        return
    for entity in (hurt.actor, hurt.target):
        if (part := part_of(zone, entity, EnergyPart)) and part.per_blow:
            change_energy(zone, entity, part.per_blow)
    leader = hurt.maker.leader
    if leader and (part := part_of(zone, leader, EnergyPart)) and part.per_follower_blow:
        change_energy(zone, leader, part.per_follower_blow)


class Energise(Effect):
    """Gives energy or, below zero, takes it."""

    key = "energy"
    amount: Amount
    """In points."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        change_energy(zone, impact.target, self.amount)

    def describe(self, catalog: Catalog) -> str:
        return f"restores {self.amount} energy" if self.amount > 0 else f"drains {-self.amount} energy"
