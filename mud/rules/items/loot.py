"""Loot tables, the items that monsters drop, and chests.

Each monster and chest gets its own random seed when it is made. So its loot follows from the floor's seed, whatever the
order of play, and no item exists until it is dropped.
"""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Model, Span
from mud.core.component import NOBODY, Entity, Percent, Ref, Word, component
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.rng import Rng
from mud.rules.areas import Floor, floor_of
from mud.rules.belongings import Held
from mud.rules.combat.health import Died
from mud.rules.effects.base import Effect, Impact
from mud.rules.effects.motion import Summoned
from mud.rules.habitat import Boss, counts_as, found_at
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.items.equipment import Gear, Kit
from mud.rules.items.handling import has_looted, record_looted
from mud.rules.items.identification import item_name
from mud.rules.items.marks import marks_for, roll_mark
from mud.rules.items.piles import LITTER_LIFETIME, give_item, put_down
from mud.rules.items.stacks import Claim, Container, ItemId, Litter, Stacking, items_in, kind_of_item, merge_stacks
from mud.rules.kinds import Identity, Kind, KindPart, ValuePart, create_entity, kind_of, part_of
from mud.rules.movement.interact import Interacted
from mud.rules.perception.sight import Look, sees
from mud.rules.progression.credit import credited_heroes, is_rewarded
from mud.rules.progression.endings import Feats
from mud.rules.progression.experience import Level
from mud.rules.reports import MenuRequested, ObservableEvent, report, tell
from mud.rules.roles import DEFAULTS
from mud.rules.space import cell_of
from mud.rules.zone import Zone

LootId = Annotated[str, Ref("loot")]

OPENED_COLOUR = "#887860"


class LootEntry(Model):
    """One line of a loot table: a named item, or a random one of those that are `found` at the depth."""

    item: ItemId | None = None
    """Which item. With none, one is chosen at random."""
    tag: Word | None = None
    """Narrows the choice to items with this tag."""
    deeper: Annotated[int, Field(ge=0, le=20)] = 0
    """Chooses as if this many floors further down, as far as there is anything to choose."""
    chance: Percent = 100
    """How often the line is drawn at all, per cent."""
    times: Span = (1, 1)
    """How many items it then gives."""
    depths: Span = (0, 1000)
    """The floors on which the line counts."""
    marked: bool = False
    """It gives gear that bears a mark, and never a bad one."""

    def choices(self, catalog: Catalog, floor: Floor) -> list[tuple[Kind, int]]:
        """Return the kinds that this line can give, with their weights."""
        if self.item:
            return [(catalog.get(Kind, self.item), 1)]

        def wanted(kind: Kind) -> bool:
            if kind.section != "item" or not (self.tag is None or self.tag in kind.tags):
                return False
            gear = kind.part(Gear)
            return not self.marked or bool(gear and marks_for(catalog, gear.slot, floor.depth, good_only=True))

        depths = range(max(1, floor.depth) + self.deeper, -1, -1)
        return next((found for each in depths if (found := found_at(catalog, floor._replace(depth=each), wanted))), [])

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.tag and not any(self.tag in kind.tags for kind in catalog.section(Kind, "item")):
            yield ("tag",), f'no item has the tag "{self.tag}"'
        if self.times[1] > 20:
            yield ("times",), "a line may be drawn at most 20 times"


@known_as("loot_table")
class LootTable(Definition):
    """A list of draws that decides what a monster drops or a chest holds."""

    draws: tuple[LootEntry, ...] = ()
    """Its lines. Every roll of the table tries each of them."""


class Loot(ValuePart):
    """The loot table of what it drops when it dies or breaks or, for a container, of what is in it."""

    key = "loot"
    value: LootId


class ContainerPart(KindPart):
    """The part that lets a thing hold items. A fixture also needs `use`, which opens it."""

    key = "container"
    capacity: Annotated[int, Field(ge=1, le=26)]
    """In stacks."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        zone.set(entity, Container(self.capacity))


@component(name="spoils")
class LootSeed:
    """The seed from which a monster's or a chest's loot will be rolled."""

    dice: Annotated[int, Field(ge=0, lt=2**64)]


@event(name="spilled")
class LootDropped(ObservableEvent):
    """A dead monster dropped loot for a hero."""

    private = True
    words = "$thing drops $items."
    actor: Entity  # The hero who is told.
    thing: Entity
    items: str


def loot_table_of(kind: Kind) -> str | None:
    """Return the id of a kind's loot table, or None if it drops nothing."""
    if own := kind.part(Loot):
        return own.value
    if kind.part(Boss):
        return DEFAULTS.boss_loot
    return DEFAULTS.monster_loot if kind.part(Level) else None


