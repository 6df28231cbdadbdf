"""The town: talking, quests, the shop, the stash, and the way there and back."""

from mud.core.registry import Registry
from mud.rules.effects.base import Condition, Effect
from mud.rules.health import BURIAL, Died
from mud.rules.interact import Interacted
from mud.rules.items.stacks import Stowed
from mud.rules.kinds import KindPart
from mud.rules.town import goals, quests, services, shop, speech, talk
from mud.rules.travel import LEAVING, WANTED, Arrived


def register(registry: Registry) -> None:
    registry.section("dialogue", speech.Dialogue)
    registry.component(talk.Talking)
    registry.command(talk.Answer, talk.answer)
    registry.command(talk.Accept, talk.accept)
    registry.command(talk.Farewell, talk.farewell)
    registry.on(Interacted, talk.greet)

    registry.section("quest", quests.Quest)
    registry.component(quests.Journal)
    registry.strategy(goals.Goal, goals.Reach, goals.Vanquish, goals.Slay, goals.Fetch, goals.Rescue)
    registry.on(Arrived, lambda zone, arrived: quests.on_arrival(zone, arrived.entity), 100)
    registry.on(Stowed, lambda zone, stowed: quests.review(zone, stowed.holder))
    registry.on(Died, quests.on_death)
    registry.on(Died, quests.review_all, BURIAL + 1)
    registry.hook(LEAVING, quests.on_leaving)
    registry.hook(WANTED, quests.is_wanted)

    registry.command(shop.Visit, shop.visit)
    registry.command(shop.Buy, shop.buy)
    registry.command(shop.Sell, shop.sell)

    registry.component(services.Waymark)
    registry.on(Arrived, lambda zone, arrived: services.outfit_stash(zone, arrived.entity))

    registry.strategy(KindPart, speech.Speaks, shop.Shop)
    registry.strategy(Effect, quests.Release, shop.Browse, services.OpenStash, services.Invigorate)
    registry.strategy(Effect, services.GoHome, services.GoBack)
    registry.strategy(Condition, quests.AtStage, services.Marked, services.AtHome, services.Weary, services.Reached)
