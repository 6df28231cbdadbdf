"""The notice board and the host's news: two short lists that everyone reads, and how far each player has read them."""

import time
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.server.accounts.stamps import Moment, next_stamp
from mud.store.records import DamagedRecord, RecordChange, Records, removals

NoticeSection = Literal["board", "news"]  # Of the directory's save, by stamp.
BOARD: NoticeSection = "board"
NEWS: NoticeSection = "news"
READ_UP_TO = "read up to"  # The stamp of the newest notice that a player has had listed, by "KEY/SECTION".

MAX_NOTICE = 900  # Characters.
MAX_NOTICES = 50  # In each list. A further one pushes out the oldest.
MAX_PINNED_BY_ONE = 3


class PinnedNotice(BaseModel, frozen=True):
    """One notice on the board, or one item of news."""

    author: str  # Empty for news, which is the server's own.
    text: str
    when: Moment


async def read_notices(records: Records, section: NoticeSection) -> dict[str, PinnedNotice]:
    """Return a list's notices by their keys, newest first."""
    return dict(reversed((await records.all(section, PinnedNotice.model_validate)).items()))


async def pinning_changes(records: Records, section: NoticeSection, author: str, text: str) -> list[RecordChange]:
    """Return the changes that add a notice. Raise `Refusal` if its author has too many."""
    own = [each for each in (await read_notices(records, section)).values() if fold(each.author) == fold(author)]
    if author and len(own) >= MAX_PINNED_BY_ONE:
        raise Refusal(f"You have {MAX_PINNED_BY_ONE} notices on the board. Take one down first: board NUMBER delete")
    keys, notice = await records.keys(section), PinnedNotice(author=author, text=text, when=time.time())
    added = RecordChange("put", section, next_stamp(*keys), notice.model_dump())
    return [added, *removals(section, *keys[: 1 - MAX_NOTICES])]


async def read_up_to(records: Records, name: str, section: NoticeSection) -> str:
    with suppress(DamagedRecord):  # The next reading writes it afresh.
        return await records.get(READ_UP_TO, f"{fold(name)}/{section}", str) or ""
    return ""


async def mark_read_up_to(records: Records, name: str, section: NoticeSection, key: str) -> None:
    await records.put(READ_UP_TO, f"{fold(name)}/{section}", key)
