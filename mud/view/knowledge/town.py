"""What a hero knows of the town: its people, the conversation that it is in, the shop's prices, and its quests."""

from collections.abc import Callable
from dataclasses import dataclass

from mud.core.component import Entity
from mud.rules.campaign import campaign
from mud.rules.habitat import TownPart
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.itinerary import entered_areas
from mud.rules.perception.sight import look_of
from mud.rules.roles import TAGS
from mud.rules.town import shop
from mud.rules.town.conversation import Conversation, current_conversation, why_not_afford
from mud.rules.town.dialogue import DialoguePart
from mud.rules.town.quests import Quest, journal, most_pressing_quest, quest_stage
from mud.view.knowledge.items import KnownItem, inventory_of
from mud.view.knowledge.things import remembered_kind
from mud.view.seen import KnownThing
from mud.view.view import View


@dataclass(frozen=True, slots=True)
class ShopWare:
    """A kind of item that a shop sells."""

    kind: Kind
    price: int
    refusal: str | None  # Why the hero can't buy one now.
    left: int | None  # How many more the hero can buy. None if there is no end to them.


@dataclass(frozen=True, slots=True)
class ShopBid:
    """What a shop would pay for one of the hero's items."""

    item: KnownItem
    price: int  # For each one of a stack.
    refusal: str | None  # Why the hero can't sell it now.


@dataclass(frozen=True, slots=True)
class QuestProgress:
    """A quest that the hero has taken."""

    quest: Quest
    done: bool  # The reward has been given.
    reward_waiting: bool  # The task is finished, and the hero should return to whoever gave it.
    have: int
    need: int


def people(view: View) -> list[KnownThing]:
    """List the people on the hero's map who can be talked to, nearest first."""
    return _things_of(view, lambda kind: kind.part(DialoguePart) is not None)


def shopkeepers(view: View) -> list[KnownThing]:
    """List the people on the hero's map who keep a shop, nearest first."""
    return _things_of(view, lambda kind: kind.part(shop.Shop) is not None)


def lockers(view: View) -> list[KnownThing]:
    """List the fixtures on the hero's map at which it can open its stash, nearest first."""
    return _things_of(view, lambda kind: TAGS.stash in kind.tags)


def _things_of(view: View, wanted: Callable[[Kind], bool]) -> list[KnownThing]:
    return [thing for thing in view.things if wanted(remembered_kind(view, thing))]


def conversation(view: View) -> tuple[str, Conversation] | None:
    """Return the name of the person whom the hero is talking to and where the talk stands, or None."""
    talk = current_conversation(view._zone, view.hero)
    return (look_of(view._zone, view.hero, talk.person).name, talk) if talk else None


def why_not_affordable(view: View, cost: int) -> str | None:
    return why_not_afford(view._zone, view.hero, cost)


def open_shop_name(view: View, keeper: Entity) -> str | None:
    """Return a shopkeeper's name if the hero is near enough to trade, and otherwise None."""
    zone, hero = view._zone, view.hero
    return look_of(zone, hero, keeper).name if shop.is_open(zone, hero, keeper) else None


def shop_wares(view: View, keeper: Entity) -> list[ShopWare]:
    zone, hero = view._zone, view.hero
    return [
        ShopWare(
            kind,
            shop.price(kind),
            shop.why_not_buy(zone, hero, keeper, kind),
            shop.stock_left(zone, hero, keeper, kind),
        )
        for kind in shop.wares(zone, hero, keeper)
    ]


def shop_bids(view: View, keeper: Entity) -> list[ShopBid]:
    """List what a shopkeeper would pay for each of the hero's items that is worth anything."""
    zone, hero = view._zone, view.hero
    return [
        ShopBid(item, price, shop.why_not_sell(zone, hero, keeper, item.id))
        for item in inventory_of(view).items
        if (price := shop.selling_price(zone, hero, keeper, item.id))
    ]


def why_not_sellable(view: View, keeper: Entity, item: KnownItem) -> str | None:
    return shop.why_not_sell(view._zone, view.hero, keeper, item.id)


def quest_note(view: View, person: Entity) -> str:
    """Return "has work" or "has your reward" if a person has either for the hero, and otherwise nothing."""
    zone, hero = view._zone, view.hero
    identity = zone.get(person, Identity)
    quest = most_pressing_quest(zone, hero, identity.kind) if identity else None
    if quest is None:
        return ""
    return {"open": "has work", "finished": "has your reward"}.get(quest_stage(zone, hero, quest), "")


def quests_taken(view: View) -> list[QuestProgress]:
    """List the hero's quests: those under way and then those that are done, each shallowest first."""
    zone, hero, taken = view._zone, view.hero, []
    for quest, entry in journal(zone, hero):
        have, need = quest.goal.progress(zone, hero, entry.tally)
        taken.append(QuestProgress(quest, entry.done, quest_stage(zone, hero, quest) == "finished", have, need))
    return sorted(taken, key=lambda each: (each.done, each.quest.goal.floor(view.catalog).depth))


def quests_on_offer(view: View) -> list[Quest]:
    """List the quests that the hero could take now, from people whose places it has been to."""
    zone, catalog = view._zone, view.catalog
    known = {campaign(catalog).start, *entered_areas(zone, view.hero)}

    def knows_of(giver: Kind) -> bool:
        home = giver.part(TownPart)
        return home is None or home.areas(catalog)[0].id in known

    quests = (quest for quest in catalog.all(Quest).values() if knows_of(catalog.get(Kind, quest.giver)))
    return [quest for quest in quests if quest_stage(zone, view.hero, quest) == "open"]
