"""The menus of the town: a conversation, the shop, and the journal of quests."""

from dataclasses import replace
from functools import partial

from mud.core.component import Entity
from mud.rules.effects.base import describe_effects
from mud.rules.items.stacks import gold
from mud.rules.kinds import Identity, Kind
from mud.rules.movement.interact import Interact
from mud.rules.perception.sight import look_of
from mud.rules.town import shop
from mud.rules.town.conversation import AcceptQuest, ChooseReply, EndConversation, current_conversation, why_not_afford
from mud.rules.town.quests import Quest, journal, most_pressing_quest, quest_stage
from mud.view.knowledge.items import group_of, inventory_of, kind_facts
from mud.view.menus.items import item_choice
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message, capital
from mud.view.view import View


def _terms(view: View, quest: Quest) -> tuple[Message, ...]:
    catalog = view.zone.catalog
    rewards = describe_effects(catalog, quest.rewards)
    return (Message(f"{quest.goal.task(catalog)}."), *[Message(f"Reward: {rewards}.", "good")] * bool(rewards))


def dialogue_menu(view: View) -> Menu | None:
    zone, hero = view.zone, view.hero
    if not (now := current_conversation(zone, hero)):
        return None
    choices = [Choice("I'll do it.", AcceptQuest(now.offer.id), note="quest")] if now.offer else []
    if now.has_more:
        choices.append(Choice("Is there work for me?", Interact(now.person), note="quest"))
    for index, reply in now.replies.items():
        note = f"{reply.cost} gold" if reply.cost else ""
        choices.append(
            Choice(reply.text, ChooseReply(now.node, index), note=note, refusal=why_not_afford(zone, hero, reply.cost))
        )
    choices.append(Choice("Goodbye.", EndConversation()))
    text = (Message(f'"{now.says}"', "speech"), *(_terms(view, now.offer) if now.offer else ()))
    numbered = tuple(replace(choice, key=str(n) if n < 10 else "") for n, choice in enumerate(choices, 1))
    return Menu(capital(look_of(zone, hero, now.person).name), numbered, text)


def quest_note(view: View, person: Entity) -> str:
    """What a person has for the hero, in a few words."""
    if person not in view.zone.entities:
        return ""
    quest = most_pressing_quest(view.zone, view.hero, view.zone.need(person, Identity).kind)
    now = quest_stage(view.zone, view.hero, quest) if quest else None
    return "has work" if now == "open" else "has your reward" if now == "finished" else ""


def _purse(view: View) -> tuple[Message, ...]:
    return (Message(f"You have {gold(view.zone, view.hero)} gold.", "faint"),)


def shop_menu(keeper: Entity, view: View) -> Menu | None:
    zone, hero = view.zone, view.hero
    if not shop.is_open(zone, hero, keeper):
        return None
    choices = [
        Choice(
            kind.name,
            shop.Buy(keeper, kind.id),
            note=f"{shop.price(kind)} gold",
            detail=tuple(kind_facts(view, kind)),
            glyph=kind.glyph,
            colour=kind.colour,
            group=capital(group_of(view, kind)),
            refusal=shop.why_not_buy(zone, hero, kind),
            keeps_open=True,
        )
        for kind in shop.wares(zone, hero, keeper)
    ]
    choices.append(Choice("sell something", ShowMenu(partial(selling_menu, keeper)), "+", group="Also"))
    return Menu(f"{capital(look_of(zone, hero, keeper).name)}'s wares", tuple(choices), _purse(view))


def selling_menu(keeper: Entity, view: View) -> Menu | None:
    zone, hero = view.zone, view.hero
    if not shop.is_open(zone, hero, keeper):
        return None
    choices = tuple(
        replace(
            item_choice(view, item, shop.Sell(keeper, item.id)),
            note=f"{bid} gold{' each' * (item.count > 1)}",
            refusal=shop.why_not_sell(zone, hero, keeper, item.id),
            keeps_open=True,
        )
        for item in inventory_of(view).items
        if (bid := shop.selling_price(zone, hero, keeper, item.id))
    )
    return Menu("Sell what?", choices, _purse(view))


def quests_menu(view: View) -> Menu:
    zone, hero, choices = view.zone, view.hero, []
    for quest, entry in sorted(journal(zone, hero), key=lambda each: (each[1].done, each[0].goal.depth)):
        giver, now = zone.catalog.get(Kind, quest.giver).name, quest_stage(zone, hero, quest)
        have, need = quest.goal.progress(zone, hero, entry.tally)
        task = quest.goal.task(zone.catalog) + (f", {have} so far" if need > 1 else "")
        note = "" if entry.done else f"return to {giver}" if now == "finished" else task[0].lower() + task[1:]
        said = Message(f'{giver}: "{quest.thanks if entry.done else quest.offer}"', "speech")
        group = "Done" if entry.done else "Under way"
        choices.append(Choice(quest.name, note=note, detail=(said, *_terms(view, quest)), group=group))
    waiting = [quest for quest in zone.catalog.all(Quest).values() if quest_stage(zone, hero, quest) == "open"]
    givers = sorted({zone.catalog.get(Kind, quest.giver).name for quest in waiting})
    text = f"In the town, there is work to be had from {', '.join(givers)}." if givers else "No one has more to ask."
    return Menu("Quests", tuple(choices), (Message(text, "faint"),))
