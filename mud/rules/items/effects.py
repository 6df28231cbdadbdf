"""The effects and conditions that deal in items and gold, and the effects of scrolls."""

from typing import Annotated

import numpy as np
from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Amount, Count, Entity
from mud.core.events import event
from mud.grid.geometry import STEPS
from mud.rules.campaign import format_money
from mud.rules.effects.base import Condition, Effect, Impact, Result
from mud.rules.effects.motion import displace
from mud.rules.habitat import Boss
from mud.rules.heroes import PlayerHero
from mud.rules.items.equipment import Worn, take_off
from mud.rules.items.handling import remove_from_pack
from mud.rules.items.identification import (
    identify,
    identify_mark,
    identify_silently,
    is_identified,
    item_name,
    plural_name,
)
from mud.rules.items.marks import UNKNOWN_MARK, apparent_mark
from mud.rules.items.piles import give_item
from mud.rules.items.stacks import (
    MAX_PLUS,
    MAX_STACK,
    Claim,
    Container,
    ItemId,
    Marked,
    Price,
    Stack,
    Stacking,
    change_gold,
    create_item,
    gold,
    items_in,
    kind_of_item,
    stow,
    use_up,
)
from mud.rules.kinds import Kind, part_of
from mud.rules.perception.memory import remember_things, reveal
from mud.rules.reports import ObservableEvent, Tone, report, tell
from mud.rules.sides import indefinite, spared
from mud.rules.space import Position, cells_outward, danger, is_free
from mud.rules.turns import Ready, is_calm
from mud.rules.zone import Zone

_StackSize = Annotated[int, Field(ge=1, le=MAX_STACK)]


@event(name="stole")
class Stole(ObservableEvent):
    """A thief took an item from a hero's pack."""

    words = "$actor [snatch|snatches] $thing from $target!"
    actor: Entity
    target: Entity
    thing: Entity

    def tone(self, hero: Entity) -> Tone:
        return "bad" if hero == self.target else "plain"


def all_carried(zone: Zone, holder: Entity) -> list[Entity]:
    """Return the items in the holder's pack, then the items in the bags in that pack."""
    pack = items_in(zone, holder)
    return pack + [inner for item in pack for inner in items_in(zone, item)]


def _stacks_of_kind(zone: Zone, holder: Entity, kind: str) -> list[Entity]:
    return [item for item in all_carried(zone, holder) if kind_of_item(zone, item).id == kind]


def count_carried(zone: Zone, holder: Entity, kind: str) -> int:
    return sum(zone.need(item, Stack).count for item in _stacks_of_kind(zone, holder, kind))


def take_away(zone: Zone, holder: Entity, kind: str, count: int = 1) -> None:
    """Destroy `count` carried items of a kind, or as many as there are."""
    for item in _stacks_of_kind(zone, holder, kind):
        if taken := min(count, zone.need(item, Stack).count):
            take_off(zone, item)
            use_up(zone, item, taken)
            count -= taken


def steal(zone: Zone, thief: Entity, victim: Entity) -> Entity:
    """Move one random unworn item from the victim to the thief, and return it, or NOBODY.

    The item stays claimed for the victim, who gets it back when the thief dies. Bags, and items with no price (such as
    keys), are never taken.
    """
    loose = [item for item in items_in(zone, victim) if not zone.has(item, Worn) and not zone.has(item, Container)]
    loose = [item for item in loose if part_of(zone, item, Price)]
    if not loose or zone.has(thief, PlayerHero) or not zone.has(thief, Position):
        return NOBODY
    item = remove_from_pack(zone, zone.rng.choice(loose), 1)
    report(zone, Stole(thief, victim, item))
    item = stow(zone, item, thief)
    zone.set(item, Claim(victim, None))
    return item


class Steal(Effect):
    """An effect that steals one unworn item, which the thief drops on dying.

    If there is nothing to steal, later effects are skipped.
    """

    key = "steal"

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        return None if steal(zone, impact.maker.entity, impact.target) else Result.FOILED

    def describe(self, catalog: Catalog) -> str:
        return "steals"


