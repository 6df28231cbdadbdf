"""Stats, such as armour and speed, and the modifiers that change them.

A stat's value is worked out from its base and its modifiers, and is never saved, so a modifier comes off exactly.
"""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator

from mud.content.model import Definition, Name, Text
from mud.core.component import Amount, Entity, Ref, Word, component, interned
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.rules.kinds import Identity, KindPart, ValuePart, part_of
from mud.rules.save_hooks import SECTION_AND_ID
from mud.rules.zone import Zone

MAX_CHANGE = 1_000_000  # The most that one modifier adds or takes, once it is scaled by its power.


def _check_modifier(change: object) -> object:
    if type(change) is int and abs(change) <= 10_000:
        return change
    if isinstance(change, str) and re.fullmatch(r"[+-]\d{1,4}%", change):
        return change
    raise ValueError(f'{change!r} is not a modifier; write a number from -10000 to 10000, or a percentage like "+25%"')


StatId = Annotated[str, Ref("stat")]
ModifierTable = dict[StatId, Annotated[int | str, AfterValidator(_check_modifier)]]  # { armour = 2, speed = "-50%" }


@known_as("stat")
class Stat(Definition):
    """A number that every creature has, such as armour or speed."""

    name: Name
    """The name that players see."""
    description: Text = ""
    """What it does."""
    default: Amount = 0
    """Its value for a kind that does not set it."""
    lowest: Amount = 0
    """No modifier takes it below this."""
    highest: Amount = 1_000_000
    """No modifier takes it above this."""


class BaseStats(ValuePart):
    """Its stats, where they differ from each stat's default."""

    key = "stats"
    value: dict[StatId, Amount]


@component
class Modifier:
    """One source's change to one stat."""

    source: Annotated[Word, SECTION_AND_ID]  # Such as "status:haste" or "slot:body".
    stat: StatId
    flat: Amount = 0
    percent: Amount = 0


_cached_modifier = interned(Modifier)


@component(name="modifiers")
class Modifiers:
    """All the changes that are in force on an entity's stats."""

    entries: tuple[Modifier, ...]


@event(name="stats_changed")
class StatsChanged:
    """An entity's modifiers have changed."""

    entity: Entity


class _StatCache:
    """Each entity's stats that have been asked for, kept until its modifiers or its kind change."""

    def __init__(self, zone: Zone) -> None:
        self.values: dict[Entity, dict[str, int]] = {}
        for kind in (Modifiers, Identity):
            zone.entities.watch(kind, self._forget)

    def _forget(self, entity: Entity, old: object, new: object) -> None:
        self.values.pop(entity, None)


def stat(zone: Zone, entity: Entity, name: str) -> int:
    """Return the current value of one of an entity's stats."""
    known = zone.cache(_StatCache).values
    try:
        return known[entity][name]
    except KeyError:
        own = part_of(zone, entity, BaseStats)
        default = zone.catalog.get(Stat, name).default
        value = apply_modifiers(zone, entity, name, own.value.get(name, default) if own else default)
        if zone.has(entity, Identity):
            known.setdefault(entity, {})[name] = value
        return value


def apply_modifiers(zone: Zone, entity: Entity, name: str, base: int) -> int:
    """Return `base` as an entity's modifiers of one stat change it, within that stat's limits.

    Flat changes are added first. Then the percentages are added together, and applied once.
    """
    modifiers = zone.get(entity, Modifiers)
    flat, percent = base, 100
    for modifier in modifiers.entries if modifiers else ():
        if modifier.stat == name:
            flat, percent = flat + modifier.flat, percent + modifier.percent
    value = flat * max(0, percent) // 100
    limits = zone.catalog.get(Stat, name)
    return max(limits.lowest, min(limits.highest, value))


def set_modifiers(zone: Zone, entity: Entity, source: str, changes: Mapping[str, int | str], power: int = 100) -> None:
    """Replace the modifiers that `source` gives an entity, scaled by `power` per cent. Pass {} to remove them."""
    old = zone.get(entity, Modifiers)
    entries = [modifier for modifier in old.entries if modifier.source != source] if old else []
    for name, change in changes.items():
        if isinstance(change, int):
            entries.append(_cached_modifier(source, name, flat=_scale(change, power)))
        else:
            entries.append(_cached_modifier(source, name, percent=_scale(int(change[:-1]), power)))
    new = tuple(sorted(entries, key=lambda m: (m.source, m.stat)))
    if new != (old.entries if old else ()):
        if new:
            zone.set(entity, Modifiers(new))
        else:
            zone.remove(entity, Modifiers)
        zone.emit(StatsChanged(entity))


def _scale(change: int, power: int) -> int:
    return max(-MAX_CHANGE, min(MAX_CHANGE, change * power // 100))


def describe_modifiers(stats: Mapping[str, Stat], changes: Mapping[str, int | str]) -> str:
    """Return modifiers as a phrase, such as "+2 armour, -50% speed"."""
    signed = {name: change if isinstance(change, str) else f"{change:+}" for name, change in changes.items()}
    return ", ".join(f"{change} {stats[name].name}" for name, change in signed.items())


def register(registry: Registry) -> None:
    registry.component(Modifiers)
    registry.section("stat", Stat)
    registry.strategy(KindPart, BaseStats)
