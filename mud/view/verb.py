"""Line commands that need only the View. A module of `mud.view.verbs` offers them in a tuple named `VERBS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from mud.core.component import Command
from mud.core.errors import Refusal, suggest
from mud.core.registry import Hook
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message
from mud.view.view import View

VerbResult = Command | ShowMenu | str | list[Message]


@dataclass(frozen=True)
class Verb:
    """`run(view, the rest of the line)` changes nothing, and may be asked more than once.

    It returns a command to be stepped, a ShowMenu, or an answer (text, or a list of Messages), or it raises `Refusal`.
    """

    name: str
    usage: str  # What follows the name, such as "ABILITY [at TARGET]".
    help: str
    run: Callable[[View, str], VerbResult]
    aliases: tuple[str, ...] = ()
    topic: str = "other"

    def __class_getitem__(cls, _: object) -> type["Verb"]:
        """Accept `Verb[View]`, as a plugin written for release 0.1.0 may spell it."""
        return cls


VERBS: Hook[Callable[[], Iterable[Verb]]] = Hook("the line commands that a plugin adds")


class Named(Protocol):
    """Whatever a Vocabulary can hold: a Verb, or one of the host's commands."""

    @property
    def name(self) -> str: ...

    @property
    def aliases(self) -> tuple[str, ...]: ...


V = TypeVar("V", bound=Named)


class Vocabulary(Generic[V]):
    def __init__(self, verbs: Iterable[V]) -> None:
        self.verbs = list(verbs)
        self._words = {word: verb for verb in self.verbs for word in (verb.name, *verb.aliases)}

    def get(self, word: str) -> V | None:
        """By name, alias or unambiguous prefix. `nor` is north, since the others that it fits only add to that."""
        word = word.casefold()
        if word in self._words:
            return self._words[word]
        matches = sorted(self._starting(word), key=lambda verb: len(verb.name))
        return matches[0] if matches and all(verb.name.startswith(matches[0].name) for verb in matches) else None

    def find(self, word: str) -> V:
        if verb := self.get(word):
            return verb
        if matches := self._starting(word.casefold()):
            raise Refusal(f'"{word}" could be {", ".join(sorted(verb.name for verb in matches))}.')
        nearest = suggest(word.casefold(), [verb.name for verb in self.verbs])
        raise Refusal(f'There is no command "{word[:40]}".{nearest or " Try help."}')

    def _starting(self, word: str) -> list[V]:
        return [verb for verb in self.verbs if verb.name.startswith(word)]