class GiveItem(Effect):
    """An effect that gives a hero an item, already identified."""

    key = "give"
    item: ItemId
    """Which item."""
    count: _StackSize = 1
    """How many."""
    plus: Annotated[int, Field(ge=0, le=MAX_PLUS)] = 0
    """How often it has been improved."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        if zone.has(hero := impact.target, PlayerHero):
            kind = zone.catalog.get(Kind, self.item)
            identify_silently(zone, hero, kind)
            stack_sizes = [self.count] if kind.part(Stacking) else [1] * self.count
            for count in stack_sizes:
                item = create_item(zone, kind.id, count, self.plus)
                tell(zone, hero, f"You receive {item_name(zone, hero, item)}.", "good")
                give_item(zone, item, hero)

    def describe(self, catalog: Catalog) -> str:
        kind = catalog.get(Kind, self.item)
        plus = f"+{self.plus} " if self.plus else ""
        return f"{self.count} {plus}{plural_name(kind)}" if self.count > 1 else indefinite(plus + kind.name)


class TakeItem(Effect):
    """An effect that takes an item away, as a lock takes its key."""

    key = "take"
    item: ItemId
    """Which item."""
    count: _StackSize = 1
    """How many, or as many as there are."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        take_away(zone, impact.target, self.item, self.count)


class ChangeGold(Effect):
    """An effect that gives a hero gold, or takes it if the amount is negative.

    If the hero has too little to pay, later effects are skipped.
    """

    key = "gold"
    amount: Amount
    """In gold."""

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        hero, gain = impact.target, self.amount > 0
        if not zone.has(hero, PlayerHero) or gold(zone, hero) < -self.amount:
            return Result.FOILED
        change_gold(zone, hero, self.amount)
        money = format_money(zone.catalog, abs(self.amount))
        tell(zone, hero, f"You {'receive' if gain else 'pay'} {money}.", "good" if gain else "plain")
        return None

    def describe(self, catalog: Catalog) -> str:
        return ("" if self.amount > 0 else "costs ") + format_money(catalog, abs(self.amount))


class Identify(Effect):
    """An effect that identifies everything that a hero carries."""

    key = "identify"

    def apply(self, zone: Zone, impact: Impact) -> None:
        for item in all_carried(zone, impact.target):
            identify(zone, impact.target, kind_of_item(zone, item))
            identify_mark(zone, impact.target, item)

    def describe(self, catalog: Catalog) -> str:
        return "names all that you carry"


class MapFloor(Effect):
    """An effect that shows a hero the whole floor, and the items that lie on it."""

    key = "map"

    def apply(self, zone: Zone, impact: Impact) -> None:
        if not zone.has(hero := impact.target, PlayerHero):
            return
        ground = zone.ground
        # Walls show only where they touch open ground. The padding keeps `roll` from wrapping round the edges.
        walkable = np.pad(np.array([tile.walkable for tile in ground.tiles])[ground.cells], 1)
        beside = [np.roll(walkable, step, (1, 0)) for step in STEPS]
        reveal(zone, hero, np.any([walkable, *beside], axis=0)[1:-1, 1:-1])
        remember_things(zone, hero, zone.entities.query(Stack, Position))

    def describe(self, catalog: Catalog) -> str:
        return "maps the floor and what lies on it"


class Whisk(Effect):
    """An effect that teleports a creature to a far, safe cell to which it could have walked. Bosses are immune."""

    key = "whisk"

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        target = impact.target
        if not zone.has(target, Ready) or part_of(zone, target, Boss) or spared(zone, impact.maker, target):
            return Result.NO_EFFECT
        cells = [cell for cell in cells_outward(zone, impact.cell) if is_free(zone, cell)]
        farther_half = cells[len(cells) // 2 :]
        if safe := [cell for cell in farther_half if not danger(zone, NOBODY, cell)]:
            displace(zone, target, zone.rng.choice(safe), impact.maker.entity)
            return None
        return Result.NO_EFFECT

    def describe(self, catalog: Catalog) -> str:
        return "whisks away to somewhere else on the floor"


class Carries(Condition):
    """A condition: the subject has this item in its pack, or in a bag there."""

    key = "carries"
    item: ItemId
    """Which item."""
    count: _StackSize = 1
    """At least this many."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return count_carried(zone, subject, self.item) >= self.count


class CarriesUnidentified(Condition):
    """A condition: the subject carries something that it has not identified."""

    key = "puzzled"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return any(
            not is_identified(zone, subject, kind_of_item(zone, item))
            or apparent_mark(zone.get(item, Marked)) == UNKNOWN_MARK
            for item in all_carried(zone, subject)
        )


class HasGold(Condition):
    """A condition: the subject has at least this much gold."""

    key = "gold"
    amount: Count
    """In gold."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return gold(zone, subject) >= self.amount


class IsCalm(Condition):
    """A condition: the subject sees no enemy and is not hunted."""

    key = "calm"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return is_calm(zone, subject)
