"""A Verb is a line command that needs only the View. A Vocabulary finds the one that a typed word means.

The game's own verbs are in `mud.view.verbs`. A plugin adds its own through the VERBS hook.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from mud.core.component import Command
from mud.core.errors import Refusal, suggest
from mud.core.registry import Hook
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message
from mud.view.view import View

Release = tuple[int, int, int]  # A version of the game.
FIRST_RELEASE: Release = (0, 1, 0)

VerbResult = Command | ShowMenu | str | list[Message]  # An act for the hero, a menu to open, or an answer to show.


@dataclass(frozen=True)
class Verb:
    """A line command, with its help.

    `run(view, rest)` is given the rest of the line. It returns a VerbResult, or raises Refusal with the reason. It must
    change nothing, since it is called again if the hero has to wait for its turn.
    """

    name: str
    usage: str  # What follows the name, such as "ABILITY [at TARGET]".
    help: str
    run: Callable[[View, str], VerbResult]
    aliases: tuple[str, ...] = ()
    topic: str = "other"  # The heading that `help` lists it under.
    # The release that added it, which a new command must give. It then never takes a short form from an older one.
    since: Release = FIRST_RELEASE
    whole_line: bool = False  # The rest of the line is its own, and is never split into several commands.

    def __class_getitem__(cls, _: object) -> type["Verb"]:
        """Accept `Verb[View](...)`, as plugins for release 0.1 may write it."""
        return cls


VERBS: Hook[Callable[[], Iterable[Verb]]] = Hook("the line commands that a plugin adds")


class Named(Protocol):
    """Anything that a player calls up by a word: a Verb, or a host command."""

    @property
    def name(self) -> str: ...

    @property
    def aliases(self) -> tuple[str, ...]: ...

    @property
    def since(self) -> Release: ...


V = TypeVar("V", bound=Named)


class Vocabulary(Generic[V]):
    """The commands that one player can type, looked up by name, alias or prefix."""

    def __init__(self, verbs: Iterable[V]) -> None:
        """Of two commands with one word, the older has it, and otherwise the later in `verbs`."""
        verbs = list(verbs)
        newest_first = sorted(verbs, key=lambda verb: verb.since, reverse=True)
        self._by_word = {word: verb for verb in newest_first for word in (verb.name, *verb.aliases)}
        self.verbs = [verb for verb in verbs if self._by_word[verb.name] is verb]

    def get(self, word: str) -> V | None:
        """Return the command that a word means, or None.

        A prefix will do if it fits only one, or if the others that it fits begin with that one: `nor` is `north`.
        """
        word = word.casefold()
        if word in self._by_word:
            return self._by_word[word]
        matches = self._starting_with(word)
        shortest = min(matches, key=lambda verb: len(verb.name), default=None)
        return shortest if shortest and all(verb.name.startswith(shortest.name) for verb in matches) else None

    def find(self, word: str) -> V:
        """Return the command that a word means, or raise a Refusal that says what it might have meant."""
        if verb := self.get(word):
            return verb
        if matches := self._starting_with(word.casefold()):
            raise Refusal(f'"{word}" could be {", ".join(sorted(verb.name for verb in matches))}.')
        nearest = suggest(word.casefold(), [verb.name for verb in self.verbs])
        raise Refusal(f'There is no command "{word[:40]}".{nearest or " Try help."}')

    def _starting_with(self, prefix: str) -> list[V]:
        """Return the commands that start with `prefix`. Only the oldest count, so a short form keeps its meaning."""
        matches = [verb for verb in self.verbs if verb.name.startswith(prefix)]
        oldest = min((verb.since for verb in matches), default=FIRST_RELEASE)
        return [verb for verb in matches if verb.since == oldest]
