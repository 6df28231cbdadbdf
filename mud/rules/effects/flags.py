"""Flags and counters: named numbers that packs keep for a hero, or for the whole world.

The two share one set of names. A flag is a number that is set unless it is 0, and every name starts at 0.
"""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault
from mud.core.component import Amount, Entity, component
from mud.core.entities import Entities
from mud.core.events import event
from mud.core.registry import Registry
from mud.rules.effects.base import Condition, Effect, Impact
from mud.rules.heroes import PlayerHero
from mud.rules.zone import WORLD_ID, Zone

MAX_FLAGS = 1000  # That are not 0, for one hero or for the world. A further one stays 0.
MAX_COUNT = 1_000_000  # A counter stops there, and at minus that.
FLAG_NAME = r"[a-z0-9_]{1,60}"

FlagName = Annotated[str, Field(pattern=f"^{FLAG_NAME}$", examples=["paid_the_fare"])]


@component(name="mud.flags")
class Flags:
    """The flags and counters of a hero or of the world that are not 0, in the order of their names."""

    values: Annotated[tuple[tuple[FlagName, Amount], ...], Field(max_length=MAX_FLAGS)] = ()


@event(name="world_flag_changed")
class WorldFlagChanged:
    """A message to the Simulation that one of the world's flags has been set or cleared."""

    flag: str


def _holder(zone: Zone, hero: Entity | None) -> tuple[Entities, Entity]:
    return (zone.world(), WORLD_ID) if hero is None else (zone.entities, hero)


def flags_of(zone: Zone, hero: Entity | None) -> dict[str, int]:
    """Return the flags and counters that are not 0: a hero's, or the world's for None."""
    entities, holder = _holder(zone, hero)
    flags = entities.get(holder, Flags)
    return dict(flags.values) if flags else {}


def set_flag(zone: Zone, hero: Entity | None, name: str, value: int) -> None:
    """Set a flag or a counter of a hero, or of the world for None. Anyone but a hero has none."""
    values, value = flags_of(zone, hero), max(-MAX_COUNT, min(MAX_COUNT, value))
    old = values.pop(name, 0)
    if old == value or len(values) >= MAX_FLAGS or not (hero is None or zone.has(hero, PlayerHero)):
        return
    entities, holder = _holder(zone, hero)
    entities.set(holder, Flags(tuple(sorted((values | {name: value} if value else values).items()))))
    if hero is None and bool(old) != bool(value):
        zone.outbox.append(WorldFlagChanged(name))


class FlagWriter(Effect):
    """The base of the effects that change a flag or a counter."""

    name: FlagName
    """Any name, in small letters, digits and "_"."""
    world: bool = False
    """It is the world's, which all heroes share, and not the hero's own."""

    @property
    def reach(self) -> Literal["bodies", "once"]:  # type: ignore[override]
        return "once" if self.world else "bodies"

    def new_value(self, old: int) -> int:
        raise NotImplementedError

    def apply(self, zone: Zone, impact: Impact) -> None:
        hero = None if self.world else impact.target
        set_flag(zone, hero, self.name, self.new_value(flags_of(zone, hero).get(self.name, 0)))


class SetFlag(FlagWriter):
    """Sets a flag of the hero or of the world, or clears it."""

    key = "flag"
    to: bool | Literal["toggle"] = True
    """With false it is cleared, and with "toggle" it becomes what it was not."""

    def new_value(self, old: int) -> int:
        return int(not old if self.to == "toggle" else self.to)


class ChangeCounter(FlagWriter):
    """Adds to a counter of the hero or of the world, or sets it."""

    key = "counter"
    add: Amount = 1
    """What is added. It may be negative."""
    to: Amount | None = None
    """In place of `add`: its new value."""

    def new_value(self, old: int) -> int:
        return old + self.add if self.to is None else self.to

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.to is not None and "add" in self.model_fields_set:
            yield ("to",), "give either `add` or `to`, not both"


class FlagReader(Condition):
    """The base of the conditions that ask about a flag or a counter."""

    name: FlagName
    """The name that an effect gave it."""
    world: bool = False
    """It is the world's, and not the hero's own."""

    def accepts(self, value: int) -> bool:
        raise NotImplementedError

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return self.accepts(flags_of(zone, None if self.world else subject).get(self.name, 0))


class FlagIsSet(FlagReader):
    """A flag of the hero or of the world is set. So is a counter that is not 0."""

    key = "flag"

    def accepts(self, value: int) -> bool:
        return value != 0


class CounterAtLeast(FlagReader):
    """A counter of the hero or of the world has reached a number. With `unless`, it is below that."""

    key = "counter"
    at_least: Amount
    """The number."""

    def accepts(self, value: int) -> bool:
        return value >= self.at_least


def register(registry: Registry) -> None:
    registry.component(Flags)
    registry.strategy(Effect, SetFlag, ChangeCounter)
    registry.strategy(Condition, FlagIsSet, CounterAtLeast)
