"""Health and death. `_change` is the one place where health changes, and an entity dies only once."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from mud.core.component import Count, Entity, component
from mud.core.events import event
from mud.core.registry import Registry
from mud.rules.belongings import destroy
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import KindPart, ValuePart, kind_of
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import STATS
from mud.rules.save_hooks import REQUIRED_OF_HEROES
from mud.rules.sides import Maker
from mud.rules.stats import StatsChanged, apply_modifiers
from mud.rules.zone import Zone

CLEANUP_PRIORITY = 1000  # The priority at which the dead are removed. A handler that reads them needs a lower one.

_Maximum = Annotated[int, Field(ge=1, le=1_000_000)]


@component(name="health")
class Health:
    """An entity's hit points."""

    current: Count
    maximum: _Maximum
    base: _Maximum  # The maximum before modifiers.

    @model_validator(mode="after")
    def _clamped(self) -> Self:
        if self.current > self.maximum:
            raise ValueError(f"health is {self.current}, above its maximum of {self.maximum}")
        return self

    @property
    def percent(self) -> int:
        return 100 * self.current // self.maximum


@component(name="dead")
class Dead:
    """The mark of a dead entity. A dead hero keeps it; anything else is destroyed once its death has been handled."""

    killer: Maker


@component(name="mud.unharmed")
class Unharmed:
    """The mark of a builder's hero who takes no damage and no harmful status, and can't be killed."""


class HealthPart(ValuePart):
    """How much damage it takes to kill or break."""

    key = "health"
    value: _Maximum

    def attach(self, zone: Zone, entity: Entity) -> None:
        zone.set(entity, Health(self.value, self.value, self.value))


@event(name="died")
class Died(ObservableEvent):
    """A creature has died, or a thing has broken."""

    actor: Entity
    killer: Maker
    was_alive: bool  # False for a thing, such as a crate.

    def wording(self) -> str:
        return "$actor [die|dies]." if self.was_alive else "$actor breaks."

    def tone(self, hero: Entity) -> Tone:
        if hero == self.actor:
            return "bad"
        return "good" if hero == self.killer.entity else "plain"


def alive(zone: Zone, entity: Entity) -> bool:
    """Return whether an entity exists and is not dead."""
    return entity in zone.entities and not zone.has(entity, Dead)


def wound(zone: Zone, entity: Entity, amount: int, maker: Maker) -> int:
    """Take health, ignoring every defence, and return how much was taken. Blows go through `hurtbox.hurt` instead."""
    lost = 0 if zone.has(entity, Unharmed) else -_change(zone, entity, -_positive(amount))
    if lost and zone.need(entity, Health).current == 0:
        kill(zone, entity, maker)
    return lost


def heal(zone: Zone, entity: Entity, amount: int) -> int:
    """Restore health, and return how much was restored. The dead stay dead."""
    return _change(zone, entity, _positive(amount))


def kill(zone: Zone, entity: Entity, maker: Maker) -> None:
    """Kill an entity outright, unless it is already dead."""
    if alive(zone, entity) and not zone.has(entity, Unharmed):
        if health := zone.get(entity, Health):
            _change(zone, entity, -health.current)
        zone.set(entity, Dead(maker))
        kind = kind_of(zone, entity)
        report(zone, Died(entity, maker, kind is None or kind.acts or kind.section == "person"))


def revive(zone: Zone, entity: Entity) -> None:
    """Bring a dead entity back, at full health."""
    zone.remove(entity, Dead)
    heal(zone, entity, zone.need(entity, Health).maximum)


def _positive(amount: int) -> int:
    if amount <= 0:
        raise ValueError(f"damage and healing must be more than zero, not {amount}")
    return amount


def _change(zone: Zone, entity: Entity, amount: int) -> int:
    """Add to an entity's health, within its current maximum, and return the change that was made."""
    old = zone.get(entity, Health)
    if old is None or zone.has(entity, Dead):
        return 0
    maximum = max(1, apply_modifiers(zone, entity, STATS.max_health, old.base))
    new = Health(max(0, min(maximum, old.current + amount)), maximum, old.base)
    if new != old:
        zone.set(entity, new)
    return new.current - old.current


def _remove_body(zone: Zone, death: Died) -> None:
    if zone.has(death.actor, Dead) and not zone.has(death.actor, PlayerHero):
        destroy(zone, death.actor)


def register(registry: Registry) -> None:
    registry.component(Health, Dead, Unharmed)
    registry.strategy(KindPart, HealthPart)
    registry.on(StatsChanged, lambda zone, changed: _change(zone, changed.entity, 0))
    registry.on(Died, _remove_body, CLEANUP_PRIORITY)
    registry.hook(REQUIRED_OF_HEROES, Health)
