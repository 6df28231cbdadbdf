"""One typed line as the commands that it holds. Chat and passwords take the rest of their line, semicolons and all."""

import re
from collections.abc import Callable, Mapping

_WORD = re.compile(r"[^ ;]*")


def split_commands(line: str, aliases: Mapping[str, str], whole_line: Callable[[str], bool]) -> list[str]:
    """An alias is expanded once, so none can call itself. What follows it is added to its last command."""
    commands = []
    while line := line.lstrip(" ;"):
        word = _first_word(line)
        if meaning := split_commands(aliases.get(word.casefold(), ""), {}, whole_line):
            commands += meaning[:-1]
            line = meaning[-1] + line[len(word) :]
        whole = ";" not in line or whole_line(_first_word(line))
        command, _, line = (line, "", "") if whole else line.partition(";")
        commands.append(command.strip())
    return commands


def _first_word(line: str) -> str:
    word = _WORD.match(line)
    return word[0] if word else ""
