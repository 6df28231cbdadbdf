"""One thing that a player has said, on its way to its listeners, and what each listener remembers of it."""

import time
from collections import deque
from dataclasses import dataclass, field

from mud.core.text import fold

CHANNELS = {"chat": "anything at all", "newbie": "questions and answers", "market": "buying and selling"}
MAX_HEARD_IN_PUBLIC, MAX_HEARD_IN_PRIVATE = 200, 50  # Lines, for each listener.
NOTICE = "notice"  # In place of a channel, for the game's own word of something that a player has done.
PRIVATE = ("tell", "party", NOTICE)


@dataclass(frozen=True, slots=True)
class Speech:
    """A line as its listeners see it, with who said it and how."""

    speaker: str  # Empty for a notice that is nobody's doing.
    channel: str  # A channel's name, or "say", "emote", "tell", "party" or NOTICE.
    line: str
    when: float = field(default_factory=time.time)  # Seconds since 1970.


class HeardLines:
    """The last lines that one player heard or said. A busy channel does not push out private ones."""

    def __init__(self) -> None:
        self._public: deque[Speech] = deque(maxlen=MAX_HEARD_IN_PUBLIC)
        self._private: deque[Speech] = deque(maxlen=MAX_HEARD_IN_PRIVATE)

    def add(self, speech: Speech) -> None:
        (self._private if speech.channel in PRIVATE else self._public).append(speech)

    def add_once(self, speech: Speech) -> None:
        """Add a line that was asked for, and so may have been seen before."""
        if all((each.speaker, each.line) != (speech.speaker, speech.line) for each in self._public):
            self._public.append(speech)

    def all(self) -> list[Speech]:
        """Return the lines, oldest first."""
        return sorted([*self._public, *self._private], key=lambda speech: speech.when)

    def spoken_by(self, name: str) -> list[Speech]:
        return [speech for speech in self.all() if fold(speech.speaker) == fold(name)]


def time_ago(when: float) -> str:
    """Return how long ago a moment was, such as "3 hours ago". It needs no time zone."""
    seconds = time.time() - when
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' if count > 1 else ''} ago"
    return "just now"
