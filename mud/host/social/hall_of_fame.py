"""A server's table of scores: each hero's best."""

from pydantic import TypeAdapter, ValidationError

from mud.core.errors import MudError
from mud.core.text import fold
from mud.host.player import Host
from mud.host.scores import Score, best
from mud.host.social.chat import ChatService, log
from mud.rules.progression.endings import RunEnded
from mud.sim.simulation import Step

_RECORD = ("scores", "best")


class HallOfFame:
    """The best run of each hero on a server, kept up to date as runs end."""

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
        for ended in (event for events in step.events.values() for event in events if type(event) is RunEnded):
            others = [score for score in self.scores if fold(score.name) != fold(ended.ending.name)]
            own = [score for score in self.scores if score not in others]
            own_best = best([*own, Score.of(ended.ending, seed="")])[0]
            scores = best([*others, own_best])
            if scores != self.scores:
                self.scores = scores
                self._host.service(ChatService).save_record(*_RECORD, [score.model_dump() for score in scores])
