"""A server's table of scores: each hero's best."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mud.core.text import fold
from mud.host.player import Host
from mud.host.scores import Score, best
from mud.rules.progression.endings import RunEnded
from mud.sim.simulation import Step
from mud.sim.tools import StruckOff


class ScoreChange(NamedTuple):
    """News for the table: a hero's run has ended, or the hero is struck off."""

    key: str
    score: Score | None  # None to strike it off.


def changes_in(step: Step) -> list[ScoreChange]:
    news = [event for events in step.events.values() for event in events if type(event) in (RunEnded, StruckOff)]
    endings = [event.ending for event in news if isinstance(event, RunEnded)]
    changes = [ScoreChange(fold(ending.name), Score.of(ending, seed="")) for ending in endings]
    return changes + [ScoreChange(event.key, None) for event in news if isinstance(event, StruckOff)]


def with_changes(scores: list[Score], changes: Iterable[ScoreChange]) -> list[Score]:
    """Return a table as these changes leave it. Making them a second time changes nothing more."""
    for key, new in changes:
        own = [score for score in scores if fold(score.name) == key]
        others = [score for score in scores if fold(score.name) != key]
        scores = best([*others, best([*own, new])[0]]) if new else others
    return scores


class HallOfFame:
    """The best run of each hero on a server, kept up to date as runs end. Builders' tools take a hero off it.

    A server commits the `changes_in` each step with that step, and sets `scores` to the table of all its realms.
    """

    def __init__(self, host: Host) -> None:
        self.scores: list[Score] = []
        self.on_change: Callable[[], None] = lambda: None
        host.after_step.append(self._after_step)

    def _after_step(self, step: Step) -> None:
        if changes := changes_in(step):
            self.scores = with_changes(self.scores, changes)
            self.on_change()
