"""The kinds of input that wait in a player's queue.

Raw input becomes commands when it is handled: a `Line` is split into `TypedCommand`s and `UrgentCommand`s, and a
`Key` may give a `KeyCommand` or a `Line`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from mud.view.verb import VerbResult
from mud.view.view import View

Intent = Callable[[View], "VerbResult | Question | None"]  # Says what a key or an answer means, when its turn comes.
ScreenInput = Callable[[View], None]  # Passes a key, a click or a paste to the full screen.


@dataclass(frozen=True, slots=True)
class Question:
    """Something that a player's next command may answer: a question in words, or a numbered menu."""

    interpret: Callable[[str], Intent | None]  # Gives None for a command that is no answer.
    prompt: str = ""
    is_menu: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    """A line just as it was typed: not yet cleaned, split at semicolons or searched for aliases."""

    text: str


@dataclass(frozen=True, slots=True)
class TypedCommand:
    """One command of a line."""

    text: str
    may_overtake: bool = False  # It leads its line, so if it needs no turn it may pass an act that awaits a partner.
    overtaken: bool = False  # A later command has passed it, so it is no answer to whatever that one asks.


@dataclass(frozen=True, slots=True)
class UrgentCommand:
    """One command of a line that goes ahead of those that are waiting, such as chat or `stop` on a server."""

    text: str


@dataclass(frozen=True, slots=True)
class KeyCommand:
    """The command that a key, a menu's choice or an answer stands for."""

    intent: Intent
    overtaken: bool = False  # A later command has passed it.


@dataclass(frozen=True, slots=True)
class Key:
    """A key, a click or a paste that the full screen has yet to see."""

    apply: ScreenInput


@dataclass(frozen=True, slots=True)
class Hover:
    """A movement of the mouse, which only moves a highlight."""

    apply: ScreenInput


@dataclass(frozen=True, slots=True)
class Interrupt:
    """A key's request to end a long walk, or the watching of another player, at once."""

    applies: Callable[[], bool]  # False while a menu or a cursor has the keys.
    drops_keys: bool  # Keys that were typed before it are dropped. Otherwise it has no effect while any wait.


Entry = Line | TypedCommand | UrgentCommand | KeyCommand | Key | Hover | Interrupt
