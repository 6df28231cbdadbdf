"""The message log. A repeat is folded into a count, and what came before the last key is dimmed."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from mud.rules.reports import Tone
from mud.view.display.columns import text_width, wrap
from mud.view.messages import Message
from mud.view.screen.drawing.text import TextLine, line_width
from mud.view.screen.drawing.theme import FAINT, NIGHT, RULE, TONE_COLOURS, Display, mix, text_style
from mud.view.screen.panes.portraits import Portrait

MAX_ENTRIES = 300


@dataclass(slots=True)
class MessageLogEntry:
    """A message, and how many times in a row it came."""

    message: Message
    count: int
    turn: int  # The log's own count of the player's acts, when the message last came.
    text: str  # With the count.
    joins: bool = False  # It may share a line with the one before it.


def _pack(pieces: Iterable[tuple[str, int, bool]], width: int) -> list[tuple[TextLine, int]]:
    """Wrap messages into lines. Return each line with the number of messages that start on it.

    A piece is a message's text, its style, and whether it may share a line with the one before it.
    """
    lines: list[tuple[TextLine, int]] = []
    for text, style, joins in pieces:
        if joins and lines and line_width(lines[-1][0]) + text_width(text) + 2 <= width:
            lines[-1] = (*lines[-1][0], (f" {text}", style)), lines[-1][1] + 1
        else:
            lines += _wrapped(text, style, width)
    return lines


@lru_cache(maxsize=2048)
def _wrapped(text: str, style: int, width: int) -> tuple[tuple[TextLine, int], ...]:
    return tuple((((f" {part}", style),), int(i == 0)) for i, part in enumerate(wrap(text, width - 2, "  ")))


class MessageLog:
    """The latest messages to one player."""

    def __init__(self) -> None:
        self.entries: deque[MessageLogEntry] = deque(maxlen=MAX_ENTRIES)
        self.version = 0  # Grows whenever it would be drawn differently.
        self._turn = 0
        self._unread = 0  # How many of the last entries are of this turn.
        self._batch: list[MessageLogEntry] = []

    def add(self, messages: Iterable[Message]) -> None:
        self._batch = []
        for message in messages:
            if self.entries and (last := self.entries[-1]).message == message and message.text:
                self._unread += last.turn != self._turn
                last.count, last.turn = last.count + 1, self._turn
                last.text = f"{message.text} (x{last.count})"
            else:
                self._batch.append(MessageLogEntry(message, 1, self._turn, message.text))
                self.entries.append(self._batch[-1])
                self._unread = min(self._unread + 1, MAX_ENTRIES)
            self.version += 1

    def join_last_batch(self) -> None:
        """Let the messages that were added last share lines. It is for events: answers and chat never share."""
        for entry in self._batch[1:]:
            entry.joins = True
        self._batch = []

    def mark_read(self) -> None:
        """Dim every message so far. The player has acted, and so has read them."""
        if self._unread:
            self._turn, self._unread = self._turn + 1, 0
            self.version += 1

    def history(self) -> tuple[Message, ...]:
        return tuple(Message(entry.text, entry.message.tone) for entry in self.entries)

    def lines(
        self, width: int, height: int, display: Display, history_key: str, boss: Portrait | None
    ) -> list[TextLine]:
        """Return the pane's lines: a rule that counts the unread messages that don't fit, and then the latest.

        The rule also carries the health bar of a boss in sight.
        """
        room, starts, latest, dims = height - 1, 0, [], display.has_shades
        for entry in reversed(self.entries):
            latest.append((entry.text, _tone_style(entry.message.tone, dims and entry.turn != self._turn), entry.joins))
            if not entry.joins:
                starts += 1
                if starts == room:
                    break
        packed = _pack(reversed(latest), width)[-room:]
        lines, counts = zip(*packed, strict=True) if packed else ((), ())
        missed = self._unread - sum(counts)
        note = f"{missed} more: {history_key}" if missed > 0 else ""
        rule = _rule(note, width, display, boss) if note or boss else _plain_rule(width, display)
        # The newest line is always the last, which a menu leaves in sight.
        return [rule, *[()] * (room - len(packed)), *lines]


@cache
def _tone_style(tone: Tone, old: bool) -> int:
    colour = TONE_COLOURS[tone]
    if old:
        colour = mix(colour, NIGHT, 0.2 if tone == "faint" else 0.35)
    return text_style(colour, NIGHT)


def description_lines(messages: Sequence[Message], width: int, height: int, display: Display) -> list[TextLine]:
    """Return a description to show in place of the log. If it is too long, its faint lines of flavour are left out."""
    lines = _pack(((m.text, _tone_style(m.tone, False), False) for m in messages), width)
    if cut := len(lines) >= height:
        lines = _pack(((m.text, _tone_style(m.tone, False), True) for m in messages if m.tone != "faint"), width)
    return [_rule("more: Enter" if cut else "", width, display), *(line for line, _ in lines)]


@lru_cache(maxsize=64)
def _plain_rule(width: int, display: Display) -> TextLine:
    return _rule("", width, display)


def _rule(note: str, width: int, display: Display, boss: Portrait | None = None) -> TextLine:
    """Return the line between the map and the log, with a note near its right end, and a boss's health along it."""
    dash, rule = display.glyph("─", "-"), text_style(RULE, NIGHT)
    end: TextLine = (f" {note} " if note else "", text_style(FAINT, NIGHT)), (dash * 2, rule)
    room = width - text_width(end[0][0]) - 2
    if boss and (bar := boss.wide_bar(room - 2)):
        return (dash * 2 if display.has_shades else f"{dash} ", rule), *bar, *end
    return (dash * room, rule), *end
