"""The commands that move items: picking up, dropping, and putting in or taking out of containers."""

from typing import Annotated

from pydantic import Field

from mud.core.component import NOBODY, Command, Count, Entity, command, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.rules.heroes import PlayerHero
from mud.rules.items.equipment import Gear, require_loose, take_off
from mud.rules.items.identification import item_name
from mud.rules.items.piles import put_down, why_not_drop
from mud.rules.items.stacks import (
    PERSONAL,
    Claim,
    Container,
    Discarded,
    InventoryLetter,
    Stack,
    copy_item,
    fits,
    has_room,
    holder_of,
    items_at,
    items_in,
    kind_of_item,
    split_stack,
    stow,
)
from mud.rules.kinds import Kind, part_of
from mud.rules.movement.interact import MAX_USED
from mud.rules.perception.memory import forget_thing, recheck_things, remembers
from mud.rules.perception.sight import concealed, look_of
from mud.rules.reports import ObservableEvent, report, tell
from mud.rules.roles import TAGS
from mud.rules.space import Moved, Position, cell_of, near, touching
from mud.rules.turns import FreeCommand, in_play, spend
from mud.rules.zone import Zone

PACK_FULL = "Your pack is full."
OUT_OF_REACH = "That is out of reach."


@component(name="stash")
class Stash:
    """The mark of a hero's stash: a container that is saved with the hero, but opens only beside a stash fixture."""


@component(name="had")
class LootHistory:
    """The chests that a hero has opened and the personal items that it has taken.

    The record is kept on the hero, so that a shared floor does not grow with its visitors.
    """

    things: Annotated[tuple[Entity, ...], Field(max_length=MAX_USED)] = ()


@component(name="choosy")
class AutoPickupOff:
    """The mark of a hero who does not pick items up by walking over them."""


@command(name="get")
class Get(Command):
    """A command to pick up one item, everything underfoot, or everything in a container."""

    item: Entity = NOBODY  # On the ground, or in a container within reach. NOBODY means everything underfoot.
    source: Entity = NOBODY  # A container to empty instead.


@command(name="drop")
class Drop(Command):
    """The command to put a carried item on the ground."""

    item: Entity
    count: Count = 0  # 0 is the whole stack.


@command(name="put")
class Put(Command):
    """A command to move a carried item into a container."""

    item: Entity
    container: Entity
    count: Count = 0


@command(name="auto_pickup")
class SetAutoPickup(FreeCommand):
    """The command to choose whether a hero picks items up by walking over them."""

    on: bool


@event(name="took")
class Took(ObservableEvent):
    """A hero picked an item up."""

    private = True
    words = "You take $name."
    actor: Entity
    name: str


@event(name="dropped")
class Dropped(ObservableEvent):
    """A creature dropped an item."""

    words = "$actor [drop|drops] $thing."
    actor: Entity
    thing: Entity


def within_reach(zone: Zone, hero: Entity, thing: Entity) -> bool:
    """Return whether a thing lies in the hero's cell or in an adjacent one."""
    cell = cell_of(zone, thing)
    return cell is not None and touching(zone, zone.need(hero, Position).cell, cell)


def can_open(zone: Zone, hero: Entity, container: Entity) -> bool:
    """Return whether the hero can reach into a container: a carried bag, an adjacent opened chest, or its stash."""
    if not zone.has(container, Container):
        return False
    if zone.has(container, Stash):
        around = near(zone, zone.need(hero, Position).cell, 1)
        return holder_of(zone, container) == hero and any(zone.entities.has_tag(each, TAGS.stash) for each in around)
    if zone.has(container, Stack):
        return holder_of(zone, container) == hero
    return within_reach(zone, hero, container) and has_looted(zone, hero, container)


def has_looted(zone: Zone, hero: Entity, thing: Entity) -> bool:
    """Return whether the hero has opened this chest, or taken its copy of this personal item."""
    return thing in (zone.get(hero, LootHistory) or LootHistory()).things


def record_looted(zone: Zone, hero: Entity, thing: Entity) -> None:
    history = zone.get(hero, LootHistory) or LootHistory()
    zone.set(hero, LootHistory((*history.things, thing)[-MAX_USED:]))
    recheck_things(zone, hero)


def claimed_by_another(zone: Zone, hero: Entity, item: Entity) -> bool:
    claim = zone.get(item, Claim)
    return claim is not None and claim.hero != hero


def is_only_for_others(zone: Zone, hero: Entity, thing: Entity) -> bool:
    """Return whether to leave a thing off this hero's map.

    That is so if it is permanently claimed by another hero, or is a personal item that this hero has already taken.
    """
    if claim := zone.get(thing, Claim):
        return claim.until is None and claim.hero != hero
    return zone.entities.has_tag(thing, PERSONAL) and has_looted(zone, hero, thing)


def why_not_take(zone: Zone, hero: Entity, item: Entity) -> str | None:
    """Return why the hero can't take the item, or None. Distance is not checked."""
    if not zone.has(item, Stack) or concealed(zone, hero, item):
        return "That is not here."
    if claimed_by_another(zone, hero, item):
        return "That is someone else's, for now."
    if has_looted(zone, hero, item):
        return "You have had yours. That one is for whoever comes next."
    return None if fits(zone, hero, item) else PACK_FULL


def would_pick_up(zone: Zone, hero: Entity, item: Entity) -> bool:
    """Return whether stepping on the item picks it up. Gear never is: taking it is the player's decision."""
    if zone.has(hero, AutoPickupOff) or why_not_take(zone, hero, item) or zone.get(item, Discarded) == Discarded(hero):
        return False
    return not part_of(zone, item, Gear)


