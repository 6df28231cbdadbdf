"""Items on the ground: where one lands, how like ones pile up, and how many a floor takes.

No limit here destroys anything. What a hero chooses to put down is refused at a limit, and what must land (loot, a
gift, a dart in flight) joins a pile or finds another cell.
"""

from dataclasses import replace
from math import prod
from typing import NamedTuple

from mud.core.component import NOBODY, Entity
from mud.core.ticks import TICKS_PER_SECOND
from mud.grid.geometry import Cell, squared_distance
from mud.rules.areas import GENERATED_SIZE
from mud.rules.belongings import destroy
from mud.rules.heroes import PlayerHero
from mud.rules.items.stacks import (
    PERSONAL,
    Claim,
    Discarded,
    Litter,
    Stack,
    fits,
    items_at,
    kind_of_item,
    split_stack,
    stack_with_room,
    stow,
)
from mud.rules.kinds import Kind
from mud.rules.perception.memory import MAX_PILE
from mud.rules.perception.sight import Hidden
from mud.rules.reports import tell
from mud.rules.space import Moved, Position, cell_of, cells_outward, place
from mud.rules.zone import Zone

MAX_ON_FLOOR = 200  # Stacks, for each 64 by 32 cells. With this many lying on a floor, no hero may drop another.
MAX_DROPPED_BY_ONE = 50  # Stacks on one floor of a server, so that one player can't use up the floor's share.
CLAIM_DURATION = 30 * TICKS_PER_SECOND
LITTER_LIFETIME = 30 * 60 * TICKS_PER_SECOND


class _Marks(NamedTuple):
    """The components that a stack gets as it is put down."""

    claim: Claim | None
    discarded: Discarded | None
    litter: Litter | None


def _marks(zone: Zone, owner: Entity, *, dropped: bool = False, for_good: bool = False) -> _Marks:
    discarded = Discarded(owner) if dropped else None
    if not zone.place.shared:
        return _Marks(None, discarded, None)
    claim = Claim(owner, None if for_good else zone.now + CLAIM_DURATION) if zone.has(owner, PlayerHero) else None
    return _Marks(claim, discarded, Litter(zone.now + LITTER_LIFETIME))


def _can_join(zone: Zone, pile: Entity, marks: _Marks) -> bool:
    """Return whether joining a pile would leave both it and the new stack with the same takers as before."""
    if zone.has(pile, Hidden) or zone.entities.has_tag(pile, PERSONAL):
        return False
    if zone.get(pile, Discarded) != marks.discarded or zone.has(pile, Litter) != (marks.litter is not None):
        return False
    old, new = zone.get(pile, Claim), marks.claim
    if old is None:  # A short claim may be renewed, but what is free for all must not become one hero's for good.
        return new is None or new.until is not None
    return new is not None and old.hero == new.hero and (old.until is None) == (new.until is None)


def _pile_among(zone: Zone, items: list[Entity], kind: Kind, count: int, marks: _Marks) -> Entity:
    """Return the first of these stacks that `count` more of a kind can join, or NOBODY."""
    return stack_with_room(zone, (item for item in items if _can_join(zone, item, marks)), kind, count)


def _landing(zone: Zone, origin: Cell, kind: Kind, count: int, marks: _Marks) -> tuple[Cell, Entity]:
    """Return the nearest safe cell that has room, and the pile to join there or NOBODY."""
    for cell in cells_outward(zone, origin):
        tile = zone.ground.tile(cell)
        if tile.is_safe and not tile.opens_to:
            here = items_at(zone, cell)
            pile = _pile_among(zone, here, kind, count, marks)
            if pile or len(here) < MAX_PILE:
                return cell, pile
    return origin, NOBODY


def floor_capacity(zone: Zone) -> int:
    """Return how many stacks a floor takes. A large one is made with more, so it takes more."""
    return max(MAX_ON_FLOOR, MAX_ON_FLOOR * zone.ground.cells.size // prod(GENERATED_SIZE))


def is_floor_full(zone: Zone) -> bool:
    return len(zone.entities.query(Stack, Position)) >= floor_capacity(zone)


def why_not_drop(zone: Zone, hero: Entity, kind: Kind, count: int) -> str | None:
    """Return why the floor has no room for what the hero would drop, or None. Adding to a pile takes no room."""
    _, pile = _landing(zone, zone.need(hero, Position).cell, kind, count, _marks(zone, hero, dropped=True))
    if pile:
        return None
    if is_floor_full(zone):
        return f"There is no room: {floor_capacity(zone)} stacks lie on this floor already. Sell it, or stash it."
    own = [mark for mark in zone.table(Discarded).values() if mark.by == hero]
    if zone.place.shared and len(own) >= MAX_DROPPED_BY_ONE:
        return f"You have left {MAX_DROPPED_BY_ONE} stacks lying on this floor already. Sell it, or stash it."
    return None


def put_down(zone: Zone, item: Entity, cell: Cell, owner: Entity = NOBODY, *, dropped: bool = False) -> Entity:
    """Lay a stack on the nearest safe ground, and return the stack that it is now part of.

    On a server it is claimed for `owner` for a short while. If `dropped`, the owner won't pick it up by walking on it.
    """
    return _lay(zone, item, cell, _marks(zone, owner, dropped=dropped))


def give_item(zone: Zone, item: Entity, hero: Entity) -> Entity:
    """Put a stack in a hero's pack or, if that is full, at the hero's feet, where no other hero may take it."""
    if fits(zone, hero, item):
        return stow(zone, item, hero)
    tell(zone, hero, "Your pack is full, so it lies at your feet.", "warning")
    return _lay(zone, item, zone.need(hero, Position).cell, _marks(zone, hero, for_good=True))


def _lay(zone: Zone, item: Entity, origin: Cell, marks: _Marks) -> Entity:
    split_stack(zone, item)
    kind, count = kind_of_item(zone, item), zone.need(item, Stack).count
    cell, pile = _landing(zone, origin, kind, count, marks)
    if not pile and is_floor_full(zone):
        lying = zone.entities.query(Stack, Position)
        lying.sort(key=lambda other: squared_distance(origin, zone.need(other, Position).cell))
        pile = _pile_among(zone, lying, kind, count, marks)
    if pile:
        stack = zone.need(pile, Stack)
        zone.set(pile, replace(stack, count=stack.count + count))
        destroy(zone, item)
        if cell_of(zone, pile) == cell:
            zone.emit(Moved(pile, None, cell))  # It lands there, and so springs any trap.
    else:
        pile = item
        place(zone, item, cell)
    for mark in marks:
        if mark is not None:
            zone.set(pile, mark)
    return pile
