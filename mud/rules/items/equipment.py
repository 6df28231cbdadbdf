"""Wearing and wielding, a class's kit, and improving what is worn."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, model_validator

from mud.content.catalog import Catalog
from mud.content.model import Definition, Duration, Model, Name
from mud.core.component import Command, Count, Entity, Ref, command, component
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.ticks import ACTION
from mud.rules.abilities.caster import AttackPart, set_attack
from mud.rules.abilities.definition import ANY_ATTACK, AbilityId
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Effect, Impact, affect
from mud.rules.heroes import PlayerHero
from mud.rules.items.identification import identify_silently, item_name
from mud.rules.items.stacks import MAX_PLUS, MAX_STACK, ItemId, Stack, create_item, has_room, holder_of, items_in, stow
from mud.rules.kinds import Kind, KindPart, ValuePart, part_of
from mud.rules.reports import MenuRequested, ObservableEvent, report, tell
from mud.rules.sides import maker_of
from mud.rules.space import cell_of, touching
from mud.rules.stats import ModifierTable, set_modifiers
from mud.rules.turns import FreeCommand, spend
from mud.rules.zone import Zone

FLOORS_PER_PLUS = 4  # What is found may have been improved once for each so many floors down.


@known_as("slot")
class Slot(Definition):
    """A place on the body."""

    name: Name
    """The heading of such items in a pack."""
    holds: Annotated[int, Field(ge=1, le=4)] = 1
    """How many items fit there at once."""
    verb: Name = "put on"
    """As in "You VERB the mace"."""
    takes: Duration = ACTION
    """How long it takes to put one on."""


class Gear(KindPart):
    """It can be worn or wielded."""

    key = "equip"
    slot: Annotated[str, Ref("slot")]
    """Where it goes."""
    modifiers: ModifierTable = Field(default_factory=dict)
    """Changes to the wearer's stats."""
    improves: ModifierTable = Field(default_factory=dict)
    """What each improvement adds. With none, it can't be improved."""
    attack: AbilityId | None = None
    """Takes the place of the wearer's plain attack."""
    retorts: tuple[Effect, ...] = ()
    """Applied to a neighbour who lands a blow on the wearer."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        if self.improves and (most := min(MAX_PLUS, zone.place.depth // FLOORS_PER_PLUS)):
            zone.set(entity, Stack(plus=zone.rng.between(0, most)))


class KitItem(Model):
    """An item's id, or a table that also says how many."""

    item: ItemId
    """Which item."""
    count: Annotated[int, Field(ge=1, le=MAX_STACK)] = 1
    """How many."""

    @model_validator(mode="before")
    @classmethod
    def _bare(cls, value: Any) -> Any:
        return {"item": value} if isinstance(value, str) else value


class Kit(ValuePart):
    """What a class starts with. The hero knows all of it, and wears what it can."""

    key = "kit"
    rank = 10
    value: tuple[KitItem, ...]

    def attach(self, zone: Zone, entity: Entity) -> None:
        for lot in self.value:
            kind = zone.catalog.get(Kind, lot.item)
            if has_room(zone, entity, kind, lot.count):
                identify_silently(zone, entity, kind)
                item, gear = stow(zone, create_item(zone, kind.id, lot.count), entity), kind.part(Gear)
                if gear and not displaced_by(zone, entity, gear):
                    _wear(zone, entity, item)


@component(name="worn")
class Worn:
    turn: Count  # Among those in its slot: the lowest is the first to make way.


@component(name="improvements")
class Improvements:
    """Earned, and not yet given to an item."""

    count: Count


@command(name="equip")
class Equip(Command):
    item: Entity


@command(name="unequip")
class Unequip(Command):
    item: Entity


@command(name="improve")
class Improve(FreeCommand):
    item: Entity


@event(name="equipped")
class Equipped(ObservableEvent):
    private = True
    words = "You $verb $thing."
    actor: Entity
    thing: Entity
    verb: str


def require_carried(zone: Zone, hero: Entity, item: Entity) -> None:
    if holder_of(zone, item) != hero or not zone.has(item, Stack):
        raise Refusal("You are not carrying that.")


def worn_gear(zone: Zone, hero: Entity) -> list[tuple[Entity, Gear]]:
    items = [item for item in items_in(zone, hero) if zone.has(item, Worn)]
    items.sort(key=lambda item: zone.need(item, Worn).turn)
    return [(item, gear) for item in items if (gear := part_of(zone, item, Gear))]


