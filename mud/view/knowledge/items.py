"""Items as a hero knows them: those that it carries, stands on, has seen lying about, or finds in a container."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mud.core.component import NOBODY, Entity
from mud.grid.geometry import Cell
from mud.rules.abilities.definition import Ability
from mud.rules.items import stacks
from mud.rules.items.equipment import Gear, Slot, Worn, clinging, displaced_by
from mud.rules.items.handling import AutoPickupOff, underfoot, visible_contents, why_not_take
from mud.rules.items.identification import Guise, GuisePart, ItemKnowledge, appearance, is_identified
from mud.rules.items.improving import invested_in, is_improvable, unspent_improvements
from mud.rules.items.loot import ContainerPart
from mud.rules.items.marks import Mark, apparent_mark
from mud.rules.items.stacks import InventoryLetter, Marked, Stack, items_in, kind_of_item
from mud.rules.items.tools import Charges, ToolPart, charges_of, why_not_work
from mud.rules.items.treasuries import why_no_choice
from mud.rules.items.using import Consumable, Missile, why_not_consume, why_not_throw
from mud.rules.kinds import Kind
from mud.rules.movement.interact import UsedOnce
from mud.rules.perception.sight import Look, look_of
from mud.rules.roles import DEFAULTS, TAGS
from mud.rules.sides import indefinite
from mud.rules.zone import Zone
from mud.view.knowledge.things import last_sighting, remembered_kind
from mud.view.seen import KnownThing
from mud.view.view import View

StatChanges = dict[tuple[str, bool], int]  # The key is a stat's id, and whether the amount is a percentage.
MAX_DESCRIBED_ITEMS = 256  # In one zone.


@dataclass(frozen=True, slots=True)
class KnownItem:
    """An item, or a stack of like items, with as much as the hero knows of it."""

    id: Entity
    look: Look
    kind: Kind | None  # None until the hero has identified it.
    group: str  # The heading that it is listed under, such as "weapons" or "potions".
    count: int
    plus: int  # How many times it has been improved.
    letter: str  # Empty unless it is in the pack.
    worn: bool
    gear: Gear | None
    verb: str  # Such as "drink". Empty if it can't be used up.
    throwable: bool
    improvable: bool
    is_bag: bool
    marked: bool
    mark: Mark | None  # None if it has no mark, or one that is not yet known.
    clings: int  # The cells of new ground that must yet be seen before it will come off.
    invested: int  # How many of its improvements heroes have put into it.
    tool: ToolPart | None
    charges: Charges | None  # Of a tool, unless it is only seen from afar.

    @property
    def name(self) -> str:
        """Its name with an article, such as "a dagger"."""
        return self.look.name if self.look.proper else indefinite(self.look.name)


@dataclass(frozen=True, slots=True)
class Inventory:
    """All that the hero carries."""

    items: tuple[KnownItem, ...]  # By group, with gear first. Within a group, what is worn leads.
    capacity: int
    gold: int
    improvements: int  # Earned, and not yet given to an item.


def inventory_of(view: View) -> Inventory:
    zone, hero = view._zone, view.hero
    latest, moment = zone.cache(_latest_inventory), (hero, zone.entities.version, zone.now)
    if moment not in latest:
        items = tuple(_sorted_items(view, items_in(zone, hero)))
        latest.clear()
        latest[moment] = Inventory(items, stacks.capacity(zone, hero), view.gold, unspent_improvements(zone, hero))
    return latest[moment]


def _latest_inventory(zone: Zone) -> dict[object, Inventory]:
    """Make a zone's cache of the last inventory that was asked for. The bot asks many times before it acts."""
    return {}


def items_underfoot(view: View) -> list[KnownItem]:
    """List the items that `Get()` would try to take."""
    return [_known_item(view, entity) for entity in underfoot(view._zone, view.hero)]