def roll_loot(zone: Zone, table: str, rng: Rng, *, all_different: bool = False) -> list[Entity]:
    """Roll a loot table, and return the new items. The caller must stow them or put them down."""
    if zone.place.barren:
        return []
    depth = zone.place.depth
    items: list[Entity] = []
    # A new item rolls its count and its plus from `zone.rng`, so the loot's generator stands in for that.
    zone_rng, zone.rng = zone.rng, rng
    try:
        for draw in zone.catalog.get(LootTable, table).draws:
            if draw.depths[0] <= depth <= draw.depths[1] and rng.chance(draw.chance):
                choices = draw.choices(zone.catalog, floor_of(zone))
                for _ in range(rng.between(*draw.times)):
                    had = {kind_of_item(zone, item).id for item in items} if all_different else set()
                    if fresh := [choice for choice in choices if choice[0].id not in had]:
                        items.append(_create_loot(zone, rng.weighted(fresh), marked=draw.marked))
    finally:
        zone.rng = zone_rng
    return merge_stacks(zone, items)


def _create_loot(zone: Zone, kind: Kind, *, marked: bool) -> Entity:
    item = create_entity(zone, kind.id)
    if marked and (gear := kind.part(Gear)) and not kind.part(Stacking):
        roll_mark(zone, item, gear.slot, zone.rng, good_only=True)
    return item


def _roll_own_loot(zone: Zone, entity: Entity) -> list[Entity]:
    """Roll the loot of a monster or a chest from its own seed. Summoned monsters have none."""
    kind, seed = kind_of(zone, entity), zone.get(entity, LootSeed)
    table = loot_table_of(kind) if kind else None
    return roll_loot(zone, table, Rng(seed.dice)) if table and seed and not zone.has(entity, Summoned) else []


def attach_loot_seed(zone: Zone, entity: Entity, kind: Kind) -> None:
    if loot_table_of(kind):
        zone.set(entity, LootSeed(Rng.of(zone.rng.state, zone.entities.counter).bits()))


def _loot_owners(zone: Zone, dead: Entity, earners: list[Entity]) -> list[Entity]:
    """Return the heroes who each get one roll of a dead monster's loot.

    An ordinary monster pays one of the earners, and a boss pays them all. A boss of the common dungeon comes back for
    any newcomer, so it pays each hero only the first time.
    """
    if not part_of(zone, dead, Boss):
        paid = [hero for hero in earners if is_rewarded(zone, dead, hero)]
        return [paid[dead % len(paid)]] if paid else []
    if not zone.place.is_common:
        return earners
    boss = counts_as(zone.catalog.get(Kind, zone.need(dead, Identity).kind))
    return [hero for hero in earners if (feats := zone.get(hero, Feats)) and boss not in feats.bosses]


def _is_kit_item(zone: Zone, dead: Entity, item: Entity) -> bool:
    """Return whether an item is of the dead one's `kit`, and so would come again with the next of its kind."""
    kit = part_of(zone, dead, Kit)
    return kit is not None and any(entry.item == zone.need(item, Identity).kind for entry in kit.value)


def drop_loot(zone: Zone, death: Died) -> None:
    """Put a dead monster's loot on the ground, with whatever it stole, each item claimed for its owner."""
    dead, cell = death.actor, cell_of(zone, death.actor)
    if cell is None or zone.has(dead, PlayerHero):
        return
    earners = list(credited_heroes(zone, death)) or [NOBODY]
    owners, drops = _loot_owners(zone, dead, earners), []
    for item in items_in(zone, dead):
        if claim := zone.get(item, Claim):
            drops.append((item, claim.hero))
        elif owners or not _is_kit_item(zone, dead, item):
            drops.append((item, earners[0]))
    for owner in owners:
        drops += [(item, owner) for item in _roll_own_loot(zone, dead)]
    for hero in heroes(zone):
        if (own := [item for item, owner in drops if owner in (hero, NOBODY)]) and sees(zone, hero, dead):
            *most, last = (item_name(zone, hero, item) for item in own)
            report(zone, LootDropped(hero, dead, f"{', '.join(most)} and {last}" if most else last))
    for item, owner in drops:
        put_down(zone, item, cell, owner)


def open_chest(zone: Zone, used: Interacted) -> None:
    """Show a chest's contents, filling it first if this hero has not opened it. On a server each hero has its own."""
    hero, chest = used.actor, used.thing
    if not zone.has(chest, Container) or not zone.has(hero, PlayerHero):
        return
    if not has_looted(zone, hero, chest):
        for item in _roll_own_loot(zone, chest):
            zone.set(item, Held(chest))
            if zone.place.shared:
                zone.set(item, Claim(hero, None))
                zone.set(item, Litter(zone.now + LITTER_LIFETIME))
        record_looted(zone, hero, chest)
        if not zone.place.shared:
            zone.remove(chest, LootSeed)
    report(zone, MenuRequested(hero, "container", chest))


def chest_look(zone: Zone, viewer: Entity, entity: Entity, kind: Kind, look: Look) -> Look:
    """Show a chest as opened to a hero who has opened it."""
    if kind.part(ContainerPart) and has_looted(zone, viewer, entity):
        return look._replace(name=f"opened {look.name}", colour=OPENED_COLOUR)
    return look


class GiveLoot(Effect):
    """An effect that gives a hero one roll of a loot table."""

    key = "loot"
    table: LootId
    """Which table."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        if not zone.has(impact.target, PlayerHero):
            return
        for item in roll_loot(zone, self.table, zone.rng):
            tell(zone, impact.target, f"You receive {item_name(zone, impact.target, item)}.", "good")
            give_item(zone, item, impact.target)
