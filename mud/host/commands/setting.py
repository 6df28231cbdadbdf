"""Parses the builders' `set` command."""

import re
from typing import NamedTuple, cast, get_args

from mud.core.errors import Refusal, suggest
from mud.rules.effects.flags import FLAG_NAME, MAX_COUNT
from mud.sim.tools import PlainNumber, SetNumber, WriteFlag

WORLD = "world"
NUMBERS: tuple[str, ...] = get_args(PlainNumber)
_FLAG_WORDS = ("flag", "counter")
_SWITCHES = {"on": 1, "true": 1, "off": 0, "false": 0}
_USAGE = f"As in: set gold 100, set flag NAME on, or set world counter NAME 3. The numbers are {', '.join(NUMBERS)}."


class ParsedSetting(NamedTuple):
    """What a `set` command asks for."""

    who: str  # A player's name, WORLD, or "" for the builder's own hero.
    order: SetNumber | WriteFlag | None  # None to list the flags and counters.


def parse_setting(rest: str) -> ParsedSetting:
    words = rest.casefold().split()
    if not words:
        return ParsedSetting("", None)
    # A player may be called Gold or Flag, so the length of the line decides too.
    is_own = (words[0] in NUMBERS and len(words) <= 2) or (words[0] in _FLAG_WORDS and len(words) <= 3)
    who, words = ("", words) if is_own else (words[0], words[1:])
    match words:
        case []:
            return ParsedSetting(who, None)
        case ["flag" | "counter", name, *value] if len(value) <= 1:
            if not re.fullmatch(FLAG_NAME, name):
                raise Refusal('A flag\'s name is up to 60 letters, digits and "_".')
            typed = value[0] if value else "on"
            count = _SWITCHES[typed] if typed in _SWITCHES else _whole_number(typed, -MAX_COUNT, MAX_COUNT)
            return ParsedSetting(who, WriteFlag(name, count, who == WORLD))
        case [number, typed] if number in NUMBERS:
            if who == WORLD:
                raise Refusal("The world has only flags and counters.")
            return ParsedSetting(who, SetNumber(cast(PlainNumber, number), _whole_number(typed, 0, 1_000_000_000)))
    raise Refusal(f"Set what?{suggest(who, NUMBERS) if who else ''} {_USAGE}")


def _whole_number(typed: str, least: int, most: int) -> int:
    if not re.fullmatch(r"-?[0-9]{1,10}", typed) or not least <= int(typed) <= most:
        raise Refusal(f'"{typed[:40]}" is not a whole number from {least} to {most}.')
    return int(typed)
