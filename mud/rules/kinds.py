"""Kinds: what monsters, classes, items, fixtures and people are made from.

A kind is a look and a list of parts. Each feature registers its own parts, and each part puts that feature's
components on a new entity. What never varies stays in the definition, so a changed pack reaches what is already alive.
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
KindId = Annotated[str, Ref("kind")]  # Of any section.


class KindPart(Part):
    """A key that a feature adds to kinds. Parts are attached in the order of `rank`, then of key."""

    rank: ClassVar[int] = 0

    def attach(self, zone: Zone, entity: Entity) -> None:
        """Gives a new entity the components that this part stands for."""


class ValuePart(KindPart):
    """A part with one field, `value`, which packs write bare: `health = 8`."""

    @model_validator(mode="before")
    @classmethod
    def _bare(cls, value: Any) -> Any:
        return {"value": value}


def _one_ascii(glyph: object) -> object:
    if isinstance(glyph, str) and not (len(glyph) == 1 and "!" <= glyph <= "~"):
        raise ValueError('must be one ASCII character, such as "g"; any other goes in `symbol`')
    return glyph


@known_as("kind")
class Kind(Composite):
    family: ClassVar[type[Part]] = KindPart

    name: Name
    """In lower case and with no article, unless it is a proper name."""
    proper: bool = False
    """Spoken of with no "a" or "the"."""
    description: Text = ""
    """Shown when it is examined."""
    glyph: Annotated[str, Field(pattern=r"^[!-~]$"), BeforeValidator(_one_ascii)]
    """Its ASCII character."""
    symbol: Glyph | None = None
    """A better character, where the terminal has Unicode."""
    colour: Colour = "#d0d0d0"
    """Of its glyph."""
    tags: tuple[Word, ...] = ()
    """Words that conditions, loot tables and vaults can ask for."""
    solid: bool | None = None
    """Whether it fills its cell. Unless told, classes, monsters and people do."""

    @property
    def acts(self) -> bool:
        """Whether it takes turns."""
        return self.section in ("class", "monster")

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        mortal = "a class" if self.section == "class" else "a boss" if "boss" in self.parts else None
        if mortal and "health" not in self.parts:
            yield (), f"{mortal} needs `health`, such as: health = 30"


@component(name="identity")
class Identity:
    kind: KindId
    name: Word = ""  # Its own, if it has one: a hero's.


@event(name="spawned")
class Spawned:
    entity: Entity


INIT_ENTITY: Hook[Callable[[Zone, Entity, Kind], None]] = Hook(
    "what every new entity of a section has, before its parts"
)

P = TypeVar("P", bound=KindPart)


def kind_of(zone: Zone, entity: Entity) -> Kind | None:
    identity = zone.get(entity, Identity)
    return zone.catalog.get(Kind, identity.kind) if identity else None


def part_of(zone: Zone, entity: Entity, part: type[P]) -> P | None:
    identity = zone.get(entity, Identity)
    return zone.catalog.get(Kind, identity.kind).parts.get(part.key) if identity else None


def create_entity(zone: Zone, kind_id: str, *components: object) -> Entity:
    """A new entity that is nowhere yet. `space.spawn` also puts it on the map."""
    kind = zone.catalog.get(Kind, kind_id)
    entity = zone.entities.create(Identity(kind.id), *components)
    zone.entities.tag(entity, *kind.tags)
    for outfit in zone.registry.answers(INIT_ENTITY):
        outfit(zone, entity, kind)
    for part in sorted(kind.parts.values(), key=lambda part: (part.rank, part.key)):
        part.attach(zone, entity)
    zone.emit(Spawned(entity))
    return entity


def register(registry: Registry) -> None:
    registry.component(Identity)
    for section in KIND_SECTIONS:
        registry.section(section, Kind)
