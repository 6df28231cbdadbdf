"""The menus of the town: its people, a conversation, the shop, and the journal of quests."""

from dataclasses import replace
from functools import partial

from mud.core.component import Entity
from mud.rules.campaign import format_money
from mud.rules.effects.base import describe_effects
from mud.rules.kinds import Kind
from mud.rules.movement.interact import Interact
from mud.rules.town.conversation import AcceptQuest, ChooseReply, EndConversation
from mud.rules.town.quests import Quest
from mud.rules.town.shop import Buy, Sell
from mud.view.descriptions.items import kind_facts
from mud.view.knowledge import town
from mud.view.knowledge.items import group_of
from mud.view.menus.additions import with_added_rows
from mud.view.menus.items import item_choice
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message, capital
from mud.view.view import View


def people_menu(view: View) -> Menu | None:
    """List the people here. Choosing one walks up to them, and talks."""
    choices = tuple(
        Choice(
            person.look.name,
            view.approach(person.cell, Interact(person.id)),
            note=town.quest_note(view, person.id),
            detail=(Message(person.look.description, "faint"),),
            glyph=person.look.glyph,
            colour=person.look.colour,
            subject=person.id,
        )
        for person in sorted(town.people(view), key=lambda person: person.look.name)
    )
    return Menu("Talk to whom?", choices) if choices else None


def dialogue_menu(view: View) -> Menu | None:
    """Show what the person whom the hero is talking to has said, and list the hero's replies."""
    talking = town.conversation(view)
    if talking is None:
        return None
    name, talk = talking
    text, choices = [Message(f'"{talk.says}"', "speech")], []
    if talk.offer:
        text += _quest_terms(view, talk.offer)
        choices.append(Choice("I'll do it.", AcceptQuest(talk.offer.id), note="quest"))
    if talk.has_more:
        choices.append(Choice("Is there work for me?", Interact(talk.person), note="quest"))
    for index, reply in talk.replies.items():
        note = format_money(view.catalog, reply.cost) if reply.cost else ""
        refusal = town.why_not_affordable(view, reply.cost)
        choices.append(Choice(reply.text, ChooseReply(talk.node, index), note=note, refusal=refusal))
    choices.append(Choice("Goodbye.", EndConversation()))
    keyed = (replace(choice, key=str(number) if number < 10 else "") for number, choice in enumerate(choices, 1))
    return Menu(capital(name), tuple(keyed), tuple(text))


def shop_menu(keeper: Entity, view: View) -> Menu | None:
    """List what a shopkeeper sells, for as long as the hero stands beside them."""
    name = town.open_shop_name(view, keeper)
    if name is None:
        return None
    choices = [
        Choice(
            ware.kind.name,
            Buy(keeper, ware.kind.id),
            note=_ware_note(view, ware),
            detail=tuple(kind_facts(view, ware.kind)),
            glyph=ware.kind.glyph,
            colour=ware.kind.colour,
            group=capital(group_of(view, ware.kind)),
            refusal=ware.refusal,
            subject=ware.kind.id,
            keeps_open=True,
        )
        for ware in town.shop_wares(view, keeper)
    ]
    groups = [choice.group for choice in choices]
    choices.sort(key=lambda choice: groups.index(choice.group))  # A pack may list its wares in any order.
    choices.append(Choice("sell something", ShowMenu(partial(selling_menu, keeper)), "+", group="Also"))
    return Menu(f"{capital(name)}'s wares", with_added_rows(view, "shop", keeper, choices), (_gold_line(view),))


def _ware_note(view: View, ware: town.ShopWare) -> str:
    price = format_money(view.catalog, ware.price)
    if ware.left is None:
        return price
    return f"{ware.left} left, {price}" if ware.left else "sold out"


def selling_menu(keeper: Entity, view: View) -> Menu | None:
    """List what a shopkeeper would buy, for as long as the hero stands beside them."""
    if town.open_shop_name(view, keeper) is None:
        return None
    choices = tuple(
        replace(
            item_choice(view, bid.item, Sell(keeper, bid.item.id)),
            note=format_money(view.catalog, bid.price) + (" each" if bid.item.count > 1 else ""),
            refusal=bid.refusal,
            keeps_open=True,
        )
        for bid in town.shop_bids(view, keeper)
    )
    return Menu("Sell what?", choices, (_gold_line(view),))


def quests_menu(view: View) -> Menu:
    """List the quests that the hero has taken, and say who has more to offer."""
    givers = sorted({view.catalog.get(Kind, quest.giver).name for quest in town.quests_on_offer(view)})
    work = f"There is work to be had from {', '.join(givers)}."
    text = work if givers else "No one has more to ask."
    choices = tuple(_quest_choice(view, taken) for taken in town.quests_taken(view))
    return Menu("Quests", choices, (Message(text, "faint"),))


def _quest_choice(view: View, taken: town.QuestProgress) -> Choice:
    quest = taken.quest
    giver = view.catalog.get(Kind, quest.giver).name
    if taken.done:
        note = ""
    elif taken.reward_waiting:
        note = f"return to {giver}"
    else:
        task = quest.goal.task(view.catalog)
        note = task[0].lower() + task[1:] + (f", {taken.have} so far" if taken.need > 1 else "")
    said = Message(f'{giver}: "{quest.thanks if taken.done else quest.offer}"', "speech")
    group = "Done" if taken.done else "Under way"
    return Choice(quest.name, note=note, detail=(said, *_quest_terms(view, quest)), group=group)


def _quest_terms(view: View, quest: Quest) -> list[Message]:
    """Return a quest's task, and its reward if it has one."""
    terms = [Message(f"{quest.goal.task(view.catalog)}.")]
    if rewards := describe_effects(view.catalog, quest.rewards):
        terms.append(Message(f"Reward: {rewards}.", "good"))
    return terms


def _gold_line(view: View) -> Message:
    return Message(f"You have {format_money(view.catalog, view.gold)}.", "faint")
