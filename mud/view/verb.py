"""Line commands that need only the View. A module of `mud.view.verbs` offers them in a tuple named `VERBS`."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from mud.core.errors import Refusal, suggest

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


def discover(package: str) -> list[Any]:
    modules = sorted(module.name for module in pkgutil.iter_modules(importlib.import_module(package).__path__))
    return [verb for name in modules for verb in getattr(importlib.import_module(f"{package}.{name}"), "VERBS", ())]


V = TypeVar("V", bound=Verb[Any])


class Vocabulary(Generic[V]):
    def __init__(self, verbs: Iterable[V]) -> None:
        self.verbs = list(verbs)
        self._words = {word: verb for verb in self.verbs for word in (verb.name, *verb.aliases)}

    def find(self, word: str) -> V:
        """By name, alias or unambiguous prefix."""
        word = word.casefold()
        if word in self._words:
            return self._words[word]
        matches = [verb for verb in self.verbs if verb.name.startswith(word)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise Refusal(f'"{word}" could be {", ".join(sorted(verb.name for verb in matches))}.')
        nearest = suggest(word, [verb.name for verb in self.verbs])
        raise Refusal(f'There is no command "{word[:40]}".{nearest or " Try help."}')
