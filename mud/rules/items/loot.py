"""Loot tables, what monsters leave, and chests.

Each monster and chest is dealt its own dice when it is made, so what it yields follows from the floor's seed, whatever
happens first, and costs nothing until then.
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
from mud.rules.belongings import Held
from mud.rules.combat.health import Died
from mud.rules.effects.base import Effect, Impact
from mud.rules.effects.motion import Summoned
from mud.rules.habitat import Boss, found_at
from mud.rules.heroes import MAIN_DUNGEON, PlayerHero, heroes
from mud.rules.items.handling import has_looted, record_looted
from mud.rules.items.identification import item_name
from mud.rules.items.stacks import (
    LITTER_LIFETIME,
    Claim,
    Container,
    ItemId,
    Litter,
    give_item,
    items_in,
    merge_stacks,
    put_down,
)
from mud.rules.kinds import Identity, Kind, KindPart, ValuePart, create_entity, kind_of, part_of
from mud.rules.movement.interact import Interacted
from mud.rules.perception.sight import Look, sees
from mud.rules.progression.credit import credited_heroes
from mud.rules.progression.endings import Feats
from mud.rules.progression.experience import Level
from mud.rules.reports import MenuRequested, ObservableEvent, report, tell
from mud.rules.space import cell_of
from mud.rules.zone import Zone

LootId = Annotated[str, Ref("loot")]
MONSTER, BOSS = "monster", "boss"  # The tables of monsters that have a level and name none.

OPENED_COLOUR = "#887860"


class LootEntry(Model):
    """One line of a table: a named item, or one of those that are `found` at the depth."""

    item: ItemId | None = None
    """With none, it chooses."""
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

    def choices(self, catalog: Catalog, depth: int) -> list[tuple[Kind, int]]:
        if self.item:
            return [(catalog.get(Kind, self.item), 1)]

        def wanted(kind: Kind) -> bool:
            return kind.section == "item" and (self.tag is None or self.tag in kind.tags)

        depths = range(max(1, depth) + self.deeper, 0, -1)
        return next((found for each in depths if (found := found_at(catalog, each, wanted))), [])

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.tag and not any(self.tag in kind.tags for kind in catalog.section(Kind, "item")):
            yield ("tag",), f'no item has the tag "{self.tag}"'
        if self.times[1] > 20:
            yield ("times",), "a line may be drawn at most 20 times"


@known_as("loot_table")
class LootTable(Definition):
    draws: tuple[LootEntry, ...] = ()
    """Each is tried at every roll."""


class Loot(ValuePart):
    """The table of what it leaves when it dies or breaks or, for a container, of what is in it."""

    key = "loot"
    value: LootId


class ContainerPart(KindPart):
    """It holds items. A fixture also needs `use`, which opens it."""

    key = "container"
    capacity: Annotated[int, Field(ge=1, le=26)]
    """In stacks."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        zone.set(entity, Container(self.capacity))


@component(name="spoils")
class LootSeed:
    dice: Annotated[int, Field(ge=0, lt=2**64)]


@event(name="spilled")
class LootDropped(ObservableEvent):
    private = True
    words = "$thing drops $items."
    actor: Entity  # The hero who is told.
    thing: Entity
    items: str


def _table(kind: Kind) -> str | None:
    if own := kind.part(Loot):
        return own.value
    return BOSS if kind.part(Boss) else MONSTER if kind.part(Level) else None


def roll_loot(zone: Zone, table: str, rng: Rng) -> list[Entity]:
    """New items, which are nowhere yet."""
    if zone.place.barren:
        return []
    depth, items = zone.place.depth, []
    # An item's parts roll its count and its quality, and they too must use these dice.
    play, zone.rng = zone.rng, rng
    try:
        for draw in zone.catalog.get(LootTable, table).draws:
            if draw.depths[0] <= depth <= draw.depths[1] and rng.chance(draw.chance):
                choices = draw.choices(zone.catalog, depth)
                items += [
                    create_entity(zone, rng.weighted(choices).id) for _ in range(rng.between(*draw.times)) if choices
                ]
    finally:
        zone.rng = play
    return merge_stacks(zone, items)


def _spoils(zone: Zone, entity: Entity) -> list[Entity]:
    kind, spoils = kind_of(zone, entity), zone.get(entity, LootSeed)
    table = _table(kind) if kind else None
    return roll_loot(zone, table, Rng(spoils.dice)) if table and spoils and not zone.has(entity, Summoned) else []


def attach_loot_seed(zone: Zone, entity: Entity, kind: Kind) -> None:
    if _table(kind):
        zone.set(entity, LootSeed(Rng.of(zone.rng.state, zone.entities.counter).bits()))


def _owed(zone: Zone, dead: Entity, earners: list[Entity]) -> list[Entity]:
    """A boss of the common dungeon comes back at once for any newcomer, so it pays each hero only the first time."""
    if not part_of(zone, dead, Boss):
        return [earners[dead % len(earners)]]
    boss, returns = zone.need(dead, Identity).kind, zone.place.shared and zone.place.dungeon == MAIN_DUNGEON
    return [hero for hero in earners if not returns or ((feats := zone.get(hero, Feats)) and boss not in feats.bosses)]


def drop_loot(zone: Zone, death: Died) -> None:
    """What it stole goes back to whoever lost it. A boss leaves its prize for each hero who shares the credit."""
    dead, cell = death.actor, cell_of(zone, death.actor)
    if cell is None or zone.has(dead, PlayerHero):
        return
    earners = list(credited_heroes(zone, death)) or [NOBODY]
    falls = [(item, claim.hero if (claim := zone.get(item, Claim)) else earners[0]) for item in items_in(zone, dead)]
    for owner in _owed(zone, dead, earners):
        falls += [(item, owner) for item in _spoils(zone, dead)]
    for item, owner in falls:
        put_down(zone, item, cell, owner)
    for hero in heroes(zone) if falls else ():
        if (own := [item for item, owner in falls if owner in (hero, NOBODY)]) and sees(zone, hero, dead):
            *most, last = (item_name(zone, hero, item) for item in own)
            report(zone, LootDropped(hero, dead, f"{', '.join(most)} and {last}" if most else last))


def open_chest(zone: Zone, used: Interacted) -> None:
    """A chest is filled as it is first opened: on a server, afresh for each hero."""
    hero, chest = used.actor, used.thing
    if not zone.has(chest, Container) or not zone.has(hero, PlayerHero):
        return
    if not has_looted(zone, hero, chest):
        for item in _spoils(zone, chest):
            zone.set(item, Held(chest))
            if zone.place.shared:
                zone.set(item, Claim(hero, None))
                zone.set(item, Litter(zone.now + LITTER_LIFETIME))
        record_looted(zone, hero, chest)
        if not zone.place.shared:
            zone.remove(chest, LootSeed)
    report(zone, MenuRequested(hero, "container", chest))


def chest_look(zone: Zone, viewer: Entity, entity: Entity, kind: Kind, look: Look) -> Look:
    """A chest shows whether this hero has been in it."""
    if kind.section == "fixture" and kind.part(ContainerPart) and has_looted(zone, viewer, entity):
        return look._replace(name=f"opened {look.name}", colour=OPENED_COLOUR)
    return look


class GiveLoot(Effect):
    """Gives a hero a roll of a loot table."""

    key = "loot"
    table: LootId
    """Which table."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        for item in roll_loot(zone, self.table, zone.rng) if zone.has(impact.target, PlayerHero) else ():
            tell(zone, impact.target, f"You receive {item_name(zone, impact.target, item)}.", "good")
            give_item(zone, item, impact.target)
