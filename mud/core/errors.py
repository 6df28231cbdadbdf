"""The errors that a person is meant to read. Anything else that is raised is a bug."""

import difflib
from collections.abc import Iterable


class MudError(Exception):
    """Bad input or bad luck. The message names the cause and the remedy, and is shown with no traceback."""


class Refusal(MudError):
    """A command that cannot be done. It is raised before anything changes, so it costs no game time."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the nearest choice, to append to an error; empty when nothing is near."""
    nearest = difflib.get_close_matches(word[:64], sorted(choices), n=1)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""
