"""Dialogue as packs write it: things said, and the replies that lead from one to another."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Model, Text
from mud.core.component import Count, Ref, Word
from mud.core.errors import suggest
from mud.core.naming import known_as
from mud.rules.effects.base import Condition, Effect
from mud.rules.effects.placeholders import why_bad_placeholder
from mud.rules.kinds import Kind, ValuePart
from mud.rules.movement.interact import UsePart

START = "start"


class Reply(Model):
    """One thing that a hero can say at a node of a dialogue."""

    text: Annotated[str, Field(min_length=1, max_length=200)]
    """The hero's words."""
    to: Word | None = None
    """The node that it leads to. With none, the talk ends."""
    when: tuple[Condition, ...] = ()
    """What must be true of the hero for it to be offered."""
    cost: Count = 0
    """The gold that the hero pays to say it."""
    effects: tuple[Effect, ...] = ()
    """Applied to the hero. The effect "tag" and the condition "tagged" give a person a memory."""


class DialogueNode(Model):
    """One thing that a person says, and the replies to it."""

    says: Text
    """The person's words."""
    replies: Annotated[tuple[Reply, ...], Field(max_length=12)] = ()
    """With none, those of "start" are offered. A way to leave is always added."""


@known_as("dialogue")
class Dialogue(Definition):
    """A person's conversation: a graph of nodes, joined by replies."""

    nodes: dict[Word, DialogueNode]
    """Its nodes, by name. A talk begins at the one called "start"."""
    placeholders: bool = False
    """In its texts, `{hero}` is the hero's name, and `{hero.NAME}` or `{world.NAME}` is a counter."""

    def texts(self) -> Iterator[tuple[tuple[str | int, ...], str]]:
        """Yield each text that may have placeholders, with the keys that lead to it."""
        for name, node in self.nodes.items() if self.placeholders else ():
            yield ("nodes", name, "says"), node.says
            yield from ((("nodes", name, "replies", at, "text"), reply.text) for at, reply in enumerate(node.replies))

    def replies(self, node: str) -> tuple[Reply, ...]:
        return self.nodes[node].replies or self.nodes[START].replies

    def reachable(self) -> list[str]:
        """Return the names of the nodes to which some chain of replies leads from the start."""
        reached = [START]
        for name in reached:
            leads = dict.fromkeys(reply.to for reply in self.nodes[name].replies)
            reached += [to for to in leads if to and to in self.nodes and to not in reached]
        return reached

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if START not in self.nodes:
            yield ("nodes",), f'there must be a node called "{START}"'
            return
        yield from ((keys, reason) for keys, text in self.texts() if (reason := why_bad_placeholder(text)))
        reached = self.reachable()
        for name, node in self.nodes.items():
            if name not in reached:
                yield ("nodes", name), f'no reply leads to "{name}"; name it in one\'s `to`'
            for index, reply in enumerate(node.replies):
                if reply.to and reply.to not in self.nodes:
                    message = f'unknown node "{reply.to}".{suggest(reply.to, self.nodes)}'
                    yield ("nodes", name, "replies", index, "to"), message


class DialoguePart(ValuePart):
    """The dialogue that begins when a hero uses this person or fixture."""

    key = "dialogue"
    value: Annotated[str, Ref("dialogue")]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if any(kind.part(DialoguePart) is self and not kind.part(UsePart) for kind in catalog.all(Kind).values()):
            yield (), 'no hero can begin this talk; add use = { prompt = "talk" }'


def dialogue_of(catalog: Catalog, kind: Kind | None) -> Dialogue | None:
    speaks = kind.part(DialoguePart) if kind else None
    return catalog.get(Dialogue, speaks.value) if speaks else None
