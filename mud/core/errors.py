"""The errors that a person is meant to read. Anything else that is raised is a bug."""

import difflib
from collections.abc import Iterable

from mud.core.text import fold


class MudError(Exception):
    """Bad input or bad luck. The message names the cause and the remedy, and is shown with no traceback."""


class Refusal(MudError):
    """A command that cannot be done. It is raised before anything changes, so it costs no game time."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the nearest choice, to append to an error; empty when nothing is near."""
    folded = {fold(choice): choice for choice in sorted(choices)}
    nearest = difflib.get_close_matches(fold(word[:64]), folded, n=1)
    return f' Did you mean "{folded[nearest[0]]}"?' if nearest else ""
