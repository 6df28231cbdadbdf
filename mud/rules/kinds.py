"""Kinds: what monsters, classes, items, fixtures and people are made from.

A kind is a look and a list of parts. Each feature registers its own parts, and each part puts that feature's
components on a new entity. What never varies stays in the definition, so a changed pack reaches what is already alive.
"""

from typing import Annotated, ClassVar, Literal, TypeVar

from pydantic import Field

from mud.content.model import Colour, Composite, Glyph, Name, Part, Text
from mud.core.component import Entity, Ref, Word, component
from mud.core.events import event
from mud.core.registry import Registry
from mud.rules.zone import Zone

SECTIONS = ("class", "monster", "person", "fixture", "item")
KindId = Annotated[str, Ref("kind")]  # Of any section.


class KindPart(Part):
    """A key that a feature adds to kinds. Parts are attached in the order of `rank`, then of key."""

    rank: ClassVar[int] = 0

    def attach(self, zone: Zone, entity: Entity) -> None:
        """Gives a new entity the components that this part stands for."""


class Kind(Composite):
    family: ClassVar[type[Part]] = KindPart

    name: Name
    """In lower case and with no article, unless it is a proper name."""
    proper: bool = False
    """Spoken of with no "a" or "the"."""
    description: Text = ""
    glyph: Annotated[str, Field(pattern=r"^[!-~]$")]
    """Its ASCII character."""
    symbol: Glyph | None = None
    """A better character, where the terminal has Unicode."""
    colour: Colour = "#d0d0d0"
    tags: tuple[Word, ...] = ()
    solid: bool | Literal["by section"] = "by section"
    """Whether it fills its cell. Classes, monsters and people do; fixtures and items do not."""

    @property
    def is_creature(self) -> bool:
        return self.section in ("class", "monster", "person")


@component
class Identity:
    kind: KindId
    name: Word = ""  # Its own, if it has one: a hero's.


@event
class Spawned:
    entity: Entity


P = TypeVar("P", bound=KindPart)


def kind_of(zone: Zone, entity: Entity) -> Kind | None:
    identity = zone.get(entity, Identity)
    return zone.catalog.get(Kind, identity.kind) if identity else None


def part_of(zone: Zone, entity: Entity, part: type[P]) -> P | None:
    kind = kind_of(zone, entity)
    return kind.part(part) if kind else None


def make(zone: Zone, kind_id: str, *components: object) -> Entity:
    """A new entity that is nowhere yet. `space.spawn` also puts it on the map."""
    kind = zone.catalog.get(Kind, kind_id)
    entity = zone.entities.create(Identity(kind.id), *components)
    zone.entities.tag(entity, *kind.tags)
    for part in sorted(kind.parts.values(), key=lambda part: (part.rank, part.key)):
        part.attach(zone, entity)
    zone.emit(Spawned(entity))
    return entity


def register(registry: Registry) -> None:
    registry.component(Identity)
    for section in SECTIONS:
        registry.section(section, Kind)
