"""The errors that a person is meant to read. Anything else that is raised is a bug."""

import difflib
import heapq
from collections.abc import Iterable

from mud.core.text import fold

MAX_COMPARED_LENGTH = 64
MAX_COMPARED_CHARACTERS = 2000  # The length of the word, times the number of choices that it is closely compared with.


class MudError(Exception):
    """An error caused by bad input or by the machine. Its message gives the cause and the remedy, with no traceback."""


class Refusal(MudError):
    """The reason why a command cannot be done. It is raised before anything changes, so it costs no game time."""


class Unreachable(MudError):
    """Raised when another process of the server can't be reached. What it was asked may have been done, or not."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return ' Did you mean "X"?' for the choice nearest to `word`, or "" if none is near."""
    word = fold(word[:MAX_COMPARED_LENGTH])
    folded = {fold(choice[:MAX_COMPARED_LENGTH]): choice for choice in sorted(choices)}
    nearest = difflib.get_close_matches(word, _shortlist(word, list(folded)), n=1)
    return f' Did you mean "{folded[nearest[0]]}"?' if nearest else ""


def _shortlist(word: str, choices: list[str]) -> list[str]:
    """Return the choices that share most pairs of letters with `word`, if there are too many for slow difflib."""
    affordable = MAX_COMPARED_CHARACTERS // max(len(word), 1)
    if len(choices) <= affordable:
        return choices
    pairs = {word[i : i + 2] for i in range(len(word) - 1)}
    return heapq.nlargest(affordable, choices, key=lambda choice: sum(pair in choice for pair in pairs))
