"""The town: conversations, quests, the shop, the stash, and the way to the town and back.

Start at `dialogue` (what packs write) and `conversation` (how it is played). `quests` and `goals` build on those.
"""

from mud.core.registry import Registry
from mud.rules.combat.health import CLEANUP_PRIORITY, Died
from mud.rules.effects.base import Condition, Effect
from mud.rules.items.stacks import Stowed
from mud.rules.kinds import KindPart
from mud.rules.movement.interact import Interacted
from mud.rules.movement.travel import IS_QUEST_TARGET, Arrived
from mud.rules.progression.credit import WITHHOLDS_REWARD
from mud.rules.space import BEFORE_LEAVING
from mud.rules.town import conversation, dialogue, goals, quests, services, shop


def register(registry: Registry) -> None:
    registry.section("dialogue", dialogue.Dialogue)
    registry.component(conversation.Talking)
    registry.command(conversation.ChooseReply, conversation.choose_reply)
    registry.command(conversation.AcceptQuest, conversation.accept_quest)
    registry.command(conversation.EndConversation, conversation.end_conversation)
    registry.on(Interacted, conversation.greet)

    registry.section("quest", quests.Quest)
    registry.component(quests.Journal)
    registry.strategy(goals.Goal, goals.Reach, goals.Vanquish, goals.Slay, goals.Fetch, goals.Rescue)
    registry.on(Arrived, lambda zone, arrived: quests.announce_quest_floor(zone, arrived.entity), 100)
    registry.on(Stowed, lambda zone, stowed: quests.update_quests(zone, stowed.holder))
    registry.on(Died, quests.count_kill)
    registry.on(Died, quests.update_all_quests, CLEANUP_PRIORITY + 1)
    registry.hook(BEFORE_LEAVING, quests.remove_quest_items)
    registry.hook(WITHHOLDS_REWARD, quests.is_target_of_other_quest)
    registry.hook(IS_QUEST_TARGET, quests.is_quest_target)

    registry.command(shop.VisitShop, shop.visit_shop)
    registry.component(shop.Purchases)
    registry.command(shop.Buy, shop.buy)
    registry.command(shop.Sell, shop.sell)

    registry.component(services.Waymark)
    registry.on(Arrived, lambda zone, arrived: services.ensure_stash(zone, arrived.entity))

    registry.strategy(KindPart, dialogue.DialoguePart, shop.Shop)
    registry.strategy(Effect, quests.FreeCaptive, shop.OpenShop, services.OpenStash, services.RestoreVigour)
    registry.strategy(Effect, services.GoHome, services.GoBack)
    registry.strategy(
        Condition, quests.AtStage, services.HasWaymark, services.IsInTown, services.IsWeary, services.HasReachedDepth
    )
