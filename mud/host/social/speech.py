"""One thing that a player has said, on its way to its listeners, and what each listener remembers of it."""

import time
from collections import deque
from dataclasses import dataclass, field

from mud.core.text import fold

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
    """The last lines that one player received from others. A busy channel does not push out what was private."""

    def __init__(self) -> None:
        self._public: deque[Speech] = deque(maxlen=MAX_HEARD_IN_PUBLIC)
        self._private: deque[Speech] = deque(maxlen=MAX_HEARD_IN_PRIVATE)

    def add(self, speech: Speech) -> None:
        (self._private if speech.channel in PRIVATE else self._public).append(speech)

    def all(self) -> list[Speech]:
        """Return the lines, oldest first."""
        return sorted([*self._public, *self._private], key=lambda speech: speech.when)

    def spoken_by(self, name: str) -> list[Speech]:
        return [speech for speech in self.all() if fold(speech.speaker) == fold(name)]
