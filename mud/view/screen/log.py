"""The message log. A repeat is folded into a count, and what came before the last key is dimmed."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from mud.view.prose import Message
from mud.view.screen.text import Line, wrap
from mud.view.screen.theme import FAINT, NIGHT, RULE, TONES, Display, ink, mix

HISTORY = 300


@dataclass(slots=True)
class Entry:
    message: Message
    count: int
    turn: int

    @property
    def text(self) -> str:
        return self.message.text if self.count == 1 else f"{self.message.text} (x{self.count})"


class Log:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque(maxlen=HISTORY)
        self.version = 0  # Grows whenever it would be drawn differently.
        self._turn = 0

    def add(self, messages: Iterable[Message]) -> None:
        for message in messages:
            if self.entries and (last := self.entries[-1]).message == message:
                last.count, last.turn = last.count + 1, self._turn
            else:
                self.entries.append(Entry(message, 1, self._turn))
            self.version += 1

    def age(self) -> None:
        """The player has acted, so all that is here has been read."""
        if self.entries and self.entries[-1].turn == self._turn:
            self._turn += 1
            self.version += 1

    def history(self) -> tuple[Message, ...]:
        return tuple(Message(entry.text, entry.message.tone) for entry in self.entries)

    def lines(self, width: int, height: int, display: Display, history_key: str) -> list[Line]:
        """A rule, which says how many new messages did not fit, and under it the latest."""
        lines: list[Line] = []
        missed, room = 0, height - 1
        for entry in reversed(self.entries):
            new, full = entry.turn == self._turn, len(lines) >= room
            if full and not new:
                break
            if not full:
                colour = TONES[entry.message.tone]
                look = ink(colour if new or not display.shades else mix(colour, NIGHT, 0.38), NIGHT)
                lines[:0] = [((f" {text}", look),) for text in wrap(entry.text, width - 2, "  ")]
            missed += new and (full or len(lines) > room)
        # The newest line is always the last, which a menu leaves in sight.
        return [
            _rule(f"{missed} more: {history_key}" * bool(missed), width, display),
            *[()] * (room - len(lines)),
            *lines[-room:],
        ]


def reading(messages: Iterable[Message], width: int, height: int, display: Display) -> list[Line]:
    """Something else in the log's place. Where it is too long, flavour gives way to facts."""
    lines = [(text, m.tone) for m in messages for text in wrap(m.text, width - 2, "  ")]
    whole = len(lines) < height
    kept = [((f" {text}", ink(TONES[tone], NIGHT)),) for text, tone in lines if whole or tone != "faint"]
    return [_rule("" if whole else "more: Enter", width, display), *kept]


def _rule(note: str, width: int, display: Display) -> Line:
    dash, rule, note = display.glyph("─", "-"), ink(RULE, NIGHT), f" {note} " * bool(note)
    return (dash * (width - len(note) - 2), rule), (note, ink(FAINT, NIGHT)), (dash * 2, rule)