def displaced_by(zone: Zone, hero: Entity, gear: Gear) -> list[Entity]:
    """What would have to come off for this to go on."""
    rivals = [item for item, other in worn_gear(zone, hero) if other.slot == gear.slot]
    return rivals[: max(0, len(rivals) + 1 - zone.catalog.get(Slot, gear.slot).holds)]


def _wear(zone: Zone, hero: Entity, item: Entity) -> None:
    zone.set(item, Worn(max((zone.need(other, Worn).turn + 1 for other, _ in worn_gear(zone, hero)), default=0)))
    apply_equipment(zone, hero)


def apply_equipment(zone: Zone, hero: Entity) -> None:
    """Brings a hero's stats and attack into line with what it wears."""
    own = part_of(zone, hero, AttackPart)
    attack = own.value if own else ANY_ATTACK
    for item, gear in worn_gear(zone, hero):
        plus = zone.need(item, Stack).plus
        set_modifiers(zone, hero, f"worn:{item}", gear.modifiers)
        set_modifiers(zone, hero, f"improved:{item}", gear.improves if plus else {}, 100 * plus)
        attack = gear.attack or attack
    set_attack(zone, hero, attack)


def take_off(zone: Zone, item: Entity) -> None:
    """Call it before an item leaves a pack. It does nothing to one that is not worn."""
    if zone.has(item, Worn):
        hero = holder_of(zone, item)
        zone.remove(item, Worn)
        for source in ("worn", "improved"):
            set_modifiers(zone, hero, f"{source}:{item}", {})
        apply_equipment(zone, hero)


def equip(zone: Zone, hero: Entity, command: Equip) -> None:
    require_carried(zone, hero, item := command.item)
    if not (gear := part_of(zone, item, Gear)):
        raise Refusal("That can't be worn or wielded.")
    if zone.has(item, Worn):
        raise Refusal("That is already in use.")
    slot = zone.catalog.get(Slot, gear.slot)
    for old in displaced_by(zone, hero, gear):
        take_off(zone, old)
        report(zone, Equipped(hero, old, "put away"))
    spend(zone, hero, slot.takes)
    _wear(zone, hero, item)
    report(zone, Equipped(hero, item, slot.verb))


def unequip(zone: Zone, hero: Entity, command: Unequip) -> None:
    require_carried(zone, hero, command.item)
    if not zone.has(command.item, Worn):
        raise Refusal("That is not in use.")
    spend(zone, hero)
    take_off(zone, command.item)
    report(zone, Equipped(hero, command.item, "put away"))


def unspent_improvements(zone: Zone, hero: Entity) -> int:
    return (zone.get(hero, Improvements) or Improvements(0)).count


def is_improvable(zone: Zone, item: Entity) -> bool:
    gear = part_of(zone, item, Gear)
    return gear is not None and bool(gear.improves) and zone.need(item, Stack).plus < MAX_PLUS


def improve(zone: Zone, hero: Entity, command: Improve) -> None:
    require_carried(zone, hero, item := command.item)
    if not (owed := unspent_improvements(zone, hero)):
        raise Refusal("You have nothing to improve it with.")
    if not is_improvable(zone, item):
        raise Refusal("That is as good as it will get.")
    stack = zone.need(item, Stack)
    zone.set(hero, Improvements(owed - 1))
    zone.set(item, replace(stack, plus=stack.plus + 1))
    apply_equipment(zone, hero)
    tell(zone, hero, f"It takes a shine. You now have {item_name(zone, hero, item)}.", "good")


class GrantImprovement(Effect):
    """Lets a hero improve one item of its choice, now or later."""

    key = "improve"

    def apply(self, zone: Zone, impact: Impact) -> None:
        if zone.has(hero := impact.target, PlayerHero):
            zone.set(hero, Improvements(unspent_improvements(zone, hero) + 1))
            report(zone, MenuRequested(hero, "improve"))

    def describe(self, catalog: Catalog) -> str:
        return "improves one weapon, armour or ring for good"


def apply_retorts(zone: Zone, blow: Hurt) -> None:
    if blow.actor and blow.actor != blow.target and zone.has(blow.target, PlayerHero):
        here, there = cell_of(zone, blow.target), cell_of(zone, blow.actor)
        for _, gear in worn_gear(zone, blow.target) if here and there and touching(zone, here, there) else ():
            affect(zone, gear.retorts, maker_of(zone, blow.target), blow.actor, lingering=True)
