"""Being hit: invulnerability, armour, resistance, and who gets the credit. An entity needs no Health to be hit."""

from dataclasses import replace
from typing import Annotated

from mud.content.model import Colour, Definition, Duration, Name
from mud.core.component import NOBODY, Entity, Ref, component
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.ticks import Tick
from mud.rules.combat.health import Health, HealthPart, Unharmed, alive, wound
from mud.rules.kinds import INIT_ENTITY, Kind, KindPart, part_of
from mud.rules.perception.light import Brightness, light_on
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import STATS
from mud.rules.save_hooks import REQUIRED_OF_HEROES
from mud.rules.sides import Maker, spared
from mud.rules.space import Position
from mud.rules.stats import StatId, stat
from mud.rules.zone import Zone

DamageId = Annotated[str, Ref("damage")]

ARMOUR_TO_HALVE = 10  # This much armour halves the damage.


@known_as("damage_type")
class DamageType(Definition):
    """A type of damage, such as fire, with the defences that lessen it."""

    name: Name
    """Its name, as in "deals 3 NAME damage"."""
    colour: Colour = "#ffffff"
    """The colour of the flash on what it hurts."""
    armoured: bool = False
    """Whether armour lessens it."""
    resisted_by: StatId | None = None
    """The stat that takes a percentage off. Below zero, it is a weakness."""
    suffered: Name = "[are|is] hurt"
    """The verb for harm that has no attacker, as in "You are hurt for 3"."""


@component(name="hurtbox")
class Hurtbox:
    """The mark of an entity that can be hit, with the ticks in which it is invulnerable and who last attacked it."""

    safe_from: Tick = 0
    safe_until: Tick = 0
    last_attacker: Maker | None = None
    last_hurt: Tick | None = None


class HurtboxPart(KindPart):
    """Lets it be hit. Anything with `health` can be hit without this."""

    key = "hurtbox"
    grace: Duration = 0
    """How long it is invulnerable after each blow."""


@event(name="hurt")
class Hurt(ObservableEvent):
    """A blow or a lingering harm has landed. `amount` is what got past the target's defences, and may be 0."""

    actor: Entity  # NOBODY when the harm lingers from something earlier, as a burn does.
    target: Entity
    amount: int
    type: DamageType
    maker: Maker
    sneak: bool = False
    carried: bool = False  # Water passed it on from another, so it goes no further.

    def wording(self) -> str:
        if not self.amount:
            return "$target [are|is] unharmed." if self.actor else ""
        if not self.actor or self.actor == self.target:
            return f"$target {self.type.suffered} for $amount."
        if self.sneak:
            return "$actor [catch|catches] $target unawares for $amount!"
        return "$actor [hit|hits] $target for $amount."

    def tone(self, hero: Entity) -> Tone:
        return "bad" if hero == self.target and self.amount else "plain"


def invulnerable(zone: Zone, entity: Entity) -> bool:
    hurtbox = zone.get(entity, Hurtbox)
    return hurtbox is not None and hurtbox.safe_from <= zone.now < hurtbox.safe_until


def protect(zone: Zone, entity: Entity, ticks: int) -> None:
    """Make an entity invulnerable for the rest of this tick and `ticks` more. Zero ends a protection."""
    if hurtbox := zone.get(entity, Hurtbox):
        until = max(hurtbox.safe_until, zone.now + ticks + 1) if ticks else zone.now
        zone.set(entity, replace(hurtbox, safe_from=zone.now, safe_until=until))


def note_attacker(zone: Zone, entity: Entity, maker: Maker) -> None:
    """Record an attack that did no damage, such as a shove, as the last attack on an entity."""
    if (hurtbox := zone.get(entity, Hurtbox)) and maker.entity not in (NOBODY, entity):
        zone.set(entity, replace(hurtbox, last_attacker=maker))


def provoker_of(zone: Zone, entity: Entity) -> Entity:
    """Return the hero behind the last attack on an entity, or NOBODY."""
    hurtbox = zone.get(entity, Hurtbox)
    return hurtbox.last_attacker.culprit if hurtbox and hurtbox.last_attacker else NOBODY


def _damage_taken(zone: Zone, target: Entity) -> int:
    """Return the percentage of any damage that a target takes, where it stands."""
    percent, in_light = stat(zone, target, STATS.damage_taken), stat(zone, target, STATS.damage_in_light)
    if in_light != 100 and zone.has(target, Position) and light_on(zone, target) == Brightness.BRIGHT:
        return percent * in_light // 100
    return percent


def after_defences(zone: Zone, target: Entity, amount: int, type: DamageType) -> int:
    """Return the damage that gets past armour and resistance. It is at least 1, unless the target is immune."""
    resistance = stat(zone, target, type.resisted_by) if type.resisted_by else 0
    if resistance >= 100:
        return 0
    armour = stat(zone, target, STATS.armour) if type.armoured else 0
    scale = 100 * (ARMOUR_TO_HALVE + armour)
    taken = amount * (100 - resistance) * ARMOUR_TO_HALVE * _damage_taken(zone, target) // 100
    return max(1, (taken + scale // 2) // scale)


def hurt(
    zone: Zone,
    target: Entity,
    amount: int,
    type_id: str,
    maker: Maker,
    *,
    lingering: bool = False,
    sneak: bool = False,
    carried: bool = False,
) -> int:
    """Land a blow, and return the damage done. Harm that is `lingering`, such as a burn, can't be dodged."""
    if amount <= 0:
        raise ValueError(f"damage must be more than zero, not {amount}")
    hurtbox = zone.get(target, Hurtbox)
    if hurtbox is None or not alive(zone, target) or zone.place.safe or spared(zone, maker, target):
        return 0
    if zone.has(target, Unharmed) or (not lingering and invulnerable(zone, target)):
        return 0
    type = zone.catalog.get(DamageType, type_id)
    amount = after_defences(zone, target, amount, type)
    if amount:
        attacker = maker if maker.entity not in (NOBODY, target) else hurtbox.last_attacker
        safe = hurtbox.safe_from, hurtbox.safe_until
        if not lingering and (part := part_of(zone, target, HurtboxPart)) and part.grace:
            # From the next tick, so that the rest of this swing still lands.
            safe = zone.now + 1, zone.now + 1 + part.grace
        zone.set(target, Hurtbox(*safe, attacker, zone.now))
    report(zone, Hurt(NOBODY if lingering else maker.entity, target, amount, type, maker, sneak, carried))
    if amount and zone.has(target, Health):
        wound(zone, target, amount, maker)
    return amount


def _give_hurtbox(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.part(HealthPart) or kind.part(HurtboxPart):
        zone.set(entity, Hurtbox())


def register(registry: Registry) -> None:
    registry.component(Hurtbox)
    registry.section("damage", DamageType)
    registry.strategy(KindPart, HurtboxPart)
    registry.hook(INIT_ENTITY, _give_hurtbox)
    registry.hook(REQUIRED_OF_HEROES, Hurtbox)
