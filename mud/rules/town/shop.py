"""Buying and selling. Each hero has its own stock, and a shop keeps nothing, so no hero can spoil it for another."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault, Model
from mud.core.component import Command, Count, Entity, Percent, Word, command, component
from mud.core.errors import Refusal
from mud.rules.areas import deepest
from mud.rules.belongings import destroy
from mud.rules.campaign import format_money
from mud.rules.effects.base import Condition, Effect, Impact, all_hold
from mud.rules.items.equipment import Worn, require_carried
from mud.rules.items.handling import PACK_FULL, remove_from_pack, within_reach
from mud.rules.items.identification import identify, identify_silently, is_identified, item_name
from mud.rules.items.stacks import (
    MAX_STACK,
    ItemId,
    Price,
    Stack,
    Stacking,
    change_gold,
    create_item,
    gold,
    has_room,
    items_in,
    kind_of_item,
    stow,
)
from mud.rules.kinds import Identity, Kind, KindId, KindPart, part_of
from mud.rules.progression.endings import Feats
from mud.rules.reports import MenuRequested, report, tell
from mud.rules.town.conversation import why_not_afford
from mud.rules.zone import Zone

PERCENT_PER_PLUS = 50  # What each improvement adds to an item's price, per cent.
KILLS_PER_RENEWAL = 100  # On a server, of the shops' stock for a hero who can go no deeper.


class Ware(Model):
    """One kind of item that a shop sells."""

    item: ItemId
    """Which item. It must have a `price`."""
    when: tuple[Condition, ...] = ()
    """What must be true of the hero for it to be on the shelf."""
    stock: Annotated[int, Field(ge=0, le=10_000)] | None = None
    """How many each hero can buy here, before going below. With none given, there is no end to them."""
    more: Annotated[int, Field(ge=0, le=1000)] = 0
    """How many are added to the stock as the hero's deepest floor grows."""
    every: Annotated[int, Field(ge=1, le=1000)] = 1
    """How many floors deeper it must get for each such addition."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not catalog.get(Kind, self.item).part(Price):
            yield ("item",), f'"{self.item}" needs a `price` to be sold'
        if self.more and self.stock is None:
            yield ("more",), "`more` needs a `stock` to add to"


class Shop(KindPart):
    """The part that makes a person a shopkeeper, who buys and sells."""

    key = "shop"
    wares: tuple[Ware, ...] = ()
    """What it sells."""
    pays: Percent = 25
    """The share of an item's price that it gives for one."""
    pays_for_unknown: Count = 5
    """What it pays for any unidentified item. It is one sum, so that an offer gives nothing away."""


@component
class Purchase:
    """How many of one ware a hero has bought from one kind of shopkeeper."""

    keeper: KindId
    item: ItemId
    count: Count


@component(name="mud.purchases")
class Purchases:
    """What a hero has bought of the wares whose stock has an end."""

    all: tuple[Purchase, ...] = ()
    kills: Count = 0  # How many the hero had made at the first of them.

    def count(self, keeper: str, item: str) -> int:
        return sum(each.count for each in self.all if (each.keeper, each.item) == (keeper, item))


@command(name="buy")
class Buy(Command):
    """The command to buy items from a shopkeeper."""

    keeper: Entity
    kind: Word
    count: Annotated[int, Field(ge=1, le=MAX_STACK)] = 1


@command(name="sell")
class Sell(Command):
    """The command to sell carried items to a shopkeeper."""

    keeper: Entity
    item: Entity
    count: Count = 1  # 0 is the whole stack.


@command(name="visit")
class VisitShop(Command):
    """A command to see what a shop sells or, with `selling`, what it would pay."""

    keeper: Entity
    selling: bool = False


def _shop_of(zone: Zone, keeper: Entity) -> Shop:
    return part_of(zone, keeper, Shop) or Shop()


def is_open(zone: Zone, hero: Entity, keeper: Entity) -> bool:
    """Return whether the keeper has a shop, and is within the hero's reach."""
    return part_of(zone, keeper, Shop) is not None and within_reach(zone, hero, keeper)


def _shelf(zone: Zone, hero: Entity, keeper: Entity) -> list[Ware]:
    return [ware for ware in _shop_of(zone, keeper).wares if all_hold(zone, ware.when, hero, keeper)]


def wares(zone: Zone, hero: Entity, keeper: Entity) -> list[Kind]:
    """Return the kinds that the keeper offers this hero, whether or not any is left."""
    return [zone.catalog.get(Kind, ware.item) for ware in _shelf(zone, hero, keeper)]


def _stock_renews(zone: Zone, hero: Entity) -> bool:
    """Return whether the hero plays on, on a server, with no deeper floor left to add to its stock."""
    return zone.place.shared and zone.need(hero, Feats).deepest >= deepest(zone.catalog)


def _purchases(zone: Zone, hero: Entity) -> Purchases:
    """Return what the hero has bought since its stock was last renewed."""
    bought, kills = zone.get(hero, Purchases), zone.need(hero, Feats).kills
    if bought is None or (_stock_renews(zone, hero) and kills >= bought.kills + KILLS_PER_RENEWAL):
        return Purchases((), kills)
    return bought


