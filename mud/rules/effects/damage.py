"""The effects that hurt and heal."""

from typing import Annotated, NamedTuple

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Duration, Span
from mud.core.component import Entity, Percent
from mud.core.events import event
from mud.grid.geometry import steps_between
from mud.rules.combat.health import Health, heal, kill
from mud.rules.combat.hurtbox import DamageId, DamageType, after_defences, hurt, protect
from mud.rules.effects.base import Effect, Impact, Result, format_span
from mud.rules.followers import leader_of
from mud.rules.habitat import Boss
from mud.rules.kinds import part_of
from mud.rules.perception.light import is_dark_to
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import DEFAULTS, STATS
from mud.rules.sides import Side
from mud.rules.space import cell_of, touching
from mud.rules.states.machines import traits_of
from mud.rules.stats import stat
from mud.rules.zone import Zone

GLANCING_SNEAK = 150  # The most, per cent, that surprise is worth from a distance, or against a boss.
DARK_PENALTY = 25  # Taken off a hero's chance to hit what is not lit.


@event(name="missed")
class Missed(ObservableEvent):
    """A blow missed its target."""

    words = "$actor [miss|misses] $target."
    actor: Entity
    target: Entity

    def tone(self, hero: Entity) -> Tone:
        return "faint"


@event(name="healed")
class Healed(ObservableEvent):
    """An effect restored some of a creature's health."""

    words = "$target [heal|heals] $amount."
    target: Entity
    amount: int

    def tone(self, hero: Entity) -> Tone:
        return "good" if hero == self.target else "plain"


class Odds(NamedTuple):
    """The chance that an attack hits, per cent, and the least and most damage that it then does."""

    chance: int
    least: int
    most: int


def hit_chance(zone: Zone, attacker: Entity, target: Entity, *, alerted: bool = False) -> int:
    """Return the chance to hit, per cent. With `alerted`, return what it will be once the target has noticed."""
    traits = traits_of(zone, target)
    helpless = not alerted if traits.unaware else traits.locks
    if helpless or not zone.has(target, Side):
        return 100
    chance = stat(zone, attacker, STATS.accuracy) - stat(zone, target, STATS.evasion)
    # A follower fights by its hero's light, unless it can see in the dark.
    viewer = attacker if stat(zone, attacker, STATS.dark_sight) else leader_of(zone, attacker) or attacker
    if (cell := cell_of(zone, target)) and is_dark_to(zone, viewer, cell):
        chance -= DARK_PENALTY
    return max(20, min(100, chance))


def sneak_percent(zone: Zone, attacker: Entity, target: Entity) -> int:
    """Return the damage of a blow on the unaware, per cent. It is in full only from beside it, and never on a boss."""
    full, here, there = stat(zone, attacker, STATS.sneak), cell_of(zone, attacker), cell_of(zone, target)
    # Not from two cells either, where a hero whose lamp is shut can't be noticed.
    is_far = here is not None and there is not None and steps_between(here, there) > 1
    return min(full, GLANCING_SNEAK) if is_far or part_of(zone, target, Boss) else full