def items_on_map(view: View) -> list[tuple[KnownThing, KnownItem]]:
    """List the items on the hero's map that, for all it knows, it could take, nearest first."""
    zone, hero, found = view._zone, view.hero, []
    for thing in (thing for thing in view.things if thing.section == "item"):
        item = _remembered_item(view, thing)
        if thing.in_sight and why_not_take(zone, hero, thing.id):
            continue
        if stacks.has_room(zone, hero, remembered_kind(view, thing), item.count):
            found.append((thing, item))
    return found


def as_item(view: View, thing: KnownThing) -> KnownItem | None:
    """Return the item that a thing on the map is, or None if it is no item."""
    return _remembered_item(view, thing) if thing.section == "item" else None


def _remembered_item(view: View, thing: KnownThing) -> KnownItem:
    """Describe an item as it was last seen, so as not to show what has become of it since."""
    seen = last_sighting(view, thing)
    return replace(
        _describe(view, NOBODY, remembered_kind(view, thing)),
        id=thing.id,
        look=thing.look,
        count=max(1, seen.count),
        plus=seen.plus,
        marked=bool(seen.mark),
        mark=view.catalog.all(Mark).get(seen.mark),
    )


def lost_packs(view: View) -> list[KnownThing]:
    """List the packs of fallen heroes that are on the hero's map."""
    return [thing for thing in view.things if TAGS.lost_pack in remembered_kind(view, thing).tags]


def container_contents(view: View, container: Entity) -> list[KnownItem]:
    """List what the hero finds in a container."""
    return _sorted_items(view, visible_contents(view._zone, view.hero, container))


def treasures_on_show(view: View, treasury: Entity) -> list[KnownItem] | None:
    """List what the hero may choose from, or return None if it has chosen, or is not beside the treasury."""
    if why_no_choice(view._zone, view.hero, treasury):
        return None
    return [_known_item(view, entity) for entity in items_in(view._zone, treasury)]


def carried_tools(view: View) -> list[KnownItem]:
    """List the tools in the pack, in the order of their letters."""
    return _carried(view, lambda kind: ToolPart.key in kind.parts)


def identified_items(view: View, wanted: Callable[[Kind], object]) -> list[KnownItem]:
    """List the items of `inventory_of` that are known to be of a wanted kind, without describing the others."""
    return [item for item in _carried(view, wanted) if item.kind]


def _carried(view: View, wanted: Callable[[Kind], object]) -> list[KnownItem]:
    zone = view._zone
    return _sorted_items(view, [item for item in items_in(zone, view.hero) if wanted(kind_of_item(zone, item))])


def tool_ability(view: View, item: KnownItem) -> Ability:
    """Return what one charge of a tool does."""
    assert item.tool
    return view.catalog.get(Ability, item.tool.ability)


def why_not_workable(view: View, item: KnownItem, aim: Cell | None = None) -> str | None:
    return why_not_work(view._zone, view.hero, item.id, aim)


def has_room_for(view: View, item: KnownItem) -> bool:
    return stacks.fits(view._zone, view.hero, item.id)


def picks_up_automatically(view: View) -> bool:
    return not view._zone.has(view.hero, AutoPickupOff)


def group_of(view: View, kind: Kind) -> str:
    """Return the heading that a kind of item is listed under."""
    if gear := kind.part(Gear):
        return view.catalog.get(Slot, gear.slot).name
    if kind.part(ToolPart):
        return "tools"
    if guise := kind.part(GuisePart):
        return view.catalog.get(Guise, guise.value).noun + "s"
    return "missiles" if kind.part(Missile) and not kind.part(Consumable) else "sundries"


def identified_appearance(view: View, kind: Kind) -> tuple[str, str] | None:
    """Return the name and colour that a kind of potion or scroll has in this game, once the hero has identified it."""
    look = appearance(view._zone, view.hero, kind) if is_identified(view._zone, view.hero, kind) else None
    return (look.name, look.colour) if look else None