def stock_left(zone: Zone, hero: Entity, keeper: Entity, kind: Kind) -> int | None:
    """Return how many more of a ware the hero can buy, or None if there is no end to them."""
    reached, total = zone.need(hero, Feats).deepest, 0
    for ware in _shelf(zone, hero, keeper):
        if ware.item == kind.id:
            if ware.stock is None:
                return None
            total += ware.stock + ware.more * (reached // ware.every)
    bought = _purchases(zone, hero).count(zone.need(keeper, Identity).kind, kind.id)
    return max(0, total - bought)


def _note_purchase(zone: Zone, hero: Entity, keeper: Entity, kind: Kind, count: int) -> None:
    old, seller = _purchases(zone, hero), zone.need(keeper, Identity).kind
    others = (each for each in old.all if (each.keeper, each.item) != (seller, kind.id))
    zone.set(hero, Purchases((*others, Purchase(seller, kind.id, old.count(seller, kind.id) + count)), old.kills))


def price(kind: Kind) -> int:
    part = kind.part(Price)
    return part.value if part else 0


def selling_price(zone: Zone, hero: Entity, keeper: Entity, item: Entity) -> int:
    """Return what the keeper would pay for one of a stack; 0 if the shop does not want it."""
    shop, kind = _shop_of(zone, keeper), kind_of_item(zone, item)
    if not is_identified(zone, hero, kind):
        return shop.pays_for_unknown
    return price(kind) * (100 + PERCENT_PER_PLUS * zone.need(item, Stack).plus) * shop.pays // 10_000


def why_not_buy(zone: Zone, hero: Entity, keeper: Entity, kind: Kind, count: int = 1) -> str | None:
    left = stock_left(zone, hero, keeper, kind)
    if left is not None and left < count:
        grows = any(ware.more for ware in _shelf(zone, hero, keeper) if ware.item == kind.id)
        shortage = f"The shop has only {left} left." if left else "That is sold out."
        if _stock_renews(zone, hero):
            to_go = _purchases(zone, hero).kills + KILLS_PER_RENEWAL - zone.need(hero, Feats).kills
            return f"{shortage} The shelves fill again after {to_go} more {'kill' if to_go == 1 else 'kills'}."
        grows = grows and zone.need(hero, Feats).deepest < deepest(zone.catalog)
        return shortage + (" More comes in as you go deeper." if grows else "")
    if count > 1 and not kind.part(Stacking):
        return "Those are sold one at a time."
    if reason := why_not_afford(zone, hero, price(kind) * count):
        return reason
    return None if has_room(zone, hero, kind, count) else PACK_FULL


def why_not_sell(zone: Zone, hero: Entity, keeper: Entity, item: Entity) -> str | None:
    if zone.has(item, Worn):
        return "It is in use. Put it away first."
    if items_in(zone, item):
        return "Empty it first."
    return None if selling_price(zone, hero, keeper, item) else "There is no call for that."


def _require_shop(zone: Zone, hero: Entity, keeper: Entity) -> None:
    if not is_open(zone, hero, keeper):
        raise Refusal("There is no shop within reach.")


def visit_shop(zone: Zone, hero: Entity, command: VisitShop) -> None:
    _require_shop(zone, hero, command.keeper)
    report(zone, MenuRequested(hero, "selling" if command.selling else "shop", command.keeper))


def buy(zone: Zone, hero: Entity, command: Buy) -> None:
    _require_shop(zone, hero, command.keeper)
    if not (kind := next((kind for kind in wares(zone, hero, command.keeper) if kind.id == command.kind), None)):
        raise Refusal("That is not for sale.")
    if reason := why_not_buy(zone, hero, command.keeper, kind, command.count):
        raise Refusal(reason)
    cost = price(kind) * command.count
    change_gold(zone, hero, -cost)
    if stock_left(zone, hero, command.keeper, kind) is not None:
        _note_purchase(zone, hero, command.keeper, kind, command.count)
    identify_silently(zone, hero, kind)
    item = create_item(zone, kind.id, command.count)
    money = format_money(zone.catalog, cost)
    tell(zone, hero, f"You buy {item_name(zone, hero, item)} for {money}, and have {gold(zone, hero)} left.")
    stow(zone, item, hero)


def sell(zone: Zone, hero: Entity, command: Sell) -> None:
    _require_shop(zone, hero, command.keeper)
    require_carried(zone, hero, command.item)
    if reason := why_not_sell(zone, hero, command.keeper, command.item):
        raise Refusal(reason)
    item = remove_from_pack(zone, command.item, command.count)
    paid = selling_price(zone, hero, command.keeper, item) * zone.need(item, Stack).count
    change_gold(zone, hero, paid)
    money = format_money(zone.catalog, paid)
    tell(zone, hero, f"You sell {item_name(zone, hero, item)} for {money}, and have {gold(zone, hero)}.")
    identify(zone, hero, kind_of_item(zone, item))
    destroy(zone, item)


class OpenShop(Effect):
    """An effect that shows the hero the shop of the person spoken to."""

    key = "shop"

    def apply(self, zone: Zone, impact: Impact) -> None:
        report(zone, MenuRequested(impact.target, "shop", impact.thing))
