"""How the bot talks. It can't understand what is said, so it takes any work on offer and tries each reply in turn."""

from collections import Counter
from collections.abc import Iterator

from mud.core.component import Command, Entity
from mud.rules.town.conversation import AcceptQuest, ChooseReply, EndConversation
from mud.view.knowledge.town import conversation
from mud.view.view import View

MAX_REPLIES = 20  # In one talk.


class Talker:
    """The bot's memory of which replies it has given to whom."""

    def __init__(self) -> None:
        self._given = Counter[tuple[Entity, str, int]]()
        self._left = 0  # How many more replies it will give in this talk.
        self._said_something_new = False

    def greet(self) -> None:
        self._left = MAX_REPLIES

    def has_more_to_say(self) -> bool:
        """Return whether the last talk broke new ground, so that another might. It says so only once."""
        more, self._said_something_new = self._said_something_new, False
        return more

    def replies(self, view: View) -> Iterator[Command]:
        """Yield what to say in the talk that the hero is in, if any: first what it has said least often."""
        if not (current := conversation(view)):
            return
        talk = current[1]
        self._left -= 1
        if talk.offer and self._left >= 0:
            yield AcceptQuest(talk.offer.id)
        for index in sorted(talk.replies, key=lambda index: self._given[talk.person, talk.node, index]):
            is_new = not self._given[talk.person, talk.node, index]
            if self._left >= 0 and (is_new or not talk.replies[index].cost):
                self._given[talk.person, talk.node, index] += 1
                self._said_something_new |= is_new
                yield ChooseReply(talk.node, index)
        yield EndConversation()
