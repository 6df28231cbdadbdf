"""Line commands that need only the View. A module of `mud.view.verbs` offers them in a tuple named `VERBS`."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from mud.core.errors import Refusal, suggest
from mud.core.registry import Hook

C = TypeVar("C")


@dataclass(frozen=True)
class Verb(Generic[C]):
    """`run(context, the rest of the line)` changes nothing, and may be asked more than once.

    It returns a command to be stepped, a Show, or an answer (text, or a list of Messages), or it raises `Refusal`.
    """

    name: str
    usage: str  # What follows the name, such as "ABILITY [at TARGET]".
    help: str
    run: Callable[[C, str], object]
    aliases: tuple[str, ...] = ()
    topic: str = "other"


VERBS: Hook[Callable[[], Iterable[Verb[Any]]]] = Hook("the line commands that a plugin adds")


def discover_verbs(modules: Iterable[str]) -> list[Any]:
    return [verb for module in modules for verb in importlib.import_module(module).VERBS]


V = TypeVar("V", bound=Verb[Any])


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
