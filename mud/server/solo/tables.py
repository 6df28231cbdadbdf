"""The RunLibrary, which answers every question about finished runs, and hides today's from those yet to try it."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import date
from functools import partial

from mud.core.errors import MudError
from mud.core.text import clean, fold
from mud.host import local_choice
from mud.link.calls import Handlers
from mud.link.run_messages import (
    GetRunPage,
    GetRunTable,
    ReadRunRecording,
    RecordingPiece,
    RunPage,
    RunRow,
    RunStory,
    RunTable,
    StreakRow,
)
from mud.rules.kinds import Kind
from mud.server.solo import ledger
from mud.server.solo.archive import Archive
from mud.server.solo.ledger import CHORES, FinishedRun, Standing
from mud.server.solo.registrar import Registrar
from mud.server.solo.story import STORY_JSON
from mud.sim.simulation import Simulation
from mud.store.records import Records

ROWS = 20
PIECE_BYTES = 128 * 1024
PAUSE_SECONDS = 0.01  # After each answer, so that no crowd of readers takes much of the realm's time.
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class RunLibrary:
    """The reader of the ledger and of finished runs' files. It works in the directory."""

    def __init__(
        self, handlers: Handlers, sim: Simulation, records: Records, registrar: Registrar, archive: Archive
    ) -> None:
        self._sim, self._records, self._registrar, self._archive = sim, records, registrar, archive
        self._turns = {is_player: asyncio.Lock() for is_player in (True, False)}
        handlers.answer(GetRunTable, self._table)
        handlers.answer(GetRunPage, self._page)
        handlers.answer(ReadRunRecording, self._read_recording)

    @asynccontextmanager
    async def _turn(self, viewer: str) -> AsyncIterator[None]:
        """Wait in line. Visitors have a line of their own, so that they can't keep a player waiting."""
        lock = self._turns[bool(viewer)]
        await lock.acquire()
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(PAUSE_SECONDS, lock.release)

    async def _table(self, call: GetRunTable) -> RunTable:
        async with self._turn(call.viewer):
            today, word = local_choice.today(), fold(call.table)
            classes = {kind.id: kind.name for kind in self._sim.catalog.section(Kind, "class")}
            table = partial(RunTable, today=today, classes=classes)
            rows = partial(self._rows, call.viewer)
            match "" if call.is_player else {"today": today, "yesterday": ledger.day_before(today)}.get(word, word):
                case "all":
                    return table("The best runs of all time", runs=await rows(ledger.ALL_TIME))
                case "recent":
                    return table("The latest runs", runs=await rows(ledger.RECENT, newest=True), is_ranking=False)
                case "streaks":
                    return table("The longest streaks", streaks=await self._longest_streaks(today))
                case class_id if class_id in classes:
                    runs = await rows(ledger.class_table(class_id))
                    return table(f"The best runs of all time: {classes[class_id]}", runs=runs)
                case day if _DATE.fullmatch(day):
                    _check_date(day)
                    return table(f"The daily run of {day}", runs=await rows(ledger.day_table(day)), day=day)
            standing = await ledger.standing_of(self._records, call.table)
            if not (runs := await rows(ledger.player_list(call.table), newest=True)) and word != fold(call.viewer):
                tables = ", ".join(["today", "yesterday", "a date", "all", *classes, "streaks", "recent", "mine"])
                unknown = f'Nobody called "{clean(call.table[:40])}" has finished a run.'
                raise MudError(unknown if call.is_player else f"{unknown} The tables are {tables}.")
            streaks = tuple(row for kind in ("days", "wins") if (row := _streak_row(kind, standing, today)).best)
            return replace(table(f"The runs of {standing.name}"), runs=runs, streaks=streaks, is_ranking=False)

    async def _rows(self, viewer: str, name: str, *, newest: bool = False) -> tuple[RunRow, ...]:
        runs = await ledger.listed_runs(self._records, name, ROWS, backwards=newest)
        return tuple([await self._row(viewer, run) for run in runs])

    async def _row(self, viewer: str, run: FinishedRun) -> RunRow:
        is_hidden = not await self._registrar.may_see(viewer, run)
        row = RunRow(run.id, run.name, run.class_name, run.mode, run.day, run.score, run.ranked, is_hidden)
        telling = {"outcome", "cause", "place", "level", "depth", "turns", "seed"}
        return row if is_hidden else replace(row, **run.model_dump(include=telling))

    async def _longest_streaks(self, today: str) -> tuple[StreakRow, ...]:
        days = await ledger.longest_streaks(self._records, "days", ROWS // 2)
        wins = await ledger.longest_streaks(self._records, "wins", ROWS // 2)
        return *(_streak_row("days", each, today) for each in days), *(_streak_row("wins", e, today) for e in wins)

    async def _page(self, call: GetRunPage) -> RunPage | None:
        async with self._turn(call.viewer):
            if not (run := await ledger.find_run(self._records, call.id)):
                return None
            if (row := await self._row(call.viewer, run)).is_hidden:
                return RunPage(row, RunStory())
            is_waiting = run.id not in self._archive.packed and bool(await self._records.keys(CHORES, run.id))
            return RunPage(row, *await asyncio.to_thread(self._read_story, run.id), is_being_filmed=is_waiting)

    def _read_story(self, run_id: str) -> tuple[RunStory, int]:
        """Return a run's story and the size of its recording, as far as its files are there and sound."""
        story, size, files = RunStory(), 0, self._archive.files
        with suppress(OSError, ValueError):
            story = STORY_JSON.validate_json(files.part(run_id, "story").read_bytes())
        with suppress(OSError):
            size = files.part(run_id, "rec").stat().st_size
        return story, size

    async def _read_recording(self, call: ReadRunRecording) -> RecordingPiece:
        async with self._turn(call.viewer):
            run = await ledger.find_run(self._records, call.id)
            if run and await self._registrar.may_see(call.viewer, run):
                with suppress(OSError):
                    if data := await asyncio.to_thread(self._read_piece, run.id, call.size, call.offset):
                        return RecordingPiece(data)
        raise MudError("That recording has changed or gone. Reload the page.")

    def _read_piece(self, run_id: str, size: int, offset: int) -> bytes:
        with self._archive.files.part(run_id, "rec").open("rb") as file:
            if file.seek(0, 2) != size:
                return b""
            file.seek(offset)
            return file.read(PIECE_BYTES)


def _streak_row(kind: str, standing: Standing, today: str) -> StreakRow:
    if kind == "days":
        return StreakRow(kind, standing.name, standing.best_days, standing.days_as_of(today))
    return StreakRow(kind, standing.name, standing.best_wins, standing.wins)


def _check_date(day: str) -> None:
    try:
        date.fromisoformat(day)
    except ValueError:
        raise MudError(f"{day} is not a date. Give the year, the month and the day, in that order.") from None
