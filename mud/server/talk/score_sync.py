"""Keeps one table of scores for all realms, in the directory's save.

A realm commits its news with the step that made it, and sends it until the directory has taken it. So a run that has
ended reaches the table, even if the realm is killed or the directory is away.
"""

import asyncio
from contextlib import suppress
from itertools import chain
from typing import Any

from pydantic import TypeAdapter

from mud.core.errors import MudError
from mud.core.text import fold
from mud.host.loop import GameLoop
from mud.host.scores import Score
from mud.host.social.hall_of_fame import HallOfFame, ScoreChange, changes_in, with_changes
from mud.link.calls import Call
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY
from mud.server.accounts.stored_section import NameChange, StoredSection
from mud.server.cluster.peers import Peers
from mud.sim.simulation import Step
from mud.store.records import DamagedRecord, Records, removals
from mud.store.store import Writer

REFRESH_SECONDS = 5  # Between tries, and between looks at a table that a rename may have changed.
_TABLE = ("scores", "best")  # The section and key, in the directory's save.
_UNSENT = "unsent scores"  # A section of each realm's save: the news of a step, by its number.
_SCORES, _CHANGES = TypeAdapter(list[Score]), TypeAdapter(list[ScoreChange])


@message("change_scores?")
class _ChangeScores(Call[None]):
    changes: tuple[ScoreChange, ...]


@message("scores_changed")
class _ScoresChanged:
    pass


class ScoreSync:
    """The link between one realm's `HallOfFame` and the directory's table. Keep `run` running."""

    def __init__(self, loop: GameLoop, peers: Peers, shared: Records) -> None:
        self._hall, self._peers = loop.host.service(HallOfFame), peers
        self._shared, self._own = shared, loop.store.records
        self._due, self._exchanging, self._changing = asyncio.Event(), asyncio.Lock(), asyncio.Lock()
        loop.records_for_step, self._hall.on_change = self._writer_of_news, self._due.set
        peers.handlers.answer(_ChangeScores, self._change_table)
        peers.handlers.listen(_ScoresChanged, lambda notice: self._due.set())
        peers.on_joined.append(lambda realm: self._due.set())

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(REFRESH_SECONDS):
                    await self._due.wait()
            self._due.clear()
            await self.exchange()

    async def exchange(self) -> None:
        """Send the directory this realm's news, and read the table. Whatever fails is left for the next time."""
        async with self._exchanging:
            with suppress(MudError):
                await self._send_news()
            with suppress(MudError):
                table = await self._read_table()
                self._hall.scores = with_changes(table, chain(*(await self._read_unsent()).values()))

    def _writer_of_news(self, step: Step) -> Writer | None:
        if not (changes := changes_in(step)):
            return None
        news = _CHANGES.dump_python(changes, mode="json")
        return lambda db: self._own.table.put(db, _UNSENT, f"{step.changes.step:015}", news)

    async def _send_news(self) -> None:
        if unsent := await self._read_unsent():
            await self._peers.ask(DIRECTORY, _ChangeScores(tuple(chain(*unsent.values()))))
            await self._own.change(*removals(_UNSENT, *unsent))

    async def _read_unsent(self) -> dict[str, list[ScoreChange]]:
        return await self._own.all(_UNSENT, _CHANGES.validate_python)

    async def _read_table(self) -> list[Score]:
        try:
            return await self._shared.get(*_TABLE, _SCORES.validate_python) or []
        except DamagedRecord:  # The log has been told. The table starts again.
            return []

    async def _change_table(self, call: _ChangeScores) -> None:
        async with self._changing:
            table = await self._read_table()
            if (changed := with_changes(table, call.changes)) != table:
                await self._shared.put(*_TABLE, _SCORES.dump_python(changed, mode="json"))
                self._peers.tell_others(_ScoresChanged())
                self._due.set()  # This realm's own copy is out of date too.


def _renamed(score: dict[str, Any] | None, change: NameChange) -> dict[str, Any] | None:
    if score and fold(score["name"]) == change.old_key:
        return score | {"name": change.new_name} if change.new_name else None
    return score


def _rewrite_table(table: list[dict[str, Any]], change: NameChange) -> list[dict[str, Any]]:
    return [renamed for score in table if (renamed := _renamed(score, change))]


def _rewrite_unsent(unsent: list[list[Any]], change: NameChange) -> list[list[Any]]:
    news = [[change.new_key if key == change.old_key else key, _renamed(score, change)] for key, score in unsent]
    return [each for each in news if each[0]]


SCORE_SECTIONS = (
    StoredSection(
        _TABLE[0],
        _SCORES.validate_python,
        "The hero's best run in the shared world.",
        "While it is among the best 20.",
        keyed_by="other",
        rewrite=_rewrite_table,
    ),
    StoredSection(
        _UNSENT,
        _CHANGES.validate_python,
        "A run that has ended, on its way to the table of scores.",
        "Until realm 1 has it.",
        keyed_by="other",
        save="each realm",
        rewrite=_rewrite_unsent,
    ),
)
