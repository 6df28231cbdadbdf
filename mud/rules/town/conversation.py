"""A hero's conversation with a person: its state, and the commands that move it on.

A quest giver opens with the most pressing quest in place of the greeting. The usual replies are still offered.
"""

from functools import partial
from typing import NamedTuple

from mud.core.component import Command, Count, Entity, Word, command, component
from mud.core.errors import Refusal
from mud.rules.campaign import format_money
from mud.rules.effects.base import affect, all_hold
from mud.rules.effects.placeholders import fill_placeholders
from mud.rules.heroes import PlayerHero
from mud.rules.items.handling import within_reach
from mud.rules.items.stacks import change_gold, gold
from mud.rules.kinds import Identity, kind_of
from mud.rules.movement.interact import Interacted
from mud.rules.reports import MenuRequested, report, tell
from mud.rules.sides import maker_of
from mud.rules.town.dialogue import START, Reply, dialogue_of
from mud.rules.town.quests import Quest, QuestId, hand_in, most_pressing_quest, quest_stage, start_quest, update_quests
from mud.rules.zone import Zone


@component(name="talking")
class Talking:
    """The saved state of the conversation that a hero is in."""

    person: Entity
    node: Word = START
    quest: QuestId | None = None  # The quest that the person opened with.


@command(name="answer")
class ChooseReply(Command):
    """The command to give one of the replies in a conversation."""

    node: Word
    index: Count  # Among all of the node's replies, offered or not.


@command(name="accept")
class AcceptQuest(Command):
    """The command to take a quest that is on offer."""

    quest: Word


@command(name="farewell")
class EndConversation(Command):
    """The command to end the conversation that the hero is in."""


class Conversation(NamedTuple):
    """The present moment of a conversation: what the person says, and how the hero may answer."""

    person: Entity
    node: str
    says: str
    replies: dict[int, Reply]  # Those on offer, by index.
    offer: Quest | None  # A quest that the hero may accept now.
    has_more: bool  # The person has a quest to offer or to take, and is not speaking of it.


def current_conversation(zone: Zone, hero: Entity) -> Conversation | None:
    """Return the hero's conversation, or None if there is none or the person is out of reach."""
    talking = zone.get(hero, Talking)
    if talking is None or not within_reach(zone, hero, person := talking.person):
        return None
    dialogue = dialogue_of(zone.catalog, kind_of(zone, person))
    if dialogue is None or talking.node not in dialogue.nodes:
        return None
    numbered = enumerate(dialogue.replies(talking.node))
    replies = {index: reply for index, reply in numbered if all_hold(zone, reply.when, hero, person)}
    node = dialogue.nodes[talking.node]
    says = node.says
    if dialogue.placeholders:
        fill = partial(fill_placeholders, zone, hero)
        says = fill(says)
        replies = {index: reply.model_copy(update={"text": fill(reply.text)}) for index, reply in replies.items()}
    waiting = most_pressing_quest(zone, hero, zone.need(person, Identity).kind)
    has_more = waiting is not None and quest_stage(zone, hero, waiting) != "under way"
    if talking.quest is None:
        return Conversation(person, talking.node, says, replies, None, has_more and not node.replies)
    quest = zone.catalog.get(Quest, talking.quest)
    stage = quest_stage(zone, hero, quest)
    if stage == "open":
        return Conversation(person, talking.node, quest.offer, replies, offer=quest, has_more=False)
    says = quest.thanks if stage == "done" else quest.reminder
    return Conversation(person, talking.node, says, replies, offer=None, has_more=has_more)


def _show(zone: Zone, hero: Entity, talking: Talking) -> None:
    """Move the conversation to a new state, and show it to the player."""
    zone.set(hero, talking)
    report(zone, MenuRequested(hero, "dialogue"))


def greet(zone: Zone, used: Interacted) -> None:
    """Start a conversation with the person whom a hero has used, first handing in a finished quest."""
    hero, person = used.actor, used.thing
    if zone.has(hero, PlayerHero) and dialogue_of(zone.catalog, kind_of(zone, person)):
        quest = most_pressing_quest(zone, hero, zone.need(person, Identity).kind)
        if quest and quest_stage(zone, hero, quest) == "finished":
            hand_in(zone, hero, quest)
        _show(zone, hero, Talking(person, quest=quest.id if quest else None))


def why_not_afford(zone: Zone, hero: Entity, cost: int) -> str | None:
    have = gold(zone, hero)
    return f"That costs {format_money(zone.catalog, cost)}, and you have {have}." if have < cost else None


def choose_reply(zone: Zone, hero: Entity, command: ChooseReply) -> None:
    talk = current_conversation(zone, hero)
    if talk is None or talk.node != command.node or command.index not in talk.replies:
        raise Refusal("The moment for that has passed.")
    reply = talk.replies[command.index]
    if reason := why_not_afford(zone, hero, reply.cost):
        raise Refusal(reason)
    if reply.cost:
        change_gold(zone, hero, -reply.cost)
        tell(zone, hero, f"You pay {format_money(zone.catalog, reply.cost)}.")
    zone.remove(hero, Talking)
    affect(zone, reply.effects, maker_of(zone, hero), hero, thing=talk.person)
    if reply.to:
        _show(zone, hero, Talking(talk.person, reply.to))


def accept_quest(zone: Zone, hero: Entity, command: AcceptQuest) -> None:
    talk = current_conversation(zone, hero)
    if talk is None or talk.offer is None or talk.offer.id != command.quest:
        raise Refusal("No one is asking that of you.")
    start_quest(zone, hero, talk.offer)
    update_quests(zone, hero)
    # The talk goes on, so that what else the giver has to say is not missed.
    under_way = quest_stage(zone, hero, talk.offer) == "under way"
    _show(zone, hero, Talking(talk.person, quest=talk.offer.id if under_way else None))


def end_conversation(zone: Zone, hero: Entity, command: EndConversation) -> None:
    zone.remove(hero, Talking)
