"""Equipment: wearing and wielding gear, what it then does, and a class's starting kit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, model_validator

from mud.content.model import Definition, Duration, Model, Name
from mud.core.component import Command, Count, Entity, Percent, Ref, command, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.ticks import ACTION
from mud.rules.abilities.caster import AttackPart, set_attack
from mud.rules.abilities.definition import AbilityId
from mud.rules.abilities.reactions import Reaction, Reactions
from mud.rules.belongings import contents_with
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Effect, affect
from mud.rules.heroes import PlayerHero
from mud.rules.items.identification import identify_mark, identify_silently
from mud.rules.items.marks import mark_of, roll_mark
from mud.rules.items.stacks import (
    MAX_PLUS,
    MAX_STACK,
    ItemId,
    Marked,
    Stack,
    Stacking,
    create_item,
    has_room,
    holder_of,
    set_new_stack,
    stow,
)
from mud.rules.kinds import Kind, KindPart, ValuePart, part_of
from mud.rules.perception.memory import Discovered
from mud.rules.perception.sight import look_of
from mud.rules.reports import ObservableEvent, report, tell
from mud.rules.roles import DEFAULTS
from mud.rules.sides import maker_of
from mud.rules.space import cell_of, touching
from mud.rules.stats import ModifierTable, set_modifiers
from mud.rules.turns import spend
from mud.rules.zone import Zone

GEAR_SOURCES = ("worn", "improved", "mud.marked", "mud.mark_improved")  # Of modifiers, as in "worn:ITEM".
FLOORS_PER_PLUS = 4  # Found gear may have up to +1 for every this many floors of depth.


@known_as("slot")
class Slot(Definition):
    """A place on the body where gear is worn, such as the head."""

    name: Name
    """The heading of such items in a pack."""
    holds: Annotated[int, Field(ge=1, le=4)] = 1
    """How many items fit there at once."""
    verb: Name = "put on"
    """As in "You VERB the mace"."""
    takes: Duration = ACTION
    """How long it takes to put one on."""
    marked: Percent = 0
    """How much of the gear that is found for it bears a [mark](#mark), per cent."""


class Gear(KindPart):
    """The part that lets an item be worn or wielded."""

    key = "equip"
    slot: Annotated[str, Ref("slot")]
    """The slot in which it is worn."""
    modifiers: ModifierTable = Field(default_factory=dict)
    """Changes to the wearer's stats."""
    improves: ModifierTable = Field(default_factory=dict)
    """What each improvement adds. With none, it can't be improved."""
    attack: AbilityId | None = None
    """Takes the place of the wearer's plain attack."""
    retorts: tuple[Effect, ...] = ()
    """Applied to a neighbour who lands a blow on the wearer."""
    reactions: Reactions = ()
    """What it does by itself in a fight."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        if self.improves and (most := min(MAX_PLUS, zone.place.depth // FLOORS_PER_PLUS)):
            set_new_stack(zone, entity, Stack(plus=zone.rng.between(0, most)))
        if zone.place.region and zone.has(entity, Stack) and not part_of(zone, entity, Stacking):
            chance = zone.catalog.get(Slot, self.slot).marked
            if chance and zone.rng.chance(chance):
                roll_mark(zone, entity, self.slot, zone.rng)


class KitItem(Model):
    """One entry of a kit: an item's id, or a table that also says how many."""

    item: ItemId
    """Which item."""
    count: Annotated[int, Field(ge=1, le=MAX_STACK)] = 1
    """How many."""

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_id(cls, value: Any) -> Any:
        return {"item": value} if isinstance(value, str) else value


class Kit(ValuePart):
    """The items that a class starts with. They are identified, and worn where there is a free slot."""

    key = "kit"
    rank = 10
    value: tuple[KitItem, ...]

    def attach(self, zone: Zone, entity: Entity) -> None:
        for entry in self.value:
            kind = zone.catalog.get(Kind, entry.item)
            nested = zone.has(entity, Stack) and kind.part(Kit)  # Bags that come full of one another would never end.
            if not nested and has_room(zone, entity, kind, entry.count):
                identify_silently(zone, entity, kind)
                item = stow(zone, create_item(zone, kind.id, entry.count), entity)
                gear = kind.part(Gear)
                if gear and item and not displaced_by(zone, entity, gear):
                    _wear(zone, entity, item)


@component(name="worn")
class Worn:
    """The mark of an item that is being worn or wielded."""

    turn: Count  # The order of putting on. When a slot is full, the item with the lowest comes off.


@command(name="equip")
class Equip(Command):
    """The command to wear or wield a carried item."""

    item: Entity


@command(name="unequip")
class Unequip(Command):
    """The command to take off a worn or wielded item."""

    item: Entity


@event(name="equipped")
class Equipped(ObservableEvent):
    """A hero put an item on, or put it away."""

    private = True
    words = "You $verb $thing."
    actor: Entity
    thing: Entity
    verb: str


def require_carried(zone: Zone, hero: Entity, item: Entity) -> None:
    """Refuse the command unless the item is in the hero's pack."""
    if holder_of(zone, item) != hero or not zone.has(item, Stack):
        raise Refusal("You are not carrying that.")


def clinging(zone: Zone, item: Entity) -> int:
    """Return how many cells of new ground must yet be seen before a worn item will come off, or 0."""
    marked = zone.get(item, Marked)
    return marked.clings if marked and zone.has(item, Worn) else 0


def require_loose(zone: Zone, hero: Entity, item: Entity) -> None:
    """Refuse the command unless the item is in the hero's pack, and does not cling."""
    require_carried(zone, hero, item)
    if cells := clinging(zone, item):
        name = look_of(zone, hero, item).name
        raise Refusal(f"Your {name} clings to you, for {cells} more cells of new ground or until you improve it.")


def worn_gear(zone: Zone, hero: Entity) -> list[tuple[Entity, Gear]]:
    """Return each item that the hero wears, with its `Gear` part, in the order in which they were put on."""
    items = contents_with(zone, hero, Worn)
    items.sort(key=lambda item: zone.need(item, Worn).turn)
    return [(item, gear) for item in items if (gear := part_of(zone, item, Gear))]


def displaced_by(zone: Zone, hero: Entity, gear: Gear) -> list[Entity]:
    """Return the worn items that would have to come off to make room for this gear."""
    same_slot = [item for item, other in worn_gear(zone, hero) if other.slot == gear.slot]
    return same_slot[: max(0, len(same_slot) + 1 - zone.catalog.get(Slot, gear.slot).holds)]


def _wear(zone: Zone, hero: Entity, item: Entity) -> None:
    turns = [zone.need(other, Worn).turn for other, _ in worn_gear(zone, hero)]
    zone.set(item, Worn(max(turns, default=-1) + 1))
    apply_equipment(zone, hero)


def apply_equipment(zone: Zone, hero: Entity) -> None:
    """Set a hero's stat modifiers and plain attack from the gear that it wears."""
    own = part_of(zone, hero, AttackPart)
    attack = own.value if own else DEFAULTS.attack
    for item, gear in worn_gear(zone, hero):
        plus = zone.need(item, Stack).plus
        set_modifiers(zone, hero, f"worn:{item}", gear.modifiers)
        set_modifiers(zone, hero, f"improved:{item}", gear.improves if plus else {}, 100 * plus)
        mark = mark_of(zone, item)
        set_modifiers(zone, hero, f"mud.marked:{item}", mark.modifiers if mark else {})
        set_modifiers(zone, hero, f"mud.mark_improved:{item}", mark.improves if mark and plus else {}, 100 * plus)
        attack = gear.attack or attack
    set_attack(zone, hero, attack)


def take_off(zone: Zone, item: Entity) -> None:
    """Take an item off, if it is worn. Call this before any item leaves a pack."""
    if zone.has(item, Worn):
        hero = holder_of(zone, item)
        zone.remove(item, Worn)
        for source in GEAR_SOURCES:
            set_modifiers(zone, hero, f"{source}:{item}", {})
        apply_equipment(zone, hero)


def equip(zone: Zone, hero: Entity, command: Equip) -> None:
    require_carried(zone, hero, item := command.item)
    if not (gear := part_of(zone, item, Gear)):
        raise Refusal("That can't be worn or wielded.")
    if zone.has(item, Worn):
        raise Refusal("That is already in use.")
    slot = zone.catalog.get(Slot, gear.slot)
    displaced = displaced_by(zone, hero, gear)
    for old in displaced:
        require_loose(zone, hero, old)
    for old in displaced:
        take_off(zone, old)
        report(zone, Equipped(hero, old, "put away"))
    spend(zone, hero, slot.takes)
    _wear(zone, hero, item)
    report(zone, Equipped(hero, item, slot.verb))
    identify_mark(zone, hero, item)
    if cells := clinging(zone, item):
        tell(zone, hero, f"It clings! It will come off after {cells} cells of new ground, or if you improve it.", "bad")


def unequip(zone: Zone, hero: Entity, command: Unequip) -> None:
    require_loose(zone, hero, command.item)
    if not zone.has(command.item, Worn):
        raise Refusal("That is not in use.")
    spend(zone, hero)
    take_off(zone, command.item)
    report(zone, Equipped(hero, command.item, "put away"))


def loosen(zone: Zone, hero: Entity, item: Entity, cells: int) -> None:
    """Take `cells` off the time for which an item clings, if it does."""
    if left := clinging(zone, item):
        zone.set(item, replace(zone.need(item, Marked), clings=max(0, left - cells)))
        if cells >= left:
            tell(zone, hero, f"Your {look_of(zone, hero, item).name} lets go of you.", "good")


def loosen_on_discovery(zone: Zone, found: Discovered) -> None:
    for item in contents_with(zone, found.hero, Marked):
        loosen(zone, found.hero, item, found.cells)


def worn_reactions(zone: Zone, hero: Entity) -> Iterator[tuple[Reaction, int]]:
    for item, gear in worn_gear(zone, hero):
        mark, plus = mark_of(zone, item), zone.need(item, Stack).plus
        yield from ((reaction, plus) for reaction in (*gear.reactions, *(mark.reactions if mark else ())))


def apply_retorts(zone: Zone, blow: Hurt) -> None:
    """Apply the `retorts` of a hurt hero's gear to the attacker, if the two are adjacent."""
    if blow.actor and blow.actor != blow.target and zone.has(blow.target, PlayerHero):
        here, there = cell_of(zone, blow.target), cell_of(zone, blow.actor)
        if here and there and touching(zone, here, there):
            for _, gear in worn_gear(zone, blow.target):
                affect(zone, gear.retorts, maker_of(zone, blow.target), blow.actor, lingering=True)