def _scaled(amount: int, percent: int) -> int:
    """Return a percentage of an amount, rounded to the nearest, and at least 1."""
    return max(1, (amount * percent + 50) // 100)


def _odds(zone: Zone, target: Entity, chance: int, span: tuple[int, int], percent: int, type_id: str) -> Odds:
    type = zone.catalog.get(DamageType, type_id)
    least, most = (after_defences(zone, target, _scaled(end, percent), type) if end else 0 for end in span)
    return Odds(chance, least, most)


class StrikeEffect(Effect):
    """A blow with the striker's `damage` stat, give or take a quarter. It may miss, and rewards sneaking up."""

    key = "strike"
    percent: Annotated[int, Field(ge=1, le=2000)] = 100
    """The blow's strength, as a percentage of the `damage` stat."""
    type: DamageId = DEFAULTS.damage
    """The type of damage."""
    sure: bool = False
    """It never misses."""
    close: bool = False
    """It lands only if the striker is by then beside the target, as after a leap."""
    drains: Percent = 0
    """How much of the damage heals the striker."""

    def _span(self, zone: Zone, attacker: Entity, power: int) -> tuple[int, int]:
        damage = _scaled(stat(zone, attacker, STATS.damage), self.percent * power // 100)
        spread = (damage + 1) // 4
        return damage - spread, damage + spread

    def odds(self, zone: Zone, attacker: Entity, target: Entity) -> Odds:
        """Return the odds of an ordinary blow on a target that has noticed the attacker, after its defences."""
        chance = 100 if self.sure else hit_chance(zone, attacker, target, alerted=True)
        return _odds(zone, target, chance, self._span(zone, attacker, 100), 100, self.type)

    def sneak_odds(self, zone: Zone, attacker: Entity, target: Entity) -> Odds:
        """Return the odds of a blow on a target that is unaware, after its defences."""
        percent = sneak_percent(zone, attacker, target)
        return _odds(zone, target, 100, self._span(zone, attacker, 100), percent, self.type)

    def apply(self, zone: Zone, impact: Impact) -> bool:
        attacker, target = impact.maker.entity, impact.target
        fell_short = self.close and not touching(zone, cell_of(zone, attacker) or impact.cell, impact.cell)
        if fell_short or not (self.sure or zone.rng.chance(hit_chance(zone, attacker, target))):
            report(zone, Missed(attacker, target))
            return False
        amount = zone.rng.between(*self._span(zone, attacker, impact.power))
        sneak = traits_of(zone, target).unaware
        amount = _scaled(amount, sneak_percent(zone, attacker, target)) if sneak else amount
        dealt = hurt(zone, target, amount, self.type, impact.maker, sneak=sneak)
        if dealt and self.drains and (healed := heal(zone, attacker, _scaled(dealt, self.drains))):
            report(zone, Healed(attacker, healed))
        return True

    def describe(self, catalog: Catalog) -> str:
        blow = "strikes" if self.percent == 100 else f"strikes for {self.percent}% damage"
        return blow + (f", draining {self.drains}%" if self.drains else "")


class DamageEffect(Effect):
    """A set amount of damage, which never misses."""

    key = "damage"
    amount: Span
    """The damage, before its maker's `power` stat and the target's defences."""
    type: DamageId = DEFAULTS.damage
    """The type of damage."""

    def odds(self, zone: Zone, attacker: Entity, target: Entity) -> Odds:
        return _odds(zone, target, 100, self.amount, stat(zone, attacker, STATS.power), self.type)

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        if not (amount := zone.rng.between(*self.amount)):
            return Result.NO_EFFECT
        # A lingering harm had its maker's power counted when it was made.
        skill = 100 if impact.lingering else stat(zone, impact.maker.entity, STATS.power)
        amount = _scaled(amount, impact.power * skill // 100)
        hurt(zone, impact.target, amount, self.type, impact.maker, lingering=impact.lingering)
        return None

    def describe(self, catalog: Catalog) -> str:
        return f"deals {format_span(self.amount)} {catalog.get(DamageType, self.type).name} damage"


class Heal(Effect):
    """Restores an amount of health, and a share of the maximum."""

    key = "heal"
    amount: Span = (0, 0)
    """Points of health to restore."""
    percent: Percent = 0
    """A percentage of the maximum to restore as well."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        if health := zone.get(impact.target, Health):
            amount = _scaled(zone.rng.between(*self.amount) + health.maximum * self.percent // 100, impact.power)
            if (healed := heal(zone, impact.target, amount)) and not impact.lingering:
                report(zone, Healed(impact.target, healed))

    def describe(self, catalog: Catalog) -> str:
        parts = [format_span(self.amount)] if self.amount[1] else []
        if self.percent:
            parts.append(f"{self.percent}%")
        return "heals " + " + ".join(parts)


class Protect(Effect):
    """Makes its target invulnerable to blows for a moment."""

    key = "protect"
    lasts: Annotated[Duration, Field(ge=1)]
    """How long the protection lasts."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        protect(zone, impact.target, self.lasts)

    def describe(self, catalog: Catalog) -> str:
        return "slips every blow for a moment"


class Die(Effect):
    """Kills outright: for things that burst."""

    key = "die"

    def apply(self, zone: Zone, impact: Impact) -> None:
        kill(zone, impact.target, impact.maker)
