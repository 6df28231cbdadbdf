"""Identification: which kinds of item a hero knows, and what the hero calls each item.

A hero knows kinds, not single items, so what it has learnt stays true wherever an item came from. The appearances of
unknown kinds are shuffled once for a whole world, and each hero carries the seed of that shuffle.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Colour, Definition, Fault, Model, Name, Text
from mud.core.component import NOBODY, Entity, Ref, component
from mud.core.naming import known_as
from mud.core.rng import Rng
from mud.rules.items.marks import apparent_mark, make_known, marked_name
from mud.rules.items.stacks import Coins, ItemId, Marked, Stack, Stacking, kind_of_item
from mud.rules.kinds import Kind, ValuePart
from mud.rules.perception.memory import Sighting
from mud.rules.perception.sight import Look, look_of
from mud.rules.reports import tell
from mud.rules.sides import indefinite
from mud.rules.zone import Zone


class Appearance(Model):
    """The name and colour that an item has while it is unidentified."""

    name: Name
    """What an unknown item is called, such as "amber potion"."""
    colour: Colour = "#d0d0d0"
    """The colour of its glyph."""


@known_as("guise")
class Guise(Definition):
    """A family of items that can't be told apart until they are tried, such as potions."""

    noun: Name
    """The word in each name that takes the plural "s"."""
    description: Text
    """Shown for any that is still unknown."""
    looks: tuple[Appearance, ...]
    """The appearances that are shuffled among its items, one to each."""

    def members(self, catalog: Catalog) -> list[Kind]:
        return [k for k in catalog.all(Kind).values() if (part := k.part(GuisePart)) and part.value == self.id]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if (count := len(self.members(catalog))) > len(self.looks):
            more = "add one with looks = { append = [{ name = ... }] }"
            yield ("looks",), f"{count} items have this guise, but it has only {len(self.looks)} looks; {more}"


class GuisePart(ValuePart):
    """The guise that hides what an item is until a hero has identified its kind."""

    key = "unknown"
    value: Annotated[str, Ref("guise")]


@component(name="lore")
class ItemKnowledge:
    """The kinds of item that a hero has identified.

    The zone in which heroes are made also has one, with nothing known, which each new hero copies.
    """

    deal: Annotated[int, Field(ge=0, lt=2**64)]  # The seed that shuffles the appearances.
    known: tuple[ItemId, ...] = ()


class _Appearances:
    """A cache of each kind's appearance, for each shuffle seed."""

    def __init__(self, zone: Zone) -> None:
        self._catalog = zone.catalog
        self._by_seed: dict[int, dict[str, Appearance]] = {}

    def of(self, deal: int) -> dict[str, Appearance]:
        """Return the appearance of each kind that has a guise, by the kind's id."""
        if deal not in self._by_seed:
            self._by_seed[deal] = {}
            for guise in self._catalog.all(Guise).values():
                ids = [kind.id for kind in guise.members(self._catalog)]
                looks = Rng.of(deal, guise.id).shuffled(guise.looks)
                self._by_seed[deal].update(zip(ids, looks, strict=False))
        return self._by_seed[deal]


def is_identified(zone: Zone, hero: Entity, kind: Kind) -> bool:
    knowledge = zone.get(hero, ItemKnowledge)
    return knowledge is None or kind.part(GuisePart) is None or kind.id in knowledge.known


def appearance(zone: Zone, hero: Entity, kind: Kind) -> Appearance:
    return zone.cache(_Appearances).of(zone.need(hero, ItemKnowledge).deal)[kind.id]


def identify_silently(zone: Zone, hero: Entity, kind: Kind) -> None:
    if not is_identified(zone, hero, kind):
        knowledge = zone.need(hero, ItemKnowledge)
        zone.set(hero, replace(knowledge, known=tuple(sorted([*knowledge.known, kind.id]))))


def identify(zone: Zone, hero: Entity, kind: Kind) -> None:
    """Teach the hero a kind, and say so if it is news."""
    if not is_identified(zone, hero, kind):
        identify_silently(zone, hero, kind)
        tell(zone, hero, f"The {appearance(zone, hero, kind).name} is {indefinite(kind.name)}.", "good")


