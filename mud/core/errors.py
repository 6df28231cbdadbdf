"""The errors that a person is meant to read. Anything else that is raised is a bug."""

import difflib
from collections.abc import Iterable

from mud.core.text import fold


class MudError(Exception):
    """An error caused by bad input or by the machine. Its message gives the cause and the remedy, with no traceback."""


class Refusal(MudError):
    """The reason why a command cannot be done. It is raised before anything changes, so it costs no game time."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return ' Did you mean "X"?' for the choice nearest to `word`, or "" if none is near."""
    folded = {fold(choice): choice for choice in sorted(choices)}
    nearest = difflib.get_close_matches(fold(word[:64]), folded, n=1)
    return f' Did you mean "{folded[nearest[0]]}"?' if nearest else ""