def would_pick_up_kind(zone: Zone, hero: Entity, kind: Kind) -> bool:
    """Return whether stepping on an unclaimed item of this kind would pick it up."""
    return not zone.has(hero, AutoPickupOff) and not kind.part(Gear) and has_room(zone, hero, kind)


def underfoot(zone: Zone, hero: Entity) -> list[Entity]:
    """Return the items in the hero's cell that the hero can see."""
    here = items_at(zone, zone.need(hero, Position).cell)
    return [item for item in here if not concealed(zone, hero, item) and not is_only_for_others(zone, hero, item)]


def visible_contents(zone: Zone, hero: Entity, container: Entity) -> list[Entity]:
    """Return the items in a container, except those that other heroes have claimed."""
    return [item for item in items_in(zone, container) if not claimed_by_another(zone, hero, item)]


def take_into_pack(zone: Zone, hero: Entity, item: Entity) -> None:
    """Move an item to the hero's pack. On a server a personal item stays put, and the hero gets a copy."""
    if zone.place.shared and zone.entities.has_tag(item, PERSONAL):
        record_looted(zone, hero, item)
        forget_thing(zone, hero, item)
        item = copy_item(zone, item)
    zone.entities.untag(item, PERSONAL)
    name = item_name(zone, hero, item)
    letter = zone.get(stow(zone, item, hero), InventoryLetter)
    report(zone, Took(hero, f"{name} ({letter.letter})" if letter else name))


def _why_not_at_hand(zone: Zone, hero: Entity, item: Entity) -> str:
    """Return why the hero can't lay hands on an item, without telling what became of one that it has lost track of."""
    holder = holder_of(zone, item)
    in_chest_or_stash = zone.has(holder, Container) and not zone.has(holder, Stack)
    return OUT_OF_REACH if in_chest_or_stash or remembers(zone, hero, item) else "That is no longer there."


def get(zone: Zone, hero: Entity, command: Get) -> None:
    if command.source:
        if not can_open(zone, hero, command.source):
            raise Refusal(OUT_OF_REACH)
        items = visible_contents(zone, hero, command.source)
    else:
        items = [command.item] if command.item else underfoot(zone, hero)
    if not items:
        raise Refusal("There is nothing here to pick up.")
    if not within_reach(zone, hero, items[0]) and not can_open(zone, hero, holder_of(zone, items[0])):
        raise Refusal(_why_not_at_hand(zone, hero, items[0]))
    if all(reasons := [why_not_take(zone, hero, item) for item in items]):
        raise Refusal(reasons[0])
    spend(zone, hero)
    for item in items:
        if reason := why_not_take(zone, hero, item):
            tell(zone, hero, f"You leave {item_name(zone, hero, item)}. {reason}", "faint")
        else:
            take_into_pack(zone, hero, item)


def remove_from_pack(zone: Zone, item: Entity, count: int = 0) -> Entity:
    """Take `count` of a stack (0 for all) out of a pack, worn or not. The caller must stow it or put it down."""
    take_off(zone, item)
    return split_stack(zone, item, count)


def drop(zone: Zone, hero: Entity, command: Drop) -> None:
    require_loose(zone, hero, command.item)
    held = zone.need(command.item, Stack).count
    if reason := why_not_drop(zone, hero, kind_of_item(zone, command.item), min(command.count or held, held)):
        raise Refusal(reason)
    spend(zone, hero)
    item = remove_from_pack(zone, command.item, command.count)
    report(zone, Dropped(hero, item))
    put_down(zone, item, zone.need(hero, Position).cell, hero, dropped=True)


def put(zone: Zone, hero: Entity, command: Put) -> None:
    item, container = command.item, command.container
    require_loose(zone, hero, item)
    if not can_open(zone, hero, container):
        raise Refusal(OUT_OF_REACH)
    if zone.has(item, Container) and zone.has(container, Stack):
        raise Refusal("One bag will not go in another.")
    where = "your stash" if zone.has(container, Stash) else f"the {look_of(zone, hero, container).name}"
    held = zone.need(item, Stack).count
    if not has_room(zone, container, kind_of_item(zone, item), min(command.count or held, held)):
        raise Refusal(f"There is no more room in {where}.")
    spend(zone, hero)
    item = remove_from_pack(zone, item, command.count)
    tell(zone, hero, f"You put {item_name(zone, hero, item)} in {where}.")
    stow(zone, item, container)


def set_auto_pickup(zone: Zone, hero: Entity, command: SetAutoPickup) -> None:
    if command.on:
        zone.remove(hero, AutoPickupOff)
    else:
        zone.set(hero, AutoPickupOff())
    tell(zone, hero, "You will pick up all but gear as you go." if command.on else "You will pick nothing up unasked.")


def pick_up_on_step(zone: Zone, moved: Moved) -> None:
    """Pick up what a hero has stepped on, and tell the hero what is left there."""
    hero = moved.entity
    if not zone.has(hero, PlayerHero) or not in_play(zone, hero):
        return
    for item in underfoot(zone, hero):
        if would_pick_up(zone, hero, item):
            take_into_pack(zone, hero, item)
    if left := underfoot(zone, hero):
        full = f" {PACK_FULL}" if any(why_not_take(zone, hero, item) == PACK_FULL for item in left) else ""
        more = f" and {len(left) - 3} more" if len(left) > 3 else ""
        tell(zone, hero, f"Here: {', '.join(item_name(zone, hero, item) for item in left[:3])}{more}.{full}")