def why_not_takeable(view: View, item: KnownItem) -> str | None:
    return why_not_take(view._zone, view.hero, item.id)


def why_not_throwable(view: View, item: KnownItem) -> str | None:
    return why_not_throw(view._zone, view.hero, item.id)


def why_not_consumable(view: View, item: KnownItem) -> str | None:
    """Return why an item can't be used up now. An unidentified one gets None, since the reason would give it away."""
    return why_not_consume(view._zone, view.hero, item.id) if item.kind else None


def throwing_ability(view: View, item: KnownItem) -> Ability:
    """Return an ability to aim a throw with. It has the item's splash, if the hero knows of that."""
    throw = view.catalog.get(Ability, DEFAULTS.throw)
    missile = item.kind.part(Missile) if item.kind else None
    shape = throw.shape.model_copy(update={"radius": missile.radius if missile else 0})
    return throw.model_copy(update={"shape": shape, "hits": "foes"})


def gear_bonuses(gear: Gear, plus: int, mark: Mark | None = None) -> StatChanges:
    """Add up what a piece of gear and its mark give, once it has been improved `plus` times."""
    total: StatChanges = {}
    tables = [(gear.modifiers, 1), (gear.improves, plus)]
    if mark:
        tables += [(mark.modifiers, 1), (mark.improves, plus)]
    for modifiers, times in tables:
        for stat, change in modifiers.items():
            key = (stat, isinstance(change, str))  # A percentage is written as text, such as "10%".
            total[key] = total.get(key, 0) + times * int(str(change).rstrip("%"))
    return total


def displaced_items(view: View, gear: Gear) -> list[KnownItem]:
    """List what the hero would take off, to put this gear on."""
    return [_known_item(view, entity) for entity in displaced_by(view._zone, view.hero, gear)]


def changes_if_worn(view: View, gear: Gear, plus: int, mark: Mark | None = None) -> StatChanges:
    """Return how the hero's stats would change if it put this gear on, in place of what it wears."""
    total = gear_bonuses(gear, plus, mark)
    for old in displaced_items(view, gear):
        for key, amount in gear_bonuses(old.gear or gear, old.plus, old.mark).items():
            total[key] = total.get(key, 0) - amount
    return total


def _sorted_items(view: View, entities: list[Entity]) -> list[KnownItem]:
    items = [_known_item(view, entity) for entity in entities]
    return sorted(items, key=lambda item: (not item.gear, not item.tool, item.group, not item.worn, item.letter))


def _known_item(view: View, entity: Entity) -> KnownItem:
    """Describe an item. That depends only on the item and on what the hero knows and has used, so it is kept."""
    zone, hero = view._zone, view.hero
    sources = zone.entities.snapshot(entity), zone.get(hero, ItemKnowledge), zone.get(hero, UsedOnce)
    described = zone.cache(_described_items)
    if (kept := described.get((hero, entity))) is None or kept[0] != sources:
        if len(described) >= MAX_DESCRIBED_ITEMS:
            described.clear()
        kept = described[hero, entity] = sources, _describe(view, entity, kind_of_item(zone, entity))
    return kept[1]


def _described_items(zone: Zone) -> dict[tuple[Entity, Entity], tuple[object, KnownItem]]:
    """Make a zone's cache of items as each hero knows them, with what each description was made from."""
    return {}


def _describe(view: View, entity: Entity, kind: Kind) -> KnownItem:
    zone = view._zone
    stack, letter = zone.get(entity, Stack) or Stack(), zone.get(entity, InventoryLetter)
    use, tool, mark = kind.part(Consumable), kind.part(ToolPart), apparent_mark(zone.get(entity, Marked))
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
        is_bag=kind.part(ContainerPart) is not None,
        marked=bool(mark),
        mark=view.catalog.all(Mark).get(mark),
        clings=clinging(zone, entity),
        invested=invested_in(zone, entity),
        tool=tool,
        charges=charges_of(zone, entity, tool) if tool and entity else None,
    )
