"""Letters, and the rules of a mailbox. A mailbox is a range of keys, so its cost does not grow with the server."""

import time
from contextlib import suppress

from pydantic import BaseModel

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.host.social.chat import CHAT_SECTION, ChatPreferences
from mud.server.accounts.stamps import Moment, next_stamp
from mud.store.records import DamagedRecord, RecordChange, Records, removals

LETTERS = "letters"  # A section of the directory's save, by "RECIPIENT/STAMP".

MAX_LETTER = 900  # Characters. With the command and a name, that fits a typed line.
MAX_IN_MAILBOX = 100
MAX_UNREAD_FROM_ONE = 25  # So that nobody can fill another's mailbox.
STAFF = "Staff"  # A reserved name. It signs the answers to reports, and a letter to it is a report.


class Letter(BaseModel, frozen=True):
    """One letter in a mailbox."""

    sender: str
    text: str
    when: Moment
    is_read: bool = False


async def mailbox(records: Records, name: str) -> dict[str, Letter]:
    """Return a player's letters by their keys, newest first."""
    return await records.starting_with(LETTERS, f"{fold(name)}/", Letter.model_validate, backwards=True)


async def ignored_by(records: Records, name: str) -> tuple[str, ...]:
    """Return the folded names that a player ignores, as they were last saved."""
    with suppress(DamagedRecord):
        if preferences := await records.get(CHAT_SECTION, fold(name), ChatPreferences.model_validate):
            return preferences.ignored
    return ()


async def delivery_changes(records: Records, sender: str, recipient: str, text: str) -> list[RecordChange]:
    """Return the changes that put a letter in a mailbox, or raise `Refusal` if there is no room.

    In a full mailbox it replaces the oldest from someone who is ignored, or else the oldest that has been read. The
    letter of someone who is ignored is kept out of sight, and never replaces one that can be seen.
    """
    letters, ignored = await mailbox(records, recipient), await ignored_by(records, recipient)
    unread = [letter for letter in letters.values() if not letter.is_read and fold(letter.sender) == fold(sender)]
    if len(unread) >= MAX_UNREAD_FROM_ONE:
        raise Refusal(f"{recipient} has {MAX_UNREAD_FROM_ONE} unread letters from you, so that one was not sent.")
    spare = [key for key, letter in reversed(letters.items()) if fold(letter.sender) in ignored]
    if fold(sender) not in ignored:
        spare += [key for key, letter in reversed(letters.items()) if letter.is_read]
    is_full = len(letters) >= MAX_IN_MAILBOX
    if is_full and not spare:
        raise Refusal(f"The mailbox of {recipient} is full, so your letter was not sent.")
    letter = Letter(sender=sender, text=text, when=time.time())
    added = RecordChange("put", LETTERS, f"{fold(recipient)}/{next_stamp(*letters)}", letter.model_dump())
    return [added, *removals(LETTERS, *(spare[:1] if is_full else ()))]


async def mark_read(records: Records, key: str) -> None:
    if (letter := await records.get(LETTERS, key, Letter.model_validate)) and not letter.is_read:
        read = letter.model_copy(update={"is_read": True}).model_dump()
        # The removal fails if the letter has gone meanwhile, so it is never brought back.
        await records.change(RecordChange("delete", LETTERS, key), RecordChange("put", LETTERS, key, read))
