"""What the staff know of an account: their notes on it, and what they have done to it."""

import time
from typing import Literal

from pydantic import BaseModel

from mud.core.text import fold
from mud.server.accounts.stamps import Moment, format_moment, next_stamp
from mud.store.records import RecordChange, Records, removals

HistorySection = Literal["history", "staff notes"]  # Of the directory's save, by "KEY/STAMP".
HISTORY: HistorySection = "history"
NOTES: HistorySection = "staff notes"

MAX_ENTRIES = 50  # For each account, in each section.
THE_HOST = "the host"  # In place of a name, for what was done from the shell.


class HistoryEntry(BaseModel, frozen=True):
    """One note, or one thing that was done."""

    by: str
    text: str
    when: Moment

    def __str__(self) -> str:
        return f"{format_moment(self.when)}, {self.by}: {self.text}"


async def read_history(records: Records, name: str, section: HistorySection = HISTORY) -> dict[str, HistoryEntry]:
    """Return an account's entries by their keys, oldest first."""
    return await records.starting_with(section, f"{fold(name)}/", HistoryEntry.model_validate)


async def history_changes(
    records: Records, name: str, by: str, text: str, section: HistorySection = HISTORY
) -> list[RecordChange]:
    """Return the changes that add an entry, and drop the oldest if there would be too many."""
    keys = await records.keys(section, prefix := f"{fold(name)}/")
    entry = HistoryEntry(by=by, text=text, when=time.time())
    added = RecordChange("put", section, prefix + next_stamp(*keys), entry.model_dump())
    return [added, *removals(section, *keys[: 1 - MAX_ENTRIES])]
