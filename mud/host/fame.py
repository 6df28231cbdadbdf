"""A server's table of scores: each hero's best."""

from pydantic import TypeAdapter, ValidationError

from mud.core.errors import MudError
from mud.core.text import fold
from mud.host.commons import Commons, log
from mud.host.scores import Score, best
from mud.host.table import Table
from mud.rules.endings import Ended
from mud.sim.simulation import Step

_RECORD = ("scores", "best")


class HallOfFame:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.scores: list[Score] = []
        table.after_step.append(self._after_step)

    async def recall(self) -> None:
        records = self._table.service(Commons).records
        try:
            self.scores = TypeAdapter(list[Score]).validate_python((records and await records.get(*_RECORD)) or [])
        except (MudError, ValidationError) as error:
            log.warning("The table of scores can't be read, so it starts again: %r", error)

    def _after_step(self, step: Step) -> None:
        for ended in (event for events in step.events.values() for event in events if type(event) is Ended):
            others = [score for score in self.scores if fold(score.name) != fold(ended.ending.name)]
            own = [score for score in self.scores if score not in others]
            scores = best([*others, *best([*own, Score.of(ended.ending, seed="")])[:1]])
            if scores != self.scores:
                self.scores = scores
                self._table.service(Commons).keep(*_RECORD, [score.model_dump() for score in scores])
