"""The directory's records of runs: those under way, those that have ended, the tables and the streaks.

A table is a range of keys that sort in its order, so reading one costs the same however many runs there are.
"""

from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from mud.core.text import fold
from mud.link.run_messages import RUN_ID
from mud.store.records import DamagedRecord, RecordChange, RecordQuery, Records, removals

TICKETS = "solo tickets"  # A Ticket for each run under way, by "KEY/SLOT".
RUNS = "solo runs"  # Each FinishedRun, by id.
LISTS = "solo lists"  # The id of a finished run, by "LIST/ORDER/ID".
STANDINGS = "solo standings"  # Each player's Standing, by folded name.
STREAKS = "solo streaks"  # The key of a Standing, by "days/ORDER/KEY" and "wins/ORDER/KEY".
SEEDS = "solo seeds"  # The secret seed of the daily run, by date.
CHORES = "solo chores"  # What is still to be done to a run's files, by id: "pack" or "delete".

RECENT, ALL_TIME = "recent", "all"
_LARGEST = 10**12 - 1
_BATCH = 50

Slot = Literal["solo", "daily"]  # A player has at most one run under way in each.
Mode = Literal["random", "chosen", "daily"]  # Where a run's seed came from.
RunId = Annotated[str, Field(pattern=f"^{RUN_ID}$")]  # It names files.


class Ticket(BaseModel, frozen=True):
    """A run that is under way."""

    id: RunId
    hero: str  # The name in its save, which stays if the account is renamed.
    class_id: str
    seed: str
    mode: Mode
    day: str  # On which it was begun, in UTC.
    begun: bool = False  # Its save has been made, so it must never start again.

    @property
    def slot(self) -> Slot:
        return "daily" if self.mode == "daily" else "solo"


class FinishedRun(BaseModel, frozen=True):
    """A run that has ended, as the tables list it."""

    id: RunId
    name: str  # Of the account.
    class_id: str
    class_name: str
    seed: str
    mode: Mode
    day: str  # On which it was begun, in UTC.
    ended: int  # In seconds since 1970.
    outcome: Literal["died", "won", "abandoned"]
    ranked: bool
    cause: str = ""
    place: str = ""
    level: int = 0
    depth: int = 0
    turns: int = 0
    score: int = 0

    def list_keys(self) -> list[str]:
        """Return its key in each list that it is in."""
        by_time, by_score = f"{self.ended:012}/{self.id}", f"{_LARGEST - self.score:012}/{self.turns:012}/{self.id}"
        tables = [ALL_TIME, class_table(self.class_id), *([day_table(self.day)] if self.mode == "daily" else [])]
        by_scores = [f"{table}/{by_score}" for table in tables if self.ranked]
        return [f"{RECENT}/{by_time}", f"{player_list(self.name)}/{by_time}", *by_scores]


class Standing(BaseModel, frozen=True):
    """One player's streaks: of days with a ranked daily run, and of ranked runs that were won."""

    name: str
    tried: str = ""  # The day of their last daily run that has ended, in any way.
    last_day: str = ""  # The day of their last ranked one.
    days: int = 0
    best_days: int = 0
    wins: int = 0
    best_wins: int = 0

    def days_as_of(self, day: str) -> int:
        """Return the streak of days, which lasts while the run of `day` could still add to it."""
        return self.days if self.last_day in (day, day_before(day)) else 0

    def after(self, run: FinishedRun) -> "Standing":
        changes: dict[str, object] = {"name": run.name}
        if run.mode == "daily":
            changes["tried"] = max(self.tried, run.day)
        if run.mode == "daily" and run.ranked:
            days = self.days_as_of(run.day) + 1
            changes |= {"last_day": run.day, "days": days, "best_days": max(days, self.best_days)}
        if run.mode != "chosen":  # Giving up a run that goes badly ends a streak of wins, as losing it would.
            wins = self.wins + 1 if run.ranked and run.outcome == "won" else 0
            changes |= {"wins": wins, "best_wins": max(wins, self.best_wins)}
        return self.model_copy(update=changes)

    def streak_keys(self) -> list[str]:
        bests = {"days": self.best_days, "wins": self.best_wins}
        return [f"{kind}/{_LARGEST - best:012}/{fold(self.name)}" for kind, best in bests.items() if best]


def class_table(class_id: str) -> str:
    return f"class {class_id}"


def day_table(day: str) -> str:
    return f"day {day}"


def player_list(name: str) -> str:
    return f"player {fold(name)}"


def ticket_key(name: str, slot: Slot) -> str:
    return f"{fold(name)}/{slot}"


def day_before(day: str) -> str:
    return (date.fromisoformat(day) - timedelta(days=1)).isoformat()


def entry_changes(run: FinishedRun) -> list[RecordChange]:
    """Return the changes that store a finished run's entry, and put it in its lists."""
    listings = [RecordChange("put", LISTS, key, run.id) for key in run.list_keys()]
    return [RecordChange("insert", RUNS, run.id, run.model_dump()), *listings]


async def store_finished_run(records: Records, run: FinishedRun, *also: RecordChange) -> bool:
    """Store a finished run with its player's streaks, in one transaction. Return False if it is stored already."""
    before = await standing_of(records, run.name)
    after = before.after(run)
    return await records.change(
        *entry_changes(run),
        RecordChange("put", STANDINGS, fold(run.name), after.model_dump()),
        *removals(STREAKS, *before.streak_keys()),
        *(RecordChange("put", STREAKS, key, fold(run.name)) for key in after.streak_keys()),
        *also,
    )


async def standing_of(records: Records, name: str) -> Standing:
    with suppress(DamagedRecord):
        if standing := await records.get(STANDINGS, fold(name), Standing.model_validate):
            return standing
    return Standing(name=name)


async def find_run(records: Records, run_id: str) -> FinishedRun | None:
    with suppress(DamagedRecord):
        return await records.get(RUNS, run_id, FinishedRun.model_validate)
    return None


async def listed_runs(records: Records, name: str, limit: int, *, backwards: bool = False) -> list[FinishedRun]:
    """Return the first runs of a list: a table's best, or else the oldest. `backwards` gives the newest."""
    ids = await records.starting_with(LISTS, f"{name}/", str, limit, backwards=backwards)
    return [run for run_id in ids.values() if (run := await find_run(records, run_id))]


async def longest_streaks(records: Records, kind: Literal["days", "wins"], limit: int) -> list[Standing]:
    keys = await records.starting_with(STREAKS, f"{kind}/", str, limit)
    return [await standing_of(records, key) for key in keys.values()]


async def oldest_runs(records: Records) -> AsyncIterator[FinishedRun]:
    """Yield every finished run, the oldest first, reading a few at a time. They may be removed meanwhile."""
    first = f"{RECENT}/"
    while keys := await records.read(RecordQuery(LISTS, first, f"{RECENT}/~", _BATCH, keys_only=True)):
        for key, _ in keys:
            if run := await find_run(records, key.rpartition("/")[2]):
                yield run
        first = keys[-1][0] + "~"


async def place_in(records: Records, table: str, run_id: str, limit: int) -> int | None:
    """Return a run's place in a table, from 1, if it is among the first `limit`."""
    ids = list((await records.starting_with(LISTS, f"{table}/", str, limit)).values())
    return ids.index(run_id) + 1 if run_id in ids else None
