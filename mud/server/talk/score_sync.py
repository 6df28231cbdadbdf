"""Keeps one table of scores for all realms, in the directory's save.

A realm first stores its news in its own save, and sends it until the directory has taken it. So a run that ends while
the directory is away reaches the table later, even if the realm is killed meanwhile.
"""

import asyncio
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter

from mud.core.errors import MudError
from mud.core.text import fold
from mud.host.scores import Score
from mud.host.social.hall_of_fame import HallOfFame, ScoreChange, with_changes
from mud.link.calls import Call
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY
from mud.server.accounts.stored_section import NameChange, StoredSection
from mud.server.cluster.peers import Peers
from mud.store.records import DamagedRecord, Records

REFRESH_SECONDS = 5  # Between tries, and between looks at a table that a rename may have changed.
_TABLE, _UNSENT = ("scores", "best"), ("unsent scores", "all")
_SCORES, _CHANGES = TypeAdapter(list[Score]), TypeAdapter(list[ScoreChange])


@message("change_scores?")
class _ChangeScores(Call[None]):
    changes: tuple[ScoreChange, ...]


@message("scores_changed")
class _ScoresChanged:
    pass


class ScoreSync:
    """The link between one realm's `HallOfFame` and the directory's table. Call `load`, and then keep `run` running."""

    def __init__(self, hall: HallOfFame, peers: Peers, shared: Records, own: Records) -> None:
        self._hall, self._peers, self._shared, self._own = hall, peers, shared, own
        self._unsent: list[ScoreChange] = []
        self._due, self._exchanging, self._changing = asyncio.Event(), asyncio.Lock(), asyncio.Lock()
        hall.on_changes = self._add
        peers.handlers.answer(_ChangeScores, self._change_table)
        peers.handlers.listen(_ScoresChanged, lambda notice: self._due.set())
        peers.on_joined.append(lambda realm: self._due.set())

    async def load(self) -> None:
        with suppress(DamagedRecord):
            self._unsent = await self._own.get(*_UNSENT, _CHANGES.validate_python) or []
        await self.exchange()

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
                self._hall.scores = with_changes(await self._read_table(), self._unsent)

    async def _send_news(self) -> None:
        if sending := list(self._unsent):
            await self._own.put(*_UNSENT, _CHANGES.dump_python(sending, mode="json"))
            await self._peers.ask(DIRECTORY, _ChangeScores(tuple(sending)))
            await self._own.delete(*_UNSENT)
            del self._unsent[: len(sending)]

    def _add(self, changes: list[ScoreChange]) -> None:
        self._unsent += changes
        self._due.set()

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
        _UNSENT[0],
        _CHANGES.validate_python,
        "A run that has ended, on its way to the table of scores.",
        "Until realm 1 has it.",
        keyed_by="other",
        save="each realm",
        rewrite=_rewrite_unsent,
    ),
)
