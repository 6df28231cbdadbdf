"""The message log. A repeat is folded into a count, and what came before the last key is dimmed."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from mud.rules.reports import Tone
from mud.view.messages import Message
from mud.view.screen.drawing.text import TextLine, line_width, text_width, wrap
from mud.view.screen.drawing.theme import FAINT, NIGHT, RULE, TONE_COLOURS, Display, mix, text_style

HISTORY = 300


@dataclass(slots=True)
class MessageLogEntry:
    message: Message
    count: int
    turn: int
    joins: bool = False  # It may share a line with the one before it.

    @property
    def text(self) -> str:
        return self.message.text if self.count == 1 else f"{self.message.text} (x{self.count})"


def _pack(pieces: Iterable[tuple[str, int, bool]], width: int) -> list[tuple[TextLine, int]]:
    """Takes texts, each with its style and whether it may join the last. Gives lines, and how many start on each."""
    lines: list[tuple[TextLine, int]] = []
    for text, look, joins in pieces:
        if joins and lines and line_width(lines[-1][0]) + text_width(text) + 2 <= width:
            lines[-1] = (*lines[-1][0], (f" {text}", look)), lines[-1][1] + 1
        else:
            lines += [(((f" {part}", look),), int(not i)) for i, part in enumerate(wrap(text, width - 2, "  "))]
    return lines


class MessageLog:
    def __init__(self) -> None:
        self.entries: deque[MessageLogEntry] = deque(maxlen=HISTORY)
        self.version = 0  # Grows whenever it would be drawn differently.
        self._turn = 0
        self._batch: list[MessageLogEntry] = []

    def add(self, messages: Iterable[Message]) -> None:
        self._batch = []
        for message in messages:
            if self.entries and (last := self.entries[-1]).message == message and message.text:
                last.count, last.turn = last.count + 1, self._turn
            else:
                self._batch.append(MessageLogEntry(message, 1, self._turn))
                self.entries.append(self._batch[-1])
            self.version += 1

    def join_last_batch(self) -> None:
        """What was last added tells of deeds, so its sentences may share lines. Answers and chat never do."""
        for entry in self._batch[1:]:
            entry.joins = True
        self._batch = []

    def mark_read(self) -> None:
        """The player has acted, so all that is here has been read."""
        if self.entries and self.entries[-1].turn == self._turn:
            self._turn += 1
            self.version += 1

    def history(self) -> tuple[Message, ...]:
        return tuple(Message(entry.text, entry.message.tone) for entry in self.entries)

    def lines(self, width: int, height: int, display: Display, history_key: str) -> list[TextLine]:
        """A rule, which says how many new messages did not fit, and under it the latest."""
        room, starts, latest = height - 1, 0, []
        for entry in reversed(self.entries):
            latest.append(entry)
            if (starts := starts + (not entry.joins)) == room:
                break
        packed = _pack(((e.text, self._look(e, display), e.joins) for e in reversed(latest)), width)[-room:]
        new = sum(1 for _ in takewhile(lambda entry: entry.turn == self._turn, reversed(self.entries)))
        missed = new - sum(count for _, count in packed)
        rule = _rule(f"{missed} more: {history_key}" * (missed > 0), width, display)
        # The newest line is always the last, which a menu leaves in sight.
        return [rule, *[()] * (room - len(packed)), *(line for line, _ in packed)]

    def _look(self, entry: MessageLogEntry, display: Display) -> int:
        return _ink(entry.message.tone, entry.turn != self._turn and display.has_shades)


@cache
def _ink(tone: Tone, old: bool) -> int:
    return text_style(
        mix(TONE_COLOURS[tone], NIGHT, 0.2 if tone == "faint" else 0.35) if old else TONE_COLOURS[tone], NIGHT
    )


def description_lines(messages: Sequence[Message], width: int, height: int, display: Display) -> list[TextLine]:
    """Something else in the log's place. Where it is too long, flavour gives way to facts."""
    lines = _pack(((m.text, _ink(m.tone, False), False) for m in messages), width)
    if cut := len(lines) >= height:
        lines = _pack(((m.text, _ink(m.tone, False), True) for m in messages if m.tone != "faint"), width)
    return [_rule("more: Enter" * cut, width, display), *(line for line, _ in lines)]


def _rule(note: str, width: int, display: Display) -> TextLine:
    dash, rule, note = display.glyph("─", "-"), text_style(RULE, NIGHT), f" {note} " * bool(note)
    return (dash * (width - len(note) - 2), rule), (note, text_style(FAINT, NIGHT)), (dash * 2, rule)
