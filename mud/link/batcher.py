"""Gathers what many clients have to send in one turn of the event loop into one message.

Nearly all the cost of a short message is that of making, naming and routing it, which a batch pays once.
"""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

from mud.link.process_link import ProcessLink

log = logging.getLogger(__name__)

T = TypeVar("T")

MAX_BATCH = 256  # Items in one message.


class Batcher(Generic[T]):
    """The items that wait to cross one link together. Call `flush` before sending anything that must follow them."""

    def __init__(
        self, link: ProcessLink, pack: Callable[[list[T]], object], on_failure: Callable[[T], None] = lambda item: None
    ) -> None:
        """`pack` makes a message of some items. `on_failure` is given one that can't be sent, once that is logged."""
        self.link, self._pack, self._on_failure = link, pack, on_failure
        self._items: list[T] = []

    def add(self, item: T) -> None:
        if len(self._items) >= MAX_BATCH:
            self.flush()
        if not self._items:
            self.link.before_flush(self.flush)
        self._items.append(item)

    def flush(self) -> None:
        if self._items:
            items, self._items = self._items, []
            for item in self._send(items):  # Only now, since what `on_failure` sends must follow the whole batch.
                self._on_failure(item)

    def _send(self, items: list[T]) -> list[T]:
        """Send some items, and return those that can't be sent."""
        try:
            self.link.send(self._pack(items))
        except Exception:
            if len(items) > 1:  # One client's fault must cost the others nothing.
                return [failed for item in items for failed in self._send([item])]
            log.exception("Sending a gathered message failed")
            return items
        return []
