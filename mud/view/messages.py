"""Turns what a hero witnessed into sentences. Names and values are put in once, and never read again as wording."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from mud.rules.reports import ROLES, WORDING_TOKEN, Participant, Report, Tone


class Message(NamedTuple):
    text: str
    tone: Tone = "plain"


class PictureRow(Message):
    """It means something only as it stands, among the rows around it."""

    __slots__ = ()


def collapse_repeats(messages: Iterable[Message]) -> list[Message]:
    """Each run of one sentence, told once."""
    lines: list[Message] = []
    for message, same in groupby(messages):
        run = list(same)
        once = len(run) > 1 and message.text and not isinstance(message, PictureRow)
        lines += [Message(f"{message.text} ({len(run)} times)", message.tone)] if once else run
    return lines


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def definite(figure: Participant) -> str:
    return "you" if figure.you else figure.name if figure.proper else f"the {figure.name}"


def sentence(report: Report) -> Message | None:
    wording, you = report.deed.wording(), False

    def fill(piece: re.Match[str]) -> str:
        nonlocal you
        name, possessive, second_person, third_person = piece.groups()
        if name is None:
            return second_person if you else third_person
        if name not in ROLES:
            return f"{getattr(report.deed, name, piece[0])}{possessive or ''}"
        figure = report.figures.get(name)
        you = figure is not None and figure.you and not possessive
        text = definite(figure) if figure else "something"
        if possessive:
            text = "your" if figure and figure.you else f"{text}'s"
        opens = piece.start() == 0 or wording[: piece.start()].endswith((". ", "! ", "? "))
        return capital(text) if opens else text

    text = WORDING_TOKEN.sub(fill, wording)
    return Message(text, report.deed.tone(report.hero)) if text else None
