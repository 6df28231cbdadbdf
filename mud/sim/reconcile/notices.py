"""Notices of what reconciling changed: in plain words for a player, and with ids for the log."""

from collections import Counter
from typing import NamedTuple


class ReconcileNotice(NamedTuple):
    """The news of something that was set aside, remade or brought back."""

    hero: str  # The key of the hero that it concerns, if any.
    for_player: str
    for_log: str


class Notices:
    """A collection of notices, in which repeats are counted."""

    def __init__(self) -> None:
        self._counts: Counter[ReconcileNotice] = Counter()

    def add(self, hero: str, for_player: str, for_log: str) -> None:
        self._counts[ReconcileNotice(hero, for_player, for_log)] += 1

    def all(self) -> list[ReconcileNotice]:
        notices = []
        for (hero, for_player, for_log), count in self._counts.items():
            times = f" ({count} times)" if count > 1 else ""
            notices.append(ReconcileNotice(hero, for_player + times, for_log + times))
        return notices
