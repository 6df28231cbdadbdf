"""What an item is, and the primitives that move one.

An item is an entity with a `Stack`: one or more things of one kind. It lies on a cell or is `Held`, never both. Every
move goes through `split_stack`, `stow` and `piles.put_down`, which report nothing and check no reach.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Annotated

from pydantic import Field

from mud.content.model import Name, Span
from mud.core.component import NOBODY, Count, Entity, Ref, component
from mud.core.events import event
from mud.core.ticks import Tick
from mud.grid.geometry import Cell
from mud.rules.belongings import Held, contents_with, destroy
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity, Kind, KindPart, ValuePart, create_entity, part_of
from mud.rules.space import Position, index_by_cell
from mud.rules.zone import Zone

PACK_SIZE = 20  # Stacks, worn ones included.
MAX_STACK = 99
MAX_GOLD = 1_000_000_000
MAX_PLUS = 9
PERSONAL = "personal"  # The tag of items of which, on a server, every hero may take one copy: keys and vault prizes.

ItemId = Annotated[str, Ref("item")]


@component(name="stack")
class Stack:
    """The component that makes an entity an item: how many there are, and how often improved."""

    count: Annotated[int, Field(ge=1, le=MAX_GOLD)] = 1
    plus: Annotated[int, Field(ge=0, le=MAX_PLUS)] = 0  # How often it has been improved.


@component(name="mud.marked")
class Marked:
    """The mark that a piece of gear bears. `marks` has the rules."""

    mark: Annotated[str, Ref("mark")]
    known: bool = False  # It has been worn or assayed, and now shows for what it is to anyone.
    clings: Count = 0  # The cells of new ground that its wearer must yet see before it will come off.


@component(name="container")
class Container:
    """The component of a bag, a chest or a stash, which can hold items."""

    capacity: Count  # In stacks.


@component(name="letter")
class InventoryLetter:
    """The letter by which a hero names an item, for as long as it is in the pack."""

    letter: Annotated[str, Field(pattern="^[a-z]$")]


@component(name="purse")
class Purse:
    """The gold that a hero has."""

    gold: Count = 0


@component(name="claim")
class Claim:
    """A reservation of an item for one hero: no other may take it."""

    hero: Entity
    until: Tick | None  # None is for good.


@component(name="discarded")
class Discarded:
    """The mark of an item that a hero dropped, so that the same hero does not pick it up by walking over it."""

    by: Entity


@component(name="litter")
class Litter:
    """The time at which an item left lying on a server is destroyed, so that long-played floors stay clear."""

    until: Tick


@event(name="stowed")
class Stowed:
    """An item went into a pack or a container."""

    holder: Entity
    item: Entity


class Price(ValuePart):
    """The gold that a shop asks for one. An item with no price can't be bought or sold."""

    key = "price"
    value: Annotated[int, Field(ge=1, le=1_000_000)]


class Stacking(KindPart):
    """The part that lets several of an item share one place in a pack."""

    key = "stack"
    found: Span = (1, 1)
    """How many are found in one stack."""
    plural: Name | None = None
    """The plural of its name, if adding an "s" will not do."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        set_new_stack(zone, entity, Stack(max(1, min(MAX_STACK, zone.rng.between(*self.found)))))


class Coins(KindPart):
    """The part that makes an item money: picking it up adds to the hero's gold, and takes no room."""

    key = "coins"
    per_depth: Span
    """The size of a pile: a roll of this, times the depth plus two."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        coins = zone.rng.between(*self.per_depth) * (zone.place.depth + 2)
        set_new_stack(zone, entity, Stack(max(1, min(MAX_GOLD, coins))))


def set_new_stack(zone: Zone, entity: Entity, stack: Stack) -> None:
    """Give a new entity its count and plus, unless it takes turns: no part makes a creature something to carry."""
    if not kind_of_item(zone, entity).acts:
        zone.set(entity, stack)


def kind_of_item(zone: Zone, item: Entity) -> Kind:
    return zone.catalog.get(Kind, zone.need(item, Identity).kind)


def create_item(zone: Zone, kind: str, count: int = 1, plus: int = 0) -> Entity:
    """Create a stack, which has no mark. The caller must stow it or put it down."""
    item = create_entity(zone, kind)
    zone.set(item, Stack(count, plus))
    zone.remove(item, Marked)
    return item


def copy_item(zone: Zone, item: Entity) -> Entity:
    """Create a stack like this one, with its improvements and its mark. The caller must stow it or put it down."""
    stack = zone.need(item, Stack)
    copy = create_item(zone, kind_of_item(zone, item).id, stack.count, stack.plus)
    if marked := zone.get(item, Marked):
        zone.set(copy, marked)
    return copy


def items_in(zone: Zone, holder: Entity) -> list[Entity]:
    """Return the items that a creature or a container holds directly, in id order."""
    return contents_with(zone, holder, Stack)


_ITEMS_BY_CELL = index_by_cell(Stack)


def items_on_ground(zone: Zone) -> Mapping[Cell, Sequence[Entity]]:
    """Return the live index of the items in each cell."""
    return zone.cache(_ITEMS_BY_CELL)


def items_at(zone: Zone, cell: Cell) -> list[Entity]:
    return list(items_on_ground(zone).get(cell, ()))


def holder_of(zone: Zone, item: Entity) -> Entity:
    held = zone.get(item, Held)
    return held.by if held else NOBODY


def gold(zone: Zone, hero: Entity) -> int:
    return (zone.get(hero, Purse) or Purse()).gold


def change_gold(zone: Zone, hero: Entity, amount: int) -> None:
    """Add to a hero's gold. For a negative amount, the caller has checked that there is enough."""
    zone.set(hero, Purse(min(MAX_GOLD, gold(zone, hero) + amount)))


