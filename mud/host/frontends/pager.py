"""The Pager, which holds back the rest of a long answer in line mode until the player asks for it."""

from collections import deque
from collections.abc import Sequence

from mud.view.display.columns import wrap
from mud.view.messages import Message, PictureRow


class Pager:
    """The lines that wait to be read. A page is counted in rows of a window that is `width` columns wide."""

    def __init__(self) -> None:
        self.width = 80
        self.waiting: deque[Message] = deque()

    @property
    def prompt(self) -> str:
        return f"More ({len(self.waiting)} left): Enter to go on, q to stop > "

    def first_page(self, messages: Sequence[Message], rows: int) -> Sequence[Message]:
        """Return what to show of an answer now, and keep the rest. A picture is never cut."""
        if any(isinstance(message, PictureRow) for message in messages):
            return messages
        fitting = self._count_fitting(messages, rows)
        self.waiting.extend(messages[fitting:])
        return messages[:fitting]

    def next_page(self, rows: int) -> list[Message]:
        return [self.waiting.popleft() for _ in range(self._count_fitting(self.waiting, rows))]

    def _count_fitting(self, messages: Sequence[Message], rows: int) -> int:
        """Return how many of these lines fit on a page. The first always does."""
        for count, message in enumerate(messages):
            rows -= len(wrap(message.text, self.width)) or 1
            if rows < 0:
                return max(count, 1)
        return len(messages)
