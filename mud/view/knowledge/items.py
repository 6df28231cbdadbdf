"""Items as a hero knows them: what it carries and what it has seen, and what each would do."""

from dataclasses import dataclass, replace

from mud.core.component import NOBODY, Entity
from mud.rules.abilities.caster import attack_of
from mud.rules.abilities.definition import ANY_ATTACK, Ability
from mud.rules.effects.base import describe_effects
from mud.rules.items import stacks
from mud.rules.items.equipment import Gear, Slot, Worn, displaced_by, is_improvable, unspent_improvements
from mud.rules.items.handling import underfoot, why_not_take
from mud.rules.items.identification import Guise, GuisePart, is_identified
from mud.rules.items.stacks import Container, InventoryLetter, Stack, items_in, kind_of_item
from mud.rules.items.using import THROW, Consumable, Missile, thrown_effects, why_not_consume
from mud.rules.kinds import Kind, part_of
from mud.rules.perception.memory import Sightings
from mud.rules.perception.sight import Look, look_of
from mud.rules.sides import indefinite
from mud.rules.space import cell_of
from mud.rules.stats import Stat, describe_modifiers
from mud.view.messages import Message, capital
from mud.view.seen import KnownThing
from mud.view.view import View

StatChanges = dict[tuple[str, bool], int]  # By stat, and whether it is a percentage.


@dataclass(frozen=True, slots=True)
class KnownItem:
    id: Entity
    look: Look
    kind: Kind | None  # None until the hero knows what it is.
    group: str  # Such as "weapons" or "potions".
    count: int
    plus: int
    letter: str  # Empty unless it is in the pack.
    worn: bool
    gear: Gear | None
    verb: str  # Such as "drink"; empty if it can't be used up.
    throwable: bool
    improvable: bool
    is_bag: bool

    @property
    def name(self) -> str:
        return self.look.name if self.look.proper else indefinite(self.look.name)


@dataclass(frozen=True, slots=True)
class Inventory:
    items: tuple[KnownItem, ...]  # What is worn, then by group and letter.
    capacity: int
    gold: int
    improvements: int  # Waiting to be given to an item.


def group_of(view: View, kind: Kind) -> str:
    if gear := kind.part(Gear):
        return view.zone.catalog.get(Slot, gear.slot).name
    if unknown := kind.part(GuisePart):
        return view.zone.catalog.get(Guise, unknown.value).noun + "s"
    return "missiles" if kind.part(Missile) else "sundries"


def item_of(view: View, entity: Entity) -> KnownItem:
    return _item(view, entity, kind_of_item(view.zone, entity))


def _item(view: View, entity: Entity, kind: Kind) -> KnownItem:
    zone = view.zone
    stack, letter = zone.get(entity, Stack) or Stack(), zone.get(entity, InventoryLetter)
    use = kind.part(Consumable)
    return KnownItem(
        id=entity,
        look=look_of(zone, view.hero, entity, kind.id),
        kind=kind if is_identified(zone, view.hero, kind) else None,
        group=group_of(view, kind),
        count=stack.count,
        plus=stack.plus,
        letter=letter.letter if letter else "",
        worn=zone.has(entity, Worn),
        gear=kind.part(Gear),
        verb=use.verb if use else "",
        throwable=kind.part(Missile) is not None,
        improvable=is_improvable(zone, entity),
        is_bag=zone.has(entity, Container),
    )


def sorted_items(view: View, entities: list[Entity]) -> list[KnownItem]:
    items = [item_of(view, entity) for entity in entities]
    return sorted(items, key=lambda item: (not item.worn, not item.gear, item.group, item.letter))


def inventory_of(view: View) -> Inventory:
    zone, hero = view.zone, view.hero
    items = tuple(sorted_items(view, items_in(zone, hero)))
    return Inventory(items, stacks.capacity(zone, hero), stacks.gold(zone, hero), unspent_improvements(zone, hero))


def items_underfoot(view: View) -> list[KnownItem]:
    """What `Get()` would try to take."""
    return [item_of(view, entity) for entity in underfoot(view.zone, view.hero)]