def identify_mark(zone: Zone, hero: Entity, item: Entity) -> None:
    """Make the mark on a hero's item known, and say so if it is news."""
    if make_known(zone, item):
        is_bad = zone.need(item, Marked).clings
        tell(zone, hero, f"The mark comes clear: it is {item_name(zone, hero, item)}.", "warning" if is_bad else "good")


def item_name(zone: Zone, hero: Entity, item: Entity) -> str:
    """Return what the hero calls a stack, such as "a murky potion" or "3 darts"."""
    look = look_of(zone, hero, item)
    return look.name if look.proper else indefinite(look.name)


def plural_name(kind: Kind) -> str:
    """Return a kind's true name in the plural, such as "potions of healing"."""
    head, of, tail = kind.name.partition(" of ")
    stacking = kind.part(Stacking)
    return (stacking and stacking.plural) or f"{head}s{of}{tail}"


def _plural_as_known(zone: Zone, viewer: Entity, kind: Kind) -> str:
    """Return the plural of what the viewer calls a kind, identified or not."""
    if is_identified(zone, viewer, kind):
        return plural_name(kind)
    noun = zone.catalog.get(Guise, kind.parts[GuisePart.key].value).noun
    return appearance(zone, viewer, kind).name.replace(noun, noun + "s", 1)


def partial_stack_name(zone: Zone, hero: Entity, item: Entity, count: int) -> str:
    """Return what `item_name` would call `count` items taken from this stack."""
    if count >= (zone.get(item, Stack) or Stack(count)).count:
        return item_name(zone, hero, item)
    kind = kind_of_item(zone, item)
    one = look_of(zone, hero, NOBODY, kind.id).name
    return indefinite(one) if count == 1 else f"{count} {_plural_as_known(zone, hero, kind)}"


def item_look(zone: Zone, viewer: Entity, entity: Entity, kind: Kind, look: Look) -> Look:
    """Adjust an item's look for one viewer: its guise if unidentified, its count, improvements and mark."""
    if (unknown := kind.part(GuisePart)) and zone.has(viewer, ItemKnowledge):
        guise, guise_look = zone.catalog.get(Guise, unknown.value), appearance(zone, viewer, kind)
        look = look._replace(colour=guise_look.colour)
        if not is_identified(zone, viewer, kind):
            look = look._replace(name=guise_look.name, description=guise.description)
    stack = zone.get(entity, Stack)
    count, plus = (stack.count, stack.plus) if stack else (0, 0)
    return _with_details(zone, viewer, kind, look, count, plus, apparent_mark(zone.get(entity, Marked)))


def _with_details(zone: Zone, viewer: Entity, kind: Kind, look: Look, count: int, plus: int, mark: str) -> Look:
    """Put a stack's count, or its improvements and mark, into its name. A count of 0 is one that is not known."""
    if kind.part(Coins):
        return look._replace(name=f"{count} {look.name}" if count else look.name, proper=True)
    if count > 1:
        return look._replace(name=f"{count} {_plural_as_known(zone, viewer, kind)}", proper=True)
    if mark:
        look = look._replace(name=marked_name(zone.catalog, look.name, mark))
    return look._replace(name=f"+{plus} {look.name}") if plus else look


def note_stack(seen: Sighting, stack: Stack) -> Sighting:
    """Add to a Sighting what shows of a stack."""
    return replace(seen, count=stack.count, plus=stack.plus)


def remembered_look(zone: Zone, hero: Entity, seen: Sighting) -> Look:
    """Return how a thing looked when the hero last saw it, whatever has become of it since.

    An item whose kind the hero has since identified has its true name.
    """
    kind = zone.catalog.get(Kind, seen.kind)
    look = look_of(zone, hero, NOBODY if kind.section == "item" else seen.entity, kind.id)
    if seen.name:
        look = look._replace(name=seen.name, proper=True)
    return _with_details(zone, hero, kind, look, seen.count, seen.plus, seen.mark) if kind.section == "item" else look


def attach_knowledge(zone: Zone, entity: Entity, kind: Kind) -> None:
    """Give a new hero an empty `ItemKnowledge`, with this world's shuffle."""
    if kind.section == "class":
        if not zone.has(zone.id, ItemKnowledge):
            zone.set(zone.id, ItemKnowledge(Rng.of(zone.rng.state, "guises").bits()))
        zone.set(entity, zone.need(zone.id, ItemKnowledge))
