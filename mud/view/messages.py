"""A Message is one line of text for a player. `sentence` makes one from an event that the hero witnessed."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from mud.rules.reports import ROLES, WORDING_TOKEN, Participant, Report, Tone


class Message(NamedTuple):
    """One line for a player. A front end may colour it by its tone, and never reads its text as markup."""

    text: str
    tone: Tone = "plain"


class PictureRow(Message):
    """One row of a picture, such as a map. It must not be wrapped, or merged with an equal row."""

    __slots__ = ()


class Happenings(list[Message]):
    """Lines that tell of what has just happened in the game. Unlike an answer, they must never wait behind a pager."""


def plain_messages(*texts: str | None) -> list[Message]:
    """Return a Message for each text that is not empty."""
    return [Message(text) for text in texts if text]


def faint_messages(*texts: str | None) -> list[Message]:
    """Return a faint Message for each text that is not empty."""
    return [Message(text, "faint") for text in texts if text]


def collapse_repeats(messages: Iterable[Message]) -> list[Message]:
    """Replace each run of equal messages by one, such as "You miss. (3 times)"."""
    lines: list[Message] = []
    for message, equal in groupby(messages):
        run = list(equal)
        if len(run) > 1 and message.text and not isinstance(message, PictureRow):
            lines.append(Message(f"{message.text} ({len(run)} times)", message.tone))
        else:
            lines += run
    return lines


def capital(text: str) -> str:
    """Capitalise the first letter. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def sentence(report: Report) -> Message | None:
    """Fill in the wording of a witnessed event, as its witness would put it. Return None if it has no wording.

    The wording is scanned once, so a name or a value that holds `$` or brackets is never read as wording itself.
    """
    event = report.deed
    wording = event.wording()
    subject_is_you = False  # Whether the role that was named last is the witness, which decides `[hit|hits]`.

    def fill(token: re.Match[str]) -> str:
        nonlocal subject_is_you
        field, possessive, second_person, third_person = token.groups()
        if field is None:
            return second_person if subject_is_you else third_person
        if field not in ROLES:
            return f"{getattr(event, field, token[0])}{possessive or ''}"
        participant = report.figures.get(field)
        subject_is_you = participant is not None and participant.you and not possessive
        name = _name_of(participant, possessive=bool(possessive))
        begins_sentence = token.start() == 0 or wording[: token.start()].endswith((". ", "! ", "? "))
        return capital(name) if begins_sentence else name

    text = WORDING_TOKEN.sub(fill, wording)
    return Message(text, event.tone(report.hero)) if text else None


def _name_of(participant: Participant | None, *, possessive: bool) -> str:
    if participant is None:
        name = "something"
    elif participant.you:
        return "your" if possessive else "you"
    else:
        name = participant.name if participant.proper else f"the {participant.name}"
    return f"{name}'s" if possessive else name