def items_on_map(view: View) -> list[tuple[KnownThing, KnownItem]]:
    """The items on the hero's map that, for all it knows, it could take, nearest first."""
    zone, hero, found = view.zone, view.hero, []
    kinds = {each.entity: each.kind for each in zone.need(hero, Sightings).things}
    for thing in (thing for thing in view.things if thing.section == "item"):
        if cell_of(zone, thing.id) == thing.cell:
            found += [] if why_not_take(zone, hero, thing.id) else [(thing, item_of(view, thing.id))]
        elif stacks.has_room(zone, hero, kind := zone.catalog.get(Kind, kinds[thing.id])):
            # Someone has taken it, out of sight.
            found.append((thing, replace(_item(view, NOBODY, kind), id=thing.id, look=thing.look)))
    return found


def why_not_consumable(view: View, item: KnownItem) -> str | None:
    """Why it can't be used up now. Nothing is said of an unknown item, since the reason would give it away."""
    return why_not_consume(view.zone, view.hero, item.id) if item.kind else None


def throwing_ability(view: View, item: KnownItem) -> Ability:
    """For aiming: how it would fly and, if the hero knows, how far it would splash."""
    throw = view.zone.catalog.get(Ability, THROW)
    missile = item.kind.part(Missile) if item.kind else None
    shape = throw.shape.model_copy(update={"radius": missile.radius if missile else 0})
    return throw.model_copy(update={"shape": shape, "hits": "foes"})


def gear_bonuses(gear: Gear, plus: int) -> StatChanges:
    total: StatChanges = {}
    for table, times in ((gear.modifiers, 1), (gear.improves, plus)):
        for stat, change in table.items():
            key = (stat, isinstance(change, str))
            total[key] = total.get(key, 0) + times * int(str(change).rstrip("%"))
    return total


def changes_if_worn(view: View, gear: Gear, plus: int) -> StatChanges:
    """What would change if it were put on."""
    total = gear_bonuses(gear, plus)
    for old in displaced_by(view.zone, view.hero, gear):
        for key, amount in gear_bonuses(part_of(view.zone, old, Gear) or gear, view.zone.need(old, Stack).plus).items():
            total[key] = total.get(key, 0) - amount
    return total


def format_changes(view: View, changes: StatChanges) -> str:
    stats = view.zone.catalog.all(Stat)
    return ", ".join(f"{n:+}{'%' * percent} {stats[stat].name}" for (stat, percent), n in changes.items() if n)


def _gear_facts(view: View, gear: Gear, plus: int, worn: bool) -> list[Message]:
    zone, catalog = view.zone, view.zone.catalog
    facts = [format_changes(view, gear_bonuses(gear, plus))]
    if gear.attack:
        attack = catalog.get(Ability, gear.attack)
        ordinary = catalog.get(Ability, ANY_ATTACK).recovery
        pace = f"; takes {100 * attack.recovery // ordinary}% of a turn" if attack.recovery != ordinary else ""
        facts.append(f"{describe_effects(catalog, attack.effects)}; {attack.shape.describe()}{pace}")
    if gear.retorts:
        facts.append(f"to a neighbour who hits you: {describe_effects(catalog, gear.retorts)}")
    if gear.improves:
        facts.append(f"each improvement: {describe_modifiers(catalog.all(Stat), gear.improves)}")
    lines = [Message(capital(fact) + ".") for fact in facts if fact]
    if not worn and (old := displaced_by(zone, view.hero, gear)):
        changes = format_changes(view, changes_if_worn(view, gear, plus)) or "the same numbers"
        other = ", and another way of striking" * (gear.attack not in (None, attack_of(zone, view.hero).id))
        lines.append(Message(f"Against your {look_of(zone, view.hero, old[0]).name}: {changes}{other}.", "warning"))
    return lines


def kind_facts(view: View, kind: Kind, plus: int = 0, *, worn: bool = False) -> list[Message]:
    """All that a known kind does, a line each."""
    catalog, use, missile = view.zone.catalog, kind.part(Consumable), kind.part(Missile)
    lines = [Message(kind.description, "faint")] if kind.description else []
    if gear := kind.part(Gear):
        lines += _gear_facts(view, gear, plus, worn)
    if use and (does := describe_effects(catalog, use.effects)):
        around = f", to foes within {use.radius}" if use.radius else ""
        lines.append(Message(f"{capital(use.verb)} it{around}: {does}."))
    if missile and (does := describe_effects(catalog, thrown_effects(missile, use))):
        lines.append(Message(f"Throw it{f', to all within {missile.radius}' if missile.radius else ''}: {does}."))
    return lines


def item_facts(view: View, item: KnownItem) -> tuple[Message, ...]:
    if item.kind is None:
        return (Message(item.look.description, "faint"),)
    return tuple(kind_facts(view, item.kind, item.plus, worn=item.worn))
