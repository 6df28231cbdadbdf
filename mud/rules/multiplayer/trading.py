"""Gifts and trades between heroes. An exchange is one command, so it happens whole or not at all."""

from typing import Annotated

from pydantic import Field

from mud.core.component import Count, Entity, command, component
from mud.core.errors import Refusal
from mud.core.registry import Registry
from mud.rules.campaign import format_money
from mud.rules.heroes import PlayerHero
from mud.rules.items.equipment import clinging
from mud.rules.items.handling import remove_from_pack
from mud.rules.items.identification import item_name
from mud.rules.items.piles import give_item
from mud.rules.items.stacks import PACK_SIZE, Stack, capacity, change_gold, fits, gold, holder_of, items_in
from mud.rules.kinds import Identity
from mud.rules.perception.sight import sees
from mud.rules.reports import tell
from mud.rules.turns import FreeCommand, in_play
from mud.rules.zone import Zone


@component
class OfferedStack:
    """So many items from one stack, as part of some `Goods`."""

    item: Entity
    count: Annotated[int, Field(ge=1, le=1000)]


@component
class Goods:
    """The items and gold that one hero hands over."""

    lots: Annotated[tuple[OfferedStack, ...], Field(max_length=PACK_SIZE)] = ()
    gold: Count = 0


@command(name="exchange")
class ExchangeGoods(FreeCommand):
    """The command to give goods, or to trade them. If it takes any, the host sends it only once both players agree."""

    partner: Entity
    give: Goods
    take: Goods


def check_goods(zone: Zone, hero: Entity, goods: Goods) -> None:
    """Raise `Refusal` unless the hero has all these goods, and may part with them."""
    name = zone.need(hero, Identity).name
    if gold(zone, hero) < goods.gold:
        raise Refusal(f"{name} does not have {format_money(zone.catalog, goods.gold)}.")
    if len({lot.item for lot in goods.lots}) < len(goods.lots):
        raise Refusal("The same thing is offered twice.")
    for lot in goods.lots:
        stack = zone.get(lot.item, Stack)
        if stack is None or holder_of(zone, lot.item) != hero or stack.count < lot.count:
            raise Refusal(f"{name} no longer has all that was offered.")
        if clinging(zone, lot.item):
            raise Refusal(f"One of those clings to {name}, and will not come off yet.")
        if items_in(zone, lot.item):
            raise Refusal("A bag must be emptied before it changes hands.")


def _check_room(zone: Zone, hero: Entity, going: Goods, coming: Goods) -> None:
    freed = sum(lot.count == zone.need(lot.item, Stack).count for lot in going.lots)
    room = capacity(zone, hero) - len(items_in(zone, hero)) + freed
    if room < len(coming.lots) and not (len(coming.lots) == 1 and fits(zone, hero, coming.lots[0].item)):
        raise Refusal(f"{zone.need(hero, Identity).name} has no room for that.")


def _both_ways(hero: Entity, deal: ExchangeGoods) -> list[tuple[Entity, Entity, Goods, Goods]]:
    """Return (giver, taker, what goes, what comes) for each of the two heroes."""
    return [(hero, deal.partner, deal.give, deal.take), (deal.partner, hero, deal.take, deal.give)]


def check_exchange(zone: Zone, hero: Entity, deal: ExchangeGoods) -> None:
    """Raise `Refusal` unless the whole exchange can be made."""
    partner = deal.partner
    if (
        partner == hero
        or not zone.has(partner, PlayerHero)
        or not sees(zone, hero, partner)
        or not in_play(zone, partner)
    ):
        raise Refusal("You must be in sight of one another.")
    ways = _both_ways(hero, deal)
    for giver, _, going, _ in ways:
        check_goods(zone, giver, going)
    for giver, _, going, coming in ways:
        _check_room(zone, giver, going, coming)


def _exchange(zone: Zone, hero: Entity, deal: ExchangeGoods) -> None:
    check_exchange(zone, hero, deal)
    ways = _both_ways(hero, deal)
    lifted = [[remove_from_pack(zone, lot.item, lot.count) for lot in going.lots] for _, _, going, _ in ways]
    for (giver, taker, going, _), items in zip(ways, lifted, strict=True):
        if items or going.gold:
            coins = [format_money(zone.catalog, going.gold)] if going.gold else []
            given, taken = (
                ", ".join([*(item_name(zone, who, item) for item in items), *coins]) for who in (giver, taker)
            )
            tell(zone, giver, f"You give {zone.need(taker, Identity).name} {given}.")
            tell(zone, taker, f"{zone.need(giver, Identity).name} gives you {taken}.", "good")
        change_gold(zone, giver, -going.gold)
        change_gold(zone, taker, going.gold)
        for item in items:
            give_item(zone, item, taker)


def register(registry: Registry) -> None:
    registry.command(ExchangeGoods, _exchange)
