"""Kinds: the definitions from which monsters, heroes, items, fixtures and people are made.

A kind is an appearance and a set of parts. Each feature registers its own parts, and each part puts that feature's
components on a new entity. What never varies stays in the definition, so a changed pack reaches existing entities.
"""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BeforeValidator, Field, model_validator

from mud.content.catalog import Catalog
from mud.content.model import Colour, Composite, Fault, Glyph, Name, Part, Text
from mud.core.component import Entity, Ref, Word, component
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.registry import Hook, Registry
from mud.rules.zone import Zone

KIND_SECTIONS = ("class", "monster", "person", "fixture", "item")
KindId = Annotated[str, Ref("kind")]  # The id of a kind in any of those sections.


class KindPart(Part):
    """A key that a feature adds to kinds. Parts are attached in the order of `rank`, then of key."""

    rank: ClassVar[int] = 0

    def attach(self, zone: Zone, entity: Entity) -> None:
        """Give a new entity the components that this part stands for."""


class ValuePart(KindPart):
    """A part with one field, `value`, which packs write bare: `health = 8`."""

    @model_validator(mode="before")
    @classmethod
    def _wrap_bare_value(cls, value: Any) -> Any:
        return {"value": value}


def _check_ascii(glyph: object) -> object:
    if isinstance(glyph, str) and not (len(glyph) == 1 and "!" <= glyph <= "~"):
        raise ValueError('must be one ASCII character, such as "g"; any other goes in `symbol`')
    return glyph


@known_as("kind")
class Kind(Composite):
    """A class of hero, or a kind of monster, person, fixture or item."""

    family: ClassVar[type[Part]] = KindPart

    name: Name
    """Its name, in lower case and with no article, unless it is a proper name."""
    proper: bool = False
    """Whether its name is a proper name, which takes no "a" or "the"."""
    description: Text = ""
    """Shown when it is examined."""
    glyph: Annotated[str, Field(pattern=r"^[!-~]$"), BeforeValidator(_check_ascii)]
    """Its ASCII character."""
    symbol: Glyph | None = None
    """A better character, where the terminal has Unicode."""
    colour: Colour = "#d0d0d0"
    """The colour of its glyph."""
    tags: tuple[Word, ...] = ()
    """Words that conditions, loot tables and vaults can ask for."""
    solid: bool | None = None
    """Whether it fills its cell. By default, classes, monsters and people do."""

    @property
    def acts(self) -> bool:
        """Whether entities of this kind take turns: heroes, monsters, and people or fixtures that walk about."""
        walks = "mind" in self.parts or "round" in self.parts
        return self.section in ("class", "monster") or (self.section != "item" and walks)

    @property
    def fights(self) -> bool:
        """Whether it is shown and dealt with as a hero or a monster is. One that acts and does not is a walker.

        A person or a fixture fights if it has a mind, and a side other than the heroes'.
        """
        if self.section in ("class", "monster"):
            return True
        return self.acts and "side" in self.parts and self.parts["side"].value != "heroes"

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        is_class = self.section == "class"
        if (is_class or "boss" in self.parts) and "health" not in self.parts:
            yield (), f"{'a class' if is_class else 'a boss'} needs `health`, such as: health = 30"


@component(name="identity")
class Identity:
    """The kind that an entity was made from."""

    kind: KindId
    name: Word = ""  # A name of its own, such as a hero's, which is shown instead of the kind's.


@event(name="spawned")
class Spawned:
    """An entity has been created, and has all its components."""

    entity: Entity


INIT_ENTITY: Hook[Callable[[Zone, Entity, Kind], None]] = Hook("what to give every new entity, before its parts attach")

P = TypeVar("P", bound=KindPart)


def kind_of(zone: Zone, entity: Entity) -> Kind | None:
    identity = zone.get(entity, Identity)
    return zone.catalog.get(Kind, identity.kind) if identity else None


def part_of(zone: Zone, entity: Entity, part: type[P]) -> P | None:
    """Return one part of an entity's kind, or None if the kind lacks it or the entity is gone."""
    identity = zone.get(entity, Identity)
    return zone.catalog.get(Kind, identity.kind).parts.get(part.key) if identity else None


def create_entity(zone: Zone, kind_id: str, *components: object) -> Entity:
    """Create an entity of a kind, without placing it. `space.spawn` also puts it on the map."""
    kind = zone.catalog.get(Kind, kind_id)
    entity = zone.entities.create(Identity(kind.id), *components)
    zone.entities.tag(entity, *kind.tags)
    for initialise in zone.registry.answers(INIT_ENTITY):
        initialise(zone, entity, kind)
    for part in sorted(kind.parts.values(), key=lambda part: (part.rank, part.key)):
        zone.run_method(part, part.attach, entity)
    zone.emit(Spawned(entity))
    return entity


def register(registry: Registry) -> None:
    registry.component(Identity)
    for section in KIND_SECTIONS:
        registry.section(section, Kind)