def capacity(zone: Zone, holder: Entity) -> int:
    """Return how many stacks a container or a creature's pack can hold."""
    container = zone.get(holder, Container)
    return container.capacity if container else PACK_SIZE


def stack_with_room(zone: Zone, among: Iterable[Entity], kind: Kind, count: int) -> Entity:
    """Return the first of these stacks that `count` more of a kind can join, or NOBODY."""
    if not kind.part(Coins) and not kind.part(Stacking):
        return NOBODY
    most = MAX_GOLD if kind.part(Coins) else MAX_STACK
    alike = (other for other in among if zone.need(other, Identity).kind == kind.id)
    return next((other for other in alike if zone.need(other, Stack).count + count <= most), NOBODY)


def has_room(zone: Zone, holder: Entity, kind: Kind, count: int = 1) -> bool:
    """Return whether the holder can take `count` of a kind, in a free place or on a stack that it has."""
    if kind.part(Coins) and zone.has(holder, PlayerHero):
        return True
    held = items_in(zone, holder)
    return len(held) < capacity(zone, holder) or bool(stack_with_room(zone, held, kind, count))


def fits(zone: Zone, holder: Entity, item: Entity) -> bool:
    return has_room(zone, holder, kind_of_item(zone, item), zone.need(item, Stack).count)


def split_stack(zone: Zone, item: Entity, count: int = 0) -> Entity:
    """Detach `count` items from a stack (0 for all), and return them. The caller must stow them or put them down."""
    stack = zone.need(item, Stack)
    if 0 < count < stack.count:
        zone.set(item, replace(stack, count=stack.count - count))
        return create_item(zone, zone.need(item, Identity).kind, count, stack.plus)
    for component_type in (Position, Held, InventoryLetter, Claim, Discarded, Litter):
        zone.remove(item, component_type)
    return item


def use_up(zone: Zone, item: Entity, count: int = 1) -> None:
    """Destroy `count` items of a stack."""
    stack = zone.need(item, Stack)
    if count < stack.count:
        zone.set(item, replace(stack, count=stack.count - count))
    else:
        destroy(zone, item)


def _merge(zone: Zone, item: Entity, among: list[Entity]) -> Entity:
    """Add an item to a matching stack and return that stack. If none matches, do nothing and return NOBODY."""
    count = zone.need(item, Stack).count
    if into := stack_with_room(zone, among, kind_of_item(zone, item), count):
        stack = zone.need(into, Stack)
        zone.set(into, replace(stack, count=stack.count + count))
        destroy(zone, item)
    return into


def merge_stacks(zone: Zone, items: list[Entity]) -> list[Entity]:
    """Merge those of some newly made items that stack, and return the stacks that are left."""
    stacks: list[Entity] = []
    for item in items:
        if not _merge(zone, item, stacks):
            stacks.append(item)
    return stacks


def stow(zone: Zone, item: Entity, holder: Entity) -> Entity:
    """Move a stack to a holder that it `fits`. Return the stack that it is now part of, or NOBODY if it became gold."""
    split_stack(zone, item)
    is_hero, held = zone.has(holder, PlayerHero), items_in(zone, holder)
    if is_hero and part_of(zone, item, Coins):
        change_gold(zone, holder, zone.need(item, Stack).count)
        destroy(zone, item)
        return NOBODY
    if not (into := _merge(zone, item, [other for other in held if not zone.has(other, Claim)])):
        into = item
        zone.set(item, Held(holder))
        if is_hero:
            taken = {zone.need(other, InventoryLetter).letter for other in held}
            zone.set(item, InventoryLetter(next(letter for letter in ascii_lowercase if letter not in taken)))
    zone.emit(Stowed(holder, into))
    return into


def attach_stack(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.section == "item":
        zone.set(entity, Stack())
