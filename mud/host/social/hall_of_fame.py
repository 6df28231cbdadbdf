"""A server's table of scores: each hero's best."""

from pydantic import TypeAdapter, ValidationError

from mud.core.errors import MudError
from mud.core.text import fold
from mud.host.player import Host
from mud.host.scores import Score, best
from mud.host.social.chat import ChatService, log
from mud.rules.progression.endings import RunEnded
from mud.sim.simulation import Step
from mud.sim.tools import StruckOff

_RECORD = ("scores", "best")


class HallOfFame:
    """The best run of each hero on a server, kept up to date as runs end. Builders' tools take a hero off it."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.scores: list[Score] = []
        host.after_step.append(self._after_step)

    async def load(self) -> None:
        try:
            record = await self._host.service(ChatService).load_record(*_RECORD)
            self.scores = TypeAdapter(list[Score]).validate_python(record or [])
        except (MudError, ValidationError) as error:
            log.warning("The table of scores can't be read, so it starts again: %r", error)

    def _after_step(self, step: Step) -> None:
        news = [event for events in step.events.values() for event in events if type(event) in (RunEnded, StruckOff)]
        unranked = {event.key for event in news if isinstance(event, StruckOff)}
        if unranked:
            self._keep([score for score in self.scores if fold(score.name) not in unranked])
        for ended in (each for each in news if isinstance(each, RunEnded) and fold(each.ending.name) not in unranked):
            others = [score for score in self.scores if fold(score.name) != fold(ended.ending.name)]
            own = [score for score in self.scores if score not in others]
            own_best = best([*own, Score.of(ended.ending, seed="")])[0]
            self._keep(best([*others, own_best]))

    def _keep(self, scores: list[Score]) -> None:
        if scores != self.scores:
            self.scores = scores
            self._host.service(ChatService).save_record(*_RECORD, [score.model_dump() for score in scores])
