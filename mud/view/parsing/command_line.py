"""The splitting of one typed line into the commands that it holds, with the player's aliases expanded."""

import re
from collections.abc import Callable, Iterator, Mapping

_WORD = re.compile(r"[^ ;]*")


def split_commands(
    line: str, aliases: Mapping[str, str], takes_whole_line: Callable[[str], bool], implied: Callable[[str], str]
) -> Iterator[str]:
    """Yield the commands between a line's semicolons, one at a time, so that the caller can stop early.

    An alias is expanded once, so none can call itself, and the words after it are added to its last command. A command
    whose word `takes_whole_line`, such as chat or a password, keeps the rest of the line, semicolons and all. A word
    that is no alias may stand for a longer command: `implied` returns that, or the word itself.
    """
    while line := line.lstrip(" ;"):
        word = _first_word(line)
        if expansion := list(split_commands(aliases.get(word.casefold(), ""), {}, takes_whole_line, implied)):
            yield from expansion[:-1]
            line = expansion[-1] + line[len(word) :]
        else:
            line = implied(word) + line[len(word) :]
        if ";" in line and not takes_whole_line(_first_word(line)):
            command, _, line = line.partition(";")
        else:
            command, line = line, ""
        yield command.strip()


def _first_word(line: str) -> str:
    word = _WORD.match(line)
    return word[0] if word else ""
