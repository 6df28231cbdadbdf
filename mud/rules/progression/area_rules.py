"""The rules of areas: traits that every hero, or every monster, has for as long as it is in one area."""

from collections.abc import Mapping

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Name, Text
from mud.core.component import Entity
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.rules.abilities.triggers import GAINED_TRIGGERS, Trigger, TriggerSource
from mud.rules.campaign import AreaId
from mud.rules.kinds import Identity, Spawned, kind_of
from mud.rules.movement.travel import Arrived
from mud.rules.progression.traits import Trait, set_traits
from mud.rules.reports import tell
from mud.rules.save_hooks import IS_DISPOSABLE, REPAIR_ZONE, LostValue, SavedEntity
from mud.rules.stats import Modifier, Modifiers
from mud.rules.zone import Zone

SOURCE = "ruled"  # Of modifiers, as in "ruled:ID".


@known_as("area_rule")
class AreaRule(Definition):
    """What is different about play in one area. It is told on entry, by `look`, and to whoever examines the way in."""

    area: AreaId
    """Where it holds."""
    name: Name
    """Its row on the character sheet."""
    words: Text
    """What it does, in the words that players are told."""
    heroes: Trait = Field(default_factory=Trait)
    """What it does to each hero there."""
    monsters: Trait = Field(default_factory=Trait)
    """What it does to each monster there, on whichever side."""

    def describe(self) -> str:
        return f"{self.name[:1].upper()}{self.name[1:]}: {self.words}"


def _rules_by_area(catalog: Catalog) -> Mapping[str, list[AreaRule]]:
    rules: dict[str, list[AreaRule]] = {}
    for rule in catalog.all(AreaRule).values():
        rules.setdefault(rule.area, []).append(rule)
    return rules


def rules_of(catalog: Catalog, area: str) -> list[AreaRule]:
    return catalog.derived(_rules_by_area).get(area, [])


def _traits(zone: Zone, entity: Entity) -> dict[str, Trait]:
    """Return the traits that the zone's rules give an entity, by the rule's id."""
    rules = rules_of(zone.catalog, zone.place.address.area)
    if not rules or not (kind := kind_of(zone, entity)) or kind.section not in ("class", "monster"):
        return {}
    return {rule.id: rule.heroes if kind.section == "class" else rule.monsters for rule in rules}


def _triggers(zone: Zone, entity: Entity) -> list[Trigger]:
    return [trigger for trait in _traits(zone, entity).values() for trigger in trait.triggers]


def _apply(zone: Zone, entity: Entity) -> None:
    set_traits(zone, entity, SOURCE, _traits(zone, entity))


def _on_arrival(zone: Zone, arrived: Arrived) -> None:
    _apply(zone, arrived.entity)
    for rule in rules_of(zone.catalog, zone.place.address.area):
        tell(zone, arrived.entity, rule.describe(), "warning")


def _on_spawn(zone: Zone, spawned: Spawned) -> None:
    if traits := _traits(zone, spawned.entity):
        set_traits(zone, spawned.entity, SOURCE, traits)


def _reapply(zone: Zone) -> bool:
    """Fit a saved zone's creatures to rules that have changed. Return whether any was touched."""
    before = dict(zone.table(Modifiers))
    for entity in zone.entities.query(Identity):
        _apply(zone, entity)
    zone.events.drain()
    return before != dict(zone.table(Modifiers))


def _is_own_modifier(owner: SavedEntity, component: object, loss: LostValue) -> bool:
    return isinstance(loss.value, Modifier) and loss.value.source.startswith(f"{SOURCE}:")


def register(registry: Registry) -> None:
    registry.section("area_rule", AreaRule)
    registry.hook(GAINED_TRIGGERS, TriggerSource(Identity, _triggers))
    registry.hook(REPAIR_ZONE, _reapply)
    registry.hook(IS_DISPOSABLE, _is_own_modifier)
    registry.on(Spawned, _on_spawn)
    registry.on(Arrived, _on_arrival, 50)  # After the hero has been told where it is.
