"""Traits: lasting changes to a creature, which bargains and the rules of areas are made of."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault, Model, Name
from mud.core.component import Entity
from mud.rules.abilities.triggers import Trigger
from mud.rules.stats import Modifiers, ModifierTable, Stat, describe_modifiers, set_modifiers
from mud.rules.zone import Zone


class Trait(Model):
    """A lasting change to a creature: to its stats, and to what it does without deciding to."""

    modifiers: ModifierTable = Field(default_factory=dict)
    """Changes to its stats."""
    triggers: Annotated[tuple[Trigger, ...], Field(max_length=8)] = ()
    """What it now does by itself. A hero's triggers never fire on "turn" or "loss"."""


class Term(Trait):
    """One side of a bargain. Players are shown its modifiers, and then its `words`."""

    words: Name | None = None
    """What its triggers do, as a phrase such as "each kill heals you"."""

    def describe(self, catalog: Catalog) -> str:
        return ", ".join(filter(None, [describe_modifiers(catalog.all(Stat), self.modifiers), self.words]))

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not self.modifiers and not self.triggers:
            yield (), "it needs `modifiers` or `triggers`"
        elif self.triggers and not self.words:
            yield ("triggers",), "say what these do in `words`, so that nothing is hidden from the player"


def set_traits(zone: Zone, entity: Entity, prefix: str, traits: Mapping[str, Trait]) -> None:
    """Give an entity the modifiers of these traits, by name, in place of all that it had under the same `prefix`."""
    sources = {f"{prefix}:{name}": trait.modifiers for name, trait in traits.items()}
    for source, modifiers in sources.items():
        set_modifiers(zone, entity, source, modifiers)
    for modifier in (zone.get(entity, Modifiers) or Modifiers(())).entries:
        if modifier.source.startswith(f"{prefix}:") and modifier.source not in sources:
            set_modifiers(zone, entity, modifier.source, {})
